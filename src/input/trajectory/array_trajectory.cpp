#include "gofr/input/trajectory/array_trajectory.hpp"

#include <algorithm>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

template <class T>
void copy_frame(PositionArray array, std::size_t frame, Download download, std::span<Vec3f> to) {
  std::vector<T> copy;
  const bool is_packed = array.by_atom == 3 && array.by_axis == 1;
  const T* start =
      static_cast<const T*>(array.data) + static_cast<std::int64_t>(frame) * array.by_frame;
  if (array.device != host_device && !to.empty()) {
    if (is_packed && !array.is_double)
      return download(array.device, start, to.data(), to.size_bytes());
    const std::int64_t across = (std::ssize(to) - 1) * array.by_atom;
    const std::int64_t before =
        -std::min<std::int64_t>(across, 0) - std::min<std::int64_t>(2 * array.by_axis, 0);
    copy.resize(std::abs(across) + 2 * std::abs(array.by_axis) + 1);
    download(array.device, start - before, copy.data(), copy.size() * sizeof(T));
    start = copy.data() + before;
  }
  array.data = start;
  if (is_packed && !array.is_double) {
    std::ranges::copy(std::as_bytes(std::span(start, 3 * to.size())),
                      std::as_writable_bytes(to).begin());
  } else if (is_packed) {
    // With steps that it knows, the compiler vectorises this loop.
    const PositionArray packed{array.data};
    for (std::size_t i = 0; i < to.size(); ++i) to[i] = packed.at<T>(0, i);
  } else {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] = array.at<T>(0, i);
  }
}

}  // namespace

void copy_positions(const PositionArray& array, std::size_t frame, Download download,
                    std::span<Vec3f> to) {
  (array.is_double ? copy_frame<double> : copy_frame<float>)(array, frame, download, to);
  // Two atoms may be put at one place on purpose.
  if (to.size() < 3 || std::ranges::any_of(to, [](Vec3f p) { return p != Vec3f{0, 0, 0}; })) return;
  throw Error(
      "all {} atoms are at 0 0 0, as in an array that was never filled; give only the frames that "
      "were",
      to.size());
}

Cell checked_cell(Vec3d lengths, Vec3d degrees) {
  const auto within = [](Vec3d v, double limit) {
    return std::ranges::all_of(std::array{v.x, v.y, v.z},
                               [&](double x) { return x > 0 && x < limit; });
  };
  if (!within(lengths, std::numeric_limits<double>::infinity()) || !within(degrees, 180)) {
    throw UsageError(
        "a cell has positive lengths and angles between 0 and 180 degrees, not the lengths {:g}, "
        "{:g}, {:g} and the angles {:g}, {:g}, {:g}",
        lengths.x, lengths.y, lengths.z, degrees.x, degrees.y, degrees.z);
  }
  return Cell::from_lengths_and_angles(lengths, degrees);
}

ArrayTrajectory::ArrayTrajectory(std::vector<PositionArray> sets, std::vector<Cell> cells,
                                 Download download)
    : sets_(std::move(sets)), download_(download), cells_(std::move(cells)) {
  std::size_t room = max_atoms;
  for (const PositionArray& set : sets_) {
    if (set.atoms > room) throw Error("a frame may have at most {} atoms", max_atoms);
    room -= set.atoms;
    if (set.device != sets_.front().device) throw UsageError("the two sets must be on one device");
    if (set.device == host_device || download != nullptr) continue;
    throw UsageError(
        "the positions are on a GPU, but this build has neither the cuda nor the hip backend; copy "
        "them to the host");
  }
  // `Frames` would check them too, but its remedy is for files.
  for (std::size_t f = 0; f < cells_.size(); ++f) {
    if (f == 0 || cells_[f] != cells_[f - 1]) at_frame(*this, f, [&] { cells_[f].check(); });
  }
}

Frames ArrayTrajectory::frames() {
  return {
      *this, {0, 1, size()}, {}, sets_.size() > 1 ? std::optional(sets_[0].atoms) : std::nullopt};
}

FrameInfo ArrayTrajectory::info(std::size_t frame) const {
  return {sets_[0].atoms + (sets_.size() > 1 ? sets_[1].atoms : 0), cells_[frame]};
}

LabelledDecoder ArrayTrajectory::fetch(std::size_t frame, std::optional<std::uint64_t> /*known*/) {
  return [this, frame](std::span<Vec3f> to) {
    for (const PositionArray& set : sets_) {
      copy_positions(set, frame, download_, to.first(set.atoms));
      to = to.subspan(set.atoms);
    }
    return std::nullopt;
  };
}

std::span<const PositionArray> ArrayTrajectory::device_arrays() const {
  return std::span(sets_).first(sets_[0].device != host_device || sets_[0].is_pinned ? sets_.size()
                                                                                     : 0);
}

std::string ArrayTrajectory::where(std::size_t frame) const {
  return size() == 1 ? "this frame" : fmt::format("frame {}", frame);
}

}  // namespace gofr
