#include "gofr/gofr.hpp"

#include "gofr/curves/curves.hpp"
#include "gofr/formats/formats.hpp"
#include "gofr/output/writers.hpp"
#include "gofr/rdf/accumulator.hpp"
#include "gofr/runtime/registry.hpp"
#include "gofr/trajectory/array_trajectory.hpp"

namespace gofr {
namespace {

Spec spec_of(double rmax, std::int64_t bins, const RDF::Options& o) {
  Spec spec{.sel = o.sel,
            .rmin = o.rmin,
            .rmax = rmax,
            .bins = bins,
            .all_images = o.all_images,
            .norm = o.norm == RDF::Norm::product ? Normalisation::product : Normalisation::pairs,
            .structure_factor = o.structure_factor,
            .surface = o.surface,
            .lorch = o.lorch};
  if (o.blocks > 0) spec.blocks = o.blocks;
  if (o.windows > 0) spec.windows = o.windows;
  if (o.cutoff != 0) spec.cutoff = o.cutoff;
  if (o.temperature != 0) spec.temperature = o.temperature;
  if (o.qmax != 0) spec.qmax = o.qmax;
  for (const auto& [name, text] : {std::pair{"ref", o.ref},
                                   {"partials", o.partials},
                                   {"exclude", o.exclude},
                                   {"com", o.com},
                                   {"com_weights", o.com_weights},
                                   {"types", o.types},
                                   {"plane", o.plane},
                                   {"each", o.each},
                                   {"weights", o.weights},
                                   {"isotopes", o.isotopes}}) {
    if (!text.empty()) find_option(spec.options(), name).set(text);
  }
  return spec;
}

Execution execution_of(const RDF::Options& o) {
  if (o.threads < 0) throw UsageError("the number of threads cannot be negative");
  if (std::ranges::any_of(o.devices, [](int device) { return device < 0; })) {
    throw UsageError("devices are numbered from 0");
  }
  return {.backend = o.backend, .threads = o.threads, .devices = o.devices};
}

Atoms atoms_of(const RDF::Options& o) {
  if (const auto* path = std::get_if<std::string>(&o.topology))
    return {read_topology(*path), {}, true};
  const auto* t = std::get_if<RDF::Topology>(&o.topology);
  if (t == nullptr) return {};
  return {from_columns({.names = t->names,
                        .types = t->types,
                        .elements = t->elements,
                        .masses = t->masses,
                        .residue_names = t->residue_names,
                        .residues = t->residues,
                        .molecules = t->molecules,
                        .bonds = t->bonds,
                        .has_bonds = !t->bonds.empty()}),
          {},
          true};
}

template <class T>
PositionArray one_frame(const T* xyz, std::size_t atoms) {
  if (xyz == nullptr && atoms > 0) {
    throw UsageError(fmt::format("the positions of {} atoms are a null pointer", atoms));
  }
  return {xyz, std::is_same_v<T, double>, atoms};
}

}  // namespace

class RDF::State {
 public:
  State(double rmax, std::int64_t bins, const Options& options)
      : accumulator(spec_of(rmax, bins, options), execution_of(options), {atoms_of(options)},
                    warn) {}

  void add(const PositionArray& atoms, const std::optional<PositionArray>& others,
           const RDF::Cell& cell, int device = host_device) {
    if (device < host_device) throw UsageError("devices are numbered from 0");
    if (others && others->data == atoms.data && std::min(others->atoms, atoms.atoms) > 0) {
      throw UsageError("both sets are the same atoms; for a set against itself, give it once");
    }
    const auto row = [&](std::size_t i) {
      return Vec3d{cell.vectors[i][0], cell.vectors[i][1], cell.vectors[i][2]};
    };
    std::vector sets{atoms};
    if (others) sets.push_back(*others);
    for (PositionArray& set : sets) set.device = device;
    ArrayTrajectory one(sets, {gofr::Cell{{row(0), row(1), row(2)}, cell.periodic}},
                        all_backends().back().download);
    accumulator.accumulate(one.frames(), {.warning = warn});
  }

  [[nodiscard]] const Result& with(std::size_t rdf) const {
    if (rdf < result.rdfs.size()) return result;
    throw UsageError(
        compose("there is no RDF {} among the {}, which count from 0", rdf, result.rdfs.size()));
  }

