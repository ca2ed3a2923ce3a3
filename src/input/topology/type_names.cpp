#include "gofr/input/topology/type_names.hpp"

#include <ranges>
#include <unordered_set>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/topology/elements.hpp"

namespace gofr {
namespace {

/// A GRO or PDB file that was made from a dump has the types as its names.
const std::vector<std::string>& types_of(const Topology& topology) {
  return topology.types.empty() ? topology.names : topology.types;
}

std::string qualified_name(const Topology& topology, std::size_t atom) {
  return topology.residue_names[atom] + ":" + topology.names[atom];
}

/// Returns the entry that names each atom, or null. A key that is a type of some atom is no name.
auto entries_of(const TypeNames& names, const Topology& topology) {
  using Entry = decltype(names.by_type)::value_type;
  std::vector<const Entry*> entries(topology.atoms);
  const auto find = [&](std::string_view key) {
    const auto found = names.by_type.find(key);
    return found == names.by_type.end() ? nullptr : &*found;
  };
  std::ranges::transform(types_of(topology), entries.begin(), find);
  const std::unordered_set<const Entry*> types(entries.begin(), entries.end());
  for (std::size_t i = 0; i < topology.names.size(); ++i) {
    const Entry* named = find(topology.names[i]);
    if (named != nullptr && !types.contains(named)) entries[i] = named;
    if (topology.residue_names.empty()) continue;
    if (const Entry* qualified = find(qualified_name(topology, i))) entries[i] = qualified;
  }
  return entries;
}

}  // namespace

std::optional<TypeNames> TypeNames::from_text(std::string text) {
  std::ranges::replace(text, ',', ' ');
  for (std::size_t at = 0; (at = text.find('=', at)) != std::string::npos; at += 2) {
    text.replace(at, 1, " = ");
  }
  const std::vector<std::string_view> words = split(text);
  if (words.empty() ||
      words.size() != 3 * static_cast<std::size_t>(std::ranges::count(text, '='))) {
    return std::nullopt;
  }
  TypeNames names;
  for (std::size_t k = 0; k < words.size(); k += 3) {
    const std::string& name = names.by_type.emplace(words[k], words[k + 2]).first->second;
    if (words[k + 1] != "=" || name != words[k + 2]) return std::nullopt;
  }
  return names;
}

std::string TypeNames::text() const {
  return join_texts(by_type, ",", [](auto& entry) { return entry.first + "=" + entry.second; });
}

void TypeNames::apply(Topology& topology) const {
  if (types_of(topology).size() != topology.atoms) {
    throw Error("the atoms have no types for {} to name; give a topology with {}", option("types"),
                option("topology"));
  }
  const auto entries = entries_of(*this, topology);
  topology.types = types_of(topology);
  if (topology.names.empty()) topology.names = topology.types;
  topology.elements.resize(topology.atoms);
  topology.masses.resize(topology.atoms, unknown_element.mass);
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (entries[i] == nullptr) continue;
    const std::string& name = topology.names[i] = entries[i]->second;
    topology.elements[i] = is_exact_symbol(name) || united_carbon(name) != nullptr ? name : "";
    if (topology.is_guessed(i, guessed::mass)) topology.masses[i] = unknown_element.mass;
    if (!topology.guesses.empty()) topology.guesses[i] = 0;
  }
  decide_elements_and_masses(topology);
}

std::vector<std::string> TypeNames::unused(const Topology& topology) const {
  std::map<std::string, std::string, std::less<>> left = by_type;
  for (const auto* entry : entries_of(*this, topology)) {
    if (entry != nullptr) left.erase(entry->first);
  }
  const auto keys = std::views::keys(left);
  return {keys.begin(), keys.end()};
}

Message naming_remedy(const Topology& topology, std::size_t atom) {
  if (types_of(topology).empty()) return {};
  // The key must not also reach other kinds of atom, as CA would in a protein.
  const auto is_own = [&](const std::string& key) {
    TypeNames trial;
    trial.by_type.emplace(key, "");
    const auto entries = entries_of(trial, topology);
    for (std::size_t i = 0; i < topology.atoms; ++i) {
      const auto differs = [&](const auto& column) {
        return !column.empty() && column[i] != column[atom];
      };
      if (entries[i] != nullptr && (differs(topology.names) || differs(topology.residue_names)))
        return false;
    }
    return true;
  };
  std::string key = types_of(topology)[atom];
  if (!topology.names.empty() && !is_own(key)) key = topology.names[atom];
  if (!topology.names.empty() && !topology.residue_names.empty() && !is_own(key))
    key = qualified_name(topology, atom);
  return compose("name its element with {}, or ", option("types", key + "=SYMBOL"));
}

}  // namespace gofr
