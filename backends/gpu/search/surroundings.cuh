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

  /// Calls `visit` with the index, displacement and bin of each atom that is in range and within
  /// `radius`, and of a few just beyond that. The radius is in ranges, and `visit` may lower it.
  template <bool EveryImage = false, class Visit>
  __device__ void each(const float& radius, const Visit& visit) const {
    each_candidate(radius, [&](int atom, Vec3f boxes_apart) {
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
    });
  }

  /// Returns the bin of the nearest atom that `counts`, or `bins.count`. The search starts one box
  /// wide and doubles, so that a long range costs nothing where an atom is near.
  template <class Counts>
  __device__ int nearest_bin(const Counts& counts) const {
    const auto bin_width = static_cast<float>(1 / (bins.scale * bins.rmax));
    int best = bins.count;
    for (float tried = larger(grid.a.x, larger(grid.b.y, grid.c.z));; tried *= 2) {
      float radius = smaller(tried, 1.0F);
      each(radius, [&](int atom, Vec3d, int bin) {
        if (bin >= best || !counts(atom)) return;
        best = bin;
        // Only an atom below this bin's lower edge can still make a difference.
        radius = clamped(static_cast<float>(bin - bins.offset) * bin_width, 0.0F, radius);
      });
      if (tried >= 1 || radius < tried) return best;
    }
  }

 private:
  __device__ static int box_at(float place) { return static_cast<int>(floorf(place)); }

  /// Returns the number that a box of the endless grid has along an axis of `count`.
  __device__ static int wrapped(int box, int count) {
    const int rest = box % count;
    return rest < 0 ? rest + count : rest;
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
    const float planes = (radius + slack) / c.z;
    for (int z = box_at(place.z - planes); z <= box_at(place.z + planes); ++z) {
      const float k = static_cast<float>(z) + 0.5F - place.z;
      const float in_plane = left_after(square(), c.z * k, c.z / 2);
      if (in_plane < 0) continue;
      const float mid_y = place.y - c.y * k / b.y;
      const float rows = (sqrtf(in_plane) + fabsf(c.y) / 2) / b.y;
      for (int y = box_at(mid_y - rows); y <= box_at(mid_y + rows); ++y) {
        const float j = static_cast<float>(y) + 0.5F - place.y;
        const float in_row = left_after(in_plane, b.y * j + c.y * k, (b.y + fabsf(c.y)) / 2);
        if (in_row < 0) continue;
        const float mid_x = place.x - (b.x * j + c.x * k) / a.x;
        const float boxes = (sqrtf(in_row) + (fabsf(b.x) + fabsf(c.x)) / 2) / a.x;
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
            if (fmaf(d.x, d.x, fmaf(d.y, d.y, d.z * d.z)) <= square()) visit(atom.index, apart);
          }
        }
      }
    }
  }
};

}  // namespace gofr::backends::gpu
