// What the kernels share that give a thread to each item of each frame.
#pragma once

#include "device.hpp"

namespace gofr::backends::gpu {

inline constexpr int site_threads = 256;

/// The sizes of a frame.
struct FrameSize {
  int atoms;
  int sites;
};

/// The blocks along y take one frame each.
__device__ inline std::size_t own_frame() {
  return blockIdx.y;
}

__device__ inline int own_item() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

/// Launches a thread for each of some items of each frame.
struct PerFrame {
  int frames;
  const Stream& stream;

  template <class Kernel, class... Arguments>
  void operator()(int items, Kernel kernel, const Arguments&... arguments) const {
    if (items == 0) return;
    launch(kernel, dim3(ceil_div(items, site_threads), frames), site_threads, 0, stream,
           arguments...);
  }
};

GOFR_HD Bounds joined(const Bounds& a, const Bounds& b) {
  return {lower_corner(a.low, b.low), upper_corner(a.high, b.high)};
}

/// Each block bounds its share of a frame. `point(item, p)` sets p, or returns false for none.
template <class Point>
__global__ void bound_shares(Point point, int items, Bounds* shares) {
  __shared__ Bounds found[site_threads];
  Bounds bounds{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
  for (int k = own_item(); k < items; k += static_cast<int>(gridDim.x) * site_threads) {
    if (Vec3f p{}; point(k, p)) bounds = joined(bounds, {p, p});
  }
  for (unsigned half = site_threads / 2; half > 0; half /= 2) {
    found[threadIdx.x] = bounds;
    __syncthreads();
    bounds = joined(bounds, found[threadIdx.x ^ half]);
    __syncthreads();
  }
  if (threadIdx.x == 0) shares[own_frame() * gridDim.x + blockIdx.x] = bounds;
}

/// Finds the bounds of some points of each frame, and waits for them.
template <class Point>
void find_bounds(const Point& point, int items, std::span<Bounds> bounds, DeviceArray<Bounds>& room,
                 const Stream& stream) {
  constexpr int items_of_block = 8192;
  const int shares = ceil_div(items, items_of_block);
  std::vector<Bounds> found(bounds.size() * shares);
  launch(bound_shares<Point>, dim3(shares, bounds.size()), site_threads, 0, stream, point, items,
         room.reserve(found.size()));
  room.download(found, stream);
  stream.wait();
  for (std::size_t k = 0; k < found.size(); ++k)
    bounds[k / shares] = k % shares == 0 ? found[k] : joined(bounds[k / shares], found[k]);
}

}  // namespace gofr::backends::gpu
