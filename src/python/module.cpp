// The module gofr._core. Options arrive as the command line's arguments, so one parser serves both.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <tbb/global_control.h>

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/harness/registry.hpp"
#include "results.hpp"
#include "watch.hpp"

namespace gofr::python {
namespace {

namespace nb = nanobind;

using Arguments = std::vector<nb::bytes>;
/// float32 or float64, by frame, atom and axis.
using Positions = nb::ndarray<nb::ro, nb::shape<-1, -1, 3>, nb::device::cpu>;
/// For each cell, three vectors, or three lengths and three angles.
using Cells = nb::ndarray<const double, nb::shape<-1, -1, 3>, nb::device::cpu>;

Job parse_job(const Arguments& arguments) {
  std::vector<std::string> words{"TRAJECTORY"};
  for (const nb::bytes& argument : arguments) words.push_back(to_string(argument));
  auto command = std::get<cli::RdfCommand>(cli::parse(words));
  Execution& execution = command.job.execution;
  if (!execution.backend.empty()) find_backend(execution.backend);
  if (command.all_devices) execution.devices = cli::every_device(execution.backend);
  return command.job;
}

Cell cell_at(const Cells& cells, std::size_t i) {
  const auto row = [&](int j) { return Vec3d{cells(i, j, 0), cells(i, j, 1), cells(i, j, 2)}; };
  return cells.shape(1) == 2 ? checked_cell(row(0), row(1)) : Cell{{row(0), row(1), row(2)}};
}

PositionArray view_of(const Positions& positions) {
  PositionArray view{static_cast<const float*>(positions.data()),
                     positions.shape(1),
                     {positions.stride(0), positions.stride(1), positions.stride(2)}};
  if (positions.dtype() == nb::dtype<double>()) {
    view.data = static_cast<const double*>(positions.data());
  }
  return view;
}

Result compute_files(std::vector<std::filesystem::path> files, const Arguments& arguments,
                     const std::optional<Cells>& cell, nb::handle progress, nb::handle warn) {
  Job job = parse_job(arguments);
  job.files = std::move(files);
  if (cell) job.cell = cell_at(*cell, 0);
  Result result;
  watch([&](const JobCallbacks& callbacks) { result = compute(job, callbacks); }, progress, warn);
  return result;
}

/// An Rdf to which a call adds all of its frames or none.
class Accumulator {
 public:
  explicit Accumulator(const Arguments& arguments) : Accumulator(parse_job(arguments)) {}

  void accumulate(const Positions& positions, const std::optional<Positions>& others,
                  const Cells& cells, Periodicity periodic, nb::handle progress, nb::handle warn) {
    std::vector<Cell> each;
    for (std::size_t i = 0; i < cells.shape(0); ++i) {
      each.emplace_back(cell_at(cells, i)).periodic = periodic;
    }
    if (each.size() == 1) each.resize(positions.shape(0), Cell(each.front()));
    ArrayTrajectory arrays(view_of(positions),
                           others ? std::optional(view_of(*others)) : std::nullopt,
                           std::move(each));
    const Result before = result();
    try {
      watch([&](const JobCallbacks& callbacks) { rdf_.accumulate(arrays, callbacks); }, progress,
            warn);
    } catch (const std::exception&) {
      restart(before);
      throw;
    }
  }

  /// Goes on from `earlier`, and has no backend until the next frame.
  void restart(const Result& earlier) { rdf_ = Rdf(earlier, execution_); }

  [[nodiscard]] const Result& result() const { return rdf_.result(); }

 private:
  explicit Accumulator(const Job& job)
      : execution_(job.execution),
        rdf_(job.bins
                 ? Bins::with_count(job.rmax.value(), *job.bins)
                 : Bins::with_width(job.rmax.value(), job.bin_width.value_or(default_bin_width)),
             job.analysis.normalisation, execution_, job.analysis.all_images) {}

  Execution execution_;
  Rdf rdf_;
};

std::vector<std::string> devices_of(const BackendEntry& entry) {
  try {
    return entry.devices();
  } catch (const NoDeviceError&) {
    return {};
  }
}

nb::dict backends() {
  nb::dict found;
  for (const BackendEntry& entry : all_backends()) {
    found[std::string(entry.name).c_str()] = devices_of(entry);
  }
  return found;
}

/// Joins oneTBB's workers, unless some part of the process still needs them.
void stop_threads() {
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  tbb::finalize(scheduler, std::nothrow);
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  const auto raise = [](const char* kind, const std::exception& error) {
    const nb::module_ errors = nb::module_::import_("gofr._errors");
    const nb::object message = errors.attr("reworded")(to_bytes(error.what()));
    PyErr_SetObject(errors.attr(kind).ptr(), message.ptr());
  };
  try {
    std::rethrow_exception(failure);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const NoDeviceError& error) {
    raise("NoDeviceError", error);
  } catch (const VerificationError& error) {
    raise("VerificationError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

}  // namespace
}  // namespace gofr::python

NB_MODULE(_core, module) {
  using namespace gofr;
  using namespace gofr::python;
  using namespace nanobind::literals;

  // A daemon thread or a traceback may rightly hold objects until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = std::string(build_info().version);
  bind_results(module);
  nb::class_<Accumulator>(module, "Accumulator")
      .def(nb::init<const Arguments&>())
      .def("accumulate", &Accumulator::accumulate, "positions"_a, "others"_a.none(), "cells"_a,
           "periodic"_a, "progress"_a, "warn"_a)
      .def("restart", &Accumulator::restart)
      .def("result", &Accumulator::result, nb::rv_policy::copy)
      .def("counts", [](const Accumulator& a) { return counts_array(a.result().total().counts); });
  module.def("compute", compute_files, "files"_a, "arguments"_a, "cell"_a.none(), "progress"_a,
             "warn"_a);
  module.def("allows",
             [](const Cells& cell, double rmax) { return cell_at(cell, 0).allows(rmax); });
  module.def("backends", backends);
  module.def("stop_threads", stop_threads);
}
