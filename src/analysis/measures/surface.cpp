// The distances of neighbours to a surface. No formula gives the volumes of its shells, so they are
// measured with probes: points that are spread evenly over the cell, and counted as neighbours are.
#include <numeric>

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/report/bulk.hpp"
#include "gofr/analysis/report/radial.hpp"
#include "gofr/analysis/results/compatibility.hpp"

namespace gofr {
namespace {

// The bulk takes in the outermost shells until it has this share of the cell.
constexpr double least_share_of_cell = 0.05;
// A region with less than this share of the mean density is a void or a vapour, and no bulk.
constexpr double least_share_in_bulk = 0.1;
// g is divided by a number of probes, so from n of them it comes out too high by one part in n.
constexpr std::uint64_t fewest_probes = 200;
// Around a solute that takes up room, the density makes up at least this share of its lack over a
// quarter of the range.
constexpr double least_recovery = 0.1;

// This tally holds the frames of the runs whose neighbours fill only a part of the room. So small a
// share of them leaves the bulk's density within its margin.
constexpr const char* uneven_frames = "uneven_frames";
constexpr double most_uneven_frames = 2 * most_unevenness;

// With an RDF for each site, these tallies hold the distances to all the sites as one surface.
constexpr const char* pooled_neighbours = "pooled_neighbours";
constexpr const char* pooled_probes = "pooled_probes";
constexpr std::int32_t pooled_shells = 8;

/// Returns the probes that each shell would catch on average. A shell with too few pools them with
/// the shells around it, and takes the share that it would have around a lone atom.
Curve expected_probes(const Frequencies& probes, const Geometry& geometry) {
  const std::int32_t size = geometry.size();
  Counts below(size + 1);
  std::partial_sum(probes.begin(), probes.begin() + size, below.begin() + 1);
  Curve expected(size);
  for (std::int32_t k = 0; k < size; ++k) {
    std::int32_t from = k;
    std::int32_t to = k + 1;
    for (std::int32_t reach = 1; below[to] - below[from] < fewest_probes && to - from < size;
         reach += 1 + reach / 4) {
      from = std::max(k - reach, 0);
      to = std::min(k + 1 + reach, size);
    }
    // A range that has caught no probe at all may still hold a neighbour.
    expected[k] = static_cast<double>(std::max<std::uint64_t>(below[to] - below[from], 1)) *
                  geometry.measure(k) / geometry.measure(from, to);
  }
  return expected;
}

struct ProbedShells {
  /// Each shell's volume, summed over frames, and the volume that one probe stands for.
  Curve volumes;
  double probe_volume = 0;
  /// The density of the neighbours far from the surface.
  double bulk_density = 0;
  /// The bulk starts at r_max, unless little lies beyond that. It is 0 for the whole cell.
  double bulk_start = 0;
};

/// Returns the first of the outermost shells that hold this share of the probes. The last is the
/// one beyond the range.
std::int32_t start_of_outer(const Frequencies& probes, double share) {
  auto from = static_cast<std::int32_t>(probes.size()) - 1;
  const double wanted = share * static_cast<double>(probes.total());
  for (std::uint64_t held = probes[from]; static_cast<double>(held) < wanted;)
    held += probes[--from];
  return from;
}

double share_from(const Frequencies& counts, std::int32_t from) {
  return static_cast<double>(std::reduce(counts.begin() + from, counts.end())) /
         static_cast<double>(counts.total());
}

/// Returns the shell where the bulk of all the sites together starts. There is none if they are
/// spread through the cell, as a solvent's own atoms are, and then they take no room from it.
std::optional<std::int32_t> pooled_start(const RdfSums& sums) {
  const Frequencies& probes = sums.tallies[pooled_probes];
  if (sums.tallies[pooled_neighbours].total() == 0) return std::nullopt;
  const std::int32_t from = start_of_outer(probes, least_share_of_cell);
  const double excess =
      share_from(sums.tallies[pooled_neighbours], from) / share_from(probes, from);
  const bool is_far = 4 * from >= 3 * pooled_shells || from > 2 * start_of_outer(probes, 0.5);
  const bool is_even = excess >= least_share_in_bulk && excess <= 0.5 / least_share_in_bulk;
  return is_far && is_even ? std::optional(from) : std::nullopt;
}

/// `pooled` is the `pooled_start` of the whole run, so that all its blocks are treated alike.
ProbedShells probed_shells(const RdfSums& sums, const Geometry& geometry,
                           std::optional<std::int32_t> pooled) {
  const Frequencies& probes = sums.tallies["probes"];
  const auto all_probes = static_cast<double>(probes.total());
  if (all_probes == 0 || sums.pair_density == 0) return {Curve(geometry.size())};
  // Frames without a surface have no probes, and are in none of these sums.
  const auto atoms = static_cast<double>(sums.sel_atoms);
  const double mean_density = sums.pair_density / static_cast<double>(sums.ref_atoms);
  const double probe_volume = atoms / mean_density / all_probes;
  Curve volumes = expected_probes(probes, geometry);
  for (double& volume : volumes) volume *= probe_volume;

  if (pooled && sums.tallies[pooled_neighbours].total() > 0) {
    return {std::move(volumes), probe_volume,
            mean_density * share_from(sums.tallies[pooled_neighbours], *pooled) /
                share_from(sums.tallies[pooled_probes], *pooled),
            geometry.bins().rmax * *pooled / pooled_shells};
  }
  const std::int32_t from = start_of_outer(probes, least_share_of_cell);
  const auto outer_probes = static_cast<double>(std::reduce(probes.begin() + from, probes.end()));
  const double outer_atoms =
      atoms - static_cast<double>(std::reduce(sums.counts.begin(), sums.counts.begin() + from));
  const double density = outer_atoms / (outer_probes * probe_volume);
  if (density < least_share_in_bulk * mean_density)
    return {std::move(volumes), probe_volume, mean_density, 0};
  return {std::move(volumes), probe_volume, density, geometry.edge(from)};
}

/// Returns each shell's density in units of `unit`, or 0 where it has no volume.
Curve density_over(double unit, const RdfSums& sums, Curve volumes) {
  for (std::size_t k = 0; k < volumes.size(); ++k) {
    volumes[k] *= unit;
    if (volumes[k] > 0) volumes[k] = static_cast<double>(sums.counts[k]) / volumes[k];
  }
  return volumes;
}

/// Returns the excess of neighbours within each shell's upper edge, over the bulk's density.
Curve excess_volume(const RdfSums& sums, const ProbedShells& shells) {
  Curve integral(sums.counts.size());
  if (shells.bulk_density == 0) return integral;
  const Frequencies& probes = sums.tallies["probes"];
  double excess = 0;
  for (std::size_t k = 0; k < integral.size(); ++k) {
    excess += static_cast<double>(sums.counts[k]) / shells.bulk_density -
              static_cast<double>(probes[k]) * shells.probe_volume;
    integral[k] = excess / static_cast<double>(sums.ref_atoms);
  }
  return integral;
}

/// An open axis is no objection here, since the probes measure what the shells really hold.
std::optional<std::string> lack_around_surface(const Result& result, const std::string& sel,
                                               const RdfSums& sums) {
  if (auto lack = lack_in_selection(result.spec, sel, sums)) return lack;
  if (result.spec.each && sums.tallies[pooled_neighbours].total() < sums.sel_atoms)
    return "an earlier release did not measure the bulk of all the sites, so it needs a new run";
  const ProbedShells shells = probed_shells(sums, result.geometry(), pooled_start(sums));
  const Curve found(sums.counts.begin(), sums.counts.end());
  const auto atoms = static_cast<double>(sums.sel_atoms);
  const double beyond = atoms - std::reduce(found.begin(), found.end());
  // The rest of a solute fills a part of the shells around a piece of it, but ever less of them.
  const auto is_solute = [&](double outer, double middle) {
    return result.spec.each || outer - middle > least_recovery * (1 - outer);
  };
  if (auto lack = lack_in_profile({found, shells.volumes, shells.bulk_density,
                                   std::max(beyond, atoms / 20), shells.bulk_start == 0, is_solute},
                                  result.geometry()))
    return lack;
  if (static_cast<double>(sums.tallies[uneven_frames].total()) <=
      most_uneven_frames * static_cast<double>(sums.frames))
    return std::nullopt;
  return "in the first frame, the neighbours fill only a part of the room away from the surface, "
         "as on one side of a wall, so they have no bulk";
}

/// Adds the preferential interaction: the neighbours within each shell's upper edge, less those
/// that the first selection's number there would bring along in the bulk's proportion.
void add_preference(const Subject& subject, Report& report) {
  const Result& result = subject.result;
  const std::size_t per_selection =
      result.rdfs.size() / std::max<std::size_t>(result.spec.sel.size(), 1);
  if (result.spec.sel.size() < 2 || per_selection == 0) return;
  const std::size_t solvent = subject.rdf % per_selection;
  const RdfSums whole = result.total(solvent);
  const std::string& name = result.rdfs[solvent].sel;
  Estimate gamma = missing_curve(subject.sums.counts.size());
  if (report.missing.contains("g") || lack_around_surface(result, name, whole)) {
    report.missing["preference"] = "both it and the first selection need a bulk";
  } else {
    const std::array starts{pooled_start(subject.sums), pooled_start(whole)};
    gamma = subject.estimate_beside(solvent, [&](const RdfSums& own, const RdfSums& other) {
      const double ratio = probed_shells(own, subject.geometry, starts[0]).bulk_density /
                           probed_shells(other, subject.geometry, starts[1]).bulk_density;
      Curve excess = running_mean(own.counts, own.ref_atoms);
      const Curve around = running_mean(other.counts, other.ref_atoms);
      for (std::size_t k = 0; k < excess.size(); ++k) excess[k] -= ratio * around[k];
      return excess;
    });
    if (solvent != subject.rdf) {
      report.findings.lines.push_back(fmt::format(
          "preferential interaction within {:.4g} {}, against {}: {}", *result.spec.rmax,
          subject.unit, quote(name), with_error(gamma.value.back(), gamma.error.back())));
    }
  }
  Plot plot{Shown::on_request, "Preferential interaction", 200, {0}};
  plot.at_edges = true;
  report.add({"preference", "r", {"Γ(r)"}, InTables::never, "", plot}, std::move(gamma));
}

void derive_surface(const Subject& subject, Report& report) {
  const RdfSums& sums = subject.sums;
  const Geometry& geometry = subject.geometry;
  const std::optional<std::int32_t> pooled = pooled_start(sums);
  const ProbedShells shells = probed_shells(sums, geometry, pooled);
  Radial radial{.density = density_over(1, sums, shells.volumes), .tells_integrals = true};
  radial.lack =
      sums.pair_density > 0
          ? lack_around_surface(subject.result, subject.result.rdfs[subject.rdf].sel, sums)
          : no_pairs;
  if (radial.lack) {
    report.missing["g"] = *radial.lack;
  } else {
    radial.cell_corrected = true;
    radial.g = subject.estimate([&](const RdfSums& some) {
      ProbedShells own = probed_shells(some, geometry, pooled);
      return density_over(own.bulk_density, some, std::move(own.volumes));
    });
    radial.kb = subject.estimate([&](const RdfSums& some) {
      return excess_volume(some, probed_shells(some, geometry, pooled));
    });
  }
  Curve ideal{0};
  ideal.reserve(shells.volumes.size() + 1);
  for (const double volume : shells.volumes)
    ideal.push_back(ideal.back() + volume * shells.bulk_density);
  // The peak is sought in the density, since g may be missing.
  radial.shell = {[&](std::int32_t from, std::int32_t to) { return ideal[to] - ideal[from]; },
                  radial.density};
  add_radial(subject, std::move(radial), report);

  const bool has_bulk = !report.missing.contains("g");
  report.add({.name = "bulk.density", .column = "bulk_density"},
             has_bulk ? shells.bulk_density : NAN);
  // `from` is a keyword in Python, so this number has a second name.
  for (const char* name : {"bulk.from", "bulk.start"})
    report.add({name}, has_bulk ? shells.bulk_start : 0);
  report.findings.atoms.replace(0, report.findings.atoms.find(" and"), "a surface");
  if (!has_bulk) return;
  report.comments.emplace_back(
      "bulk", fmt::format("density {}, from r = {:.12g}", shells.bulk_density, shells.bulk_start));
  report.findings.lines.push_back(
      fmt::format("g is over the density beyond {:.4g} {}, {:.4g} per {}", shells.bulk_start,
                  subject.unit, shells.bulk_density, subject.volume_unit()));
}

class SurfaceMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.surface; }

