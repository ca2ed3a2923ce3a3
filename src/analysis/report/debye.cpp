#include "gofr/analysis/report/debye.hpp"

#include <cmath>

namespace gofr {

DebyeSum::DebyeSum(const Spec& spec)
    : geometry_(spec),
      q_(wave_numbers(spec)),
      sum_(
          {geometry_.centre(1), geometry_.width(), static_cast<std::size_t>(geometry_.size() - 1)},
          {q_.front(), (q_.back() - q_.front()) / std::max(static_cast<double>(q_.size()) - 1, 1.0),
           q_.size()}) {}

Curve DebyeSum::operator()(const RdfSums& sums) const {
  const auto pairs = [&](std::int32_t k) {
    return static_cast<double>(sums.counts[k] + (sums.excluded.empty() ? 0 : sums.excluded[k]));
  };
  Curve weights(geometry_.size() - 1);
  for (std::int32_t k = 1; k < geometry_.size(); ++k)
    weights[k - 1] = pairs(k) / geometry_.centre(k);
  const FourierSum::Values waves = sum_(weights);
  const double first = geometry_.edge(1) / 2;
  Curve sum(q_.size());
  for (std::size_t j = 0; j < sum.size(); ++j)
    sum[j] = (waves[j].imag() + pairs(0) * std::sin(q_[j] * first) / first) / q_[j];
  return sum;
}

Curve DebyeSum::structure_factor(const RdfSums& sums) const {
  if (sums.ref_atoms == 0 || sums.sel_atoms == 0) return Curve(q_.size());
  const double atoms =
      std::sqrt(static_cast<double>(sums.ref_atoms) * static_cast<double>(sums.sel_atoms));
  Curve s = (*this)(sums);
  for (double& value : s) value = (static_cast<double>(sums.shared_atoms) + value) / atoms;
  return s;
}

}  // namespace gofr
