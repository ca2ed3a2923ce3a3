// Finds the atoms that may be in range of a tile, as runs of the sorted order.
//
// Columns are numbered as if the brick repeated without end. Each one within reach of the tile's
// box gives an interval of layers, and each period of that interval is one run with one shift.
// Where the grid is squeezed (squeeze.hpp), the box is squeezed likewise before the search. A
// kernel that is compiled apart for grids that are not passes `may_squeeze` false, and pays
// nothing.
#pragma once

#include "gofr/tiling/grid.hpp"
#include "gofr/tiling/precision.hpp"

namespace gofr::tiling {

/// A run is the sorted atoms from `first` up to `last`. Adding `shift` to their positions makes
/// them relative to the tile's centre.
struct Run {
  std::int32_t first;
  std::int32_t last;
  Vec3i shift;
};

/// A stretch is the part of one column that a tile can reach.
struct Stretch {
  /// There are at most four runs, since a tile and twice the reach are barely over two periods.
  std::int32_t runs;
  std::int32_t column_layer;
  /// The first and last layer, counted from the start of the first run's period.
  std::int32_t low, high;
  /// The first run has no atom before this one.
  std::int32_t earliest;
  Vec3i shift;
};

class Halo {
 public:
  /// Makes a halo with no stretches.
  Halo() = default;

  /// With `half_shell`, `grid` is the tile's own, and the halo has only the atoms that come after
  /// the tile in the endless order (plane, column, atom): every pair is then met from one side.
  /// Pairs inside the tile are left to the caller. `brick` and `grid` must outlive the halo.
  GOFR_HD Halo(const Brick& brick, const Grid& grid, Tile tile, const TileBox& box,
               const Bins& bins, bool half_shell, bool may_squeeze = true)
      : brick_(&brick),
        grid_(&grid),
        centre_(box.centre),
        // `padding` covers the float32 arithmetic here and in `layer_of`. One slack covers the
        // displacement, and one an atom that rounding left just outside the brick.
        half_((1 / brick.quantum) * box.half + padding * brick.size),
        radius_((rmax_in_reaches(bins) + 2 * brick.slack) * (1 + padding) / brick.quantum),
        own_end_(half_shell ? tile.first + tile.size : -1),
        own_row_(tile.column % grid.shape.y) {
    const Interval planes = slices(along_z(may_squeeze), radius_, grid.per_quantum.z, grid.shape.z,
                                   brick.periodic_axes > 2);
    first_plane_ = half_shell ? tile.column / grid.shape.y : planes.low;
    planes_ = planes.high - first_plane_ + 1;
    // The 2 is for a part-row at either end.
    const float rows = 2 * ((may_squeeze ? widest_half_y() : half_.y) + radius_) * (1 + padding) *
                           grid.per_quantum.y +
                       2;
    rows_ = static_cast<std::int32_t>(
        brick.periodic_axes > 1 ? rows : smaller(rows, static_cast<float>(grid.shape.y)));
  }

  [[nodiscard]] GOFR_HD std::int32_t stretches() const { return planes_ * rows_; }

  /// If the halo lies within one period of the brick, no stretch has more than two runs.
  [[nodiscard]] GOFR_HD bool is_within_a_period() const {
    // The quarter that is left covers all rounding.
    return grid_->squeeze == nullptr && 2 * (half_.x + radius_) < 0.75F * brick_->size.x;
  }

  /// Returns stretch `index` of `stretches()`. One that is out of reach has no runs.
  [[nodiscard]] GOFR_HD Stretch stretch(std::int32_t index, bool may_squeeze = true) const {
    const Brick& brick = *brick_;
    const Grid& grid = *grid_;
    const std::int32_t plane = first_plane_ + index / rows_;
    const std::int32_t period_c = floor_div(plane, grid.shape.z);
    const Extent y = along_y(period_c, may_squeeze);
    const Interval rows =
        slices(y, radius_, grid.per_quantum.y, grid.shape.y, brick.periodic_axes > 1);
    const std::int32_t row = rows.low + index % rows_;
    const bool own_plane = own_end_ >= 0 && plane == first_plane_;
    const float gap_y = gap(row, y, grid.per_quantum.y);
    const float gap_z = gap(plane, along_z(may_squeeze), grid.per_quantum.z);
    const float left = radius_ * radius_ - gap_y * gap_y - gap_z * gap_z;
    if (row > rows.high || left < 0 || (own_plane && row < own_row_)) return {};

    const std::int32_t period_b = floor_div(row, grid.shape.y);
    Interval layers = slices(along_x(period_b, period_c, may_squeeze), std::sqrt(left),
                             grid.per_quantum.x, grid.shape.x, brick.periodic_axes > 0);
    const bool own_column = own_plane && row == own_row_;
    if (own_column) layers.low = larger(layers.low, 0);
    const std::int32_t period_a = floor_div(layers.low, grid.shape.x);

    const std::int32_t column =
        (plane - period_c * grid.shape.z) * grid.shape.y + (row - period_b * grid.shape.y);
    Vec3i shift = wrapping_add({}, -1, centre_);
    shift = wrapping_add(shift, period_a, brick.step_a);
    shift = wrapping_add(shift, period_b, brick.step_b);
    shift = wrapping_add(shift, period_c, brick.step_c);
    return {floor_div(layers.high, grid.shape.x) - period_a + 1,
            grid.column_layer(column),
            layers.low - period_a * grid.shape.x,
            layers.high - period_a * grid.shape.x,
            own_column ? own_end_ : 0,
            shift};
  }

