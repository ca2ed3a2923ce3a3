// The tuned OpenACC kernel. A gang has a histogram on chip; each of its workers, which is a warp,
// takes one task at a time, and its vector lanes take the candidates.
//
// At each `vector` loop GCC sends the lanes every live variable and the whole stack frame. So each
// such loop has a small routine of its own, which is never inlined and gets only pointers.
#include "device.hpp"

namespace gofr::backends::openacc {
namespace {

using tiling::LocalAtom;
using tiling::ReadyTask;
using tiling::Tables;

constexpr int lanes = 32;
/// Candidates in a lane's registers. Each load of a tile atom serves this many pairs.
constexpr int rows = 4;
constexpr int block_size = rows * lanes;
/// The atoms of a run that are staged at once. Two loads halve the waits for the L2 cache.
constexpr int load_size = 2 * lanes;

// NOLINTBEGIN(*-avoid-c-arrays): they must stay uninitialised, in on-chip memory or in registers.

/// One worker's share of the gang's memory.
struct Worker {
  tiling::TileTerms tile[tiling::max_flagged_tile];
  /// Candidates that reach the tile, packed so that no lane idles. A load may overfill a block.
  LocalAtom stage[block_size + load_size];
  tiling::Run runs[lanes];
  tiling::QueuedPair queue[lanes];
  std::uint32_t listed, staged, queued;
  const Tables* tables;
  const ReadyTask* task;
  /// The gang's, or null if the bins do not fit on chip. Pairs then go straight to `totals`.
  std::uint32_t* histogram;
  std::uint64_t* totals;
};

/// Returns the earlier value.
template <class T>
GOFR_HD T fetch_add(T& counter, std::type_identity_t<T> amount) {
  T before = 0;
#pragma acc atomic capture
  {
    before = counter;
    counter += amount;
  }
  return before;
}

/// A `vector` loop should end with a barrier for the lanes, but GCC 12 leaves it out.
GOFR_HD void wait_for_lanes() {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#endif
}

// GCC forgets which memory a pointer is to, and loads a structure a word at a time. The pair loop
// says in PTX that its load and its atomic are on chip.

GOFR_HD tiling::TileTerms load(const tiling::TileTerms& on_chip) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    float x, y, z, squared;
    asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(squared)
                 : "r"(&on_chip));
    return {{x, y, z}, squared};
  }
#endif
  return on_chip;
}

GOFR_HD void increment(std::uint32_t* on_chip) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    asm volatile("red.shared.add.u32 [%0], 1;" : : "r"(on_chip));
    return;
  }
#endif
  fetch_add(*on_chip, 1);
}

/// The address that `load` and `increment` take.
template <class T>
GOFR_HD T* chip_address(T* address) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) asm("cvta.to.shared.u64 %0, %0;" : "+r"(address));
#endif
  return address;
}

GOFR_HD void add(const Worker& own, std::int32_t bin, int amount) {
  if (bin == own.tables->plan.bins.count) return;
  if (own.histogram != nullptr) {
    fetch_add(own.histogram[bin], amount);
  } else {
    fetch_add(own.totals[bin], amount);
  }
}

/// The pair comes in pieces, since a structure would be passed in the stack frame.
#pragma acc routine seq
[[gnu::noinline]] void recount(const Worker& own, float x, float y, float z, std::int32_t source,
                               int atom) {
  const tiling::Move move = own.tables->recount(*own.task, {{x, y, z}, source, atom});
  if (move.from == move.to) return;
  add(own, move.from, -1);
  add(own, move.to, 1);
}

