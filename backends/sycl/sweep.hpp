// The tuned SYCL kernel. A work-group has a histogram in local memory. Each of its sub-groups takes
// one task at a time, and the sub-group's work-items, or lanes, take the candidates.
//
// The device chooses how many lanes a sub-group has: 32 on NVIDIA's GPUs, 64 on AMD's, and 4 to 32
// on Intel's and on a CPU. So every list and loop here is sized by that number at run time.
#pragma once

#include "device.hpp"
#include "gofr/tiling/tables.hpp"
#include "gofr/tiling/vote.hpp"

namespace gofr::backends::sycl {

/// A lane holds this many candidates in registers, so each load of a tile atom serves as many
/// pairs.
inline constexpr int rows = 4;
/// A lane stages this many atoms of a run at once. Two loads halve the waits for the L2 cache.
inline constexpr int loads = 2;

/// Local memory is counted in these, so that each list is aligned.
using Slot = tiling::LocalAtom;

/// Where a sub-group's lists start in its share of the local memory, in slots.
struct Layout {
  GOFR_HD explicit Layout(int sub_group_size) : lanes(sub_group_size) {}

  template <class T>
  GOFR_HD static int slots(int count) {
    return ceil_div<int>(count * sizeof(T), sizeof(Slot));
  }

  int lanes;
  /// Unsure pairs wait until each lane has one. The rest is room for those of one more block.
  int queue_size = lanes + 24;
  /// The tile comes first, with one atom to spare, since the pair loop reads ahead.
  int stage = tiling::max_flagged_tile + 1;
  /// The stage packs the candidates that reach the tile. Loads may overfill a block of them.
  int runs = stage + (rows + loads) * lanes;
  int queue = runs + slots<tiling::Run>(lanes);
  int size = queue + slots<tiling::QueuedPair>(queue_size);
};

// NOLINTBEGIN(*-avoid-c-arrays): they must stay in registers.

/// Counts one task. All the lanes of a sub-group call its methods together.
template <bool InLocal>
class TileCounter {
 public:
  GOFR_HD TileCounter(sycl::sub_group lanes, const tiling::Tables& tables, std::uint64_t task,
                      Slot* memory, std::uint32_t* histogram, std::uint64_t* totals)
      : group_(lanes),
        tables_(tables),
        task_(tables.tasks[task]),
        tile_(reinterpret_cast<tiling::TileTerms*>(memory)),
        stage_(memory + layout_.stage),
        runs_(reinterpret_cast<tiling::Run*>(memory + layout_.runs)),
        queue_(reinterpret_cast<tiling::QueuedPair*>(memory + layout_.queue)),
        histogram_(histogram),
        totals_(totals) {}

  GOFR_HD void count() {
    if (atoms_ == 0) return;
    const tiling::LocalAtom* own = tables_.locals + task_.tile.first;
    for (int i = lane_; i < atoms_; i += lanes_) tile_[i] = tiling::terms_of(own[i].position);
    sycl::group_barrier(group_);
    // Within the tile, each atom meets those before it.
    for (int first = 0; first < atoms_ && task_.counts_own_pairs(); first += lanes_) {
      const int j = first + lane_;
      meet<1>(j < atoms_ ? j : 0, &own[smaller(j, atoms_ - 1)]);
    }
    const tiling::HaloFilter filter = task_.filter;
    const int runs = task_.runs();
    for (int first = 0; first < runs; first += lanes_) {
      const int listed = list_runs(first, runs);
      for (int r = 0; r < listed; ++r) stage(filter, runs_[r]);
    }
    for (int first = 0; first < static_cast<int>(staged_); first += lanes_) {
      const int j = first + lane_;
      meet<1>(j < static_cast<int>(staged_) ? atoms_ : 0, &stage_[j]);
    }
    while (queued_ > 0) recount_queued();
    sycl::group_barrier(group_);
  }

 private:
  /// The lanes that have something to `append` get the next places of a list, and all learn its
  /// new `size`. SYCL has no ballot, so this takes a scan, except on NVIDIA's GPUs.
  GOFR_HD std::uint32_t take_place(std::uint32_t& size, bool append) const {
#ifdef GOFR_ON_NVIDIA
    return tiling::vote_for_place(size, append);
#else
    const std::uint32_t own = append ? 1 : 0;
    const std::uint32_t end =
        size + sycl::inclusive_scan_over_group(group_, own, sycl::plus<std::uint32_t>());
    size = sycl::group_broadcast(group_, end, lanes_ - 1);
    return end - own;
#endif
  }

