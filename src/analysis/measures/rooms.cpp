#include "gofr/analysis/measures/rooms.hpp"

#include "gofr/analysis/measures/pairs.hpp"
#include "gofr/analysis/report/bulk.hpp"
#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/input/selection/selection.hpp"

namespace gofr {
namespace {

/// Returns the share of the pairs for each unit of length. Those out of range count in its norm.
Curve pair_shares(const RdfSums& sums, const Geometry& geometry) {
  const Frequencies& totals = sums.tallies[cluster_totals];
  const bool is_whole = totals.size() == 2 && totals[0] == sums.frames;
  const double pairs = is_whole ? static_cast<double>(totals[1] - sums.excluded_pairs) : NAN;
  Curve p = reals(sums.counts);
  for (std::int32_t k = 0; k < geometry.size(); ++k)
    p[k] /= pairs * (geometry.edge(k + 1) - geometry.edge(k));
  return p;
}

/// An earlier release kept no account of open axes or leaflets, so they can only be suspected.
void warn_of_earlier_room(const Result& result, const Warn& warn) {
  if (const std::optional<std::string> rule = earlier_rule(result))
    return warn(compose("an earlier release {}; a g that tends to 1 needs a new run", *rule));
  if (result.spec.plane && !depends_on_position(parse_selection(result.spec.ref)))
    return warn(
        "an earlier release made this result; if it is of a whole bilayer, the leaflets are "
        "overlaid, and counting each apart needs a new run");
  const auto lack = lack_of_bulk(result, result.rdfs.front().sel, result.total());
  if (!lack || lack == no_pairs) return;
  warn(
      "an earlier release divided by the whole cell; between walls, in a film or for a cluster, "
      "the corrected g and S(q) need a new run");
}

void warn_of_whole_cell(const Result& result, const Warn& warn) {
  const Spec& spec = result.spec;
  const auto moves = [&](const std::string& text) {
    return depends_on_position(parse_selection(text), spec.plane);
  };
  Texts moving = spec.sel;
  std::erase_if(moving, std::not_fn(moves));
  const bool centres_move = moves(spec.ref);
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    if (!centres_move && std::ranges::count(moving, result.rdfs[i].sel) == 0) continue;
    const RdfSums sums = result.total(i);
    if (sums.frames == 0 || !sums.shell_density.empty()) continue;
    return warn(
        "a selection has a condition on x, y or z or on a distance, but g uses the whole cell's "
        "volume");
  }
}

}  // namespace

void add_room(const Subject& subject, Report& report) {
  const Spec& spec = subject.spec;
  report.add({"ideal_gas"}, rooms_name(subject.sums.tallies[frames_by_room]));
  if (const auto lack = report.missing.find("kb");
      lack != report.missing.end() && lack->second.ends_with(not_even) && confines_gas(spec)) {
    report.findings.remarks.emplace_back(
        "g is divided by the whole cell; if the atoms lie in a film, name its normal with --slab "
        "x, y or z, and for a drop that is whole, give --cell none");
  }
  if (!is_cluster(subject.result)) return;
  const Plot plot{spec.weights ? Shown::on_request : Shown::always, "Pair distances", 200};
  report.add(
      {"p", "r", {"p(r)", "1/" + subject.unit}, InTables::last, "", plot},
      subject.estimate([&](const RdfSums& some) { return pair_shares(some, subject.geometry); }));
  if (!(subject.sums.pair_density > 0)) report.missing["p"] = no_pairs;
}

void warn_of_room(const Result& result, const Warn& warn) {
  if (is_of_earlier_release(result)) warn_of_earlier_room(result, warn);
  if (!earlier_rule(result) && result.spec.slab != Slab::none) warn_of_whole_cell(result, warn);
  if (result.spec.lorch && is_cluster(result))
    warn(compose("Debye's sum has no ripples to damp, so {} changes nothing", option("lorch")));
  if (!result.spec.plane) return;
  std::uint64_t frames = 0;
  std::uint64_t apart = 0;
  for (const Block& block : result.blocks) {
    frames += block.sums.front().frames;
    apart += block.sums.front().tallies[frames_by_room].total();
  }
  if (apart == 0 || apart == frames) return;
  warn(
      compose("only {} of {} frames have two clear leaflets, and the others are overlaid; select "
              "atoms that lie further from the middle, such as the heads, or one leaflet",
              apart, frames));
}

}  // namespace gofr
