#include "gofr/analysis/picking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gofr/core/error.hpp"
#include "gofr/io/formats.hpp"

namespace gofr {
namespace {

bool is_plain(const Analysis& analysis) {
  return !analysis.partials && make_plan(analysis, {}, {}).picks.is_plain();
}

bool mention(const std::vector<Expression>& expressions, Property property) {
  return std::ranges::any_of(expressions, [&](const Expression& expression) {
    return expression.property == property || mention(expression.operands, property);
  });
}

/// Atoms with mass that belong to no species, and so to no partial.
std::size_t unlabelled_atoms(const Topology& topology, Property property) {
  const std::vector<std::string>& column = text_column(topology, property);
  std::size_t count = 0;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (column[i].empty() && (topology.masses.empty() || topology.masses[i] != 0)) ++count;
  }
  return count;
}

/// Warns if frame 0 labels an atom otherwise than the topology does. Types are compared only as
/// LAMMPS's numbers, since formats name them differently.
void compare_labels(const Topology& own, const Topology& given, const Warn& warn) {
  const auto compare = [&](Property property, const auto& comparable) {
    const std::vector<std::string>& ours = text_column(own, property);
    const std::vector<std::string>& theirs = text_column(given, property);
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (ours[i] == theirs[i] || !comparable(ours[i]) || !comparable(theirs[i])) continue;
      warn(fmt::format(
          "the atom with index {} has {} {} in frame 0, but {} in the topology, which is what "
          "selections go by; check that the files belong together, or leave out -s",
          i, keyword(property), ours[i], theirs[i]));
      return true;
    }
    return false;
  };
  const auto is_known = [](const std::string& label) { return !label.empty(); };
  const auto is_number = [](const std::string& label) {
    return !label.empty() && label.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto states_elements = [](const Topology& topology) {
    return !topology.elements.empty() && !topology.elements_guessed;
  };
  if (!own.types.empty() && !given.types.empty() && compare(Property::type, is_number)) return;
  if (states_elements(own) && states_elements(given)) compare(Property::element, is_known);
}

}  // namespace

Picking::Picking(Analysis analysis, const Inputs& inputs, Trajectory& trajectory, const Warn& warn)
    : analysis_(std::move(analysis)), topology_given_(inputs.topology) {
  IndexGroups index = inputs.index ? read_index_file(*inputs.index) : IndexGroups{};
  const bool plain = is_plain(analysis_);
  if (topology_given_ || !plain) topology_ = load_topology(trajectory, inputs.topology);
  for (const std::string& warning : topology_.warnings) warn(warning);
  if (plain) {
    plan_ = make_plan(analysis_, {}, {});
    return;
  }
  if (const auto caveat = trajectory.order_caveat(); caveat && topology_given_) warn(*caveat);
  labelled_ = trajectory.atoms_may_change() && !topology_given_;
  overruled_ = trajectory.atoms_may_change() && topology_given_;
  if (overruled_) compare_labels(load_topology(trajectory, std::nullopt), topology_, warn);
  settle_molecules(warn);
  species_ = find_species(analysis_, topology_, index);
  make(std::move(index));
  warn_of_molecules(warn);
  warn_of_selections(warn);

  const std::vector<Expression>& groups = plan_.picks.groups;
  if (topology_.masses_guessed && (analysis_.com || mention(groups, Property::mass))) {
    warn("the topology has no masses, so they are guessed from the atoms' names");
  }
  if (topology_.elements_guessed && mention(groups, Property::element)) {
    warn("the topology has no elements, so they are guessed");
  }
  if (!analysis_.partials) return;
  if (const std::size_t count = unlabelled_atoms(topology_, *analysis_.partials); count > 0) {
    warn(fmt::format("{} atoms have no {}, and are in no partial", count,
                     keyword(*analysis_.partials)));
  }
}

// A GRO file of a liquid has no bonds, but each of its residues is a molecule. A protein's are not.
void Picking::settle_molecules(const Warn& warn) {
  const bool needed = analysis_.com == Unit::molecule || analysis_.exclude.unit == Unit::molecule;
  if (!needed || !topology_.molecules.empty() || topology_.residues.empty() ||
      std::ranges::any_of(distinct_values(topology_.residue_names, Mask(topology_.atoms, 1)),
                          is_amino_acid)) {
    return;
  }
  warn("the topology has no bonds or molecules, so each residue is taken as a molecule");
  for (std::optional<Unit>* unit : {&analysis_.com, &analysis_.exclude.unit}) {
    if (*unit) *unit = Unit::residue;
  }
}

void Picking::warn_of_molecules(const Warn& warn) const {
  if (analysis_.exclude.bonds > 0 && !topology_.has_bonds) {
    warn(
        "the topology may list only some of its bonds, as PDB files do, and --exclude follows only "
        "those");
  }
  for (const Unit unit : {Unit::residue, Unit::molecule}) {
    if (analysis_.com != unit && analysis_.exclude.unit != unit) continue;
    // Units count from 0, so only lone atoms get this far.
    const std::vector<std::int32_t>& units = unit_column(topology_, unit);
    if (std::ranges::find(units, std::ssize(units) - 1) == units.end()) continue;
    warn(fmt::format("each {0} of the topology is a single atom, so going by {0} changes nothing",
                     unit_name(unit)));
  }
}

void Picking::warn_of_selections(const Warn& warn) {
  Expression typed{.operands = {parse_selection(analysis_.ref)}};
  for (const std::string& sel : analysis_.sels) typed.operands.push_back(parse_selection(sel));
  if (depends_on_position(typed)) {
    warn(
        "a selection has a condition on x, y or z, but g, kb and S(q) use the whole cell's volume");
  }
  unmatched_ = text_values(typed);
  drop_matched(unmatched_, topology_);
  // Where atoms change, a later frame may still have them.
  if (!labelled_) warn_of_unmatched(warn);
}

