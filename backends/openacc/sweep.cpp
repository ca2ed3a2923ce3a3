// The tuned OpenACC kernel. A gang has a histogram on chip; each of its workers, which is a warp,
// takes one task at a time, and its vector lanes take the candidates.
//
// At each `vector` loop GCC sends the lanes every live variable and the whole stack frame. So each
// such loop has a small routine of its own, which is never inlined and gets only pointers.
#include "device.hpp"
#include "gofr/tiling/vote.hpp"
#include "instructions.hpp"

namespace gofr::backends::openacc {
namespace {

using tiling::LocalAtom;
using tiling::ReadyTask;
using tiling::Tables;

constexpr int lanes = 32;
/// A lane holds this many candidates in registers, so each load of a tile atom serves as many
/// pairs.
constexpr int rows = 4;
constexpr int block_size = rows * lanes;
/// This many atoms of a run are staged at once. Two loads halve the waits for the L2 cache.
constexpr int load_size = 2 * lanes;
/// Unsure pairs wait until each lane has one. The rest is room for those of one more block.
constexpr int queue_size = lanes + 20;

// NOLINTBEGIN(*-avoid-c-arrays): they must stay uninitialised, in on-chip memory or in registers.

/// One worker's share of the gang's memory.
struct Worker {
  tiling::TileTerms tile[tiling::max_flagged_tile];
  /// The stage packs the candidates that reach the tile, so that no lane idles. A load may overfill
  /// a block.
  LocalAtom stage[block_size + load_size];
  tiling::Run runs[lanes];
  tiling::QueuedPair queue[queue_size];
  std::uint32_t listed, staged, queued;
  /// The runs before this one are used up, and so are `offset` atoms of it.
  std::uint32_t run;
  std::int32_t offset;
  std::int32_t joined;
  const Tables* tables;
  const ReadyTask* task;
  /// This is the gang's histogram, or null if the bins do not fit on chip. Pairs then go straight
  /// to `totals`.
  std::uint32_t* histogram;
  std::uint64_t* totals;
};

#if defined(GOFR_PURE) && !defined(__NVCOMPILER)
/// OpenACC's only way to make lanes wait for each other is a reduction whose result is used.
#pragma acc routine vector
[[gnu::noinline]] void join_lanes(Worker& own) {
  int joined = 0;
#pragma acc loop vector reduction(+ : joined)
  for (int lane = 0; lane < lanes; ++lane) joined += lane;
  own.joined = joined;
}
#else
GOFR_HD void join_lanes(Worker& /*own*/) {}
#endif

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

/// All lanes call it, and those that have something to `append` get the next places of a list.
/// `size` is the list's, and `known` the lane's own count of the most that it can be by now.
GOFR_HD std::uint32_t take_place(std::uint32_t& size, std::uint32_t& known, bool append) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    const std::uint32_t place = tiling::vote_for_place(known, append);
    size = known;
    return place;
  }
#endif
  known += lanes;
  return append ? fetch_add(size, 1) : 0;
}

