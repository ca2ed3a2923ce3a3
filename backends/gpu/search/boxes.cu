#include <algorithm>
#include <array>
#include <numeric>

#include "../per_frame.cuh"
#include "boxes.hpp"

namespace gofr::backends::gpu {
namespace {

// Within these three bounds, a place and a displacement are good to a quarter of `box_rounding`
// for each box along the axis and in range, and sixteen more.
constexpr double most_along_axis = 2048;
constexpr double most_boxes_in_range = 500;
constexpr double most_boxes_from_origin = 1e9;
constexpr double box_rounding = 2e-6;

// A cell that is so skewed that its boxes are needles has more slack than this.
constexpr double most_slack = 0.1;
// One thread takes about a tenth of a second over so many atoms.
constexpr double most_work = 1e6;

double along(Vec3d row, Vec3d sides) {
  return std::abs(row.x) * sides.x + std::abs(row.y) * sides.y + std::abs(row.z) * sides.z;
}

/// Returns the same three edges with a along x and b in the xy plane.
Matrix3 upright(const Matrix3& m) {
  const Vec3d x = (1 / length(m.a)) * m.a;
  const Vec3d normal = cross(m.a, m.b);
  const Vec3d z = (1 / length(normal)) * normal;
  const Matrix3 turn{x, cross(z, x), z};
  const Vec3d c = turn * m.c;
  return {turn * m.a, turn * m.b, {c.x, c.y, std::abs(c.z)}};
}

/// How one of the cell's vectors is cut.
struct Axis {
  Vec3d vector;
  Vec3d reciprocal;
  bool periodic;
  /// The atoms and their range fill this share of the vector.
  double filled = 1;
  /// The numbers of the boxes repeat after this share of it.
  double period = 1;
  double boxes = 1;

  void cut(double side) { boxes = std::max(1.0, std::floor(period / length(reciprocal) / side)); }
  [[nodiscard]] double box() const { return period / boxes; }
};

__device__ float place_along(double boxes, int count) {
  const double n = count;
  return clamped(static_cast<float>(boxes - n * std::floor(boxes / n)), 0.0F,
                 static_cast<float>(count));
}

/// The first pass counts each box's points. The second takes their places from the boxes' starts,
/// which each move on to be the start of the next box.
template <bool Places>
__global__ void sort_into_boxes(const BoxGrid* grids, const Vec3f* positions,
                                const AtomRange* ranges, const std::uint8_t* mask, int* starts,
                                BoxedPoint* sorted) {
  const AtomRange range = ranges[own_frame()];
  const int index = range.first + own_item();
  if (own_item() >= range.size || (mask != nullptr && mask[index] == 0)) return;
  const BoxGrid& grid = grids[own_frame()];
  const Vec3i n = grid.shape;
  const Vec3d boxes = grid.to_boxes * vec_cast<double>(positions[index]);
  const Vec3f place{place_along(boxes.x, n.x), place_along(boxes.y, n.y),
                    place_along(boxes.z, n.z)};
  const Vec3i box = lower_corner(vec_cast<int>(place), n - Vec3i{1, 1, 1});
  const int turn = atomicAdd(&starts[grid.first_box + (box.z * n.y + box.y) * n.x + box.x + 1], 1);
  if (Places) sorted[turn] = {place, index};
}

}  // namespace

bool BoxGrids::add(const FrameShape& frame, int atoms) {
  const Cell& cell = frame.cell;
  const Matrix3 rows = make_lattice({cell.vectors}).reciprocal;
  std::array<Axis, 3> axes{{{cell.vectors.a, rows.a, cell.periodic[0]},
                            {cell.vectors.b, rows.b, cell.periodic[1]},
                            {cell.vectors.c, rows.c, cell.periodic[2]}}};
  const Vec3d low = vec_cast<double>(frame.low);
  const Vec3d high = vec_cast<double>(frame.high);
  double volume = cell.volume();
  for (Axis& axis : axes) {
    axis.filled = along(axis.reciprocal, high - low) + range * length(axis.reciprocal);
    if (axis.periodic) axis.filled = std::min(axis.filled, 1.0);
    if (!axis.periodic) axis.period = axis.filled;
    volume *= axis.filled;
  }

  // A box holds about one atom, unless that would make it wider than the range.
  const double side = std::min(range, std::cbrt(volume / std::max(atoms, 1)));
  for (Axis& axis : axes) axis.cut(side);
  bool is_folded = false;
  for (;; is_folded = true) {
    Axis& longest = *std::ranges::max_element(axes, {}, &Axis::boxes);
    const double all = axes[0].boxes * axes[1].boxes * axes[2].boxes;
    if (all <= 4.0 * atoms + 1000 && longest.boxes <= most_along_axis) break;
    longest.period /= 2;
    longest.cut(side);
  }

  // Probes lie up to a cell away from the atoms.
  const Vec3d sides = cell.lengths();
  const double farthest = length(low) + length(high) + sides.x + sides.y + sides.z;
  double slack = 0;
  Vec3d reach{};
  for (const Axis& axis : axes) {
    const double per_length = length(axis.reciprocal) / axis.box();
    if (range * per_length > most_boxes_in_range || farthest * per_length > most_boxes_from_origin)
      return false;
    slack += box_rounding * (axis.boxes + range * per_length + 16) * axis.box() *
             length(axis.vector) / range;
    reach = {reach.y, reach.z, 2 * range * per_length + 1};
  }

  const auto& [a, b, c] = axes;
  const auto share = [](const Axis& axis) { return axis.periodic ? axis.box() : 0; };
  const auto to_boxes = [](const Axis& axis) { return (1 / axis.box()) * axis.reciprocal; };
  const auto edge = [&](const Axis& axis) { return (axis.box() / range) * axis.vector; };
  const Matrix3 edges = upright({edge(a), edge(b), edge(c)});
  frames.push_back({frame.lattice,
                    {to_boxes(a), to_boxes(b), to_boxes(c)},
                    {share(a), share(b), share(c)},
                    vec_cast<int>(Vec3d{a.boxes, b.boxes, c.boxes}),
                    boxes,
                    vec_cast<float>(edges.a),
                    vec_cast<float>(edges.b),
                    vec_cast<float>(edges.c),
                    static_cast<float>(slack),
                    is_folded ? 0 : static_cast<float>((1 - 2 * slack) * (1 - 2 * slack))});
  boxes += frames.back().boxes();
  work = std::max(work, reach.y * reach.z + 4 * range * range * range * atoms / volume);
  return slack <= most_slack && work <= most_work;
}

BoxedPoints BoxSorter::sort(const PointSet& points, const BoxGrids& grids, const BoxGrid* on_device,
                            const Stream& stream) {
  int most = 0;
  int total = 0;
  for (const AtomRange range : points.ranges) {
    most = std::max(most, range.size);
    total += range.size;
  }
  const AtomRange* ranges = ranges_.upload(points.ranges, stream);
  int* starts = starts_.zeroed(grids.boxes + 1, stream);
  const PerFrame for_each{static_cast<int>(grids.frames.size()), stream};
  for_each(most, sort_into_boxes<false>, on_device, points.positions, ranges, points.mask, starts,
           nullptr);
  starts_.add_up(stream);
  if (points.mask != nullptr) total = starts_.total(stream);
  for_each(most, sort_into_boxes<true>, on_device, points.positions, ranges, points.mask, starts,
           sorted_.reserve(total));
  return {points.positions, sorted_.data(), starts, most};
}

}  // namespace gofr::backends::gpu
