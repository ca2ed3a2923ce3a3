// The tuned OpenMP kernel. A team has a histogram on chip, and takes one task at a time.
//
// OpenMP has no level below the thread that Clang maps to a GPU. So a team is a single warp: its
// barriers are then nearly free, and its threads can pack lists with atomic counters.
#pragma once

#include "device.hpp"
#include "gofr/tiling/tables.hpp"

namespace gofr::backends::openmp {

inline constexpr int lanes = 32;
/// Candidates in a thread's registers. Each load of a tile atom serves this many pairs.
inline constexpr int rows = 4;
inline constexpr int block_size = rows * lanes;
/// The atoms of a run that a thread stages at once. Two loads halve the waits for the L2 cache.
inline constexpr int loads = 2;

// NOLINTBEGIN(*-avoid-c-arrays): they must stay uninitialised, in on-chip memory or in registers.

/// With no `Bins`, pairs go straight to the totals.
template <int Bins>
struct TeamMemory {
  /// One more than a tile, since the pair loop reads an atom ahead.
  tiling::TileTerms tile[tiling::max_flagged_tile + 1];
  /// Candidates that reach the tile, packed so that no thread idles. Loads may overfill a block.
  tiling::LocalAtom stage[block_size + loads * lanes];
  tiling::Run runs[lanes];
  tiling::QueuedPair queue[lanes];
  std::int64_t task;
  std::uint32_t listed, staged, queued;
  /// Counting the spare bin is cheaper than a branch.
  std::uint32_t histogram[Bins + 1];
};

/// Returns the earlier value. On the host a team is one thread.
GOFR_HD std::uint32_t take_ticket(std::uint32_t& counter) {
  if (omp_is_initial_device() != 0) return counter++;
  std::uint32_t ticket = 0;
#pragma omp atomic capture
  ticket = counter++;
  return ticket;
}

/// Every thread of a team makes one, and all call its methods together.
template <int Bins>
class TeamCounter {
 public:
  GOFR_HD TeamCounter(const tiling::Tables& tables, TeamMemory<Bins>& memory, std::uint64_t* totals)
      : tables_(tables), memory_(memory), totals_(totals) {}

  /// Takes tasks until none is left.
  GOFR_HD void count() {
    const int bins = smaller(Bins, tables_.plan.bins.count);
    for (bool more = true; more;) {
      for (int bin = thread_; bin < bins; bin += threads_) memory_.histogram[bin] = 0;
      for (std::int64_t done = 0; more && done < tables_.tasks_per_histogram; ++done) {
        const std::int64_t task = take_task();
        more = task < tables_.task_count;
        if (more) count_task(tables_.tasks[task]);
      }
#pragma omp barrier
      for (int bin = thread_; bin < bins; bin += threads_) {
        if (memory_.histogram[bin] == 0) continue;
#pragma omp atomic update
        totals_[bin] += memory_.histogram[bin];
      }
    }
  }

 private:
  GOFR_HD std::int64_t take_task() {
    if (thread_ == 0) {
#pragma omp atomic capture
      memory_.task = tables_.tasks_taken[0]++;
      memory_.staged = memory_.queued = 0;
    }
    return agreed(memory_.task);
  }

  /// What all threads see once they have written, and before any writes again.
  template <class T>
  GOFR_HD static T agreed(const T& shared) {
#pragma omp barrier
    const T value = shared;
#pragma omp barrier
    return value;
  }

  GOFR_HD void set(std::uint32_t& counter, int value) const {
    if (thread_ == 0) counter = value;
#pragma omp barrier
  }

  GOFR_HD void count_task(const tiling::ReadyTask& task) {
    const tiling::Tile tile = task.tile;
    if (tile.size == 0) return;
    for (int i = thread_; i < tile.size; i += threads_) {
      memory_.stage[i] = tables_.locals[tile.first + i];
      memory_.tile[i] = tiling::terms_of(memory_.stage[i].position);
    }
#pragma omp barrier
    if (task.counts_own_pairs()) {
      for (int j = thread_; j < tile.size; j += threads_) meet<1>(task, j, &memory_.stage[j]);
    }
    const tiling::Sieve sieve = task.sieve;
    const int runs = task.stretches * tiling::ReadyTask::runs_per_stretch;
    for (int first = 0; first < runs; first += lanes) {
      const int listed = list_runs(task, first, smaller(first + lanes, runs));
      for (int r = 0; r < listed; ++r) stage(task, sieve, memory_.runs[r]);
    }
    const auto rest = static_cast<int>(agreed(memory_.staged));
    for (int j = thread_; j < rest; j += threads_) meet<1>(task, tile.size, &memory_.stage[j]);
    recount_queued(task, 0);
  }

  /// The threads work out one run each. Returns how many of those have atoms.
  GOFR_HD int list_runs(const tiling::ReadyTask& task, int first, int last) {
    set(memory_.listed, 0);
    for (int r = first + thread_; r < last; r += threads_) {
      const tiling::Run run = tables_.run(task, r);
      if (run.first < run.last) memory_.runs[take_ticket(memory_.listed)] = run;
    }
    return static_cast<int>(agreed(memory_.listed));
  }

