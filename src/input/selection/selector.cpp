#include "gofr/input/selection/selector.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// A centre is taken or left whole, so `around` must leave out more than its operand's atoms.
Expression for_centres(Expression expression, Unit unit) {
  using enum Expression::Kind;
  if (expression.kind == around) {
    const Expression touched{.kind = same, .operands = expression.operands, .unit = unit};
    expression.kind = within;
    return {.kind = conjunction,
            .operands = {{.kind = negation, .operands = {touched}}, expression}};
  }
  if (expression.kind == within || expression.kind == same) return expression;
  for (Expression& operand : expression.operands) operand = for_centres(std::move(operand), unit);
  return expression;
}

/// Appends a site of `from` to `to`, but leaves the sizes alone.
void copy_site(const Sites& from, std::int32_t site, Sites& to) {
  to.atoms.push_back(from.atoms[site]);
  if (from.members.keys() > 0) to.members.add(from.members[site]);
}

Sites split_first_group(Sites sites, const Split& split) {
  if (split.group_of.empty()) return sites;
  const std::vector groups = transformed(std::span(sites.atoms).first(sites.sizes.front()),
                                         [&](std::int32_t atom) { return split.group_of[atom]; });
  if (std::ranges::count(groups, -1) > 0) {
    throw Error(
        compose("{} selects an atom that it could not in the first frame, so {} has no RDF for it",
                option("ref"), option("each")));
  }
  const Buckets by_group = Buckets::of_places(groups);
  Sites sorted;
  for (std::int32_t g = 0; g < split.groups; ++g) sorted.sizes.push_back(by_group[g].size());
  sorted.sizes.insert(sorted.sizes.end(), sites.sizes.begin() + 1, sites.sizes.end());
  for (std::int32_t k = 0; k < std::ssize(sites.atoms); ++k)
    copy_site(sites, k < std::ssize(groups) ? by_group.values()[k] : k, sorted);
  return sorted;
}

void index_left_out(Sites& sites, std::span<const SitePair> listed) {
  std::vector<Buckets::Entry> entries;
  for (const SitePair& pair : listed)
    entries.insert(entries.end(), {{pair.a, pair.b}, {pair.b, pair.a}});
  std::ranges::sort(entries, {}, &Buckets::Entry::value);
  sites.partners = Buckets(entries);
  const std::vector<Cluster>& clusters = sites.excluded.clusters;
  if (!clusters.empty()) sites.cluster_of.assign(sites.atoms.size(), -1);
  for (std::int32_t c = 0; c < std::ssize(clusters); ++c) {
    for (const std::int32_t site : clusters[c].sites) sites.cluster_of[site] = c;
  }
}

}  // namespace

Selector::Selector(const Recipe& recipe, const Topology& topology) : recipe_(recipe) {
  for (const Expression& group : recipe.groups) {
    const std::optional<Unit> unit = unit_of(recipe.centre(selections_.size()));
    selections_.emplace_back(unit ? for_centres(group, *unit) : group, topology, recipe.index);
  }
  const std::vector<Mask> candidates = transformed(selections_, &Selection::candidates);
  if (recipe.exclude.any()) exclusions_.emplace(recipe.exclude, topology, recipe.list_all);
  if (!recipe.centres.empty()) centres_.emplace(recipe.centres, recipe.weights, topology);
  for (std::size_t g = 0; g < candidates.size() && recipe.weights == Weights::mass; ++g) {
    if (recipe.centre(g) != Centre::none) Centres::require_masses(topology, candidates[g]);
  }
  Sites largest = sort_into_groups(candidates);
  if (centres_) centres_->link(largest, topology);

  last_wanted_.assign(topology.atoms, -1);
  const auto want = [&](std::int32_t atom) { last_wanted_[atom] = atom; };
  std::ranges::for_each(largest.atoms, want);
  if (centres_) std::ranges::for_each(centres_->links(), want, &Link::atom);
  for (const Selection& selection : selections_) {
    if (selection.moves())
      std::ranges::for_each(members_of(selection.looks_at(Mask(topology.atoms, 1))), want);
  }
  std::inclusive_scan(last_wanted_.begin(), last_wanted_.end(), last_wanted_.begin(),
                      std::ranges::max);

  if (std::ranges::any_of(selections_, &Selection::moves)) {
    split_candidates_ = split_first_group(largest, recipe.split);
    split_candidates_.twins = in_both(split_candidates_, recipe.pairs);
    candidates_ = std::move(largest);
    return;
  }
  selections_.clear();
  fixed_ = with_pairs(std::move(largest));
}

