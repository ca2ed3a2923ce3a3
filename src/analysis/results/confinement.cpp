#include "gofr/analysis/results/confinement.hpp"

#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// The operand of a distance is left out, since the atoms around it are not bounded by it.
AxisSet axes_within(const Expression& expression) {
  using enum Expression::Kind;
  AxisSet axes;
  if (expression.kind == within || expression.kind == around) return axes;
  if (expression.property >= Property::x)
    axes.set(static_cast<std::size_t>(expression.property) - static_cast<std::size_t>(Property::x));
  for (const Expression& operand : expression.operands) axes |= axes_within(operand);
  return axes;
}

}  // namespace

bool has_volume(const Result& result) {
  return std::ranges::none_of(result.sources, [](const Source& s) { return s.cell == no_cell; });
}

bool confines_gas(const Spec& spec) {
  return spec.slab != Slab::none && !spec.plane && spec.counts_pairs() && !spec.keeps_self_pairs();
}

AxisSet axes_named(const Spec& spec, const Expression& selection) {
  // The product is the convention of gmx rdf, which takes the whole cell for any selection.
  if (!confines_gas(spec) || spec.norm == Normalisation::product) return {};
  if (selection.kind != Expression::Kind::conjunction && selection.kind != Expression::Kind::same) {
    // A condition such as 'x < 5 or y < 5' makes neither a layer nor a box.
    const AxisSet axes = axes_within(selection);
    return axes.count() == 1 ? axes : AxisSet();
  }
  AxisSet axes;
  for (const Expression& operand : selection.operands) axes |= axes_named(spec, operand);
  return axes;
}

AxisGaps gaps_named(const Expression& selection) {
  using enum Expression::Kind;
  const AxisSet axes = axes_within(selection);
  if (axes.none()) return {};
  const std::vector inner = transformed(selection.operands, gaps_named);
  AxisGaps gaps{};
  for (std::size_t k = 0; k < gaps.size(); ++k) {
    if (!axes[k]) continue;
    if (selection.kind == number) gaps[k] = selection.intervals.size() - 1;
    if (selection.kind == disjunction) gaps[k] = selection.operands.size() - 1;
    if (selection.kind == negation) gaps[k] = 1;
    for (const AxisGaps& own : inner) gaps[k] += own[k];
  }
  return gaps;
}

std::string rooms_name(const Frequencies& frames) {
  constexpr std::array names{"slab along x", "slab along y", "slab along z", "box", "leaflets"};
  Texts used;
  for (std::size_t k = 0; k < std::min(frames.size(), names.size()); ++k) {
    if (frames[k] > 0) used.emplace_back(names[k]);
  }
  return used.empty() ? "cell" : join_texts(used, ", ");
}

Frequencies rooms_of(const Result& result) {
  Frequencies frames;
  for (const Block& block : result.blocks) {
    for (const RdfSums& sums : block.sums) frames += sums.tallies[frames_by_room];
  }
  return frames;
}

double layers_of(const RdfSums& sums) {
  const Frequencies& frames = sums.tallies[frames_by_room];
  const auto leaflets = static_cast<std::size_t>(Room::leaflets);
  return static_cast<double>(sums.frames + (leaflets < frames.size() ? frames[leaflets] : 0));
}

bool is_cluster(const Result& result) {
  for (const Block& block : result.blocks) {
    const RdfSums& sums = block.sums.front();
    if (sums.frames > 0) return sums.tallies[cluster_totals].total() > 0;
  }
  return false;
}

std::optional<std::string> lack_in_cluster(const RdfSums& sums) {
  Counts totals = sums.tallies[cluster_totals];
  totals.resize(2);
  if (totals[0] < sums.frames) return "only some of the frames have no periodic axis";
  const std::uint64_t found = std::reduce(sums.counts.begin(), sums.counts.end()) +
                              std::reduce(sums.excluded.begin(), sums.excluded.end());
  if (found >= totals[1]) return std::nullopt;
  return "the range leaves out some of the cluster's pairs, and Debye's sum needs them all";
}

}  // namespace gofr
