// Applies a selection to the atoms of a topology, and to the positions of each frame.
#pragma once

#include <span>

#include "gofr/core/plane.hpp"
#include "gofr/input/selection/coordinate_condition.hpp"
#include "gofr/input/selection/expression.hpp"
#include "gofr/input/selection/index_file.hpp"
#include "gofr/input/selection/mask.hpp"
#include "gofr/input/topology/topology.hpp"

namespace gofr {

/// A frame, as a selection sees it.
struct Scene {
  std::span<const Vec3f> atoms;
  /// Where each atom is tested: at its own position, or at the centre that it belongs to. The
  /// operands of `within`, `around` and `same` always go by the atoms' own.
  std::span<const Vec3f> tested;
  Cell cell;
  /// Where the cell starts, if the file says.
  std::optional<Vec3d> origin;

  [[nodiscard]] Scene of_atoms() const { return {atoms, atoms, cell, origin}; }
};

class Selection {
 public:
  /// Settles all that does not depend on positions. Throws Error, with the remedy, if the topology
  /// lacks a column that is needed, or the index a group.
  Selection(const Expression& expression, const Topology& topology, const IndexGroups& index);

  /// Whether it holds a condition on x, y or z, or on a distance.
  [[nodiscard]] bool moves() const { return kind_ != Expression::Kind::all; }

  /// The atoms that it selects in a frame. Throws Error for a distance that the cell does not
  /// allow, and for a bound that unwrapped positions leave without meaning.
  [[nodiscard]] Mask evaluate(const Scene& scene) const { return evaluate(scene, Mask(atoms_, 1)); }

  /// Narrows a device's top mask to the atoms that it selects in each of the frames, whose cells
  /// have no origin. The stack holds `depth` masks. Returns false to leave the frames to
  /// `evaluate`.
  [[nodiscard]] bool narrow(MaskStack& masks, std::span<const Cell> cells, int depth = 1) const;

  /// The atoms that it could select in some frame.
  [[nodiscard]] Mask candidates() const { return bound(true); }

  /// The atoms whose positions it may look at, if it is asked about the `wanted` ones.
  [[nodiscard]] Mask looks_at(Mask wanted) const;

 private:
  /// The most atoms that it can select, or the fewest.
  [[nodiscard]] Mask bound(bool most) const;

  /// Those of the `wanted` atoms that it selects. No distance is taken from the others.
  [[nodiscard]] Mask evaluate(const Scene& scene, Mask wanted) const;
  [[nodiscard]] Mask nearby(const Scene& scene, Mask wanted) const;
  /// With the other atoms of their residues or molecules.
  [[nodiscard]] Mask whole_units(const Mask& mask) const;

  /// `all` stands for the fixed `mask_`, and `number` for a condition on one coordinate.
  Expression::Kind kind_;
  std::size_t atoms_;
  Mask mask_;
  Expression coordinate_;
  double distance_;
  std::vector<std::int32_t> units_;
  std::vector<Selection> operands_;
};

/// Whether it holds a condition on x, y or z, or on a distance. One on the axis that a plane
/// leaves out does not count.
bool depends_on_position(const Expression& expression, std::optional<Plane> plane = {});

}  // namespace gofr
