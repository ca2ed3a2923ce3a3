#include "gofr/analysis/binding/grouping.hpp"

#include <algorithm>

#include "gofr/analysis/binding/each.hpp"
#include "gofr/core/error.hpp"

namespace gofr {
namespace {

/// Appends `value` unless it is there already, at `from` or later.
template <class T>
std::size_t place_of(std::vector<T>& values, const T& value, std::ptrdiff_t from = 0) {
  const std::size_t place = std::find(values.begin() + from, values.end(), value) - values.begin();
  if (place == values.size()) values.push_back(value);
  return place;
}

void add_group(const std::string& text, Centre centre, Recipe& recipe) {
  recipe.groups.push_back(parse_selection(text));
  recipe.centres.push_back(centre);
}

void group_selections(const Spec& spec, Grouping& grouping) {
  grouping.selections = {spec.ref};
  const std::ptrdiff_t first = spec.ref_centre() == spec.sel_centre(spec.ref) ? 0 : 1;
  for (const std::string& sel : spec.sel.empty() ? std::vector{spec.ref} : spec.sel) {
    const auto group = static_cast<std::int32_t>(place_of(grouping.selections, sel, first));
    grouping.rdfs.push_back({0, group, place_of(grouping.recipe.pairs, {0, group})});
  }
  add_group(spec.ref, spec.ref_centre(), grouping.recipe);
  for (const std::string& sel : std::span(grouping.selections).subspan(1))
    add_group(sel, spec.sel_centre(sel), grouping.recipe);
}

void group_sites(const Spec& spec, const Topology& topology, Grouping& grouping) {
  Recipe& recipe = grouping.recipe;
  auto [split, names] = find_sites(spec, topology, recipe.index);
  // With no site at all, one empty group lets the usual message name the selection.
  split.groups = std::max(split.groups, 1);
  names.resize(split.groups);
  const Texts sels = spec.sel.empty() ? Texts{spec.ref} : spec.sel;
  if (names.size() * sels.size() * Geometry(spec).size() > max_values) {
    throw Error(compose(
        "{} RDFs of {} bins are too many: the limit is {} bins in all; ask for fewer with {} or {}",
        names.size() * sels.size(), Geometry(spec).size(), max_values, option("bins"),
        option("ref")));
  }
  Texts distinct;
  for (const std::string& sel : sels) {
    const auto k = static_cast<std::int32_t>(place_of(distinct, sel));
    for (std::int32_t site = 0; site < split.groups; ++site) {
      const std::size_t histogram = k * names.size() + site;
      if (histogram == recipe.pairs.size()) recipe.pairs.push_back({site, split.groups + k});
      grouping.rdfs.push_back({site, split.groups + k, histogram});
    }
  }
  add_group(spec.ref, spec.ref_centre(), recipe);
  for (const std::string& sel : distinct) add_group(sel, spec.sel_centre(sel), recipe);
  grouping.selections.assign(names.size(), spec.ref);
  grouping.selections.insert(grouping.selections.end(), distinct.begin(), distinct.end());
  recipe.split = std::move(split);
  grouping.sites = std::move(names);
}

void group_partials(const Spec& spec, Property property, std::span<const Species> species,
                    Grouping& grouping) {
  if (species.size() > max_groups) {
    throw Error(compose("{} finds {} species, and the limit is {}; narrow the atoms with {}",
                        option("partials", keyword(property)), species.size(), max_groups,
                        option("ref")));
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
  std::vector<RdfLabels> all;
  all.reserve(rdfs.size());
  for (const RdfPlace& place : rdfs) {
    all.push_back({selections[place.ref], selections[place.sel]});
    if (!sites.empty()) all.back().axes[site_axis] = sites[place.ref];
  }
  return all;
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
  } else if (spec.each) {
    group_sites(spec, topology, grouping);
  } else {
    group_selections(spec, grouping);
  }
  if (!spec.has_centres()) grouping.recipe.centres.clear();
  return grouping;
}

}  // namespace gofr
