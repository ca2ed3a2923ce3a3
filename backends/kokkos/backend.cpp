// The kokkos backend: starts Kokkos once, and gives each backend object an instance of its space.
#include <cstdlib>
#include <mutex>

#include "device.hpp"
#include "gofr/core/gpu_names.hpp"

namespace gofr::backends::kokkos {
namespace {

std::vector<std::string> devices() {
  if (on_host) return {host_name() + ", Kokkos::" + Space::name()};
  // Kokkos aborts if it is started without its device.
  if (gpu_names().empty()) throw NoDeviceError("the kokkos backend found no GPU");
  return gpu_names();
}

#if KOKKOS_VERSION >= 40000
void initialize(int number) {
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(number).set_disable_warnings(true));
}

Space new_instance() {
  return on_host ? Space() : Kokkos::Experimental::partition_space(Space(), 1)[0];
}

using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
void initialize(int number) {
  Kokkos::InitArguments arguments;
  arguments.device_id = number;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
}

Space new_instance() {
  return {};
}

using PinnedSpace = Kokkos::HostSpace;
#endif

/// Host memory that a GPU copies from at the full speed of its bus, while kernels run.
class PinnedMemory final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    return PinnedSpace().allocate("gofr::batch", bytes);
  }
  void do_deallocate(void* data, std::size_t bytes, std::size_t /*alignment*/) override {
    PinnedSpace().deallocate("gofr::batch", data, bytes);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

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

Device open(int wanted) {
  if (wanted == host_device && !on_host) {
    throw NoDeviceError(std::string("the kokkos backend runs on Kokkos::") + Space::name() +
                        "; for the CPU, build it with a Kokkos that has no GPU");
  }
  const std::vector<std::string> names = devices();
  const int number = std::max(wanted, 0);
  if (number >= std::ssize(names)) {
    throw NoDeviceError("the kokkos backend has no device " + std::to_string(number));
  }
  if (start(number) != number) {
    throw NoDeviceError("the kokkos backend uses one device in a process; choose a single one");
  }
  static PinnedMemory pinned;
  return {new_instance(), names[number], on_host ? std::pmr::get_default_resource() : &pinned};
}

/// Where all objects get the same instance of the space, they share its scratch memory too, and
/// Kokkos 3 does not keep their kernels apart.
class OneAtATime final : public KokkosBackend {
 public:
  OneAtATime(const Device& device, std::unique_ptr<Backend> inner)
      : KokkosBackend(device), inner_(std::move(inner)) {}

  void reserve(const Batch& batch) override {
    const std::scoped_lock lock(mutex);
    inner_->reserve(batch);
  }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    const std::scoped_lock lock(mutex);
    inner_->count(batch, counts);
  }

  [[nodiscard]] double rough_rate() const override { return inner_->rough_rate(); }

 private:
  inline static std::mutex mutex;
  std::unique_ptr<Backend> inner_;
};

std::unique_ptr<Backend> create(const BackendOptions& options) {
  const Device device = open(options.device);
  std::unique_ptr<Backend> backend = options.kernel == Kernel::naive
                                         ? make_naive(device)
                                         : make_tuned(device, options.scratch_limit);
  constexpr bool has_own_instance = !on_host && KOKKOS_VERSION >= 40000;
  if (has_own_instance) return backend;
  return std::make_unique<OneAtATime>(device, std::move(backend));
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
