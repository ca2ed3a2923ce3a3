// Runs a job without the GIL, while the calling thread serves Python's signals and callbacks.
#pragma once

#include <nanobind/nanobind.h>

#include "gofr/analysis/compute.hpp"

namespace gofr::python {

/// Python handles signals on its main thread alone, and the pipeline calls back from any. So `job`
/// gets a thread of its own, and this one passes on what it reports: `progress(done, total)` and
/// `warn(bytes)`. If either of those or a signal handler raises, the job is cancelled, and that is
/// rethrown once it has ended.
void watch(const std::function<void(const JobCallbacks&)>& job, nanobind::handle progress,
           nanobind::handle warn);

/// Paths and users' text need not be UTF-8, so they cross to Python as bytes.
inline nanobind::bytes to_bytes(std::string_view text) {
  return nanobind::bytes(text.data(), text.size());
}

inline std::string to_string(const nanobind::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

}  // namespace gofr::python
