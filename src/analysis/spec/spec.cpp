#include "gofr/analysis/spec/spec.hpp"

#include <cmath>
#include <numbers>

#include "gofr/analysis/spec/isotopes.hpp"
#include "gofr/analysis/spec/scattering_tables.hpp"

namespace gofr {
namespace {

Option derived(Option option) {
  option.derived = true;
  return option;
}

Option captioned(std::string caption, Option option) {
  option.caption = std::move(caption);
  return option;
}

Option in_unit(std::string unit, Option option) {
  option.form = std::move(unit);
  return option;
}

Option list_option(const std::string& name, Texts& list, std::string form, std::string help) {
  const auto add = [&list, name](const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) refuse_value(name, "text", value);
    list.push_back(*text);
  };
  return {name, std::move(form), std::move(help), add, [&list] { return list; }, true};
}

Exclusion read_exclusion(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (const auto found = text != nullptr ? Exclusion::from_name(*text) : std::nullopt)
    return *found;
  refuse_value("exclude", "residue, molecule, or bonds:N with N from 1", value);
}

TypeNames read_types(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (const auto found = text != nullptr ? TypeNames::from_text(*text) : std::nullopt)
    return *found;
  refuse_value("types", "one name for each type, as in 1=Si,2=O", value);
}

void check_bins(Spec spec) {
  if (spec.bins && spec.bin_width) {
    throw UsageError(option("bins") + " excludes " + option("bin_width"));
  }
  if (spec.bin_width) check_length("the bin width", *spec.bin_width);
  Bins::with_count(spec.rmax.value_or(1), spec.bins.value_or(1));
  if (!(spec.rmin >= 0 && spec.rmin < spec.rmax.value_or(INFINITY))) {
    throw UsageError("{} must be from 0 to below r_max{}, not {:g}", option("rmin"),
                     spec.rmax ? fmt::format(" {:g}", *spec.rmax) : "", spec.rmin);
  }
  if (!spec.rmax) return;
  spec = spec.with_whole_bins({});
  Bins::with_range(spec.rmin, *spec.rmax, *spec.bins);
}

void check_each(const Spec& spec, Each each) {
  const Message asked = option("each", each_name(each));
  if (spec.partials || spec.weights) {
    throw UsageError("{} and {} both divide {}; give the neighbours by repeating {}", asked,
                     option(spec.weights ? "weights" : "partials"), option("ref"), option("sel"));
  }
  if (spec.keeps_self_pairs()) {
    throw UsageError("the normalisation of {} counts one set against itself, so it takes no {}",
                     option("bootcamp"), option("each"));
  }
  const Centre centre = spec.ref_centre();
  if (centre == Centre::whole) {
    throw UsageError("'com of' makes one centre, which {} cannot divide; write {} of", asked,
                     each == Each::molecule ? "mol_com" : "res_com");
  }
  if (centre != Centre::none &&
      (each == Each::atom || (each == Each::residue && centre == Centre::molecule))) {
    const std::string_view unit = centre == Centre::residue ? "residue" : "molecule";
    throw UsageError("a centre of {} belongs to no single {}, so use {}",
                     centre_in(spec.ref) == centre ? compose("a {}", unit) : option("com", unit),
                     each_name(each), option("each", unit));
  }
}

void check_weights(const Spec& spec) {
  const auto refuse = [](const Message& other, const Message& reason) {
    throw UsageError("{} takes no {}, since {}", option("weights"), other, reason);
  };
  if (!spec.sel.empty()) refuse(option("sel"), "it pairs all the species within " + option("ref"));
  if (spec.has_centres()) {
    refuse(spec.com ? option("com") : "centres of mass",
           "it is atoms that scatter, and not their centres");
  }
  if (spec.plane) refuse(option("plane"), "the total is a mean over all directions in space");
  if (spec.keeps_self_pairs()) refuse(option("bootcamp"), "that has no partials");
}

/// The range holds no half wave of a lower q, and the bins none of a higher one.
void check_qmax(const Spec& spec, double qmax) {
  if (!(qmax > 0 && std::isfinite(qmax))) refuse_value("qmax", "a positive number", qmax);
  if (!spec.rmax) return;
  const double lowest = std::numbers::pi / *spec.rmax;
  if (qmax <= lowest)
    throw UsageError("{} must be above π / r_max, {:.4g}, where q starts", option("qmax"), lowest);
  const double width =
      (*spec.rmax - spec.rmin) / static_cast<double>(*spec.with_whole_bins({}).bins);
  if (qmax * width > std::numbers::pi) {
    throw UsageError("bins of {:.4g} resolve no q above {:.4g}; lower {}, or count with {}", width,
                     std::numbers::pi / width, option("qmax"),
                     option("bin_width", fmt::format("{:.1g}", 0.5 / qmax)));
  }
  if (qmax > max_wave_numbers * lowest) {
    throw UsageError("{} wave numbers reach only {:.4g} with this range; lower {} or {}",
                     max_wave_numbers, max_wave_numbers * lowest, option("qmax"), option("rmax"));
  }
}

void check_derived(const Spec& spec) {
  if (spec.weights) check_weights(spec);
  if (spec.qmax) check_qmax(spec, *spec.qmax);
  Isotopes::of(spec);
  if (spec.isotopes && !spec.weights) {
    throw UsageError("{} says how atoms scatter, so it needs {}", option("isotopes"),
                     option("weights", "neutron"));
  }
  if (spec.temperature && !(*spec.temperature > 0 && *spec.temperature < 1e30)) {
    refuse_value("temperature", "a positive number", *spec.temperature);
  }
}

}  // namespace

