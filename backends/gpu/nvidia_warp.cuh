// The warp operations that the kernels need, on NVIDIA GPUs.
#pragma once

namespace gofr::backends::gpu::warp {

inline constexpr int size = 32;
using Mask = unsigned;
inline constexpr Mask everyone = 0xffffffff;

/// Returns the warp size that the kernels use on a device that reports `native`.
inline int size_on_device(int native) {
  return native;
}

/// Waits for the warp's lanes, and orders their accesses to shared memory.
__device__ inline void sync() {
  __syncwarp();
}

__device__ inline Mask ballot(bool vote) {
  return __ballot_sync(everyone, vote);
}

__device__ inline int count(Mask lanes) {
  return __popc(lanes);
}

__device__ inline unsigned long long from_first_lane(unsigned long long value) {
  return __shfl_sync(everyone, value, 0);
}

__device__ inline int minimum(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(everyone, value);
#else
  for (int step = size / 2; step > 0; step /= 2) {
    value = min(value, __shfl_xor_sync(everyone, value, step));
  }
  return value;
#endif
}

}  // namespace gofr::backends::gpu::warp
