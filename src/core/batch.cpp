#include "gofr/core/batch.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/core/plane.hpp"

namespace gofr {
namespace {

// The limit is in cell widths. That far out, float32 positions are a sixteenth of the cell apart.
constexpr double max_distance_from_origin = 1e6;

// r_max must be this share of the cell's longest side. Squared distances, in units of r_max, then
// stay within float32's range.
constexpr double min_range_share = 1e-9;

// This pass is on the path of every frame that is read, so it is laid out for the vectoriser:
// sixteen atoms are 48 independent lanes.
// If a coordinate is not finite, `low.x` is NaN.
GOFR_FMA_CLONES Bounds bounds_of(std::span<const Vec3f> positions) {
  if (positions.empty()) return {};
  constexpr std::size_t atoms = 16;
  constexpr std::size_t lanes = 3 * atoms;
  using Lanes = std::array<float, lanes>;
  Lanes low;
  Lanes high;
  Lanes poison{};  // Zero times NaN or infinity is NaN.
  low.fill(std::numeric_limits<float>::max());
  high.fill(std::numeric_limits<float>::lowest());
  const auto add = [&](std::size_t lane, float value) {
    low[lane] = smaller(low[lane], value);
    high[lane] = larger(high[lane], value);
    poison[lane] += 0 * value;
  };
  // The last block overlaps the one before it.
  for (std::size_t i = 0; i < positions.size() && positions.size() >= atoms; i += atoms) {
    Lanes values;
    std::memcpy(values.data(), &positions[smaller(i, positions.size() - atoms)], sizeof values);
    for (std::size_t lane = 0; lane < lanes; ++lane) add(lane, values[lane]);
  }
  for (std::size_t i = 0; i < positions.size() && positions.size() < atoms; ++i) {
    add(3 * i, positions[i].x);
    add(3 * i + 1, positions[i].y);
    add(3 * i + 2, positions[i].z);
  }
  if (std::ranges::count(poison, 0) != lanes) return {{NAN, 0, 0}, {}};
  Bounds bounds{{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  for (std::size_t lane = 3; lane < lanes; lane += 3) {
    bounds.low = lower_corner(bounds.low, {low[lane], low[lane + 1], low[lane + 2]});
    bounds.high = upper_corner(bounds.high, {high[lane], high[lane + 1], high[lane + 2]});
  }
  return bounds;
}

FrameShape checked_shape(const Cell& cell, const Bounds& bounds) {
  const auto [low, high] = bounds;
  if (std::isnan(low.x)) {
    throw Error("a coordinate is NaN or infinite; the simulation blew up, or the data is damaged");
  }
  const Vec3d widths = cell.widths();
  const double farthest = std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z});
  if (farthest > max_distance_from_origin * std::min({widths.x, widths.y, widths.z})) {
    throw Error(fmt::format(
        "a coordinate of {:g} is over {:.0f} cell widths from the origin; the simulation blew up, "
        "or the cell is wrong",
        farthest, max_distance_from_origin));
  }
  return {cell, make_lattice(cell), low, high};
}

}  // namespace

double Batch::pairs_in(std::size_t frame) const {
  double sum = 0;
  for (const auto [a, b] : pairs) {
    sum += (a == b ? 0.5 : 1.0) * range(frame, a).size * range(frame, b).size;
  }
  return sum;
}

std::vector<std::int32_t> Batch::pairs_by_group() const {
  std::vector<std::int32_t> found(groups);
  for (const auto [a, b] : pairs) {
    ++found[a];
    if (a != b) ++found[b];
  }
  return found;
}

Batch Batch::slice(std::size_t first, std::size_t count) const {
  Batch some = *this;
  some.frames = frames.subspan(first, count);
  some.ranges = ranges.subspan(first * groups, count * groups);
  if (!samples.empty()) some.samples = samples.subspan(first * groups, count * groups);
  return some;
}

double share_in_range(const Cell& cell, double rmax) {
  return std::min(1.0, 4 * std::numbers::pi / 3 * rmax * rmax * rmax / cell.volume());
}

BatchBuffer::BatchBuffer(Bins bins, std::int32_t groups, std::vector<GroupPair> pairs,
                         std::pmr::memory_resource* memory, RangeCheck check)
    : bins_(bins),
      check_range_(check),
      groups_(groups),
      pairs_(std::move(pairs)),
      offsets_(1),
      positions_(memory) {}

void BatchBuffer::reset(std::span<const std::size_t> capacities, const Vec3f* on_device) {
  on_device_ = on_device;
  offsets_.resize(capacities.size() + 1);
  std::inclusive_scan(capacities.begin(), capacities.end(), offsets_.begin() + 1);
  const std::size_t atoms = offsets_.back();
  if (atoms > max_batch_atoms) {
    throw Error(
        fmt::format("{} atoms at once are more than the limit of {}", atoms, max_batch_atoms));
  }
  if (on_device == nullptr && atoms > positions_.size()) {
    // Pinned memory is slow to get, and batches that have varied in size will do so again.
    const std::size_t spare = positions_.empty() ? 0 : atoms / 16;
    positions_.clear();
    positions_.shrink_to_fit();
    positions_.resize(atoms + spare);
  }
  frames_.assign(capacities.size(), {});
  ranges_.assign(capacities.size() * groups_, {});
}

std::span<Vec3f> BatchBuffer::room(std::size_t frame) {
  return std::span(positions_).subspan(offsets_[frame], offsets_[frame + 1] - offsets_[frame]);
}

void BatchBuffer::commit(std::size_t frame, const Cell& cell,
                         std::span<const std::size_t> group_sizes, const Bounds* bounds) {
  const std::size_t atoms = std::accumulate(group_sizes.begin(), group_sizes.end(), std::size_t{0});
  if (std::cmp_not_equal(group_sizes.size(), groups_) ||
      atoms > offsets_[frame + 1] - offsets_[frame]) {
    throw Error("the group sizes do not match the room that was made for the frame");
  }
  check_range_(cell, bins_.rmax);
  frames_[frame] =
      checked_shape(cell, bounds != nullptr ? *bounds : bounds_of(room(frame).first(atoms)));
  auto first = static_cast<std::int32_t>(offsets_[frame]);
  for (std::int32_t g = 0; g < groups_; ++g) {
    const auto size = static_cast<std::int32_t>(group_sizes[g]);
    ranges_[frame * groups_ + g] = {first, size};
    first += size;
  }
}

Batch BatchBuffer::view() const {
  const bool on_device = on_device_ != nullptr;
  const std::span positions(on_device ? on_device_ : positions_.data(), offsets_.back());
  return {bins_, groups_, pairs_, frames_, ranges_, positions, {}, false, on_device};
}

FrameShape check_positions(const Cell& cell, std::span<const Vec3f> positions) {
  return checked_shape(cell, bounds_of(positions));
}

void check_range(const Cell& cell, double rmax) {
  cell.check();
  if (!cell.allows(rmax)) {
    const std::optional<Plane> plane =
        cell.periodic == fully_periodic ? plane_of(cell) : std::nullopt;
    const Message remedy =
        plane ? compose("{} if the system has two dimensions, or {} if it has three",
                        option("plane", plane_name(*plane)), option("all_images"))
              : option("all_images");
    throw Error(
        compose("r_max {:.8g} is past half the cell's smallest width; use an r_max of at most "
                "{:.8g}, or {}",
                rmax, cell.largest_rmax(), remedy));
  }
  const Vec3d sides = cell.lengths();
  if (rmax < min_range_share * std::max({sides.x, sides.y, sides.z})) {
    throw Error(
        fmt::format("r_max {:g} is under a billionth of the cell; check the units of both", rmax));
  }
}

}  // namespace gofr
