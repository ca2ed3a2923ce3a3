#include "gofr/job/cluster_range.hpp"

#include <tbb/task_arena.h>

#include "gofr/core/error.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

/// Returns the diameter of a sphere that holds the atoms, around the middle of their extent.
double diameter_of(std::span<const Vec3f> atoms) {
  if (atoms.empty()) return 0;
  Bounds box{atoms.front(), atoms.front()};
  for (const Vec3f atom : atoms) box = {lower_corner(box.low, atom), upper_corner(box.high, atom)};
  const Vec3d middle = 0.5 * (vec_cast<double>(box.low) + vec_cast<double>(box.high));
  double farthest = 0;
  for (const Vec3f atom : atoms) {
    const auto [x, y, z] = vec_cast<double>(atom) - middle;
    farthest = std::max(farthest, x * x + y * y + z * z);
  }
  return 2 * std::sqrt(farthest);
}

}  // namespace

double cluster_range(const Frames& frames, int threads, const std::atomic<bool>& stop) {
  tbb::task_arena arena(allowed_threads(threads));
  const std::size_t at_once = 4 * static_cast<std::size_t>(arena.max_concurrency());
  double largest = 0;
  for (std::size_t first = 0; first < frames.range.count; first += at_once) {
    if (stop) throw Stopped();
    std::vector<std::pair<Frames::Shape, FrameDecoder>> some(
        std::min(at_once, frames.range.count - first));
    for (std::size_t k = 0; k < some.size(); ++k) {
      const std::size_t frame = frames.range[first + k];
      some[k].first = frames.shape(first + k);
      at_frame(frames.trajectory, frame, [&] { some[k].second = frames.trajectory.fetch(frame); });
    }
    std::vector<double> diameters(some.size());
    const auto measure = [&](std::size_t k) {
      std::vector<Vec3f> atoms(some[k].first.atoms);
      try {
        some[k].second(atoms);
        check_positions(some[k].first.cell, atoms);
        diameters[k] = diameter_of(atoms);
      } catch (const Error&) {
        diameters[k] = 0;
      }
    };
    arena.execute([&] { for_each_index(0, some.size(), measure); });
    largest = std::max(largest, std::ranges::max(diameters));
  }
  // The last bin is open at its end, and the farthest pair may lie on the diameter.
  return largest * (1 + 1e-6);
}

}  // namespace gofr
