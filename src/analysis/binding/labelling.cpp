#include "gofr/analysis/binding/labelling.hpp"

#include <algorithm>
#include <set>

#include "gofr/analysis/binding/guesses.hpp"
#include "gofr/analysis/binding/missing_bonds.hpp"
#include "gofr/analysis/binding/mixture.hpp"
#include "gofr/analysis/spec/isotopes.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/note.hpp"
#include "gofr/input/selection/conditions.hpp"
#include "gofr/input/selection/unmatched.hpp"
#include "gofr/input/topology/elements.hpp"

namespace gofr {
namespace {

Expression typed_selections(const Spec& spec) {
  Expression typed{.operands = {parse_selection(spec.ref)}};
  for (const std::string& sel : spec.sel) typed.operands.push_back(parse_selection(sel));
  return typed;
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

/// Without elements, no distance tells whether two atoms are bonded.
bool has_all_elements(const Topology& topology) {
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (lacks_element(topology, i)) return false;
  }
  return true;
}

}  // namespace

Labelling::Labelling(Spec spec, Atoms atoms, const Warn& warn)
    : spec_(std::move(spec)),
      topology_(std::move(atoms.topology)),
      match_(std::move(atoms.match)),
      topology_given_(atoms.given),
      labelled_(atoms.may_change) {
  for (const std::string& warning : topology_.warnings) warn(warning);
  if (spec_.is_plain()) {
    grouping_ = make_grouping(spec_);
    return;
  }
  // One atom of which nothing is known shows at once what the spec would need a topology for.
  if (topology_.atoms == 0) {
    topology_.atoms = 1;
    unknown_ = true;
  }
  name_types(warn);
  settle_molecules(warn);
  species_ = find_species(spec_, topology_, atoms.index);
  check_values(typed_selections(spec_), topology_);
  make(std::move(atoms.index));
  warn_of_molecules(warn);
  warn_of_selections(warn);
  note_guesses(spec_, grouping_.recipe, topology_, warn);
  if (spec_.weights) spec_ = with_isotopes_of(spec_, species_, warn);
  if (!spec_.partials || spec_.partials == Property::element) return;
  if (const std::size_t count = unlabelled_atoms(topology_, *spec_.partials); count > 0) {
    warn(
        fmt::format("{} atoms have no {}, and are in no partial", count, keyword(*spec_.partials)));
  }
}

void Labelling::name_types(const Warn& warn) {
  if (!spec_.types) return;
  const std::vector<std::string> unused = spec_.types->unused(match_ ? match_->given() : topology_);
  spec_.types->apply(topology_);
  for (const std::string& key : unused) {
    warn(compose("{} names the type {}, which no atom has, not even as its name{}", option("types"),
                 key, labelled_ && !match_ ? ", in the first frame" : ""));
  }
}

Topology Labelling::topology_of(Topology own) const {
  if (match_) own = match_->of_later(own);
  if (spec_.types && own.atoms > 0) spec_.types->apply(own);
  return own;
}

// A GRO file of a liquid has no bonds, but each of its residues is a molecule. A protein's are not.
void Labelling::settle_molecules(const Warn& warn) {
  const bool needed = spec_.com == Unit::molecule || spec_.exclude.unit == Unit::molecule ||
                      spec_.each == Each::molecule;
  if (!needed || !topology_.molecules.empty() || topology_.residues.empty() ||
      std::ranges::any_of(distinct_values(topology_.residue_names, Mask(topology_.atoms, 1)),
                          is_amino_acid)) {
    return;
  }
  const Message fact =
      "the topology has no bonds or molecules, so each residue is taken as a molecule";
  warn(has_all_elements(topology_) ? note(fact) : fact + "; a chain of beads may have several");
  residues_stand_in_ = true;
  for (std::optional<Unit>* unit : {&spec_.com, &spec_.exclude.unit}) {
    if (*unit) *unit = Unit::residue;
  }
  if (spec_.each == Each::molecule) spec_.each = Each::residue;
}

void Labelling::warn_of_molecules(const Warn& warn) const {
  if (spec_.exclude.bonds > 0 && !topology_.has_bonds && !has_all_elements(topology_)) {
    warn(
        compose("the topology may list only some of its bonds, as a PDB file "
                "does, and {} follows only those",
                option("exclude")));
  }
  for (const Unit unit : {Unit::residue, Unit::molecule}) {
    if (spec_.com != unit && spec_.exclude.unit != unit) continue;
    // Units count from 0, so only lone atoms get this far.
    const std::vector<std::int32_t>& units = unit_column(topology_, unit);
    if (std::ranges::find(units, std::ssize(units) - 1) == units.end()) continue;
    warn(fmt::format("each {0} of the topology is a single atom, so going by {0} changes nothing",
                     unit_name(unit)));
  }
}

void Labelling::warn_of_selections(const Warn& warn) {
  const Expression typed = typed_selections(spec_);
  if (depends_on_position(typed, spec_.plane)) {
    warn(
        "a selection has a condition on x, y or z or on a distance, but g uses the "
        "whole cell's volume");
  }
  unmatched_ = text_values(typed);
  drop_matched(unmatched_, topology_);
  // Where atoms change, a later frame may still have them.
  if (!labelled_) warn_of_unmatched(warn);
}

void Labelling::warn_of_unmatched(const Warn& warn) const {
  std::set<std::string> said;
  for (const Expression& value : unmatched_) {
    const std::string& text = value.patterns.front().text;
    const std::string fact = fmt::format("no atom has the {} '{}'", keyword(value.property), text);
    if (said.insert(fact).second) warn(fact);
  }
}

void Labelling::make(IndexGroups index) {
  if (spec_.partials && species_.empty()) fail_empty(spec_.ref);
  grouping_ = make_grouping(spec_, species_, topology_, std::move(index));
  selector_ = std::make_shared<Selector>(grouping_.recipe, topology_);
  if (!spec_.partials) require_elements(grouping_.recipe, topology_);
  // Where atoms change, those that frame 0 lacks may come later. A species may be all massless.
  if ((labelled_ && !spec_.each) || unknown_ || spec_.partials) return;
  for (std::size_t g = 0; g < grouping_.selections.size(); ++g) {
    if (selector_->largest_sizes()[g] == 0) fail_empty(grouping_.selections[g]);
  }
}

void Labelling::find_all_species(const Frames& frames) {
  std::vector<Vec3f> positions;
  for (std::size_t k = 0; k < frames.range.count; ++k) {
    positions.resize(frames.shape(k).atoms);
    at_frame(frames.trajectory, frames.range[k], [&] {
      const auto own = frames.trajectory.fetch_labelled(frames.range[k])(positions);
      if (own)
        add_species(species_, find_species(spec_, topology_of(*own), grouping_.recipe.index));
    });
  }
  if (spec_.weights) spec_ = with_isotopes_of(spec_, species_, {});
  make(grouping_.recipe.index);
}

void Labelling::check_frame(const Frames& frames) {
  const bool doubts_bonds =
      spec_.exclude.bonds > 0 && (topology_.bonds_in_doubt || !topology_.has_bonds);
  const bool doubts_hydrogens =
      spec_.weights == Radiation::neutron && topology_.has_guessed(guessed::mass);
  if (frame_checked_ || !(residues_stand_in_ || doubts_bonds || doubts_hydrogens)) return;
  Trajectory& trajectory = frames.trajectory;
  const Frames::Shape shape = frames.shape(0);
  at_frame(trajectory, frames.range[0], [&] {
    std::vector<Vec3f> positions(shape.atoms);
    std::optional<Topology> own = trajectory.fetch_labelled(frames.range[0])(positions);
    if (own) own = topology_of(std::move(*own));
    const JobOnFrame job{spec_, grouping_.recipe, own ? *own : topology_, positions, shape.cell};
    if (job.topology.atoms != shape.atoms || shape.atoms == 0 || trajectory.length_unit() == "σ")
      return;
    check_positions(shape.cell, positions);
    if (residues_stand_in_) check_residues_are_molecules(job);
    if (doubts_bonds) check_bonds_are_listed(job);
    if (doubts_hydrogens) check_hydrogens_are_listed(job);
  });
  frame_checked_ = true;
}

bool Labelling::use_two_sets(bool two) {
  if (two == two_sets_) return false;
  if (selector_) {
    throw UsageError(compose(
        "two sets take no {}, {}, {}, {}, {} or {}; give all the atoms as one set, and select from "
        "that",
        option("ref"), option("sel"), option("partials"), option("each"), option("exclude"),
        option("com")));
  }
  grouping_ =
      two ? Grouping{{std::vector<Expression>(2), {{0, 1}}}, {"first set", "second set"}, {{0, 1}}}
          : make_grouping(spec_);
  two_sets_ = two;
  return true;
}

bool Labelling::use_atoms(std::size_t atoms) {
  if (!unknown_ || !spec_.each || atoms == 0) return false;
  topology_.atoms = atoms;
  unknown_ = false;
  make(grouping_.recipe.index);
  return true;
}

bool Labelling::is_mixture() const {
  if (topology_.atoms == 0 || unknown_) return false;
  const Selection ref(parse_selection(spec_.ref), topology_, grouping_.recipe.index);
  return shows_mixture(topology_, ref.candidates(), spec_.com.has_value());
}

Layout Labelling::layout() const {
  const Recipe& recipe = grouping_.recipe;
  Layout layout{Geometry(spec_).bins(),
                static_cast<std::int32_t>(grouping_.selections.size()),
                recipe.pairs,
                spec_.counts_excluded(),
                spec_.plane,
                spec_.surface,
                spec_.cutoff};
  if (!selector_) return layout;
  layout.selector = [this](std::size_t atoms, const auto& own) { return selector(atoms, own); };
  layout.labelled = labelled_;
  if (unknown_) return layout;
  if (!layout.labelled && selector_->fixed_sites()) layout.fixed = selector_;
  if (!layout.labelled) layout.last_wanted = selector_->last_wanted();
  double pairs = 0;
  for (const auto [a, b] : recipe.pairs) {
    const std::vector<std::size_t>& sizes = selector_->largest_sizes();
    pairs += static_cast<double>((a == b ? 1 : 2) * sizes[a] * sizes[b]);
  }
  layout.share_of_pairs = pairs / std::max(1.0, std::pow(topology_.atoms, 2));
  return layout;
}

std::shared_ptr<const Selector> Labelling::selector(std::size_t atoms,
                                                    const std::optional<Topology>& own) const {
  const bool others = atoms != topology_.atoms || (own && labelled_ && own->ids != topology_.ids);
  if (spec_.each && others) {
    throw Error(compose("its atoms are not those of the first frame, so {} cannot follow them",
                        option("each")));
  }
  if (own && labelled_) {
    const Topology topology = topology_of(*own);
    for (const Species& species : find_species(spec_, topology, grouping_.recipe.index)) {
      if (std::ranges::count(species_, species.name, &Species::name) == 0)
        throw UnforeseenSpecies();
    }
    auto made = std::make_shared<Selector>(grouping_.recipe, topology);
    const std::scoped_lock lock(unmatched_mutex_);
    drop_matched(unmatched_, topology);
    return made;
  }
  if (atoms == topology_.atoms) return selector_;
  if (topology_given_ && atoms > 0) {
    throw Error(fmt::format("it has {} atoms, but the topology has {}", atoms, topology_.atoms));
  }
  return std::make_shared<Selector>(grouping_.recipe, Topology{.atoms = atoms});
}

std::vector<std::string> Labelling::unmatched_warnings() const {
  std::vector<std::string> warnings;
  if (labelled_)
    warn_of_unmatched([&](const Message& fact) { warnings.push_back(fact.spelled()); });
  return warnings;
}

void Labelling::check(const Result& result, const Warn& warn) const {
  // A site or a window may be empty; a selection that is empty in all of them is a mistake.
  std::map<std::string, std::uint64_t> selected;
  std::vector<std::size_t> pairless;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    selected[result.rdfs[i].ref] += sums.ref_atoms;
    selected[result.rdfs[i].sel] += sums.sel_atoms;
    if (sums.pair_density == 0) pairless.push_back(i);
  }
  for (const RdfPlace& place : grouping_.rdfs) {
    if (spec_.partials) break;
    const std::string& ref = grouping_.selections[place.ref];
    if (selected[ref] == 0) fail_empty(ref);
    // One empty slab among several is an answer; a name that no frame has is a mistake.
    const bool may_be_empty =
        spec_.sel.size() > 1 && selector_ && selector_->largest_sizes()[place.sel] > 0;
    const std::string& sel = grouping_.selections[place.sel];
    if (selected[sel] == 0 && !may_be_empty) fail_empty(sel);
  }
  if (pairless.empty()) return;
  const auto& [ref, sel, axes] = result.rdfs[pairless.front()];
  std::string fact = fmt::format("'{}' and '{}' make no pairs{}", ref, sel,
                                 spec_.exclude.any() ? " that are not excluded" : "");
  if (pairless.size() == result.rdfs.size()) throw Error(fact + ", so there is no g(r)");
  for (const auto& [axis, label] : axes) fact += fmt::format(" in {} {}", axis, label);
  warn(fact + ", so their g is missing" +
       (pairless.size() > 1 ? fmt::format(", as it is for {} more", pairless.size() - 1) : ""));
}

void Labelling::fail_empty(const std::string& selection) const {
  std::string lack = spec_.com ? " that has mass" : "";
  if (spec_.partials) lack = fmt::format(" whose {} is known", keyword(*spec_.partials));
  throw Error(fmt::format("the selection '{}' matches no atom{}{}", selection, lack,
                          describe_choices(parse_selection(selection), topology_)));
}

}  // namespace gofr
