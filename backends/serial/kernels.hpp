// The serial backend's three kernels. Each adds to counts[group pair][bin].
#pragma once

#include <cstdint>
#include <span>

#include "gofr/core/batch.hpp"

namespace gofr::backends::serial {

void count_naive(const Batch& batch, std::span<std::uint64_t> counts);
void count_tiled(const Batch& batch, std::span<std::uint64_t> counts);
void count_tuned(const Batch& batch, std::span<std::uint64_t> counts);

}  // namespace gofr::backends::serial