SiteRecipe Selector::site_recipe() const {
  if (!fixed_) return centres_ ? SiteRecipe() : SiteRecipe{split_candidates_.atoms, last_wanted_};
  if (centres_ && centres_->gathers()) return {};
  SiteRecipe recipe{
      .atoms = fixed_->atoms, .last_wanted = last_wanted_, .listed = fixed_->excluded.listed};
  if (centres_) centres_->describe(*fixed_, recipe);
  return recipe;
}

std::shared_ptr<const Sites> Selector::sites(std::span<const Vec3f> positions, const Cell& cell,
                                             const std::optional<Vec3d>& origin) const {
  if (fixed_) return fixed_;
  const Scene scene{positions, positions, cell, origin};
  if (centres_) return with_pairs(sort_into_groups(evaluate_at_centres(scene)));
  return with_pairs(sort_into_groups(
      transformed(selections_, [&](const Selection& each) { return each.evaluate(scene); })));
}

std::optional<DeviceSites> Selector::sites(MaskStack& masks, std::span<const Cell> cells,
                                           const CopyFromDevice& copy, bool wants_atoms) const {
  AtomRange own{0, 0};
  for (std::size_t s = 0; s < selections_.size(); ++s) {
    own = {own.first + own.size, static_cast<std::int32_t>(candidates_.sizes[s])};
    masks.push_all();
    if (!selections_[s].narrow(masks, cells)) return std::nullopt;
    masks.pop_sites(own);
  }
  const std::size_t groups = split_candidates_.sizes.size();
  const bool needs_atoms = wants_atoms || exclusions_ || recipe_.searches;
  const std::size_t histograms = recipe_.pairs.size();
  std::vector<std::int32_t> twins(cells.size() * histograms);
  if (!needs_atoms) masks.count_kept(split_candidates_.twins, twins);
  std::vector<std::int32_t> sizes(cells.size() * groups);
  const std::vector<std::int32_t> starts = split_candidates_.starts();
  const KeptSites kept = masks.gather(std::span(starts).first(groups), sizes);

  thread_local std::vector<std::int32_t> atoms;
  atoms.resize(needs_atoms ? std::reduce(sizes.begin(), sizes.end()) : 0);
  copy(kept.atoms, std::as_writable_bytes(std::span(atoms)));
  DeviceSites found{{}, kept.positions};
  found.frames.reserve(cells.size());
  auto next = atoms.begin();
  for (std::size_t f = 0; f < cells.size(); ++f) {
    const std::span in_groups = std::span(sizes).subspan(f * groups, groups);
    const std::span self_pairs = std::span(twins).subspan(f * histograms, histograms);
    Sites sites{{in_groups.begin(), in_groups.end()}};
    if (needs_atoms) {
      const auto first =
          std::exchange(next, next + std::reduce(in_groups.begin(), in_groups.end()));
      sites.atoms.assign(first, next);
      find_pairs(recipe_.pairs, sites);
    } else {
      sites.self_pairs.assign(self_pairs.begin(), self_pairs.end());
    }
    found.frames.push_back(std::make_shared<const Sites>(std::move(sites)));
  }
  return found;
}

// Each atom is tested as if it were at its centre, so that no plane cuts a molecule. The centre of
// a whole selection is that of the atoms that pass.
std::vector<Mask> Selector::evaluate_at_centres(const Scene& scene) const {
  std::vector<Vec3f> centres(candidates_.atoms.size());
  place(candidates_, scene.atoms, scene.cell, centres);
  std::vector<Vec3f> moved(scene.atoms.begin(), scene.atoms.end());
  std::vector<Mask> masks;
  masks.reserve(selections_.size());
  std::int32_t site = 0;
  for (std::size_t g = 0; g < selections_.size(); ++g) {
    for (std::size_t k = 0; k < candidates_.sizes[g]; ++k, ++site) {
      for (const std::int32_t atom : candidates_.members[site]) moved[atom] = centres[site];
    }
    const Scene at_centres{scene.atoms, moved, scene.cell, scene.origin};
    masks.push_back(selections_[g].evaluate(unit_of(recipe_.centre(g)) ? at_centres : scene));
  }
  return masks;
}

void Selector::place(const Sites& sites, std::span<const Vec3f> positions, const Cell& cell,
                     std::span<Vec3f> points) const {
  if (centres_) {
    centres_->place(sites, positions, make_lattice(cell), points);
  } else {
    std::ranges::transform(sites.atoms, points.begin(), [&](auto atom) { return positions[atom]; });
  }
}

