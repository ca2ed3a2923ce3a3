#include "gofr/analysis/binding/empty_selections.hpp"

#include "gofr/input/selection/unmatched.hpp"

namespace gofr {

Expression typed_selections(const Spec& spec) {
  Expression typed{.operands = {parse_selection(spec.ref)}};
  for (const std::string& sel : spec.sel) typed.operands.push_back(parse_selection(sel));
  return typed;
}

Texts describe_unmatched(std::span<const Expression> values) {
  std::vector<std::string> facts;
  for (const Expression& value : values) {
    const std::string fact = fmt::format("no atom has the {} '{}'", keyword(value.property),
                                         value.patterns.front().text);
    if (std::ranges::count(facts, fact) == 0) facts.push_back(fact);
  }
  return facts;
}

void fail_empty(const Spec& spec, const std::string& selection, const Topology& topology) {
  std::string lack = spec.sel_centre(selection) != Centre::none ? " that has mass" : "";
  if (spec.partials) lack = fmt::format(" whose {} is known", keyword(*spec.partials));
  throw Error("the selection '{}' matches no atom{}{}", selection, lack,
              describe_choices(parse_selection(selection), topology));
}

void check_selected(const Result& result, const Grouping& grouping,
                    std::span<const std::size_t> largest_sizes, const Topology& topology,
                    const Warn& warn) {
  const Spec& spec = result.spec;
  // A site or a window may be empty; a selection that is empty in all of them is a mistake.
  std::map<std::string, std::uint64_t> selected;
  std::vector<std::size_t> pairless;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    selected[result.rdfs[i].ref] += sums.ref_atoms;
    selected[result.rdfs[i].sel] += sums.sel_atoms;
    if (sums.pair_density == 0) pairless.push_back(i);
  }
  for (const RdfPlace& place : grouping.rdfs) {
    if (spec.partials) break;
    const std::string& ref = grouping.selections[place.ref];
    if (selected[ref] == 0) fail_empty(spec, ref, topology);
    // One empty slab among several is an answer; a name that no frame has is a mistake.
    const bool may_be_empty =
        spec.sel.size() > 1 && !largest_sizes.empty() && largest_sizes[place.sel] > 0;
    const std::string& sel = grouping.selections[place.sel];
    if (selected[sel] == 0 && !may_be_empty) fail_empty(spec, sel, topology);
  }
  if (pairless.empty()) return;
  const auto& [ref, sel, axes] = result.rdfs[pairless.front()];
  std::string fact = fmt::format("'{}' and '{}' make no pairs{}", ref, sel,
                                 spec.exclude.any() ? " that are not excluded" : "");
  if (pairless.size() == result.rdfs.size()) throw Error(fact + ", so there is no g(r)");
  for (const auto& [axis, label] : axes) fact += fmt::format(" in {} {}", axis, label);
  warn(fact + ", so their g is missing" +
       (pairless.size() > 1 ? fmt::format(", as it is for {} more", pairless.size() - 1) : ""));
}

}  // namespace gofr
