// One thread's search for the neighbours of one point. Float32 only proposes them.
#pragma once

#include "../per_frame.cuh"
#include "boxes.hpp"
#include "gofr/input/decoding/images.hpp"

namespace gofr::backends::gpu {

/// Returns point number `k` of a frame in the sorted order, or null past its last. The lanes of a
/// warp so get points that lie together, and walk through much the same boxes.
__device__ inline const BoxedPoint* point_of(const BoxedPoints& points, const BoxGrid& grid,
                                             int k) {
  const int place = points.starts[grid.first_box] + k;
  return place < points.starts[grid.first_box + grid.boxes()] ? &points.sorted[place] : nullptr;
}

struct Surroundings {
  const BoxGrid& grid;
  const BoxedPoints& atoms;
  Bins bins;
  Vec3f position;
  Vec3f place;

  /// Calls `visit` with the index, displacement and bin of each atom that is in range.
  template <bool EveryImage = false, class Visit>
  __device__ void each(const Visit& visit) const {
    each_candidate(1, [&](int atom, Vec3f boxes_apart, float) {
      settle<EveryImage>(atom, boxes_apart, visit);
    });
  }

  /// Gives `visit` only the index. Most candidates then need no float64.
  template <class Visit>
  __device__ void each_index(const Visit& visit) const {
    each_candidate(1, [&](int atom, Vec3f boxes_apart, float square) {
      bool is_in_range = square < grid.sure;
      if (!is_in_range)
        settle<false>(atom, boxes_apart, [&](int, Vec3d, int) { is_in_range = true; });
      if (is_in_range) visit(atom);
    });
  }

  /// Returns the bin of the nearest atom that `counts`, or `bins.count`.
  ///
  /// The lanes of a warp each find their candidates at other times, so float64 work on each would
  /// take them in turns. The search therefore stays in float32, and settles only the nearest. It is
  /// repeated with care if that one does not count, or if another may be in a lower bin.
  template <class Counts>
  __device__ int nearest_bin(const Counts& counts) const {
    const auto bin_width = static_cast<float>(1 / (bins.scale * bins.rmax));
    const auto bins_in_range = static_cast<float>(bins.scale * bins.rmax);
    const auto offset = static_cast<float>(bins.offset);
    const auto edge = [&](float bin) { return clamped((bin - offset) * bin_width, 0.0F, 1.0F); };
    // Only an atom below the lower edge of the best bin so far can still make a difference.
    float radius = 1;
    float least = INFINITY;
    float second = INFINITY;
    int nearest = -1;
    Vec3f boxes_to_nearest{};
    widen(radius, [&](int atom, Vec3f boxes_apart, float square) {
      second = smaller(second, larger(square, least));
      if (square >= least) return;
      least = square;
      nearest = atom;
      boxes_to_nearest = boxes_apart;
      radius = smaller(radius, edge(floorf(fmaf(rough_root(square), bins_in_range, offset))));
    });
    int best = bins.count;
    if (nearest < 0) return best;

    const float searched = radius;
    const auto take = [&](int atom, Vec3d, int bin) {
      if (bin >= best || !counts(atom)) return;
      best = bin;
      radius = smaller(radius, edge(static_cast<float>(bin)));
    };
    radius = 1;
    settle<false>(nearest, boxes_to_nearest, take);
    if (best == 0 || (searched >= radius && second > square_with_slack(radius))) return best;
    widen(radius,
          [&](int atom, Vec3f boxes_apart, float) { settle<false>(atom, boxes_apart, take); });
    return best;
  }

 private:
  /// Calls `visit` as `each` does, if a candidate is the image that is wanted, and is in range.
  template <bool EveryImage, class Visit>
  __device__ void settle(int atom, Vec3f boxes_apart, const Visit& visit) const {
    Vec3d d = nearest_image(position, atoms.positions[atom], grid.lattice);
    Vec3d miss = vec_cast<double>(boxes_apart) - grid.to_boxes * d;
    if (EveryImage) {
      const Vec3d cells{std::rint(miss.x * grid.share.x), std::rint(miss.y * grid.share.y),
                        std::rint(miss.z * grid.share.z)};
      d = shifted(d, cells, grid.lattice);
      miss = vec_cast<double>(boxes_apart) - grid.to_boxes * d;
    }
    // Any other image, true or folded, is at least one box away.
    if (dot(miss, miss) > 0.25) return;
    const int bin = displacement_bin(d, bins);
    if (bin < bins.count) visit(atom, d, bin);
  }

