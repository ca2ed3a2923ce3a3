// The host side of a GPU kernel. Each object has a stream of its own, so one's copies overlap
// another's kernels.
#pragma once

#include "device.hpp"
#include "gofr/core/profile_range.hpp"
#ifdef GOFR_GPU_DECODES
#include "batch_maker.hpp"
#include "search/neighbour_search.hpp"
#endif

namespace gofr::backends::gpu {

/// `GpuKernel` has the members of those in kernels.hpp.
template <class GpuKernel>
class GpuBackend : public Backend {
 public:
  explicit GpuBackend(const BackendOptions& options)
      : device_(options), kernel_(device_, options), is_tuned_(options.kernel == Kernel::tuned) {}

  void reserve(const Batch& batch) override {
    const DeviceScope scope(device_.number);
    kernel_.reserve(batch);
    counts_.reserve(batch.count_size());
    downloaded_.resize(batch.count_size());
  }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    if (batch.count_size() == 0) return;
#ifdef GOFR_GPU_DECODES
    if (is_tuned_ && is_quicker_by_search(batch) && search()->count(batch, counts)) return;
#endif
    const DeviceScope scope(device_.number);
    downloaded_.resize(batch.count_size());
    {
      const ProfileRange range("Enqueue");
      kernel_.enqueue(batch, counts_.zeroed(batch.count_size(), stream_), stream_);
      counts_.download(downloaded_, stream_);
    }
    const ProfileRange range("Wait");
    stream_.wait();
    for (std::size_t k = 0; k < downloaded_.size(); ++k) counts[k] += downloaded_[k];
  }

  [[nodiscard]] std::string device() const override { return device_.name; }
  [[nodiscard]] double rough_rate() const override { return GpuKernel::rough_rate; }
  [[nodiscard]] std::pmr::memory_resource* host_memory() const override { return pinned_memory(); }

#ifdef GOFR_GPU_DECODES
  std::shared_ptr<BatchMaker> batch_maker(const SiteRecipe& recipe) override {
    return make_batch_maker(device_, recipe);
  }

  std::shared_ptr<NeighbourSearch> neighbour_search() override { return search(); }
#endif

 private:
#ifdef GOFR_GPU_DECODES
  const std::shared_ptr<SiteSearch>& search() {
    if (!search_) search_ = make_neighbour_search(device_);
    return search_;
  }

  std::shared_ptr<SiteSearch> search_;
#endif
  Device device_;
  Stream stream_;
  GpuKernel kernel_;
  [[maybe_unused]] bool is_tuned_;
  DeviceArray<Count> counts_{"the counts"};
  std::pmr::vector<Count> downloaded_{pinned_memory()};
};

}  // namespace gofr::backends::gpu
