#include "gofr/input/topology/atom_names.hpp"

#include <algorithm>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/topology/molecules.hpp"

namespace gofr {
namespace {

// The lists below are in lower case.
constexpr std::string_view site_names =
    "m mw ep epw lp lpa lpb vs dum du com x mcb mcd mce mcg mnz";

// Force fields seldom give these names to anything but the element.
constexpr std::string_view plain_symbols =
    "ag al ar as au ba br cl cu fe ga ge kr li mg mn mo ni pt rb ru se si sr ti xe zn zr";

// Among carbons and hydrogens, these are still as likely to be metals.
constexpr std::string_view organic_metals = "pb pd sb sn";

// Force fields write these even in the letter case of a symbol, for H, O, N and C.
constexpr std::string_view force_field_names = "ho os no cf cm";

// A selection of one atom from each molecule may have these, and so may a set of ions.
constexpr std::string_view organic_names = "ca cd ce ho he hg ne nd os";
constexpr std::string_view nameless_residues = "ion ions mol unk unl res sys";

constexpr std::string_view formulas = "co2 co3 cs2 no2 no3 po4";
constexpr std::string_view lone_beads = "nc3 cno so4 nh4";
constexpr std::string_view martini_waters = "w wn wf pw sw tw";

std::string_view letters_of(std::string_view name) {
  const auto* first = std::ranges::find_if_not(name, is_digit);
  return {first, std::find_if_not(first, name.end(), is_letter)};
}

/// CHARMM's names for ions.
const Element* ion_named(std::string_view name) {
  constexpr auto ions = std::to_array<std::array<std::string_view, 2>>({{"lit", "Li"},
                                                                        {"sod", "Na"},
                                                                        {"pot", "K"},
                                                                        {"rub", "Rb"},
                                                                        {"ces", "Cs"},
                                                                        {"cal", "Ca"},
                                                                        {"bar", "Ba"},
                                                                        {"cla", "Cl"}});
  for (const auto& [ion, symbol] : ions) {
    if (ion == name) return element_with_symbol(symbol);
  }
  return nullptr;
}

/// Names such as CA and CS are left out, since they may be metals.
bool is_surely_carbon(const std::string& name) {
  const std::string stem = name_stem(name);
  if (!stem.starts_with('c') || stem.starts_with("cl")) return false;
  return stem.size() == 1 || element_with_symbol(stem) == nullptr;
}

bool starts_as_hydrogen(const std::string& name) {
  return name_stem(name).starts_with('h');
}

bool is_protein_residue(std::string residue) {
  for (char& c : residue) c = is_letter(c) ? static_cast<char>(to_lower(c) - 'a' + 'A') : c;
  return is_amino_acid(residue);
}

/// Names that Martini and SIRAH have, and that no model of single atoms has together.
bool are_beads(std::span<const std::string> names, const std::string& residue) {
  const auto has = [&](std::string_view name) { return std::ranges::count(names, name) != 0; };
  return (has("PO4") && (has("NC3") || has("GL1"))) || (has("GL1") && has("GL2")) ||
         (has("AM1") && has("AM2")) || (has("ROH") && has("R1")) || (has("GN") && has("GC")) ||
         (has("WN1") && has("WP1")) || ((has("BB") || has("BB1") || has("BB2")) && has("SC1")) ||
         (has("BB") && !has("CA") && is_protein_residue(residue)) ||
         (has("W") && residue != "w" && is_among(residue, martini_waters));
}

/// The atoms of one residue, or all the atoms of a file that has no residues.
class NameContext {
 public:
  /// With `among_beads`, another residue has shown that the system is coarse-grained.
  NameContext(std::span<const std::string> names, std::string_view residue, bool among_beads)
      : residue_(lowered(residue)),
        amino_acid_(is_protein_residue(residue_)),
        water_(is_water(residue)),
        alone_(names.size() == 1),
        carbons_(std::ranges::count_if(names, is_surely_carbon)),
        has_hydrogen_(std::ranges::any_of(names, starts_as_hydrogen)),
        phosphates_(std::ranges::count(names, "PA") > 0),
        // Among beads, only ions and molecules with hydrogens are taken for atoms.
        beads_(are_beads(names, residue_) || (among_beads && !alone_ && !has_hydrogen_)) {
    const std::string stem = name_stem(residue_);
    const auto is_second_element = [&](const std::string& atom) {
      return stem.size() == 2 && name_stem(atom).starts_with(stem[1]);
    };
    formula_ = is_among(residue_, formulas) || std::ranges::any_of(names, is_second_element);
  }

