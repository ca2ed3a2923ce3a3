// The serial backend: one thread, float64 throughout. Every other backend is checked against it.
#include "gofr/core/backend.hpp"

#include "kernels.hpp"

namespace gofr::backends::serial {
namespace {

class Serial final : public Backend {
 public:
  explicit Serial(Kernel kernel)
      : count_(kernel_among(kernel, count_naive, count_tiled, count_tuned)) {}

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    count_(batch, counts);
  }

  [[nodiscard]] std::string device() const override { return host_name() + ", 1 thread"; }

  [[nodiscard]] double rough_rate() const override { return 5e7; }

 private:
  decltype(&count_naive) count_;
};

}  // namespace

BackendEntry entry() {
  return {.name = "serial",
          .summary = "the float64 reference, on one thread",
          .offloads = false,
          .workers = 1,
          .devices = [] { return std::vector{host_name()}; },
          .create = [](const BackendOptions& options) -> std::unique_ptr<Backend> {
            require_host("serial", options);
            return std::make_unique<Serial>(options.kernel);
          }};
}

}  // namespace gofr::backends::serial
