// The textbook Kokkos kernel: a team for each atom, a thread for each pair, one atomic.
#include "device.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::backends::kokkos {
namespace {

// Kokkos has a native atomic for std::uint64_t. For unsigned long long it loops on
// compare-and-swap.
void count_rows(const Space& space, tiling::PairRows rows, std::uint64_t* counts) {
  const auto league = static_cast<int>(std::min<std::int64_t>(rows.size, 1 << 24));
  Kokkos::parallel_for(
      "gofr::count_rows", Teams(space, league, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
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

class Naive final : public KokkosBackend {
 public:
  explicit Naive(const Device& device) : KokkosBackend(device), workspace_(device) {}

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    workspace_.count(batch, counts, [&](const tiling::PairRows& rows, std::uint64_t* histogram) {
      count_rows(device_.space, rows, histogram);
    });
  }

  [[nodiscard]] double rough_rate() const override { return on_host ? 3e7 : 2e10; }

 private:
  tiling::NaiveWorkspace<Buffer> workspace_;
};

}  // namespace

std::unique_ptr<Backend> make_naive(const Device& device) {
  return std::make_unique<Naive>(device);
}

}  // namespace gofr::backends::kokkos
