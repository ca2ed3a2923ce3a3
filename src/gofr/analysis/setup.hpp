// Opens a job's files, and settles all that is known before any frame is counted.
#pragma once

#include "gofr/analysis/compute.hpp"
#include "gofr/analysis/picking.hpp"

namespace gofr {

class Setup {
 public:
  /// Throws as `compute` does, and Stopped once `stop` is set, which must outlive it.
  Setup(const Job& job, const Warn& warn, const std::atomic<bool>& stop);

  [[nodiscard]] const Frames& frames() const { return frames_; }
  [[nodiscard]] Picking& picking() { return picking_; }
  [[nodiscard]] Layout layout() const { return picking_.layout(bins_); }

  /// About how many pairs are in range in one frame.
  [[nodiscard]] double pairs_per_frame() const;

  /// With the RDFs as they are planned now, and empty blocks. Throws Error if it is too large.
  [[nodiscard]] Result blank_result() const;

 private:
  std::unique_ptr<Trajectory> trajectory_;
  Frames frames_;
  Survey found_;
  Bins bins_;
  Picking picking_;
  Source source_;
  std::size_t blocks_ = 0;
};

/// Throws UsageError for options that are wrong whatever the files hold.
void check_options(const Job& job);

}  // namespace gofr
