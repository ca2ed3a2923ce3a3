#include "gofr/analysis/report/shell.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gofr {
namespace {

// These are in standard deviations. The fall must be certain, as it is the best of very many that
// are tried. The rise only has to confirm a minimum.
constexpr double fall_significance = 5;
constexpr double rise_significance = 3;

// However certain, a ripple is no shell.
constexpr double least_peak_over_minimum = 1.1;
// The outer tenth of a shell's pairs starts within this many times the end of its inner tenth. That
// is 1.4 in a simple liquid, and 3 or more for a whole drop.
constexpr double most_thickness = 2.5;

/// The pairs that some bins hold, and those that an ideal gas would put there.
struct Stretch {
  double pairs;
  double ideal;

  [[nodiscard]] double g() const { return pairs / ideal; }
};

/// The Poisson deviance of a count from its expectation: the square of its significance.
double deviance(double count, double expected) {
  return 2 * ((count > 0 ? count * std::log(count / expected) : 0) - count + expected);
}

class Search {
 public:
  /// The search starts at the shell `first`.
  Search(const RdfSums& sums, const Estimate& g, const ShellRule& rule, const Geometry& geometry,
         std::int32_t first)
      : g_(g.value),
        rule_(rule),
        geometry_(geometry),
        first_(first),
        centres_(std::min(sums.ref_atoms, sums.sel_atoms)),
        below_(geometry.size() + 1) {
    const std::vector<std::uint64_t>& counts = sums.counts;
    std::inclusive_scan(counts.begin() + first, counts.end(), below_.begin() + first + 1);
    for (std::int32_t k = 1; first == 0 && k <= geometry.size(); ++k) below_[k] -= rule.self_pairs;
    // Counts vary more than Poisson's where each pair is seen from both ends, and where the blocks
    // show that frames resemble their neighbours.
    double variance = 0;
    for (std::int32_t k = std::max(first, rule.self_pairs > 0 ? 1 : 0); k < geometry.size(); ++k) {
      variance += std::pow(g.error[k] * rule_.ideal(k, k + 1), 2);
    }
    dispersion_ =
        std::fmax(sums.shared_atoms > 0 ? 2 : 1, variance / static_cast<double>(below_.back()));
  }

  /// Returns the first shell, and the bin of its minimum.
  std::optional<std::pair<Shell, std::int32_t>> shell(const Estimate& n) {
    const auto heights = rule_.height.begin();
    const double itself = rule_.self_pairs > 0 ? 1 : 0;
    // Stretches in proportion to r suit any unit and bin width. Wider ones are for sparse data.
    for (const double share : {0.02, 0.04, 0.08}) {
      const auto found = run(share);
      if (!found) continue;
      const auto [near_peak, minimum] = *found;
      const std::int32_t from = std::max(near_peak - reach(near_peak), first_);
      const std::int32_t to = std::min(near_peak + reach(near_peak) + 1, minimum);
      const auto peak =
          static_cast<std::int32_t>(std::max_element(heights + from, heights + to) - heights);
      const double error =
          std::hypot(n.error[minimum], error_of_place(n.value, near_peak, minimum));
      return std::pair(Shell{geometry_.centre(peak), g_[peak], geometry_.edge(minimum + 1),
                             g_[minimum], n.value[minimum] - itself, error},
                       minimum);
    }
    return std::nullopt;
  }

 private:
  /// Returns the bins of the peak and of the minimum, with g averaged over `share` of r to either
  /// side.
  std::optional<std::pair<std::int32_t, std::int32_t>> run(double share) {
    share_ = share;
    if (const auto line = first_line()) return line;
    std::int32_t peak = first_;
    std::int32_t k = peak;
    for (; k < geometry_.size() && !falls(at(peak), at(k)); ++k) {
      // A stray pair at a tiny distance makes a huge g, which must not hide the real peak.
      const bool stray = at(peak).pairs <= 2 * dispersion_ && at(k).pairs == 0;
      if (stray || at(k).g() > at(peak).g()) peak = k;
    }
    if (k == geometry_.size()) return std::nullopt;
    std::int32_t lowest = k;
    std::int32_t last_lowest = k;
    for (; k < geometry_.size() && !differ(at(k), at(lowest), rise_significance); ++k) {
      if (at(k).g() < at(lowest).g()) lowest = k;
      if (at(k).g() == at(lowest).g()) last_lowest = k;
    }
    // An empty gap closes a shell even if nothing follows it.
    if (k == geometry_.size() && at(lowest).pairs > 0) return std::nullopt;
    const auto edge_at = [&](double part, std::int32_t back) {
      const auto pairs = static_cast<std::uint64_t>(part * static_cast<double>(below_[lowest + 1]));
      const auto bin = std::ranges::upper_bound(below_, pairs) - below_.begin();
      return geometry_.edge(static_cast<std::int32_t>(bin) - back);
    };
    if (edge_at(0.9, 1) > most_thickness * edge_at(0.1, 0)) return std::nullopt;
    return std::pair(peak, middle_of_plateau(lowest, last_lowest));
  }

  [[nodiscard]] std::int32_t reach(std::int32_t k) const {
    return static_cast<std::int32_t>(std::lround(share_ * k));
  }

