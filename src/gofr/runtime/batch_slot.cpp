#include "gofr/runtime/batch_slot.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/selection/listed_pairs.hpp"

namespace gofr {
namespace {

/// Of the cell and of some atoms of each group. Stored results hold it, so it must not change.
std::uint64_t hash_frame(const Batch& batch, std::size_t f) {
  constexpr std::size_t sampled_atoms = 16;
  std::uint64_t hash = 0;
  const auto add = [&](Vec3f v) {
    for (const float value : {v.x, v.y, v.z}) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32U;
    }
  };
  const Matrix3& cell = batch.frames[f].cell.vectors;
  for (const Vec3d& side : {cell.a, cell.b, cell.c}) add(vec_cast<float>(side));
  for (std::int32_t group = 0; group < batch.groups; ++group) {
    const std::span<const Vec3f> atoms = batch.atoms(f, group);
    const std::size_t stride = ceil_div(atoms.size(), sampled_atoms);
    for (std::size_t i = 0; i < atoms.size(); i += stride) add(atoms[i]);
  }
  return hash;
}

}  // namespace

std::size_t most_frames(const Layout& layout) {
  // Each frame brings about a kilobyte of tables, and a few dozen bytes for each histogram.
  return std::clamp<std::size_t>(500'000 / layout.pairs.size(), 1, 4096);
}

BatchSlot::BatchSlot(const Layout& layout, DevicePool& pool, std::size_t worker)
    : layout_(layout),
      pool_(pool),
      worker_(worker),
      buffer_(layout.bins, layout.groups, layout.pairs, pool.host_memory(), pool.range_check()),
      clusters_(layout.bins, layout.groups, layout.pairs, pool.host_memory()) {}

void BatchSlot::begin(std::size_t first) {
  first_ = first;
  size_ = 0;
}

Frames::Shape BatchSlot::fetch(const Frames& frames) {
  if (size_ == frames_.size()) frames_.emplace_back();
  Frame& frame = frames_[size_];
  frame.shape = frames.shape(first_ + size_);
  Trajectory& trajectory = frames.trajectory;
  const std::size_t number = frames.range[first_ + size_];
  at_frame(trajectory, number, [&] {
    frame.decoder = layout_.labelled ? trajectory.fetch_labelled(number)
                                     : without_labels(trajectory.fetch(number));
  });
  ++size_;
  return frame.shape;
}

// If several frames fail, the lowest one's exception is rethrown, so that the same bad input always
// gets the same message.
void BatchSlot::for_each_frame(const Frames& frames,
                               const std::function<void(std::size_t)>& action) const {
  std::vector<std::exception_ptr> failures(size_);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, size_, [&](std::size_t f) {
      try {
        at_frame(frames.trajectory, frames.range[first_ + f], [&] { action(f); });
      } catch (...) {
        failures[f] = std::current_exception();
      }
    });
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void BatchSlot::decode(const Frames& frames, BusyClock& reading, BusyClock& allocating) {
  part_ = frames.part;
  std::vector<std::size_t> rooms(size_);
  for (std::size_t f = 0; f < size_; ++f) rooms[f] = frames_[f].shape.atoms;
  if (layout_.selector) {
    const ProfileRange range("Read_File");
    const BusyClock::Interval interval(reading);
    for_each_frame(frames, [&](std::size_t f) {
      find_sites(frames_[f]);
      rooms[f] = frames_[f].sites->atoms.size();
    });
  }
  {
    const ProfileRange range("Allocate");
    const BusyClock::Interval interval(allocating);
    buffer_.reset(rooms);
  }
  if (layout_.excludes) excluded_.assign(buffer_.view().count_size(), 0);
  const ProfileRange range("Read_File");
  const BusyClock::Interval interval(reading);
  for_each_frame(frames, [&](std::size_t f) { fill(f, frames); });
}

// Where the sites are known ahead, the frame is decoded later, and they go straight into the batch.
void BatchSlot::find_sites(Frame& frame) const {
  frame.selector = layout_.labelled ? nullptr : layout_.selector(frame.shape.atoms, {});
  frame.sites = frame.selector ? frame.selector->fixed_sites() : nullptr;
  if (frame.sites) return;
  select(frame, [&] {
    frame.points.resize(frame.sites->atoms.size());
    return std::span(frame.points);
  });
}

void BatchSlot::select(Frame& frame, const std::function<std::span<Vec3f>()>& room) const {
  const auto& [atoms, cell] = frame.shape;
  // Unlike a vector, this is not cleared before it is overwritten.
  const auto memory = std::make_unique_for_overwrite<Vec3f[]>(atoms);
  const std::span positions(memory.get(), atoms);
  const std::optional<Topology> own = std::exchange(frame.decoder, {})(positions);
  // Of all atoms, as a condition on x would quietly drop one that is NaN.
  check_positions(cell, positions);
  const auto selector = frame.selector ? std::move(frame.selector) : layout_.selector(atoms, own);
  frame.sites = selector->sites(positions, cell);
  selector->place(*frame.sites, positions, cell, room());
}

void BatchSlot::fill(std::size_t f, const Frames& frames) {
  Frame& frame = frames_[f];
  const auto& [atoms, cell] = frame.shape;
  if (frame.sites) {
    const std::span<Vec3f> room = buffer_.room(f);
    if (frame.decoder) {
      select(frame, [&] { return room; });
    } else {
      std::ranges::copy(frame.points, room.begin());
    }
    buffer_.commit(f, cell, frame.sites->sizes);
    // Of ranks that share a frame, the first takes all the listed pairs.
    if (part_.index == 0)
      count_listed(frame.sites->excluded.listed, room, cell, layout_.bins, excluded_);
    return;
  }
  std::exchange(frame.decoder, {})(buffer_.room(f));
  const std::size_t first_set = frames.first_set.value_or(atoms);
  const std::array sizes{first_set, atoms - first_set};
  buffer_.commit(f, cell, std::span(sizes).first(layout_.groups));
}

bool BatchSlot::count_part(const BatchBuffer& buffer, Counts& counts,
                           const std::function<bool(double)>& proceed, bool verify) {
  Batch batch = buffer.view();
  batch.part = part_;
  counts.assign(batch.count_size(), 0);
  return pool_.count(worker_, batch, counts, proceed) &&
         (!verify || pool_.verify(batch, counts, [&] { return proceed(0); }));
}

bool BatchSlot::count(const std::function<bool(double)>& proceed, bool verify) {
  if (!count_part(buffer_, counts_, proceed, verify)) return false;
  return !layout_.excludes || count_clusters([&](double) { return proceed(1); }, verify);
}

bool BatchSlot::count_clusters(const std::function<bool(double)>& proceed, bool verify) {
  std::vector<std::pair<std::size_t, const Cluster*>> all;
  for (std::size_t f = 0; f < size_; ++f) {
    for (const Cluster& cluster : frames_[f].sites->excluded.clusters)
      all.emplace_back(f, &cluster);
  }
  for (std::span rest(all); !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), most_frames(layout_)));
    rest = rest.subspan(some.size());
    std::vector<std::size_t> rooms;
    for (const auto& [frame, cluster] : some) rooms.push_back(cluster->sites.size());
    clusters_.reset(rooms);
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::size_t{0}, some.size(), [&](std::size_t c) {
        const std::span<const Vec3f> points = buffer_.room(some[c].first);
        const Cluster& cluster = *some[c].second;
        std::ranges::transform(cluster.sites, clusters_.room(c).begin(),
                               [&](std::int32_t site) { return points[site]; });
        clusters_.commit(c, frames_[some[c].first].shape.cell, cluster.sizes);
      });
    });
    Counts counts;
    if (!count_part(clusters_, counts, proceed, verify)) return false;
    add_counts(excluded_, counts);
  }
  return true;
}

Counted BatchSlot::take() {
  const Batch batch = buffer_.view();
  Counted counted{first_,
                  std::vector<Counted::Frame>(size_),
                  {batch.ranges.begin(), batch.ranges.end()},
                  std::move(counts_),
                  std::move(excluded_)};
  for (std::size_t f = 0; f < size_; ++f) {
    counted.frames[f] = {frames_[f].shape, hash_frame(batch, f), frames_[f].sites};
  }
  return counted;
}

}  // namespace gofr
