#include "gofr/input/selection/exclusions.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/bytes/fields.hpp"

namespace gofr {
namespace {

// Up to here, a list costs each site at most 16 pairs. Most amino acids and solvents fit.
constexpr std::size_t max_listed_sites = 32;
// A histogram in a cluster's frame costs about as much as this many listed pairs, full or empty.
constexpr std::size_t listed_pairs_per_histogram = 16;

void check_room(std::uint64_t listed_pairs) {
  if (listed_pairs <= max_listed_pairs) return;
  throw Error(
      "more than {} pairs would be excluded one by one; exclude fewer bonds, or whole molecules "
      "without {}",
      max_listed_pairs, option("all_images"));
}

std::uint64_t pairs_of(GroupPair groups, const std::vector<std::size_t>& sizes) {
  const auto [a, b] = groups;
  const std::uint64_t n = sizes[a];
  return a == b ? (n * n - n) / 2 : n * sizes[b];
}

/// Cuts the atoms into patches, each within `radius` bonds of its first atom, which names it.
std::vector<std::int32_t> find_patches(const Buckets& neighbours, std::int32_t atoms,
                                       std::int32_t radius) {
  std::vector<std::int32_t> patches(atoms, -1);
  std::vector<std::int32_t> reached;
  for (std::int32_t first = 0; first < atoms; ++first) {
    if (patches[first] >= 0) continue;
    patches[first] = first;
    reached.assign(1, first);
    std::size_t next = 0;
    for (std::int32_t step = 0; step < radius && next < reached.size(); ++step) {
      for (const std::size_t end = reached.size(); next < end; ++next) {
        for (const std::int32_t atom : neighbours[reached[next]]) {
          if (patches[atom] >= 0) continue;
          patches[atom] = first;
          reached.push_back(atom);
        }
      }
    }
  }
  return patches;
}

}  // namespace

std::optional<Exclusion> Exclusion::from_name(std::string_view name) {
  if (name == "none") return Exclusion{};
  for (const Unit unit : {Unit::residue, Unit::molecule}) {
    if (name == unit_name(unit)) return Exclusion{unit};
  }
  constexpr std::string_view prefix = "bonds:";
  if (!name.starts_with(prefix)) return std::nullopt;
  const std::int32_t bonds = to_number<std::int32_t>(name.substr(prefix.size())).value_or(0);
  return bonds > 0 ? std::optional(Exclusion{std::nullopt, bonds}) : std::nullopt;
}

std::string Exclusion::name() const {
  if (unit) return std::string(unit_name(*unit));
  return bonds > 0 ? fmt::format("bonds:{}", bonds) : "none";
}

/// Keeps the pairs and clusters that some histogram counts.
class ExclusionFinder::Collector {
 public:
  Collector(const Sites& sites, std::span<const GroupPair> pairs)
      : pairs_(pairs), groups_(sites.sizes.size()), columns_(groups_, -1) {
    for (std::size_t g = 0; g < groups_; ++g) {
      group_of_.insert(group_of_.end(), sites.sizes[g], static_cast<std::int32_t>(g));
    }
    std::int32_t columns = 0;
    for (const GroupPair pair : pairs) {
      if (columns_[pair.b] < 0) columns_[pair.b] = columns++;
    }
    histograms_.assign(groups_ * columns, -1);
    for (std::int32_t h = 0; h < std::ssize(pairs); ++h)
      histograms_[columns_[pairs[h].b] * groups_ + pairs[h].a] = h;
    found_.totals.resize(pairs.size());
  }

  /// Whether a list of the pairs among so many sites is cheaper than a frame with every histogram.
  [[nodiscard]] bool is_worth_listing(std::size_t sites) const {
    return sites <= max_listed_sites ||
           sites * sites / 2 <= listed_pairs_per_histogram * pairs_.size();
  }

  void add_pair(std::int32_t a, std::int32_t b) {
    const std::int32_t histogram = std::max(histogram_of(group_of_[a], group_of_[b]),
                                            histogram_of(group_of_[b], group_of_[a]));
    if (histogram < 0) return;
    check_room(found_.listed.size() + 1);
    found_.listed.push_back({a, b, histogram});
    ++found_.totals[histogram];
  }

