// What the files of the module gofr._core share.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "gofr/input/trajectory/array_trajectory.hpp"
#include "gofr/job/job.hpp"

namespace gofr::python {

namespace nb = nanobind;

/// Adds the class Result, and the functions that load and merge results.
void bind_results(nb::module_& module);
/// Adds what gofr.mdanalysis.InterRDF_s counts with.
void bind_sites(nb::module_& module);

/// Python handles signals on its main thread alone, and the pipeline calls back from any. So `job`
/// gets a thread of its own, and this one passes on what it reports: `progress(done, total)` and
/// its warnings. If either of those or a signal handler raises, the job is cancelled, and that is
/// rethrown once it has ended.
void run_in_background(const std::function<void(const JobCallbacks&)>& job, nb::handle progress);

/// `frames` is a gofr._in_memory.Frames, which must outlive the job. The job takes the GIL whenever
/// it reads, and passes on what Python raises.
InMemoryTrajectory in_memory_trajectory(nb::handle frames);

std::string spell_keyword(const std::string& name, const std::string& value);
nb::object to_text(const Message& message);

/// Gives a gofr.InputWarning. The caller holds the GIL.
void warn_in_python(const Message& warning);

/// Takes a bool, an int, a float or bytes. Users' text need not be UTF-8, so it comes as bytes.
Value value_of(nb::handle item);

/// For each cell, three vectors, or three lengths and three angles.
using Cells = nb::ndarray<const double, nb::shape<-1, -1, 3>, nb::device::cpu>;

/// By default it throws UsageError for lengths or angles that no cell has.
Cell cell_at(const Cells& cells, std::size_t i, Cell (*from_lengths)(Vec3d, Vec3d) = checked_cell);

nb::dict to_columns(Topology topology);

/// Throws UsageError if the columns do not fit together.
Topology topology_of(const nb::dict& columns, const Locate& locate = {});

/// A read-only NumPy array that takes over `values`.
template <class T>
nb::object to_array(std::vector<T> values) {
  using Values = std::vector<T>;
  auto held = std::make_unique<Values>(std::move(values));
  const nb::capsule owner(held.get(), [](void* p) noexcept { delete static_cast<Values*>(p); });
  const Values& kept = *held.release();
  return nb::ndarray<nb::numpy, const T>(kept.data(), {kept.size()}, owner).cast();
}

/// Signed, so that differences of counts do not wrap.
inline nb::object to_array(const std::vector<std::uint64_t>& counts) {
  return to_array(std::vector<std::int64_t>(counts.begin(), counts.end()));
}

}  // namespace gofr::python
