// What an exercise's kernel is given. scripts/exercise puts a fresh copy of this file beside it.
#pragma once

#include "gofr/core/pair_bin.hpp"

#ifdef _OPENACC
#include <openacc.h>
#endif

using gofr::Bins;
using gofr::Lattice;
using gofr::Vec3f;

/// Adds each pair of the `n` atoms once to `histogram`, which has `bins.count` zeros. Both arrays
/// are in the host's memory.
extern "C" void count_pairs(const Vec3f* atoms, int n, const Lattice& lattice, const Bins& bins,
                            std::uint64_t* histogram);

GOFR_HD bool is_on_gpu() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__NVPTX__) || \
    defined(__AMDGCN__)
  return true;
#elif defined(__NVCOMPILER)
  return __builtin_is_device_code();
#elif defined(_OPENACC)
  return __builtin_acc_on_device(acc_device_not_host) != 0;
#else
  return false;
#endif
}

/// The bin of two atoms, or `bins.count` if they are out of range. With bins of no range, the
/// checker asks where it runs instead.
GOFR_HD int bin_of(Vec3f a, Vec3f b, const Lattice& lattice, const Bins& bins) {
  if (bins.rmax == 0) return is_on_gpu() ? 1 : 0;
  return gofr::pair_bin(a, b, lattice, bins);
}