Options Spec::options() {
  using enum Property;
  using enum Normalisation;
  return {
      plain_option<std::string>("ref", ref, "SEL", "The centres, as in 'resname NA' [all]"),
      list_option("sel", sel, "SEL", "The neighbours; repeats, for one RDF each [the centres]"),
      choice_option<Property>("partials", partials, {name, type, element, resname}, keyword,
                              "One RDF for each pair of species among the centres"),
      captioned("exclude: {}",
                make_option<Exclusion>("exclude", exclude, "residue|molecule|bonds:N",
                                       "Leave out the pairs within each, or up to N bonds apart",
                                       read_exclusion, &Exclusion::name)),
      captioned("centres of mass: {}",
                choice_option("com", com, {Unit::residue, Unit::molecule}, unit_name,
                              "Count the centre of mass of the selected atoms of each")),
      captioned("weights of centres: {}",
                choice_option("com_weights", com_weights, {Weights::mass, Weights::equal},
                              weights_name, "What its atoms weigh; equal serves beads [mass]")),
      captioned("types: {}", make_option<TypeNames>("types", types, "1=Si,2=O",
                                                    "Names and elements for numbered types",
                                                    read_types, &TypeNames::text)),
      captioned("plane: {}",
                choice_option("plane", plane, {Plane::xy, Plane::xz, Plane::yz}, plane_name,
                              "Distances within this plane, for a membrane or two dimensions")),
      captioned(
          "slab: {}",
          choice_option(
              "slab", slab, {Slab::x, Slab::y, Slab::z, Slab::none}, slab_name,
              "The axis across a film; none divides by the whole cell [an open or selected axis]")),
      plain_option<bool>("surface", surface, "",
                         "The distance of each neighbour to the nearest of the centres"),
      captioned("each: {}",
                choice_option("each", each, {Each::atom, Each::residue, Each::molecule}, each_name,
                              "One RDF for each of these among the centres")),
      captioned("windows: {}",
                number_option<std::size_t>("windows", windows,
                                           "One RDF for each of N equal stretches of time", 1)),
      number_option<double>("cutoff", cutoff, "The coordination number here, and its distribution"),
      plain_option<bool>("angles", angles, "", "The distribution of bond angles within the cutoff"),
      number_option<std::size_t>("angle_bins", angle_bins, "The bins from 0 to 180° [180]", 1),
      make_option<Lags>("lags", lags, "T,T,…|FROM:TO:STEP",
                        "Van Hove's function: one RDF for each lag in time", Lags::from_value,
                        &Lags::text),
      number_option<double>("rmin", rmin, "Where the bins start [0]"),
      number_option<double>("rmax", rmax, "Where they end [as far as every frame allows]"),
      number_option<std::int64_t>("bins", bins, "The number of bins"),
      number_option<double>("bin_width", bin_width, "Or the width of a bin [0.05]"),
      captioned("images: all",
                plain_option<bool>("all_images", all_images, "",
                                   "Allow any range, counting every periodic image on the host")),
      choice_option("norm", norm, {pairs, product, bootcamp}, normalisation_name,
                    "Divide by the pairs that exist, by N_ref N_sel as gmx rdf does, or by N² with "
                    "self pairs [pairs]"),
      number_option<std::size_t>("blocks", blocks, "Blocks of frames for error bars [20]", 1),
      derived(plain_option<bool>("structure_factor", structure_factor, "", "Also give S(q)")),
      derived(choice_option("weights", weights, {Radiation::xray, Radiation::neutron},
                            radiation_name,
                            "The total structure factor, from partials by element")),
      derived(captioned("isotopes: {}",
                        plain_option<std::string>("isotopes", isotopes, "H=D,Li=-2.22",
                                                  "Isotopes, ions, or scattering lengths in fm"))),
      derived(in_unit("1/Å",
                      number_option<double>("qmax", qmax, "Where q ends [π / (4 × bin width)]"))),
      derived(captioned(
          "S(q): with Lorch's window",
          plain_option<bool>("lorch", lorch, "", "Damp the ripples of S(q) with Lorch's window"))),
      derived(
          captioned("temperature: {} {}",
                    in_unit("K", number_option<double>("temperature", temperature,
                                                       "Also give the potential of mean force")))),
  };
}