  void check(const Spec& spec) const override {
    const auto refuse = [](const Message& other, const char* reason) {
      throw UsageError(compose("{} takes no {}, since {}", option("surface"), other, reason));
    };
    const char* no_pairs = "its g is of distances to a surface, and not of pairs";
    if (spec.weights) refuse(option("weights"), no_pairs);
    if (spec.with_implied().structure_factor) refuse(option("structure_factor"), no_pairs);
    if (spec.norm != Normalisation::pairs) refuse(option("norm"), no_pairs);
    if (spec.all_images) refuse(option("all_images"), "only the nearest image of all counts");
    if (!spec.partials) return;
    throw UsageError(compose("{} takes no {}, since all of {} is one surface; repeat {} instead",
                             option("surface"), option("partials"), option("ref"), option("sel")));
  }

  [[nodiscard]] std::optional<Question> question(const Spec& spec) const override {
    return NearestCentres{spec.plane};
  }

  // Without any centre, a frame's neighbours have no distance, and are not counted.
  void add(const Term& term, RdfSums& sums) const override {
    const auto& [spec, geometry, batch, place, answer] = term;
    for (std::size_t k = 0; k < std::min(answer[0].size(), sums.counts.size()); ++k)
      sums.counts[k] += answer[0][k];
    sums.tallies["probes"] += answer[1];
    if (place.is_uneven) sums.tallies[uneven_frames].add(0, batch.frames.size());
    for (std::size_t f = 0; f < batch.frames.size(); ++f) {
      const std::uint64_t centres = batch.atoms(f, place.ref) > 0 ? 1 : 0;
      const std::uint64_t sel = centres * batch.atoms(f, place.sel);
      sums.add_frame(centres, sel, sel, geometry.measure(batch.frames[f].shape.cell));
    }
  }

