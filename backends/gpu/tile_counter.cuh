// One warp's work on one task: a tile of atoms against the candidates of its halo.
//
// The tile sits in shared memory and is read by broadcast. Candidates that are within range of its
// box are packed into a stage; when that is full, each lane takes a few into registers and meets
// every atom of the tile. A pair is always counted in the bin of its low estimate. The few unsure
// ones are queued, and put right in float64 a whole warp at a time.
#pragma once

#include "bundles.hpp"
#include "gofr/tiling/plan.hpp"
#include "histogram.cuh"
#include "instructions.cuh"

namespace gofr::backends::gpu {

inline constexpr int max_tile_size = 64;

/// Candidates in a lane's registers. Each load of a tile atom serves this many pairs.
inline constexpr int rows = 4;

struct SweepInput {
  tiling::PlanView plan;
  const Vec3f* positions;
  const tiling::SortedAtom* atoms;
  const std::int32_t* starts;
  /// Of each bin in shared memory; 0 if the bins do not fit there.
  int copies;
  /// For bundles of species.
  WideShape wide;
};

/// A position relative to the tile's centre, in reaches.
struct alignas(16) Candidate {
  Vec3f position;
  std::int32_t source;
};

/// A tile atom a, as the terms of |a − b|² = |b|² + |a|² − 2 a·b.
struct alignas(16) TileAtom {
  Vec3f minus_twice;
  float squared;
};

/// What all lanes know about the task. Keeping it here leaves the registers to the inner loop.
struct TaskState {
  tiling::Halo halo;
  tiling::TileBox box;
  tiling::Bracket bracket;
  const tiling::TiledFrame* frame;
  tiling::Tile tile;
  float quantum;
  float slack;
  /// In a wide histogram, the bins from the row of one candidate's label to that of the next.
  int label_step;
};

template <int WarpSize>
struct WarpMemory {
  /// One more than a tile, since the loop reads an atom ahead.
  TileAtom tile[max_tile_size + 1];
  /// In a wide histogram, where the rows of each tile atom start.
  std::uint16_t tile_rows[max_tile_size];
  Candidate stage[(rows + 1) * WarpSize];
  Candidate unsure[WarpSize];
  std::uint8_t unsure_atom[WarpSize];
  tiling::Run runs[WarpSize];
  TaskState task;
};

/// Squeezed grids and bundles cost registers, so they are compiled apart.
template <bool MaySqueeze, bool Bundled>
class TileCounter {
 public:
  __device__ TileCounter(const SweepInput& input, WarpMemory<warp::size>& memory,
                         const SharedHistogram& histogram, Count* totals)
      : input_(input), memory_(memory), histogram_(histogram), totals_(totals) {}

  __device__ void count(const tiling::Task& task) {
    load_tile(task);
    own_first_ = task.counts_own_pairs();
    // A lane looks at one of the four runs that a stretch can have. The tile's own atoms take the
    // place of a stretch before the first.
    constexpr int stretches_per_round = warp::size / 4;
    const int stretches = memory_.task.halo.stretches();
    int stretch = task.share - (own_first_ ? task.shares : 0);
    do {
      const int runs = list_runs(stretch + lane() / 4 * task.shares, lane() % 4);
      stretch += stretches_per_round * task.shares;
      stage_runs(runs, stretch >= stretches);
    } while (stretch < stretches);
  }

 private:
  static constexpr int block_size = rows * warp::size;
  static constexpr float bias = SharedHistogram::bias;
  /// Padding lies this many reaches away.
  static constexpr float far_away = 1e12F;

  __device__ static int lane() { return static_cast<int>(threadIdx.x % warp::size); }

