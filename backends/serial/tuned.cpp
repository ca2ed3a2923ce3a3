// The reference for large inputs: a cell list, then `pair_bin` for every pair that it leaves.
//
// It shares nothing with tiling/, on purpose: a fault there cannot hide by being in both.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "gofr/core/pair_bin.hpp"
#include "kernels.hpp"

namespace gofr::backends::serial {
namespace {

// Boxes are at least r_max / `reach` wide, so a pair in range is at most `reach` boxes apart.
constexpr int reach = 2;

/// Returns r_max plus far more than the rounding of a fractional coordinate or of a minimum image.
double safe_range(const FrameShape& frame, double rmax) {
  const Vec3d widths = frame.cell.widths();
  const double side = length(frame.cell.lengths());
  const double farthest =
      length(vec_cast<double>(frame.low)) + length(vec_cast<double>(frame.high));
  const double skew = side / std::min({widths.x, widths.y, widths.z});
  return (1 + 1e-6) * rmax + 1e-13 * (farthest + side) * skew;
}

/// Cuts one axis into slices of fractional coordinate, and numbers them round and round.
///
/// Slices stay thin however large the cell is, so a drop in it still spreads over many boxes. Far
/// atoms may then share a box, which does no harm: `pair_bin` finds them out of range.
class Axis {
 public:
  Axis(Vec3d reciprocal, double width, bool periodic, double range, int most)
      : reciprocal_(reciprocal), per_cell_(reach * width / range), slices_(most) {
    if (!periodic) return;
    // A whole number of rounds in the cell gives all the images of an atom the same number.
    slices_ = static_cast<int>(std::clamp<double>(per_cell_, 1, most));
    per_cell_ = slices_ * std::max(1.0, std::floor(per_cell_ / slices_));
  }

  [[nodiscard]] int slices() const { return slices_; }

  [[nodiscard]] int slice_of(Vec3f position) const {
    const double slice = std::floor(per_cell_ * dot(reciprocal_, vec_cast<double>(position)));
    return static_cast<int>(slice - slices_ * std::floor(slice / slices_));
  }

  /// Returns the slices within reach of `slice`, each once.
  [[nodiscard]] std::vector<int> near(int slice) const {
    std::vector<int> found;
    for (int other = slice - reach; other <= slice + reach; ++other) {
      const int wrapped = (other + reach * slices_) % slices_;
      if (std::ranges::count(found, wrapped) == 0) found.push_back(wrapped);
    }
    return found;
  }

 private:
  Vec3d reciprocal_;
  double per_cell_;
  int slices_;
};

class BoxGrid {
 public:
  BoxGrid(const Cell& cell, double range, std::size_t atoms)
      : axes_(make_axes(cell, range, atoms)) {}

  [[nodiscard]] int size() const {
    return axes_[0].slices() * axes_[1].slices() * axes_[2].slices();
  }

  [[nodiscard]] int box_of(Vec3f p) const {
    return box(axes_[0].slice_of(p), axes_[1].slice_of(p), axes_[2].slice_of(p));
  }

  /// Returns the boxes that may hold an atom in range of `position`, each once.
  [[nodiscard]] std::vector<int> near(Vec3f position) const {
    const auto slices = [&](const Axis& axis) { return axis.near(axis.slice_of(position)); };
    const std::vector<int> xs = slices(axes_[0]);
    const std::vector<int> ys = slices(axes_[1]);
    std::vector<int> boxes;
    for (const int z : slices(axes_[2])) {
      for (const int y : ys) {
        for (const int x : xs) boxes.push_back(box(x, y, z));
      }
    }
    return boxes;
  }

 private:
  static std::array<Axis, 3> make_axes(const Cell& cell, double range, std::size_t atoms) {
    const Matrix3 reciprocal = make_lattice({cell.vectors, fully_periodic}).reciprocal;
    const Vec3d widths = cell.widths();
    const int most = 1 + static_cast<int>(std::cbrt(static_cast<double>(atoms) / 8));
    return {Axis(reciprocal.a, widths.x, cell.periodic[0], range, most),
            Axis(reciprocal.b, widths.y, cell.periodic[1], range, most),
            Axis(reciprocal.c, widths.z, cell.periodic[2], range, most)};
  }

