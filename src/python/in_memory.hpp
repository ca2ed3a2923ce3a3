// The frames of a Python object, such as an MDAnalysis universe, as a trajectory.
#pragma once

#include <nanobind/nanobind.h>

#include "gofr/job/job.hpp"

namespace gofr::python {

/// `frames` is a gofr._in_memory.Frames, which must outlive the job. The job takes the GIL whenever
/// it reads, and passes on what Python raises.
InMemoryTrajectory in_memory_trajectory(nanobind::handle frames);

}  // namespace gofr::python
