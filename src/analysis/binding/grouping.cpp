#include "gofr/analysis/binding/grouping.hpp"

#include <algorithm>

#include "gofr/analysis/binding/each.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// The centres are one group, or one for each site. Each is paired with each selection.
void group_selections(const Spec& spec, Grouping& grouping) {
  Recipe& recipe = grouping.recipe;
  Texts& texts = grouping.selections;
  const std::int32_t sites = recipe.split.groups;
  texts.assign(sites, spec.ref);
  recipe.groups = {parse_selection(spec.ref)};
  recipe.centres = {spec.ref_centre()};
  const bool may_share = !spec.each && spec.ref_centre() == spec.sel_centre(spec.ref);
  for (const std::string& sel : spec.sel.empty() ? Texts{spec.ref} : spec.sel) {
    // A selection that is given again keeps its group and its histograms.
    const auto known = std::find(texts.begin() + (may_share ? 0 : sites), texts.end(), sel);
    const auto group = static_cast<std::int32_t>(known - texts.begin());
    if (known == texts.end()) {
      texts.push_back(sel);
      recipe.groups.push_back(parse_selection(sel));
      recipe.centres.push_back(spec.sel_centre(sel));
    }
    const std::size_t first =
        std::ranges::find(recipe.pairs, group, &GroupPair::b) - recipe.pairs.begin();
    for (std::int32_t site = 0; site < sites; ++site) {
      if (first + site == recipe.pairs.size()) recipe.pairs.push_back({site, group});
      grouping.rdfs.push_back({site, group, first + site});
    }
  }
}

void group_partials(const Spec& spec, Property property, std::span<const Species> species,
                    Grouping& grouping) {
  if (species.size() > max_groups) {
    throw Error("{} finds {} species, and the limit is {}; narrow the atoms with {}",
                option("partials", keyword(property)), species.size(), max_groups, option("ref"));
  }
  const Expression ref = parse_selection(spec.ref);
  // A label is a selection too, so any `com of` stays in front of it.
  const bool is_led = centre_in(spec.ref) != Centre::none;
  const std::string lead = is_led ? fmt::format("{} of ", keyword(spec.ref_centre())) : "";
  const std::string atoms =
      spec.ref.substr(is_led ? spec.ref.find_first_not_of(' ', spec.ref.find("of") + 2) : 0);
  grouping.recipe.centres.assign(species.size(), spec.ref_centre());
  for (const Species& each : species) {
    const std::string& value = each.name;
    const Expression own{Expression::Kind::text, property, {{value, true}}};
    grouping.recipe.groups.push_back(
        {.kind = Expression::Kind::conjunction, .operands = {ref, own}});
    const std::string text = fmt::format("{} {}", keyword(property), spell_value(value));
    grouping.selections.push_back(lead + (ref.kind == Expression::Kind::all
                                              ? text
                                              : fmt::format("({}) and {}", atoms, text)));
  }
  const auto count = static_cast<std::int32_t>(species.size());
  for (std::int32_t a = 0; a < count; ++a) {
    for (std::int32_t b = a; b < count; ++b) {
      grouping.rdfs.push_back({a, b, grouping.recipe.pairs.size()});
      grouping.recipe.pairs.push_back({a, b});
    }
  }
}

}  // namespace

std::vector<RdfLabels> Grouping::labels() const {
  return transformed(rdfs, [&](const RdfPlace& place) {
    RdfLabels own{selections[place.ref], selections[place.sel]};
    if (!sites.empty()) own.axes[site_axis] = sites[place.ref];
    return own;
  });
}

Grouping make_grouping(const Spec& spec, std::span<const Species> species, const Topology& topology,
                       IndexGroups index) {
  Grouping grouping{
      {{}, {}, std::move(index), spec.exclude, {}, spec.images() == Images::all, spec.com_weights}};
  grouping.recipe.searches = std::ranges::any_of(measures_of(spec), [&](const Measure* measure) {
    return measure->question(spec).has_value();
  });
  grouping.recipe.passes_own_atoms =
      !spec.counts_pairs() && spec.has_centres() && spec.ref_centre() == Centre::none;
  if (spec.partials) {
    group_partials(spec, *spec.partials, species, grouping);
  } else {
    if (spec.each) split_into_sites(spec, topology, grouping);
    group_selections(spec, grouping);
  }
  if (!spec.has_centres()) grouping.recipe.centres.clear();
  return grouping;
}

}  // namespace gofr
