// What is counted, and how it is normalised. Every front end fills one in.
#pragma once

#include "gofr/analysis/spec/lags.hpp"
#include "gofr/core/plane.hpp"
#include "gofr/input/neighbours/query.hpp"
#include "gofr/input/selection/centres.hpp"
#include "gofr/input/selection/exclusions.hpp"
#include "gofr/input/selection/expression.hpp"
#include "gofr/input/topology/type_names.hpp"

namespace gofr {

inline constexpr double default_bin_width = 0.05;
/// The most selections or species.
inline constexpr std::size_t max_groups = 256;
/// The most atoms, residues or molecules that may have an RDF each, and the most windows.
inline constexpr std::size_t max_sites = 100'000;
inline constexpr std::size_t max_windows = 100'000;

/// The number of pairs P that an ideal gas would spread over the cell.
enum class Normalisation : std::uint8_t {
  pairs,     ///< The pairs that exist and are not excluded. An ideal gas gives 1.
  product,   ///< N_ref · N_sel, as gmx rdf has it.
  bootcamp,  ///< N², and each atom is counted with itself in bin 0.
};

constexpr std::string_view normalisation_name(Normalisation normalisation) {
  return std::array{"pairs", "product", "bootcamp"}[static_cast<std::size_t>(normalisation)];
}

/// What gets an RDF of its own.
enum class Each : std::uint8_t { atom, residue, molecule };

constexpr std::string_view each_name(Each each) {
  return std::array{"atom", "residue", "molecule"}[static_cast<std::size_t>(each)];
}

/// What is scattered, which decides the weights of the partials.
enum class Radiation : std::uint8_t { xray, neutron };

constexpr std::string_view radiation_name(Radiation radiation) {
  return radiation == Radiation::xray ? "xray" : "neutron";
}

/// The axis along which the system is uneven. With `none`, the ideal gas always fills the cell.
enum class Slab : std::uint8_t { x, y, z, none };

constexpr std::string_view slab_name(Slab slab) {
  return std::array{"x", "y", "z", "none"}[static_cast<std::size_t>(slab)];
}

/// `options` says what each member means.
struct Spec {
  std::string ref = "all";
  Texts sel;
  std::optional<Property> partials;
  Exclusion exclude;
  std::optional<Unit> com;
  Weights com_weights = Weights::mass;
  std::optional<TypeNames> types;
  double rmin = 0;
  std::optional<double> rmax;
  std::optional<std::int64_t> bins;
  std::optional<double> bin_width;
  bool all_images = false;
  Normalisation norm = Normalisation::pairs;
  std::optional<std::size_t> blocks;
  bool structure_factor = false;
  std::optional<Plane> plane;
  bool surface = false;
  std::optional<double> cutoff;
  std::optional<Each> each;
  std::optional<std::size_t> windows;
  std::optional<double> temperature;
  std::optional<Radiation> weights;
  std::optional<std::string> isotopes;
  std::optional<double> qmax;
  bool lorch = false;
  std::optional<Lags> lags;
  bool angles = false;
  std::size_t angle_bins = 180;
  std::optional<Slab> slab;

  Options options();

  /// Throws UsageError for a syntax error, and for values that no input could satisfy. The measures
  /// have checks of their own, which `check_spec` adds.
  void check() const;

  /// With the options that its others imply.
  [[nodiscard]] Spec with_implied() const;

  /// With `bins` in place of `bin_width`, and `rmax`, which must be given, on the edge of one.
  [[nodiscard]] Spec with_whole_bins(const Warn& warn) const;

  /// Whether each frame is counted just as it is, so that no topology is needed.
  [[nodiscard]] bool is_plain() const;

  /// Whether it needs the same atoms in every frame.
  [[nodiscard]] bool follows_atoms() const { return each || lags; }

  /// Whether P is N_ref · N_sel, whatever is excluded or is in both.
  [[nodiscard]] bool divides_by_product() const {
    return all_images || norm != Normalisation::pairs;
  }

  /// Whether the user has named an axis along which the system is uneven.
  [[nodiscard]] bool has_slab() const { return slab && slab != Slab::none; }

  [[nodiscard]] Images images() const { return all_images ? Images::all : Images::minimum; }

  /// Whether each centre is paired with each neighbour. Otherwise all the centres count as one.
  [[nodiscard]] bool counts_pairs() const { return !surface; }

  /// Whether the excluded pairs have a histogram of their own.
  [[nodiscard]] bool counts_excluded() const { return exclude.any() && counts_pairs(); }

  /// Returns what is counted of a selection of neighbours: what it asks for, or else what `com`
  /// does.
  [[nodiscard]] Centre sel_centre(std::string_view text) const;

  /// Returns the same for the centres. `com` leaves a surface made of atoms.
  [[nodiscard]] Centre ref_centre() const { return surface ? centre_in(ref) : sel_centre(ref); }

  /// Whether any selection is counted as such centres, and whether any is as centres at all.
  [[nodiscard]] bool counts(Centre centre) const;
  [[nodiscard]] bool has_centres() const {
    return counts(Centre::residue) || counts(Centre::molecule) || counts(Centre::whole);
  }

  /// Whether bin 0 holds the pair of each atom with itself.
  [[nodiscard]] bool keeps_self_pairs() const { return norm == Normalisation::bootcamp; }
};

/// Whether one of a spec's `options` has another value than its default.
bool is_in_use(const Option& option);

}  // namespace gofr
