#include "gofr/analysis/runtime/host_batch.hpp"

#include <utility>

#include "gofr/analysis/runtime/frame_hash.hpp"
#include "gofr/analysis/runtime/leaflets.hpp"
#include "gofr/analysis/runtime/whole_layer.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/selection/listed_pairs.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

// A backend's calls have a fixed cost, so a batch is filled with sites, and not with the atoms that
// are passed over. To keep it quick to read, at least one in so many atoms counts.
constexpr std::size_t most_atoms_for_site = 8;

/// Decodes no more of a compressed frame than the sites need.
LabelledDecoder partial_decoder(PackedReader reader, const std::int32_t* last_wanted) {
  return [reader = std::move(reader), last_wanted](std::span<Vec3f> positions) {
    thread_local std::vector<std::byte> bytes;
    bytes.resize(reader.bytes);
    xtc::decode(std::get<xtc::Frame>(reader.read(bytes)), bytes.data(), last_wanted,
                positions.data());
    return std::nullopt;
  };
}

}  // namespace

HostBatch::HostBatch(const Layout& layout, std::pmr::memory_resource* memory, BatchClocks& clocks)
    : layout_(layout),
      clocks_(clocks),
      buffer_(layout.bins, layout.groups, layout.pairs, memory, layout.range_check()) {}

void HostBatch::begin(const Frames& frames, std::size_t first) {
  source_ = &frames;
  fetched_ = {.first = first, .part = frames.part};
  load_ = 0;
}

Frames::Shape HostBatch::fetch() {
  const std::size_t f = fetched_.frames.size();
  if (f == pending_.size()) pending_.emplace_back();
  Pending& frame = pending_[f];
  const Frames::Shape shape = source_->shape(fetched_.first + f);
  Trajectory& trajectory = source_->trajectory;
  const std::size_t number = source_->range[fetched_.first + f];
  const std::span<const std::int32_t> last_wanted = layout_.last_wanted;
  at_frame(trajectory, number, [&] {
    const bool may_ask = layout_.selector && !layout_.fixed && !source_->cell;
    frame.origin = may_ask ? trajectory.info(number).origin : std::nullopt;
    std::optional<PackedReader> packed;
    if (last_wanted.size() == shape.atoms) packed = trajectory.fetch_packed(number);
    load_ += packed && layout_.fixed ? std::max(layout_.fixed->fixed_sites()->atoms.size(),
                                                shape.atoms / most_atoms_for_site)
                                     : shape.atoms;
    frame.partial = packed && packed->compressed;
    frame.decoder = frame.partial      ? partial_decoder(std::move(*packed), last_wanted.data())
                    : layout_.labelled ? trajectory.fetch_labelled(number)
                                       : trajectory.fetch(number);
  });
  fetched_.frames.push_back({shape});
  return shape;
}

