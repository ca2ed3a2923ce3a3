#include "gofr/analysis/runtime/host_batch.hpp"

#include <utility>

#include "gofr/analysis/runtime/frame_hash.hpp"
#include "gofr/analysis/runtime/leaflets.hpp"
#include "gofr/analysis/runtime/threads.hpp"
#include "gofr/analysis/runtime/whole_layer.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/input/selection/listed_pairs.hpp"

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

HostBatch::HostBatch(const Layout& layout, std::pmr::memory_resource* memory)
    : layout_(layout),
      buffer_(layout.bins, layout.groups, layout.pairs, memory, layout.range_check()) {}

void HostBatch::begin(std::size_t first) {
  first_ = first;
  load_ = 0;
  frames_.clear();
}

Frames::Shape HostBatch::fetch(const Frames& frames) {
  const std::size_t f = frames_.size();
  if (f == pending_.size()) pending_.emplace_back();
  Pending& frame = pending_[f];
  const Frames::Shape shape = frames.shape(first_ + f);
  Trajectory& trajectory = frames.trajectory;
  const std::size_t number = frames.range[first_ + f];
  const std::span<const std::int32_t> last_wanted = layout_.last_wanted;
  at_frame(trajectory, number, [&] {
    const bool may_ask = layout_.selector && !layout_.fixed && !frames.cell;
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
  frames_.push_back({shape});
  return shape;
}

// If several frames fail, the lowest one's exception is rethrown, so that the same bad input always
// gets the same message.
void HostBatch::for_each_frame(const Frames& frames,
                               const std::function<void(std::size_t)>& action) const {
  std::vector<std::exception_ptr> failures(frames_.size());
  for_each_index(0, frames_.size(), [&](std::size_t f) {
    try {
      at_frame(frames.trajectory, frames.range[first_ + f], [&] { action(f); });
    } catch (...) {
      failures[f] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void HostBatch::make(const Frames& frames, BusyClock& reading, BusyClock& allocating) {
  std::vector<std::size_t> rooms(frames_.size());
  for (std::size_t f = 0; f < rooms.size(); ++f) rooms[f] = frames_[f].shape.atoms;
  if (layout_.selector) {
    const ProfileRange range("Read_File");
    const BusyClock::Interval interval(reading);
    for_each_frame(frames, [&](std::size_t f) {
      find_sites(f);
      rooms[f] = frames_[f].sites->atoms.size();
    });
  }
  reset(rooms, allocating);
  const ProfileRange range("Read_File");
  const BusyClock::Interval interval(reading);
  for_each_frame(frames, [&](std::size_t f) {
    fill(f);
    finish(f, frames);
  });
}

void HostBatch::take(const Frames& frames, std::span<const std::shared_ptr<const Sites>> sites,
                     const std::function<void(std::span<Vec3f>)>& copy, BusyClock& reading,
                     BusyClock& allocating) {
  std::vector<std::size_t> rooms(frames_.size());
  for (std::size_t f = 0; f < rooms.size(); ++f) {
    frames_[f].sites = sites[f];
    rooms[f] = sites[f] ? sites[f]->atoms.size() : frames_[f].shape.atoms;
  }
  reset(rooms, allocating);
  const ProfileRange range("Make_Batch");
  const BusyClock::Interval interval(reading);
  copy({buffer_.room(0).data(), buffer_.view().positions.size()});
  for_each_frame(frames, [&](std::size_t f) { finish(f, frames); });
}

void HostBatch::reset(std::span<const std::size_t> rooms, BusyClock& allocating) {
  const ProfileRange range("Allocate");
  const BusyClock::Interval interval(allocating);
  buffer_.reset(rooms);
  if (layout_.excludes) excluded_.assign(buffer_.view().count_size(), 0);
}

// Where the sites are known ahead, the frame is decoded later, and they go straight into the batch.
void HostBatch::find_sites(std::size_t f) {
  Pending& frame = pending_[f];
  std::shared_ptr<const Sites>& sites = frames_[f].sites;
  frame.selector = layout_.labelled ? nullptr : layout_.selector(frames_[f].shape.atoms, {});
  sites = frame.selector ? frame.selector->fixed_sites() : nullptr;
  if (sites) return;
  select(f, [&] {
    frame.points.resize(sites->atoms.size());
    return std::span(frame.points);
  });
}

void HostBatch::select(std::size_t f, const std::function<std::span<Vec3f>()>& room) {
  Pending& frame = pending_[f];
  const auto& [atoms, cell] = frames_[f].shape;
  // Fresh memory for each frame would cost page faults, which threads take in turns.
  thread_local std::vector<Vec3f> memory;
  memory.resize(atoms);
  const std::span positions(memory);
  const std::optional<Topology> own = std::exchange(frame.decoder, {})(positions);
  // All atoms are checked, as a condition on x would quietly drop one that is NaN.
  if (!frame.partial) check_positions(cell, positions);
  const auto selector = frame.selector ? std::move(frame.selector) : layout_.selector(atoms, own);
  frames_[f].sites = selector->sites(positions, layout_.selected_in(cell), frame.origin);
  selector->place(*frames_[f].sites, positions, cell, room());
}

void HostBatch::fill(std::size_t f) {
  const std::span<Vec3f> room = buffer_.room(f);
  if (!frames_[f].sites) {
    std::exchange(pending_[f].decoder, {})(room);
  } else if (pending_[f].decoder) {
    select(f, [&] { return room; });
  } else {
    std::ranges::copy(pending_[f].points, room.begin());
  }
}

void HostBatch::finish(std::size_t f, const Frames& frames) {
  CountedFrame& frame = frames_[f];
  const auto& [atoms, cell] = frame.shape;
  const std::span<Vec3f> room = buffer_.room(f);
  const std::vector<std::size_t> sizes = frame.sites ? frame.sites->sizes : frames.set_sizes(atoms);
  const Cell counted = layout_.counted(cell);
  Mask leaflet;
  if (layout_.plane) {
    frame.is_whole = make_layer_whole(room, sizes, cell, *layout_.plane);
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
  if (layout_.excludes && frames.part.index == 0)
    count_listed(frame.sites->excluded.listed, room, counted, layout_.bins, excluded_);
}

}  // namespace gofr
