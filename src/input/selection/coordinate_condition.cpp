#include "gofr/input/selection/coordinate_condition.hpp"

#include <array>
#include <cmath>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

// Whole molecules stick out of the cell, but they span fewer cells than this. In a skewed cell
// they may also fill a brick or a compact shape, which reaches further along its vectors.
constexpr double most_cells = 1.5;
constexpr double most_skewed_cells = 2.5;
// An atom this share of the cell below a face is on it, but for the rounding of float32.
constexpr double face_rounding = 1e-6;

template <class T>
T component(Vec3<T> v, Property axis) {
  return axis == Property::x ? v.x : axis == Property::y ? v.y : v.z;
}

/// A periodic vector of the cell that changes the coordinate.
struct Shift {
  /// Times a position, it gives how many of these vectors that has.
  Vec3d reciprocal;
  double step;
  /// It is the cell's first, second or third vector, for x, y or z.
  Property vector;

  [[nodiscard]] double cells(Vec3d p) const {
    return reciprocal.x * p.x + reciprocal.y * p.y + reciprocal.z * p.z;
  }
};

std::vector<Shift> shifts_along(Property axis, const Cell& cell) {
  const auto [vectors, reciprocal] = make_lattice(cell);
  const std::array all{std::pair(vectors.a, reciprocal.a), std::pair(vectors.b, reciprocal.b),
                       std::pair(vectors.c, reciprocal.c)};
  std::vector<Shift> shifts;
  for (std::size_t k = 0; k < all.size(); ++k) {
    const double step = component(all[k].first, axis);
    if (cell.periodic[k] && std::abs(step) > face_rounding * length(all[k].first))
      shifts.push_back({all[k].second, step, std::array{Property::x, Property::y, Property::z}[k]});
  }
  return shifts;
}

double most_cells_along(std::span<const Shift> shifts) {
  return shifts.size() > 1 ? most_skewed_cells : most_cells;
}

double cells_spanned(const Shift& shift, std::span<const Vec3f> positions, const Mask& wanted) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (wanted[i] == 0) continue;
    const double cells = shift.cells(vec_cast<double>(positions[i]));
    low = std::min(low, cells);
    high = std::max(high, cells);
  }
  return high - low;
}

bool is_one_range(const Expression& expression) {
  return expression.kind == Expression::Kind::number && expression.property >= Property::x &&
         expression.intervals.size() == 1;
}

void add_factors(const Expression& expression, std::vector<Expression>& factors) {
  if (expression.kind == Expression::Kind::conjunction) {
    for (const Expression& operand : expression.operands) add_factors(operand, factors);
    return;
  }
  const auto same = !is_one_range(expression)
                        ? factors.end()
                        : std::ranges::find_if(factors, [&](const Expression& other) {
                            return is_one_range(other) && other.property == expression.property;
                          });
  if (same == factors.end()) {
    factors.push_back(expression);
    return;
  }
  Interval& ours = same->intervals.front();
  const Interval& other = expression.intervals.front();
  if (std::pair(other.low, !other.includes_low) > std::pair(ours.low, !ours.includes_low)) {
    ours.low = other.low;
    ours.includes_low = other.includes_low;
  }
  if (std::pair(other.high, other.includes_high) < std::pair(ours.high, ours.includes_high)) {
    ours.high = other.high;
    ours.includes_high = other.includes_high;
  }
}

Mask in_every_cell(const Expression& condition, std::span<const Vec3f> positions, double period,
                   Mask wanted) {
  const auto is_too_wide = [&](const Interval& range) {
    return range.high - range.low > period * (1 + face_rounding);
  };
  if (std::ranges::any_of(condition.intervals, is_too_wide)) {
    throw Error(
        "the atoms are spread over several cells, and the file does not say where its cell starts, "
        "so a lone bound on {0} has no meaning; give a range of at most {1:g}, as in '0 <= {0} < "
        "{2:g}', which holds in every cell, or wrap the trajectory first",
        keyword(condition.property), period, period / 2);
  }
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const float value = component(positions[i], condition.property);
    const auto holds = [&](const Interval& range) {
      const double cells = std::floor((value - range.low) / period);
      return range.contains(value) || range.contains(static_cast<float>(value - cells * period));
    };
    if (wanted[i] != 0 && std::ranges::none_of(condition.intervals, holds)) wanted[i] = 0;
  }
  return wanted;
}

}  // namespace

// Coordinates are tested in float32, so that an atom which a file puts at 2.3 satisfies x >= 2.3.
Mask meeting(const Expression& condition, std::span<const Vec3f> positions, const Cell& cell,
             const std::optional<Vec3d>& origin, Mask wanted) {
  const std::vector<Shift> shifts = shifts_along(condition.property, cell);
  const auto is_spread = [&](const Shift& each) {
    return cells_spanned(each, positions, wanted) > most_cells_along(shifts);
  };
  if (!origin && std::ranges::any_of(shifts, is_spread)) {
    if (shifts.size() == 1)
      return in_every_cell(condition, positions, std::abs(shifts[0].step), std::move(wanted));
    throw Error(
        "the atoms are spread over several cells, which are skewed along {0}, so a condition on "
        "{0} has no meaning; wrap the trajectory first",
        keyword(condition.property));
  }
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (wanted[i] == 0) continue;
    double value = component(positions[i], condition.property);
    for (const Shift& shift : origin ? std::span(shifts) : std::span<const Shift>()) {
      const double cells = shift.cells(vec_cast<double>(positions[i]) - *origin) + face_rounding;
      if (cells < 0 || cells >= 1) value -= std::floor(cells) * shift.step;
    }
    wanted[i] = within(condition.intervals, static_cast<float>(value)) ? 1 : 0;
  }
  return wanted;
}

bool narrow_to(const Expression& condition, MaskStack& masks, std::span<const Cell> cells) {
  std::vector<Bounds> extents(cells.size());
  masks.find_extents(extents);
  for (std::size_t f = 0; f < cells.size(); ++f) {
    const std::vector<Shift> shifts = shifts_along(condition.property, cells[f]);
    for (const Shift& shift : shifts) {
      const double low = component(extents[f].low, shift.vector);
      const double high = component(extents[f].high, shift.vector);
      const double rounding = face_rounding * (std::abs(low) + std::abs(high));
      if (low <= high && high - low + rounding > most_cells_along(shifts)) return false;
    }
  }
  const std::vector ranges = transformed(condition.intervals, [](const Interval& each) {
    const auto low = static_cast<float>(each.low);
    const auto high = static_cast<float>(each.high);
    return ClosedRange{each.includes_low ? low : std::nextafter(low, INFINITY),
                       each.includes_high ? high : std::nextafter(high, -INFINITY)};
  });
  masks.keep_in(static_cast<int>(condition.property) - static_cast<int>(Property::x), ranges);
  return true;
}

std::vector<Expression> with_ranges_joined(const Expression& conjunction) {
  std::vector<Expression> factors;
  add_factors(conjunction, factors);
  return factors;
}

}  // namespace gofr
