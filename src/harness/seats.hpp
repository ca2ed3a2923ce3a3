// Finds where each rank runs, so that the ranks of a node can share its cores and devices.
#pragma once

#include "gofr/harness/communicator.hpp"

namespace gofr {

/// A seat says where a rank runs.
struct Seat {
  std::string node;
  /// It has a '1' for each core, by number, that the rank may use.
  std::string cores;
};

/// Returns the seats of all ranks.
std::vector<Seat> find_seats(Communicator& ranks);

/// Returns the rank's number among those of its node.
std::size_t rank_on_node(std::span<const Seat> seats, std::size_t rank);

/// Returns how many threads the rank should start. The ranks that may use a core take turns at
/// getting it.
int own_cores(std::span<const Seat> seats, std::size_t rank);

}  // namespace gofr
