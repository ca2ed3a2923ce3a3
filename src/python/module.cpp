// The module gofr._core.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <tbb/global_control.h>

#include "bindings.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/input/formats/formats.hpp"
#include "gofr/job/option_table.hpp"
#include "gofr/job/rdf_state.hpp"

namespace gofr::python {
namespace {

/// Each option's values, which are bool, int, float or bytes.
using Keywords = std::map<std::string, nb::list>;
/// By atom and axis, or by frame, atom and axis; on the host or on a GPU.
using Positions = nb::ndarray<nb::ro>;
/// The atoms of each group, by its name.
using Groups = std::map<std::string, std::vector<std::int32_t>>;

Job job_of(const Keywords& keywords, const std::optional<nb::dict>& columns) {
  Job job;
  for (const Option& each : all_options(job)) {
    if (!keywords.contains(each.name)) continue;
    for (const nb::handle item : keywords.at(each.name)) each.set(value_of(item));
  }
  if (columns) job.columns = topology_of(*columns);
  return job;
}

/// Gives each option's form, its help, and whether it repeats.
nb::dict option_table() {
  Job job;
  nb::dict table;
  for (const Option& each : all_options(job)) {
    table[each.name.c_str()] = nb::make_tuple(each.form, each.help, each.repeats);
  }
  return table;
}

FrameSet view_of(const Positions& positions) {
  const bool is_double = positions.dtype() == nb::dtype<double>();
  if (!is_double && positions.dtype() != nb::dtype<float>()) {
    throw nb::type_error("positions on a GPU must be float32 or float64");
  }
  const std::size_t atom = positions.ndim() - 2;
  const bool on_host = positions.device_type() == nb::device::cpu::value;
  const std::size_t frames = atom > 0 ? positions.shape(0) : 1;
  return {{positions.data(), is_double, positions.shape(atom), frames > 1 ? positions.stride(0) : 0,
           positions.stride(atom), positions.stride(atom + 1),
           on_host ? host_device : positions.device_id()},
          frames};
}

/// `trajectory` is a list of files, or a gofr._in_memory.Frames.
Result compute_job(nb::handle trajectory, const Keywords& keywords,
                   const std::optional<Cells>& cell, const std::optional<nb::dict>& columns,
                   const Groups& groups, nb::handle progress) {
  Job job = job_of(keywords, columns);
  if (nb::isinstance<nb::list>(trajectory)) {
    job.files = nb::cast<std::vector<std::filesystem::path>>(trajectory);
  } else {
    job.in_memory = in_memory_trajectory(trajectory);
  }
  if (cell) job.cell = cell_at(*cell, 0);
  for (const auto& [name, atoms] : groups) job.groups.push_back({name, atoms});
  Result result;
  run_in_background([&](const JobCallbacks& callbacks) { result = compute(job, callbacks); },
                    progress);
  return result;
}

void construct(RdfState* place, const Keywords& keywords, const std::optional<nb::dict>& columns,
               bool warns) {
  new (place) RdfState(job_of(keywords, columns), warns ? warn_in_python : [](const Message&) {});
}

void accumulate(RdfState& state, const std::vector<Positions>& sets, const Cells& cells,
                Periodicity periodic, nb::handle progress) {
  std::vector<Cell> each;
  for (std::size_t i = 0; i < cells.shape(0); ++i) {
    each.emplace_back(cell_at(cells, i)).periodic = periodic;
  }
  state.add(transformed(sets, view_of), std::move(each),
            [&](const auto& count) { run_in_background(count, progress); });
}

/// Takes one frame of a periodic cell without Python's checks, if it is plain and can wait. The
/// cell is 3 lengths, those and 3 angles, or 3 × 3 vectors. Anything else is left to `accumulate`.
bool add_quickly(RdfState& state, nb::handle positions, nb::handle cell) try {
  using Row = std::array<double, 3>;
  nb::ndarray<nb::ro, nb::shape<-1, 3>> frame;
  if (!nb::try_cast(positions, frame, false) ||
      (frame.dtype() != nb::dtype<float>() && frame.dtype() != nb::dtype<double>())) {
    return false;
  }
  std::vector<double> v;
  std::array<Row, 3> rows{};
  Cell made;
  if (nb::try_cast(cell, rows)) {
    const auto vector = [](const Row& row) { return Vec3d{row[0], row[1], row[2]}; };
    made.vectors = {vector(rows[0]), vector(rows[1]), vector(rows[2])};
  } else if (nb::try_cast(cell, v) && (v.size() == 3 || v.size() == 6)) {
    v.resize(6, 90);
    made = checked_cell({v[0], v[1], v[2]}, {v[3], v[4], v[5]});
  } else {
    return false;
  }
  const FrameSet set = view_of(Positions(frame));
  return state.add_quickly({&set, 1}, made);
} catch (const Error&) {
  return false;
}

nb::dict backends() {
  nb::dict found;
  for (const BackendEntry& entry : all_backends()) {
    try {
      found[std::string(entry.name).c_str()] = entry.devices();
    } catch (const NoDeviceError&) {
      found[std::string(entry.name).c_str()] = nb::list();
    }
  }
  return found;
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  const auto raise = [](const char* kind, const Error& error) {
    const nb::object type = nb::module_::import_("gofr._errors").attr(kind);
    PyErr_SetObject(type.ptr(), to_text(error.message()).ptr());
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

/// Joins oneTBB's workers, unless some part of the process still needs them.
void stop_threads() {
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  tbb::finalize(scheduler, std::nothrow);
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
  bind_sites(module);
  nb::class_<RdfState>(module, "RdfState")
      .def("__init__", construct, "keywords"_a, "columns"_a.none(), "warns"_a)
      .def("accumulate", accumulate)
      .def("add_quickly", add_quickly, "positions"_a, "cell"_a.none())
      .def("restore", &RdfState::restore)
      .def("result", &RdfState::sum)
      .def("state", &RdfState::state, nb::rv_policy::copy)
      .def("counts_from_0", [](const RdfState& a) { return to_array(a.state().total().counts); });
  module.def("compute", compute_job, "trajectory"_a, "keywords"_a, "cell"_a.none(),
             "columns"_a.none(), "groups"_a, "progress"_a);
  module.def("read_columns",
             [](const std::filesystem::path& path) { return to_columns(read_topology(path)); });
  module.def("symmetry_of", [](const std::filesystem::path& path) -> std::optional<std::string> {
    for (const Caveat& caveat : open_part(path)->caveats()) {
      if (caveat.kind == Caveat::Kind::symmetry) return Message(caveat.text).spelled();
    }
    return std::nullopt;
  });
  module.def("allows",
             [](const Cells& cell, double rmax) { return cell_at(cell, 0).allows(rmax); });
  module.def("option_table", option_table);
  module.def("spell", spell_keyword);
  module.def("backends", backends);
  module.def("stop_threads", stop_threads);
}
