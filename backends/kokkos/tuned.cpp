// Tile and halo in Kokkos: the sort, and the launch of the sweep. Only the last copy waits.
#include "sweep.hpp"

namespace gofr::backends::kokkos {
namespace {

using tiling::Tables;

constexpr int max_team_size = on_host ? 1 : 6;
// This leaves a lane 80 registers. To ask instead for four teams on a multiprocessor would make
// Kokkos throw on a GPU that has scratch memory for fewer.
using SweepTeams = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<4 * max_team_size * lanes, 1>>;

void sort_atoms(const Space& space, Tables tables) {
  Kokkos::parallel_for(
      "gofr::clear_layers", Range(space, 0, tables.layers + 1),
      KOKKOS_LAMBDA(std::int64_t s) { tables.sizes[s] = 0; });
  Kokkos::parallel_for(
      "gofr::size_layers", Range(space, 0, tables.atoms), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int32_t layer = tables.locate(static_cast<std::int32_t>(i));
        if (layer >= 0) Kokkos::atomic_add(&tables.sizes[layer], 1);
      });
  Kokkos::parallel_scan(
      "gofr::scan_layers", Range(space, 0, tables.layers + 1),
      KOKKOS_LAMBDA(std::int64_t s, std::int32_t& start, bool final) {
        if (final) tables.starts[s] = start;
        start += tables.sizes[s];
      });
  Kokkos::parallel_for(
      "gofr::place_atoms", Range(space, 0, tables.atoms), KOKKOS_LAMBDA(std::int64_t i) {
        const auto [position, layer] = tables.locations[i];
        if (layer < 0) return;
        const std::int32_t rank = Kokkos::atomic_fetch_add(&tables.sizes[layer], -1) - 1;
        tables.sorted[tables.starts[layer] + rank] = {position, static_cast<std::int32_t>(i)};
      });
}

void prepare_tasks(const Space& space, Tables tables) {
  Kokkos::parallel_for(
      "gofr::prepare_tasks", Range(space, 0, tables.task_count),
      KOKKOS_LAMBDA(std::int64_t t) { tables.prepare(t); });
}

/// Launches enough teams to fill the device, or more if each may take only so many tasks.
template <bool InScratch>
void launch(const Space& space, int team_size, const Sweep<InScratch>& sweep) {
  const int vector_length = on_host ? 1 : std::min(lanes, SweepTeams::vector_length_max());
  const std::int64_t tasks = sweep.tables.task_count;
  const std::int64_t resident = ceil_div(space.concurrency(), team_size * vector_length);
  const auto league = static_cast<int>(std::max(
      std::min(resident, tasks), ceil_div<std::int64_t>(tasks, sweep.tables.tasks_per_histogram)));
  const std::size_t bytes = sweep.scratch_bytes(team_size, sweep.tables.plan.bins.count);
  SweepTeams teams(space, league, team_size, vector_length);
  Kokkos::parallel_for("gofr::sweep", teams.set_scratch_size(0, Kokkos::PerTeam(bytes)), sweep);
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device)
      : TunedBackend(device, {.tile_size = lanes, .tasks = 120'000}, 8e11) {}

 private:
  void sort(const Tables& tables) override { sort_atoms(*device_.space, tables); }

  /// Scratch memory goes first to the histogram, and then to as many threads as it holds.
  void sweep(const Tables& tables, std::uint64_t* totals) override {
    const Space& space = *device_.space;
    prepare_tasks(space, tables);
    const auto limit =
        std::min<std::size_t>(device_.scratch_limit, SweepTeams::scratch_size_max(0));
    for (int size = max_team_size; size > 0; --size) {
      if (Sweep<true>::scratch_bytes(size, tables.plan.bins.count) > limit) continue;
      launch(space, size, Sweep<true>{tables, totals});
      return;
    }
    launch(space, ceil_div(max_team_size, 2), Sweep<false>{tables, totals});
  }
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if constexpr (on_host) {
    if (device.counts_in_rows()) return make_tuned_for_host(device);
  }
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::kokkos