// If several frames fail, the lowest one's exception is rethrown, so that the same bad input always
// gets the same message.
void HostBatch::for_each_frame(const std::function<void(std::size_t)>& action) const {
  std::vector<std::exception_ptr> failures(fetched_.frames.size());
  for_each_index(0, fetched_.frames.size(), [&](std::size_t f) {
    try {
      at_frame(source_->trajectory, source_->range[fetched_.first + f], [&] { action(f); });
    } catch (...) {
      failures[f] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

Counted HostBatch::make() {
  if (layout_.selector) {
    const BusyClock::Interval interval(clocks_.reading, "Read_File");
    for_each_frame([&](std::size_t f) { find_sites(f); });
  }
  make_room();
  const BusyClock::Interval interval(clocks_.reading, "Read_File");
  for_each_frame([&](std::size_t f) {
    fill(f);
    finish(f);
  });
  return outcome();
}

Counted HostBatch::take(std::span<const std::shared_ptr<const Sites>> sites,
                        const std::function<void(std::span<Vec3f>)>& copy) {
  for (std::size_t f = 0; f < sites.size(); ++f) fetched_.frames[f].sites = sites[f];
  make_room();
  const BusyClock::Interval interval(clocks_.reading, "Make_Batch");
  copy({buffer_.room(0).data(), buffer_.view().positions.size()});
  for_each_frame([&](std::size_t f) { finish(f); });
  return outcome();
}

void HostBatch::make_room() {
  const BusyClock::Interval interval(clocks_.allocating, "Allocate");
  buffer_.reset(transformed(fetched_.frames, [](const CountedFrame& frame) {
    return frame.sites ? std::reduce(frame.sites->sizes.begin(), frame.sites->sizes.end())
                       : frame.shape.atoms;
  }));
  if (layout_.excludes) excluded_.assign(buffer_.view().count_size(), 0);
}

Counted HostBatch::outcome() {
  Counted counted = fetched_;
  counted.excluded = std::move(excluded_);
  const std::span<const Vec3f> sites = buffer_.room(0);
  for (const std::int32_t site : scattered_sites(counted.first == 0 ? sites.size() : 0))
    counted.scattered.push_back(sites[site]);
  return counted;
}

// Where the sites are known ahead, the frame is decoded later, and they go straight into the batch.
void HostBatch::find_sites(std::size_t f) {
  Pending& frame = pending_[f];
  std::shared_ptr<const Sites>& sites = fetched_.frames[f].sites;
  frame.selector =
      layout_.labelled ? nullptr : layout_.selector(fetched_.frames[f].shape.atoms, {});
  sites = frame.selector ? frame.selector->fixed_sites() : nullptr;
  if (sites) return;
  select(f, [&] {
    frame.points.resize(sites->atoms.size());
    return std::span(frame.points);
  });
}

void HostBatch::select(std::size_t f, const std::function<std::span<Vec3f>()>& room) {
  Pending& frame = pending_[f];
  const auto& [atoms, cell] = fetched_.frames[f].shape;
  // Fresh memory for each frame would cost page faults, which threads take in turns.
  thread_local std::vector<Vec3f> memory;
  memory.resize(atoms);
  const std::span positions(memory);
  const std::optional<Topology> own = std::exchange(frame.decoder, {})(positions);
  // All atoms are checked, as a condition on x would quietly drop one that is NaN.
  if (!frame.partial) check_positions(cell, positions);
  const auto selector = frame.selector ? std::move(frame.selector) : layout_.selector(atoms, own);
  fetched_.frames[f].sites = selector->sites(positions, layout_.selected_in(cell), frame.origin);
  selector->place(*fetched_.frames[f].sites, positions, cell, room());
}

void HostBatch::fill(std::size_t f) {
  const std::span<Vec3f> room = buffer_.room(f);
  if (!fetched_.frames[f].sites) {
    std::exchange(pending_[f].decoder, {})(room);
  } else if (pending_[f].decoder) {
    select(f, [&] { return room; });
  } else {
    std::ranges::copy(pending_[f].points, room.begin());
  }
}

void HostBatch::finish(std::size_t f) {
  CountedFrame& frame = fetched_.frames[f];
  const auto& [atoms, cell] = frame.shape;
  const std::span<Vec3f> room = buffer_.room(f);
  const std::vector<std::size_t> sizes =
      frame.sites ? frame.sites->sizes : source_->set_sizes(atoms);
  const Cell counted = layout_.counted(cell);
  Mask leaflet;
  if (layout_.plane) {
    frame.is_whole = make_layer_whole(room, sizes, check_positions(cell, room), *layout_.plane);
    leaflet = find_leaflet(room, sizes, cell, layout_);
    project(room, *layout_.plane);
  }
  std::vector<Vec3f> samples;
  for (const std::int32_t site : sampled_sites(sizes)) samples.push_back(room[site]);
  frame.hash = hash_frame(cell, samples);
  frame.has_leaflets = !leaflet.empty();
  lift(room, leaflet, layout_);
  buffer_.commit(f, counted, sizes);
  layout_.check_cell(counted);
  // Of ranks that share a frame, the first takes all the listed pairs.
  if (layout_.excludes && source_->part.index == 0)
    count_listed(frame.sites->excluded.listed, room, counted, layout_.bins, excluded_);
}

}  // namespace gofr
