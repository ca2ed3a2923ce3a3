// The entry of the CUDA or the HIP backend.
#include "batch_maker.hpp"
#include "gpu_backend.hpp"
#include "kernels.hpp"

namespace gofr::backends::gpu {
namespace {

template <class GpuKernel>
class MakingBackend final : public GpuBackend<GpuKernel> {
 public:
  using GpuBackend<GpuKernel>::GpuBackend;

  std::unique_ptr<BatchMaker> batch_maker(const SiteRecipe& recipe) override {
    return make_batch_maker(this->gpu(), recipe);
  }
};

std::unique_ptr<Backend> create(const BackendOptions& options) {
  if (options.kernel == Kernel::naive) return std::make_unique<MakingBackend<NaiveKernel>>(options);
  return std::make_unique<MakingBackend<TunedKernel>>(options);
}

}  // namespace
}  // namespace gofr::backends::gpu

namespace gofr::backends::GOFR_GPU_BACKEND {

BackendEntry entry() {
  // Of four batches, one can be read, one copied, one counted, and one wait to take over from it.
  return {.name = gpu::rt::backend_name,
          .summary = gpu::rt::backend_summary,
          .offloads = true,
          .workers = 4,
          .devices = gpu::device_names,
          .create = gpu::create,
          .download = gpu::download_from};
}

}  // namespace gofr::backends::GOFR_GPU_BACKEND
