// Remembers the cells and times of frames, for formats that take several reads to find them. A job
// asks for each frame's a few times, and with small frames that would outlast reading the
// positions.
#pragma once

#include <mutex>
#include <unordered_map>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// Many threads may ask at once.
class InfoCache {
 public:
  FrameInfo of(std::size_t frame, const auto& read) {
    const std::scoped_lock lock(mutex_);
    auto at = known_.find(frame);
    if (at == known_.end()) at = known_.emplace(frame, read()).first;
    return at->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::size_t, FrameInfo> known_;
};

}  // namespace gofr
