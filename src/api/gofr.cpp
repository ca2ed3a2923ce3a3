#include "gofr/gofr.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gofr/analysis/curves.hpp"
#include "gofr/analysis/rdf.hpp"
#include "gofr/core/error.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/io/array_trajectory.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

Rdf make_rdf(double rmax, std::int64_t bins, const RDF::Options& options) {
  if (!options.backend.empty()) find_backend(options.backend);
  if (options.threads < 0) throw UsageError("the number of threads cannot be negative");
  if (std::ranges::any_of(options.devices, [](int device) { return device < 0; })) {
    throw UsageError("devices are numbered from 0");
  }
  return Rdf(Bins::with_count(rmax, bins),
             options.norm == RDF::Norm::product ? Normalisation::product : Normalisation::pairs,
             {.backend = options.backend, .threads = options.threads, .devices = options.devices},
             options.all_images);
}

template <class T>
PositionArray one_frame(const T* xyz, std::size_t atoms) {
  if (xyz == nullptr && atoms > 0) {
    throw UsageError(fmt::format("the positions of {} atoms are a null pointer", atoms));
  }
  return {xyz, atoms};
}

}  // namespace

class RDF::State : public Rdf {
 public:
  explicit State(Rdf rdf) : Rdf(std::move(rdf)) {}

  void add(const PositionArray& atoms, const std::optional<PositionArray>& others,
           const RDF::Cell& cell) {
    if (others && others->data == atoms.data && std::min(others->atoms, atoms.atoms) > 0) {
      throw UsageError("both sets are the same atoms; for a set against itself, give it once");
    }
    const auto row = [&](std::size_t i) {
      return Vec3d{cell.vectors[i][0], cell.vectors[i][1], cell.vectors[i][2]};
    };
    ArrayTrajectory one(atoms, others, {gofr::Cell{{row(0), row(1), row(2)}, cell.periodic}});
    accumulate(one);
  }
};

RDF::Cell RDF::Cell::from_lengths(double a, double b, double c, double alpha, double beta,
                                  double gamma) {
  const auto [u, v, w] = checked_cell({a, b, c}, {alpha, beta, gamma}).vectors;
  return {{{{u.x, u.y, u.z}, {v.x, v.y, v.z}, {w.x, w.y, w.z}}}};
}

RDF::RDF(double rmax, std::int64_t bins) : RDF(rmax, bins, Options{}) {}
RDF::RDF(double rmax, std::int64_t bins, const Options& options)
    : state_(std::make_unique<State>(make_rdf(rmax, bins, options))) {}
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

std::vector<double> RDF::r() const {
  return bin_centres(state_->result().bins);
}

std::vector<double> RDF::edges() const {
  return bin_edges(state_->result().bins);
}

std::vector<double> RDF::g() const {
  return pair_correlation(state_->result().total(), state_->result().bins);
}

std::vector<double> RDF::g_error() const {
  return derive_curves(state_->result(), 0).g.error;
}

std::vector<double> RDF::n() const {
  return coordination(state_->result().total());
}

std::vector<std::uint64_t> RDF::counts() const {
  return state_->result().total().counts;
}

std::size_t RDF::frames() const {
  return state_->result().frames();
}

std::string RDF::backend() const {
  return state_->result().backend;
}

std::string RDF::device() const {
  return state_->result().device;
}

void RDF::save(const std::string& path) const {
  gofr::save(state_->result(), std::array{output_for(path)});
}

}  // namespace gofr