Sites Selector::sort_into_groups(std::span<const Mask> masks) const {
  Sites sites;
  if (centres_) {
    centres_->make_sites(masks, sites);
    return sites;
  }
  for (const Mask& mask : masks) {
    const std::vector<std::int32_t> members = members_of(mask);
    sites.atoms.insert(sites.atoms.end(), members.begin(), members.end());
    sites.sizes.push_back(members.size());
  }
  return sites;
}

std::shared_ptr<const Sites> Selector::with_pairs(Sites sites) const {
  sites = split_first_group(std::move(sites), recipe_.split);
  find_pairs(recipe_.pairs, sites);
  return std::make_shared<const Sites>(std::move(sites));
}

std::vector<GroupPair> pairs_across(std::vector<GroupPair> pairs, std::int32_t groups) {
  for (GroupPair& pair : pairs) pair.b += groups;
  return pairs;
}

std::shared_ptr<const Sites> Selector::across(const Sites& earlier, const Sites& later) const {
  const auto groups = static_cast<std::int32_t>(later.sizes.size());
  const std::vector<GroupPair> pairs = pairs_across(recipe_.pairs, groups);
  std::vector<std::uint8_t> is_used(2 * later.sizes.size());
  for (const auto [a, b] : pairs) is_used[a] = is_used[b] = 1;
  Sites both;
  for (const Sites* from : {&earlier, &later}) {
    const std::vector<std::int32_t> starts = from->starts();
    for (std::int32_t g = 0; g < groups; ++g) {
      const std::int32_t end = is_used[both.sizes.size()] != 0 ? starts[g + 1] : starts[g];
      for (std::int32_t site = starts[g]; site < end; ++site) copy_site(*from, site, both);
      both.sizes.push_back(end - starts[g]);
    }
  }
  find_pairs(pairs, both);
  return std::make_shared<const Sites>(std::move(both));
}

void Selector::find_pairs(std::span<const GroupPair> pairs, Sites& sites) const {
  sites.twins = in_both(sites, pairs);
  sites.self_pairs.resize(pairs.size());
  for (const SitePair& pair : sites.twins) ++sites.self_pairs[pair.histogram];
  if (exclusions_) sites.excluded = exclusions_->find(sites, pairs);
  if (!recipe_.searches) return;
  std::vector<SitePair> listed = sites.excluded.listed;
  // Exclusions may miss the pairs of a centre with the massless sites beside it.
  if (!exclusions_ || recipe_.passes_own_atoms)
    listed.insert(listed.end(), sites.twins.begin(), sites.twins.end());
  index_left_out(sites, listed);
}

// Two sites are the same only if they are of the same atoms.
std::vector<SitePair> Selector::in_both(const Sites& sites,
                                        std::span<const GroupPair> pairs) const {
  const std::vector<std::int32_t> starts = sites.starts();
  // For each atom, its site among the neighbours. What earlier groups have left is out of range.
  thread_local std::vector<std::int32_t> memory;
  std::span<std::int32_t> site_of;
  std::int32_t indexed = -1;
  const auto index = [&](std::int32_t group) {
    if (site_of.empty()) memory.assign(last_wanted_.size(), -1);
    site_of = memory;
    const std::int32_t end = starts[group + 1];
    for (std::int32_t site = starts[group]; site < end; ++site) site_of[sites.atoms[site]] = site;
    for (std::int32_t site = starts[group]; centres_ && site < end; ++site) {
      for (const std::int32_t atom : sites.members[site]) site_of[atom] = site;
      if (!recipe_.passes_own_atoms) continue;
      const Centre kind = recipe_.centre(group + 1 - recipe_.split.groups);
      for (const std::int32_t atom : centres_->massless_beside(sites.atoms[site], kind))
        site_of[atom] = site;
    }
  };
  std::vector<SitePair> twins;
  for (std::int32_t h = 0; h < std::ssize(pairs); ++h) {
    const GroupPair pair = pairs[h];
    if (pair.a == pair.b) continue;
    if (std::exchange(indexed, pair.b) != pair.b) index(pair.b);
    for (std::int32_t a = starts[pair.a]; a < starts[pair.a + 1]; ++a) {
      const std::int32_t b = site_of[sites.atoms[a]];
      if (b < starts[pair.b] || b >= starts[pair.b + 1]) continue;
      if (!centres_ || recipe_.passes_own_atoms ||
          std::ranges::equal(sites.members[a], sites.members[b])) {
        twins.push_back({a, b, h});
      }
    }
  }
  return twins;
}

}  // namespace gofr
