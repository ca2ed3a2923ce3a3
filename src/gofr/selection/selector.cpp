#include "gofr/selection/selector.hpp"

#include <algorithm>
#include <numeric>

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

}  // namespace

Selector::Selector(const Recipe& recipe, const Topology& topology) : recipe_(recipe) {
  std::vector<Mask> candidates;
  candidates.reserve(recipe.groups.size());
  for (const Expression& group : recipe.groups) {
    selections_.emplace_back(recipe.com ? for_centres(group, *recipe.com) : group, topology,
                             recipe.index);
    candidates.push_back(selections_.back().candidates());
  }
  if (recipe.exclude.any()) exclusions_.emplace(recipe.exclude, topology, recipe.list_all);
  if (recipe.com) {
    centres_.emplace(*recipe.com, recipe.weights, topology);
    for (const Mask& mask : candidates) {
      if (recipe.weights == Weights::mass) Centres::require_masses(topology, mask);
    }
  }
  Sites largest = sort_into_groups(candidates);
  largest_sizes_ = largest.sizes;
  if (centres_) centres_->link(largest, topology);

  SiteRecipe centres;
  if (centres_) centres_->describe(largest, centres);
  last_wanted_.assign(topology.atoms, -1);
  const auto want = [&](std::int32_t atom) { last_wanted_[atom] = atom; };
  std::ranges::for_each(largest.atoms, want);
  std::ranges::for_each(centres.links, want, &Link::atom);
  for (const Selection& selection : selections_) {
    if (selection.moves())
      std::ranges::for_each(members_of(selection.looks_at(Mask(topology.atoms, 1))), want);
  }
  std::inclusive_scan(last_wanted_.begin(), last_wanted_.end(), last_wanted_.begin(),
                      std::ranges::max);

  if (std::ranges::any_of(selections_, &Selection::moves)) {
    candidates_ = std::move(largest);
    return;
  }
  selections_.clear();
  fixed_ = with_pairs(std::move(largest));
}

SiteRecipe Selector::site_recipe() const {
  SiteRecipe recipe{
      .atoms = fixed_->atoms, .last_wanted = last_wanted_, .listed = fixed_->excluded.listed};
  if (centres_) centres_->describe(*fixed_, recipe);
  return recipe;
}

std::shared_ptr<const Sites> Selector::sites(std::span<const Vec3f> positions,
                                             const Cell& cell) const {
  if (fixed_) return fixed_;
  if (centres_) return with_pairs(sort_into_groups(evaluate_at_centres(positions, cell)));
  std::vector<Mask> masks;
  masks.reserve(selections_.size());
  for (const Selection& selection : selections_)
    masks.push_back(selection.evaluate({positions, positions, cell}));
  return with_pairs(sort_into_groups(masks));
}

// Each atom is tested as if it were at its centre, so that no plane cuts a molecule.
std::vector<Mask> Selector::evaluate_at_centres(std::span<const Vec3f> positions,
                                                const Cell& cell) const {
  std::vector<Vec3f> centres(candidates_.atoms.size());
  place(candidates_, positions, cell, centres);
  std::vector<Vec3f> moved(positions.begin(), positions.end());
  std::vector<Mask> masks;
  masks.reserve(selections_.size());
  std::int32_t site = 0;
  for (std::size_t g = 0; g < selections_.size(); ++g) {
    for (std::size_t k = 0; k < candidates_.sizes[g]; ++k, ++site) {
      for (const std::int32_t atom : candidates_.members[site]) moved[atom] = centres[site];
    }
    masks.push_back(selections_[g].evaluate({positions, moved, cell}));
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
  for (const GroupPair pair : recipe_.pairs) {
    sites.self_pairs.push_back(pair.a == pair.b ? 0 : in_both(sites, pair));
  }
  if (exclusions_) sites.excluded = exclusions_->find(sites, recipe_.pairs);
  return std::make_shared<const Sites>(std::move(sites));
}

// Each group is in the order of its atoms, or of its units, so one walk along both finds them. Two
// centres are the same site only if they are of the same atoms.
std::uint64_t Selector::in_both(const Sites& sites, GroupPair pair) const {
  const auto start = [&](std::int32_t group) {
    return static_cast<std::int32_t>(std::reduce(sites.sizes.begin(), sites.sizes.begin() + group));
  };
  const auto key = [&](std::int32_t site) {
    return centres_ ? centres_->unit_of(sites.atoms[site]) : sites.atoms[site];
  };
  std::uint64_t count = 0;
  const std::int32_t a_end = start(pair.a + 1);
  const std::int32_t b_end = start(pair.b + 1);
  for (std::int32_t a = start(pair.a), b = start(pair.b); a < a_end && b < b_end;) {
    const auto order = key(a) <=> key(b);
    if (std::is_eq(order) && std::ranges::equal(sites.members[a], sites.members[b])) ++count;
    if (std::is_lteq(order)) ++a;
    if (std::is_gteq(order)) ++b;
  }
  return count;
}

}  // namespace gofr
