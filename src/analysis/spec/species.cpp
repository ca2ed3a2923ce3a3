#include "gofr/analysis/spec/species.hpp"

#include <cmath>
#include <unordered_map>

#include "gofr/input/selection/conditions.hpp"
#include "gofr/input/topology/elements.hpp"
#include "gofr/input/topology/type_names.hpp"

namespace gofr {
namespace {

[[noreturn]] void refuse_unlabelled(const Topology& topology, std::size_t atom, Property property) {
  throw Error("{} has no {}, so the partials would miss it; {}leave it out with {}",
              describe_atom(topology, atom), keyword(property),
              property == Property::element ? naming_remedy(topology, atom) : Message(),
              option("ref"));
}

}  // namespace

std::vector<Species> find_species(const Spec& spec, const Topology& topology,
                                  const IndexGroups& index) {
  if (!spec.partials) return {};
  const std::vector<std::string>& labels = text_column(topology, *spec.partials);
  const Mask chosen = Selection(parse_selection(spec.ref), topology, index).candidates();
  std::vector<Species> all;
  for (std::string& name : distinct_values(labels, chosen)) all.push_back({std::move(name), 0.0});
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Species& species : all) places.emplace(species.name, places.size());

  const std::vector<std::string> nuclides = nuclides_of(topology);
  const bool needs_all = spec.partials == Property::element || spec.weights;
  std::vector<double> counts(all.size());
  for (const std::int32_t atom : members_of(chosen)) {
    const double mass = topology.masses.empty() ? unknown_element.mass : topology.masses[atom];
    if (labels[atom].empty()) {
      if (needs_all && !(mass < heaviest_drude)) refuse_unlabelled(topology, atom, *spec.partials);
      continue;
    }
    const std::size_t place = places.at(labels[atom]);
    all[place].nuclides.insert(nuclides[atom]);
    // A running mean stays exact where all the masses are the same.
    const double mean = all[place].mass.value_or(0);
    all[place].mass = mean + (mass - mean) / ++counts[place];
  }
  for (Species& species : all) {
    if (std::isnan(species.mass.value_or(0))) species.mass.reset();
  }
  return all;
}

void add_species(std::vector<Species>& all, std::span<const Species> more) {
  for (const Species& species : more) {
    const auto known = std::ranges::find(all, species.name, &Species::name);
    if (known == all.end()) {
      all.push_back(species);
      continue;
    }
    known->nuclides.insert(species.nuclides.begin(), species.nuclides.end());
    if (!(std::abs(known->mass.value_or(0) - species.mass.value_or(-1)) < 0.01))
      known->mass.reset();
  }
  std::ranges::sort(all, {}, [](const Species& species) { return listing_key(species.name); });
}

}  // namespace gofr
