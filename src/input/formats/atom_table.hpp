// The lines of atoms in a format whose header lists the columns, as dumps and extended XYZ do.
#pragma once

#include "gofr/core/cell.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"
#include "gofr/input/topology/topology.hpp"

namespace gofr {

/// What a column holds. `number` is the atomic number.
enum class Role : std::uint8_t { x, y, z, other, id, type, label, element, number, molecule, mass };

struct AtomTable {
  std::vector<Role> roles;
  /// What lists the columns, for a message. If it is empty, a line may have more fields.
  std::string_view header;
  /// Coordinates are fractions of these vectors from `origin`, or else multiples of `unit`.
  std::optional<Matrix3> vectors;
  Vec3d origin{};
  double unit = 1;

  [[nodiscard]] bool has(Role role) const { return std::ranges::count(roles, role) != 0; }

  /// Returns the coordinates as they are written. Calls `on_label(role, word)` for the columns that
  /// say which atom this is.
  template <class OnLabel>
  Vec3d read_atom(std::string_view line, const OnLabel& on_label) const {
    Fields fields(line);
    std::array<double, 3> v{};
    for (const Role role : roles) {
      if (role <= Role::z) {
        v[static_cast<std::size_t>(role)] = fields.real();
      } else if (const std::string_view word = fields.word(); role != Role::other) {
        on_label(role, word);
      }
    }
    if (!header.empty() && !fields.done())
      throw Error("the line has more fields than {} lists", header);
    return {v[0], v[1], v[2]};
  }

  /// Reads as many atoms as `positions` holds, and puts them in the order of their ids. Returns a
  /// hash of their labels.
  std::uint64_t decode(Lines& lines, std::span<Vec3f> positions) const;

  /// Reads their labels instead, in the same order.
  Topology describe(Lines& lines, std::size_t atoms) const;
};

}  // namespace gofr
