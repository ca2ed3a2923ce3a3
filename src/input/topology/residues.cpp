#include "gofr/input/topology/residues.hpp"

#include <set>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/topology/molecules.hpp"
#include "gofr/input/topology/periodic_table.hpp"

namespace gofr {
namespace {

using Names = std::span<const std::string>;

/// The fewest names that give them all when repeated.
Names round_of(Names names) {
  for (std::size_t size = 1; size <= names.size() / 2; ++size) {
    if (names.size() % size == 0 && std::equal(names.begin() + size, names.end(), names.begin())) {
      return names.first(size);
    }
  }
  return names;
}

std::string without_charge(std::string_view name) {
  return lowered(name.substr(0, name.find_first_of("+-")));
}

/// As Na+ in NA, or SOD in SOD. The elements that bond to themselves are left out.
bool is_ion(const std::string& name, const std::string& residue) {
  const std::string own = without_charge(name);
  if (own != without_charge(residue) && residue != "ION") return false;
  if (own.size() == 1) return is_among(own, "k f i");
  return element_with_symbol(own) != nullptr || is_among(own, "sod pot cla cal");
}

/// Bare symbols, such as C and H, may repeat within one molecule.
bool names_each_atom(Names round) {
  const auto is_bare = [](const std::string& name) {
    return name.size() <= 1 || is_exact_symbol(name);
  };
  return round.size() > 1 && !std::ranges::all_of(round, is_bare) &&
         std::set(round.begin(), round.end()).size() == round.size();
}

}  // namespace

void split_namesakes(Topology& topology) {
  const std::vector<std::int32_t> given = topology.residues;
  std::optional<Buckets> neighbours;
  const auto are_bonded = [&](std::size_t first, std::size_t end, std::size_t size) {
    if (!neighbours) neighbours = bonded_neighbours(topology);
    for (std::size_t i = first; i < end; ++i) {
      for (const std::size_t j : (*neighbours)[static_cast<std::int32_t>(i)]) {
        if (j > i && j < end && (j - first) / size != (i - first) / size) return true;
      }
    }
    return false;
  };
  std::int32_t residue = -1;
  bool warned = false;
  for (std::size_t first = 0, end = 0; first < given.size(); first = end) {
    while (end < given.size() && given[end] == given[first]) ++end;
    const Names round = round_of(Names(topology.names).subspan(first, end - first));
    const std::string& name = topology.residue_names[first];
    const bool repeats = round.size() < end - first;
    const bool certain =
        repeats && (is_water(name) || (round.size() == 1 && is_ion(round[0], name)));
    const bool splits =
        (certain || (repeats && names_each_atom(round))) && !are_bonded(first, end, round.size());
    for (std::size_t i = first; i < end; ++i) {
      if (i == first || (splits && (i - first) % round.size() == 0)) ++residue;
      topology.residues[i] = residue;
    }
    if (!splits || certain || std::exchange(warned, true)) continue;
    topology.warnings.push_back(fmt::format(
        "residue {} {} has the same atoms {} times over, so it is taken as that many residues",
        quote(name), topology.residue_numbers[first], (end - first) / round.size()));
  }
}

}  // namespace gofr
