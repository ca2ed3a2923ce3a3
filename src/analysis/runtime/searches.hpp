// What no pair histogram tells, since it needs each site's own neighbours. The host searches for
// it.
#pragma once

#include "gofr/analysis/binding/layout.hpp"
#include "gofr/core/frequencies.hpp"

namespace gofr {

/// For one histogram's two groups, as in RdfSums.
struct Searched {
  /// The neighbours of a surface, by shell and then those beyond r_max.
  Frequencies distances;
  Frequencies probes;
  Frequencies centres_by_neighbours;
  Frequencies neighbours_by_centres;

  Searched& operator+=(const Searched& other);
  bool operator==(const Searched&) const = default;
};

struct SearchedFrame {
  const Batch& batch;
  std::size_t frame;
  /// Null if no pair is left out but that of a site with itself.
  const Sites* sites;
  /// It places the probes, so that they are the same whichever run counts the frame.
  std::uint64_t hash;
};

/// The plain method tries every pair, and is the reference.
enum class Method : std::uint8_t { fast, plain };

/// Throws Error unless the cell allows the cutoff.
void check_cutoff(const Cell& cell, double cutoff);

/// Gives `take` what it finds for each histogram. Once `stopped` says yes, as it then must for
/// good, that is no longer whole.
void search(const SearchedFrame& frame, const Layout& layout, Method method,
            const std::function<bool()>& stopped,
            const std::function<void(std::size_t histogram, const Searched&)>& take);

}  // namespace gofr