  /// The lanes work out one run each. Returns how many of those have atoms.
  GOFR_HD int list_runs(int first, int last) {
    const tiling::Run run =
        first + lane_ < last ? tables_.run(task_, first + lane_) : tiling::Run{};
    std::uint32_t listed = 0;
    const std::uint32_t place = take_place(listed, run.first < run.last);
    sycl::group_barrier(group_);
    if (run.first < run.last) runs_[place] = run;
    sycl::group_barrier(group_);
    return static_cast<int>(listed);
  }

  /// Counts a block whenever there is one, from the top, so that what is left need not move.
  GOFR_HD void stage(const tiling::HaloFilter& filter, tiling::Run run) {
    const std::uint32_t block_size = rows * lanes_;
    for (int j = run.first + lane_; j - lane_ < run.last; j += loads * lanes_) {
      tiling::SortedAtom atoms[loads];
      for (int k = 0; k < loads; ++k)
        atoms[k] = tables_.sorted[smaller(j + k * lanes_, run.last - 1)];
      for (int k = 0; k < loads; ++k) {
        const tiling::LocalAtom candidate = filter.local(atoms[k], run.shift);
        const bool keep = j + k * lanes_ < run.last && filter.reaches(candidate);
        const std::uint32_t place = take_place(staged_, keep);
        if (keep) stage_[place] = candidate;
      }
      sycl::group_barrier(group_);
      if (staged_ < block_size) continue;
      staged_ -= block_size;
      meet<rows>(atoms_, &stage_[staged_ + lane_]);
      if (queued_ >= static_cast<std::uint32_t>(lanes_)) recount_queued();
      sycl::group_barrier(group_);
    }
  }

  /// The pair loop: one lane's candidates, which lie a sub-group apart, against the tile. A lone
  /// candidate counts only the first `partners`, but goes through the whole loop to stay in step.
  template <int Rows>
  GOFR_HD void meet(int partners, const tiling::LocalAtom* candidates) {
    const tiling::QuickBinner binner = task_.quick_binner;
    std::uint32_t* const counters = histogram_ + (InLocal ? binner.first_bin() : 0);
    Vec3f b[Rows];
    float b_squared[Rows];
    for (int k = 0; k < Rows; ++k) {
      b[k] = tiling::LocalAtom(candidates[k * lanes_]).position;
      b_squared[k] = tiling::fused_squared(b[k]);
    }
    tiling::UnsureFlags<Rows> unsure;
    std::uint32_t flag = tiling::first_flag(atoms_);
    tiling::TileTerms ahead = tile_[0];
    const auto meet_atom = [&](int i) __attribute__((always_inline)) {
      const tiling::TileTerms atom = ahead;
      ahead = tile_[i + 1];
      std::uint32_t places[Rows];
      for (int k = 0; k < Rows; ++k) places[k] = binner.place(atom, b[k], b_squared[k]);
      for (int k = 0; k < Rows && (Rows > 1 || i < partners); ++k) {
        unsure.note(k, flag, binner.sureness(places[k]));
        // In local memory, counting the spare bin is cheaper than a branch.
        if constexpr (InLocal) {
          add_locally(counters[binner.whole_bins(places[k])], 1);
        } else {
          add(binner.bin(places[k]), 1);
        }
      }
      flag >>= 1U;
    };
    // Clang does not unroll a loop with PTX in it unless its length is a constant.
    int i = 0;
    for (; i + 4 <= atoms_; i += 4) {
#pragma unroll
      for (int k = 0; k < 4; ++k) meet_atom(i + k);
    }
    for (; i < atoms_; ++i) meet_atom(i);
    queue_unsure(unsure, candidates);
  }

  /// Unsure pairs wait until there are enough of them for all lanes to enter float64 at once.
  template <int Rows>
  GOFR_HD void queue_unsure(tiling::UnsureFlags<Rows>& unsure,
                            const tiling::LocalAtom* candidates) {
    while (sycl::any_of_group(group_, unsure.any())) {
      const bool has_one = unsure.any();
      const std::uint32_t place = take_place(queued_, has_one);
      if (has_one) {
        const auto [row, atom] = unsure.take(atoms_);
        const tiling::LocalAtom candidate = candidates[row * lanes_];
        const tiling::QueuedPair pair{candidate.position, candidate.source, atom};
        if (place < static_cast<std::uint32_t>(layout_.queue_size)) {
          queue_[place] = pair;
        } else {
          recount(pair);
        }
      }
    }
  }

