// The textbook Kokkos kernel: a team for each atom, a thread for each pair, one atomic.
#include "device.hpp"

namespace gofr::backends::kokkos {
namespace {

// Kokkos has a native atomic for std::uint64_t. For unsigned long long it loops on
// compare-and-swap.
void count_rows(const Device& device, tiling::PairRows rows, std::uint64_t* counts) {
  const auto league = static_cast<int>(std::min<std::int64_t>(rows.size, 1 << 24));
  Kokkos::parallel_for(
      "gofr::count_rows", Teams(*device.space, league, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team) {
        for (std::int64_t i = team.league_rank(); i < rows.size; i += league) {
          const tiling::PairRows::Row row = rows.row(i);
          if (row.first >= row.last) continue;
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, row.first, row.last), [&](int j) {
            const std::int32_t bin = pair_bin(row.atom, rows.positions[j], *row.lattice, rows.bins);
            if (bin < rows.bins.count) Kokkos::atomic_add(&counts[bin], std::uint64_t{1});
          });
        }
      });
}

}  // namespace

std::unique_ptr<Backend> make_naive(const Device& device) {
  return std::make_unique<tiling::NaiveBackend<Device, count_rows>>(device);
}

}  // namespace gofr::backends::kokkos
