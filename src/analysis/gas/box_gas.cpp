#include "gofr/analysis/gas/box_gas.hpp"

#include "gofr/core/widest_vectors.hpp"

namespace gofr {

std::span<const DirectionRow> all_directions() {
  static const std::vector rows = [] {
    constexpr double step = std::numbers::pi / 2 / angle_steps;
    std::vector<DirectionRow> all;
    for (unsigned signs = 0; signs < 8; ++signs) {
      const auto sign = [&](unsigned bit) { return (signs & bit) != 0 ? -1.0 : 1.0; };
      for (int polar = 0; polar < angle_steps; ++polar) {
        const double ring = std::sin((polar + 0.5) * step);
        DirectionRow& row = all.emplace_back();
        row.z = sign(4) * std::cos((polar + 0.5) * step);
        row.share = 2 * ring * std::sin(step / 2) / angle_steps;
        for (int n = 0; n < angle_steps; ++n) {
          row.x[n] = sign(1) * ring * std::cos((n + 0.5) * step);
          row.y[n] = sign(2) * ring * std::sin((n + 0.5) * step);
        }
      }
    }
    return all;
  }();
  return rows;
}

void add_box_gas(const GasBox& a, const GasBox& b, const CellAxes& axes, const ShellSums& to) {
  const DirectionRow* directions = all_directions().data();
  with_widest_vectors([&](auto) GOFR_INLINED {
    BoxRoom room;  // NOLINT(*-member-init)
    add_box_gas(OneThread(), a, b, axes, directions, room, to);
  });
}

}  // namespace gofr
