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

// Where the host needs the positions too, a batch has at most so many sites, or 48 MB.
constexpr std::size_t most_downloaded = 4'000'000;

bool has_clusters(const Selector& selector) {
  return !selector.fixed_sites()->excluded.clusters.empty();
}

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

std::vector<Lattice> lattices_of(std::span<const CountedFrame> frames) {
  std::vector<Lattice> lattices(frames.size());
  std::ranges::transform(frames, lattices.begin(),
                         [](const CountedFrame& frame) { return make_lattice(frame.shape.cell); });
  return lattices;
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
      buffer_(layout.bins, layout.groups, layout.pairs, std::pmr::get_default_resource(),
              layout.range_check()),
      downloaded_(pool.host_memory()) {}

std::size_t DeviceBatch::frames_for(const Frames& frames, std::size_t place) {
  const std::span<const PositionArray> arrays = frames.trajectory.device_arrays();
  if (!pool_.makes_batches() || has_declined_) return 0;
  // Ranks that share a frame must fit the same grid to it, and so must all see its positions.
  if (frames.part.count > 1) return 0;
  const std::optional<PackedReader> packed = frames.trajectory.fetch_packed(frames.range[place]);
  if (!packed && arrays.empty()) return 0;
  const std::size_t atoms = frames.shape(place).atoms;
  if (!layout_.fixed && atoms > 0 && layout_.last_wanted.size() == atoms) {
    if (!frames.cell && frames.trajectory.info(frames.range[place]).origin) return 0;
    moving_ = layout_.selector(atoms, {});
  }
  const Selector* selector = layout_.fixed ? layout_.fixed.get() : moving_.get();
  const SiteRecipe recipe = selector != nullptr ? selector->site_recipe() : SiteRecipe();
  if (atoms == 0 ||
      (layout_.selector && (recipe.last_wanted.size() != atoms || recipe.atoms.empty()))) {
    return 0;
  }
  if (!maker_) maker_ = pool_.batch_maker(worker_, recipe);
  std::size_t fit = maker_->room() / std::max(atoms, recipe.atoms.size());
  if (only_picks() || !downloaded_.empty() || (layout_.fixed && has_clusters(*layout_.fixed)))
    fit = std::min(fit, most_downloaded / (layout_.selector ? recipe.atoms.size() : atoms));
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

bool DeviceBatch::load(const Frames& frames, std::size_t first,
                       std::span<const CountedFrame> fetched, BusyClock& reading,
                       BusyClock& allocating) {
  for (const CountedFrame& frame : fetched) {
    if (frame.shape.atoms != fetched.front().shape.atoms) return false;
  }
  const std::span<const PositionArray> arrays = frames.trajectory.device_arrays();
  if (arrays.empty()) return read_packed(frames, first, fetched.size(), reading, allocating);
  maker_->load(arrays, frames.range[first], fetched.size());
  return true;
}

bool DeviceBatch::pick(const Frames& frames, std::size_t first, HostBatch& host, BusyClock& reading,
                       BusyClock& allocating) {
  if (!load(frames, first, host.frames(), reading, allocating)) return false;
  std::optional<DeviceSites> sites;
  try {
    const ProfileRange range("Make_Batch");
    const BusyClock::Interval interval(reading);
    sites = find_sites(host.frames());
  } catch (const Error&) {
    sites.reset();
  }
  has_declined_ = !sites;
  if (!sites) return false;
  host.take(
      frames, sites->frames,
      [&](std::span<Vec3f> room) { copy(sites->positions, std::as_writable_bytes(room)); }, reading,
      allocating);
  return true;
}

std::optional<DeviceSites> DeviceBatch::find_sites(std::span<const CountedFrame> fetched) {
  if (moving_) {
    std::vector<Cell> cells(fetched.size());
    std::ranges::transform(fetched, cells.begin(), [&](const CountedFrame& frame) {
      return layout_.selected_in(frame.shape.cell);
    });
    MaskStack* masks = maker_->masks(cells);
    if (masks == nullptr) return std::nullopt;
    return moving_->sites(*masks, cells, std::bind_front(&DeviceBatch::copy, this));
  }
  std::vector<Bounds> bounds(fetched.size());
  const Vec3f* positions = maker_->make({lattices_of(fetched), layout_.bins, {}, bounds});
  if (positions == nullptr) return std::nullopt;
  return DeviceSites{{fetched.size(), layout_.fixed ? layout_.fixed->fixed_sites() : nullptr},
                     positions};
}

void DeviceBatch::copy(const void* from, std::span<std::byte> to) const {
  if (!to.empty()) pool_.download()(maker_->device(), from, to.data(), to.size());
}

bool DeviceBatch::make(const Frames& frames, std::size_t first,
                       std::span<const CountedFrame> fetched, BusyClock& reading,
                       BusyClock& allocating) {
  if (!load(frames, first, fetched, reading, allocating)) return false;
  const std::size_t count = fetched.size();
  const std::size_t atoms = fetched.front().shape.atoms;
  const ProfileRange range("Make_Batch");
  const BusyClock::Interval interval(reading);
  const std::vector<std::size_t> sizes =
      layout_.fixed ? layout_.fixed->fixed_sites()->sizes : frames.set_sizes(atoms);
  const std::vector<std::int32_t> sampled = lay_out_samples(sizes, count, first == 0);
  std::vector<Bounds> bounds(count);
  excluded_.assign(layout_.excludes ? layout_.pairs.size() * layout_.bins.count : 0, 0);
  const Vec3f* sites =
      maker_->make({lattices_of(fetched), layout_.bins, sampled, bounds, samples_, excluded_});
  if (sites == nullptr) return false;
  buffer_.reset(
      std::vector(count, layout_.fixed ? layout_.fixed->fixed_sites()->atoms.size() : atoms),
      sites);
  try {
    for (std::size_t f = 0; f < count; ++f) {
      buffer_.commit(f, fetched[f].shape.cell, sizes, &bounds[f]);
      layout_.check_cell(fetched[f].shape.cell);
    }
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
  if (downloaded_.size() < batch.positions.size()) {
    downloaded_.clear();
    downloaded_.resize(batch.positions.size());
  }
  pool_.download()(maker_->device(), batch.positions.data(), downloaded_.data(),
                   batch.positions.size_bytes());
  batch.positions = std::span(downloaded_).first(batch.positions.size());
  batch.on_device = false;
  return batch;
}

std::uint64_t DeviceBatch::hash(std::size_t frame) const {
  const Batch batch = view();
  const std::size_t each = samples_.size() / batch.frames.size();
  return hash_frame(batch.frames[frame].cell, std::span(samples_).subspan(frame * each, hashed_));
}

}  // namespace gofr
