// Shares out the pairs of an ideal gas among the shells. The host and a device run this same code.
#pragma once

#include <span>

#include "gofr/core/portable.hpp"

namespace gofr {

/// A team works on the gas of one frame. On the host it is one thread, and on a GPU it is a block.
struct OneThread {
  /// Calls `work` with each number below `count`. No member goes on until all have done so.
  template <class Work>
  GOFR_HD void each(int count, const Work& work) const {
    for (int k = 0; k < count; ++k) work(k);
  }

  /// Adds to a sum that other members, or other teams, may be adding to.
  template <class T>
  GOFR_HD void add(T& sum, T term) const {
    sum += term;
  }
};

/// Takes `scale` times the pairs in each shell, over the shell's volume.
struct ShellSums {
  const double* edges;
  const double* volumes;
  std::span<double> sums;
  double scale;
};

/// Keeps 36 bits, so that sums of very many such terms are exact, and so the same in any order.
GOFR_HD double shortened_term(double term) {
  const double wide = term * (0x1p17 + 1);
  return wide - (wide - term);
}

/// Integrates over each shell a function of r that comes in pieces of equal length, and is 0 beyond
/// them. `integral(j, t)` is its integral over the first t of piece j. `below` needs room for one
/// more number than there are pieces.
template <class Team, class Integral>
GOFR_HD void add_to_shells(const Team& team, double step, int pieces, const Integral& integral,
                           double* below, const ShellSums& to) {
  team.each(pieces, [&](int j) { below[j + 1] = integral(j, step); });
  team.each(1, [&](int) {
    double sum = below[0] = 0;
    for (int j = 1; j <= pieces; ++j) below[j] = sum += below[j];
  });
  const auto within = [&, per_length = 1 / step](double r) {
    const auto j = static_cast<int>(smaller(r * per_length, pieces - 1.0));
    return below[j] + integral(j, clamped(r - j * step, 0.0, step));
  };
  team.each(static_cast<int>(to.sums.size()), [&](int k) {
    const double pairs = larger(0.0, within(to.edges[k + 1]) - within(to.edges[k]));
    team.add(to.sums[k], shortened_term(to.scale * pairs / to.volumes[k]));
  });
}

}  // namespace gofr
