// The simd backend: oneTBB shares out the work, and each thread counts into its own histogram.
#include "gofr/core/backend.hpp"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "gofr/core/profile_range.hpp"
#include "kernels.hpp"
#include "stream.hpp"

namespace gofr::backends::simd {
namespace {

using Tallies = tbb::enumerable_thread_specific<Tally>;

std::span<std::uint64_t> row_of(std::span<std::uint64_t> counts, std::size_t pair,
                                const Bins& bins) {
  return counts.subspan(pair * bins.count, bins.count);
}

int cores() {
  return tbb::this_task_arena::max_concurrency();
}

std::string describe(std::string_view instructions) {
  return fmt::format("{}, {}, {} thread{}", host_name(), instructions, cores(),
                     cores() == 1 ? "" : "s");
}

class OnAllCores : public Backend {
 public:
  [[nodiscard]] int threads() const final { return cores(); }
};

class Naive final : public OnAllCores {
 public:
  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    Tallies tallies;
    for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
      const GroupPair pair = batch.pairs[p];
      tbb::parallel_for(std::size_t{0}, batch.frames.size(), [&](std::size_t frame) {
        tbb::parallel_for(0, batch.range(frame, pair.a).size, [&](std::int32_t i) {
          if (!batch.part.owns(i)) return;
          Tally& tally = tallies.local();
          tally.aim(row_of(counts, p, batch.bins));
          count_row(batch, frame, pair, i, tally);
        });
      });
    }
    for (Tally& tally : tallies) tally.finish();
  }

  [[nodiscard]] std::string device() const override { return describe("scalar"); }
  [[nodiscard]] double rough_rate() const override { return 1e8 * cores(); }
};

class Tiled final : public OnAllCores {
 public:
  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    const std::vector<PairTile> tiles = tiles_of(batch);
    Tallies tallies;
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t t) {
      Tally& tally = tallies.local();
      tally.aim(row_of(counts, tiles[t].histogram, batch.bins));
      count_tile(batch, tiles[t], tally);
    });
    for (Tally& tally : tallies) tally.finish();
  }

  [[nodiscard]] std::string device() const override { return describe("the compiler's vectors"); }
  [[nodiscard]] double rough_rate() const override { return 3e8 * cores(); }
};

class Tuned final : public OnAllCores {
 public:
  void reserve(const Batch& batch) override {
    make_plan(batch);
    atoms_.reserve(plan_);
  }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    make_plan(batch);
    Tallies tallies;
    for (const std::size_t p : streamed_) {
      stream(batch, batch.pairs[p], row_of(counts, p, batch.bins), tallies);
    }
    if (plan_.tasks() > 0) sweep(batch, counts, tallies);
    for (Tally& tally : tallies) tally.finish();
  }

  [[nodiscard]] std::string device() const override { return describe(instruction_set()); }
  [[nodiscard]] double rough_rate() const override { return 8e8 * cores(); }

 private:
  static tiling::Tuning tuning(const Batch& batch) {
    const double neighbours = tiling::typical_neighbours(batch);
    const std::int32_t short_range_tile = neighbours < 150 ? 24 : 32;
    return {.tile_size = neighbours < 2'000 ? short_range_tile : max_tile_size,
            .tasks = 16L * cores()};
  }

  /// Sets aside the group pairs that need no sort, and plans the others.
  void make_plan(Batch batch) {
    streamed_.clear();
    swept_.clear();
    std::vector<GroupPair> pairs;
    const std::vector<std::int32_t> meetings = batch.pairs_by_group();
    for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
      const auto [a, b] = batch.pairs[p];
      const bool streams = streams_faster(batch, {a, b}, std::max(meetings[a], meetings[b]));
      (streams ? streamed_ : swept_).push_back(p);
      if (!streams) pairs.push_back(batch.pairs[p]);
    }
    batch.pairs = pairs;
    plan_.make(batch, tuning(batch));
  }

  static void stream(const Batch& batch, GroupPair pair, std::span<std::uint64_t> row,
                     Tallies& tallies) {
    const ProfileRange range("Sweep");
    tbb::parallel_for(std::size_t{0}, batch.frames.size(), [&](std::size_t frame) {
      const Stream stream(batch, frame, pair);
      tbb::parallel_for(0, stream.pieces(), [&](std::int32_t piece) {
        if (!batch.part.owns(piece)) return;
        Tally& tally = tallies.local();
        tally.aim(row);
        stream.count(piece, tally);
      });
    });
  }

  void sweep(const Batch& batch, std::span<std::uint64_t> counts, Tallies& tallies) {
    if (!batch.continues) {
      const ProfileRange range("Sort");
      atoms_.sort(plan_);
    }
    const ProfileRange range("Sweep");
    const tiling::PlanView plan = plan_.view();
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, plan_.tasks()), [&](const auto& tasks) {
      Tally& tally = tallies.local();
      for (std::int64_t t = tasks.begin(); t < tasks.end(); ++t) {
        const tiling::Task task = plan.task(t, atoms_.starts.data());
        if (task.tile.size == 0) continue;
        tally.aim(row_of(counts, swept_[task.pair], batch.bins));
        count_task(task, atoms_, plan_.positions().data(), batch.bins, tally);
      }
    });
  }

  /// These are indices among the batch's group pairs. The plan holds the swept ones, in this order.
  std::vector<std::size_t> streamed_, swept_;
  tiling::Plan plan_;
  SortedAtoms atoms_;
};

}  // namespace

BackendEntry entry() {
  return {.name = "simd",
          .summary = "vector instructions on all cores",
          .offloads = false,
          .workers = 2,
          .devices = [] { return std::vector{describe(instruction_set())}; },
          .create = [](const BackendOptions& options) -> std::unique_ptr<Backend> {
            require_host("simd", options);
            if (options.kernel == Kernel::naive) return std::make_unique<Naive>();
            if (options.kernel == Kernel::tiled) return std::make_unique<Tiled>();
            return std::make_unique<Tuned>();
          }};
}

}  // namespace gofr::backends::simd
