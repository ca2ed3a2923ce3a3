#include "gofr/input/topology/elements.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/topology/atom_names.hpp"
#include "gofr/input/topology/bond_lengths.hpp"

namespace gofr {
namespace {

constexpr double hydrogen_mass = 1.008;
constexpr int most_hydrogens = 4;

/// What a file states for an atom: an element, a particle that is none, or null.
const Element* stated_element(std::string_view text) {
  if (text == "EP" || text == "Ep" || text == "LP" || text == "VS") return &virtual_site;
  const Element* group = united_carbon(text);
  return group != nullptr ? group : element_with_symbol(text);
}

bool carries_hydrogens(std::string_view symbol) {
  return symbol == "C" || symbol == "N" || symbol == "O" || symbol == "S" || symbol == "Si";
}

/// How many hydrogens an atom of this mass has united with it. The tolerance tells CH from ¹³C.
int united_hydrogens(const Element& element, double mass) {
  if (!carries_hydrogens(element.symbol)) return 0;
  const double extra = mass - element_with_symbol(element.symbol)->mass;
  const double count = std::round(extra / hydrogen_mass);
  const bool is_rounded = std::abs(10 * mass - std::round(10 * mass)) < 1e-4;
  const double tolerance = is_rounded ? 0.051 : std::max(0.011, 5e-4 * mass);
  const bool fits = std::abs(extra - count * hydrogen_mass) < tolerance;
  return fits && count >= 1 && count <= most_hydrogens ? static_cast<int>(count) : 0;
}

class Evidence {
 public:
  explicit Evidence(const Topology& topology)
      : topology_(topology),
        blank_(topology.names.empty() && topology.types.empty() ? topology.atoms : 0),
        names_(!topology.names.empty()   ? topology.names
               : !topology.types.empty() ? topology.types
                                         : blank_),
        readings_(read_names(topology, names_)) {
    for (std::size_t i = 0; i < topology.masses.size() && !repartitioned_; ++i) {
      repartitioned_ = is_heavy_hydrogen(*readings_[i].element, mass(i));
    }
  }

  /// Lets the lengths of bonds decide the names that can be read in two ways.
  void look_at_bonds(const std::vector<const Element*>& stated, const Locate& locate) {
    std::vector<std::size_t> doubtful;
    for (std::size_t i = 0; i < topology_.atoms; ++i) {
      if (stated[i] == nullptr && readings_[i].whole != nullptr && std::isnan(mass(i)))
        doubtful.push_back(i);
    }
    if (!doubtful.empty()) settle_by_bonds(topology_, names_, doubtful, locate(), readings_);
  }

  /// Returns an atom just before this one that has the same evidence, if there is one. Most atoms
  /// are of a small solvent.
  [[nodiscard]] std::optional<std::size_t> twin_before(std::size_t atom) const {
    constexpr std::size_t reach = 5;
    if (std::isnan(mass(atom))) return std::nullopt;
    for (std::size_t other = atom; other-- > atom - std::min(atom, reach);) {
      if (mass(other) == mass(atom) && readings_[other] == readings_[atom] &&
          names_[other] == names_[atom])
        return other;
    }
    return std::nullopt;
  }

  /// Returns an atom's element, and the `guessed` bit of what has told it.
  [[nodiscard]] std::pair<const Element*, std::uint8_t> element(std::size_t atom) const {
    const Element* named = readings_[atom].element;
    const double own = mass(atom);
    if (std::isnan(own)) return {named, guessed::element_by_name};
    if (own < heaviest_drude) return {&virtual_site, guessed::element_by_mass};
    const Element* weighed = element_with_mass(own);
    const std::string stem = name_stem(names_[atom]);
    if (weighed != nullptr && stem.starts_with(lowered(weighed->symbol)) &&
        !(weighed->symbol == "He" && named->symbol == "H")) {
      return {weighed, guessed::element_by_mass};
    }
    // The mass also chooses between the readings of a name, as of a united atom named Cs.
    const Element* initial = readings_[atom].initial != nullptr || named->symbol.size() == 2
                                 ? element_with_symbol(stem.substr(0, 1))
                                 : nullptr;
    for (const Element* each : {named, readings_[atom].whole, initial}) {
      if (each != nullptr && explains(*each, own, weighed)) return {each, guessed::element_by_name};
    }
    if (weighed != nullptr) return {weighed, guessed::element_by_mass};
    // A mass of 1 only holds a place.
    return {own == 1 && !named->symbol.empty() ? named : &unknown_element,
            guessed::element_by_name};
  }

 private:
  [[nodiscard]] double mass(std::size_t atom) const {
    return topology_.masses.empty() ? unknown_element.mass : topology_.masses[atom];
  }

  /// Repartitioning gives a hydrogen up to four times its mass.
  static bool is_heavy_hydrogen(const Element& element, double mass) {
    return element.symbol == "H" && mass > 1.1 && mass < 4.1;
  }

