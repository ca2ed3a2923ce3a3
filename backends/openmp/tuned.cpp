// Tile and halo in OpenMP: the sort, and the launch of the sweep.
#include "sweep.hpp"

namespace gofr::backends::openmp {
namespace {

using tiling::Tables;

// The layers that one thread scans.
constexpr std::int32_t scan_chunk = 256;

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

/// The `scan` directive cannot span teams, so chunks are summed first and then scanned.
void scan_layers(const Device& device, Tables tables,
                 tiling::Buffer<std::int32_t, Device>& chunk_sums) {
  const std::int32_t size = tables.layers + 1;
  const auto chunk = larger(scan_chunk, static_cast<std::int32_t>(std::sqrt(size) / 4));
  const std::int32_t chunks = ceil_div(size, chunk);
  std::int32_t* sums = chunk_sums.reserve(chunks);
#pragma omp target teams distribute parallel for device(device.number) \
    thread_limit(device.team_size()) firstprivate(tables) is_device_ptr(sums)
  for (std::int32_t c = 0; c < chunks; ++c) {
    std::int32_t sum = 0;
    for (std::int32_t s = c * chunk; s < smaller((c + 1) * chunk, size); ++s)
      sum += tables.sizes[s];
    sums[c] = sum;
  }

#pragma omp target teams distribute parallel for device(device.number) \
    thread_limit(device.team_size()) firstprivate(tables) is_device_ptr(sums)
  for (std::int32_t c = 0; c < chunks; ++c) {
    std::int32_t start = 0;
    for (std::int32_t earlier = 0; earlier < c; ++earlier) start += sums[earlier];
    for (std::int32_t s = c * chunk; s < smaller((c + 1) * chunk, size); ++s) {
      tables.starts[s] = start;
      start += tables.sizes[s];
    }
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

/// A team's memory must have a constant size. The less it is, the more teams fit on chip, so there
/// is a kernel for each of `Bins` and `Larger`, and the first that holds the bins runs.
template <int Bins, int... Larger>
void launch(const Device& device, Tables tables, std::uint64_t* counts) {
  if constexpr (Bins > 0) {
    if (tables.plan.bins.count > Bins || sizeof(TeamMemory<Bins>) > device.scratch_limit) {
      launch<Larger...>(device, tables, counts);
      return;
    }
  }
  // Enough to fill the largest GPU. Those that start late find no task.
  const int teams = device.teams(smaller<std::int64_t>(tables.task_count, 8192));
#pragma omp target teams device(device.number) num_teams(teams) \
    thread_limit(device.is_host ? 1 : lanes) firstprivate(tables) is_device_ptr(counts)
  {
    // Declared between `teams` and `parallel`, a variable lands in the team's on-chip memory.
    TeamMemory<Bins> memory;
#pragma omp parallel
    TeamCounter<Bins>(tables, memory, counts).count();
  }
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device) : TunedBackend(device, 50'000, 5e11) {}

 private:
  void sort(const Tables& tables) override {
    size_layers(device_, tables);
    scan_layers(device_, tables, chunk_sums_);
    place_atoms(device_, tables);
  }

  void sweep(const Tables& tables, std::uint64_t* totals) override {
    prepare_tasks(device_, tables);
    launch<512, 2048, 8192, 0>(device_, tables, totals);
  }

  tiling::Buffer<std::int32_t, Device> chunk_sums_{"the scan", device_};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if (device.counts_in_rows()) return make_tuned_for_host(device);
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::openmp
