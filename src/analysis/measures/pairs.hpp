// What is derived from a histogram of pairs, as far as the totals and the bootcamp's files need it.
#pragma once

#include "gofr/analysis/report/closed_cell.hpp"

namespace gofr {

/// Returns g(k) = ΣH(k) / (ΔV(k) · Σ P/V), or 0 where an ideal gas has no pairs.
Curve pair_correlation(const RdfSums& sums, const Geometry& geometry);

/// The `BulkRule` for pairs.
std::optional<std::string> lack_of_bulk(const Result& result, const std::string& sel,
                                        const RdfSums& sums);

/// The `BulkRule` for S(q), which a cluster has too.
std::optional<std::string> lack_for_scattering(const Result& result, const std::string& sel,
                                               const RdfSums& sums);

/// Says why an S(q) can be impossibly low, and what to do about it.
Message ripple_remedy(const Spec& spec);

}  // namespace gofr