  /// Throws Error at once if the pairs within the large ones of these sets are too many to list.
  void check_room_for(const Buckets& sets) const {
    std::uint64_t count = 0;
    for (std::int32_t set = 0; set < sets.keys(); ++set) {
      if (sets[set].size() <= max_listed_sites) continue;
      const std::vector<std::size_t> sizes = sizes_of(sets[set]);
      for (const GroupPair pair : pairs_) count += pairs_of(pair, sizes);
    }
    check_room(count);
  }

  void add_cluster(std::span<const std::int32_t> sites) {
    Cluster cluster{{sites.begin(), sites.end()}, sizes_of(sites)};
    bool has_pairs = false;
    for (std::size_t h = 0; h < pairs_.size(); ++h) {
      const std::uint64_t pairs = pairs_of(pairs_[h], cluster.sizes);
      found_.totals[h] += pairs;
      has_pairs = has_pairs || pairs > 0;
    }
    if (has_pairs) found_.clusters.push_back(std::move(cluster));
  }

  ExcludedPairs take() {
    std::vector<SitePair>& listed = found_.listed;
    if (!std::ranges::is_sorted(listed, {}, &SitePair::histogram)) {
      const Buckets places = Buckets::of_places(transformed(listed, &SitePair::histogram));
      listed = transformed(places.values(), [&](std::int32_t place) { return listed[place]; });
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::int32_t histogram_of(std::int32_t a, std::int32_t b) const {
    return columns_[b] < 0 ? -1 : histograms_[columns_[b] * groups_ + a];
  }

  [[nodiscard]] std::vector<std::size_t> sizes_of(std::span<const std::int32_t> sites) const {
    std::vector<std::size_t> sizes(groups_);
    for (const std::int32_t site : sites) ++sizes[group_of_[site]];
    return sizes;
  }

  std::span<const GroupPair> pairs_;
  std::size_t groups_;
  /// Only the groups that come second in some histogram have a column, as few do among many.
  std::vector<std::int32_t> columns_;
  std::vector<std::int32_t> histograms_;
  std::vector<std::int32_t> group_of_;
  ExcludedPairs found_;
};

ExclusionFinder::ExclusionFinder(Exclusion exclusion, const Topology& topology, bool list_all)
    : exclusion_(exclusion), list_all_(list_all) {
  if (exclusion.unit) {
    units_ = unit_column(topology, *exclusion.unit);
  } else if (topology.has_bonds || !topology.bonds.empty() || !topology.outer_bonds.empty()) {
    neighbours_ = bonded_neighbours(topology, true);
    hosts_.resize(topology.atoms);
    std::iota(hosts_.begin(), hosts_.end(), 0);
    for (const auto& [site, host] : topology.hosts) hosts_[site] = host;
  } else {
    throw Error(
        "the bonds are not known; give a topology that has them (PSF, prmtop, LAMMPS data, TPR) "
        "with " +
        option("topology"));
  }
}

ExcludedPairs ExclusionFinder::find(const Sites& sites, std::span<const GroupPair> pairs) const {
  Collector collector(sites, pairs);
  if (exclusion_.unit) {
    find_in_units(sites, collector);
  } else {
    find_along_bonds(sites, collector);
  }
  return collector.take();
}

void ExclusionFinder::find_in_units(const Sites& sites, Collector& collector) const {
  std::vector<Buckets::Entry> entries;
  std::vector<std::int32_t> wide;
  for (std::int32_t site = 0; site < std::ssize(sites.atoms); ++site) {
    const std::int32_t unit = units_[sites.atoms[site]];
    const auto is_inside = [&](std::int32_t atom) { return units_[atom] == unit; };
    std::ranges::all_of(sites.members[site], is_inside) ? entries.push_back({unit, site})
                                                        : wide.push_back(site);
  }
  const Buckets by_unit(entries);
  if (list_all_) collector.check_room_for(by_unit);
  for (std::int32_t unit = 0; unit < by_unit.keys(); ++unit) {
    const std::span<const std::int32_t> own = by_unit[unit];
    if (!collector.is_worth_listing(own.size()) && !list_all_) {
      collector.add_cluster(own);
      continue;
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
      for (const std::int32_t other : own.subspan(i + 1)) collector.add_pair(own[i], other);
    }
  }
  // A centre of several units is paired with each site in them, and each earlier such centre.
  std::vector<std::vector<std::int32_t>> earlier(wide.empty() ? 0 : units_.size());
  std::vector<std::int32_t> marks(wide.empty() ? 0 : sites.atoms.size(), -1);
  for (const std::int32_t site : wide) {
    const auto pair = [&](std::int32_t other) {
      if (std::exchange(marks[other], site) != site) collector.add_pair(other, site);
    };
    for (const std::int32_t atom : sites.members[site]) {
      std::vector<std::int32_t>& others = earlier[units_[atom]];
      if (!others.empty() && others.back() == site) continue;
      std::ranges::for_each(by_unit[units_[atom]], pair);
      std::ranges::for_each(others, pair);
      others.push_back(site);
    }
  }
}

// A breadth-first walk from the atoms of each site. Marks hold the number of the last site whose
// walk came by, so they never need clearing.
void ExclusionFinder::find_along_bonds(const Sites& sites, Collector& collector) const {
  const auto count = static_cast<std::int32_t>(sites.atoms.size());
  const auto atoms_of = [&](std::int32_t site) {
    return sites.atoms_of(site) |
           std::views::transform([&](std::int32_t atom) { return hosts_[atom]; });
  };
  std::vector<Buckets::Entry> entries;
  for (std::int32_t site = 0; site < count; ++site) {
    for (const std::int32_t atom : atoms_of(site)) entries.push_back({atom, site});
  }
  const Buckets sites_of(entries);
  std::vector<std::int32_t> atom_marks(
      std::max({sites_of.keys(), neighbours_.keys(), static_cast<std::int32_t>(hosts_.size())}),
      -1);
  // Every pair within a patch is excluded, which shows most requests that are too large in one
  // pass.
  const std::vector<std::int32_t> patches =
      find_patches(neighbours_, static_cast<std::int32_t>(atom_marks.size()), exclusion_.bonds / 2);
  collector.check_room_for(
      Buckets::of_places(transformed(sites.atoms, [&](auto atom) { return patches[atom]; })));
  std::vector<std::int32_t> site_marks(count, -1);
  std::vector<std::int32_t> reached;
  const auto collect = [&](std::int32_t site, Collector& into) {
    const auto reach = [&](const auto& atoms) {
      for (const std::int32_t atom : atoms) {
        if (std::exchange(atom_marks[atom], site) != site) reached.push_back(atom);
      }
    };
    reached.clear();
    reach(atoms_of(site));
    std::size_t next = 0;
    for (std::int32_t step = 0; step < exclusion_.bonds && next < reached.size(); ++step) {
      for (const std::size_t end = reached.size(); next < end; ++next) {
        reach(neighbours_[reached[next]]);
      }
    }
    for (const std::int32_t atom : reached) {
      for (const std::int32_t other : sites_of[atom]) {
        if (other > site && std::exchange(site_marks[other], site) != site) {
          into.add_pair(site, other);
        }
      }
    }
  };
  // One site in 64 shows the other requests that are far past the limit. Those have over 14,000
  // sites, so the estimate is good to 4%.
  Collector trial = collector;
  for (std::int32_t site = 0; count > 10'000 && site < count; ++site) {
    if (static_cast<std::uint32_t>(site) * 0x9e3779b9U >> 26U == 0) collect(site, trial);
  }
  check_room(trial.take().listed.size() * 64 * 3 / 4);
  std::ranges::fill(atom_marks, -1);
  std::ranges::fill(site_marks, -1);
  for (std::int32_t site = 0; site < count; ++site) collect(site, collector);
}

}  // namespace gofr
