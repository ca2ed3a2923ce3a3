#include "gofr/input/selection/selection.hpp"

#include <algorithm>

#include "gofr/core/batch.hpp"
#include "gofr/core/error.hpp"
#include "gofr/input/neighbours/query.hpp"
#include "gofr/input/selection/conditions.hpp"
#include "gofr/input/topology/molecules.hpp"

namespace gofr {
namespace {

using Kind = Expression::Kind;

std::vector<Vec3f> gathered(std::span<const Vec3f> positions, std::span<const std::int32_t> atoms,
                            const Cell& cell) {
  std::vector<Vec3f> some(atoms.size());
  std::ranges::transform(atoms, some.begin(), [&](std::int32_t atom) { return positions[atom]; });
  check_positions(cell, some);
  return some;
}

/// The distance itself is within, as in other programs.
Bins range_within(double distance) {
  return Bins::with_count(std::max(distance * (1 + 1e-12), 1e-15), 1);
}

}  // namespace

Selection::Selection(const Expression& expression, const Topology& topology,
                     const IndexGroups& index)
    : kind_(expression.kind), atoms_(topology.atoms), distance_(expression.distance) {
  if (kind_ == Kind::number && expression.property >= Property::x) {
    coordinate_ = expression;
    return;
  }
  if (expression.operands.empty()) {
    mask_ = fixed_mask(expression, topology, index);
    kind_ = Kind::all;
    return;
  }
  if (kind_ == Kind::same) units_ = unit_column(topology, expression.unit);
  for (const Expression& operand :
       kind_ == Kind::conjunction ? with_ranges_joined(expression) : expression.operands) {
    Selection next(operand, topology, index);
    // The fixed operands become one, which comes first and so spares the others work.
    if (next.moves() || operands_.empty() || operands_.front().moves()) {
      operands_.insert(next.moves() ? operands_.end() : operands_.begin(), std::move(next));
      continue;
    }
    Mask& fixed = operands_.front().mask_;
    fixed = (kind_ == Kind::conjunction ? both : either)(std::move(fixed), next.mask_);
  }
  if (depends_on_position(expression)) return;
  mask_ = candidates();
  kind_ = Kind::all;
  operands_.clear();
  units_.clear();
}

Mask Selection::evaluate(const Scene& scene, Mask wanted) const {
  switch (kind_) {
    case Kind::all:
      return both(std::move(wanted), mask_);
    case Kind::number:
      return meeting(coordinate_, scene.tested, scene.cell, scene.origin, std::move(wanted));
    case Kind::same:
      return both(std::move(wanted), whole_units(operands_.front().evaluate(scene.of_atoms())));
    case Kind::negation:
      return without(wanted, operands_.front().evaluate(scene, wanted));
    case Kind::conjunction:
      for (const Selection& operand : operands_)
        wanted = operand.evaluate(scene, std::move(wanted));
      return wanted;
    case Kind::disjunction: {
      Mask found(atoms_);
      for (const Selection& operand : operands_) {
        found = either(operand.evaluate(scene, without(wanted, found)), found);
      }
      return found;
    }
    default:
      return nearby(scene, std::move(wanted));
  }
}

// Each operand is asked about the same atoms as in `evaluate`.
bool Selection::narrow(MaskStack& masks, std::span<const Cell> cells, int depth) const {
  if (depth > MaskStack::most_masks - 2) return false;
  const auto drop = [&](const Selection& operand, int below) {
    masks.push_copy();
    if (!operand.narrow(masks, cells, below + 1)) return false;
    masks.pop_without();
    return true;
  };
  switch (kind_) {
    case Kind::all:
      masks.keep(mask_);
      return true;
    case Kind::number:
      return narrow_to(coordinate_, masks, cells);
    case Kind::negation:
      return drop(operands_.front(), depth);
    case Kind::conjunction:
      return std::ranges::all_of(operands_,
                                 [&](const auto& one) { return one.narrow(masks, cells, depth); });
    case Kind::disjunction:
      masks.push_copy();
      if (!std::ranges::all_of(operands_, [&](const auto& one) { return drop(one, depth + 1); }))
        return false;
      masks.pop_without();
      return true;
    default:
      break;
  }
  const Selection& inner = operands_.front();
  masks.push_all();
  if (!inner.narrow(masks, cells, depth + 1)) return false;
  if (kind_ == Kind::same) {
    masks.pop_same(units_);
    return true;
  }
  return std::ranges::all_of(cells, [&](const Cell& cell) { return cell.allows(distance_); }) &&
         masks.pop_near(range_within(distance_), kind_ == Kind::around,
                        std::ranges::count(inner.candidates(), 1));
}

Mask Selection::nearby(const Scene& scene, Mask wanted) const {
  if (!scene.cell.allows(distance_)) {
    throw Error("a selection's distance of {:g} is past half the cell's smallest width, {:.8g}",
                distance_, scene.cell.largest_rmax());
  }
  const Mask inner = operands_.front().evaluate(scene.of_atoms());
  // The operand's own atoms need no search, unless they are tested at a centre.
  const bool in_place = scene.tested.data() == scene.atoms.data();
  const std::vector<std::int32_t> asked =
      members_of(in_place || kind_ == Kind::around ? without(wanted, inner) : wanted);
  const std::vector<Vec3f> others = gathered(scene.atoms, members_of(inner), scene.cell);
  const std::vector<std::int32_t> bins = NeighbourQuery(others, scene.cell, range_within(distance_))
                                             .nearest(gathered(scene.tested, asked, scene.cell));
  Mask mask = in_place && kind_ == Kind::within ? both(std::move(wanted), inner) : Mask(atoms_);
  for (std::size_t k = 0; k < asked.size(); ++k) mask[asked[k]] |= bins[k] == 0 ? 1 : 0;
  return mask;
}

Mask Selection::whole_units(const Mask& mask) const {
  Mask touched(atoms_);
  for (const std::int32_t atom : members_of(mask)) touched[units_[atom]] = 1;
  return where(units_, [&](std::int32_t unit) { return touched[unit]; });
}

Mask Selection::bound(bool most) const {
  if (!moves()) return mask_;
  if (kind_ == Kind::number || kind_ == Kind::within || (kind_ == Kind::around && !most))
    return Mask(atoms_, most ? 1 : 0);
  if (kind_ == Kind::negation || kind_ == Kind::around)
    return without(Mask(atoms_, 1), operands_.front().bound(!most));
  Mask mask = operands_.front().bound(most);
  for (const Selection& operand : std::span(operands_).subspan(1)) {
    mask = (kind_ == Kind::conjunction ? both : either)(std::move(mask), operand.bound(most));
  }
  return kind_ == Kind::same ? whole_units(mask) : mask;
}

Mask Selection::looks_at(Mask wanted) const {
  if (!moves()) return Mask(atoms_);
  if (kind_ == Kind::number) return wanted;
  if (kind_ == Kind::same) return operands_.front().looks_at(Mask(atoms_, 1));
  if (kind_ == Kind::within || kind_ == Kind::around) {
    const Selection& inner = operands_.front();
    return either(either(std::move(wanted), inner.candidates()), inner.looks_at(Mask(atoms_, 1)));
  }
  Mask seen(atoms_);
  for (const Selection& operand : operands_) {
    seen = either(std::move(seen), operand.looks_at(wanted));
    if (kind_ == Kind::conjunction) wanted = both(std::move(wanted), operand.candidates());
  }
  return seen;
}

bool depends_on_position(const Expression& expression, std::optional<Plane> plane) {
  const int axis = static_cast<int>(expression.property) - static_cast<int>(Property::x);
  return (axis >= 0 && plane != static_cast<Plane>(axis)) || expression.kind == Kind::within ||
         expression.kind == Kind::around ||
         std::ranges::any_of(expression.operands, [&](const Expression& operand) {
           return depends_on_position(operand, plane);
         });
}

}  // namespace gofr
