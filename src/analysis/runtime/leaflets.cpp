#include "gofr/analysis/runtime/leaflets.hpp"

#include <cmath>

namespace gofr {
namespace {

constexpr std::size_t height_slices = 128;
/// The numbers of sites in each slice of the cell's height, which wraps round.
using Heights = std::array<std::size_t, height_slices>;

// A gap has at most this share of the highest density, so that a lipid may flip through it.
constexpr double most_in_gap = 1.0 / 12;
// The gaps hold at most this share of a set of sites, and each layer holds at least as much.
constexpr double least_in_layer = 0.1;
// A gap is at least this share of the two layers' thickness together.
constexpr double narrowest_gap = 1.0 / 8;
// Sites that are strewn over one layer leave such a gap with at most this chance.
constexpr double most_chance = 1e-6;

float Vec3f::* across(Plane plane) {
  return std::array{&Vec3f::x, &Vec3f::y, &Vec3f::z}[static_cast<std::size_t>(plane)];
}

/// One leaflet lies in the slices from `low` up to `high`, and the other in the rest.
struct Cuts {
  std::size_t low;
  std::size_t high;

  [[nodiscard]] bool divide(const Heights& sites) const {
    const auto all = static_cast<double>(std::reduce(sites.begin(), sites.end()));
    const auto one = static_cast<double>(std::reduce(sites.begin() + low, sites.begin() + high));
    return all > 0 && std::min(one, all - one) >= least_in_layer * all;
  }
};

std::optional<Cuts> cuts_between(const Heights& sites) {
  struct Gap {
    std::size_t start;
    std::size_t slices;
    std::size_t strays;
  };
  Heights smooth{};
  for (std::size_t k = 0; k < height_slices; ++k)
    smooth[k] =
        sites[(k + height_slices - 1) % height_slices] + sites[k] + sites[(k + 1) % height_slices];
  const std::size_t peak = std::ranges::max_element(smooth) - smooth.begin();
  std::vector<Gap> gaps;
  for (std::size_t k = peak + 1; k < peak + height_slices; ++k) {
    if (static_cast<double>(smooth[k % height_slices]) >
        most_in_gap * static_cast<double>(smooth[peak]))
      continue;
    if (gaps.empty() || gaps.back().start + gaps.back().slices < k) gaps.push_back({k, 0, 0});
    ++gaps.back().slices;
    gaps.back().strays += sites[k % height_slices];
  }
  std::ranges::sort(gaps, std::greater(),
                    [](const Gap& gap) { return std::pair(gap.slices, gap.start); });
  // A third gap that is nearly as wide makes three layers.
  if (gaps.size() < 2 || (gaps.size() > 2 && 2 * gaps[2].slices > gaps[1].slices)) return {};
  // Smoothing has taken a slice from each end of a gap.
  const auto inner = static_cast<double>(gaps[1].slices + 2);
  const auto layers = static_cast<double>(height_slices - gaps[0].slices - 2) - inner;
  const auto all = static_cast<double>(std::reduce(sites.begin(), sites.end()));
  if (inner < narrowest_gap * layers ||
      static_cast<double>(gaps[0].strays + gaps[1].strays) > least_in_layer * all ||
      all * std::pow(layers / (layers + inner), all - 2) > most_chance) {
    return {};
  }
  const auto middle = [](const Gap& gap) { return (gap.start + gap.slices / 2) % height_slices; };
  return Cuts{std::min(middle(gaps[0]), middle(gaps[1])),
              std::max(middle(gaps[0]), middle(gaps[1]))};
}

/// An open axis is taken as a period in which the sites fill at most one half.
Mask slices_of(std::span<const Vec3f> sites, const Cell& cell, Plane plane) {
  const auto normal = across(plane);
  double period = cell.volume() / area(cell, plane);
  const Periodicity face = projected(cell, plane, 0).periodic;
  if (std::ranges::count(face, true) == std::ranges::count(cell.periodic, true)) {
    const auto [low, high] = std::ranges::minmax(sites, {}, normal);
    period = std::max(period, 2 * (double{high.*normal} - low.*normal));
  }
  Mask slices(sites.size());
  std::ranges::transform(sites, slices.begin(), [&](Vec3f site) {
    const auto slice = static_cast<std::int64_t>(std::floor(site.*normal / period * height_slices));
    return static_cast<std::uint8_t>(static_cast<std::uint64_t>(slice) % height_slices);
  });
  return slices;
}

}  // namespace

Mask find_leaflet(std::span<const Vec3f> sites, std::span<const std::size_t> sizes,
                  const Cell& cell, const Layout& layout) {
  if (layout.leaflet_height == 0 || sites.empty()) return {};
  check_positions(cell, sites);
  Mask slices = slices_of(sites, cell, *layout.plane);
  std::vector<std::size_t> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  const auto heights_of = [&](std::int32_t first, std::int32_t last, Heights heights = {}) {
    for (std::size_t i = starts[first]; i < starts[last + 1]; ++i) ++heights[slices[i]];
    return heights;
  };
  const auto [first_ref, last_ref] = std::ranges::minmax(layout.pairs, {}, &GroupPair::a);
  const auto [first_sel, last_sel] = std::ranges::minmax(layout.pairs, {}, &GroupPair::b);
  const std::optional<Cuts> cuts = cuts_between(heights_of(0, layout.groups - 1));
  if (cuts && cuts->divide(heights_of(first_ref.a, last_ref.a)) &&
      cuts->divide(heights_of(first_sel.b, last_sel.b))) {
    for (std::uint8_t& slice : slices) slice = cuts->low <= slice && slice < cuts->high ? 1 : 0;
    return slices;
  }
  for (const auto [a, b] :
       layout.pairs.size() > 1 ? std::span(layout.pairs) : std::span<const GroupPair>()) {
    // Telling two layers from chance takes more sites than a single residue has.
    if (constexpr std::size_t fewest = 16; std::min(sizes[a], sizes[b]) < fewest) continue;
    const Heights ref = heights_of(a, a);
    if (!cuts_between(ref)) continue;
    const std::optional<Cuts> own = cuts_between(a == b ? ref : heights_of(b, b, ref));
    if (!own || !own->divide(ref) || !own->divide(heights_of(b, b))) continue;
    throw Error(
        compose("only some of the RDFs are of atoms in two leaflets, which {} counts apart; give "
                "those a run "
                "of their own, select one leaflet, or overlay the leaflets with {}",
                option("plane"), option("slab", "none")));
  }
  return {};
}

void lift(std::span<Vec3f> sites, const Mask& leaflet, const Layout& layout) {
  for (std::size_t i = 0; i < leaflet.size(); ++i) {
    if (leaflet[i] != 0) sites[i].*across(*layout.plane) = layout.leaflet_height;
  }
}

void match_leaflets(std::span<Vec3f> sites, std::span<const Vec3f> later, const Layout& layout) {
  const auto normal = across(*layout.plane);
  std::size_t stay = 0;
  for (std::size_t i = 0; i < sites.size(); ++i)
    stay += sites[i].*normal == later[i].*normal ? 1 : 0;
  if (2 * stay >= sites.size()) return;
  for (Vec3f& site : sites) site.*normal = layout.leaflet_height - site.*normal;
}

}  // namespace gofr