/// The pair loop: one lane's candidates, which lie `lanes` apart, against the first tile atoms.
template <int Rows, bool OnChip>
GOFR_HD void meet(Worker& own, int atoms, const LocalAtom* candidates) {
  const tiling::QuickRuler ruler = own.task->quick_ruler;
  std::uint32_t* const counters =
      OnChip ? chip_address(own.histogram + ruler.first_bin()) : nullptr;
  const tiling::TileTerms* const tile = chip_address(own.tile);
  Vec3f b[Rows];
  float b_squared[Rows];
#pragma GCC unroll 4
  for (int k = 0; k < Rows; ++k) {
    b[k] = candidates[k * lanes].position;
    b_squared[k] = tiling::fused_squared(b[k]);
  }
  tiling::UnsureFlags<Rows> unsure;
  std::uint32_t flag = tiling::first_flag(atoms);
  for (int i = 0; i < atoms; ++i, flag >>= 1U) {
    const tiling::TileTerms atom = load(tile[i]);
    std::uint32_t places[Rows];
#pragma GCC unroll 4
    for (int k = 0; k < Rows; ++k) places[k] = ruler.place(atom, b[k], b_squared[k]);
#pragma GCC unroll 4
    for (int k = 0; k < Rows; ++k) {
      unsure.note(k, flag, ruler.sureness(places[k]));
      if constexpr (OnChip) {
        increment(counters + ruler.whole_bins(places[k]));
      } else {
        add(own, ruler.bin(places[k]), 1);
      }
    }
  }
  // Unsure pairs wait until there are enough of them for most lanes to enter float64 at once.
  while (unsure.any()) {
    const auto [row, atom] = unsure.take(atoms);
    const auto [x, y, z] = candidates[row * lanes].position;
    const std::int32_t source = candidates[row * lanes].source;
    if (const std::uint32_t place = fetch_add(own.queued, 1); place < lanes) {
      own.queue[place] = {{x, y, z}, source, atom};
    } else {
      recount(own, x, y, z, source, atom);
    }
  }
}

#pragma acc routine vector
[[gnu::noinline]] void meet_block(Worker& own, int first) {
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    meet<rows, true>(own, own.task->tile.size, &own.stage[first + lane]);
    wait_for_lanes();
  }
}

/// Staged candidates `first` up to `last`, one to a lane. If they are the tile `itself`, each meets
/// only the atoms before it.
#pragma acc routine vector
[[gnu::noinline]] void meet_singly(Worker& own, int first, int last, bool itself) {
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    for (int j = first + lane; j < last; j += lanes) {
      const int atoms = itself ? j : own.task->tile.size;
      if (own.histogram != nullptr) {
        meet<1, true>(own, atoms, &own.stage[j]);
      } else {
        meet<1, false>(own, atoms, &own.stage[j]);
      }
    }
    wait_for_lanes();
  }
}

#pragma acc routine vector
[[gnu::noinline]] void load_tile(Worker& own) {
#pragma acc loop vector
  for (int i = 0; i < lanes; ++i) {
    if (i < own.task->tile.size) {
      own.stage[i] = own.tables->locals[own.task->tile.first + i];
      own.tile[i] = tiling::terms_of(own.stage[i].position);
    }
    wait_for_lanes();
  }
}

#pragma acc routine seq
[[gnu::noinline]] void list_run(Worker& own, int index) {
  const tiling::Run run = own.tables->run(*own.task, index);
  if (run.first < run.last) own.runs[fetch_add(own.listed, 1)] = run;
}

/// The lanes work out one run each, and list those that have atoms.
#pragma acc routine vector
[[gnu::noinline]] void list_runs(Worker& own, int first, int last) {
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    if (first + lane < last) list_run(own, first + lane);
    wait_for_lanes();
  }
}

/// Field by field, since a whole structure would go through the stack frame.
GOFR_HD void push(Worker& own, const LocalAtom& candidate) {
  const auto [x, y, z] = candidate.position;
  own.stage[fetch_add(own.staged, 1)] = {{x, y, z}, candidate.source};
}

/// Stages the next atoms of a run that reach the tile.
#pragma acc routine vector
[[gnu::noinline]] void stage(Worker& own, const tiling::Run& run, int first) {
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    const tiling::Sieve sieve = own.task->sieve;
    const tiling::SortedAtom* sorted = own.tables->sorted;
    const int last = run.last;
    const int j = first + lane;
    const LocalAtom one = sieve.local(sorted[smaller(j, last - 1)], run.shift);
    const LocalAtom other = sieve.local(sorted[smaller(j + lanes, last - 1)], run.shift);
    if (j < last && sieve.reaches(one)) push(own, one);
    if (j + lanes < last && sieve.reaches(other)) push(own, other);
    wait_for_lanes();
  }
}

#pragma acc routine vector
[[gnu::noinline]] void recount_queued(Worker& own) {
#pragma acc loop vector
  for (std::uint32_t q = 0; q < lanes; ++q) {
    const tiling::QueuedPair& pair = own.queue[q];
    const Vec3f& b = pair.candidate;
    if (q < own.queued) recount(own, b.x, b.y, b.z, pair.source, pair.atom);
    wait_for_lanes();
  }
  own.queued = 0;
}

