// The g that the integrals take. In a closed cell, g itself does not tend to 1, since the
// neighbours that a centre attracts or repels are missing from, or added to, the rest of the cell.
#pragma once

#include "gofr/analysis/report/estimate.hpp"

namespace gofr {

/// Whether the excluded pairs are left out.
enum class Pairs : std::uint8_t { remaining, all };

/// Whether the centres are the set that was named so, or the smaller of the two.
enum class CentreSet : std::uint8_t { named, smaller };

/// Ganguly and van der Vegt's correction (2013): the density in each shell, over that of the
/// neighbours outside it. It is the same for every normalisation.
class ClosedCell {
 public:
  /// `total` decides whether the correction applies, so that all its blocks are treated alike.
  ClosedCell(const Spec& spec, const RdfSums& total, Pairs pairs,
             CentreSet chosen = CentreSet::named);

  /// Returns false if too little lies outside the range. `g` is then normalised by N_ref · N_sel.
  [[nodiscard]] bool corrects() const { return corrects_; }

  /// The density of the neighbours outside the range, or in the whole cell if `corrects` is false.
  [[nodiscard]] double far_density() const { return far_density_; }

  /// Whether a void or a vapour lies outside the range.
  [[nodiscard]] bool is_isolated() const { return is_isolated_; }

  /// Returns ΣN of the centres. A lone ion is the centre on either side, since no bulk of its own
  /// lies outside a range.
  [[nodiscard]] double centres(const RdfSums& sums) const {
    return static_cast<double>(is_turned_ ? sums.sel_atoms : sums.ref_atoms);
  }

  /// Returns a centre's mean number of neighbours in each shell.
  [[nodiscard]] Curve neighbours(const RdfSums& sums) const;

  /// Returns the corrected g. Without any pairs that is 1, which adds nothing to an integral.
  [[nodiscard]] Curve g(const RdfSums& sums) const;

 private:
  /// What a centre has in the whole cell, as means over the centres.
  struct Supply {
    double volume;
    /// All N_sel neighbours, and those of them that a centre could pair with.
    double atoms;
    double partners;
  };

  [[nodiscard]] Supply supply(const RdfSums& sums) const;

  Geometry geometry_;
  Pairs pairs_;
  bool divides_by_product_;
  bool keeps_self_pairs_;
  bool is_turned_;
  bool corrects_ = false;
  bool is_isolated_ = false;
  double far_density_ = 0;
};

}  // namespace gofr
