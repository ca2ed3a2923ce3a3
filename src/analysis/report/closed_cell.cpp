#include "gofr/analysis/report/closed_cell.hpp"

#include <numeric>

namespace gofr {
namespace {

// The largest sphere in a periodic cell takes 74% of it, and the largest disc 90.7%. A larger one
// reaches out of the cell.
constexpr double most_of_the_cell = 0.75;
constexpr double most_of_the_face = 0.91;

// Below these, what lies outside the range is no bulk to compare with: a molecule's last atom, or
// the vapour of a drop.
constexpr double fewest_outside = 1;
constexpr double least_share_of_mean_density = 0.1;
// Fewer pairs than this may all lie within the range by chance.
constexpr double fewest_to_tell = 10;
// Of fewer neighbours than this, under one may be expected outside the range.
constexpr std::uint64_t fewest_neighbours = 4;

}  // namespace

ClosedCell::ClosedCell(const Spec& spec, const RdfSums& total, Pairs pairs, CentreSet chosen)
    : geometry_(spec),
      pairs_(pairs),
      divides_by_product_(spec.divides_by_product()),
      keeps_self_pairs_(spec.keeps_self_pairs()),
      is_turned_(
          total.sel_atoms > 0 && total.sel_atoms < total.ref_atoms &&
          (chosen == CentreSet::smaller || total.sel_atoms < fewest_neighbours * total.frames)) {
  if (total.ref_density == 0) return;
  const auto [volume, atoms, partners] = supply(total);
  far_density_ = atoms / volume;
  // A range that takes in further images has no outside to compare with.
  if (spec.images() == Images::all) return;
  const Curve found = neighbours(total);
  const double outside = partners - std::accumulate(found.begin(), found.end(), 0.0);
  const double share = geometry_.measure(0, geometry_.size()) / volume;
  if (share > (geometry_.is_planar() ? most_of_the_face : most_of_the_cell)) return;
  const double if_even = partners * (1 - share);
  const bool is_void = outside < least_share_of_mean_density * if_even;
  is_isolated_ = is_void && if_even * centres(total) >= fewest_to_tell;
  corrects_ = outside >= fewest_outside && !is_void;
  if (corrects_) far_density_ = outside / (volume * (1 - share));
}

// The sums are over P / V and N / V, so these means give an ideal gas 1 though the cell and the
// numbers of atoms change.
ClosedCell::Supply ClosedCell::supply(const RdfSums& sums) const {
  const double density = is_turned_ ? sums.sel_density : sums.ref_density;
  const double itself = static_cast<double>(sums.shared_atoms) / centres(sums);
  const double excluded = static_cast<double>(sums.excluded_pairs) / centres(sums);
  const double atoms = sums.pair_density / density + (divides_by_product_ ? 0 : itself + excluded);
  return {centres(sums) / density, atoms,
          atoms - itself - (pairs_ == Pairs::remaining ? excluded : 0)};
}

Curve ClosedCell::neighbours(const RdfSums& sums) const {
  Curve found(sums.counts.size());
  for (std::size_t k = 0; k < found.size(); ++k) {
    std::uint64_t count = sums.counts[k];
    if (pairs_ == Pairs::all && !sums.excluded.empty()) count += sums.excluded[k];
    if (k == 0 && keeps_self_pairs_) count -= sums.shared_atoms;
    found[k] = static_cast<double>(count) / centres(sums);
  }
  return found;
}

Curve ClosedCell::g(const RdfSums& sums) const {
  if (sums.ref_density == 0 || sums.sel_atoms == 0) return Curve(geometry_.size(), 1);
  const auto [volume, atoms, partners] = supply(sums);
  Curve curve = neighbours(sums);
  double outside = partners;
  for (std::int32_t k = 0; k < geometry_.size(); ++k) {
    outside -= curve[k];
    // One block may have nothing outside, though the whole has.
    const double bulk = corrects_ && outside > 1e-9 * partners
                            ? outside / (volume - geometry_.measure(0, k + 1))
                            : atoms / volume;
    curve[k] = bulk > 0 ? curve[k] / (geometry_.measure(k) * bulk) : 1;
  }
  return curve;
}

}  // namespace gofr
