// Counts a batch: its pair histograms, its large excluded molecules and its measures' questions.
#pragma once

#include "gofr/analysis/binding/layout.hpp"
#include "gofr/harness/device_pool.hpp"

namespace gofr {

class BatchCounter {
 public:
  /// It is told the share of the batch that is done, and says whether to go on.
  using Proceed = std::function<bool(double)>;

  /// `layout` and `pool` must outlive it.
  BatchCounter(const Layout& layout, DevicePool& pool, std::size_t worker);

  /// Makes room for a batch that is to be counted in slices, so that no buffer has to grow.
  void reserve(const Batch& batch);

  /// Adds the counts and the answers to `counted`, which must have its frames, its part and its
  /// listed pairs. Throws Stopped if `proceed` says no.
  void count(const ReadyBatch& batch, const Proceed& proceed, Counted& counted);

 private:
  Counts histograms(const ReadyBatch& batch, const Proceed& proceed, Counted& counted);
  void add_clusters(const ReadyBatch& batch, const Proceed& proceed, Counted& counted);
  Answer ask_pooled(const Question& question, std::int32_t bins, const ReadyBatch& batch,
                    const Proceed& proceed, Counted& counted);
  Answer ask(const Question& question, const ReadyBatch& batch, const Proceed& proceed,
             Counted& counted);

  const Layout& layout_;
  DevicePool& pool_;
  std::size_t worker_;
  std::shared_ptr<NeighbourSearch> search_;
  /// Holds each large molecule of each frame as a frame of its own.
  BatchBuffer clusters_;
};

}  // namespace gofr
