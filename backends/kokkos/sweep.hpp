// The tuned Kokkos kernel. A team has a histogram in scratch memory; each of its threads, which is
// a warp on a GPU, takes one task at a time, and its vector lanes take the candidates.
//
// Kokkos has no vote, so lanes fill a list by drawing tickets from a counter in scratch memory. On
// NVIDIA's GPUs they vote all the same.
#pragma once

#include "device.hpp"
#include "gofr/tiling/tables.hpp"
#include "gofr/tiling/vote.hpp"

namespace gofr::backends::kokkos {

inline constexpr int lanes = 32;
/// A lane holds this many candidates in registers, so each load of a tile atom serves as many
/// pairs.
inline constexpr int rows = 4;
inline constexpr int block_size = rows * lanes;
/// A lane stages this many atoms of a run at once. Two loads halve the waits for the L2 cache.
inline constexpr int loads = 2;
/// Unsure pairs wait until each lane has one. The rest is room for those of one more block.
inline constexpr int queue_size = lanes + 24;

// NOLINTBEGIN(*-avoid-c-arrays): nvcc cannot call std::array's members on the device.

/// These are the lengths of a thread's lists.
struct Sizes {
  std::uint32_t listed, staged, queued;
};

/// One thread's share of the scratch memory.
struct ThreadScratch {
  /// It has room for one atom more than a tile, since the pair loop reads an atom ahead.
  tiling::TileTerms tile[tiling::max_flagged_tile + 1];
  /// The stage packs the candidates that reach the tile, so that no lane idles. Loads may overfill
  /// a block.
  tiling::LocalAtom stage[block_size + loads * lanes];
  tiling::Run runs[lanes];
  tiling::QueuedPair queue[queue_size];
  Sizes sizes;
};

/// Kokkos's atomics take any address, and look up what memory it is in each time. In scratch memory
/// CUDA's own is one instruction, and merges lanes that meet in a bin. Returns the earlier value.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t fetch_add(std::uint32_t* in_scratch,
                                                    std::uint32_t amount) {
#ifdef GOFR_COMPILES_PTX
  return atomicAdd(in_scratch, amount);
#else
  // On the host a team is one thread.
  return on_host ? (*in_scratch += amount) - amount : Kokkos::atomic_fetch_add(in_scratch, amount);
#endif
}

/// All lanes call it, and those that have something to `append` get the next places of a list.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t take_place(std::uint32_t& size, bool append) {
#ifdef GOFR_COMPILES_PTX
  return tiling::vote_for_place(size, append);
#else
  return append ? fetch_add(&size, 1) : 0;
#endif
}

/// Counts one task. All lanes run its methods, and split up in each ThreadVectorRange.
template <class Counter>
class TileCounter {
 public:
  KOKKOS_FUNCTION TileCounter(const Team& team, const tiling::Tables& tables, std::uint64_t task,
                              ThreadScratch& scratch, Counter* histogram)
      : team_(team),
        tables_(tables),
        task_(tables.tasks[task]),
        tile_size_(task_.tile.size),
        filter_(task_.filter),
        scratch_(scratch),
        histogram_(histogram) {}

  KOKKOS_FORCEINLINE_FUNCTION void count() {
    const tiling::Tile tile = task_.tile;
    if (tile.size == 0) return;
    Kokkos::parallel_for(vector(tile.size), [&](int i) {
      scratch_.stage[i] = tables_.locals[tile.first + i];
      scratch_.tile[i] = tiling::terms_of(scratch_.stage[i].position);
    });
    set(sizes().staged, 0);
    set(sizes().queued, 0);
    if (task_.counts_own_pairs()) {
      Kokkos::parallel_for(vector(lanes),
                           [&](int j) { meet<1>(j < tile.size ? j : 0, &scratch_.stage[j]); });
    }
    const int runs = task_.runs();
    for (int first = 0; first < runs; first += lanes) {
      const int listed = list_runs(first, runs);
      for (int r = 0; r < listed; ++r) stage(scratch_.runs[r]);
    }
    count_rest();
    while (get(sizes().queued) > 0) recount_queued(1);
  }

 private:
  static constexpr bool in_scratch = std::is_same_v<Counter, std::uint32_t>;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto vector(int size) const {
    return Kokkos::ThreadVectorRange(team_, size);
  }

  /// Kokkos has no barrier for lanes, so each vendor's own stands here. The nearest that Kokkos has
  /// is `single`, at whose end its lanes wait for each other.
  KOKKOS_FORCEINLINE_FUNCTION void wait_for_lanes() const {
#if defined(GOFR_PURE)
    Kokkos::single(Kokkos::PerThread(team_), [] {});
#elif defined(__CUDA_ARCH__)
    __syncwarp();
#elif defined(__HIP_DEVICE_COMPILE__)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#elif defined(__SYCL_DEVICE_ONLY__)
    sycl::group_barrier(team_.item().get_sub_group());
#endif
  }

