#include "gofr/analysis/binding/bound_spec.hpp"

#include <algorithm>

#include "gofr/analysis/binding/guesses.hpp"
#include "gofr/analysis/binding/missing_bonds.hpp"
#include "gofr/analysis/binding/mixture.hpp"
#include "gofr/analysis/binding/stand_ins.hpp"
#include "gofr/analysis/measures/evenness.hpp"
#include "gofr/analysis/measures/ideal_gas.hpp"
#include "gofr/analysis/spec/isotopes.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/selection/conditions.hpp"
#include "gofr/input/selection/unmatched.hpp"

namespace gofr {

BoundSpec::BoundSpec(Spec spec, Atoms atoms, std::optional<double> frame_time, const Warn& warn)
    : spec_(std::move(spec)),
      lags_(spec_.lags ? spec_.lags->in_frames(frame_time) : std::vector<std::size_t>()),
      atoms_(std::move(atoms)) {
  for (const std::string& warning : atoms_.topology.warnings) warn(warning);
  if (spec_.is_plain()) {
    grouping_ = make_grouping(spec_);
    return;
  }
  // One atom of which nothing is known shows at once what the spec would need a topology for.
  if (atoms_.topology.atoms == 0) {
    atoms_.topology.atoms = 1;
    unknown_ = true;
  }
  name_types(warn);
  residues_stand_in_ = let_residues_stand_in(spec_, atoms_.topology, warn);
  species_ = find_species(spec_, atoms_.topology, atoms_.index);
  check_values(typed_selections(spec_), atoms_.topology);
  make();
  warn_of_topology(spec_, atoms_.topology, warn);
  unmatched_ = text_values(typed_selections(spec_));
  drop_matched(unmatched_, atoms_.topology);
  // Where atoms change, a later frame may still have them.
  if (!atoms_.may_change) std::ranges::for_each(describe_unmatched(unmatched_), warn);
  note_guesses(spec_, grouping_.recipe, atoms_.topology, warn);
  if (spec_.weights) spec_ = with_isotopes_of(spec_, species_, warn);
}

void BoundSpec::name_types(const Warn& warn) {
  if (!spec_.types) return;
  const std::vector<std::string> unused =
      spec_.types->unused(atoms_.match ? atoms_.match->given() : atoms_.topology);
  spec_.types->apply(atoms_.topology);
  for (const std::string& key : unused) {
    warn(compose("{} names the type {}, which no atom has, not even as its name{}", option("types"),
                 key, atoms_.may_change && !atoms_.match ? ", in the first frame" : ""));
  }
}

Topology BoundSpec::topology_of(Topology own) const {
  if (atoms_.match) own = atoms_.match->of_later(own);
  if (spec_.types && own.atoms > 0) spec_.types->apply(own);
  return own;
}

void BoundSpec::make() {
  if (spec_.partials && species_.empty()) fail_empty(spec_, spec_.ref, atoms_.topology);
  grouping_ = make_grouping(spec_, species_, atoms_.topology, atoms_.index);
  selector_ = std::make_shared<Selector>(grouping_.recipe, atoms_.topology);
  if (!spec_.partials) require_elements(grouping_.recipe, atoms_.topology);
  // Where atoms change, those that frame 0 lacks may come later. A species may be all massless.
  if ((atoms_.may_change && !spec_.each) || unknown_ || spec_.partials) return;
  for (std::size_t g = 0; g < grouping_.selections.size(); ++g) {
    if (selector_->largest_sizes()[g] == 0)
      fail_empty(spec_, grouping_.selections[g], atoms_.topology);
  }
}

void BoundSpec::find_all_species(const Frames& frames) {
  std::vector<Vec3f> positions;
  for (std::size_t k = 0; k < frames.range.count; ++k) {
    positions.resize(frames.shape(k).atoms);
    at_frame(frames.trajectory, frames.range[k], [&] {
      const auto own = frames.trajectory.fetch_labelled(frames.range[k])(positions);
      if (own) add_species(species_, find_species(spec_, topology_of(*own), atoms_.index));
    });
  }
  if (spec_.weights) spec_ = with_isotopes_of(spec_, species_, {});
  make();
}

// The sites of `--each` come first and lie side by side, and have one bulk.
void BoundSpec::survey_surface(const Batch& frame) {
  const AtomRange last = frame.range(0, grouping_.recipe.split.groups - 1);
  const std::span centres = frame.positions.first(last.first + last.size);
  if (centres.empty()) return;
  std::map<std::int32_t, bool> verdicts;
  for (RdfPlace& place : grouping_.rdfs) {
    if (!verdicts.contains(place.sel)) {
      verdicts[place.sel] = fill_room_unevenly(centres, frame.atoms(0, place.sel), frame.frames[0],
                                               frame.bins.rmax, spec_.plane);
    }
    place.is_uneven = verdicts[place.sel];
  }
  grouping_.is_surveyed = true;
}

void BoundSpec::check_frame(const Frames& frames) {
  const bool doubts_bonds =
      spec_.exclude.bonds > 0 && (atoms_.topology.bonds_in_doubt || !atoms_.topology.has_bonds);
  const bool doubts_hydrogens =
      spec_.weights == Radiation::neutron && atoms_.topology.has_guessed(guessed::mass);
  if (frame_checked_ || !(residues_stand_in_ || doubts_bonds || doubts_hydrogens)) return;
  Trajectory& trajectory = frames.trajectory;
  const Frames::Shape shape = frames.shape(0);
  at_frame(trajectory, frames.range[0], [&] {
    std::vector<Vec3f> positions(shape.atoms);
    std::optional<Topology> own = trajectory.fetch_labelled(frames.range[0])(positions);
    if (own) own = topology_of(std::move(*own));
    const JobOnFrame job{spec_, grouping_.recipe, own ? *own : atoms_.topology, positions,
                         shape.cell};
    if (job.topology.atoms != shape.atoms || shape.atoms == 0 ||
        trajectory.traits().length_unit == "σ")
      return;
    check_positions(shape.cell, positions);
    if (residues_stand_in_) check_residues_are_molecules(job);
    if (doubts_bonds) check_bonds_are_listed(job);
    if (doubts_hydrogens) check_hydrogens_are_listed(job);
  });
  frame_checked_ = true;
}

bool BoundSpec::use_two_sets(bool two) {
  if (two == two_sets_) return false;
  if (selector_) {
    throw UsageError(
        "two sets take no {}, {}, {}, {}, {}, {} or {}; give all the atoms as one set, and select "
        "from that",
        option("ref"), option("sel"), option("partials"), option("each"), option("exclude"),
        option("lags"), option("com"));
  }
  grouping_ =
      two ? Grouping{{std::vector<Expression>(2), {{0, 1}}}, {"first set", "second set"}, {{0, 1}}}
          : make_grouping(spec_);
  two_sets_ = two;
  return true;
}

bool BoundSpec::use_atoms(std::size_t atoms) {
  if (!unknown_ || !spec_.follows_atoms() || atoms == 0) return false;
  atoms_.topology.atoms = atoms;
  unknown_ = false;
  make();
  return true;
}

std::vector<RdfLabels> BoundSpec::labels() const {
  std::vector<RdfLabels> all = grouping_.labels();
  if (spec_.lags) all = along_axis(all, lag_axis, spec_.lags->labels());
  return in_windows(all, spec_.windows);
}

std::size_t BoundSpec::most_centres() const {
  if (!selector_ || unknown_) return 0;
  const std::vector<std::size_t>& sizes = selector_->largest_sizes();
  const std::int32_t last = std::ranges::max(grouping_.recipe.pairs, {}, &GroupPair::a).a;
  return std::reduce(sizes.begin(), sizes.begin() + last + 1);
}

bool BoundSpec::is_mixture() const {
  if (atoms_.topology.atoms == 0 || unknown_) return false;
  const Selection ref(parse_selection(spec_.ref), atoms_.topology, atoms_.index);
  return shows_mixture(atoms_.topology, ref.candidates(), spec_.ref_centre());
}

Layout BoundSpec::layout() const {
  const Recipe& recipe = grouping_.recipe;
  Layout layout{Geometry(spec_).bins(),
                static_cast<std::int32_t>(grouping_.selections.size()),
                recipe.pairs,
                spec_.counts_excluded(),
                spec_.plane,
                spec_.images(),
                measures_of(spec_)};
  for (const Measure* measure : layout.measures)
    layout.questions.push_back(measure->question(spec_));
  layout.check_cell = [this, measures = layout.measures](const Cell& cell) {
    for (const Measure* measure : measures) measure->check_cell(spec_, cell);
  };
  // The groups of single sites come first, and all have the first selection.
  const std::vector named = transformed(recipe.pairs, [&](GroupPair pair) {
    const Expression& a = recipe.groups[std::max(0, pair.a - recipe.split.groups + 1)];
    const Expression& b = recipe.groups[std::max(0, pair.b - recipe.split.groups + 1)];
    return NamedBounds{axes_named(spec_, a) | axes_named(spec_, b), gaps_named(a), gaps_named(b)};
  });
  layout.confine = [this, named](const ReadyBatch& batch, Counted& counted) {
    add_confinement(spec_, named, batch, counted);
  };
  if (spec_.plane && spec_.counts_pairs() && spec_.slab != Slab::none)
    layout.leaflet_height =
        static_cast<float>(2 * std::max(layout.bins.rmax, spec_.cutoff.value_or(0)));
  if (!selector_) return layout;
  layout.selector = [this](std::size_t atoms, const auto& own) { return selector(atoms, own); };
  layout.labelled = atoms_.may_change;
  layout.lags = lags_;
  layout.sites_across = [this](const Sites& a, const Sites& b) { return selector_->across(a, b); };
  if (unknown_) return layout;
  if (!layout.labelled && selector_->fixed_sites()) layout.fixed = selector_;
  if (!layout.labelled) layout.last_wanted = selector_->last_wanted();
  double pairs = 0;
  for (const auto [a, b] : recipe.pairs) {
    const std::vector<std::size_t>& sizes = selector_->largest_sizes();
    pairs += static_cast<double>((a == b && lags_.empty() ? 1 : 2) * sizes[a] * sizes[b] *
                                 std::max<std::size_t>(lags_.size(), 1));
  }
  layout.share_of_pairs = pairs / std::max(1.0, std::pow(atoms_.topology.atoms, 2));
  return layout;
}

std::shared_ptr<const Selector> BoundSpec::selector(std::size_t atoms,
                                                    const std::optional<Topology>& own) const {
  const bool others = atoms != atoms_.topology.atoms ||
                      (own && atoms_.may_change && own->ids != atoms_.topology.ids);
  if (spec_.follows_atoms() && others) {
    throw Error("its atoms are not those of the first frame, so {} cannot follow them",
                option(spec_.each ? "each" : "lags"));
  }
  if (own && atoms_.may_change) {
    const Topology topology = topology_of(*own);
    for (const Species& species : find_species(spec_, topology, atoms_.index)) {
      if (std::ranges::count(species_, species.name, &Species::name) == 0)
        throw UnforeseenSpecies();
    }
    auto made = std::make_shared<Selector>(grouping_.recipe, topology);
    const std::scoped_lock lock(unmatched_mutex_);
    drop_matched(unmatched_, topology);
    return made;
  }
  if (atoms == atoms_.topology.atoms) return selector_;
  if (atoms_.given && atoms > 0)
    throw Error("it has {} atoms, but the topology has {}", atoms, atoms_.topology.atoms);
  return std::make_shared<Selector>(grouping_.recipe, Topology{.atoms = atoms});
}

void BoundSpec::check(const Result& result, const Warn& warn) const {
  // Ranks that share a frame cannot tell this sooner.
  for (std::size_t i = 0; spec_.structure_factor && is_cluster(result) && i < result.rdfs.size();
       ++i) {
    if (const auto lack = lack_in_cluster(result.total(i)))
      throw Error("there can be no S(q): {}; use a longer {}", *lack, option("rmax"));
  }
  check_selected(result, grouping_,
                 selector_ ? selector_->largest_sizes() : std::vector<std::size_t>(),
                 atoms_.topology, warn);
}

}  // namespace gofr
