// The arithmetic of a centre of mass, for the host and for a device. Results hold hashes of
// centres, so it must be compiled without contraction into fused multiply-adds.
#pragma once

#include <cstddef>

#include "gofr/core/pair_bin.hpp"

namespace gofr {

/// An atom is moved to the image that is nearest to its anchor, which comes earlier in the list.
/// The first atom of a molecule is its own anchor.
struct Link {
  std::int32_t atom;
  std::int32_t anchor;
};

/// Writes the linked atoms' places in the whole molecule.
GOFR_HD void make_whole(const Link* first, const Link* end, const Vec3f* positions,
                        const Lattice& lattice, Vec3d* whole) {
  for (; first != end; ++first) {
    const auto [atom, anchor] = *first;
    whole[atom] = atom == anchor
                      ? vec_cast<double>(positions[atom])
                      : whole[anchor] + nearest_image(positions[anchor], positions[atom], lattice);
  }
}

/// The centre of one atom is that atom, which need have no mass and no place in `whole`.
GOFR_HD Vec3f centre_of(const std::int32_t* first, const std::int32_t* end, const Vec3f* positions,
                        const Vec3d* whole, const double* masses) {
  if (end - first == 1) return positions[*first];
  Vec3d moment{};
  double mass = 0;
  for (const std::int32_t* atom = first; atom != end; ++atom) {
    moment = moment + masses[*atom] * (whole[*atom] - whole[*first]);
    mass += masses[*atom];
  }
  return vec_cast<float>(vec_cast<double>(positions[*first]) + 1 / mass * moment);
}

}  // namespace gofr
