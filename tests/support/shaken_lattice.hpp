// A dense system whose structure is known in closed form.
#pragma once

#include <cmath>
#include <numbers>

#include "support/systems.hpp"

namespace gofr::test {

/// Box and Muller's, since std::normal_distribution differs between standard libraries.
inline double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.between(0, 1)));
  return radius * std::cos(random.between(0, 2 * std::numbers::pi));
}

/// A cubic lattice of spacing 1, with each atom moved by a Gaussian of width σ. From σ = 0.5 on,
/// the Bragg peaks are gone. Then S(q) = 1 − exp(−q²σ²), and g is 1 less a Gaussian of variance 2σ²
/// that holds one atom, so the Kirkwood–Buff integral is −1.
inline Positions shaken_lattice(Random& random, int per_side, double sigma) {
  Positions atoms = cubic_lattice(per_side, 1);
  for (Vec3f& atom : atoms) {
    atom = atom + vec_cast<float>(sigma * Vec3d{normal(random), normal(random), normal(random)});
  }
  return atoms;
}

}  // namespace gofr::test
