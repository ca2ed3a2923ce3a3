// Answers questions about each site's neighbours on the GPU.
#pragma once

#include "../device.hpp"
#include "gofr/input/decoding/neighbour_search.hpp"

namespace gofr::backends::gpu {

/// Tells whether a batch has an RDF for each of many sites, each with so few pairs that the tuned
/// kernel's tables would cost more than the counting.
bool is_quicker_by_search(const Batch& batch);

class SiteSearch : public NeighbourSearch {
 public:
  /// Does what `Backend::count` does, or else adds nothing and returns false.
  virtual bool count(const Batch& batch, std::span<std::uint64_t> counts) = 0;
};

std::shared_ptr<SiteSearch> make_neighbour_search(const Device& device);

}  // namespace gofr::backends::gpu