  // Without residues, labels that are all symbols are meant as such, unless there is a plain
  // carbon.
  explicit NameContext(std::span<const std::string> labels)
      : carbons_(std::ranges::count_if(labels, is_surely_carbon)),
        has_hydrogen_(std::ranges::any_of(labels, starts_as_hydrogen)) {
    alone_ = carbons_ == 0 && std::ranges::all_of(labels, [](const std::string& label) {
               return element_with_symbol(name_stem(label)) != nullptr;
             });
  }

  [[nodiscard]] NameReading read(std::string_view name) const {
    const std::string stem = name_stem(name);
    if (!beads_ && is_site(stem)) return {&virtual_site};
    if (is_bead(name, stem)) return {};
    if (const Element* ion = ion_named(stem);
        ion != nullptr && (is_ion(stem) || residue_.empty())) {
      return {ion};
    }
    if (const Element* group = united_carbon(name);
        group != nullptr && !has_hydrogen_ && !amino_acid_) {
      return {group};
    }
    if (stem.starts_with("cl")) return {element_with_symbol("Cl")};
    const Element* whole = element_with_symbol(stem);
    // A longer name that starts with a rarer letter, such as W or B, is likelier a coarse bead.
    const Element* initial =
        stem.find_first_of("hcnopsf") == 0 ? element_with_symbol(stem.substr(0, 1)) : nullptr;
    if (whole == nullptr || stem.size() == 1) {
      const Element* only = whole != nullptr ? whole : initial;
      return {only != nullptr ? only : &unknown_element};
    }
    const Element* chosen = choose(name, whole, initial);
    NameReading reading{chosen != nullptr ? chosen : &unknown_element};
    // The bonds of Si and Se are as short as those of S, and iron's as short as fluorine's may be.
    const bool bonds_tell = initial != nullptr && !is_among(stem, "si se fe");
    if (bonds_tell && !amino_acid_ && !water_ && !(alone_ && !residue_.empty()) &&
        !is_short_lived(*whole)) {
      reading.whole = whole;
      reading.initial = initial;
    }
    return reading;
  }

 private:
  [[nodiscard]] bool is_site(const std::string& stem) const {
    return is_among(stem, site_names) || (stem == "om" && water_) ||
           (amino_acid_ && stem.starts_with('m'));
  }

  [[nodiscard]] bool is_bead(std::string_view name, const std::string& stem) const {
    // Co2 and Cs2 are numbered atoms of metals, but CO2 is a molecule.
    const std::string whole = is_exact_symbol(letters_of(name)) ? "" : lowered(name);
    return beads_ || (stem == "w" && is_among(residue_, martini_waters)) ||
           (stem == "sc" && (amino_acid_ || (name.starts_with("SC") && name.size() == 3 &&
                                             is_digit(name[2]) && !is_ion(stem)))) ||
           (alone_ && !residue_.empty() &&
            (is_among(whole, formulas) || is_among(whole, lone_beads)));
  }

  [[nodiscard]] bool is_ion(const std::string& stem) const {
    return !amino_acid_ && (alone_ || stem == name_stem(residue_));
  }