bool is_in_use(const Option& option) {
  static Spec usual;
  static const Options defaults = usual.options();
  return option.get() != find_option(defaults, option.name).get();
}

void Spec::check() const {
  check_bins(*this);
  if (blocks == 0U) throw UsageError(option("blocks") + " must be at least 1");
  if (windows && (*windows < 1 || *windows > max_windows))
    throw UsageError("{} must be from 1 to {}", option("windows"), max_windows);
  if (each) check_each(*this, *each);
  check_derived(*this);
  if (sel.size() >= max_groups)
    throw UsageError("{} may be given at most {} times", option("sel"), max_groups - 1);
  parse_selection(ref);
  for (const std::string& text : sel) parse_selection(text);
  if (com_weights != Weights::mass && !com && !has_centres()) {
    throw UsageError("{} weighs the atoms of a centre, so it needs {} or 'com of'",
                     option("com_weights"), option("com"));
  }
  if (partials && !sel.empty()) {
    throw UsageError("{} pairs the species within {}, so it takes no {}", option("partials"),
                     option("ref"), option("sel"));
  }
  if (has_slab() && (plane || surface || keeps_self_pairs())) {
    throw UsageError("{} has a geometry of its own, so it takes no {}",
                     option(plane     ? "plane"
                            : surface ? "surface"
                                      : "bootcamp"),
                     option("slab", slab_name(*slab)));
  }
  if (keeps_self_pairs() && plane) {
    throw UsageError("the normalisation of {} has three dimensions, so it takes no {}",
                     option("bootcamp"), option("plane"));
  }
  if (keeps_self_pairs() && (partials || !sel.empty() || exclude.any() || all_images)) {
    throw UsageError(
        "the normalisation of {} counts one set against itself, so it takes no {}, {}, {} or {}",
        option("bootcamp"), option("sel"), option("partials"), option("exclude"),
        option("all_images"));
  }
}

Spec Spec::with_implied() const {
  Spec spec = *this;
  if (weights && !partials) spec.partials = Property::element;
  if (weights || qmax || lorch) spec.structure_factor = true;
  return spec;
}

Spec Spec::with_whole_bins(const Warn& warn) const {
  if (bins) return *this;
  const double width = bin_width.value_or(default_bin_width);
  const double count = std::floor((rmax.value() * (1 + multiple_tolerance) - rmin) / width);
  if (count < 1 || count > max_bins) {
    throw UsageError(
        "a bin width of {:g} gives {:g} bins up to r_max {:g}; choose one that gives 1 to {}",
        width, count, *rmax, max_bins);
  }
  Spec whole = *this;
  whole.bins = static_cast<std::int64_t>(count);
  whole.bin_width.reset();
  if (const double end = rmin + count * width; end < *rmax * (1 - multiple_tolerance)) {
    whole.rmax = end;
    if (warn) {
      warn(compose("r_max {:g}{} is no multiple of the bin width {:g}; using {:g}", *rmax,
                   rmin > 0 ? ", less r_min," : "", width, end));
    }
  }
  return whole;
}

Centre Spec::sel_centre(std::string_view text) const {
  const Centre own = centre_in(text);
  return own == Centre::none && com ? centre_of(*com) : own;
}

bool Spec::counts(Centre centre) const {
  const auto asks = [&](const std::string& text) { return sel_centre(text) == centre; };
  return ref_centre() == centre || (sel.empty() ? asks(ref) : std::ranges::any_of(sel, asks));
}

bool Spec::is_plain() const {
  return !partials && !weights && !follows_atoms() && !exclude.any() && !has_centres() &&
         parse_selection(ref).kind == Expression::Kind::all &&
         std::ranges::count(sel, ref) == std::ssize(sel);
}

}  // namespace gofr
