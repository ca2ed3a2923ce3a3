// The points of one frame that are counted, atoms or centres of mass, sorted into groups.
#pragma once

#include <numeric>
#include <vector>

#include "gofr/input/decoding/batch_maker.hpp"
#include "gofr/input/decoding/neighbour_search.hpp"
#include "gofr/input/topology/molecules.hpp"

namespace gofr {

/// Some sites, in ascending order, and how many of them each group has.
struct Cluster {
  std::vector<std::int32_t> sites;
  std::vector<std::size_t> sizes;
};

/// The pairs of a frame that are left out, counted as a backend counts them.
struct ExcludedPairs {
  /// They are in the order of their histograms.
  std::vector<SitePair> listed;
  /// Molecules with too many pairs to list. Every pair within one is left out.
  std::vector<Cluster> clusters;
  /// How many there are of both kinds, for each histogram.
  std::vector<std::uint64_t> totals;
};

/// Sites are numbered by group, then by atom. An atom that two groups hold is a site in each.
struct Sites {
  /// For each group.
  std::vector<std::size_t> sizes;
  /// For each site, its atom, or the first of the atoms whose centre it is.
  std::vector<std::int32_t> atoms;
  /// If any site is a centre, this has all the atoms of each site.
  Buckets members;
  /// For each histogram of two different groups, the sites that are in both. A backend pairs each
  /// with itself, in bin 0.
  std::vector<std::uint64_t> self_pairs;
  /// These are those pairs.
  std::vector<SitePair> twins;
  /// If anything is excluded, the self pairs are among these.
  ExcludedPairs excluded;
  /// If the recipe has searches, these two hold the same pairs and the self pairs by site.
  Buckets partners;
  std::vector<std::int32_t> cluster_of;

  [[nodiscard]] std::span<const std::int32_t> atoms_of(std::int32_t site) const {
    return members.keys() > 0 ? members[site] : std::span(&atoms[site], 1);
  }

  /// Returns the first site of each group, and then the number of sites.
  [[nodiscard]] std::vector<std::int32_t> starts() const {
    std::vector<std::int32_t> found(sizes.size() + 1);
    std::inclusive_scan(sizes.begin(), sizes.end(), found.begin() + 1);
    return found;
  }

  [[nodiscard]] LeftOut left_out() const {
    return {partners.starts(), partners.values(), cluster_of};
  }
};

}  // namespace gofr
