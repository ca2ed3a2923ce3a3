// Tile and halo in OpenACC: the sort, and the tasks of the sweep.
#include "device.hpp"

namespace gofr::backends::openacc {
namespace {

using tiling::Tables;

constexpr int workers = 4;

/// Gives each element a lane. GCC's own choice leaves most lanes with none.
int gangs_for(std::int64_t elements) {
  return static_cast<int>(
      clamped<std::int64_t>(ceil_div<std::int64_t>(elements, workers * 32), 1, 1 << 20));
}

void size_layers(const Job* job, int queue) {
#pragma acc parallel loop gang worker vector num_gangs(gangs_for(job->tables.layers + 1)) \
    num_workers(workers) present(job[ : 1]) async(queue)
  for (std::int32_t s = 0; s <= job->tables.layers; ++s) job->tables.sizes[s] = 0;

#pragma acc parallel loop gang worker vector num_gangs(gangs_for(job->tables.atoms)) \
    num_workers(workers) present(job[ : 1]) async(queue)
  for (std::int32_t i = 0; i < job->tables.atoms; ++i) {
    const std::int32_t layer = job->tables.locate(i);
    if (layer >= 0) {
#pragma acc atomic update
      job->tables.sizes[layer] += 1;
    }
  }
}

/// OpenACC has no scan.
template <int Step>
void scan_layers(const Job* job, int queue) {
#pragma acc parallel loop gang worker vector num_gangs(gangs_for(job->scan.width(Step))) \
    num_workers(workers) present(job[ : 1]) async(queue)
  for (std::int32_t k = 0; k < job->scan.width(Step); ++k) job->scan.step(Step, k);
  if constexpr (Step + 1 < tiling::scan_steps) scan_layers<Step + 1>(job, queue);
}

void place_atoms(const Job* job, int queue) {
#pragma acc parallel loop gang worker vector num_gangs(gangs_for(job->tables.atoms)) \
    num_workers(workers) present(job[ : 1]) async(queue)
  for (std::int32_t i = 0; i < job->tables.atoms; ++i) {
    const Tables& tables = job->tables;
    const tiling::Location location = tables.locations[i];
    if (location.layer >= 0) {
      std::int32_t rank = 0;
#pragma acc atomic capture
      rank = --tables.sizes[location.layer];
      tables.sorted[tables.starts[location.layer] + rank] = {location.position, i};
    }
  }
}

void prepare_tasks(const Job* job, int queue) {
#pragma acc parallel loop gang worker vector num_gangs(gangs_for(job->tables.task_count)) \
    num_workers(workers) present(job[ : 1]) async(queue)
  for (std::int64_t t = 0; t < job->tables.task_count; ++t) job->tables.prepare(t);
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device)
      : TunedBackend(device, {.tile_size = 32, .tasks = 30'000}, 5e11) {
    device_.select();
    acc_create(&job_, sizeof job_);
    tiling::is_exiting();  // Its first call must come before the exit.
  }

  Tuned(const Tuned&) = delete;
  Tuned& operator=(const Tuned&) = delete;

  ~Tuned() override {
    if (tiling::is_exiting()) return;
    device_.select();
    acc_delete(&job_, sizeof job_);
  }

 private:
  void sort(const Tables& tables) override {
    send({tables, {tables.sizes, tables.starts, tables.layers + 1, sums_}, nullptr});
    size_layers(&job_, device_.queue);
    scan_layers<0>(&job_, device_.queue);
    place_atoms(&job_, device_.queue);
  }

  void sweep(const Tables& tables, std::uint64_t* totals) override {
    send({tables, {}, totals});
    prepare_tasks(&job_, device_.queue);
    sweep_in_gangs(device_, &job_);
  }

  void send(const Job& job) {
    acc_wait(device_.queue);
    // GCC keeps a block of arguments from each queued launch, until memory is next allocated.
    if (++jobs_ % 256 == 0) device_.release(Device::allocate(1, "a launch"));
    job_ = job;
    acc_update_device_async(&job_, sizeof job_, device_.queue);
  }

  Job job_{};
  std::uint32_t jobs_ = 0;
  tiling::Buffer<std::int32_t, Device> sums_{"the scan", device_};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if (device.counts_in_rows()) return make_tuned_for_host(device);
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::openacc