  [[nodiscard]] int box(int x, int y, int z) const {
    return (z * axes_[1].slices() + y) * axes_[0].slices() + x;
  }

  std::array<Axis, 3> axes_;
};

/// Positions with one array a coordinate, which lets the compiler vectorise `pair_bin`.
struct Coordinates {
  std::vector<float> x, y, z;

  void clear() {
    x.clear();
    y.clear();
    z.clear();
  }

  void append(std::span<const Vec3f> positions) {
    for (const Vec3f p : positions) {
      x.push_back(p.x);
      y.push_back(p.y);
      z.push_back(p.z);
    }
  }
};

class CellList {
 public:
  CellList(const BoxGrid& grid, std::span<const Vec3f> positions)
      : starts_(grid.size() + 1), sorted_(positions.size()) {
    for (const Vec3f p : positions) ++starts_[grid.box_of(p) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::size_t> next = starts_;
    for (const Vec3f p : positions) sorted_[next[grid.box_of(p)]++] = p;
  }

  [[nodiscard]] std::size_t start(int box) const { return starts_[box]; }

  [[nodiscard]] std::span<const Vec3f> atoms(int box) const {
    return std::span(sorted_).subspan(starts_[box], starts_[box + 1] - starts_[box]);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<Vec3f> sorted_;
};

/// Counts `atom` against the neighbours from `first` on.
GOFR_FMA_CLONES void count_atom(Vec3f atom, const Coordinates& neighbours, std::size_t first,
                                Lattice lattice, Bins bins, std::span<std::uint64_t> histogram) {
  std::array<std::int32_t, 256> row{};
  for (; first < neighbours.x.size(); first += row.size()) {
    const std::size_t size = std::min(row.size(), neighbours.x.size() - first);
    for (std::size_t k = 0; k < size; ++k) {
      const std::size_t j = first + k;
      row[k] = pair_bin(atom, {neighbours.x[j], neighbours.y[j], neighbours.z[j]}, lattice, bins);
    }
    // About half the pairs are in range, which no branch predictor can follow: pack them first.
    std::size_t kept = 0;
    for (std::size_t k = 0; k < size; ++k) {
      const std::int32_t bin = row[k];
      row[kept] = bin;
      kept += static_cast<std::size_t>(bin < bins.count);
    }
    for (std::size_t k = 0; k < kept; ++k) ++histogram[row[k]];
  }
}

void count_tuned_frame(const Batch& batch, std::size_t frame, GroupPair pair,
                       std::span<std::uint64_t> histogram) {
  const FrameShape& shape = batch.frames[frame];
  const bool same_group = pair.a == pair.b;
  const BoxGrid grid(shape.cell, safe_range(shape, batch.bins.rmax),
                     batch.atoms(frame, pair.b).size());
  const CellList a(grid, batch.atoms(frame, pair.a));
  const CellList b(grid, batch.atoms(frame, pair.b));
  Coordinates neighbours;
  for (int box = 0; box < grid.size(); ++box) {
    const std::span<const Vec3f> atoms = a.atoms(box);
    if (atoms.empty()) continue;
    // In a group against itself, an atom meets the later atoms of its own box, and the boxes with
    // higher numbers.
    neighbours.clear();
    neighbours.append(b.atoms(box));
    for (const int other : grid.near(atoms.front())) {
      if (same_group ? other > box : other != box) neighbours.append(b.atoms(other));
    }
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      if (!batch.part.owns(static_cast<std::int32_t>(a.start(box) + i))) continue;
      count_atom(atoms[i], neighbours, same_group ? i + 1 : 0, shape.lattice, batch.bins,
                 histogram);
    }
  }
}

}  // namespace

void count_tuned(const Batch& batch, std::span<std::uint64_t> counts) {
  for (std::size_t frame = 0; frame < batch.frames.size(); ++frame) {
    for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
      count_tuned_frame(batch, frame, batch.pairs[p], counts.subspan(p * batch.bins.count));
    }
  }
}

}  // namespace gofr::backends::serial