  /// With a vote, each lane keeps the sizes in its registers.
  KOKKOS_FORCEINLINE_FUNCTION Sizes& sizes() {
#ifdef GOFR_COMPILES_PTX
    return voted_;
#else
    return scratch_.sizes;
#endif
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int get(const std::uint32_t& counter) const {
    wait_for_lanes();
    const auto value = static_cast<int>(counter);
    wait_for_lanes();
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(std::uint32_t& counter, int value) const {
    counter = value;
    wait_for_lanes();
  }

  /// The lanes work out one run each. Returns how many of those have atoms.
  KOKKOS_FORCEINLINE_FUNCTION int list_runs(int first, int last) {
    set(sizes().listed, 0);
    Kokkos::parallel_for(vector(lanes), [&](int r) {
      const tiling::Run run = first + r < last ? tables_.run(task_, first + r) : tiling::Run{};
      const std::uint32_t place = take_place(sizes().listed, run.first < run.last);
      if (run.first < run.last) scratch_.runs[place] = run;
    });
    return get(sizes().listed);
  }

  /// Counts a block whenever there is one, from the top, so that what is left need not move.
  KOKKOS_FORCEINLINE_FUNCTION void stage(tiling::Run run) {
    for (int first = run.first; first < run.last; first += loads * lanes) {
      Kokkos::parallel_for(vector(lanes), [&](int lane) {
        const int j = first + lane;
        tiling::SortedAtom atoms[loads];
        for (int k = 0; k < loads; ++k)
          atoms[k] = tables_.sorted[smaller(j + k * lanes, run.last - 1)];
        for (int k = 0; k < loads; ++k) {
          const tiling::LocalAtom candidate = filter_.local(atoms[k], run.shift);
          const bool keep = j + k * lanes < run.last && filter_.reaches(candidate);
          const std::uint32_t place = take_place(sizes().staged, keep);
          if (keep) scratch_.stage[place] = candidate;
        }
      });
      const int rest = get(sizes().staged) - block_size;
      if (rest < 0) continue;
      Kokkos::parallel_for(vector(lanes),
                           [&](int lane) { meet<rows>(tile_size_, &scratch_.stage[rest + lane]); });
      recount_queued(lanes);
      set(sizes().staged, rest);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_rest() {
    const int rest = get(sizes().staged);
    for (int first = 0; first < rest; first += lanes) {
      Kokkos::parallel_for(vector(lanes), [&](int lane) {
        meet<1>(first + lane < rest ? tile_size_ : 0, &scratch_.stage[first + lane]);
      });
    }
  }

  /// The pair loop: one lane's candidates, which lie `lanes` apart, against the tile. A lone
  /// candidate counts only the first `partners`, but goes through the whole loop to stay in step.
  template <int Rows>
  KOKKOS_FORCEINLINE_FUNCTION void meet(int partners, const tiling::LocalAtom* candidates) {
    const int atoms = tile_size_;
    const tiling::QuickBinner binner = task_.quick_binner;
    [[maybe_unused]] Counter* counters = histogram_ + binner.first_bin();
#ifdef GOFR_COMPILES_PTX
    // Without this, nvcc would add the first bin again for each pair.
    if constexpr (in_scratch) {
      auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(counters));
      asm volatile("" : "+r"(address));
      counters = static_cast<Counter*>(__cvta_shared_to_generic(address));
    }
#endif
    Vec3f b[Rows];
    float b_squared[Rows];
    for (int k = 0; k < Rows; ++k) {
      b[k] = tiling::LocalAtom(candidates[k * lanes]).position;
      b_squared[k] = tiling::fused_squared(b[k]);
    }
    tiling::UnsureFlags<Rows> unsure;
    std::uint32_t flag = tiling::first_flag(atoms);
    tiling::TileTerms ahead = scratch_.tile[0];
#ifdef GOFR_COMPILES_PTX
#pragma unroll 4
#endif
    for (int i = 0; i < atoms; ++i, flag >>= 1U) {
      const tiling::TileTerms atom = ahead;
      ahead = scratch_.tile[i + 1];
      if (Rows == 1 && i >= partners) continue;
      std::uint32_t places[Rows];
      for (int k = 0; k < Rows; ++k) places[k] = binner.place(atom, b[k], b_squared[k]);
      for (int k = 0; k < Rows; ++k) {
        unsure.note(k, flag, binner.sureness(places[k]));
        // In scratch memory, counting the spare bin is cheaper than a branch.
        if constexpr (in_scratch) {
          fetch_add(counters + binner.whole_bins(places[k]), 1);
        } else {
          add(binner.bin(places[k]), 1);
        }
      }
    }
    // Unsure pairs wait until there are enough of them for all lanes to enter float64 at once.
    while (tiling::in_any_lane(unsure.any())) {
      const bool has_one = unsure.any();
      const std::uint32_t place = take_place(sizes().queued, has_one);
      if (!has_one) continue;
      const auto [row, atom] = unsure.take(atoms);
      const tiling::LocalAtom candidate = candidates[row * lanes];
      const tiling::QueuedPair pair{candidate.position, candidate.source, atom};
      if (place < queue_size) {
        scratch_.queue[place] = pair;
      } else {
        recount(pair);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void recount_queued(int at_least) {
    const int queued = smaller(get(sizes().queued), +queue_size);
    if (queued < at_least) return;
    const int rest = larger(queued - lanes, 0);
    Kokkos::parallel_for(vector(queued - rest), [&](int q) { recount(scratch_.queue[rest + q]); });
    set(sizes().queued, rest);
  }

  KOKKOS_FORCEINLINE_FUNCTION void recount(const tiling::QueuedPair& pair) {
    const tiling::Move move = tables_.recount(task_, pair);
    if (move.from == move.to) return;
    add(move.from, -1);
    add(move.to, 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(int bin, int amount) {
    if constexpr (in_scratch) {
      fetch_add(&histogram_[bin], amount);
    } else if (bin < tables_.plan.bins.count) {
      Kokkos::atomic_add(&histogram_[bin], static_cast<std::uint64_t>(amount));
    }
  }

  const Team& team_;
  const tiling::Tables& tables_;
  const tiling::ReadyTask& task_;
  int tile_size_;
  tiling::HaloFilter filter_;
  ThreadScratch& scratch_;
  Counter* histogram_;
  [[maybe_unused]] Sizes voted_{};
};

// NOLINTEND(*-avoid-c-arrays)

/// Threads take tasks until none is left. Without `InScratch`, for more bins than it holds, pairs
/// go straight to `counts`.
template <bool InScratch>
struct Sweep {
  tiling::Tables tables;
  std::uint64_t* counts;

  /// The scratch memory holds the threads' shares, the team's count of tasks, its histogram with
  /// the spare bin, and room to align them.
  KOKKOS_FUNCTION static std::size_t scratch_bytes(int team_size, int bins) {
    return team_size * sizeof(ThreadScratch) +
           (2 + (InScratch ? bins : 0)) * sizeof(std::uint32_t) + alignof(ThreadScratch);
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int bins = InScratch ? tables.plan.bins.count : 0;
    auto* threads = static_cast<ThreadScratch*>(team.team_scratch(0).get_shmem_aligned(
        scratch_bytes(team.team_size(), bins) - alignof(ThreadScratch), alignof(ThreadScratch), 0));
#ifdef GOFR_COMPILES_PTX
    // Kokkos hides which memory this is, and loads would have to look it up. Its vector loops would
    // work out their lanes each time.
    __builtin_assume(__isShared(threads));
    __builtin_assume(blockDim.x == lanes);
    __builtin_assume(threadIdx.x < lanes);
#endif
    auto* team_tasks = reinterpret_cast<std::uint32_t*>(threads + team.team_size());
    std::uint32_t* histogram = team_tasks + 1;
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, 1 + bins),
                         [&](int k) { team_tasks[k] = 0; });
    team.team_barrier();

    ThreadScratch& own = threads[team.team_rank()];
    const auto tasks = static_cast<std::uint64_t>(tables.task_count);
    const auto take_task = [&](std::uint64_t& task) {
      // A team stops before its histogram could wrap.
      const bool allowed = fetch_add(team_tasks, 1) < tables.tasks_per_histogram;
      task = allowed ? Kokkos::atomic_fetch_add(tables.tasks_taken, std::uint64_t{1}) : tasks;
    };
    for (std::uint64_t task = 0;;) {
      Kokkos::single(Kokkos::PerThread(team), take_task, task);
      if (task >= tasks) break;
      if constexpr (InScratch) {
        TileCounter<std::uint32_t>(team, tables, task, own, histogram).count();
      } else {
        TileCounter<std::uint64_t>(team, tables, task, own, counts).count();
      }
    }
    team.team_barrier();

    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, bins), [&](int b) {
      if (histogram[b] > 0) Kokkos::atomic_add(&counts[b], std::uint64_t{histogram[b]});
    });
  }
};

}  // namespace gofr::backends::kokkos