  /// How many of the lanes in `mask` come before this one.
  __device__ static int rank_in(warp::Mask mask) {
    return warp::count(mask & ((warp::Mask{1} << lane()) - 1));
  }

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
      if (i < tile.size) memory_.tile[i] = {-2.0F * a, tiling::squared(a)};
      if (Bundled) memory_.tile_rows[i] = label_of(own[k].source) * tile_step;
    }
    if (lane() == 0) {
      tiling::Bracket bracket = tiling::make_bracket(box, brick, input_.plan.bins);
      bracket.resolves = bracket.resolves && input_.copies > 0;
      memory_.task = {task.halo(box, input_.plan.bins, MaySqueeze),
                      box,
                      bracket,
                      task.frame,
                      tile,
                      brick.quantum,
                      brick.slack + brick.overshoot,
                      Bundled ? input_.wide.start(1, 1) - tile_step : 0};
    }
    warp::sync();
  }

  /// Packs the lanes' runs that have atoms into `runs`, and returns how many there are.
  __device__ int list_runs(int stretch_index, int run_index) {
    const TaskState& task = memory_.task;
    tiling::Run run{};
    if (stretch_index < 0) {
      if (run_index == 0)
        run = {task.tile.first, task.tile.first + task.tile.size, task.box.shift()};
    } else if (stretch_index < task.halo.stretches()) {
      const tiling::Stretch stretch = task.halo.stretch(stretch_index, MaySqueeze);
      if (run_index < stretch.runs) run = task.halo.run(stretch, run_index, input_.starts);
    }
    const warp::Mask listed = warp::ballot(run.first < run.last);
    warp::sync();
    if (run.first < run.last) memory_.runs[rank_in(listed)] = run;
    warp::sync();
    return warp::count(listed);
  }

  /// Stages the listed runs, and counts whenever the stage fills; with `last`, also what is left.
  __device__ void stage_runs(int runs, bool last) {
    int run = 0;
    int next = runs > 0 ? memory_.runs[0].first : 0;
    for (;;) {
      if (run < runs) fill_stage(runs, run, next);
      const bool drained = last && run == runs && staged_ <= block_size;
      if (staged_ < block_size && !drained) return;
      count_block(drained);
      if (drained) return;
    }
  }

  /// Goes on from atom `next` of `run` until the stage is full or the runs are used up.
  __device__ void fill_stage(int runs, int& run, int& next) {
    const Vec3f half = memory_.task.box.half;
    const float quantum = memory_.task.quantum;
    const float cutoff = memory_.task.bracket.cutoff_squared;
    do {
      const int end = memory_.runs[run].last;
      const Vec3i shift = memory_.runs[run].shift;
      const auto stage = [&](const tiling::SortedAtom& atom) {
        const Vec3f b = tiling::local_position(atom.position, shift, quantum);
        // As `squared_gap`, but clamped on both sides, which costs no instruction.
        const float gap =
            tiling::squared({__saturatef(fabsf(b.x) - half.x), __saturatef(fabsf(b.y) - half.y),
                             __saturatef(fabsf(b.z) - half.z)});
        const bool keep = next + lane() < end && gap <= cutoff;
        const warp::Mask kept = warp::ballot(keep);
        last_gap_ = keep ? gap : 1;
        least_gap_ = fminf(least_gap_, last_gap_);
        if (keep) memory_.stage[staged_ + rank_in(kept)] = {b, atom.source};
        staged_ += warp::count(kept);
        next += warp::size;
      };
      // Two loads at once halve the waits for the L2 cache.
      const tiling::SortedAtom first = input_.atoms[min(next + lane(), end - 1)];
      const tiling::SortedAtom second = input_.atoms[min(next + warp::size + lane(), end - 1)];
      stage(first);
      if (next < end && staged_ < block_size) stage(second);
      if (next >= end && ++run < runs) next = memory_.runs[run].first;
    } while (run < runs && staged_ < block_size);
  }

  /// Counts the first `block_size` staged candidates, and moves the rest to the front.
  __device__ void count_block(bool drained) {
    for (int slot = staged_ + lane(); slot < block_size; slot += warp::size) {
      memory_.stage[slot] = {{far_away, 0, 0}, 0};
    }
    warp::sync();
    if (memory_.task.bracket.resolves) {
      count_in_float32(drained);
    } else {
      count_in_float64();
    }
    staged_ = max(staged_ - block_size, 0);
    warp::sync();
    if (lane() < staged_) memory_.stage[lane()] = memory_.stage[block_size + lane()];
    warp::sync();
    least_gap_ = staged_ > 0 ? last_gap_ : 1;
    own_first_ = false;
  }

  __device__ void count_in_float32(bool drained) {
    const TaskState& task = memory_.task;
    // Positive floats are ordered as their bits are.
    const float gap_squared = __int_as_float(warp::minimum(__float_as_int(least_gap_)));
    const float scale = tiling::bins_per_reach(input_.plan.bins);
    const float error =
        scale * tiling::expanded_form_error(rsqrtf(gap_squared), task.box.radius, task.slack);
    // Past this many bins, the unsure pairs cost more than the shorter form saves. That form has
    // no room for an offset.
    const bool distant = error < 0.008F && input_.plan.bins.offset == 0;

    const int size = task.tile.size;
    for (int first = 0; first < size; first += 32) {
      const int end = min(first + 32, size);
      unsigned unsure[rows];
      if (distant) {
        meet_distant(first, end, scale - error, scale + error, unsure);
      } else if (own_first_) {
        meet_near<true>(first, end, unsure);
      } else {
        meet_near<false>(first, end, unsure);
      }
      queue_unsure(unsure, end, drained && end == size);
    }

    evaluated_ += size * block_size;
    if (evaluated_ >= SharedHistogram::pairs_between_flushes) {
      histogram_.flush(totals_, lane(), warp::size);
      evaluated_ = 0;
    }
  }

  // A pair's estimates come as `low`, which is bias + ⌊low estimate⌋, and as `spread`, which is
  // −bias, or one more if the high estimate is in the next bin. The bits of `spread` are shifted
  // into a mask; starting from `no_flags`, its constant part cancels and one bit a pair is left.
  static constexpr unsigned no_flags = 0U - (SharedHistogram::bias_bits | 0x80000000U);

  __device__ void record(int row, float low, float spread, unsigned& flags) const {
    histogram_.from(row).add_biased(low, 1);
    flags = 2 * flags + __float_as_uint(spread);
  }

  /// The inner loop: ten instructions a pair. The clamp to one reach is free with the last one.
  __device__ void meet_distant(int first, int end, float low_scale, float high_scale,
                               unsigned (&unsure)[rows]) const {
    Vec3f b[rows];
    float b_squared[rows];
    int b_row[rows];
    for (int k = 0; k < rows; ++k) {
      const Candidate staged = memory_.stage[k * warp::size + lane()];
      b[k] = staged.position;
      b_row[k] = row_of(staged);
      b_squared[k] = tiling::squared(b[k]);
      unsure[k] = no_flags;
    }
    TileAtom ahead = memory_.tile[first];
#pragma unroll 8
    for (int i = first; i < end; ++i) {
      const TileAtom a = ahead;
      ahead = memory_.tile[i + 1];
      const int a_row = row_of(i);
#pragma unroll
      for (int k = 0; k < rows; ++k) {
        float squared = fmaf(a.minus_twice.x, b[k].x, a.squared + b_squared[k]);
        squared = fmaf(a.minus_twice.y, b[k].y, squared);
        const float r = quick_sqrt(__saturatef(fmaf(a.minus_twice.z, b[k].z, squared)));
        const float low = floor_product_plus(r, low_scale, bias);
        record(a_row + b_row[k], low, floor_product_plus(r, high_scale, -low), unsure[k]);
      }
    }
    for (unsigned& flags : unsure) flags = no_flags - flags;
  }

  /// The same from differences, for candidates in or near the tile's box.
  template <bool MayRepeat>
  __device__ void meet_near(int first, int end, unsigned (&unsure)[rows]) const {
    const tiling::Bracket bracket = memory_.task.bracket;
    Vec3f b[rows];
    int b_row[rows];
    for (int k = 0; k < rows; ++k) {
      const Candidate staged = memory_.stage[k * warp::size + lane()];
      b[k] = staged.position;
      b_row[k] = row_of(staged);
      unsure[k] = no_flags;
    }
    TileAtom ahead = memory_.tile[first];
#pragma unroll 1
    for (int i = first; i < end; ++i) {
      const TileAtom a = ahead;
      ahead = memory_.tile[i + 1];
      const int a_row = row_of(i);
#pragma unroll
      for (int k = 0; k < rows; ++k) {
        float r = quick_sqrt(__saturatef(tiling::squared(displacement(a, b[k]))));
        const int row_start = k * warp::size;
        if (MayRepeat && row_start < max_tile_size && row_start + lane() <= i) r = 1;
        const float low = floor_product_plus(bracket.low(r), 1, bias);
        record(a_row + b_row[k], low, floor_product_plus(bracket.high(r), 1, -low), unsure[k]);
      }
    }
    for (unsigned& flags : unsure) flags = no_flags - flags;
  }

  __device__ static Vec3f displacement(const TileAtom& a, Vec3f b) {
    return b + 0.5F * a.minus_twice;
  }

  /// When the stage begins with the tile itself, each atom meets only those after it.
  __device__ bool is_repeat(int atom, int slot) const { return own_first_ && slot <= atom; }

  /// Queues the flagged pairs of the tile atoms before `end`; with `drain`, empties the queue.
  __device__ void queue_unsure(const unsigned (&unsure)[rows], int end, bool drain) {
    static_assert(rows == 4);
    using Flags = unsigned long long;
    Flags flags = Flags{unsure[1]} << 32 | unsure[0];
    Flags later = Flags{unsure[3]} << 32 | unsure[2];
    int first_row = 0;
    for (;;) {
      if (flags == 0) {
        flags = later;
        later = 0;
        first_row = 2;
      }
      const warp::Mask adding = warp::ballot(flags != 0);
      if (adding == 0 && !drain) return;
      if (adding == 0 || queued_ + warp::count(adding) > warp::size) settle_queued();
      if (adding == 0) return;
      if (flags != 0) {
        const unsigned bit = 63U - __clzll(static_cast<long long>(flags));
        const int place = queued_ + rank_in(adding);
        memory_.unsure[place] = memory_.stage[(first_row + bit / 32) * warp::size + lane()];
        memory_.unsure_atom[place] = static_cast<std::uint8_t>(end - 1 - bit % 32);
        flags ^= Flags{1} << bit;
      }
      queued_ += warp::count(adding);
    }
  }

  /// Moves the queued pairs, one for each lane, to their true bins.
  __device__ void settle_queued() {
    warp::sync();
    if (lane() < queued_) {
      const Candidate b = memory_.unsure[lane()];
      const int atom = memory_.unsure_atom[lane()];
      // The two estimates lay on either side of the nearest edge.
      const float r = quick_sqrt(tiling::squared(displacement(memory_.tile[atom], b.position)));
      const int counted = __float2int_rn(memory_.task.bracket.low(r)) - 1;
      if (const int bin = settle(atom, b); bin != counted) {
        histogram_.add(row_of(atom) + row_of(b) + counted, -1);
        histogram_.add(row_of(atom) + row_of(b) + bin, 1);
      }
    }
    queued_ = 0;
    warp::sync();
  }

  /// For bins too fine for float32, or too many for shared memory.
  __device__ void count_in_float64() const {
    const TaskState& task = memory_.task;
    for (int slot = lane(); slot < min(staged_, block_size); slot += warp::size) {
      const Candidate b = memory_.stage[slot];
#pragma unroll 1
      for (int i = 0; i < task.tile.size && !is_repeat(i, slot); ++i) {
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
  int staged_ = 0;
  int queued_ = 0;
  /// Pairs since this warp last flushed the histogram.
  int evaluated_ = 0;
  /// This lane's least squared gap to the tile's box, of what it has staged and of its last load.
  float least_gap_ = 1;
  float last_gap_ = 1;
  bool own_first_ = false;
};

}  // namespace gofr::backends::gpu