/// The pair loop: one lane's candidates, which lie `lanes` apart, against the tile. A lone
/// candidate counts only the first `partners`, but goes through the whole loop to stay in step.
template <int Rows, bool OnChip>
GOFR_HD void meet(Worker& own, int partners, const LocalAtom* candidates) {
  const int atoms = own.task->tile.size;
  const tiling::QuickBinner binner = own.task->quick_binner;
  std::uint32_t* const counters =
      OnChip ? chip_address(own.histogram + binner.first_bin()) : nullptr;
  const tiling::TileTerms* tile = chip_address(own.tile);
  Vec3f b[Rows];
  float b_squared[Rows];
#pragma GCC unroll 4
  for (int k = 0; k < Rows; ++k) {
    b[k] = load(candidates[k * lanes]).position;
    b_squared[k] = tiling::fused_squared(b[k]);
  }
  tiling::UnsureFlags<Rows> unsure;
  // It is not unrolled: that takes 30 registers more, and overfills the instruction cache.
  for (std::uint32_t flag = tiling::first_flag(atoms); flag != 0; flag >>= 1U) {
    const tiling::TileTerms atom = load_on_chip(*tile++);
    if (Rows == 1 && partners-- <= 0) continue;
    std::uint32_t places[Rows];
#pragma GCC unroll 4
    for (int k = 0; k < Rows; ++k) places[k] = binner.place(atom, b[k], b_squared[k]);
#pragma GCC unroll 4
    for (int k = 0; k < Rows; ++k) {
      unsure.note(k, flag, binner.sureness(places[k]));
      if constexpr (OnChip) {
        increment(counters + binner.whole_bins(places[k]));
      } else {
        add(own, binner.bin(places[k]), 1);
      }
    }
  }
  // Unsure pairs wait until there are enough of them for all lanes to enter float64 at once.
  for (std::uint32_t queued = own.queued; tiling::in_any_lane(unsure.any());) {
    const bool has_one = unsure.any();
    const std::uint32_t place = take_place(own.queued, queued, has_one);
    if (!has_one) continue;
    const auto [row, atom] = unsure.take(atoms);
    const LocalAtom candidate = load(candidates[row * lanes]);
    const auto [x, y, z] = candidate.position;
    if (place < queue_size) {
      own.queue[place] = {{x, y, z}, candidate.source, atom};
    } else {
      recount(own, x, y, z, candidate.source, atom);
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
  join_lanes(own);
}

/// Counts the staged candidates `from` up to `to`, one to a lane. If they are the tile `itself`,
/// each meets only the atoms before it. A copy for each caller would overfill the instruction
/// cache.
#pragma acc routine vector
[[gnu::noinline, gnu::noclone]] void meet_singly(Worker& own, int from, int to, bool itself) {
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    for (int first = from; first < to; first += lanes) {
      const int j = first + lane;
      const int partners = itself ? j : own.task->tile.size;
      if (own.histogram != nullptr) {
        meet<1, true>(own, j < to ? partners : 0, &own.stage[j]);
      } else {
        meet<1, false>(own, j < to ? partners : 0, &own.stage[j]);
      }
    }
    wait_for_lanes();
  }
  join_lanes(own);
}

#pragma acc routine vector
[[gnu::noinline]] void load_tile(Worker& own) {
#pragma acc loop vector
  for (int i = 0; i < lanes; ++i) {
    if (i < own.task->tile.size) {
      const LocalAtom atom = load(own.tables->locals[own.task->tile.first + i]);
      store(own.stage[i], atom);
      own.tile[i] = tiling::terms_of(atom.position);
    }
    wait_for_lanes();
  }
  join_lanes(own);
}

/// Unless it is compiled for size, it takes 30 registers more than any other routine, and fewer
/// gangs fit.
#pragma acc routine seq
template <bool MaySqueeze>
[[gnu::noinline, gnu::cold]] void list_run(Worker& own, int index) {
  const tiling::Run run = own.tables->run(*own.task, index, MaySqueeze);
  if (run.first >= run.last) return;
  // It is copied field by field, or GCC would call `memcpy`, which moves a byte at a time.
  tiling::Run& listed = own.runs[fetch_add(own.listed, 1)];
  listed.first = run.first;
  listed.last = run.last;
  listed.shift.x = run.shift.x;
  listed.shift.y = run.shift.y;
  listed.shift.z = run.shift.z;
}

/// The lanes work out one run each, and list those that have atoms.
#pragma acc routine vector
template <bool MaySqueeze>
[[gnu::noinline]] void list_runs(Worker& own, int first, int last) {
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    if (first + lane < last) list_run<MaySqueeze>(own, first + lane);
    wait_for_lanes();
  }
  join_lanes(own);
}

GOFR_HD void push(Worker& own, std::uint32_t& staged, const LocalAtom& candidate, bool keep) {
  const std::uint32_t place = take_place(own.staged, staged, keep);
  if (keep) store(own.stage[place], candidate);
}

/// Stages the next atoms of the listed runs that reach the tile, until there may be a block.
#pragma acc routine vector
[[gnu::noinline]] void stage(Worker& own, std::uint32_t first_run, int first_offset,
                             std::uint32_t first_place) {
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    const tiling::HaloFilter filter = own.task->filter;
    const tiling::SortedAtom* sorted = own.tables->sorted;
    const std::uint32_t listed = own.listed;
    std::uint32_t r = first_run;
    int offset = first_offset;
    for (std::uint32_t staged = first_place; r < listed && staged < block_size;) {
      const auto [x, y, z] = own.runs[r].shift;
      const int first = own.runs[r].first + offset;
      const int last = own.runs[r].last;
      const int j = first + lane;
      const LocalAtom one = filter.local(load(sorted[smaller(j, last - 1)]), {x, y, z});
      const LocalAtom other = filter.local(load(sorted[smaller(j + lanes, last - 1)]), {x, y, z});
      push(own, staged, one, j < last && filter.reaches(one));
      push(own, staged, other, j + lanes < last && filter.reaches(other));
      offset = first + load_size < last ? offset + load_size : 0;
      r += offset == 0 ? 1 : 0;
    }
    // Every lane has come to the same place.
    own.run = r;
    own.offset = offset;
    wait_for_lanes();
  }
  join_lanes(own);
}

/// Takes a pair for each lane from the top of the queue.
#pragma acc routine vector
[[gnu::noinline]] void recount_queued(Worker& own) {
  const int queued = smaller(static_cast<int>(own.queued), +queue_size);
#pragma acc loop vector
  for (int lane = 0; lane < lanes; ++lane) {
    if (lane < queued) {
      const tiling::QueuedPair& pair = own.queue[queued - 1 - lane];
      recount(own, pair.candidate.x, pair.candidate.y, pair.candidate.z, pair.source, pair.atom);
    }
    wait_for_lanes();
  }
  join_lanes(own);
  own.queued = larger(queued - lanes, 0);
}