  /// Takes a pair for each lane from the top of the queue.
  GOFR_HD void recount_queued() {
    const int queued = smaller(static_cast<int>(queued_), layout_.queue_size);
    sycl::group_barrier(group_);
    if (lane_ < queued) recount(queue_[queued - 1 - lane_]);
    sycl::group_barrier(group_);
    queued_ = larger(queued - lanes_, 0);
  }

  GOFR_HD void recount(const tiling::QueuedPair& pair) {
    const tiling::Move move = tables_.recount(task_, pair);
    if (move.from == move.to) return;
    add(move.from, -1);
    add(move.to, 1);
  }

  GOFR_HD void add(int bin, int amount) {
    if constexpr (InLocal) {
      add_locally(histogram_[bin], amount);
    } else if (bin < tables_.plan.bins.count) {
      add_globally(totals_[bin], amount);
    }
  }

  sycl::sub_group group_;
  int lane_ = static_cast<int>(group_.get_local_linear_id());
  int lanes_ = static_cast<int>(group_.get_max_local_range()[0]);
  Layout layout_{lanes_};
  const tiling::Tables& tables_;
  const tiling::ReadyTask& task_;
  int atoms_ = task_.tile.size;
  tiling::TileTerms* tile_;
  tiling::LocalAtom* stage_;
  tiling::Run* runs_;
  tiling::QueuedPair* queue_;
  std::uint32_t* histogram_;
  std::uint64_t* totals_;
  /// Every lane keeps its own copy of the lists' sizes.
  std::uint32_t staged_ = 0;
  std::uint32_t queued_ = 0;
};

// NOLINTEND(*-avoid-c-arrays)

/// The kernel. Without `InLocal`, for more bins than local memory holds, pairs go straight to the
/// totals.
template <bool InLocal>
struct Sweep {
  tiling::Tables tables;
  std::uint64_t* totals;
  /// It holds the group's count of tasks, its histogram with the spare bin, and then each
  /// sub-group's share.
  sycl::local_accessor<Slot> memory;

  GOFR_HD static int histogram_slots(int bins) {
    return Layout::slots<std::uint32_t>(2 + (InLocal ? bins : 0));
  }

  GOFR_HD void operator()(sycl::nd_item<1> item) const {
    const sycl::sub_group lanes = item.get_sub_group();
    const auto own = static_cast<int>(item.get_local_id(0));
    const auto items = static_cast<int>(item.get_local_range(0));
    const int bins = InLocal ? tables.plan.bins.count : 0;
    const Layout layout(static_cast<int>(lanes.get_max_local_range()[0]));
    // The host left room for whole sub-groups of any size that the device admits to.
    const std::size_t needed = histogram_slots(bins) + items / layout.lanes * layout.size;
    if (items % layout.lanes != 0 || needed > memory.size()) {
      if (item.get_global_id(0) == 0) add_globally(totals[0], tiling::kernel_refused);
      return;
    }
    std::uint32_t& group_tasks = *reinterpret_cast<std::uint32_t*>(&memory[0]);
    std::uint32_t* histogram = &group_tasks + 1;
    Slot* share = &memory[0] + histogram_slots(bins) + lanes.get_group_linear_id() * layout.size;

    // A group adds up its histogram whenever that could wrap.
    for (bool more = true; more;) {
      for (int bin = own; bin < bins; bin += items) histogram[bin] = 0;
      if (own == 0) group_tasks = 0;
      sycl::group_barrier(item.get_group());
      for (std::uint64_t task = take_task(lanes, group_tasks); task != no_task();
           task = take_task(lanes, group_tasks)) {
        TileCounter<InLocal>(lanes, tables, task, share, histogram, totals).count();
      }
      sycl::group_barrier(item.get_group());
      for (int bin = own; bin < bins; bin += items) {
        if (histogram[bin] != 0) add_globally(totals[bin], histogram[bin]);
      }
      more = group_tasks > tables.tasks_per_histogram;
      sycl::group_barrier(item.get_group());
    }
  }

  [[nodiscard]] GOFR_HD std::uint64_t no_task() const { return tables.task_count; }

  GOFR_HD std::uint64_t take_task(sycl::sub_group lanes, std::uint32_t& group_tasks) const {
    std::uint64_t task = no_task();
    if (lanes.leader() && add_locally(group_tasks, 1) < tables.tasks_per_histogram) {
      task = smaller(add_globally(*tables.tasks_taken, 1), no_task());
    }
    return sycl::group_broadcast(lanes, task);
  }
};

}  // namespace gofr::backends::sycl
