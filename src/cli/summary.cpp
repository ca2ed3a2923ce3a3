#include "summary.hpp"

#include <cmath>
#include <numeric>

#include "gofr/curves/shell.hpp"
#include "gofr/output/caption.hpp"

namespace gofr::cli {
namespace {

// All partials of six species.
constexpr std::size_t most_rdfs = 21;
constexpr std::size_t longest_name = 60;

std::string frames(std::size_t count) {
  return fmt::format("{} frame{}", count, count == 1 ? "" : "s");
}

/// Blocks that are all alike, as a lattice's are, leave no error but that of rounding.
std::string with_error(double value, double error) {
  std::string text = fmt::format("{:.4g}", value);
  if (!(error > 1e-12 * std::abs(value))) return text;
  return text + (error < 9.95 ? fmt::format(" ± {:#.2g}", error) : fmt::format(" ± {:.0f}", error));
}

std::string describe_kirkwood_buff(const Curves& curves, const std::string& unit) {
  if (!curves.cell_corrected) {
    return "kb and S(q) are not corrected for the closed cell, as no bulk lies beyond this range";
  }
  const auto& [value, error] = curves.kirkwood_buff_limit;
  if (value.empty()) return "the Kirkwood–Buff integral has not levelled off within this range";
  return fmt::format("Kirkwood–Buff integral {} {}³", with_error(value[0], error[0]), unit);
}

std::string describe_lack_of_shell(const Result& result, const RdfSums& sums) {
  if (!(sums.pair_density > 0)) return "no pairs";
  if (std::reduce(sums.counts.begin(), sums.counts.end()) > 0)
    return "no clear shell within this range";
  return fmt::format("no pair is within r_max, {0:g} {1}; --rmax is in {1}{2}", *result.spec.rmax,
                     result.length_unit, result.length_unit == "Å" ? ", and 1 nm is 10 Å" : "");
}

std::string describe_rdf(const Result& result, std::size_t rdf) {
  const Curves curves = derive_curves_by_r(result, rdf);
  const auto mean = [&](std::uint64_t sum) {
    return static_cast<double>(sum) / static_cast<double>(curves.sums.frames);
  };
  std::string text =
      fmt::format("{} ({:.8g} and {:.8g} {})\n  ", rdf_label(result.rdfs[rdf], longest_name),
                  mean(curves.sums.ref_atoms), mean(curves.sums.sel_atoms),
                  result.spec.com ? "centres" : "atoms");
  if (const std::optional<Shell> shell = first_shell(curves, result.geometry())) {
    text += fmt::format(
        "first peak g = {1:.3g} at {2:.4g} {0}, first minimum at {3:.4g} {0}, "
        "coordination number {4}",
        result.length_unit, shell->peak_g, shell->peak_r, shell->minimum_r,
        with_error(shell->coordination, shell->coordination_error));
  } else {
    text += describe_lack_of_shell(result, curves.sums);
  }
  if (const Estimate& entropy = curves.pair_entropy; !entropy.value.empty()) {
    text += fmt::format("\n  pair entropy {} k_B", with_error(entropy.value[0], entropy.error[0]));
    // Counting noise biases it by this much, which one block gives no error to show.
    const double bias =
        result.geometry().size() / (2.0 * static_cast<double>(curves.sums.ref_atoms));
    if (bias > 0.1 * std::abs(entropy.value[0])) {
      text += ", much of it noise; use wider bins or more frames";
    }
  }
  if (curves.sums.pair_density > 0 && !(result.spec.plane && curves.cell_corrected)) {
    text += "\n  " + describe_kirkwood_buff(curves, result.length_unit);
  }
  return text + "\n";
}

/// The unordered pairs within range, which the rate of counting is measured in.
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

}  // namespace

std::string summary(const Result& result) {
  const std::string& unit = result.length_unit;
  const Effort& effort = result.effort;
  const Timings& seconds = effort.seconds;
  std::string text = fmt::format(
      "g(r) of {} atoms over {}: {} bins of {:g} {} {}up to {:g} {}", result.sources.front().atoms,
      frames(result.frames()), *result.spec.bins, result.geometry().width(), unit,
      result.spec.rmin > 0 ? fmt::format("from {:g} ", result.spec.rmin) : "", *result.spec.rmax,
      unit);
  for (const std::string& option : describe_options(result)) text += "; " + option;
  text += "\n";
  if (const auto span = time_span(result)) text += "time: " + span->spelled() + "\n";
  for (std::size_t i = 0; i < std::min(result.rdfs.size(), most_rdfs); ++i) {
    text += describe_rdf(result, i);
  }
  if (result.rdfs.size() > most_rdfs) {
    text += fmt::format("and {} more, whose shells a .json output gives\n",
                        result.rdfs.size() - most_rdfs);
  }
  if (effort.ranks > 1) text += fmt::format("{} ranks: ", effort.ranks);
  text += result.spec.all_images
              ? fmt::format("all images in float64, on the host: {}\n", effort.device)
              : fmt::format("{} ({}) on {}\n", effort.backend, kernel_name(effort.kernel),
                            effort.device);
  text += fmt::format(
      "{:.3g} s in all: start-up {:.3f}, reading {:.3f}, counting {:.3f} ({:.3g} G pairs/s)\n",
      seconds.total, seconds.startup, seconds.read, seconds.count,
      counted_pairs(result) / seconds.count / 1e9);
  if (effort.verified_frames > 0) {
    text +=
        fmt::format("verified: the counts of {} equal serial's\n", frames(effort.verified_frames));
  }
  return text;
}

}  // namespace gofr::cli
