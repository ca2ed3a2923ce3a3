// The tuned OpenMP kernel. A team has a histogram on chip, and each of its warps takes one task at
// a time.
//
// OpenMP has no level below the thread that Clang maps to a GPU. So the threads form warps by their
// numbers, and lanes fill a list by drawing tickets from a counter. On NVIDIA's GPUs they vote.
#pragma once

#include "device.hpp"
#include "gofr/tiling/tables.hpp"
#include "gofr/tiling/vote.hpp"

namespace gofr::backends::openmp {

inline constexpr int lanes = 32;
/// A lane holds this many candidates in registers, so each load of a tile atom serves as many
/// pairs.
inline constexpr int rows = 4;
inline constexpr int block_size = rows * lanes;
/// A lane stages this many atoms of a run at once. Two loads halve the waits for the L2 cache.
inline constexpr int loads = 2;
/// Unsure pairs wait until each lane has one. The rest is room for those of one more block.
inline constexpr int queue_size = lanes + 24;

// NOLINTBEGIN(*-avoid-c-arrays): they must stay uninitialised, in on-chip memory or in registers.

/// These are the lengths of a warp's lists.
struct Sizes {
  std::uint32_t listed, staged, queued;
};

/// One warp's share of the team's memory.
struct WarpMemory {
  /// It has room for one atom more than a tile, since the pair loop reads an atom ahead.
  tiling::TileTerms tile[tiling::max_flagged_tile + 1];
  /// The stage packs the candidates that reach the tile, so that no lane idles. Loads may overfill
  /// a block.
  tiling::LocalAtom stage[block_size + loads * lanes];
  tiling::Run runs[lanes];
  tiling::QueuedPair queue[queue_size];
  std::int64_t task;
  Sizes sizes;
};

/// With no `Bins`, pairs go straight to the totals.
template <int Bins, int Warps>
struct TeamMemory {
  WarpMemory warps[Warps];
  /// The team's warps have asked for this many tasks since the histogram was cleared.
  std::uint32_t tasks;
  /// Counting the spare bin is cheaper than a branch.
  std::uint32_t histogram[Bins + 1];
};

/// OpenMP's barrier waits for a whole team. Under Clang each vendor's barrier for lanes stands
/// here. Otherwise a team is a single warp.
#if defined(__clang__) && !defined(GOFR_PURE)
inline constexpr bool warps_can_wait = true;
#else
inline constexpr bool warps_can_wait = false;
#endif

GOFR_HD void wait_for_lanes() {
#if !defined(__clang__) || defined(GOFR_PURE)
#pragma omp barrier
#elif defined(__NVPTX__)
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#elif defined(__AMDGCN__)
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

/// Returns the earlier value. On the host a team is one thread.
GOFR_HD std::uint32_t take_ticket(std::uint32_t& counter) {
  if (omp_is_initial_device() != 0) return counter++;
  std::uint32_t ticket = 0;
#pragma omp atomic capture
  ticket = counter++;
  return ticket;
}

/// All lanes call it, and those that have something to `append` get the next places of a list.
GOFR_HD std::uint32_t take_place(std::uint32_t& size, bool append) {
#ifdef GOFR_ON_NVIDIA
  return tiling::vote_for_place(size, append);
#else
  return append ? take_ticket(size) : 0;
#endif
}

/// Every lane of a warp makes one, and all call its methods together. On the host, one thread does
/// the work of all the lanes.
template <bool OnChip>
class WarpCounter {
 public:
  GOFR_HD WarpCounter(const tiling::Tables& tables, WarpMemory& memory, std::uint32_t* histogram,
                      std::uint64_t* totals)
      : tables_(tables), memory_(memory), histogram_(histogram), totals_(totals) {}

  /// Takes tasks until none is left, or until the team's histogram could wrap.
  GOFR_HD void count(std::uint32_t& team_tasks) {
    for (;;) {
      if (lane_ == 0) {
        memory_.task = tables_.task_count;
        if (take_ticket(team_tasks) < tables_.tasks_per_histogram) {
#pragma omp atomic capture
          memory_.task = tables_.tasks_taken[0]++;
        }
      }
      const std::int64_t task = agreed(memory_.task);
      if (task >= tables_.task_count) return;
      count_task(tables_.tasks[task]);
    }
  }

 private:
  template <class Work>
  GOFR_HD void each_lane(Work work) const {
    const int step = omp_is_initial_device() != 0 ? 1 : lanes;
    for (int lane = lane_; lane < lanes; lane += step) work(lane);
  }

  /// With a vote, each lane keeps the sizes in its registers.
  GOFR_HD Sizes& sizes() {
#ifdef GOFR_ON_NVIDIA
    return voted_;
#else
    return memory_.sizes;
#endif
  }

  /// Reads a value once all lanes have written, and before any writes again.
  template <class T>
  GOFR_HD static T agreed(const T& shared) {
    wait_for_lanes();
    const T value = shared;
    wait_for_lanes();
    return value;
  }

  GOFR_HD static void set(std::uint32_t& counter, int value) {
    counter = value;
    wait_for_lanes();
  }

  GOFR_HD void count_task(const tiling::ReadyTask& task) {
    const tiling::Tile tile = task.tile;
    if (tile.size == 0) return;
    each_lane([&](int i) {
      if (i >= tile.size) return;
      memory_.stage[i] = tables_.locals[tile.first + i];
      memory_.tile[i] = tiling::terms_of(memory_.stage[i].position);
    });
    set(sizes().staged, 0);
    set(sizes().queued, 0);
    if (task.counts_own_pairs()) {
      each_lane([&](int j) { meet<1>(task, j < tile.size ? j : 0, &memory_.stage[j]); });
    }
    const tiling::HaloFilter filter = task.filter;
    const int runs = task.runs();
    for (int first = 0; first < runs; first += lanes) {
      const int listed = list_runs(task, first, runs);
      for (int r = 0; r < listed; ++r) stage(task, filter, memory_.runs[r]);
    }
    count_rest(task);
    while (agreed(sizes().queued) > 0) recount_queued(task, 1);
  }

  /// The lanes work out one run each. Returns how many of those have atoms.
  GOFR_HD int list_runs(const tiling::ReadyTask& task, int first, int last) {
    set(sizes().listed, 0);
    each_lane([&](int r) {
      const tiling::Run run = first + r < last ? tables_.run(task, first + r) : tiling::Run{};
      const std::uint32_t place = take_place(sizes().listed, run.first < run.last);
      if (run.first < run.last) memory_.runs[place] = run;
    });
    return static_cast<int>(agreed(sizes().listed));
  }

  GOFR_HD void stage(const tiling::ReadyTask& task, const tiling::HaloFilter& filter,
                     tiling::Run run) {
    for (int first = run.first; first < run.last; first += loads * lanes) {
      each_lane([&](int lane) {
        const int j = first + lane;
        tiling::SortedAtom atoms[loads];
        for (int k = 0; k < loads; ++k)
          atoms[k] = tables_.sorted[smaller(j + k * lanes, run.last - 1)];
        for (int k = 0; k < loads; ++k) {
          const tiling::LocalAtom candidate = filter.local(atoms[k], run.shift);
          const bool keep = j + k * lanes < run.last && filter.reaches(candidate);
          const std::uint32_t place = take_place(sizes().staged, keep);
          if (keep) memory_.stage[place] = candidate;
        }
      });
      count_block(task);
    }
  }

  /// Counts a block if there is one, from the top, so that what is left need not move.
  GOFR_HD void count_block(const tiling::ReadyTask& task) {
    const int rest = static_cast<int>(agreed(sizes().staged)) - block_size;
    if (rest < 0) return;
    each_lane([&](int lane) { meet<rows>(task, task.tile.size, &memory_.stage[rest + lane]); });
    recount_queued(task, lanes);
    set(sizes().staged, rest);
  }

  /// Counts what is left on the stage. More than half a block is quicker as a whole one.
  GOFR_HD void count_rest(const tiling::ReadyTask& task) {
    if (const auto staged = static_cast<int>(agreed(sizes().staged)); staged > block_size / 2) {
      each_lane([&](int lane) {
        for (int j = staged + lane; j < block_size; j += lanes)
          memory_.stage[j] = tiling::padding();
      });
      set(sizes().staged, block_size);
      count_block(task);
    }
    const auto rest = static_cast<int>(agreed(sizes().staged));
    for (int first = 0; first < rest; first += lanes) {
      each_lane([&](int lane) {
        meet<1>(task, first + lane < rest ? task.tile.size : 0, &memory_.stage[first + lane]);
      });
    }
  }

  /// The pair loop: one lane's candidates, which lie `lanes` apart, against the tile. A lone
  /// candidate counts only the first `partners`, but goes through the whole loop to stay in step.
  template <int Rows>
  GOFR_HD void meet(const tiling::ReadyTask& task, int partners,
                    const tiling::LocalAtom* candidates) {
    const int atoms = task.tile.size;
    const tiling::QuickBinner binner = task.quick_binner;
    std::uint32_t* const counters = histogram_ + (OnChip ? binner.first_bin() : 0);
    Vec3f b[Rows];
    float b_squared[Rows];
    for (int k = 0; k < Rows; ++k) {
      b[k] = tiling::LocalAtom(candidates[k * lanes]).position;
      b_squared[k] = tiling::fused_squared(b[k]);
    }
    tiling::UnsureFlags<Rows> unsure;
    std::uint32_t flag = tiling::first_flag(atoms);
    tiling::TileTerms ahead = memory_.tile[0];
    const auto meet_atom = [&](int i) __attribute__((always_inline)) {
      const tiling::TileTerms atom = ahead;
      ahead = memory_.tile[i + 1];
      std::uint32_t places[Rows];
      for (int k = 0; k < Rows; ++k) places[k] = binner.place(atom, b[k], b_squared[k]);
      for (int k = 0; k < Rows && (Rows > 1 || i < partners); ++k) {
        unsure.note(k, flag, binner.sureness(places[k]));
        if constexpr (OnChip) {
          take_ticket(counters[binner.whole_bins(places[k])]);
        } else {
          add(binner.bin(places[k]), 1);
        }
      }
      flag >>= 1U;
    };
    // Clang does not unroll a loop with PTX in it unless its length is a constant.
    int i = 0;
    for (; i + 4 <= atoms; i += 4) {
#pragma unroll
      for (int k = 0; k < 4; ++k) meet_atom(i + k);
    }
    for (; i < atoms; ++i) meet_atom(i);
    // Unsure pairs wait until there are enough of them for all lanes to enter float64 at once.
    while (tiling::in_any_lane(unsure.any())) {
      const bool has_one = unsure.any();
      const std::uint32_t place = take_place(sizes().queued, has_one);
      if (!has_one) continue;
      const auto [row, atom] = unsure.take(atoms);
      const tiling::LocalAtom candidate = candidates[row * lanes];
      const tiling::QueuedPair pair{candidate.position, candidate.source, atom};
      if (place < queue_size) {
        memory_.queue[place] = pair;
      } else {
        recount(task, pair);
      }
    }
  }

  GOFR_HD void recount_queued(const tiling::ReadyTask& task, int at_least) {
    const int queued = smaller(static_cast<int>(agreed(sizes().queued)), +queue_size);
    if (queued < at_least) return;
    const int rest = larger(queued - lanes, 0);
    each_lane([&](int q) {
      if (rest + q < queued) recount(task, memory_.queue[rest + q]);
    });
    set(sizes().queued, rest);
  }

  GOFR_HD void recount(const tiling::ReadyTask& task, const tiling::QueuedPair& pair) {
    const tiling::Move move = tables_.recount(task, pair);
    if (move.from == move.to) return;
    add(move.from, -1);
    add(move.to, 1);
  }

  GOFR_HD void add(int bin, int amount) {
    if constexpr (OnChip) {
#pragma omp atomic update
      histogram_[bin] += amount;
    } else if (bin < tables_.plan.bins.count) {
#pragma omp atomic update
      totals_[bin] += amount;
    }
  }

  const tiling::Tables& tables_;
  WarpMemory& memory_;
  std::uint32_t* histogram_;
  std::uint64_t* totals_;
  int lane_ = static_cast<int>(static_cast<unsigned>(omp_get_thread_num()) % lanes);
  [[maybe_unused]] Sizes voted_{};
};

/// All the threads of a team call it. They flush the histogram whenever it could wrap.
template <int Bins, int Warps>
GOFR_HD void count_in_team(const tiling::Tables& tables, TeamMemory<Bins, Warps>& memory,
                           std::uint64_t* totals) {
  const int thread = omp_get_thread_num();
  const int threads = omp_get_num_threads();
  // `thread_limit` is only an upper bound, and a warp that lacks lanes would lose their pairs.
  if (threads % lanes != 0 && omp_is_initial_device() == 0) {
#pragma omp atomic update
    totals[0] |= tiling::kernel_refused;
    return;
  }
  const int bins = smaller(Bins, tables.plan.bins.count);
  WarpCounter<(Bins > 0)> counter(tables, memory.warps[thread / lanes], memory.histogram, totals);
  for (bool more = true; more;) {
    for (int bin = thread; bin < bins; bin += threads) memory.histogram[bin] = 0;
    if (thread == 0) memory.tasks = 0;
#pragma omp barrier
    counter.count(memory.tasks);
#pragma omp barrier
    for (int bin = thread; bin < bins; bin += threads) {
      if (memory.histogram[bin] == 0) continue;
#pragma omp atomic update
      totals[bin] += memory.histogram[bin];
    }
    more = memory.tasks > tables.tasks_per_histogram;
#pragma omp barrier
  }
}

// NOLINTEND(*-avoid-c-arrays)

}  // namespace gofr::backends::openmp