  /// Goes through the candidates within `radius`, which `visit` may lower. It starts one box wide
  /// and doubles, so that a long range costs nothing where an atom is near.
  template <class Visit>
  __device__ void widen(float& radius, const Visit& visit) const {
    const float most = radius;
    for (float tried = larger(grid.a.x, larger(grid.b.y, grid.c.z));; tried *= 2) {
      radius = smaller(tried, most);
      each_candidate(radius, visit);
      if (tried >= most || radius < tried) return;
    }
  }

  __device__ float square_with_slack(float radius) const {
    return (radius + grid.slack) * (radius + grid.slack);
  }

  __device__ static float rough_root(float square) { return square * rsqrtf(square + 1e-30F); }

  __device__ static int box_at(float place) { return static_cast<int>(floorf(place)); }

  /// Returns the number that a box of the endless grid has along an axis of `count`. An integer's
  /// remainder would take twenty instructions.
  __device__ static int wrapped(int box, int count) {
    return box -
           count * box_at(__fdividef(static_cast<float>(box) + 0.5F, static_cast<float>(count)));
  }

  /// Returns what a squared distance leaves for the other axes, past a box that lies `middle` away.
  __device__ static float left_after(float square, float middle, float half) {
    const float gap = larger(fabsf(middle) - half, 0.0F);
    return square - gap * gap;
  }

  /// Goes through the rows of boxes that the sphere touches. j and k are the boxes from the point
  /// to a row's middle.
  template <class Visit>
  __device__ void each_candidate(const float& radius, const Visit& visit) const {
    const Vec3f a = grid.a;
    const Vec3f b = grid.b;
    const Vec3f c = grid.c;
    const Vec3i n = grid.shape;
    const float slack = grid.slack;
    const auto square = [&] { return (radius + slack) * (radius + slack); };
    const Vec3f per_box{1 / a.x, 1 / b.y, 1 / c.z};
    const float planes = (radius + slack) * per_box.z;
    for (int z = box_at(place.z - planes); z <= box_at(place.z + planes); ++z) {
      const float k = static_cast<float>(z) + 0.5F - place.z;
      const float in_plane = left_after(square(), c.z * k, c.z / 2);
      if (in_plane < 0) continue;
      const float mid_y = place.y - c.y * k * per_box.y;
      const float rows = (rough_root(in_plane) + fabsf(c.y) / 2) * per_box.y;
      for (int y = box_at(mid_y - rows); y <= box_at(mid_y + rows); ++y) {
        const float j = static_cast<float>(y) + 0.5F - place.y;
        const float in_row = left_after(in_plane, b.y * j + c.y * k, (b.y + fabsf(c.y)) / 2);
        if (in_row < 0) continue;
        const float mid_x = place.x - (b.x * j + c.x * k) * per_box.x;
        const float boxes = (rough_root(in_row) + (fabsf(b.x) + fabsf(c.x)) / 2) * per_box.x;
        const int last = box_at(mid_x + boxes);
        int x = box_at(mid_x - boxes);
        Vec3i own{wrapped(x, n.x), wrapped(y, n.y), wrapped(z, n.z)};
        const int* row = atoms.starts + grid.first_box + (own.z * n.y + own.y) * n.x;
        // Each period of the row is one run of the sorted atoms.
        for (; x <= last; x += n.x - own.x, own.x = 0) {
          const Vec3f shift = vec_cast<float>(Vec3i{x, y, z} - own) - place;
          const int end = row[smaller(own.x + last - x + 1, n.x)];
          for (int s = row[own.x]; s < end; ++s) {
            const BoxedPoint atom = atoms.sorted[s];
            const Vec3f apart = atom.place + shift;
            const Vec3f d{fmaf(a.x, apart.x, fmaf(b.x, apart.y, c.x * apart.z)),
                          fmaf(b.y, apart.y, c.y * apart.z), c.z * apart.z};
            const float own_square = fmaf(d.x, d.x, fmaf(d.y, d.y, d.z * d.z));
            if (own_square <= square()) visit(atom.index, apart, own_square);
          }
        }
      }
    }
  }
};

}  // namespace gofr::backends::gpu
