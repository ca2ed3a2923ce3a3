#include "gofr/job/frame_queue.hpp"

#include <numeric>

#include "gofr/core/lists.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/input/trajectory/array_trajectory.hpp"

namespace gofr {
namespace {

constexpr std::size_t most_waiting_frames = 256;
constexpr std::size_t most_waiting_atoms = 1'000'000;
// A selection by position is tried at once, since it may be refused.
constexpr std::size_t most_atoms_selected_twice = 2'000;
// The frames that wait are counted in about this time, or else are as many as one core counts in
// it.
constexpr double seconds_of_waiting_pairs = 0.1;
constexpr double pairs_per_second = 1e9;

}  // namespace

void FrameQueue::expect(std::span<const FrameSet> sets) {
  sizes_ = transformed(sets, [](const FrameSet& set) { return set.positions.atoms; });
  layout_.reset();
}

bool FrameQueue::push(std::span<const FrameSet> sets, const Cell& cell,
                      const Accumulator& accumulator) {
  const DevicePool* pool = accumulator.pool();
  const Download download = all_backends().back().download;
  const auto is_expected = [&](const FrameSet& set, std::size_t atoms) {
    const int device = set.positions.device;
    return set.frames == 1 && set.positions.atoms == atoms &&
           device == sets.front().positions.device &&
           (device == host_device || download != nullptr);
  };
  if (!std::ranges::equal(sets, sizes_, is_expected) || pool == nullptr) return false;
  if (!layout_) layout_ = accumulator.bound_spec().layout();
  const Layout& layout = *layout_;
  const std::size_t atoms = std::reduce(sizes_.begin(), sizes_.end());
  const std::size_t start = size() * atoms;
  const bool moves = layout.selector && !layout.fixed;
  if (size() == most_waiting_frames || start + atoms > most_waiting_atoms ||
      (moves && atoms > most_atoms_selected_twice))
    return false;
  // Only the count itself can tell whether a cluster is in range, or leaflets stay the same.
  if ((accumulator.state().spec.structure_factor && cell.periodic == Periodicity{}) ||
      (layout.plane && !layout.lags.empty())) {
    return false;
  }
  try {
    cell.check();
    if (layout.plane && leans(cell, *layout.plane)) return false;
    const Cell counted = layout.counted(cell);
    layout.range_check()(counted, layout.bins.rmax);
    layout.check_cell(counted);
    const double pairs = layout.share_of_pairs * std::pow(static_cast<double>(atoms), 2) / 2 *
                         std::max(share_in_range(counted, layout.bins.rmax),
                                  std::pow(layout.bins.rmax, 3) * 4 / counted.volume());
    const double most_pairs =
        seconds_of_waiting_pairs * std::max(pool->rough_rate(), pairs_per_second);
    if (pairs_ + pairs > most_pairs || pairs > most_pairs / 8) return false;
    if (!positions_) positions_ = std::make_unique<std::pmr::vector<Vec3f>>(pool->host_memory());
    positions_->reserve(std::min(most_waiting_frames * atoms, most_waiting_atoms));
    positions_->resize(std::max(positions_->size(), start + atoms));
    const std::span room = std::span(*positions_).subspan(start, atoms);
    copy_positions(sets.front().positions, 0, download, room.first(sizes_.front()));
    if (sets.size() > 1)
      copy_positions(sets.back().positions, 0, download, room.last(sizes_.back()));
    check_positions(cell, room);
    if (layout.plane) check_positions(counted, room);
    if (moves) std::ignore = layout.selector(atoms, {})->sites(room, layout.selected_in(cell), {});
    cells_.push_back(cell);
    pairs_ += pairs;
    return true;
  } catch (const Error&) {
    return false;
  }
}

void FrameQueue::count(Accumulator& accumulator) {
  const auto by_frame = static_cast<std::int64_t>(3 * std::reduce(sizes_.begin(), sizes_.end()));
  const bool is_pinned = accumulator.pool() != nullptr && positions_->get_allocator().resource() ==
                                                              accumulator.pool()->host_memory();
  const Vec3f* next = positions_->data();
  std::vector arrays = transformed(sizes_, [&](std::size_t atoms) {
    return PositionArray{.data = std::exchange(next, next + atoms),
                         .atoms = atoms,
                         .by_frame = by_frame,
                         .is_pinned = is_pinned};
  });
  ArrayTrajectory waiting(std::move(arrays), cells_, nullptr);
  accumulator.accumulate(waiting.frames());
  cells_.clear();
  pairs_ = 0;
}

}  // namespace gofr
