// The kernels that answer each question. A thread takes one neighbour or probe, and looks for the
// centres around it, or the reverse. One pass serves a run of histograms that have the same
// neighbours.
#pragma once

#include "gofr/input/decoding/angles.hpp"
#include "left_out.cuh"
#include "surroundings.cuh"

namespace gofr::backends::gpu {

inline constexpr int search_threads = 128;

/// A run's part of the answer, which has a row of counts for each histogram.
struct Rows {
  Count* counts;
  int width;
  /// A block keeps so many counts in shared memory, which is all of them or none.
  int shared;
  /// It takes the highest number that there was no room for.
  int* missing;
};

/// Adds to rows. All the threads of a block must make one, and close it.
class Tally {
 public:
  __device__ explicit Tally(const Rows& rows) : rows_(rows) {
    for (int k = threadIdx.x; k < rows_.shared; k += blockDim.x) own()[k] = 0;
    __syncthreads();
  }

  __device__ int width() const { return rows_.width; }
  __device__ void miss(int number) const { atomicMax(rows_.missing, number); }

  __device__ void add(int row, int column) const {
    const int k = row * rows_.width + column;
    if (column >= rows_.width) {
      miss(column);
    } else if (rows_.shared == 0) {
      atomicAdd(&rows_.counts[k], Count{1});
    } else if (atomicAdd(&own()[k], 1U) == ~0U) {
      atomicAdd(&rows_.counts[k], Count{1} << 32U);
    }
  }

  __device__ void close() const {
    __syncthreads();
    for (int k = threadIdx.x; k < rows_.shared; k += blockDim.x) {
      if (own()[k] != 0) atomicAdd(&rows_.counts[k], Count{own()[k]});
    }
  }

 private:
  __device__ static unsigned* own() {
    extern __shared__ unsigned tallied[];
    return tallied;
  }

  Rows rows_;
};

/// The histograms of one group of neighbours against `size` groups of centres, from `first` on.
struct Run {
  /// These go by frame, and then by group.
  const AtomRange* ranges;
  int groups;
  int first;
  int size;
  /// Each frame has one. It is null for probes, which are no sites.
  const LeftOutPairs* left_out;

  __device__ AtomRange group(int row) const { return ranges[own_frame() * groups + first + row]; }

  __device__ int row_of(int centre) const {
    return tiling::last_where(size, [&](int row) { return group(row).first <= centre; });
  }

  __device__ bool counts(int centre, int point) const {
    if (left_out == nullptr) return true;
    const int start = ranges[own_frame() * groups].first;
    return !left_out[own_frame()].has(centre - start, point - start);
  }
};

/// A centre and a point that are in range of each other.
struct Meeting {
  int centre;
  int point;
  int row;
  /// It goes from the point to the centre.
  Vec3d d;
  int bin;
};

/// What a thread knows. It has a point and looks for centres, or the reverse if it is `turned`.
struct Asker {
  const Surroundings& around;
  const Run& run;
  const Tally& tally;
  int own;
  bool turned;
  const Vec3f* centres;
  const Vec3f* points;

  template <bool EveryImage = false, class Visit>
  __device__ void each(const Visit& visit) const {
    const int own_row = turned ? run.row_of(own) : 0;
    around.each<EveryImage>([&](int other, Vec3d d, int bin) {
      visit(turned ? Meeting{own, other, own_row, -1.0 * d, bin}
                   : Meeting{other, own, run.row_of(other), d, bin});
    });
  }

  /// Gives `visit` the centre and the point of each meeting that counts.
  template <class Visit>
  __device__ void each_counted(const Visit& visit) const {
    around.each_index([&](int other) {
      const int centre = turned ? own : other;
      const int point = turned ? other : own;
      if (run.counts(centre, point)) visit(centre, point);
    });
  }

  __device__ Vec3d displacement(int centre, int point) const {
    return nearest_image(points[point], centres[centre], around.grid.lattice);
  }
};

// A thread cannot keep a result for each of thousands of small groups. So when a point meets a
// centre, it tries the rest of that group, and only one of the members speaks for them all.

struct AskNearest {
  __device__ void operator()(const Asker& asker) const {
    const int bin =
        asker.around.nearest_bin([&](int centre) { return asker.run.counts(centre, asker.own); });
    if (bin < asker.around.bins.count) asker.tally.add(0, bin);
  }
};

struct AskNearestOfEach {
  __device__ void operator()(const Asker& asker) const {
    asker.each([&](const Meeting& m) {
      const AtomRange group = asker.run.group(m.row);
      const double own = dot(m.d, m.d);
      // A site's next is mostly bonded to it, and so is the likeliest to end the loop.
      const int end = group.first + group.size;
      for (int k = 1; k < group.size; ++k) {
        const int other = m.centre + k < end ? m.centre + k : m.centre + k - group.size;
        const Vec3d to_other = asker.displacement(other, m.point);
        const double square = dot(to_other, to_other);
        if ((square < own || (square == own && other < m.centre)) &&
            asker.run.counts(other, m.point)) {
          return;
        }
      }
      if (asker.run.counts(m.centre, m.point)) asker.tally.add(m.row, m.bin);
    });
  }
};

/// Tallies each point by its number of centres, unless it has none, and raises theirs.
struct AskNumbers {
  bool as_one_centre;
  /// The centres are the points, so each has as many neighbours as it has centres.
  bool is_like;
  /// Each position has one. A group that is one centre uses that of its first.
  int* numbers;