  /// Returns the root mean square by which n at the true minimum differs from n at the upper edge
  /// of bin `minimum`. The true one may be anywhere in any bin of the valley, and each bin is
  /// weighted with the likelihood that it is as low as that one.
  [[nodiscard]] double error_of_place(const Curve& n, std::int32_t peak,
                                      std::int32_t minimum) const {
    const Stretch lowest = at(minimum);
    double weights = 0;
    double squares = 0;
    const auto add = [&](std::int32_t k) {
      const double weight = std::exp(-contrast(at(k), lowest) / 2);
      const double from = n[k - 1] - n[minimum];
      const double to = n[k] - n[minimum];
      weights += weight;
      squares += weight * (from * from + from * to + to * to) / 3;
    };
    const auto in_valley = [&](std::int32_t k) {
      // No noise fills a gap that has stayed empty.
      if (lowest.pairs == 0 && at(k).pairs > 0) return false;
      return k > peak && !differ(at(k), lowest, rise_significance);
    };
    add(minimum);
    for (std::int32_t k = minimum - 1; in_valley(k); --k) add(k);
    for (std::int32_t k = minimum + 1; k < geometry_.size() && in_valley(k); ++k) add(k);
    return std::sqrt(squares / weights);
  }

  /// A lattice's few pairs are no sample, so noise is no measure of them: its shell ends at the
  /// first empty gap, provided that it holds a neighbour for each centre.
  [[nodiscard]] std::optional<std::pair<std::int32_t, std::int32_t>> first_line() const {
    std::int32_t first = 0;
    while (first < geometry_.size() && below_[first + 1] == 0) ++first;
    if (!has_lines(first)) return std::nullopt;
    std::int32_t peak = first;
    std::int32_t gap = first;
    for (; gap < geometry_.size() && at(gap).pairs > 0; ++gap) {
      if (at(gap).g() > at(peak).g()) peak = gap;
    }
    if (gap == geometry_.size() || below_[gap] < centres_) return std::nullopt;
    std::int32_t end = gap;
    while (end < geometry_.size() && at(end).pairs == 0) ++end;
    return std::pair(peak, middle_of_plateau(gap, end - 1));
  }

  /// Whether the pairs fill under half as many of the bins from `first` as they would by chance.
  [[nodiscard]] bool has_lines(std::int32_t first) const {
    const double independent = static_cast<double>(below_.back()) / dispersion_;
    const double all = rule_.ideal(first, geometry_.size());
    double filled = 0;
    double by_chance = 0;
    for (std::int32_t k = first; k < geometry_.size(); ++k) {
      filled += below_[k + 1] > below_[k] ? 1 : 0;
      by_chance -= std::expm1(-independent * rule_.ideal(k, k + 1) / all);
    }
    return 2 * filled < by_chance;
  }

  [[nodiscard]] Stretch at(std::int32_t k) const {
    const std::int32_t from = std::max(k - reach(k), first_);
    const std::int32_t to = std::min(k + reach(k) + 1, geometry_.size());
    return {static_cast<double>(below_[to] - below_[from]), rule_.ideal(from, to)};
  }

  /// Returns the square of the significance with which g is higher in one stretch than in another.
  [[nodiscard]] double contrast(Stretch high, Stretch low) const {
    if (high.g() <= low.g()) return 0;
    const double g = (high.pairs + low.pairs) / (high.ideal + low.ideal);
    return (deviance(high.pairs, g * high.ideal) + deviance(low.pairs, g * low.ideal)) /
           dispersion_;
  }

  [[nodiscard]] bool differ(Stretch high, Stretch low, double significance) const {
    return contrast(high, low) > significance * significance;
  }

  [[nodiscard]] bool stands_out(Stretch peak) const {
    return peak.g() > 1 &&
           deviance(peak.pairs, peak.ideal) > dispersion_ * fall_significance * fall_significance;
  }

  [[nodiscard]] bool falls(Stretch peak, Stretch now) const {
    if (now.pairs == 0 && stands_out(peak)) return true;
    return peak.g() > least_peak_over_minimum * now.g() && differ(peak, now, fall_significance);
  }

  /// Returns the middle of the longest stretch between these two bins that is as low as they are.
  [[nodiscard]] std::int32_t middle_of_plateau(std::int32_t first, std::int32_t last) const {
    std::int32_t middle = first;
    std::int32_t longest = 0;
    for (std::int32_t k = first, length = 0; k <= last; ++k) {
      length = at(k).g() == at(first).g() ? length + 1 : 0;
      if (length <= longest) continue;
      longest = length;
      middle = k - length / 2;
    }
    return middle;
  }

  const Curve& g_;
  const ShellRule& rule_;
  Geometry geometry_;
  std::int32_t first_;
  std::uint64_t centres_;
  std::vector<std::uint64_t> below_;
  double dispersion_;
  double share_ = 0;
};

}  // namespace

std::optional<Shell> first_shell(const RdfSums& sums, const Estimate& g, const Estimate& n,
                                 const ShellRule& rule, const Geometry& geometry) {
  if (sums.pair_density == 0) return std::nullopt;
  const std::int32_t first = geometry.first();
  for (std::int32_t from = 0; from < first;) {
    const auto found = Search(sums, g, rule, geometry, from).shell(n);
    if (!found) break;
    const auto& [shell, minimum] = *found;
    if (minimum >= first && n.value[minimum] > n.value[first - 1]) return shell;
    from = minimum + 1;
  }
  const auto found = Search(sums, g, rule, geometry, first).shell(n);
  return found ? std::optional(found->first) : std::nullopt;
}

}  // namespace gofr
