// The nearest of a few centres, such as a peptide's atoms. Each point tries them all, which takes a
// fraction of the time that sorting the points and walking through boxes would.
#pragma once

#include "questions.cuh"

namespace gofr::backends::gpu {

inline constexpr int few_centres = 256;
// A block takes so many points, so that staging the centres and closing its tally cost little.
inline constexpr int points_of_block = 16 * search_threads;

/// A frame in float32. Places are in periods, and an open axis is given one that no pair spans.
struct RoughFrame {
  RoughFrame(const FrameShape& frame, std::uint64_t own_hash, double rmax)
      : shape(frame), hash(own_hash) {
    const Matrix3 rows = make_lattice({frame.cell.vectors}).reciprocal;
    const double spread = length(vec_cast<double>(frame.high) - vec_cast<double>(frame.low));
    double sides = rmax;
    const auto axis = [&](int k, Vec3d row, Vec3d vector, Vec3d& to_period, Vec3f& period) {
      // Probes lie up to half a cell from the middle of the sites.
      const double cells = frame.cell.periodic[k] ? 1 : 1 + (spread + 3 * rmax) * length(row);
      to_period = 1 / cells * row;
      period = vec_cast<float>(cells * vector);
      sides += cells * length(vector);
    };
    axis(0, rows.a, frame.cell.vectors.a, to_periods.a, a);
    axis(1, rows.b, frame.cell.vectors.b, to_periods.b, b);
    axis(2, rows.c, frame.cell.vectors.c, to_periods.c, c);
    doubt = static_cast<float>(0x1p-20 * sides);
  }

  /// Returns a place from −½ to ½.
  __device__ Vec3f place(Vec3f position) const {
    const Vec3d f = to_periods * (vec_cast<double>(position) - vec_cast<double>(shape.low));
    return vec_cast<float>(f - Vec3d{rint(f.x), rint(f.y), rint(f.z)});
  }

  FrameShape shape;
  std::uint64_t hash;
  Matrix3 to_periods{};
  Vec3f a{}, b{}, c{};
  /// A distance and its bin take at most 24 roundings of half a period's size, so they lose less
  /// than this.
  float doubt;
};

/// Takes the group `neighbours` of each frame, or else its probes. `kept` is as for `place_probes`.
template <bool Probes>
__global__ __launch_bounds__(search_threads) void nearest_of_few(const RoughFrame* frames,
                                                                 const Vec3f* positions,
                                                                 int neighbours, Vec3f kept,
                                                                 Run run, Bins bins, Rows rows) {
  __shared__ float4 centres[few_centres];
  const RoughFrame& frame = frames[own_frame()];
  const AtomRange points = run.group(neighbours - run.first);
  const int first = run.group(0).first;
  const AtomRange last = run.group(run.size - 1);
  for (int k = threadIdx.x; k < last.first + last.size - first; k += search_threads) {
    const Vec3f place = frame.place(positions[first + k]);
    centres[k] = {place.x, place.y, place.z, 0};
  }
  const Tally tally(rows);

  const Vec3f a = frame.a, b = frame.b, c = frame.c;
  const float doubt = frame.doubt;
  const auto scale = static_cast<float>(bins.scale);
  const auto offset = static_cast<float>(bins.offset);
  const auto rough_bin = [&](float r) {
    return static_cast<int>(clamped(fmaf(r, scale, offset), 0.0F, static_cast<float>(bins.count)));
  };
  const int count = Probes ? static_cast<int>(probes_for(points.size)) : points.size;
  const int end = smaller<int>(count, (blockIdx.x + 1) * points_of_block);
  for (int i = blockIdx.x * points_of_block + threadIdx.x; i < end; i += search_threads) {
    Vec3f position = Probes ? probe(frame.shape, frame.hash, i) : positions[points.first + i];
    if (Probes) position = {kept.x * position.x, kept.y * position.y, kept.z * position.z};
    const Vec3f own = frame.place(position);
    const auto counts = [&](int centre) { return Probes || run.counts(centre, points.first + i); };
    for (int row = 0; row < run.size; ++row) {
      const AtomRange group = run.group(row);
      float least = INFINITY;
      float widest = 0;
      int nearest = 0;
      const auto wrapped = [&](float f) {
        f -= f + 0x1.8p23F - 0x1.8p23F;
        widest = fmaxf(widest, fabsf(f));
        return f;
      };
#pragma unroll 4
      for (int k = group.first - first; k < group.first + group.size - first; ++k) {
        const float4 centre = centres[k];
        const Vec3f f{wrapped(centre.x - own.x), wrapped(centre.y - own.y),
                      wrapped(centre.z - own.z)};
        const Vec3f d{fmaf(f.z, c.x, fmaf(f.y, b.x, f.x * a.x)),
                      fmaf(f.z, c.y, fmaf(f.y, b.y, f.x * a.y)),
                      fmaf(f.z, c.z, fmaf(f.y, b.z, f.x * a.z))};
        const float square = fmaf(d.z, d.z, fmaf(d.y, d.y, d.x * d.x));
        if (!Probes && square < least) nearest = k;
        least = fminf(least, square);
      }
      int bin = rough_bin(sqrtf(least) - doubt);
      // Half a period away, float32 may have taken another image than float64 would.
      if (bin != rough_bin(sqrtf(least) + doubt) || widest > 0.5F - 0x1p-22F ||
          (bin < bins.count && !counts(first + nearest))) {
        bin = bins.count;
        for (int centre = group.first; centre < group.first + group.size; ++centre) {
          const int exact = pair_bin(position, positions[centre], frame.shape.lattice, bins);
          if (exact < bin && counts(centre)) bin = exact;
        }
      }
      if (bin < bins.count) tally.add(row, bin);
    }
  }
  tally.close();
}

}  // namespace gofr::backends::gpu