void Picking::warn_of_unmatched(const Warn& warn) const {
  std::set<std::string> said;
  for (const Expression& value : unmatched_) {
    const std::string& text = value.patterns.front().text;
    const std::string fact = fmt::format("no atom has the {} '{}'", keyword(value.property), text);
    if (said.insert(fact).second) warn(fact);
  }
}

void Picking::make(IndexGroups index) {
  if (analysis_.partials && species_.empty()) fail_empty(analysis_.ref);
  plan_ = make_plan(analysis_, species_, std::move(index));
  selector_ = std::make_shared<Selector>(plan_.picks, topology_);
  // Where atoms change, those that frame 0 lacks may come later. A species may be all massless.
  if (labelled_ || analysis_.partials) return;
  for (std::size_t g = 0; g < plan_.selections.size(); ++g) {
    if (selector_->largest_sizes()[g] == 0) fail_empty(plan_.selections[g]);
  }
}

void Picking::plan_for_all(const Frames& frames) {
  std::vector<Vec3f> positions;
  for (std::size_t k = 0; k < frames.range.count; ++k) {
    positions.resize(frames.shape(k).atoms);
    at_frame(frames.trajectory, frames.range[k], [&] {
      const auto own = frames.trajectory.fetch_labelled(frames.range[k])(positions);
      if (!own) return;
      const std::vector<std::string> more = find_species(analysis_, *own, plan_.picks.index);
      species_.insert(species_.end(), more.begin(), more.end());
      species_ = distinct_values(species_, Mask(species_.size(), 1));
    });
  }
  make(plan_.picks.index);
}

Layout Picking::layout(const Bins& bins) const {
  const Picks& picks = plan_.picks;
  Layout layout{bins, static_cast<std::int32_t>(picks.groups.size()), picks.pairs,
                analysis_.all_images, analysis_.exclude.any()};
  if (!selector_) return layout;
  layout.selector = [this](std::size_t atoms, const auto& own) { return selector(atoms, own); };
  layout.labelled = labelled_ || overruled_;
  double pairs = 0;
  for (const auto [a, b] : picks.pairs) {
    const std::vector<std::size_t>& sizes = selector_->largest_sizes();
    pairs += static_cast<double>((a == b ? 1 : 2) * sizes[a] * sizes[b]);
  }
  layout.share_of_pairs = pairs / std::max(1.0, std::pow(topology_.atoms, 2));
  return layout;
}

std::shared_ptr<const Selector> Picking::selector(std::size_t atoms,
                                                  const std::optional<Topology>& own) const {
  if (own && overruled_) atoms_changed_ = true;
  if (own && labelled_) {
    for (const std::string& species : find_species(analysis_, *own, plan_.picks.index)) {
      if (std::ranges::find(species_, species) == species_.end()) throw UnplannedSpecies();
    }
    auto made = std::make_shared<Selector>(plan_.picks, *own);
    const std::scoped_lock lock(unmatched_mutex_);
    drop_matched(unmatched_, *own);
    return made;
  }
  if (atoms == topology_.atoms) return selector_;
  if (topology_given_) {
    throw Error(fmt::format("it has {} atoms, but the topology has {}", atoms, topology_.atoms));
  }
  return std::make_shared<Selector>(plan_.picks, Topology{.atoms = atoms});
}

std::string Picking::change_warning() const {
  if (!atoms_changed_) return {};
  return "the atoms' ids, names or types change from frame to frame, but selections go by the "
         "topology; leave out -s to follow each frame's own";
}

std::vector<std::string> Picking::unmatched_warnings() const {
  std::vector<std::string> warnings;
  if (labelled_) warn_of_unmatched([&](const std::string& fact) { warnings.push_back(fact); });
  return warnings;
}

void Picking::check(const Result& result, const Warn& warn) const {
  std::vector<std::size_t> pairless;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    const auto& [ref, sel] = result.rdfs[i];
    if (!analysis_.partials) {
      if (sums.ref_atoms == 0) fail_empty(ref);
      // One empty slab among several is an answer; a name that no frame has is a mistake.
      const bool may_be_empty =
          result.rdfs.size() > 1 && selector_ && selector_->largest_sizes()[plan_.rdfs[i].sel] > 0;
      if (sums.sel_atoms == 0 && !may_be_empty) fail_empty(sel);
    }
    if (sums.pair_density == 0) pairless.push_back(i);
  }
  if (pairless.empty()) return;
  const auto& [ref, sel] = result.rdfs[pairless.front()];
  const std::string fact = fmt::format("'{}' and '{}' make no pairs{}", ref, sel,
                                       analysis_.exclude.any() ? " that are not excluded" : "");
  if (pairless.size() == result.rdfs.size()) throw Error(fact + ", so there is no g(r)");
  warn(fact + ", so their g is given as 0" +
       (pairless.size() > 1 ? fmt::format(", as it is for {} more", pairless.size() - 1) : ""));
}

void Picking::fail_empty(const std::string& selection) const {
  std::string lack = analysis_.com ? " that has mass" : "";
  if (analysis_.partials) lack = fmt::format(" whose {} is known", keyword(*analysis_.partials));
  throw Error(fmt::format("the selection '{}' matches no atom{}{}", selection, lack,
                          describe_choices(parse_selection(selection), topology_)));
}

}  // namespace gofr
