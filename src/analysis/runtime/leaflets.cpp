#include "gofr/analysis/runtime/leaflets.hpp"

#include <cmath>

#include "gofr/core/widest_vectors.hpp"

namespace gofr {
namespace {

constexpr std::size_t height_slices = 128;
/// The numbers of sites in each slice of the cell's height, which wraps round.
using Heights = std::array<std::int32_t, height_slices>;

// A gap has at most this share of the highest density, so that a lipid may flip through it.
constexpr double most_in_gap = 1.0 / 12;
// The gaps hold at most this share of a set of sites, and each layer holds at least as much.
constexpr double least_in_layer = 0.1;
// A gap is at least this share of the two layers' thickness together.
constexpr double narrowest_gap = 1.0 / 8;
// Sites that are strewn over one layer leave such a gap with at most this chance.
constexpr double most_chance = 1e-6;
// A layer spans the cell but for a gap of this share, or is this much wider than the other is far.
constexpr double widest_hole = 0.15;
constexpr double least_width = 1.5;

float Vec3f::* across(Plane plane) {
  return std::array{&Vec3f::x, &Vec3f::y, &Vec3f::z}[static_cast<std::size_t>(plane)];
}

/// One leaflet lies in the slices from `low` up to `high`, and the other in the rest.
struct Cuts {
  std::size_t low;
  std::size_t high;
  /// The slices between the middles of the two layers.
  double apart;

  [[nodiscard]] bool holds(std::size_t slice) const { return low <= slice && slice < high; }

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
    std::int32_t strays;
  };
  Heights smooth{sites.back() + sites[0] + sites[1]};
  smooth.back() = sites[height_slices - 2] + sites.back() + sites[0];
  for (std::size_t k = 1; k + 1 < height_slices; ++k)
    smooth[k] = sites[k - 1] + sites[k] + sites[k + 1];
  std::int32_t highest = 0;
  for (const std::int32_t number : smooth) highest = larger(highest, number);
  if (highest == 0) return {};
  const std::size_t peak = std::ranges::find(smooth, highest) - smooth.begin();
  const auto most = static_cast<std::int32_t>(most_in_gap * highest);
  std::vector<Gap> gaps;
  for (std::size_t k = peak + 1; k < peak + height_slices; ++k) {
    Gap gap{k, 0, 0};
    for (; smooth[k % height_slices] <= most; ++k) gap.strays += sites[k % height_slices];
    gap.slices = k - gap.start;
    if (gap.slices > 0) gaps.push_back(gap);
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
              std::max(middle(gaps[0]), middle(gaps[1])), inner + layers / 2};
}

/// An open axis is taken as a period in which the sites fill at most one half.
double period_of(std::span<const Vec3f> sites, const Cell& cell, Plane plane) {
  const auto normal = across(plane);
  const double period = cell.volume() / area(cell, plane);
  const Periodicity face = projected(cell, plane, 0).periodic;
  if (std::ranges::count(face, true) < std::ranges::count(cell.periodic, true)) return period;
  const auto [low, high] = std::ranges::minmax(sites, {}, normal);
  return std::max(period, 2 * (double{high.*normal} - low.*normal));
}

/// Returns each site's slice along a direction, where `row` turns a position into periods.
Mask slices_along(Vec3d row, std::span<const Vec3f> sites) {
  Mask slices(sites.size());
  with_widest_vectors([=, to = slices.data()](auto) GOFR_INLINED {
    // A byte may alias anything, so the loop would not be vectorised if it wrote them at once.
    std::array<std::int32_t, 64> some;  // NOLINT(*-member-init)
    for (std::size_t first = 0; first < sites.size(); first += some.size()) {
      const std::size_t count = smaller(some.size(), sites.size() - first);
      for (std::size_t i = 0; i < count; ++i) {
        const double periods = dot(row, vec_cast<double>(sites[first + i]));
        some[i] = static_cast<std::int32_t>((periods - std::floor(periods)) * height_slices);
      }
      for (std::size_t i = 0; i < count; ++i) to[first + i] = some[i] % height_slices;
    }
  });
  return slices;
}

/// Whether sites with this profile along the plane are a layer, and no solute. `period` is in units
/// of the distance to the other layer.
bool is_wide(const Heights& sites, double period) {
  double hole = 0;
  for (std::size_t k = 0, run = 0; k < 2 * height_slices; ++k) {
    run = sites[k % height_slices] > 0 ? 0 : run + 1;
    hole = std::max(hole, static_cast<double>(run) / height_slices);
  }
  const auto all = static_cast<double>(std::reduce(sites.begin(), sites.end()));
  return hole < widest_hole || (1 - hole) * period >= least_width ||
         all * std::pow(1 - hole, all - 1) > std::sqrt(most_chance);
}

}  // namespace

Mask find_leaflet(std::span<const Vec3f> sites, std::span<const std::size_t> sizes,
                  const Cell& cell, const Layout& layout) {
  if (layout.leaflet_height == 0 || sites.empty()) return {};
  const auto normal = across(*layout.plane);
  const double period = period_of(sites, cell, *layout.plane);
  Vec3f up{};
  up.*normal = 1;
  Mask slices = slices_along(1 / period * vec_cast<double>(up), sites);
  std::vector<std::size_t> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  // Its two members are the first group and the last.
  using Groups = GroupPair;
  const auto heights_of = [&](Groups groups, Heights heights = {}) {
    for (std::size_t i = starts[groups.a]; i < starts[groups.b + 1]; ++i) ++heights[slices[i]];
    return heights;
  };
  const auto cuts_of = [&](Groups ref, Groups sel) -> std::optional<Cuts> {
    const auto cuts = cuts_between(heights_of(ref, ref == sel ? Heights{} : heights_of(sel)));
    if (!cuts || !cuts->divide(heights_of(ref)) || !cuts->divide(heights_of(sel))) return {};
    const Matrix3 rows = make_lattice({layout.counted(cell).vectors}).reciprocal;
    for (const Vec3d row : {rows.a, rows.b, rows.c}) {
      if (std::abs(vec_cast<float>(row).*normal) > length(row) / 2) continue;
      const Mask sideways = slices_along(row, sites);
      std::array<Heights, 2> along{};
      for (const Groups groups : {ref, ref == sel ? Groups{0, -1} : sel}) {
        for (std::size_t i = starts[groups.a]; i < starts[groups.b + 1]; ++i)
          ++along[cuts->holds(slices[i]) ? 1 : 0][sideways[i]];
      }
      const double side = height_slices / (length(row) * cuts->apart * period);
      if (!is_wide(along[0], side) || !is_wide(along[1], side)) return {};
    }
    return cuts;
  };
  const auto [first_ref, last_ref] = std::ranges::minmax(layout.pairs, {}, &GroupPair::a);
  const auto [first_sel, last_sel] = std::ranges::minmax(layout.pairs, {}, &GroupPair::b);
  std::optional<Cuts> cuts = cuts_of({first_ref.a, last_ref.a}, {first_sel.b, last_sel.b});
  for (const auto [a, b] : layout.pairs) {
    // Telling two layers from chance takes more sites than a single residue has.
    constexpr std::size_t fewest = 16;
    if (cuts || layout.pairs.size() == 1) break;
    if (std::min(sizes[a], sizes[b]) >= fewest && cuts_between(heights_of({a, a})))
      cuts = cuts_of({a, a}, {b, b});
  }
  if (!cuts) return {};
  for (std::uint8_t& slice : slices) slice = cuts->holds(slice) ? 1 : 0;
  return slices;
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
