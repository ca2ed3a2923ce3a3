#include "gofr/input/trajectory/frames.hpp"

#include <algorithm>
#include <numeric>

#include "gofr/core/error.hpp"

namespace gofr {

FrameRange select_frames(const Slice& slice, std::size_t size) {
  if (slice.step == 0) throw UsageError("the step between frames cannot be 0");
  const auto n = static_cast<std::int64_t>(size);
  const bool forward = slice.step > 0;
  const std::int64_t lowest = forward ? 0 : -1;
  const std::int64_t highest = forward ? n : n - 1;
  const auto resolve = [&](std::optional<std::int64_t> index, std::int64_t fallback) {
    return index ? std::clamp(*index < 0 ? *index + n : *index, lowest, highest) : fallback;
  };
  const std::int64_t start = resolve(slice.start, forward ? lowest : highest);
  const std::int64_t stop = resolve(slice.stop, forward ? highest : lowest);
  const std::int64_t span = forward ? stop - start : start - stop;
  if (span <= 0) return {};
  const std::int64_t step = std::abs(std::clamp(slice.step, -span, span));
  const std::int64_t count = ceil_div(span, step);
  return {static_cast<std::size_t>(forward ? start : start - (count - 1) * step),
          static_cast<std::size_t>(step), static_cast<std::size_t>(count)};
}

FrameRange common_frames(FrameRange a, FrameRange b) {
  if (a.count == 0 || b.count == 0) return {};
  if (a.step < b.step) std::swap(a, b);
  const std::size_t last = std::min(a.last(), b.last());
  // After this many of a's steps, its frames fall among b's as they did before.
  const std::size_t period = b.step / std::gcd(a.step, b.step);
  const std::size_t from = a.first < b.first ? ceil_div(b.first - a.first, a.step) : 0;
  for (std::size_t k = from; k < from + period && a[k] <= last; ++k) {
    if ((a[k] - b.first) % b.step != 0) continue;
    const std::size_t more = (last - a[k]) / a.step / period;
    return {a[k], more == 0 ? 1 : a.step * period, more + 1};
  }
  return {};
}

Frames::Shape Frames::shape(std::size_t k) const {
  return at_frame(trajectory, range[k], [&] {
    const FrameInfo info = trajectory.info(range[k]);
    const std::optional<Cell>& chosen = cell ? cell : info.cell;
    if (!chosen)
      throw Error("there is no cell, which g(r) needs; give one with {}, or {} for a cluster",
                  option("cell", "A B C"), option("cell", "none"));
    try {
      chosen->check();
    } catch (const Error& error) {
      throw Error(error.message() + "; give another with " + option("cell", "A B C"));
    }
    return Shape{info.atoms, *chosen};
  });
}

Survey survey(const Frames& frames, std::optional<Plane> plane) {
  Survey found;
  for (std::size_t k = 0; k < frames.range.count; ++k) {
    const Frames::Shape shape = frames.shape(k);
    const auto& [atoms, cell] = shape;
    const auto face = [&] { return projected(shape.cell, *plane, 0); };
    const Cell counted = plane ? at_frame(frames.trajectory, frames.range[k], face) : cell;
    found.most_atoms = std::max(found.most_atoms, atoms);
    if (const double rmax = counted.largest_rmax(); rmax < found.largest_rmax) {
      found.largest_rmax = rmax;
      found.tightest = k;
    }
    const Vec3d sides = cell.lengths();
    found.shortest_side = std::min({found.shortest_side, sides.x, sides.y, sides.z});
    const auto n = static_cast<double>(atoms);
    found.pair_density += n * n / (2 * (plane ? area(cell, *plane) : cell.volume()));
  }
  return found;
}

}  // namespace gofr