  __device__ void operator()(const Asker& asker) const {
    const auto close = [&](int row, int number) {
      if (as_one_centre) atomicAdd(&numbers[asker.run.group(row).first], 1);
      asker.tally.add(row, as_one_centre ? 1 : number);
    };
    int found = 0;
    asker.each_counted([&](int centre, int point) {
      if (!as_one_centre && !is_like) atomicAdd(&numbers[centre], 1);
      ++found;
      if (asker.run.size == 1) return;
      const int row = asker.run.row_of(centre);
      const AtomRange group = asker.run.group(row);
      int number = 1;
      for (int other = group.first; other < group.first + group.size; ++other) {
        if (other == centre || !asker.run.counts(other, point) ||
            displacement_bin(asker.displacement(other, point), asker.around.bins) != 0) {
          continue;
        }
        if (other < centre) return;
        ++number;
      }
      close(row, number);
    });
    if (asker.run.size == 1 && found > 0) close(0, found);
    if (!as_one_centre && is_like) numbers[asker.own] = found;
  }
};

/// Tallies the angles at a thread's own point or centre.
struct AskAngles {
  static constexpr int most_arms = 128;

  const double* upper_cosines;

  __device__ void operator()(const Asker& asker) const {
    int others[most_arms];
    int arms = 0;
    asker.each_counted([&](int centre, int point) {
      others[smaller(arms++, most_arms - 1)] = asker.turned ? point : centre;
    });
    const int row = asker.turned ? asker.run.row_of(asker.own) : 0;
    if (arms > most_arms) return asker.tally.miss(arms);
    const auto arm = [&](int k) {
      return direction_of(asker.turned ? asker.displacement(asker.own, others[k])
                                       : asker.displacement(others[k], asker.own));
    };
    for (int j = 1; j < arms; ++j) {
      const Vec3d one = arm(j);
      for (int i = 0; i < j; ++i) {
        const double cosine = cosine_between(arm(i), one);
        const auto is_reached = [&](int bin) { return cosine <= upper_cosines[bin - 1]; };
        if (!isnan(cosine))
          asker.tally.add(row, tiling::last_where(asker.tally.width(), is_reached));
      }
    }
  }
};

template <bool EveryImage>
struct AskPairs {
  bool is_like;

  __device__ void operator()(const Asker& asker) const {
    asker.each<EveryImage>([&](const Meeting& m) {
      if (!is_like || is_forward(m.d, m.point, m.centre)) asker.tally.add(m.row, m.bin);
    });
  }
};

/// Takes each frame's sorted points from `first` on, or its centres if it is `turned`.
template <class Ask>
__global__ __launch_bounds__(search_threads) void ask_points(Ask ask, const BoxGrid* grids,
                                                             BoxedPoints centres,
                                                             BoxedPoints points, bool turned,
                                                             int first, Run run, Bins bins,
                                                             Rows rows) {
  const Tally tally(rows);
  const BoxGrid& grid = grids[own_frame()];
  const BoxedPoints askers = turned ? centres : points;
  const BoxedPoints others = turned ? points : centres;
  if (const BoxedPoint* own = point_of(askers, grid, first + own_item())) {
    const Surroundings around{grid, others, bins, askers.positions[own->index], own->place};
    ask({around, run, tally, own->index, turned, centres.positions, points.positions});
  }
  tally.close();
}

/// Tallies the centres by the numbers that `AskNumbers` has left.
__global__ void tally_centres(AskNumbers asked, Run run, Rows rows) {
  const Tally tally(rows);
  const int centre = run.group(0).first + own_item();
  const AtomRange last = run.group(run.size - 1);
  if (centre < last.first + last.size) {
    const int row = run.row_of(centre);
    if (!asked.as_one_centre || centre == run.group(row).first)
      tally.add(row, asked.numbers[centre]);
  }
  tally.close();
}

/// `kept` is 0 along the axis that a plane leaves out, and else 1.
__global__ void place_probes(const FrameShape* frames, const std::uint64_t* hashes,
                             const AtomRange* ranges, Vec3f kept, Vec3f* probes) {
  const AtomRange range = ranges[own_frame()];
  if (own_item() >= range.size) return;
  const Vec3f p = probe(frames[own_frame()], hashes[own_frame()], own_item());
  probes[range.first + own_item()] = {kept.x * p.x, kept.y * p.y, kept.z * p.z};
}

}  // namespace gofr::backends::gpu
