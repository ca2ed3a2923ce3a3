#include "gofr/analysis/report/report.hpp"

#include <cmath>

namespace gofr {

Curve reals(const Values& values) {
  if (const auto* curve = std::get_if<Curve>(&values)) return *curve;
  if (const auto* counts = std::get_if<Counts>(&values)) return {counts->begin(), counts->end()};
  if (const auto* whole = std::get_if<std::int64_t>(&values)) return {static_cast<double>(*whole)};
  if (const auto* flag = std::get_if<bool>(&values)) return {*flag ? 1.0 : 0.0};
  return {std::holds_alternative<double>(values) ? std::get<double>(values) : std::nan("")};
}

Report::Report(const Result& result) : geometry_(result.geometry()) {
  quantities.reserve(32);
  quantities.push_back({.name = "r",
                        .along = "r",
                        .label = {"r", result.length_unit},
                        .is_implied = true,
                        .value = geometry_.centres()});
}

Quantity& Report::add(Quantity quantity, Values value) {
  const auto cut = [&]<class T>(T& values) {
    if constexpr (std::is_same_v<T, Curve> || std::is_same_v<T, Counts>)
      values = geometry_.reported(std::move(values));
  };
  quantity.value = std::move(value);
  if (quantity.along == "r") std::visit(cut, quantity.value);
  if (quantity.along == "r" && quantity.error) std::visit(cut, *quantity.error);
  const auto known = std::ranges::find(quantities, quantity.name, &Quantity::name);
  return known == quantities.end() ? quantities.emplace_back(std::move(quantity))
                                   : *known = std::move(quantity);
}

Quantity& Report::add(Quantity quantity, Estimate estimate) {
  const auto content = [is_single = quantity.along.empty()](Curve& curve) -> Values {
    if (!is_single) return std::move(curve);
    return curve.empty() ? Values() : curve.front();
  };
  quantity.error = content(estimate.error);
  return add(std::move(quantity), content(estimate.value));
}

void Report::judge_errors(Doubt doubt) {
  add({"errors_are_lower_bounds"}, doubt != Doubt::none);
  if (doubt == Doubt::none) return;
  caution = doubt == Doubt::slow_change
                ? "each error is a lower bound, as the run is too short for its slowest changes"
                : fmt::format(
                      "each error is a lower bound, as fewer than {} blocks of frames cannot show "
                      "their correlation",
                      fewest_to_correlate);
  comments.emplace_back("errors", caution);
  findings.remarks.push_back(caution);
}

void Report::withhold(const std::string& group) {
  for (Quantity& member : quantities) {
    if (!member.name.starts_with(group + ".")) continue;
    member.is_implied = true;
    member.value = {};
    if (member.error) member.error = Values();
  }
  add({group}, Values());
}

void Report::adopt(const Report& other, const std::string& prefix) {
  for (const Quantity& quantity : other.quantities) {
    if (quantity.along == quantity.name) {
      if (find(quantity.name) == nullptr) quantities.push_back(quantity);
    } else if (!quantity.along.empty()) {
      quantities.emplace_back(quantity).name = prefix + quantity.name;
    }
  }
}

const Quantity* Report::find(std::string_view name) const {
  const auto found = std::ranges::find(quantities, name, &Quantity::name);
  return found == quantities.end() ? nullptr : &*found;
}

void Report::walk(
    const std::function<void(const Quantity&, const std::string&, const Values&)>& visit) const {
  for (const Quantity& quantity : quantities) {
    visit(quantity, quantity.name, quantity.value);
    if (quantity.error) visit(quantity, quantity.name + "_error", *quantity.error);
  }
}

Curve Report::operator[](std::string_view name) const {
  Curve found;
  walk([&](const Quantity&, const std::string& own, const Values& values) {
    if (own == name) found = reals(values);
  });
  return found;
}

Curve Report::upper_edges() const {
  const Curve edges = geometry_.edges();
  return {edges.begin() + 1, edges.end()};
}

std::string with_error(double value, double error) {
  std::string text = fmt::format("{:.{}g}", value, std::abs(value) < 9999.5 ? 4 : 6);
  // Blocks that are all alike, as a lattice's are, leave no error but that of rounding.
  if (!(error > 1e-12 * std::abs(value))) return text;
  return text + (error < 9.95 ? fmt::format(" ± {:#.2g}", error) : fmt::format(" ± {:.0f}", error));
}

}  // namespace gofr
