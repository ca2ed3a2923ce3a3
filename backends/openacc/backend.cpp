// The openacc backend: finds the devices on which a compute region really runs.
#include "device.hpp"
#include "gofr/core/gpu_names.hpp"

namespace gofr::backends::openacc {
namespace {

/// A runtime that cannot use a device runs its regions on the host, and says nothing.
bool offloads_to(const Device& device) {
  device.select();
  int on_host = 1;
#pragma acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host);
  return on_host == 0;
}

std::vector<std::string> devices() {
  return name_gpus("openacc", acc_get_num_devices(acc_device_not_host));
}

Device open(int wanted) {
  if (wanted == host_device) return {{host_name() + ", OpenACC on the host", true}, 0};
  const std::vector<std::string> names = devices();
  const int number = choose_device("openacc", wanted, names.size());
  Device device{{names[number]}, number};
  if (!offloads_to(device)) {
    throw NoDeviceError("the openacc backend's kernels ran on the host, not on " + device.name +
                        "; --devices host allows that");
  }
  return device;
}

}  // namespace

BackendEntry entry() {
  return {.name = "openacc",
          .summary = "OpenACC directives",
          .offloads = true,
          .workers = 2,
          .devices = devices,
          .create = [](const BackendOptions& options) {
            const Device device = open(options.device);
            return options.kernel == Kernel::naive ? make_naive(device) : make_tuned(device);
          }};
}

}  // namespace gofr::backends::openacc
