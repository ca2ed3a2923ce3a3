// Tells ghost atoms, which an engine parks at the origin, from zeros that would spoil a result.
#pragma once

#include <atomic>

#include "gofr/analysis/binding/bound_spec.hpp"
#include "gofr/input/trajectory/zeros.hpp"

namespace gofr {

class GhostAtoms {
 public:
  /// Until `settle`, it lets all atoms at the origin pass, and only notes that there are some.
  GhostAtoms();

  [[nodiscard]] std::shared_ptr<const ZeroJudge> judge() const { return judge_; }

  /// From now on, atoms at the origin are refused if the selections depend on them. Throws Error if
  /// that is so in the first of the frames. `bound` must outlive the reading of frames.
  void settle(const BoundSpec& bound, const Frames& frames);

 private:
  std::shared_ptr<std::atomic<bool>> met_ = std::make_shared<std::atomic<bool>>();
  std::shared_ptr<ZeroJudge> judge_;
};

}  // namespace gofr