/// Counts a block whenever there is one, from the top, so that what is left need not move.
#pragma acc routine vector
[[gnu::noinline]] void count_runs(Worker& own) {
  own.run = own.offset = 0;
  while (own.run < own.listed) {
    stage(own, own.run, own.offset, own.staged);
    if (own.staged < block_size) continue;
    const auto rest = static_cast<int>(own.staged -= block_size);
    if (own.histogram != nullptr) {
      meet_block(own, rest);
    } else {
      meet_singly(own, rest, rest + block_size, false);
    }
    if (own.queued >= lanes) recount_queued(own);
  }
}

#pragma acc routine vector
template <bool MaySqueeze>
[[gnu::noinline]] void count_task(Worker& own) {
  own.staged = own.queued = 0;
  load_tile(own);
  if (own.task->counts_own_pairs()) meet_singly(own, 0, own.task->tile.size, true);
  const int runs = own.task->runs();
  for (int first = 0; first < runs; first += lanes) {
    own.listed = 0;
    list_runs<MaySqueeze>(own, first, runs);
    count_runs(own);
  }
  meet_singly(own, 0, static_cast<int>(own.staged), false);
  while (own.queued > 0) recount_queued(own);
}

/// Workers take tasks until none is left, or until the gang's histogram could wrap. Its counter of
/// tasks lies after the spare bin.
#pragma acc routine worker
template <bool MaySqueeze>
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
      if (own.task->tile.size > 0) count_task<MaySqueeze>(own);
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

/// Returns enough gangs to fill the largest GPU. Those that start late find no task.
GOFR_HD int gangs_for(const Tables& tables) {
  return static_cast<int>(
      larger(smaller<std::int64_t>(tables.task_count, 1024),
             ceil_div<std::int64_t>(tables.task_count, tables.tasks_per_histogram)));
}

/// With more bins than the gang has room for, pairs go straight to the totals.
template <int Bins, int Workers, bool MaySqueeze = true>
void launch(const Device& device, const Job* job) {
  constexpr std::size_t bytes = sizeof(Gang<Bins, Workers>);
  // GCC keeps a little of the 48 KB. A kernel that takes more would fail only as it is loaded.
  static_assert(bytes <= 48 * 1024 - 256);
#pragma acc parallel loop gang num_gangs(gangs_for(job->tables)) num_workers(Workers) \
    vector_length(lanes) present(job[ : 1]) async(device.queue)
  for (int gang = 0; gang < gangs_for(job->tables); ++gang) {
    const int bins = job->tables.plan.bins.count <= Bins ? job->tables.plan.bins.count : 0;
#ifdef GOFR_ON_NVIDIA
    // GCC does put the variable below on chip. But it keeps as much room in each lane's stack
    // frame, and again on chip to copy that frame through, so a gang would have only three workers.
    if (GOFR_ON_NVIDIA) {
      Gang<Bins, Workers>* own = nullptr;
      asm("{ .shared .align 16 .b8 gang[%1]; cvta.shared.u64 %0, gang; }" : "=r"(own) : "n"(bytes));
      run_gang<MaySqueeze>(job->tables, own->workers, Workers, own->histogram, bins, job->totals);
      continue;
    }
#endif
    Gang<Bins, Workers> own;
    run_gang<MaySqueeze>(job->tables, own.workers, Workers, own.histogram, bins, job->totals);
  }
}

/// Returns false, having done nothing, if such a gang is too small for the bins, or too large.
template <int Bins, int Workers, bool MaySqueeze = true>
bool try_launch(const Device& device, const Job* job) {
  const bool fits =
      job->tables.plan.bins.count <= Bins && sizeof(Gang<Bins, Workers>) <= device.scratch_limit;
  if (fits) launch<Bins, Workers, MaySqueeze>(device, job);
  return fits;
}

// NOLINTEND(*-avoid-c-arrays)

}  // namespace

void sweep_in_gangs(const Device& device, const Job* job) {
#if defined(GOFR_PURE) && !defined(__NVCOMPILER)
  // GCC gives each kernel on-chip room for the gangs of all the program's kernels, and for the
  // largest once more. So there is one kernel, with a small gang.
  launch<2048, 2>(device, job);
#else
  if (!job->tables.squeezed && try_launch<2048, 7, false>(device, job)) return;
  // A search in a squeezed grid takes more registers, which leaves room for fewer workers.
  if (try_launch<2048, 5>(device, job)) return;
  if (try_launch<8192, 3>(device, job)) return;
  launch<0, 4>(device, job);
#endif
}

}  // namespace gofr::backends::openacc
