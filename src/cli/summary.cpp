#include "summary.hpp"

#include <numeric>

#include "gofr/analysis/measures/reports.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/text.hpp"

namespace gofr::cli {
namespace {

/// Returns the unordered pairs within range, which the rate of counting is measured in.
double counted_pairs(const Result& result) {
  double pairs = 0;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    std::uint64_t ordered = std::reduce(sums.counts.begin(), sums.counts.end()) +
                            std::reduce(sums.excluded.begin(), sums.excluded.end());
    if (result.spec.keeps_self_pairs()) ordered -= sums.ref_atoms;
    pairs += static_cast<double>(ordered) / (sums.is_like() ? 2 : 1);
  }
  return pairs;
}

std::string summary(const Result& result) {
  const std::string& unit = result.length_unit;
  const RunStats& stats = result.stats;
  const Timings& seconds = stats.seconds;
  std::string text = fmt::format(
      "g(r) of {} atoms over {}: {} bins of {:g} {} {}up to {:g} {}", result.sources.front().atoms,
      count_frames(result.frames()), *result.spec.bins, result.geometry().width(), unit,
      result.spec.rmin > 0 ? fmt::format("from {:g} ", result.spec.rmin) : "", *result.spec.rmax,
      unit);
  for (const std::string& option : describe_options(result)) text += "; " + option;
  text += "\n";
  if (const auto span = time_span(result)) text += "time: " + span->spelled() + "\n";
  for (const Message& decision : result.remarks.notes)
    text += "note: " + printable(decision.spelled()) + "\n";
  text += findings(result);
  if (stats.ranks > 1) text += fmt::format("{} ranks: ", stats.ranks);
  const Counting counting = counting_of(result.spec);
  if (stats.backend == "host" || stats.backend == "nearest") {
    text += fmt::format("{}, on the host: {}\n", counting.on_host, stats.device);
  } else {
    text += fmt::format("{} ({}) on {}\n", stats.backend, kernel_name(stats.kernel), stats.device);
  }
  text += fmt::format("{:.3g} s in all: start-up {:.3f}, reading {:.3f}, counting {:.3f}",
                      seconds.total, seconds.startup, seconds.read, seconds.count);
  if (result.spec.counts_pairs())
    text += fmt::format(" ({:.3g} G pairs/s)", counted_pairs(result) / seconds.count / 1e9);
  text += '\n';
  if (stats.verified_frames > 0) {
    text += fmt::format("verified: the counts of {} equal serial's\n",
                        count_frames(stats.verified_frames));
  }
  return text;
}

}  // namespace

void summarise(const Result& result, const OutputChoices& choices, const Console& console) {
  warn_of_curves(result, warner(console));
  if (!choices.quiet) console.err << summary(result);
  if (choices.sketch) console.err << sketch(result);
}

}  // namespace gofr::cli
