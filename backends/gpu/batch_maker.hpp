// Makes batches on the GPU, from a file's bytes or from a caller's arrays.
#pragma once

#include "device.hpp"
#include "gofr/input/decoding/batch_maker.hpp"

namespace gofr::backends::gpu {

std::unique_ptr<BatchMaker> make_batch_maker(const Device& device, const SiteRecipe& recipe);

/// Copies a caller's positions to the host, as the backend's `Download`.
void download_from(int device, const void* from, void* to, std::size_t bytes);

}  // namespace gofr::backends::gpu