  /// Whether an atom of this element may have a mass that is not the element's own.
  [[nodiscard]] bool explains(const Element& element, double mass, const Element* weighed) const {
    if (element.symbol.empty()) return false;
    const double extra = mass - element.mass;
    // A methyl's carbon may give three daltons to each of its hydrogens.
    const bool gave_mass = repartitioned_ && extra < 0 && extra > -9.2;
    if (is_heavy_hydrogen(element, mass) || (gave_mass && carries_hydrogens(element.symbol)))
      return true;
    if (weighed != nullptr) return united_hydrogens(element, mass) > 0 && mass == std::round(mass);
    // Isotopes, rounding and Drude particles change a mass by less than this.
    constexpr double slack = 2.1;
    const double united = carries_hydrogens(element.symbol) ? 3 * 2.0141 : 0;
    return extra > -slack && extra < std::max(slack, united + 0.1);
  }

  const Topology& topology_;
  std::vector<std::string> blank_;
  std::span<const std::string> names_;
  std::vector<NameReading> readings_;
  /// Mass was moved to the hydrogens from the atoms that carry them.
  bool repartitioned_ = false;
};

/// Programs that go by a name's first letter write N for the ion NA in the residue NA.
bool is_writers_guess(const Topology& topology, std::size_t atom) {
  const std::string& symbol = topology.elements[atom];
  const std::vector<std::int32_t>& residues = topology.residues;
  if (symbol.size() != 1 || topology.names.empty() || topology.residue_names.empty() ||
      residues.empty() || (atom > 0 && residues[atom - 1] == residues[atom]) ||
      (atom + 1 < topology.atoms && residues[atom + 1] == residues[atom])) {
    return false;
  }
  const std::string stem = name_stem(topology.names[atom]);
  return stem.size() > 1 && stem[0] == to_lower(symbol[0]) &&
         stem == name_stem(topology.residue_names[atom]) && topology.masses.empty();
}

}  // namespace

void decide_elements_and_masses(Topology& topology, const Locate& locate) {
  const std::size_t atoms = topology.atoms;
  std::vector<const Element*> found(atoms);
  for (std::size_t i = 0; i < topology.elements.size(); ++i) {
    if (!is_writers_guess(topology, i)) found[i] = stated_element(topology.elements[i]);
  }
  std::vector<std::uint8_t>& guesses = topology.guesses;
  guesses.resize(atoms);
  if (std::ranges::count(found, nullptr) > 0) {
    Evidence evidence(topology);
    if (locate) evidence.look_at_bonds(found, locate);
    std::vector<std::uint8_t> told_by(atoms);
    for (std::size_t i = 0; i < atoms; ++i) {
      if (found[i] != nullptr) continue;
      const std::optional<std::size_t> twin = evidence.twin_before(i);
      std::tie(found[i], told_by[i]) = twin && told_by[*twin] != 0
                                           ? std::pair(found[*twin], told_by[*twin])
                                           : evidence.element(i);
      if (!found[i]->symbol.empty()) guesses[i] |= told_by[i];
    }
  }
  const bool any_element =
      std::ranges::any_of(found, [](const Element* element) { return !element->symbol.empty(); });
  topology.elements.resize(any_element ? atoms : 0);
  if (any_element) topology.masses.resize(atoms, unknown_element.mass);
  for (std::size_t i = 0; i < topology.elements.size(); ++i) {
    topology.elements[i] = found[i]->symbol;
    if (!std::isnan(topology.masses[i]) || std::isnan(found[i]->mass)) continue;
    topology.masses[i] = found[i]->mass;
    guesses[i] |= guessed::mass;
  }
  if (std::ranges::all_of(topology.masses, [](double mass) { return std::isnan(mass); }))
    topology.masses.clear();
  if (std::ranges::count(guesses, 0) == std::ssize(guesses)) guesses = {};
}

bool may_be_carbon(double mass) {
  // The range is from a carbon that has given mass to three hydrogens, to methane.
  constexpr double lightest = 5.9;
  constexpr double heaviest = 16.1;
  const Element* weighed = element_with_mass(mass);
  return weighed != nullptr ? weighed->symbol == "C" : mass > lightest && mass < heaviest;
}

bool lacks_element(const Topology& topology, std::size_t atom) {
  return (topology.elements.empty() || topology.elements[atom].empty()) &&
         (topology.masses.empty() || !(topology.masses[atom] < heaviest_drude));
}

std::vector<std::string> nuclides_of(const Topology& topology) {
  std::vector<std::string> nuclides = topology.elements;
  nuclides.resize(topology.atoms);
  if (topology.elements.empty() || topology.masses.empty()) return nuclides;
  // A hydrogen that is a virtual site has left its mass with its atom, but is still there.
  std::vector<int> massless(topology.atoms);
  for (const AtomPair& bond : topology.bonds) {
    for (const int k : {0, 1}) {
      if (topology.masses[bond[k]] == 0 && nuclides[bond[k]] == "H") ++massless[bond[1 - k]];
    }
  }
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    const double mass = topology.masses[i];
    // The tolerance is too narrow for a hydrogen whose mass was doubled, 2.016.
    if (nuclides[i] == "H" && std::abs(mass - element_with_symbol("D")->mass) < 6e-4) {
      nuclides[i] = "D";
    } else if (carries_hydrogens(nuclides[i])) {
      const int count = united_hydrogens(*element_with_symbol(nuclides[i]), mass) - massless[i];
      if (count > 0) nuclides[i] += "H" + std::to_string(count);
    }
  }
  return nuclides;
}

}  // namespace gofr