  GOFR_HD void stage(const tiling::ReadyTask& task, const tiling::Sieve& sieve, tiling::Run run) {
    for (int first = run.first; first < run.last; first += loads * lanes) {
      for (int j = first + thread_; j < first + lanes; j += threads_) {
        tiling::SortedAtom atoms[loads];
        for (int k = 0; k < loads; ++k)
          atoms[k] = tables_.sorted[smaller(j + k * lanes, run.last - 1)];
        for (int k = 0; k < loads; ++k) {
          const tiling::LocalAtom candidate = sieve.local(atoms[k], run.shift);
          if (j + k * lanes >= run.last || !sieve.reaches(candidate)) continue;
          memory_.stage[take_ticket(memory_.staged)] = candidate;
        }
      }
      count_block(task);
    }
  }

  /// Counts a block if there is one, from the top, so that what is left need not move.
  GOFR_HD void count_block(const tiling::ReadyTask& task) {
    const int rest = static_cast<int>(agreed(memory_.staged)) - block_size;
    if (rest < 0) return;
    for (int lane = thread_; lane < lanes; lane += threads_) {
      meet<rows>(task, task.tile.size, &memory_.stage[rest + lane]);
    }
    // Any later, and the next block would be likely to overfill the queue.
    recount_queued(task, lanes / 2);
    set(memory_.staged, rest);
  }

  /// The pair loop: one thread's candidates, which lie `lanes` apart, against the first tile atoms.
  template <int Rows>
  GOFR_HD void meet(const tiling::ReadyTask& task, int atoms, const tiling::LocalAtom* candidates) {
    const tiling::QuickRuler ruler = task.quick_ruler;
    std::uint32_t* const counters = memory_.histogram + (Bins > 0 ? ruler.first_bin() : 0);
    Vec3f b[Rows];
    float b_squared[Rows];
    for (int k = 0; k < Rows; ++k) {
      b[k] = tiling::LocalAtom(candidates[k * lanes]).position;
      b_squared[k] = tiling::fused_squared(b[k]);
    }
    tiling::UnsureFlags<Rows> unsure;
    std::uint32_t flag = tiling::first_flag(atoms);
    // With a histogram for each warp, too few warps fit on chip to hide a load.
    tiling::TileTerms ahead = memory_.tile[0];
    const auto meet_atom = [&](int i) __attribute__((always_inline)) {
      const tiling::TileTerms atom = ahead;
      ahead = memory_.tile[i + 1];
      std::uint32_t places[Rows];
      for (int k = 0; k < Rows; ++k) places[k] = ruler.place(atom, b[k], b_squared[k]);
      for (int k = 0; k < Rows; ++k) {
        unsure.note(k, flag, ruler.sureness(places[k]));
        if constexpr (Bins > 0) {
          take_ticket(counters[ruler.whole_bins(places[k])]);
        } else {
          add(ruler.bin(places[k]), 1);
        }
      }
      flag >>= 1U;
    };
    // Clang does not unroll a loop with PTX in it unless its length is a constant.
    int i = 0;
    for (; Rows > 1 && i + 4 <= atoms; i += 4) {
#pragma unroll
      for (int k = 0; k < 4; ++k) meet_atom(i + k);
    }
    for (; i < atoms; ++i) meet_atom(i);
    // Unsure pairs wait until there are enough of them for most threads to enter float64 at once.
    while (unsure.any()) {
      const auto [row, atom] = unsure.take(atoms);
      const tiling::LocalAtom candidate = candidates[row * lanes];
      const tiling::QueuedPair pair{candidate.position, candidate.source, atom};
      if (const std::uint32_t place = take_ticket(memory_.queued); place < lanes) {
        memory_.queue[place] = pair;
      } else {
        recount(task, pair);
      }
    }
  }

  GOFR_HD void recount_queued(const tiling::ReadyTask& task, int more_than) {
    const int queued = smaller(static_cast<int>(agreed(memory_.queued)), +lanes);
    if (queued <= more_than) return;
    for (int q = thread_; q < queued; q += threads_) recount(task, memory_.queue[q]);
    set(memory_.queued, 0);
  }

  GOFR_HD void recount(const tiling::ReadyTask& task, const tiling::QueuedPair& pair) {
    const tiling::Move move = tables_.recount(task, pair);
    if (move.from == move.to) return;
    add(move.from, -1);
    add(move.to, 1);
  }

  GOFR_HD void add(int bin, int amount) {
    if constexpr (Bins > 0) {
#pragma omp atomic update
      memory_.histogram[bin] += amount;
    } else if (bin < tables_.plan.bins.count) {
#pragma omp atomic update
      totals_[bin] += amount;
    }
  }

  const tiling::Tables& tables_;
  TeamMemory<Bins>& memory_;
  std::uint64_t* totals_;
  int thread_ = omp_get_thread_num();
  int threads_ = omp_get_num_threads();
};

// NOLINTEND(*-avoid-c-arrays)

}  // namespace gofr::backends::openmp
