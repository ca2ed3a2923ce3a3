// Runs a job without the GIL, while the calling thread serves Python's signals and callbacks.
#pragma once

#include <nanobind/nanobind.h>

#include "gofr/job/job.hpp"

namespace gofr::python {

/// Python handles signals on its main thread alone, and the pipeline calls back from any. So `job`
/// gets a thread of its own, and this one passes on what it reports: `progress(done, total)` and
/// `warn(text)`. If either of those or a signal handler raises, the job is cancelled, and that is
/// rethrown once it has ended.
void run_in_background(const std::function<void(const JobCallbacks&)>& job,
                       nanobind::handle progress, nanobind::handle warn);

}  // namespace gofr::python
