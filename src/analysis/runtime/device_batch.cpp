#include "gofr/analysis/runtime/device_batch.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <random>

#include "gofr/analysis/runtime/frame_hash.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"

namespace gofr {
namespace {

// One lane of a device skims a frame in about the time that a core takes to decode this many. With
// fewer frames in flight for each core, the host is the quicker.
constexpr std::size_t frames_worth_a_skim = 5;

// A batch goes up through a window of so many bytes for each reading thread. Pinning room for all
// of it would take as long as reading it twice.
constexpr std::size_t window_bytes = 1'000'000;

// Plain frames need no skim, so their batches are this much smaller, and quicker to allocate.
constexpr std::size_t plain_shrinkage = 4;

/// The sites from which the search learns whether a group is crowded into drops. For a small group,
/// trying every pair is quicker.
void add_surveyed(std::size_t first, std::size_t size, std::vector<std::int32_t>& sites) {
  constexpr std::size_t fewest_sites = 10'000;
  if (size < fewest_sites) return;
  // NOLINTNEXTLINE(cert-msc*): any sample will do, and runs should repeat.
  std::minstd_rand random;
  const auto wanted = std::max(256.0, 2 * std::sqrt(static_cast<double>(size)));
  std::generate_n(std::back_inserter(sites), static_cast<std::size_t>(wanted),
                  [&] { return static_cast<std::int32_t>(first + random() % size); });
}

template <class Frame, class Variant>
std::vector<Frame> all_as(const std::vector<Variant>& variants) {
  std::vector<Frame> frames(variants.size());
  std::ranges::transform(variants, frames.begin(), [](auto& v) { return std::get<Frame>(v); });
  return frames;
}

}  // namespace

DeviceBatch::DeviceBatch(const Layout& layout, DevicePool& pool, std::size_t worker)
    : layout_(layout),
      pool_(pool),
      worker_(worker),
      bytes_(pool.host_memory()),
      buffer_(layout.bins, layout.groups, layout.pairs) {}

std::size_t DeviceBatch::frames_for(const Frames& frames, std::size_t place) {
  const std::span<const PositionArray> arrays = frames.trajectory.device_arrays();
  if (!pool_.makes_batches() || layout_.plane || layout_.searches()) return 0;
  // Ranks that share a frame must fit the same grid to it, and so must all see its positions.
  if (frames.part.count > 1) return 0;
  const std::optional<PackedReader> packed = frames.trajectory.fetch_packed(frames.range[place]);
  if (!packed && arrays.empty()) return 0;
  const std::size_t atoms = frames.shape(place).atoms;
  const SiteRecipe recipe = layout_.fixed ? layout_.fixed->site_recipe() : SiteRecipe();
  if (atoms == 0 ||
      (layout_.selector && (recipe.last_wanted.size() != atoms || recipe.atoms.empty() ||
                            !layout_.fixed->fixed_sites()->excluded.clusters.empty()))) {
    return 0;
  }
  if (!maker_) maker_ = pool_.batch_maker(worker_, recipe);
  const std::size_t fit = maker_->room() / std::max(atoms, recipe.atoms.size());
  if (!packed) return arrays.front().device == maker_->device() ? std::max<std::size_t>(fit, 1) : 0;
  if (!packed->compressed) return ceil_div(fit, plain_shrinkage);
  const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  return fit * pool_.workers() >= frames_worth_a_skim * threads ? fit : 0;
}

bool DeviceBatch::read_packed(const Frames& frames, std::size_t first, std::size_t count,
                              BusyClock& reading, BusyClock& allocating) {
  readers_.clear();
  std::vector<std::size_t> starts{0};
  for (std::size_t f = 0; f < count; ++f) {
    std::optional<PackedReader> reader = frames.trajectory.fetch_packed(frames.range[first + f]);
    if (!reader || (f > 0 && reader->compressed != readers_.front().compressed)) return false;
    starts.push_back(starts.back() + readers_.emplace_back(std::move(*reader)).bytes);
  }
  const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  const std::size_t window = window_bytes * ceil_div(threads, pool_.workers());
  const std::size_t largest = std::ranges::max(readers_, {}, &PackedReader::bytes).bytes;
  if (const std::size_t needed = std::max(std::min(window, starts.back()), largest);
      needed > bytes_.size()) {
    const ProfileRange range("Allocate");
    const BusyClock::Interval interval(allocating);
    bytes_.clear();
    // Later frames may pack a little worse.
    bytes_.resize(needed + needed / 16);
  }

  const ProfileRange range("Read_Bytes");
  const BusyClock::Interval interval(reading);
  std::vector<std::variant<xtc::Frame, PlainFrame>> packed(count);
  std::atomic<bool> sound = true;
  for (std::size_t from = 0, to = 0; from < count && sound; from = to) {
    while (to < count && starts[to + 1] - starts[from] <= bytes_.size()) ++to;
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(from, to, [&](std::size_t f) {
        try {
          packed[f] = readers_[f].read(
              std::span(bytes_).subspan(starts[f] - starts[from], readers_[f].bytes));
          std::visit([&](auto& frame) { frame.offset += starts[f]; }, packed[f]);
        } catch (const Error&) {
          sound = false;
        }
      });
    });
    maker_->upload(std::span(bytes_).first(starts[to] - starts[from]), starts[from], starts.back());
  }
  if (!sound) return false;
  if (readers_.front().compressed) {
    maker_->load(all_as<xtc::Frame>(packed));
  } else {
    maker_->load(all_as<PlainFrame>(packed));
  }
  return true;
}

