#include "gofr/trajectory/array_trajectory.hpp"

#include <algorithm>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

// A double past float's range becomes infinite, which the batch then refuses.
void copy_frame(const PositionArray& array, std::size_t frame, std::span<Vec3f> to) {
  const auto copy = [&](const auto* data) {
    const auto [by_frame, by_atom, by_axis] = array.strides;
    for (std::int64_t i = 0; i < std::ssize(to); ++i) {
      const auto* x = data + static_cast<std::int64_t>(frame) * by_frame + i * by_atom;
      to[i] = {static_cast<float>(x[0]), static_cast<float>(x[by_axis]),
               static_cast<float>(x[2 * by_axis])};
    }
  };
  std::visit(copy, array.data);
}

}  // namespace

Cell checked_cell(Vec3d lengths, Vec3d degrees) {
  const auto within = [](Vec3d v, double limit) {
    return std::ranges::all_of(std::array{v.x, v.y, v.z},
                               [&](double x) { return x > 0 && x < limit; });
  };
  if (!within(lengths, std::numeric_limits<double>::infinity()) || !within(degrees, 180)) {
    throw UsageError(fmt::format(
        "a cell has positive lengths and angles between 0 and 180 degrees, not the lengths {:g}, "
        "{:g}, {:g} and the angles {:g}, {:g}, {:g}",
        lengths.x, lengths.y, lengths.z, degrees.x, degrees.y, degrees.z));
  }
  return Cell::from_lengths_and_angles(lengths, degrees);
}

ArrayTrajectory::ArrayTrajectory(const PositionArray& first,
                                 const std::optional<PositionArray>& second,
                                 std::vector<Cell> cells)
    : first_(first), second_(second), cells_(std::move(cells)) {
  if (first.atoms > max_atoms || (second && second->atoms > max_atoms - first.atoms)) {
    throw Error(fmt::format("a frame may have at most {} atoms", max_atoms));
  }
  // `Frames` would check them too, but its remedy is for files.
  for (std::size_t f = 0; f < cells_.size(); ++f) {
    if (f == 0 || cells_[f] != cells_[f - 1]) at_frame(*this, f, [&] { cells_[f].check(); });
  }
}

Frames ArrayTrajectory::frames() {
  return {*this, {0, 1, size()}, {}, second_ ? std::optional(first_.atoms) : std::nullopt};
}

FrameInfo ArrayTrajectory::info(std::size_t frame) const {
  return {first_.atoms + (second_ ? second_->atoms : 0), cells_[frame]};
}

FrameDecoder ArrayTrajectory::fetch(std::size_t frame) {
  return [this, frame](std::span<Vec3f> to) {
    copy_frame(first_, frame, to.first(first_.atoms));
    if (second_) copy_frame(*second_, frame, to.subspan(first_.atoms));
  };
}

std::string ArrayTrajectory::where(std::size_t frame) const {
  return size() == 1 ? "this frame" : fmt::format("frame {}", frame);
}

}  // namespace gofr
