#include "gofr/analysis/binding/guesses.hpp"

#include <map>
#include <set>

#include "gofr/core/lists.hpp"
#include "gofr/core/note.hpp"
#include "gofr/input/topology/atom_names.hpp"
#include "gofr/input/topology/elements.hpp"
#include "gofr/input/topology/type_names.hpp"

namespace gofr {
namespace {

bool mention(const std::vector<Expression>& expressions, Property property) {
  return std::ranges::any_of(expressions, [&](const Expression& expression) {
    return expression.property == property || mention(expression.operands, property);
  });
}

Mask candidates_of(const Expression& group, const Recipe& recipe, const Topology& topology) {
  return Selection(group, topology, recipe.index).candidates();
}

/// As in "H (HW1 HW2), O (OW)".
std::string list_elements(const Topology& topology, const Mask& used, std::uint8_t how) {
  const auto& labels = topology.names.empty() ? topology.types : topology.names;
  std::map<std::string_view, std::set<std::string>> by_element;
  for (const std::int32_t atom : members_of(used)) {
    if (!topology.is_guessed(atom, how)) continue;
    by_element[topology.elements[atom]].insert(
        labels.empty() ? fmt::format("{:g}", topology.masses[atom]) : labels[atom]);
  }
  return join_texts(by_element, ", ", [](const auto& entry) {
    const auto& [element, own] = entry;
    return fmt::format("{} ({})", element, spell_values({own.begin(), own.end()}));
  });
}

/// As in "H 1.008, O 15.999".
std::string list_masses(const Topology& topology, const Mask& used) {
  std::set<std::pair<double, std::string_view>> kinds;
  for (const std::int32_t atom : members_of(used)) {
    if (topology.is_guessed(atom, guessed::mass))
      kinds.emplace(topology.masses[atom], topology.elements[atom]);
  }
  return join_texts(kinds, ", ", [](const auto& kind) {
    const auto& [mass, element] = kind;
    return fmt::format("{} {:g}", element.empty() ? "virtual sites" : element, mass);
  });
}

}  // namespace

void require_elements(const Recipe& recipe, const Topology& topology) {
  if (topology.names.empty() || !mention(recipe.groups, Property::element)) return;
  std::vector<std::size_t> doubtful;
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (lacks_element(topology, i)) doubtful.push_back(i);
  }
  if (doubtful.empty()) return;
  // Each such atom is tried as the element that its name starts with, in one letter and in two.
  Topology trial = topology;
  for (const std::size_t letters : {1, 2}) {
    for (const std::size_t atom : doubtful) {
      const Element* element = element_with_symbol(name_stem(trial.names[atom]).substr(0, letters));
      trial.elements[atom] = element != nullptr ? element->symbol : "";
    }
    for (const Expression& group : recipe.groups) {
      const Mask ours = candidates_of(group, recipe, topology);
      const Mask theirs = candidates_of(group, recipe, trial);
      for (const std::size_t atom : doubtful) {
        if (ours[atom] == theirs[atom]) continue;
        throw Error("{} may be {}, but its element is not known; {}select by name",
                    describe_atom(topology, atom), trial.elements[atom],
                    naming_remedy(topology, atom));
      }
    }
  }
}

void note_guesses(const Spec& spec, const Recipe& recipe, const Topology& topology,
                  const Warn& warn) {
  const bool by_mass = mention(recipe.groups, Property::mass);
  const bool needs_masses = by_mass || (spec.has_centres() && spec.com_weights == Weights::mass) ||
                            spec.weights == Radiation::neutron;
  const bool needs_elements = spec.weights || mention(recipe.groups, Property::element);
  if (topology.guesses.empty() || !(needs_masses || needs_elements)) return;
  // A condition on mass also depends on the atoms that it leaves out.
  Mask used(topology.atoms, by_mass ? 1 : 0);
  for (const Expression& group : recipe.groups)
    used = either(std::move(used), candidates_of(group, recipe, topology));

  const auto say = [&](std::string_view what, const std::string& list) {
    if (!list.empty()) warn(note(fmt::format("{}: {}", what, list)));
  };
  if (needs_elements || topology.has_guessed(guessed::mass)) {
    say("elements guessed from masses", list_elements(topology, used, guessed::element_by_mass));
    say("elements guessed from names", list_elements(topology, used, guessed::element_by_name));
  }
  if (needs_masses) say("masses guessed from elements", list_masses(topology, used));
}

}  // namespace gofr
