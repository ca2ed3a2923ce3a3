#include "gofr/analysis/runtime/device_batch.hpp"

#include <tbb/task_arena.h>

#include <atomic>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

// One lane of a device skims a frame in about the time that a core takes to decode this many. With
// fewer frames in flight for each core, the host is the quicker.
constexpr std::size_t frames_worth_a_skim = 5;

// A batch goes up through two windows of so many bytes for each reading thread, and one is read
// into while the other is copied. Pinning room for all of it would take as long as reading it
// twice.
constexpr std::size_t window_bytes = 1'000'000;

// Plain frames need no skim, so their batches are this much smaller, and quicker to allocate.
constexpr std::size_t plain_shrinkage = 4;

// Where the host needs the positions too, a batch has at most so many sites, or 48 MB.
constexpr std::size_t most_downloaded = 4'000'000;

bool has_clusters(const Selector& selector) {
  return !selector.fixed_sites()->excluded.clusters.empty();
}

}  // namespace

DeviceBatch::DeviceBatch(const Layout& layout, DevicePool& pool, std::size_t worker,
                         BatchClocks& clocks)
    : layout_(layout),
      pool_(pool),
      worker_(worker),
      clocks_(clocks),
      bytes_(pool.host_memory()),
      made_(layout, pool) {}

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
  if (only_picks() || made_.was_ever_downloaded() ||
      (layout_.fixed && has_clusters(*layout_.fixed)))
    fit = std::min(fit, most_downloaded / (layout_.selector ? recipe.atoms.size() : atoms));
  if (!packed) {
    const bool is_readable = arrays.front().is_pinned || arrays.front().device == maker_->device();
    return is_readable ? std::max<std::size_t>(fit, 1) : 0;
  }
  if (!packed->compressed) return ceil_div(fit, plain_shrinkage);
  const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  return fit * pool_.workers() >= frames_worth_a_skim * threads ? fit : 0;
}

bool DeviceBatch::read_packed(const Frames& frames, std::size_t first, std::size_t count) {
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
  if (const std::size_t needed = 2 * std::max(std::min(window, starts.back()), largest);
      needed > bytes_.size()) {
    const BusyClock::Interval interval(clocks_.allocating, "Allocate");
    bytes_.clear();
    // Later frames may pack a little worse.
    bytes_.resize(needed + needed / 16);
  }

  const BusyClock::Interval interval(clocks_.reading, "Read_Bytes");
  std::vector<std::variant<xtc::Frame, PlainFrame>> packed(count);
  std::atomic<bool> sound = true;
  std::span open = std::span(bytes_).first(bytes_.size() / 2);
  std::span other = std::span(bytes_).last(open.size());
  for (std::size_t from = 0, to = 0; from < count && sound; from = to, std::swap(open, other)) {
    while (to < count && starts[to + 1] - starts[from] <= open.size()) ++to;
    for_each_index(from, to, [&](std::size_t f) {
      try {
        packed[f] = readers_[f].read(open.subspan(starts[f] - starts[from], readers_[f].bytes));
        std::visit([&](auto& frame) { frame.offset += starts[f]; }, packed[f]);
      } catch (const Error&) {
        sound = false;
      }
    });
    maker_->upload(open.first(starts[to] - starts[from]), starts[from], starts.back());
  }
  if (!sound) return false;
  if (readers_.front().compressed) {
    maker_->load(transformed(packed, [](auto& frame) { return std::get<xtc::Frame>(frame); }));
  } else {
    maker_->load(transformed(packed, [](auto& frame) { return std::get<PlainFrame>(frame); }));
  }
  return true;
}

bool DeviceBatch::load(const Frames& frames, const Counted& batch) {
  for (const CountedFrame& frame : batch.frames) {
    if (frame.shape.atoms != batch.frames.front().shape.atoms) return false;
  }
  const std::span<const PositionArray> arrays = frames.trajectory.device_arrays();
  if (arrays.empty()) return read_packed(frames, batch.first, batch.frames.size());
  const std::size_t first = frames.range[batch.first];
  if (!arrays.front().is_pinned) {
    maker_->load(arrays, first, batch.frames.size());
    return true;
  }
  // A copy in one piece is quicker than a kernel that reads the host's memory.
  const std::size_t atoms = batch.frames.front().shape.atoms;
  const std::span bytes = std::as_bytes(std::span(
      static_cast<const Vec3f*>(arrays.front().data) + first * atoms, batch.frames.size() * atoms));
  maker_->upload(bytes, 0, bytes.size());
  std::vector<PlainFrame> plain(batch.frames.size(), {.atoms = static_cast<std::int32_t>(atoms)});
  for (std::size_t f = 0; f < plain.size(); ++f) plain[f].offset = f * atoms * sizeof(Vec3f);
  maker_->load(plain);
  return true;
}

std::optional<Counted> DeviceBatch::make(HostBatch& host) {
  Counted batch = host.fetched();
  if (!load(host.source(), batch)) return std::nullopt;
  const std::optional<DeviceSites> sites = find_sites(batch.frames, batch.excluded);
  if (!sites) return std::nullopt;
  if (only_picks()) {
    return host.take(sites->frames, [&](std::span<Vec3f> room) {
      copy(sites->positions, std::as_writable_bytes(room));
    });
  }
  const BusyClock::Interval interval(clocks_.reading, "Make_Batch");
  const std::vector<std::size_t> sets = host.source().set_sizes(batch.frames.front().shape.atoms);
  const std::vector sizes =
      transformed(sites->frames, [&](auto& own) { return std::span(own ? own->sizes : sets); });
  try {
    made_.take(*maker_, sites->positions, batch.frames, sizes);
  } catch (const Error&) {
    return std::nullopt;
  }
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    batch.frames[f].sites = sites->frames[f];
    batch.frames[f].hash = made_.hash(f);
  }
  if (batch.first == 0) batch.scattered.assign(made_.scattered().begin(), made_.scattered().end());
  return batch;
}

std::optional<DeviceSites> DeviceBatch::find_sites(std::span<const CountedFrame> fetched,
                                                   Counts& excluded) {
  const BusyClock::Interval interval(clocks_.reading, "Make_Batch");
  if (!moving_) {
    if (layout_.excludes && !only_picks())
      excluded.resize(layout_.pairs.size() * layout_.bins.count);
    const Vec3f* positions = maker_->make(lattices_of(fetched), layout_.bins, excluded);
    if (positions == nullptr) return std::nullopt;
    return DeviceSites{{fetched.size(), layout_.fixed ? layout_.fixed->fixed_sites() : nullptr},
                       positions};
  }
  has_declined_ = true;
  try {
    const std::vector cells =
        transformed(fetched, [&](auto& frame) { return layout_.selected_in(frame.shape.cell); });
    MaskStack* masks = maker_->masks(cells);
    if (masks == nullptr) return std::nullopt;
    std::optional<DeviceSites> sites = moving_->sites(
        *masks, cells, std::bind_front(&DeviceBatch::copy, this), !layout_.lags.empty());
    has_declined_ = !sites;
    return sites;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void DeviceBatch::copy(const void* from, std::span<std::byte> to) const {
  if (!to.empty()) pool_.download()(maker_->device(), from, to.data(), to.size());
}

}  // namespace gofr
