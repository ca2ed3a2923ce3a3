// Tile and halo in OpenMP: the sort, and the launch of the sweep.
#include "gofr/tiling/scan.hpp"
#include "sweep.hpp"

namespace gofr::backends::openmp {
namespace {

using tiling::Tables;

void size_layers(const Device& device, Tables tables) {
#pragma omp target teams distribute parallel for device(device.number) \
    thread_limit(device.team_size()) firstprivate(tables)
  for (std::int32_t s = 0; s <= tables.layers; ++s) tables.sizes[s] = 0;

#pragma omp target teams distribute parallel for device(device.number) \
    thread_limit(device.team_size()) firstprivate(tables)
  for (std::int32_t i = 0; i < tables.atoms; ++i) {
    const std::int32_t layer = tables.locate(i);
    if (layer < 0) continue;
#pragma omp atomic update
    tables.sizes[layer] += 1;
  }
}

/// The `scan` directive cannot span teams.
void scan_layers(const Device& device, tiling::Scan scan) {
  for (int step = 0; step < tiling::scan_steps; ++step) {
#pragma omp target teams distribute parallel for device(device.number) \
    thread_limit(device.team_size()) firstprivate(scan)
    for (std::int32_t k = 0; k < scan.width(step); ++k) scan.step(step, k);
  }
}

void place_atoms(const Device& device, Tables tables) {
#pragma omp target teams distribute parallel for device(device.number) \
    thread_limit(device.team_size()) firstprivate(tables)
  for (std::int32_t i = 0; i < tables.atoms; ++i) {
    const tiling::Location location = tables.locations[i];
    if (location.layer < 0) continue;
    std::int32_t rank = 0;
#pragma omp atomic capture
    rank = --tables.sizes[location.layer];
    tables.sorted[tables.starts[location.layer] + rank] = {location.position, i};
  }
}

void prepare_tasks(const Device& device, Tables tables) {
#pragma omp target teams distribute parallel for device(device.number) \
    thread_limit(device.team_size()) firstprivate(tables)
  for (std::int64_t t = 0; t < tables.task_count; ++t) tables.prepare(t);
}

/// A team's memory must have a constant size, and the more `Bins` it has, the fewer warps it has
/// room for in 48 KB. Returns false, having done nothing, if it is too small for the bins, or too
/// large for the device.
template <int Bins, int Warps>
bool launch(const Device& device, Tables tables, std::uint64_t* counts) {
  using Memory = TeamMemory<Bins, warps_can_wait ? Warps : 1>;
  if (Bins > 0 && (tables.plan.bins.count > Bins || sizeof(Memory) > device.scratch_limit)) {
    return false;
  }
  // These teams fill a large GPU. Those that start late find no task.
  const int teams = device.teams(smaller<std::int64_t>(tables.task_count, 4096 / Warps));
  const int threads = device.is_host ? 1 : lanes * (warps_can_wait ? Warps : 1);
#pragma omp target teams device(device.number) num_teams(teams) thread_limit(threads) \
    firstprivate(tables) is_device_ptr(counts)
  {
    // Declared between `teams` and `parallel`, a variable lands in the team's on-chip memory.
    Memory memory;
#pragma omp parallel
    count_in_team(tables, memory, counts);
  }
  return true;
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device)
      : TunedBackend(device, {.tile_size = lanes, .tasks = 50'000}, 7e11) {}

 private:
  void sort(const Tables& tables) override {
    size_layers(device_, tables);
    scan_layers(device_, {tables.sizes, tables.starts, tables.layers + 1, sums_});
    place_atoms(device_, tables);
  }

  void sweep(const Tables& tables, std::uint64_t* totals) override {
    prepare_tasks(device_, tables);
    if (launch<2048, 6>(device_, tables, totals)) return;
    if (launch<8192, 3>(device_, tables, totals)) return;
    launch<0, 3>(device_, tables, totals);
  }

  tiling::Buffer<std::int32_t, Device> sums_{"the scan", device_};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if (device.counts_in_rows()) return make_tuned_for_host(device);
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::openmp