  // Returns null where both readings are likely.
  [[nodiscard]] const Element* choose(std::string_view name, const Element* whole,
                                      const Element* initial) const {
    const std::string stem = name_stem(name);
    const bool exact = is_exact_symbol(letters_of(name));
    if (is_among(stem, plain_symbols)) return whole;
    if (amino_acid_ || water_ || (formula_ && stem == name_stem(residue_))) return initial;
    if (is_short_lived(*whole) && !(exact && is_ion(stem))) return initial;
    if (is_ion(stem)) {
      const bool of_molecule = !exact && is_among(stem, organic_names) && !residue_.empty() &&
                               !residue_.starts_with(stem) &&
                               !is_among(residue_, nameless_residues) &&
                               name.find('+') == std::string_view::npos;
      return of_molecule ? nullptr : whole;
    }
    if (is_among(stem, force_field_names)) return initial;
    if (exact) return whole;
    if (stem == "na" && residue_.empty()) return whole;
    if ((stem == "na" || stem == "cr") && carbons_ == 0) return whole;
    if (is_among(stem, organic_metals)) return phosphates_ && stem[0] == 'p' ? initial : nullptr;
    const bool organic = carbons_ > 1 || (carbons_ == 1 && has_hydrogen_);
    return organic || stem[0] == 'h' ? initial : nullptr;
  }

  std::string residue_;
  /// The residue is an amino acid or water, so its names are known to start with their elements.
  bool amino_acid_ = false;
  bool water_ = false;
  bool alone_ = false;
  std::size_t carbons_ = 0;
  bool has_hydrogen_ = false;
  /// The residue has the phosphorus atoms PA, PB and so on, as ATP does.
  bool phosphates_ = false;
  /// The residue is named for its atoms, as CO2 and HF are, and not for one element.
  bool formula_ = false;
  bool beads_ = false;
};

/// Whether some residue shows that the system is coarse-grained.
bool has_beads(const Topology& topology) {
  const std::span names(topology.names);
  for (std::size_t first = 0, end = 0; first < names.size(); first = end) {
    while (end < names.size() && topology.residues[end] == topology.residues[first]) ++end;
    const std::string& residue = topology.residue_names[first];
    if (first > 0 && residue == topology.residue_names[first - 1]) continue;
    const bool is_water_bead = end - first == 1 && names[first] == "W" && residue == "W";
    if (is_water_bead || are_beads(names.subspan(first, end - first), lowered(residue)))
      return true;
  }
  return false;
}

}  // namespace

std::string name_stem(std::string_view name) {
  return lowered(letters_of(name));
}

std::vector<NameReading> read_names(const Topology& t, std::span<const std::string> labels) {
  std::vector<NameReading> readings(t.atoms);
  const bool by_residue = !t.residue_names.empty() && !t.residues.empty();
  const bool coarse = by_residue && has_beads(t);
  // Most residues are solvent, and just like the one before.
  const auto repeats = [&](std::size_t last, std::size_t first, std::size_t end) {
    return last < first && t.residue_names[last] == t.residue_names[first] &&
           std::ranges::equal(labels.subspan(last, first - last),
                              labels.subspan(first, end - first));
  };
  for (std::size_t last = 0, first = 0, end = 0; first < t.atoms; last = first, first = end) {
    while (end < t.atoms && (!by_residue || t.residues[end] == t.residues[first])) ++end;
    if (repeats(last, first, end)) {
      std::copy_n(&readings[last], end - first, &readings[first]);
      continue;
    }
    const std::span names = labels.subspan(first, end - first);
    const NameContext context =
        by_residue ? NameContext(names, t.residue_names[first], coarse) : NameContext(names);
    for (std::size_t i = first; i < end; ++i) {
      readings[i] =
          i > first && labels[i] == labels[i - 1] ? readings[i - 1] : context.read(labels[i]);
    }
  }
  return readings;
}

bool is_martini_water(std::string_view residue) {
  return is_among(lowered(residue), martini_waters);
}

}  // namespace gofr
