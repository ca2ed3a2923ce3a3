#include "gofr/analysis/spec/isotopes.hpp"

#include <cmath>

#include "gofr/analysis/spec/scattering_tables.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/topology/periodic_table.hpp"

namespace gofr {
namespace {

// In fm. The longest that is known is under 50.
constexpr double longest_length = 1000;

[[noreturn]] void refuse_entry(std::string_view entry) {
  refuse_value("isotopes",
               "an isotope, an ion or a length in fm for each species, as in H=D,O=O2-,Li=-2.22",
               std::string(entry));
}

void check_length_of(const std::string& species, const std::string& value, double length) {
  if (std::abs(length) > longest_length) refuse_entry(species + "=" + value);
  if (!neutron_length(value + species)) return;
  throw UsageError("{0} is unclear: write {1}={2}{1} for the isotope, or {1}={2}.0 for fm",
                   option("isotopes") + " " + species + "=" + value, species, value);
}

/// Throws Error unless all the atoms of a species scatter alike.
void check_alike(const Species& species, const Spec& spec, const Isotopes& given) {
  const auto& [name, mass, nuclides] = species;
  if (nuclides.contains("") && (nuclides.size() > 1 || Nuclide::from_text(name))) {
    throw Error(
        "the species {} has atoms of no known element; name them with {}, say what it scatters as "
        "with {}, or leave it out with {}",
        quote(name), option("types"), option("isotopes"), option("ref"));
  }
  if (nuclides == std::set<std::string>{"D", "H"}) {
    if (spec.weights != Radiation::neutron || given.by_species.contains("H")) return;
    throw Error(
        "the species {} has both H and D; part them with {}, or give their mean length with {}",
        quote(name), option("partials", "name"), option("isotopes"));
  }
  if (nuclides.size() < 2) return;
  const bool united = std::ranges::any_of(
      nuclides, [](const std::string& each) { return UnitedAtom::from_text(each).has_value(); });
  const Message remedy = united ? option("partials", "type") + " or " + option("partials", "name")
                                : option("partials", "element");
  throw Error("the species {} has atoms of several {} ({}); use {}, or give it {}", quote(name),
              united ? "kinds" : "elements", join_texts(nuclides, ", "), remedy,
              option("isotopes"));
}

}  // namespace

std::optional<Nuclide> Nuclide::from_text(std::string_view text) {
  const auto* from = std::ranges::find_if_not(text, is_digit);
  const auto* to = std::find_if_not(from, text.end(), is_letter);
  Nuclide nuclide{{from, to}, {text.begin(), from}, {to, text.end()}};
  auto& [element, mass_number, charge] = nuclide;
  if (element == "D" || element == "T") {
    if (!mass_number.empty()) return std::nullopt;
    nuclide = {"H", element == "D" ? "2" : "3", charge};
  }
  if (charge.size() == 1) charge = {'1', charge[0]};
  const bool is_charge =
      charge.size() == 2 && is_digit(charge[0]) && (charge[1] == '+' || charge[1] == '-');
  if (!is_exact_symbol(element) || !(charge.empty() || is_charge)) return std::nullopt;
  return nuclide;
}

std::optional<UnitedAtom> UnitedAtom::from_text(std::string_view text) {
  if (text.size() < 3 || text.back() < '1' || text.back() > '4') return std::nullopt;
  const std::size_t mark = text.size() - 2;
  const UnitedAtom atom{std::string(text.substr(0, mark)), {text[mark]}, text.back() - '0'};
  const bool is_group =
      (atom.hydrogen == "H" || atom.hydrogen == "D") && is_exact_symbol(atom.element);
  return is_group ? std::optional(atom) : std::nullopt;
}

Isotopes Isotopes::of(const Spec& spec) {
  Isotopes isotopes;
  if (!spec.isotopes) return isotopes;
  for (std::string_view rest = *spec.isotopes;;) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    const std::size_t equals = entry.rfind('=');
    const bool alone = equals == std::string_view::npos;
    const std::string value(trim(alone ? entry : entry.substr(equals + 1)));
    const std::optional<Nuclide> nuclide = Nuclide::from_text(value);
    const std::optional<double> length = alone ? std::nullopt : to_real(value);
    if (!nuclide && !length && (alone || !UnitedAtom::from_text(value))) refuse_entry(entry);
    const std::string species(alone ? nuclide->element : trim(entry.substr(0, equals)));
    if (species.empty()) refuse_entry(entry);
    if (length) check_length_of(species, value, *length);
    if (isotopes.by_species.emplace(species, value).first->second != value)
      throw UsageError("{} names {} twice", option("isotopes"), quote(species));
    if (entry.size() == rest.size()) return isotopes;
    rest.remove_prefix(entry.size() + 1);
  }
}

std::optional<std::string> Isotopes::text() const {
  if (by_species.empty()) return std::nullopt;
  return join_texts(by_species, ",", [](auto& entry) { return entry.first + "=" + entry.second; });
}

Spec with_isotopes_of(Spec spec, std::span<const Species> species, const Warn& warn) {
  const Isotopes given = Isotopes::of(spec);
  for (const auto& [name, value] : given.by_species) {
    if (spec.partials != Property::element || species.empty() || Nuclide::from_text(name)) continue;
    throw Error("{} names {}, but the species are elements; write a symbol, or add {} or {}",
                option("isotopes"), quote(name), option("partials", "name"),
                option("partials", "type"));
  }
  Isotopes all = given;
  for (const Species& each : species) {
    const std::string& name = each.name;
    if (given.by_species.contains(name) || name.find(',') != std::string::npos) continue;
    check_alike(each, spec, given);
    const std::string& nuclide = *each.nuclides.rbegin();
    // A name such as "Na+" says more than its element does.
    const std::optional<Nuclide> named = Nuclide::from_text(name);
    if (nuclide.empty() || (named && (nuclide == name || named->element == nuclide))) continue;
    const bool is_overruled = nuclide == "D" && given.by_species.contains("H");
    all.by_species[name] = is_overruled ? std::string("H") : nuclide;
    if (spec.weights != Radiation::neutron || is_overruled || !warn) continue;
    if (nuclide == "D" || UnitedAtom::from_text(nuclide)) {
      warn(fmt::format("the atoms of {} have the mass of {}, and scatter as that", quote(name),
                       nuclide == "D" ? "deuterium" : nuclide));
    }
  }
  spec.isotopes = all.text();
  return spec;
}

}  // namespace gofr
