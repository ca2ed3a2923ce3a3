#include "gofr/input/trajectory/split_frames.hpp"

#include <algorithm>
#include <map>

#include "gofr/core/error.hpp"
#include "gofr/input/trajectory/clocks.hpp"

namespace gofr {
namespace {

// The pieces of a frame follow each other closely, so a few comparisons are enough to find them.
constexpr std::size_t most_piece_comparisons = 16;

struct Piece {
  std::vector<Vec3f> positions;
  std::vector<std::int64_t> ids;
};

Piece read_piece(Trajectory& trajectory, std::size_t frame) {
  Piece piece;
  at_frame(trajectory, frame, [&] {
    piece.positions.resize(trajectory.info(frame).atoms);
    // No labels have the hash 0, so the decoder gives them.
    if (auto own = trajectory.fetch(frame, 0)(piece.positions)) piece.ids = std::move(own->ids);
  });
  std::ranges::sort(piece.ids);
  return piece;
}

/// Each processor has a brick of the cell, and only a few atoms stray past its faces.
bool lie_apart(std::span<const Vec3f> a, std::span<const Vec3f> b) {
  constexpr std::size_t fewest_atoms = 16;
  if (std::min(a.size(), b.size()) < fewest_atoms) return false;
  return std::ranges::any_of(std::array{&Vec3f::x, &Vec3f::y, &Vec3f::z}, [&](auto axis) {
    const auto middle_four_fifths = [&](std::span<const Vec3f> atoms) {
      std::vector<float> values(atoms.size());
      std::ranges::transform(atoms, values.begin(), axis);
      std::ranges::sort(values);
      return std::pair(values[values.size() / 10], values[values.size() - 1 - values.size() / 10]);
    };
    const auto [a_low, a_high] = middle_four_fifths(a);
    const auto [b_low, b_high] = middle_four_fifths(b);
    return a_high < b_low || b_high < a_low;
  });
}

/// Replicas have the same ids, or nearly so if they insert atoms.
bool are_pieces(const Piece& a, const Piece& b) {
  if (a.ids.empty() || b.ids.empty()) return lie_apart(a.positions, b.positions);
  return std::ranges::none_of(a.ids,
                              [&](auto id) { return std::ranges::binary_search(b.ids, id); });
}

}  // namespace

void refuse_split_frames(Trajectory& trajectory, std::span<const std::size_t> frames) {
  if (!trajectory.traits().atoms_may_change) return;
  std::map<double, std::size_t> first_at;
  std::size_t comparisons = 0;
  for (const std::size_t frame : frames) {
    const double step = tick_of(trajectory, frame).step;
    if (std::isnan(step) || trajectory.info(frame).atoms == 0) continue;
    const std::size_t first = first_at.emplace(step, frame).first->second;
    if (first == frame) continue;
    if (++comparisons > most_piece_comparisons) return;
    const Piece earlier = read_piece(trajectory, first);
    if (!are_pieces(earlier, read_piece(trajectory, frame))) continue;
    throw Error(
        "{} and {} hold different atoms of step {:.0f}, as LAMMPS writes them with one file for "
        "each processor; dump to one file, without % in its name, or join each step's pieces into "
        "one frame",
        trajectory.where(first), trajectory.where(frame), step);
  }
}

}  // namespace gofr