/// Counts a block whenever there is one, from the top, so that what is left need not move.
#pragma acc routine vector
[[gnu::noinline]] void count_run(Worker& own, const tiling::Run& run) {
  for (int first = run.first; first < run.last; first += load_size) {
    stage(own, run, first);
    const int rest = static_cast<int>(own.staged) - block_size;
    if (rest < 0) continue;
    if (own.histogram != nullptr) {
      meet_block(own, rest);
    } else {
      meet_singly(own, rest, rest + block_size, false);
    }
    own.staged = rest;
    // Any later, and the next block would be likely to overfill the queue.
    if (own.queued > lanes / 2) recount_queued(own);
  }
}

#pragma acc routine vector
[[gnu::noinline]] void count_task(Worker& own) {
  own.staged = own.queued = 0;
  load_tile(own);
  if (own.task->counts_own_pairs()) meet_singly(own, 0, own.task->tile.size, true);
  const int runs = own.task->stretches * ReadyTask::runs_per_stretch;
  for (int first = 0; first < runs; first += lanes) {
    own.listed = 0;
    list_runs(own, first, runs);
    for (std::uint32_t r = 0; r < own.listed; ++r) count_run(own, own.runs[r]);
  }
  meet_singly(own, 0, static_cast<int>(own.staged), false);
  recount_queued(own);
}

/// Workers take tasks until none is left, or until the gang's histogram could wrap. Its counter of
/// tasks lies after the spare bin.
#pragma acc routine worker
[[gnu::noinline]] void run_gang(const Tables& tables, Worker* workers, int size,
                                std::uint32_t* histogram, int bins, std::uint64_t* totals) {
#pragma acc loop worker vector
  for (int bin = 0; bin < bins + 2; ++bin) histogram[bin] = 0;

#pragma acc loop worker
  for (int w = 0; w < size; ++w) {
    Worker& own = workers[w];
    own.tables = &tables;
    own.histogram = bins > 0 ? histogram : nullptr;
    own.totals = totals;
    while (fetch_add(histogram[bins + 1], 1) < tables.tasks_per_histogram) {
      const std::int64_t task = fetch_add(*tables.tasks_taken, 1);
      if (task >= tables.task_count) break;
      own.task = &tables.tasks[task];
      if (own.task->tile.size > 0) count_task(own);
    }
  }

#pragma acc loop worker vector
  for (int bin = 0; bin < bins; ++bin) {
    if (histogram[bin] > 0) fetch_add(totals[bin], histogram[bin]);
  }
}

/// The more `Bins` a gang has, the fewer workers it has room for in 48 KB.
template <int Bins, int Workers>
struct Gang {
  Worker workers[Workers];
  std::uint32_t histogram[Bins + 2];
};

/// Returns false, having done nothing, if such a gang is too small for the bins, or too large.
template <int Bins, int Workers>
bool launch(const Device& device, Tables tables, std::uint64_t* totals) {
  constexpr std::size_t bytes = sizeof(Gang<Bins, Workers>);
  if (Bins > 0 && (tables.plan.bins.count > Bins || bytes > device.scratch_limit)) return false;
  const int bins = Bins > 0 ? tables.plan.bins.count : 0;
  // Enough to fill the largest GPU. Those that start late find no task.
  const auto gangs = static_cast<int>(
      larger(smaller<std::int64_t>(tables.task_count, 1024),
             ceil_div<std::int64_t>(tables.task_count, tables.tasks_per_histogram)));
#pragma acc parallel loop gang num_gangs(gangs) num_workers(Workers) vector_length(lanes) \
    copyin(tables) deviceptr(totals)
  for (int gang = 0; gang < gangs; ++gang) {
#ifdef GOFR_ON_NVIDIA
    // GCC does put the variable below on chip. But it keeps as much room in each lane's stack
    // frame, and again on chip to copy that frame through, so a gang would have only three workers.
    if (GOFR_ON_NVIDIA) {
      Gang<Bins, Workers>* own = nullptr;
      asm("{ .shared .align 16 .b8 gang[%1]; cvta.shared.u64 %0, gang; }" : "=r"(own) : "n"(bytes));
      run_gang(tables, own->workers, Workers, own->histogram, bins, totals);
      continue;
    }
#endif
    Gang<Bins, Workers> own;
    run_gang(tables, own.workers, Workers, own.histogram, bins, totals);
  }
  return true;
}

// NOLINTEND(*-avoid-c-arrays)

}  // namespace

void sweep_in_gangs(const Device& device, const Tables& tables, std::uint64_t* totals) {
  if (launch<2048, 8>(device, tables, totals)) return;
  if (launch<8192, 3>(device, tables, totals)) return;
  launch<0, 4>(device, tables, totals);
}

}  // namespace gofr::backends::openacc
