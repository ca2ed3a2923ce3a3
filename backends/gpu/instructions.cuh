// The two instructions of the inner loop that C++ has no words for.
#pragma once

#include "runtime.hpp"

namespace gofr::backends::gpu {

/// Returns the square root to one ulp.
__device__ inline float quick_sqrt(float x) {
#ifdef __HIP__
  return __builtin_amdgcn_sqrtf(x);
#else
  float root;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
  return root;
#endif
}

/// Returns ⌊a · b⌋ + whole. Floats as large as `whole` and as the result must be one apart.
__device__ inline float floor_product_plus(float a, float b, float whole) {
#if defined(__HIP__) || defined(GOFR_HIP_WAVE64)
  return floorf(a * b) + whole;  // On AMD, rounding down is a mode and not part of an instruction.
#else
  return __fmaf_rd(a, b, whole);
#endif
}

}  // namespace gofr::backends::gpu