  /// Returns run `index` of `stretch.runs`, which is empty if `last <= first`. `starts[s]` is the
  /// first sorted atom of layer s.
  [[nodiscard]] GOFR_HD Run run(const Stretch& stretch, std::int32_t index,
                                const std::int32_t* starts) const {
    const std::int32_t layers = grid_->shape.x;
    const std::int32_t* column = starts + stretch.column_layer;
    return {index == 0 ? larger(column[stretch.low], stretch.earliest) : column[0],
            column[smaller(stretch.high - index * layers + 1, layers)],
            wrapping_add(stretch.shift, index, brick_->step_a)};
  }

 private:
  static constexpr float padding = 32 * roundoff;

  struct Interval {
    std::int32_t low, high;
  };

  /// Returns a / b rounded down, for a within three periods of the brick. It is cheaper than
  /// dividing.
  GOFR_HD static std::int32_t floor_div(std::int32_t a, std::int32_t b) {
    const auto count = [](bool condition) { return condition ? 1 : 0; };
    const std::int32_t distance = a < 0 ? ~a : a;
    const std::int32_t periods =
        count(distance >= b) + count(distance >= 2 * b) + count(distance >= 3 * b);
    return a < 0 ? ~periods : periods;
  }

  // These give the tile's box in the grid's coordinates, as the atoms of an image of the brick see
  // it.

  [[nodiscard]] GOFR_HD Extent along_x(std::int32_t period_b, std::int32_t period_c,
                                       bool may_squeeze) const {
    const float centre = static_cast<float>(centre_.x) -
                         static_cast<float>(period_c * brick_->step_c.x) -
                         static_cast<float>(period_b * brick_->step_b.x);
    const Extent box{centre, half_.x};
    return is_squeezed(may_squeeze) ? squeezed(box, grid_->squeeze->x, 0) : box;
  }

  [[nodiscard]] GOFR_HD Extent along_y(std::int32_t period_c, bool may_squeeze) const {
    const float centre =
        static_cast<float>(centre_.y) - static_cast<float>(period_c * brick_->step_c.y);
    const Extent box{centre, half_.y};
    return is_squeezed(may_squeeze) ? squeezed(box, grid_->squeeze->y, 1) : box;
  }

  [[nodiscard]] GOFR_HD Extent along_z(bool may_squeeze) const {
    const Extent box{static_cast<float>(centre_.z), half_.z};
    return is_squeezed(may_squeeze) ? squeezed(box, grid_->squeeze->z, 2) : box;
  }

  [[nodiscard]] GOFR_HD bool is_squeezed(bool may_squeeze) const {
    return may_squeeze && grid_->squeeze != nullptr;
  }

  [[nodiscard]] GOFR_HD Extent squeezed(Extent box, const Squeeze& squeeze, int axis) const {
    if (!squeeze.acts()) return box;
    // The first padding may have been squeezed away, and the arithmetic from here on needs its own.
    const Extent result = squeeze(box, axis < brick_->periodic_axes);
    return {result.centre, result.half + padding * squeeze.squeezed_size};
  }

  /// Skew moves the box along y from one image to the next, where it may be squeezed less.
  [[nodiscard]] GOFR_HD float widest_half_y() const {
    if (grid_->squeeze == nullptr) return half_.y;
    const std::int32_t last = floor_div(first_plane_ + planes_ - 1, grid_->shape.z);
    float widest = 0;
    for (std::int32_t c = floor_div(first_plane_, grid_->shape.z); c <= last; ++c) {
      widest = larger(widest, along_y(c, true).half);
    }
    // A compiler may round `along_y` in one way here, and in another in `stretch`.
    return widest + padding * brick_->size.y;
  }

  /// Returns the slices of an axis that lie within `distance` of the box.
  GOFR_HD static Interval slices(Extent box, float distance, float per_quantum, std::int32_t count,
                                 bool periodic) {
    const float half = box.half + distance;
    return {slice_at((box.centre - half) * per_quantum, count, periodic),
            slice_at((box.centre + half) * per_quantum, count, periodic)};
  }

  GOFR_HD static std::int32_t slice_at(float place, std::int32_t count, bool periodic) {
    const float k = std::floor(place);
    if (periodic) return static_cast<std::int32_t>(k);
    return clamped(static_cast<std::int32_t>(clamped(k, 0.0F, 0x1p30F)), 0, count - 1);
  }

  /// Returns the distance along one axis from a slice to the tile's box.
  GOFR_HD static float gap(std::int32_t slice, Extent box, float per_quantum) {
    const float apart =
        std::fabs(static_cast<float>(slice) + 0.5F - box.centre * per_quantum) - 0.5F;
    return larger(apart / per_quantum - box.half, 0.0F);
  }

  const Brick* brick_ = nullptr;
  const Grid* grid_ = nullptr;
  Vec3i centre_{};
  Vec3f half_{};
  float radius_ = 0;
  /// It is one past the tile's last atom for a half shell, and −1 for a whole one.
  std::int32_t own_end_ = -1;
  std::int32_t own_row_ = 0;
  std::int32_t first_plane_ = 0;
  std::int32_t planes_ = 0;
  std::int32_t rows_ = 0;
};

}  // namespace gofr::tiling
