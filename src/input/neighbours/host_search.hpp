// Answers questions about the neighbours in a batch, with a NeighbourQuery for each frame.
#pragma once

#include "gofr/input/decoding/neighbour_search.hpp"
#include "gofr/input/neighbours/query.hpp"

namespace gofr {

/// Is `NeighbourSearch::answer` on the host, which declines nothing.
Answer answer_on_host(const Question& question, const Batch& batch,
                      std::span<const SearchedFrame> frames, const std::function<bool()>& stopped,
                      Method method = Method::fast);

}  // namespace gofr
