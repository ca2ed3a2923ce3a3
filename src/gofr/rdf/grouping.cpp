#include "gofr/rdf/grouping.hpp"

#include <algorithm>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

/// Appends `value` unless it is there already.
template <class T>
std::size_t place_of(std::vector<T>& values, const T& value) {
  const std::size_t place = std::ranges::find(values, value) - values.begin();
  if (place == values.size()) values.push_back(value);
  return place;
}

void group_selections(const Spec& spec, Grouping& grouping) {
  grouping.selections = {spec.ref};
  for (const std::string& sel : spec.sel.empty() ? std::vector{spec.ref} : spec.sel) {
    const auto group = static_cast<std::int32_t>(place_of(grouping.selections, sel));
    grouping.rdfs.push_back({0, group, place_of(grouping.recipe.pairs, {0, group})});
  }
  for (const std::string& text : grouping.selections)
    grouping.recipe.groups.push_back(parse_selection(text));
}

void group_partials(const Spec& spec, Property property, std::span<const std::string> species,
                    Grouping& grouping) {
  if (species.size() > max_groups) {
    throw Error(compose("{} finds {} species, and the limit is {}; narrow the atoms with {}",
                        option("partials", keyword(property)), species.size(), max_groups,
                        option("ref")));
  }
  const Expression ref = parse_selection(spec.ref);
  for (const std::string& value : species) {
    const Expression own{Expression::Kind::text, property, {{value, true}}};
    grouping.recipe.groups.push_back(
        {.kind = Expression::Kind::conjunction, .operands = {ref, own}});
    const std::string text = fmt::format("{} {}", keyword(property), spell_value(value));
    grouping.selections.push_back(
        ref.kind == Expression::Kind::all ? text : fmt::format("({}) and {}", spec.ref, text));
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
  for (const RdfPlace& place : rdfs) all.push_back({selections[place.ref], selections[place.sel]});
  return all;
}

std::vector<std::string> find_species(const Spec& spec, const Topology& topology,
                                      const IndexGroups& index) {
  if (!spec.partials) return {};
  return distinct_values(text_column(topology, *spec.partials),
                         Selection(parse_selection(spec.ref), topology, index).candidates());
}

Grouping make_grouping(const Spec& spec, std::span<const std::string> species, IndexGroups index) {
  Grouping grouping{{{}, {}, std::move(index), spec.exclude, spec.com, spec.all_images}, {}, {}};
  if (spec.partials) {
    group_partials(spec, *spec.partials, species, grouping);
  } else {
    group_selections(spec, grouping);
  }
  return grouping;
}

}  // namespace gofr
