#include "gofr/analysis/results/scatterers.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "gofr/analysis/spec/isotopes.hpp"

namespace gofr {
namespace {

void check_unit(const Result& result, const Warn& warn) {
  if (result.spec.weights != Radiation::xray || result.length_unit == "Å") return;
  if (result.length_unit == "σ") {
    throw Error("X-ray form factors need lengths in Å, and these are reduced; use {}",
                option("weights", "neutron"));
  }
  // An engine's own units are Å wherever its atoms are elements, unless the file says otherwise.
  if (!result.length_unit.ends_with(" units")) {
    throw Error(
        "X-ray form factors need lengths in Å, and these are in {}; count with {} to convert them, "
        "or use {}",
        result.length_unit, option("unit"), option("weights", "neutron"));
  }
  warn(
      compose("X-ray form factors need lengths in Å, so the {} are taken for that; {} says what "
              "they are",
              result.length_unit, option("unit")));
}

FormFactor from_tables(const std::string& species, const std::string& name, Radiation radiation) {
  const std::optional<Nuclide> nuclide = Nuclide::from_text(name);
  if (!nuclide) {
    throw Error(
        "the species {} is no element; say what it scatters as with {}, or count again with a {} "
        "that leaves it out",
        quote(species), option("isotopes"), option("ref"));
  }
  if (radiation == Radiation::xray) {
    if (const auto f = xray_form_factor(nuclide->element + nuclide->charge)) return *f;
    throw Error("there is no X-ray form factor of {}; name an atom or ion near it with {}", name,
                option("isotopes"));
  }
  if (const auto length = neutron_length(nuclide->mass_number + nuclide->element))
    return {.constant = *length};
  throw Error(
      "the scattering length of {} is not known, or depends on the wavelength; give it in fm with "
      "{}",
      name, option("isotopes"));
}

/// At the low Q where its size does not show, a united atom scatters as the sum of its nuclei.
double united_length(const std::string& species, const UnitedAtom& atom, Radiation radiation,
                     const std::function<std::string(const std::string&)>& follow) {
  if (radiation == Radiation::xray) {
    throw Error(
        "the species {} is a united atom, {}{}{}, which has no X-ray form factor; name an atom "
        "near it with {}",
        quote(species), atom.element, atom.hydrogen, atom.count, option("isotopes"));
  }
  const std::string hydrogen = follow(atom.hydrogen);
  const std::optional<double> given = to_real(hydrogen);
  return from_tables(species, atom.element, radiation).constant +
         atom.count * (given ? *given : from_tables(species, hydrogen, radiation).constant);
}

/// A result before version 3 does not say what its atoms are.
void check_unknown_atoms(const Result& result, const Warn& warn) {
  const Isotopes given = Isotopes::of(result.spec);
  for (const Scatterer& each : scatterers_of(result)) {
    if (result.species.empty() && result.spec.weights == Radiation::neutron &&
        each.taken_as == "H" && !given.by_species.contains("H") &&
        !given.by_species.contains(each.species)) {
      throw Error("the sums hold no masses, so {} may be light or heavy hydrogen; give {} or {}",
                  quote(each.species), option("isotopes", "H=D"), option("isotopes", "H=H"));
    }
  }
  const std::size_t all = result.sources.front().atoms;
  // Since then, partials by element lack only the sites that have no mass.
  if (!result.species.empty() && result.spec.partials == Property::element) return;
  std::uint64_t atoms = 0;
  for (const std::size_t like : like_partials(result)) {
    for (std::size_t w = 0; w < result.windows(); ++w) atoms += result.total(like + w).ref_atoms;
  }
  if (result.spec.ref == "all" && atoms < all * result.frames()) {
    warn(compose("the partials have only {} of the {} atoms, so the total lacks the others",
                 atoms / result.frames(), all));
  }
}

}  // namespace

void check_density(const Spec& spec, const std::string& length_unit, double density) {
  // Diamond has 0.18 atoms in a cubic Å, and a liquid in reduced units has 0.6 or more.
  constexpr double densest_matter = 0.3;
  if (spec.weights != Radiation::xray || !length_unit.ends_with(" units") ||
      density < densest_matter)
    return;
  throw Error(
      "X-ray form factors need lengths in Å, and {:.2g} atoms in a unit of volume are too many for "
      "that; say what the {} are with {}, or use {}",
      density, length_unit, option("unit"), option("weights", "neutron"));
}

std::vector<std::size_t> like_partials(const Result& result) {
  const std::size_t partials = result.rdfs_in_window();
  const auto count = static_cast<std::size_t>(std::sqrt(2 * partials));
  if (count * (count + 1) != 2 * partials) throw Error("the result lacks some of its partials");
  std::vector<std::size_t> likes(count);
  for (std::size_t a = 1; a < count; ++a)
    likes[a] = likes[a - 1] + (count - a + 1) * result.windows();
  return likes;
}

std::string species_in(const std::string& selection) {
  const Expression whole = parse_selection(selection);
  const Expression& last = whole.operands.empty() ? whole : whole.operands.back();
  return last.patterns.size() == 1 ? last.patterns.front().text : selection;
}

std::vector<Scatterer> scatterers_of(const Result& result, const Warn& warn) {
  if (!warn) return scatterers_of(result, [](const Message&) {});
  check_unit(result, warn);
  const Radiation radiation = result.spec.weights.value();
  const Isotopes isotopes = Isotopes::of(result.spec);
  std::set<std::string> used;
  const auto follow = [&](const std::string& name) {
    const auto found = isotopes.by_species.find(name);
    if (found == isotopes.by_species.end()) return name;
    const bool is_new = used.insert(name).second;
    if (radiation == Radiation::neutron || !to_real(found->second)) return found->second;
    if (is_new) warn(compose("X-rays have no scattering length, so that of {} is not used", name));
    return name;
  };
  std::vector<Scatterer> all;
  for (const std::size_t like : like_partials(result)) {
    const std::string species = species_in(result.rdfs[like].ref);
    // From a species to its element, and from that to its isotope.
    std::string name = follow(species);
    if (Nuclide::from_text(name)) name = follow(name);
    if (const auto united = UnitedAtom::from_text(name);
        united && isotopes.by_species.contains(species)) {
      all.push_back(
          {species, name, {.constant = united_length(species, *united, radiation, follow)}});
      continue;
    }
    // A numbered type is no length.
    const bool is_length =
        radiation == Radiation::neutron && isotopes.by_species.contains(species) && to_real(name);
    all.push_back({species, name,
                   is_length ? FormFactor{.constant = *to_real(name)}
                             : from_tables(species, name, radiation)});
  }
  for (const auto& [name, value] : isotopes.by_species) {
    if (used.contains(name)) continue;
    warn(compose("{} names {}, which is none of the species", option("isotopes"), quote(name)));
  }
  if (std::ranges::all_of(all, [](const Scatterer& each) { return each.f(0) == 0; }))
    throw Error("with these {}, no atom scatters", option("isotopes"));
  return all;
}

void change_derived_options(Result& result,
                            const std::vector<std::pair<std::string, Value>>& changes,
                            void (*check)(const Spec&), const Warn& warn) {
  Spec spec = result.spec;
  Isotopes stored = Isotopes::of(spec);
  spec.isotopes.reset();
  for (const auto& [name, value] : changes) find_option(spec.options(), name).set(value);
  Isotopes isotopes = Isotopes::of(spec);
  isotopes.by_species.merge(stored.by_species);
  spec.isotopes = isotopes.text();
  if (spec.weights && !spec.partials) {
    throw Error("{} needs all the partials, and these sums have none; count again with it",
                option("weights"));
  }
  // An earlier release may have counted what this one refuses, and its sums still open.
  changes.empty() ? spec.check() : check(spec);
  const bool weighs_anew = std::exchange(result.spec, spec.with_implied()).weights != spec.weights;
  const Warn keep = result.remarks.recorder(warn);
  if (spec.weights) {
    result.spec = with_isotopes_of(result.spec, result.species, keep);
    scatterers_of(result, keep);
  }
  if (!spec.weights || !weighs_anew) return;
  check_unknown_atoms(result, keep);
  const auto density = [&](auto rdf) { return result.total(rdf).per_frame(&RdfSums::ref_density); };
  check_density(result.spec, result.length_unit, sum_over(like_partials(result), density));
}

}  // namespace gofr
