// One warp's work on one task: a tile of atoms against the candidates of its halo.
//
// The tile sits in shared memory, and candidates are packed into a stage beside it (stager.cuh).
// When that has a block of them, each lane takes a few into registers and meets every atom of the
// tile (pair_loops.cuh). The few unsure pairs are queued, and put right in float64 a whole warp at
// a time.
#pragma once

#include "stager.cuh"

namespace gofr::backends::gpu {

/// Squeezed grids and bundles cost registers, so they are compiled apart.
template <bool MaySqueeze, bool Bundled>
class TileCounter {
 public:
  __device__ TileCounter(const SweepInput& input, WarpMemory<warp::size>& memory,
                         const SharedHistogram& histogram, Count* totals)
      : input_(input),
        memory_(memory),
        histogram_(histogram),
        totals_(totals),
        stager_(input, memory) {}

  __device__ void count(const tiling::Task& task) {
    load_tile(task);
    stager_.start(task);
    // The tile's own atoms are the first candidates.
    bool own = task.counts_own_pairs();
    staged_ = own ? task.tile.size : 0;
    do {
      if (!own) staged_ = stager_.fill(staged_);
      count_top(own);
      own = own && staged_ > 0;
    } while (staged_ > 0 || !stager_.is_drained());
  }

 private:
  /// This is added to the tile atom of an unsure pair whose bin came from the quick binner.
  static constexpr int binner_mark = max_tile_size;

  __device__ static Vec3i warp_minimum(Vec3i v) {
    return {warp::minimum(v.x), warp::minimum(v.y), warp::minimum(v.z)};
  }

  __device__ static int label_of(std::int32_t source) { return source >> source_bits; }

  __device__ Vec3f position_of(std::int32_t source) const {
    return input_.positions[Bundled ? source & ((1 << source_bits) - 1) : source];
  }

  // A pair's bins start at the sum of these two.
  __device__ int row_of(int atom) const { return Bundled ? memory_.tile_rows[atom] : 0; }
  __device__ int row_of(const Candidate& b) const {
    return Bundled ? label_of(b.source) * memory_.task.label_step : 0;
  }

  __device__ void load_tile(const tiling::Task& task) {
    constexpr int per_lane = ceil_div(max_tile_size, warp::size);
    const tiling::Tile tile = task.tile;
    tiling::SortedAtom own[per_lane];
    for (int k = 0; k < per_lane; ++k) {
      own[k] = input_.atoms[tile.first + min(k * warp::size + lane(), tile.size - 1)];
    }
    Vec3i low = own[0].position;
    Vec3i high = low;
    for (const tiling::SortedAtom& atom : own) {
      low = lower_corner(low, atom.position);
      high = upper_corner(high, atom.position);
    }
    const bool tile_is_earlier = tile.first < input_.starts[task.halo_grid->first_layer];
    const int tile_step = tile_is_earlier ? input_.wide.start(1, 0) : input_.wide.start(0, 1);
    const tiling::Brick& brick = task.frame->brick;
    const tiling::TileBox box =
        tiling::make_box(warp_minimum(low), -1 * warp_minimum(-1 * high), brick);
    warp::sync();
    for (int k = 0; k < per_lane; ++k) {
      const Vec3f a = tiling::local_position(own[k].position, box.shift(), brick.quantum);
      const int i = k * warp::size + lane();
      memory_.tile[i] = tiling::terms_of(a);
      memory_.stage[i] = {a, own[k].source};
      if (Bundled) memory_.tile_rows[i] = label_of(own[k].source) * tile_step;
    }
    if (lane() == 0) {
      tiling::Bracket bracket = tiling::make_bracket(box, brick, input_.plan.bins);
      bracket.resolves = bracket.resolves && input_.copies > 0;
      memory_.task = {task.halo(box, input_.plan.bins, MaySqueeze),
                      {box.half, brick.quantum, bracket.cutoff_squared},
                      bracket,
                      tiling::QuickBinner(box, brick, input_.plan.bins),
                      task.frame,
                      tile,
                      box.radius,
                      brick.slack + brick.overshoot,
                      Bundled ? input_.wide.start(1, 1) - tile_step : 0};
    }
    warp::sync();
  }

  /// Counts candidates from the top of the stage, so that the rest need not move: a block, or one
  /// for each lane. Those that are the tile's `own` atoms meet only the atoms before them.
  __device__ void count_top(bool own) {
    const TaskState& task = memory_.task;
    const bool singly = own || staged_ <= block_size / 2 || !task.binner.resolves();
    if (!singly && staged_ < block_size) {
      for (int k = rows / 2; k < rows; ++k) {
        const int slot = k * warp::size + lane();
        if (slot >= staged_) memory_.stage[slot] = tiling::padding();
      }
    }
    warp::sync();
    const int end = staged_;
    staged_ = max(staged_ - (singly ? warp::size : block_size), 0);
    const int slot = staged_ + lane();
    if (task.bracket.resolves) {
      count_in_float32(singly, slot >= end ? 0 : own ? slot : task.tile.size);
    } else {
      count_in_float64(end, own);
    }
    warp::sync();
  }

  /// Returns one of this lane's candidates, of those that have just been taken off the stage.
  __device__ Candidate taken(int row) const {
    return memory_.stage[staged_ + row * warp::size + lane()];
  }

  __device__ HeldCandidate hold(const Candidate& b) const {
    return {b.position, tiling::fused_squared(b.position), row_of(b)};
  }

