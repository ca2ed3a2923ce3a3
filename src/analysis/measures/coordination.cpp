// The coordination number within a cutoff, and its distribution over the centres.

#include <numeric>

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/report/radial.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

// These tallies hold the centres by their number of neighbours, and the reverse.
constexpr const char* centres_by_neighbours = "centres_by_neighbours";
constexpr const char* neighbours_by_centres = "neighbours_by_centres";

// The summary gives only the ends of a distribution that has more shares than this.
constexpr std::size_t most_shares = 7;

double mean_of(const Frequencies& frequencies) {
  std::uint64_t sum = 0;
  for (std::size_t k = 0; k < frequencies.size(); ++k) sum += k * frequencies[k];
  return static_cast<double>(sum) / static_cast<double>(frequencies.total());
}

struct Coordination {
  Estimate mean;
  /// The shares of the atoms that have 0, 1, 2 … neighbours.
  Curve shares;
};

Coordination coordination_of(const Subject& subject, const std::string& tally,
                             std::uint64_t RdfSums::* centres) {
  const Frequencies& all = subject.sums.tallies[tally];
  Curve shares(all.begin(), all.begin() + std::ssize(trimmed(all)));
  const auto total = static_cast<double>(all.total());
  for (double& share : shares) share /= total;
  const auto mean = [&](const RdfSums& sums) {
    return Curve{sums.*centres == 0 ? std::nan("") : mean_of(sums.tallies[tally])};
  };
  return {subject.estimate(mean, centres), std::move(shares)};
}

/// Spells the shares for the summary, as in "38% with 5, 62% with 6".
std::string describe_shares(const Curve& shares) {
  Texts items;
  std::size_t first = 0;
  for (std::size_t k = 0; k < shares.size(); ++k) {
    if (shares[k] == 0) continue;
    if (items.empty()) first = k;
    items.push_back(fmt::format("{:.{}g}% with {}", 100 * shares[k], shares[k] > 0.1 ? 3 : 2, k));
  }
  if (items.size() > most_shares) return fmt::format("from {} to {}", first, shares.size() - 1);
  return join_texts(items, ", ");
}

class CoordinationMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.cutoff.has_value(); }

  void check(const Spec& spec) const override { check_length("the cutoff", *spec.cutoff); }

  void check_cell(const Spec& spec, const Cell& cell) const override {
    if (cell.allows(*spec.cutoff)) return;
    throw Error(compose("{} {:g} is past half the cell's smallest width; use one of at most {:.8g}",
                        option("cutoff"), *spec.cutoff, cell.largest_rmax()));
  }

  [[nodiscard]] std::optional<Question> question(const Spec& spec) const override {
    return NeighbourNumbers{*spec.cutoff, !spec.counts_pairs()};
  }

  void add(const Term& term, RdfSums& sums) const override {
    sums.tallies[centres_by_neighbours] += trimmed(term.answer[0]);
    sums.tallies[neighbours_by_centres] += trimmed(term.answer[1]);
  }

  [[nodiscard]] Texts tally_names() const override {
    return {centres_by_neighbours, neighbours_by_centres};
  }

  [[nodiscard]] std::optional<std::string> damage(const Result& /*result*/,
                                                  const RdfSums& sums) const override {
    if (sums.tallies[centres_by_neighbours].total() == sums.ref_atoms &&
        sums.tallies[neighbours_by_centres].total() == sums.sel_atoms) {
      return std::nullopt;
    }
    return "each atom's number of neighbours";
  }

  void derive(const Subject& subject, Report& report) const override {
    using enum InTables;
    const RdfSums& sums = subject.sums;
    const double cutoff = subject.spec.cutoff.value();
    const bool counts_pairs = subject.spec.counts_pairs();
    const std::string within = fmt::format("within {:g} {}", cutoff, subject.unit);
    const auto [mean, shares] =
        coordination_of(subject, centres_by_neighbours, &RdfSums::ref_atoms);
    const auto [reverse, reverse_shares] =
        coordination_of(subject, neighbours_by_centres, &RdfSums::sel_atoms);
    Counts numbers(std::max(shares.size(), reverse_shares.size()));
    std::iota(numbers.begin(), numbers.end(), 0);

    Plot of_mean{Shown::always, "Coordination number " + within};
    of_mean.name = "coordination";
    Plot of_shares{Shown::unless_heat_maps, "", 170};
    of_shares.name = "distribution";
    const Label share{.words = counts_pairs ? "share of centres" : "share of frames"};
    report.add({"cutoff.r", "", {}, following, "cutoff"}, cutoff);
    report.add({"cutoff.coordination", "", {"n", "", within}, following, "coordination", of_mean},
               mean);
    report.add({"cutoff.coordination_reverse"}, reverse);
    report.add({"neighbours", "neighbours", {.words = "neighbours " + within}}, std::move(numbers))
        .is_implied = true;
    report.add({"cutoff.distribution", "neighbours", share, never, "distribution", of_shares},
               shares);
    report.add({"cutoff.distribution_reverse", "neighbours", share, never, "distribution_reverse"},
               reverse_shares);

    std::string comment = fmt::format("within {}, coordination {} with error {}; distribution",
                                      cutoff, mean.value[0], mean.error[0]);
    for (std::size_t k = 0; k < shares.size(); ++k) {
      if (shares[k] > 0) comment += fmt::format(" {}:{:.6g}", k, shares[k]);
    }
    report.comments.emplace_back("cutoff", std::move(comment));
    if (sums.ref_atoms == 0 || !subject.parts.shell) return;
    // A cutoff that the user chose says more than the shell that was found, so it takes its place.
    std::string line = within + ": " + describe_coordination(subject, mean.value[0], mean.error[0]);
    report.findings.brief = " " + line;
    line += " (" + describe_shares(shares) + ")";
    if (counts_pairs && !sums.is_like() && sums.sel_atoms > 0 && !subject.spec.partials)
      line += "; the other way " + with_error(reverse.value[0], reverse.error[0]);
    Texts& lines = report.findings.lines;
    lines.insert(lines.begin() + (lines.empty() ? 0 : 1), std::move(line));
  }
};

}  // namespace

const Measure& coordination_measure = CoordinationMeasure();

}  // namespace gofr
