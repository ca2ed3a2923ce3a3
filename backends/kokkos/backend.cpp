// The kokkos backend: starts Kokkos once, and gives each backend object an instance of its space.
#include <cstdlib>

#include "device.hpp"
#include "gofr/core/gpu_names.hpp"

namespace gofr::backends::kokkos {
namespace {

std::vector<std::string> devices() {
  if (on_host) return {host_name() + ", Kokkos::" + Space::name()};
  // Kokkos aborts if it is started without its device.
  if (gpu_names().empty()) fail_without_gpu("kokkos", "", "the kokkos backend found no GPU");
  return gpu_names();
}

#if KOKKOS_VERSION >= 40000
void initialize(int number) {
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(number).set_disable_warnings(true));
}

Space new_instance([[maybe_unused]] int threads) {
#ifdef KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_OPENMP
  return Space(std::min(threads, Space().concurrency()));
#else
  return on_host ? Space() : Kokkos::Experimental::partition_space(Space(), 1)[0];
#endif
}

using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
void initialize(int number) {
  Kokkos::InitArguments arguments;
  arguments.device_id = number;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
}

Space new_instance(int /*threads*/) {
  return {};
}

using PinnedSpace = Kokkos::HostSpace;
#endif

void* pin(std::size_t bytes) {
  return Kokkos::kokkos_malloc<PinnedSpace>("gofr: a batch", bytes);
}

void unpin(void* data) {
  if (Kokkos::is_initialized()) Kokkos::kokkos_free<PinnedSpace>(data);
}

/// Kokkos can start only once, on one device, and a program that links gofr may have done it.
/// Returns the number of that device.
int start(int number) {
  static const int started = [number] {
    if (Kokkos::is_initialized()) return 0;
    initialize(number);
    std::atexit([] { Kokkos::finalize(); });
    return number;
  }();
  return started;
}

Device open(const BackendOptions& options) {
  if (options.device == host_device && !on_host) {
    throw NoDeviceError(std::string("the kokkos backend runs on Kokkos::") + Space::name() +
                        "; for the CPU, build it with a Kokkos that has no GPU");
  }
  const std::vector<std::string> names = devices();
  const int number = choose_device("kokkos", options.device, names.size());
#ifdef GOFR_OLDEST_GPU
  require_usable_gpu("kokkos", number, GOFR_OLDEST_GPU);
#endif
  if (start(number) != number) {
    throw NoDeviceError("the kokkos backend uses one device in a process; choose a single one");
  }
  // An instance cannot be destroyed once Kokkos has ended, as it has for a global object.
  const std::shared_ptr<Space> space(new Space(new_instance(options.threads)),
                                     [](const Space* old) {
                                       if (Kokkos::is_initialized()) delete old;
                                     });
  const std::string model = std::string("Kokkos::") + Space::name();
  Device device{on_host ? tiling::BasicDevice(model, space->concurrency(), options)
                        : tiling::BasicDevice(names[number], options),
                space};
  // Objects that get the same instance of the space share its scratch memory too, and Kokkos 3
  // does not keep their kernels apart.
  device.one_at_a_time = on_host || KOKKOS_VERSION < 40000;
  if (!on_host) device.host_memory = tiling::pinned_memory<pin, unpin>();
  return device;
}

std::unique_ptr<Backend> create(const BackendOptions& options) {
  const Device device = open(options);
  return kernel_among(options.kernel, make_naive, make_tiled, make_tuned)(device);
}

}  // namespace

BackendEntry entry() {
  return {.name = "kokkos",
          .summary = "Kokkos teams and scratch memory",
          .offloads = !on_host,
          .workers = on_host ? 1 : 3,
          .devices = devices,
          .create = create};
}

}  // namespace gofr::backends::kokkos