  __device__ void count_in_float32(bool singly, int partners) {
    const TaskState& task = memory_.task;
    const int size = task.tile.size;
    const float scale = tiling::bins_per_reach(input_.plan.bins);
    float error = 0;
    for (int first = 0; first < size; first += tiling::max_flagged_tile) {
      const int end = min(first + tiling::max_flagged_tile, size);
      const PairLoops<Bundled> loops{memory_.tile + first, memory_.tile_rows + first, end - first,
                                     histogram_};
      PairFlags unsure;
      bool by_binner = false;
      if (singly) {
        unsure = loops.by_differences(hold(partners > 0 ? taken(0) : Candidate{}), partners - first,
                                      task.bracket);
      } else {
        HeldCandidate b[rows];
        for (int k = 0; k < rows; ++k) b[k] = hold(taken(k));
        if (first == 0) error = scale * error_if_distant(b);
        // Past this many bins, the unsure pairs cost more than the shorter loop saves. That loop
        // has no room for an offset.
        by_binner = !(error < 0.005F && input_.plan.bins.offset == 0);
        unsure = by_binner ? loops.by_binner(b, task.binner)
                           : loops.distant(b, scale - error, scale + error);
      }
      queue_unsure(unsure, end, by_binner);
    }

    evaluated_ += size * block_size;
    if (evaluated_ >= SharedHistogram::pairs_between_flushes) {
      histogram_.flush(totals_, lane(), warp::size);
      evaluated_ = 0;
    }
  }

  /// Returns the relative error of the shortest loop, for the nearest of all lanes' candidates.
  __device__ float error_if_distant(const HeldCandidate (&b)[rows]) const {
    float least = b[0].squared;
    for (const HeldCandidate& candidate : b) least = fminf(least, candidate.squared);
    // Positive floats are ordered as their bits are.
    const float nearest = quick_sqrt(__int_as_float(warp::minimum(__float_as_int(least))));
    const float radius = memory_.task.radius;
    return tiling::expanded_form_error(__fdividef(1, fmaxf(nearest - radius, 0)), radius,
                                       memory_.task.slack);
  }

  /// Queues the flagged pairs of the tile atoms before `end`. The task's last call empties the
  /// queue.
  __device__ void queue_unsure(PairFlags unsure, int end, bool by_binner) {
    for (;;) {
      const bool has_one = unsure.any();
      const warp::Mask adding = warp::ballot(has_one);
      if (adding == 0 && !(staged_ == 0 && end == memory_.task.tile.size && stager_.is_drained()))
        return;
      // A lane that finds the queue full tries again.
      if (const int place = queued_ + rank_in(adding); has_one && place < warp::size) {
        const auto [row, atom] = unsure.take(end);
        memory_.unsure[place] = taken(row);
        memory_.unsure_atom[place] = atom + (by_binner ? binner_mark : 0);
      }
      queued_ += warp::count(adding);
      if (adding == 0 || queued_ >= warp::size) settle_queued();
      if (adding == 0) return;
    }
  }

  /// Moves the queued pairs, one for each lane, to their true bins.
  __device__ void settle_queued() {
    warp::sync();
    if (lane() < queued_) {
      const Candidate b = memory_.unsure[lane()];
      const int atom = memory_.unsure_atom[lane()] & ~binner_mark;
      const int counted = counted_bin(atom, b, (memory_.unsure_atom[lane()] & binner_mark) != 0);
      if (const int bin = settle(atom, b); bin != counted) {
        histogram_.add(row_of(atom) + row_of(b) + counted, -1);
        histogram_.add(row_of(atom) + row_of(b) + bin, 1);
      }
    }
    queued_ = 0;
    warp::sync();
  }

  __device__ int counted_bin(int atom, const Candidate& b, bool by_binner) const {
    const TaskState& task = memory_.task;
    const tiling::TileTerms a = memory_.tile[atom];
    if (by_binner) return task.binner.bin(task.binner.place(a, b.position, hold(b).squared));
    // The two estimates lay on either side of the nearest edge, and the lower one was counted.
    const float r = quick_sqrt(tiling::squared(displacement(a, b.position)));
    return __float2int_rn(task.bracket.low(r)) - 1;
  }

  /// Counts where the bins are too fine for float32, or too many for shared memory.
  __device__ void count_in_float64(int end, bool own) const {
    const TaskState& task = memory_.task;
    for (int slot = staged_ + lane(); slot < end; slot += warp::size) {
      const Candidate b = memory_.stage[slot];
#pragma unroll 1
      for (int i = 0; i < (own ? slot : task.tile.size); ++i) {
        const float squared = tiling::squared(displacement(memory_.tile[i], b.position));
        if (squared > task.bracket.cutoff_squared) continue;
        if (const int bin = settle(i, b); bin < input_.plan.bins.count) {
          atomicAdd(&totals_[row_of(i) + row_of(b) + bin], Count{1});
        }
      }
    }
  }

  __device__ int settle(int atom, const Candidate& b) const {
    const TaskState& task = memory_.task;
    const Vec3f a = position_of(input_.atoms[task.tile.first + atom].source);
    return tiling::settle(a, position_of(b.source), displacement(memory_.tile[atom], b.position),
                          *task.frame, input_.plan.bins);
  }

  const SweepInput& input_;
  WarpMemory<warp::size>& memory_;
  SharedHistogram histogram_;
  Count* totals_;
  Stager<MaySqueeze> stager_;
  int staged_ = 0;
  int queued_ = 0;
  /// This warp has tried so many pairs since it last flushed the histogram.
  int evaluated_ = 0;
};

}  // namespace gofr::backends::gpu
