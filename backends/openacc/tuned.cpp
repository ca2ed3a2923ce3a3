// Tile and halo in OpenACC: the sort, and the tasks of the sweep.
#include "device.hpp"

namespace gofr::backends::openacc {
namespace {

using tiling::Tables;

void size_layers(Tables tables) {
#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int32_t s = 0; s <= tables.layers; ++s) tables.sizes[s] = 0;

#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int32_t i = 0; i < tables.atoms; ++i) {
    const std::int32_t layer = tables.locate(i);
    if (layer >= 0) {
#pragma acc atomic update
      tables.sizes[layer] += 1;
    }
  }
}

/// OpenACC has no scan. A gang sums each chunk by reduction; then a lane scans each chunk.
void scan_layers(const std::int32_t* sizes, std::int32_t* starts, std::int32_t size,
                 tiling::Buffer<std::int32_t, Device>& chunk_sums) {
  const auto chunk = larger(256, static_cast<std::int32_t>(std::sqrt(size) / 4));
  const std::int32_t chunks = ceil_div(size, chunk);
  std::int32_t* sums = chunk_sums.reserve(chunks);
#pragma acc parallel loop gang deviceptr(sizes, sums)
  for (std::int32_t c = 0; c < chunks; ++c) {
    const std::int32_t end = smaller((c + 1) * chunk, size);
    std::int32_t sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (std::int32_t s = c * chunk; s < end; ++s) sum += sizes[s];
    sums[c] = sum;
  }

#pragma acc parallel loop gang vector deviceptr(sizes, starts, sums)
  for (std::int32_t c = 0; c < chunks; ++c) {
    std::int32_t start = 0;
    for (std::int32_t earlier = 0; earlier < c; ++earlier) start += sums[earlier];
    for (std::int32_t s = c * chunk; s < smaller((c + 1) * chunk, size); ++s) {
      starts[s] = start;
      start += sizes[s];
    }
  }
}

void place_atoms(Tables tables) {
#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int32_t i = 0; i < tables.atoms; ++i) {
    const tiling::Location location = tables.locations[i];
    if (location.layer >= 0) {
      std::int32_t rank = 0;
#pragma acc atomic capture
      rank = --tables.sizes[location.layer];
      tables.sorted[tables.starts[location.layer] + rank] = {location.position, i};
    }
  }
}

void prepare_tasks(Tables tables) {
#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int64_t t = 0; t < tables.task_count; ++t) tables.prepare(t);
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device) : TunedBackend(device, 30'000, 3e11) {}

 private:
  void sort(const Tables& tables) override {
    size_layers(tables);
    scan_layers(tables.sizes, tables.starts, tables.layers + 1, chunk_sums_);
    place_atoms(tables);
  }

  void sweep(const Tables& tables, std::uint64_t* totals) override {
    prepare_tasks(tables);
    sweep_in_gangs(device_, tables, totals);
  }

  tiling::Buffer<std::int32_t, Device> chunk_sums_{"the scan", device_};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if (device.counts_in_rows()) return make_tuned_for_host(device);
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::openacc
