// The C++ side of each Fortran backend. It lists a batch's tiles, and calls the kernels by the C
// names that `bind(c)` gives them. Moving the data to a device is their own job.
#include "gofr/core/backend.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "gofr/core/error.hpp"
#include "gofr/core/gpu_names.hpp"
#include "gofr/core/tiles.hpp"
#include "gofr/tiling/workspace.hpp"
#include "model.hpp"

namespace gofr::backends::fortran {

/// pairs.f90 has the twin of this, and of each type below.
struct Sizes {
  int tiles, atoms, frames, histograms, device, threads;
  Bins bins;
};

extern "C" {
using FortranKernel = void(const Sizes&, const PairTile*, const Vec3f*, const Lattice*,
                           std::uint64_t*);
FortranKernel gofr_count_naive, gofr_count_tiled;
int gofr_count_gpus();
int gofr_runs_on_gpu(int device);
}

namespace {

/// An exception cannot pass through Fortran, so a failure waits here until that has returned.
thread_local std::string failure;

template <class Kind>
void throw_any_failure(const std::string& device) {
  if (failure.empty()) return;
  throw Kind(compose("the {} backend cannot use {}: it {}", model::name, device,
                     std::exchange(failure, {})));
}

static_assert(tile_atoms == 64 && private_bins == 2048 && host_device == -1, "see pairs.f90");

struct Device : tiling::BasicDevice {
  int number;
};

class Fortran final : public tiling::DeviceBackend<Device> {
 public:
  Fortran(const Device& device, Kernel kernel)
      : DeviceBackend(device), is_naive_(kernel == Kernel::naive) {}

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    std::vector<PairTile> tiles = is_naive_ ? tiles_of(batch, 1, max_batch_atoms) : tiles_of(batch);
    if (tiles.empty()) return;
    // Fortran counts from 1, so the number that ended a range here is its last element there.
    for (PairTile& tile : tiles) {
      for (int* index : {&tile.first, &tile.first_partner, &tile.frame, &tile.histogram}) ++*index;
    }
    std::vector<Lattice> lattices(batch.frames.size());
    std::ranges::transform(batch.frames, lattices.begin(), &FrameShape::lattice);
    const auto size = [](const auto& all) { return static_cast<int>(all.size()); };
    const Sizes sizes{size(tiles),    size(batch.positions), size(lattices), size(batch.pairs),
                      device_.number, device_.threads,       batch.bins};
    const auto turn = device_.enter();
    (is_naive_ ? gofr_count_naive : gofr_count_tiled)(sizes, tiles.data(), batch.positions.data(),
                                                      lattices.data(), counts.data());
    throw_any_failure<Error>(device_.name);
  }

  [[nodiscard]] double rough_rate() const override {
    if (device_.is_host) return 5e7 * device_.threads;
    return is_naive_ ? 2e10 : 1e11;
  }

 private:
  bool is_naive_;
};

std::vector<std::string> devices() {
  if (!model::offloads) return {host_name()};
  const int count = gofr_count_gpus();
  if (count == 0 && model::gpu_only) {
    fail_without_gpu(model::name, "its runtime finds no device",
                     compose("the {} backend found no GPU; {} runs on the CPU", model::name,
                             option("backend", "simd")));
  }
  return name_gpus(model::name, count,
                   "the runtime offers no device; it needs its plugin, and an NVIDIA GPU");
}

Device open_host(const BackendOptions& options) {
  if (model::gpu_only) {
    throw NoDeviceError(
        compose("this build of the {} backend runs only on a GPU; {} runs on the CPU", model::name,
                option("backend", "simd")));
  }
  require_host(model::name, options);
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return {{std::string(model::summary) + " on the host", model::has_threads ? cores : 1, options},
          host_device};
}

Device open_gpu(const BackendOptions& options) {
  const std::vector<std::string> names = devices();
  const int number = choose_device(model::name, options.device, names.size());
  require_usable_gpu(model::name, number, model::oldest_gpu);
  // A runtime that cannot use a device runs its regions on the host, and says nothing.
  if (gofr_runs_on_gpu(number) != 0) return {{names[number], options}, number};
  throw_any_failure<BrokenDeviceError>(names[number]);
  throw BrokenDeviceError(
      compose("the {} backend's kernels ran on the host, not on {}; {} allows that", model::name,
              names[number], option("devices", "host")));
}

std::unique_ptr<Backend> create(const BackendOptions& options) {
#ifdef __x86_64__
  if (model::needs_fma && !(__builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2"))) {
    throw NoDeviceError(compose("the {} backend needs a processor with AVX2 and FMA", model::name));
  }
#endif
  Device device =
      model::offloads && options.device != host_device ? open_gpu(options) : open_host(options);
  // Two objects may be given the same array, which a runtime maps only once.
  device.one_at_a_time = !model::copies;
  return std::make_unique<Fortran>(device, options.kernel);
}

}  // namespace

/// Fortran calls this, and then returns at once. The first failure is the cause of any others.
extern "C" void gofr_fail(const char* message, int length) {
  if (failure.empty()) failure.assign(message, length);
}

}  // namespace gofr::backends::fortran

namespace gofr::backends::GOFR_FORTRAN_BACKEND {

BackendEntry entry() {
  return {.name = fortran::model::name,
          .summary = fortran::model::summary,
          .offloads = fortran::model::offloads,
          .workers = 2,
          .devices = fortran::devices,
          .create = fortran::create};
}

}  // namespace gofr::backends::GOFR_FORTRAN_BACKEND