  std::vector<std::string> warnings;
  Warn warn = [this](const Message& message) { warnings.push_back(message.spelled()); };
  Accumulator accumulator;
  const Result& result = accumulator.state();
};

RDF::Cell RDF::Cell::from_lengths(double a, double b, double c, double alpha, double beta,
                                  double gamma) {
  const auto [u, v, w] = checked_cell({a, b, c}, {alpha, beta, gamma}).vectors;
  return {{{{u.x, u.y, u.z}, {v.x, v.y, v.z}, {w.x, w.y, w.z}}}};
}

RDF::RDF(double rmax, std::int64_t bins) : RDF(rmax, bins, Options{}) {}
RDF::RDF(double rmax, std::int64_t bins, const Options& options)
    : state_(std::make_unique<State>(rmax, bins, options)) {}
RDF::RDF(RDF&& other) noexcept = default;
RDF& RDF::operator=(RDF&& other) noexcept = default;
RDF::~RDF() = default;

void RDF::accumulate(const float* xyz, std::size_t atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), std::nullopt, cell);
}

void RDF::accumulate(const double* xyz, std::size_t atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), std::nullopt, cell);
}

void RDF::accumulate(const float* xyz, std::size_t atoms, const float* other_xyz,
                     std::size_t other_atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), one_frame(other_xyz, other_atoms), cell);
}

void RDF::accumulate(const double* xyz, std::size_t atoms, const double* other_xyz,
                     std::size_t other_atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), one_frame(other_xyz, other_atoms), cell);
}

void RDF::accumulate_on(int device, const float* xyz, std::size_t atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), std::nullopt, cell, device);
}

void RDF::accumulate_on(int device, const float* xyz, std::size_t atoms, const float* other_xyz,
                        std::size_t other_atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), one_frame(other_xyz, other_atoms), cell, device);
}

void RDF::accumulate_on(int device, const double* xyz, std::size_t atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), std::nullopt, cell, device);
}

void RDF::accumulate_on(int device, const double* xyz, std::size_t atoms, const double* other_xyz,
                        std::size_t other_atoms, const Cell& cell) {
  state_->add(one_frame(xyz, atoms), one_frame(other_xyz, other_atoms), cell, device);
}

std::vector<double> RDF::r() const {
  return state_->result.geometry().centres();
}

std::vector<double> RDF::edges() const {
  return state_->result.geometry().edges();
}

std::vector<double> RDF::g() const {
  const Geometry geometry = state_->result.geometry();
  return geometry.reported(pair_correlation(state_->result.total(), geometry));
}

std::vector<double> RDF::g_error() const {
  return column("g_error");
}

std::vector<double> RDF::n() const {
  return state_->result.geometry().reported(coordination(state_->result.total()));
}

std::vector<std::uint64_t> RDF::counts() const {
  return state_->result.geometry().reported(state_->result.total().counts);
}

std::size_t RDF::frames() const {
  return state_->result.frames();
}

std::size_t RDF::size() const {
  return state_->result.rdfs.size();
}

std::string RDF::label(const std::string& name, std::size_t rdf) const {
  for (const auto& [known, text] : state_->with(rdf).rdfs[rdf].all()) {
    if (known == name) return text;
  }
  throw UsageError(compose("there is no label '{}'", name));
}

std::vector<double> RDF::column(const std::string& name, std::size_t rdf) const {
  const Geometry geometry = state_->with(rdf).geometry();
  if (name == "r") return r();
  if (name == "q") return wave_numbers(geometry);
  for (const Column& column :
       columns_of(derive_curves(state_->accumulator.result(), rdf), geometry)) {
    if (column.name != name) continue;
    return std::visit([](const auto& all) { return Curve(all.begin(), all.end()); }, column.values);
  }
  throw UsageError(compose("there is no column '{}' with these options", name));
}

std::vector<std::string> RDF::warnings() const {
  return state_->warnings;
}

std::string RDF::backend() const {
  return state_->result.effort.backend;
}

std::string RDF::device() const {
  return state_->result.effort.device;
}

void RDF::save(const std::string& path) const {
  gofr::save(state_->accumulator.result(), std::array{output_for(path)});
}

}  // namespace gofr
