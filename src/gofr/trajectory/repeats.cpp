#include "gofr/trajectory/repeats.hpp"

#include <algorithm>
#include <numeric>

#include "gofr/core/error.hpp"
#include "gofr/trajectory/times.hpp"

namespace gofr {
namespace {

// How far an atom may be from itself, as a share of the largest coordinate. Text has six digits or
// so. Where the clocks agree, the restart may also have come through a coarser file, such as GRO.
constexpr double rounding = 1e-5;
constexpr double coarse_rounding = 1e-3;

/// A frame's step, which is exact, or else its time.
std::optional<double> clock_of(const FrameInfo& info) {
  return info.step ? std::optional(static_cast<double>(*info.step)) : info.time;
}

/// A restart may wrap its atoms into the cell.
bool are_close(std::span<const Vec3f> a, std::span<const Vec3f> b, const std::optional<Cell>& cell,
               double share) {
  double extent = 0;
  for (const Vec3f& v : a) extent = std::max(extent, length(vec_cast<double>(v)));
  const Lattice lattice = cell && cell->volume() > 0 ? make_lattice(*cell) : Lattice{};
  // Unwrapped coordinates grow without bound.
  if (cell) extent = std::min(extent, length(cell->lengths()));
  const Matrix3& m = lattice.vectors;
  const Matrix3& inverse = lattice.reciprocal;
  return std::ranges::equal(a, b, [&](Vec3f u, Vec3f v) {
    const Vec3d d = vec_cast<double>(u) - vec_cast<double>(v);
    const Vec3d shift = std::round(dot(inverse.a, d)) * m.a + std::round(dot(inverse.b, d)) * m.b +
                        std::round(dot(inverse.c, d)) * m.c;
    return length(d - shift) <= share * extent;
  });
}

/// Its frames go by their places in the range.
class Finder {
 public:
  Finder(Trajectory& trajectory, FrameRange frames) : trajectory_(trajectory), frames_(frames) {}

  std::vector<Repeat> find() {
    std::vector<std::size_t> ends = trajectory_.file_sizes();
    std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
    const auto file_of = [&](std::size_t frame) {
      return std::ranges::upper_bound(ends, frames_[frame]);
    };
    std::vector<Repeat> repeats;
    std::size_t rising_since = 0;
    std::optional<double> before = clock(0);
    for (std::size_t frame = 1; frame < frames_.count; ++frame) {
      const std::optional<double> now = clock(frame);
      const bool timed = before && now;
      const bool rises = timed && *now > *before;
      // A clock that never ran, or that float32 is too coarse for, shows no restart.
      const bool stalls = timed && !rises && frame - rising_since > 1 && ticks_before(frame - 1);
      if (stalls || (!rises && file_of(frame) != file_of(frame - 1))) {
        if (const auto first = original_of(frame, rising_since))
          repeats.push_back({frames_[*first], frames_[frame]});
      }
      if (!rises) rising_since = frame;
      before = now;
    }
    trajectory_.rest();
    return repeats;
  }

 private:
  [[nodiscard]] FrameInfo info(std::size_t frame) const try {
    return trajectory_.info(frames_[frame]);
  } catch (const Error&) {
    return {};
  }

  [[nodiscard]] std::optional<double> clock(std::size_t frame) const {
    return clock_of(info(frame));
  }

  [[nodiscard]] bool ticks_before(std::size_t frame) const {
    const double now = clock(frame).value_or(0);
    return info(frame).step || now - clock(frame - 1).value_or(0) > time_rounding * std::abs(now);
  }

  /// A run goes on from an earlier frame with that frame's clock, or from the last with any. One
  /// that goes back to the very first is another run from the same start.
  std::optional<std::size_t> original_of(std::size_t frame, std::size_t rising_since) {
    const std::optional<double> now = clock(frame);
    std::size_t first = frame - 1;
    while (now && first > rising_since && clock(first) > now) --first;
    const bool same_clock = now && clock(first) == now && first > rising_since;
    if (!same_clock) first = frame - 1;
    if (are_same(first, frame, same_clock ? coarse_rounding : rounding)) return first;
    return std::nullopt;
  }

  bool are_same(std::size_t first, std::size_t second, double share) try {
    const FrameInfo a = info(first);
    const FrameInfo b = info(second);
    if (a.atoms == 0 || a.atoms != b.atoms) return false;
    if (a.cell && b.cell &&
        length(a.cell->lengths() - b.cell->lengths()) >
            coarse_rounding * length(a.cell->lengths())) {
      return false;
    }
    const std::vector<Vec3f> earlier = std::move(decode(first));
    held_.reset();
    return are_close(earlier, decode(second), a.cell, share);
  } catch (const Error&) {
    return false;
  }

  /// With a file for each frame, each is compared twice.
  std::vector<Vec3f>& decode(std::size_t frame) {
    if (held_ == frame) return positions_;
    held_.reset();
    positions_.assign(info(frame).atoms, {});
    trajectory_.fetch(frames_[frame])(positions_);
    held_ = frame;
    return positions_;
  }

  Trajectory& trajectory_;
  FrameRange frames_;
  std::optional<std::size_t> held_;
  std::vector<Vec3f> positions_;
};

}  // namespace

std::vector<Repeat> find_repeats(Trajectory& trajectory, FrameRange frames) {
  return Finder(trajectory, frames).find();
}

}  // namespace gofr
