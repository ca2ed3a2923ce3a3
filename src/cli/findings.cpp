// The part of the summary that says what the curves show.

#include <cmath>

#include "gofr/analysis/measures/total.hpp"
#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/output/names.hpp"
#include "summary.hpp"

namespace gofr::cli {
namespace {

// This many RDFs are all the partials of six species.
constexpr std::size_t most_rdfs = 21;
constexpr std::size_t most_along_axis = 12;
constexpr std::size_t longest_name = 60;

class FindingsWriter {
 public:
  explicit FindingsWriter(const Result& result) : result_(result) {}

  std::string write() && {
    const Series series = series_of(result_);
    if (result_.spec.weights) species();
    // Sites and windows are samples of one thing, and can be pooled. Lags are not.
    if (series.axis == lag_axis && result_.rdfs.size() > most_rdfs) {
      some_lags(series);
    } else if (!series.rdfs.empty() && result_.rdfs.size() > most_along_axis &&
               series.axis != lag_axis) {
      each_of(series.rdfs.size(), most_along_axis, [&](auto i) { overview(series, i); });
    } else if (!series.rdfs.empty() || result_.spec.weights) {
      if (result_.rdfs_in_window() == 1 && result_.windows() > 1)
        line(pair_name(result_, 0, longest_name));
      each_of(result_.rdfs.size(), most_rdfs, [&](auto rdf) { in_brief(rdf); });
    } else {
      each_of(result_.rdfs.size(), most_rdfs, [&](auto rdf) { in_full(rdf); });
    }
    for (const auto& [remark, names] : remarks_) {
      const bool have_commas = names.front().find(", ") != std::string::npos;
      line(names.size() == described_
               ? remark
               : remark + ": " + join_texts(names, have_commas ? "; " : ", "));
    }
    if (result_.spec.weights) line(derive_total(result_).findings.lines.front());
    return std::move(text_);
  }

 private:
  void line(const std::string& text) { text_ += printable(text) + '\n'; }

  void each_of(std::size_t count, std::size_t most,
               const std::function<void(std::size_t)>& describe) {
    described_ = std::min(count, most);
    for (std::size_t i = 0; i < described_; ++i) describe(i);
    leave_to_json(count - described_);
  }

  void leave_to_json(std::size_t count) {
    if (count > 0) line(fmt::format("and {} more, which a .json output has", count));
  }

  /// What holds for several RDFs is said once, at the end.
  void remark(const std::string& text, const std::string& name) {
    auto found = std::ranges::find(remarks_, text, &Remark::first);
    if (found == remarks_.end()) found = remarks_.insert(found, {text, {}});
    found->second.push_back(name);
  }

  void species() {
    const auto item = [&](std::size_t like) {
      return fmt::format("{:.8g} {}", result_.total(like).per_frame(&RdfSums::ref_atoms),
                         shortened(species_in(result_.rdfs[like].ref), longest_name));
    };
    line("species: " + join_texts(like_partials(result_), ", ", item));
  }

  void in_full(std::size_t rdf) {
    const Findings found = derive_(rdf).findings;
    line(fmt::format("{} ({})", rdf_label(result_.rdfs[rdf], longest_name), found.atoms));
    for (const std::string& text : found.lines) line("  " + text);
    for (const std::string& text : found.remarks)
      remark(text, pair_name(result_, rdf, longest_name));
  }

  void in_brief(std::size_t rdf) {
    const Findings found = derive_(rdf).findings;
    const std::string name = rdf_name(result_, rdf, longest_name);
    found.brief.empty() ? remark(found.lines.front(), name) : line(name + found.brief);
    for (const std::string& text : found.remarks) remark(text, name);
  }

  /// Gives every series some lines, of lags from its first to its last.
  void some_lags(const Series& series) {
    const std::size_t lags = series.rdfs.front().size();
    const std::size_t each =
        std::min(lags, std::max<std::size_t>(most_rdfs / series.rdfs.size(), 2));
    described_ = std::min(series.rdfs.size(), most_rdfs / each) * each;
    for (std::size_t i = 0; i < described_; ++i)
      in_brief(series.rdfs[i / each][i % each * (lags - 1) / std::max<std::size_t>(each - 1, 1)]);
    leave_to_json(result_.rdfs.size() - described_);
  }

  /// Gives the first finding of a whole series, and the range of each number that is drawn along
  /// it.
  void overview(const Series& series, std::size_t which) {
    const std::vector<std::size_t>& rdfs = series.rdfs[which];
    const Report whole = report_of(pooled(result_, rdfs), 0, {.by_q = false});
    line(fmt::format("{}, over {} {}s",
                     series_name(result_, rdfs.front(), series.axis, longest_name), rdfs.size(),
                     series.axis));
    line("  " + whole.findings.lines.front());
    if (!whole.caution.empty()) line("  " + whole.caution);
    const auto derive = reports_of(result_, {.curves = false, .shell = false});
    for (const Quantity& single : whole.quantities) {
      if (!single.along.empty() || single.plot.shown == Shown::no) continue;
      std::vector<std::pair<double, std::size_t>> values;
      for (const std::size_t rdf : rdfs) {
        const Curve own = derive(rdf)[single.name];
        if (!own.empty() && !std::isnan(own[0])) values.emplace_back(own[0], rdf);
      }
      if (values.empty()) continue;
      const auto [low, high] = std::ranges::minmax(values);
      line(fmt::format("  {}: {:.4g} on average, from {:.4g} ({}) to {:.4g} ({})",
                       single.label.words, reals(single.value).front(), low.first,
                       place_name(result_, low.second, series.axis, longest_name), high.first,
                       place_name(result_, high.second, series.axis, longest_name)));
    }
  }

  using Remark = std::pair<std::string, Texts>;

  const Result& result_;
  std::function<Report(std::size_t)> derive_ = reports_of(result_, {.by_q = false});
  std::string text_;
  std::size_t described_ = 0;
  std::vector<Remark> remarks_;
};

}  // namespace

std::string findings(const Result& result) {
  return FindingsWriter(result).write();
}

}  // namespace gofr::cli