  [[nodiscard]] Texts tally_names() const override { return {"probes", uneven_frames}; }

  [[nodiscard]] std::optional<std::string> damage(const Result& result,
                                                  const RdfSums& sums) const override {
    const Frequencies& probes = sums.tallies["probes"];
    if (std::ssize(probes) == result.geometry().size() + 1) return std::nullopt;
    if (probes.empty() && sums.ref_atoms == 0) return std::nullopt;
    return "one count of probes for each bin, and one more";
  }

  void derive(const Subject& subject, Report& report) const override {
    derive_surface(subject, report);
    add_preference(subject, report);
  }

  void warn_of(const Result& result, const Warn& warn) const override {
    if (earlier_rule(result)) {
      warn(compose(
          "an earlier release made this result, and let {} shrink the surface to its centres "
          "of mass; count it again",
          option("com")));
    }
    warn_of_energy_unit(result, warn);
    warn_of_lack_of_bulk(result, lack_around_surface, "g", warn);
  }

  [[nodiscard]] Counting counting(const Spec& /*spec*/) const override {
    return {"distances: to the surface", "nearest distances"};
  }
};

/// The rest of a solute is no bulk for one of its sites, so this counts what lies far from them
/// all.
class PooledBulkMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.surface && spec.each; }

  [[nodiscard]] std::optional<Question> question(const Spec& spec) const override {
    return NearestCentres{spec.plane};
  }

  [[nodiscard]] std::int32_t pooled_bins() const override { return pooled_shells; }

  void add(const Term& term, RdfSums& sums) const override {
    sums.tallies[pooled_neighbours] += term.answer[0];
    sums.tallies[pooled_probes] += term.answer[1];
  }

  [[nodiscard]] Texts tally_names() const override { return {pooled_neighbours, pooled_probes}; }

  [[nodiscard]] std::optional<std::string> damage(const Result& /*result*/,
                                                  const RdfSums& sums) const override {
    const Frequencies& neighbours = sums.tallies[pooled_neighbours];
    const Frequencies& probes = sums.tallies[pooled_probes];
    if (neighbours.total() == 0 || (std::ssize(neighbours) == pooled_shells + 1 &&
                                    probes.size() == neighbours.size() && probes.total() > 0))
      return std::nullopt;
    return "the neighbours and probes of all the sites together";
  }

  void derive(const Subject& /*subject*/, Report& /*report*/) const override {}
};

}  // namespace

const Measure& pooled_bulk_measure = PooledBulkMeasure();
const Measure& surface_measure = SurfaceMeasure();

}  // namespace gofr