bool DeviceBatch::make(const Frames& frames, std::size_t first,
                       std::span<const CountedFrame> fetched, BusyClock& reading,
                       BusyClock& allocating) {
  const std::size_t count = fetched.size();
  const std::size_t atoms = fetched.front().shape.atoms;
  std::vector<Lattice> lattices(count);
  for (std::size_t f = 0; f < count; ++f) {
    if (fetched[f].shape.atoms != atoms) return false;
    lattices[f] = make_lattice(fetched[f].shape.cell);
  }
  if (const auto arrays = frames.trajectory.device_arrays(); !arrays.empty()) {
    maker_->load(arrays, frames.range[first], count);
  } else if (!read_packed(frames, first, count, reading, allocating)) {
    return false;
  }

  const ProfileRange range("Make_Batch");
  const BusyClock::Interval interval(reading);
  const std::vector<std::size_t> sizes =
      layout_.fixed ? layout_.fixed->fixed_sites()->sizes : frames.set_sizes(atoms);
  const std::vector<std::int32_t> sampled = lay_out_samples(sizes, count, first == 0);
  std::vector<Bounds> bounds(count);
  excluded_.assign(layout_.excludes ? layout_.pairs.size() * layout_.bins.count : 0, 0);
  const Vec3f* sites = maker_->make({lattices, layout_.bins, sampled, bounds, samples_, excluded_});
  if (sites == nullptr) return false;
  buffer_.reset(
      std::vector(count, layout_.fixed ? layout_.fixed->fixed_sites()->atoms.size() : atoms),
      sites);
  try {
    for (std::size_t f = 0; f < count; ++f)
      buffer_.commit(f, fetched[f].shape.cell, sizes, &bounds[f]);
  } catch (const Error&) {
    return false;
  }
  return true;
}

// A frame's samples are those of its hash, each group's for the survey, and the scattered ones.
std::vector<std::int32_t> DeviceBatch::lay_out_samples(std::span<const std::size_t> sizes,
                                                       std::size_t frames, bool starts_range) {
  std::vector<std::int32_t> sites = sampled_sites(sizes);
  hashed_ = sites.size();
  std::vector starts{hashed_};
  std::size_t first = 0;
  for (const std::size_t size : sizes) {
    add_surveyed(first, size, sites);
    starts.push_back(sites.size());
    first += size;
  }
  if (starts_range) std::ranges::copy(scattered_sites(first), std::back_inserter(sites));
  samples_.resize(frames * sites.size());
  scattered_ = std::span(samples_).first(sites.size()).subspan(starts.back());
  surveyed_.clear();
  for (std::size_t f = 0; f < frames; ++f) {
    for (std::size_t g = 0; g < sizes.size(); ++g) {
      surveyed_.push_back(
          std::span(samples_).subspan(f * sites.size() + starts[g], starts[g + 1] - starts[g]));
    }
  }
  return sites;
}

Batch DeviceBatch::view() const {
  Batch batch = buffer_.view();
  batch.samples = surveyed_;
  return batch;
}

Batch DeviceBatch::download() {
  Batch batch = buffer_.view();
  downloaded_.resize(batch.positions.size());
  pool_.download()(maker_->device(), batch.positions.data(), downloaded_.data(),
                   batch.positions.size_bytes());
  batch.positions = downloaded_;
  batch.on_device = false;
  return batch;
}

std::uint64_t DeviceBatch::hash(std::size_t frame) const {
  const Batch batch = view();
  const std::size_t each = samples_.size() / batch.frames.size();
  return hash_frame(batch.frames[frame].cell, std::span(samples_).subspan(frame * each, hashed_));
}

}  // namespace gofr
