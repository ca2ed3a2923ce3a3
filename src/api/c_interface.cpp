#include "arguments.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/gofr.h"
#include "gofr/output/writers.hpp"
#include "quantities.hpp"

struct gofr_rdf : gofr::RdfState {
  using RdfState::RdfState;

  /// What the caller was last given a pointer to.
  gofr::Curve values;
  mutable std::string text;
};

namespace gofr::api {
namespace {

thread_local std::string last_message;

gofr_status status_of(const std::function<void()>& action) {
  const auto fail = [](gofr_status status, const Error& error) {
    last_message = error.message().spelled(spell_text);
    return status;
  };
  try {
    action();
    return GOFR_OK;
  } catch (const UsageError& error) {
    return fail(GOFR_USAGE_ERROR, error);
  } catch (const NoDeviceError& error) {
    return fail(GOFR_NO_DEVICE, error);
  } catch (const Error& error) {
    return fail(GOFR_ERROR, error);
  } catch (const std::bad_alloc&) {
    last_message = "out of memory";
  } catch (const std::exception& error) {
    last_message = error.what();
  }
  return GOFR_ERROR;
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw UsageError("{} is a null pointer", name);
  return pointer;
}

RdfState& state_of(gofr_rdf* rdf) {
  if (rdf == nullptr) throw UsageError("the RDF has not been made, or has been destroyed");
  return *rdf;
}

Texts texts_of(const char* const* list) {
  Texts texts;
  for (; list != nullptr && *list != nullptr; ++list) texts.emplace_back(*list);
  return texts;
}

Topology topology_of(const gofr_topology& given) {
  const auto column = [&]<class T>(const T* values) {
    return std::vector<T>(values, values + (values == nullptr ? 0 : given.atoms));
  };
  Topology topology{.atoms = given.atoms,
                    .masses = column(given.masses),
                    .residues = column(given.residues),
                    .molecules = column(given.molecules),
                    .has_bonds = given.bonds > 0};
  topology.types = transformed(column(given.types), [](int type) { return std::to_string(type); });
  for (std::size_t k = 0; k < given.bonds; ++k) {
    const std::int32_t* pair = required(given.bonded_atoms, "bonded_atoms") + 2 * k;
    topology.bonds.push_back({pair[0], pair[1]});
  }
  topology = from_columns(std::move(topology));
  complete(topology);
  return topology;
}

FrameSet set_of(const gofr_positions& given) {
  const bool is_double = given.doubles != nullptr;
  if (is_double && given.floats != nullptr) {
    throw UsageError("positions are either doubles or floats, so leave one of the two NULL");
  }
  PositionArray array{is_double ? static_cast<const void*>(given.doubles) : given.floats, is_double,
                      given.atoms};
  if (given.by_atom != 0) array.by_atom = given.by_atom;
  if (given.by_axis != 0) array.by_axis = given.by_axis;
  return make_set(array, std::max<std::size_t>(given.frames, 1),
                  given.by_frame != 0 ? std::optional(given.by_frame) : std::nullopt);
}

Cell cell_of(const gofr_cell& given) {
  const auto row = [&](int i) {
    return Vec3d{given.vectors[i][0], given.vectors[i][1], given.vectors[i][2]};
  };
  return {{row(0), row(1), row(2)}, {!given.open[0], !given.open[1], !given.open[2]}};
}

template <class Make>
gofr_status create(gofr_rdf** rdf, const Make& argument) {
  return status_of([&] {
    *required(rdf, "the place for the RDF") = nullptr;
    *rdf = new gofr_rdf(argument());
  });
}

}  // namespace
}  // namespace gofr::api

using namespace gofr;
using namespace gofr::api;

int gofr_version() {
  return GOFR_VERSION;
}

const char* gofr_message() {
  return last_message.c_str();
}

gofr_status gofr_create(double rmax, int64_t bins, const char* const* options,
                        const gofr_topology* topology, gofr_rdf** rdf) {
  return create(rdf, [&] {
    Job job{.spec = {.rmax = rmax}};
    if (topology != nullptr) job.columns = topology_of(*topology);
    set_options(job, texts_of(options));
    if (bins != 0 || !(job.spec.bins || job.spec.bin_width)) job.spec.bins = bins;
    return job;
  });
}

gofr_status gofr_from_files(const char* const* files, const char* const* options, gofr_rdf** rdf) {
  return create(rdf, [&] {
    const Texts paths = texts_of(files);
    if (paths.empty()) throw UsageError("there is no trajectory: the list of files is empty");
    Job job{.files = {paths.begin(), paths.end()}};
    set_options(job, texts_of(options));
    return job;
  });
}

gofr_status gofr_load(const char* path, gofr_rdf** rdf) {
  return create(rdf, [&] { return std::filesystem::path(required(path, "path")); });
}

void gofr_destroy(gofr_rdf* rdf) {
  delete rdf;
}

gofr_status gofr_accumulate(gofr_rdf* rdf, const gofr_positions* atoms,
                            const gofr_positions* others, const gofr_cell* cells,
                            size_t cell_count) {
  return status_of([&] {
    std::vector sets{set_of(*required(atoms, "atoms"))};
    if (others != nullptr) sets.push_back(set_of(*others));
    check_apart(sets);
    std::vector each = transformed(std::span(required(cells, "cells"), cell_count), cell_of);
    state_of(rdf).add(std::move(sets), std::move(each));
  });
}

gofr_status gofr_merge(gofr_rdf* rdf, gofr_rdf* other) {
  return status_of([&] { state_of(rdf).merge(state_of(other)); });
}

gofr_status gofr_reset(gofr_rdf* rdf) {
  return status_of([&] { state_of(rdf).reset(); });
}

gofr_status gofr_frames(gofr_rdf* rdf, size_t* frames) {
  return status_of([&] { *required(frames, "frames") = state_of(rdf).frames(); });
}

gofr_status gofr_size(gofr_rdf* rdf, size_t* size) {
  return status_of([&] { *required(size, "size") = state_of(rdf).result().rdfs.size(); });
}

gofr_status gofr_column(gofr_rdf* rdf, const char* name, size_t index, const double** values,
                        size_t* count) {
  return status_of([&] {
    rdf->values = column_named(state_of(rdf).result(), index, required(name, "name"));
    *required(values, "values") = rdf->values.data();
    *required(count, "count") = rdf->values.size();
  });
}

gofr_status gofr_value(gofr_rdf* rdf, const char* name, size_t index, double* value) {
  return status_of([&] {
    *required(value, "value") = value_named(state_of(rdf).result(), index, required(name, "name"));
  });
}

gofr_status gofr_label(gofr_rdf* rdf, const char* name, size_t index, const char** text) {
  return status_of([&] {
    rdf->text = label_named(state_of(rdf).result(), index, required(name, "name"));
    *required(text, "text") = rdf->text.c_str();
  });
}

const char* gofr_warning(const gofr_rdf* rdf, size_t index) {
  const char* text = nullptr;
  status_of([&] {
    const std::vector<Message> all = warnings_and_notes(required(rdf, "rdf")->result());
    if (index < all.size()) text = (rdf->text = all[index].spelled(spell_text)).c_str();
  });
  return text;
}

gofr_status gofr_save(gofr_rdf* rdf, const char* path) {
  return status_of(
      [&] { save(state_of(rdf).result(), std::array{output_for(required(path, "path"))}); });
}
