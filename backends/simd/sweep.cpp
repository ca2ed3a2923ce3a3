// Tile and halo with vector instructions. Highway compiles this file once for each instruction set.
//
// Candidates are staged in a buffer that fits the L1 cache, and the tile meets them a row at a time
// (row-inl.hpp).
#include <algorithm>
#include <array>
#include <utility>

#include "kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sweep.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "row-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gofr::backends::simd::HWY_NAMESPACE {
namespace {

// With less room than this on the stage, its candidates are counted.
constexpr std::size_t least_room = 64;
constexpr std::size_t settle_size = 64;
// A stage increments once for each pair, again if that is unsure, and for the padding.
constexpr std::uint32_t increments_per_stage = 4 * max_tile_size * stage_size;

// Padding lies this many reaches away: candidates on one side, tile atoms on the other.
constexpr float far_away = 1e18F;

tiling::TileBox bounding_box(const tiling::Task& task, const SortedAtoms& atoms) {
  const auto position = [&](std::int32_t i) { return Vec3i{atoms.x[i], atoms.y[i], atoms.z[i]}; };
  Vec3i low = position(task.tile.first);
  Vec3i high = low;
  for (std::int32_t i = task.tile.first; i < task.tile.first + task.tile.size; ++i) {
    low = lower_corner(low, position(i));
    high = upper_corner(high, position(i));
  }
  return tiling::make_box(low, high, task.frame->brick);
}

class TileCounter {
 public:
  // The buffers are written before they are read, once per tile.
  TileCounter(const tiling::Task& task, const SortedAtoms& atoms, const Vec3f* positions,
              const Bins& bins, Tally& tally)
      : task_(task),
        atoms_(atoms),
        positions_(positions),
        bins_(bins),
        tally_(tally),
        box_(bounding_box(task, atoms)),
        bracket_(tiling::make_bracket(box_, task.frame->brick, bins)) {}

  void count() {
    load_tile();
    if (task_.counts_own_pairs()) {
      stage({task_.tile.first, task_.tile.first + task_.tile.size, box_.shift()});
      own_first_ = true;
    }
    stage_halo();
    if (stage_.size > 0) count_staged();
    if (unsure_size_ > 0) settle(tally_.bins_for(settle_size));
  }

 private:
  void load_tile() {
    tile_.size = task_.tile.size;
    for (std::size_t i = 0; i < tile_.size; ++i) {
      const std::size_t from = task_.tile.first + i;
      tile_.set(i, tiling::local_position({atoms_.x[from], atoms_.y[from], atoms_.z[from]},
                                          box_.shift(), task_.frame->brick.quantum));
      tile_.source[i] = atoms_.source[from];
    }
    tile_.pad(atoms_per_pass, -far_away);
  }

  /// Runs are found several at a time, so that their divisions, roots and loads overlap.
  void stage_halo() {
    const tiling::Halo halo = task_.halo(box_, bins_);
    std::array<tiling::Run, 32> runs;
    std::size_t found = 0;
    const auto stage_found = [&]() HWY_ATTR {
      for (const tiling::Run& run : std::span(runs).first(std::exchange(found, 0))) stage(run);
    };
    for (std::int32_t s = task_.share; s < halo.stretches(); s += task_.shares) {
      const tiling::Stretch stretch = halo.stretch(s);
      for (std::int32_t r = 0; r < stretch.runs; ++r) {
        runs[found++] = halo.run(stretch, r, atoms_.starts.data());
        if (found == runs.size()) stage_found();
      }
    }
    stage_found();
  }

  /// Appends the atoms of a run that are within range of the tile's box.
  HWY_INLINE void stage(tiling::Run run) {
    prefetch_after(run);
    while (run.first < run.last) {
      // It takes as many atoms as would fit if all were kept.
      const auto room = static_cast<std::int32_t>(stage_size - stage_.size);
      const std::int32_t last = std::min(run.last, run.first + room);
      filter({run.first, last, run.shift});
      run.first = last;
      if (stage_.size > stage_size - least_room) count_staged();
    }
  }

  /// Does the same for a run that is sure to fit.
  HWY_INLINE void filter(tiling::Run run) {
    const Floats floats;
    const Ints ints;
    const auto lanes = static_cast<std::int32_t>(hn::Lanes(floats));
    // A vector store might alias anything, so members would be loaded again after each.
    const auto quantum = hn::Set(floats, task_.frame->brick.quantum);
    const auto cutoff = hn::Set(floats, bracket_.cutoff_squared);
    const Vec3f half = box_.half;
    const Vec3<const std::int32_t*> sorted{atoms_.x.data(), atoms_.y.data(), atoms_.z.data()};
    const std::int32_t* sources = atoms_.source.data();
    std::size_t size = stage_.size;
    for (std::int32_t j = run.first; j < run.last; j += lanes) {
      const auto local = [&](const std::int32_t* from, std::int32_t shift) HWY_ATTR {
        const auto shifted = hn::Add(hn::LoadU(ints, from + j), hn::Set(ints, shift));
        return hn::Mul(hn::ConvertTo(floats, shifted), quantum);
      };
      const auto gap = [&](auto position, float side) HWY_ATTR {
        return hn::Max(hn::Sub(hn::Abs(position), hn::Set(floats, side)), hn::Zero(floats));
      };
      const auto x = local(sorted.x, run.shift.x);
      const auto y = local(sorted.y, run.shift.y);
      const auto z = local(sorted.z, run.shift.z);
      const auto gap_squared = sum_of_squares(gap(x, half.x), gap(y, half.y), gap(z, half.z));
      const std::uint32_t in_run = (1U << std::min(lanes, run.last - j)) - 1;
      const std::uint32_t keep = bits_of(floats, hn::Le(gap_squared, cutoff)) & in_run;
      const auto kept = lanes_in(keep);
      store_lanes(x, kept, &stage_.x[size]);
      store_lanes(y, kept, &stage_.y[size]);
      store_lanes(z, kept, &stage_.z[size]);
      store_lanes(hn::LoadU(ints, sources + j), kept, &stage_.source[size]);
      size += hwy::PopCount(keep);
    }
    stage_.size = size;
  }

  /// The next tile's runs reach about a tile further. There are too many for the hardware to
  /// follow.
  void prefetch_after(const tiling::Run& run) const {
    constexpr std::int32_t atoms_per_line = 16;
    for (const auto* field : {&atoms_.x, &atoms_.y, &atoms_.z, &atoms_.source}) {
      for (std::int32_t line = 1; line <= 2; ++line) {
        hwy::Prefetch(field->data() + run.last + line * atoms_per_line);
      }
    }
  }

  HWY_NOINLINE void count_staged() {
    stage_.pad(max_lanes, far_away);
    std::uint32_t* const histogram = tally_.bins_for(increments_per_stage);
    const auto set_aside = [&](std::size_t i, std::size_t j) HWY_ATTR {
      const std::size_t k = unsure_size_++;
      unsure_sources_[k] = {tile_.source[i], stage_.source[j]};
      for (const std::int32_t source : unsure_sources_[k]) hwy::Prefetch(&positions_[source]);
      unsure_apart_.set(k, stage_.position(j) - tile_.position(i));
      if (unsure_size_ == settle_size) settle(histogram);
    };
    for (std::size_t i = 0; i < tile_.size;) {
      row_.clear();
      for (; i < tile_.size && !row_.is_full(); i += atoms_per_pass) {
        row_.pack(tile_, i, stage_, own_first_, bracket_.cutoff_squared);
      }
      row_.count(bracket_, bins_.count, histogram, set_aside);
    }
    stage_.size = 0;
    own_first_ = false;
  }

  /// Counts the unsure pairs in float64. They are gathered into columns, so that the compiler can
  /// vectorise the arithmetic: in a crystal, a large share of all pairs comes this way.
  HWY_NOINLINE void settle(std::uint32_t* histogram) {
    const tiling::TiledFrame frame = *task_.frame;
    const Bins bins = bins_;
    const std::size_t size = std::exchange(unsure_size_, 0);
    AtomColumns<settle_size> a;
    AtomColumns<settle_size> b;
    for (std::size_t k = 0; k < size; ++k) {
      a.set(k, positions_[unsure_sources_[k][0]]);
      b.set(k, positions_[unsure_sources_[k][1]]);
    }
    std::array<std::int32_t, settle_size> found;
    for (std::size_t k = 0; k < size; ++k) {
      found[k] =
          tiling::settle(a.position(k), b.position(k), unsure_apart_.position(k), frame, bins);
    }
    for (std::size_t k = 0; k < size; ++k) ++histogram[found[k]];
  }

  const tiling::Task& task_;
  const SortedAtoms& atoms_;
  const Vec3f* positions_;
  const Bins& bins_;
  Tally& tally_;
  tiling::TileBox box_;
  tiling::Bracket bracket_;
  bool own_first_ = false;

  TileAtoms tile_;
  Candidates stage_;
  Row row_;
  /// Each unsure pair's atoms, and b − a as the sweep met them.
  std::array<std::array<std::int32_t, 2>, settle_size> unsure_sources_;
  AtomColumns<settle_size> unsure_apart_;
  std::size_t unsure_size_ = 0;
};

}  // namespace

void count_task(const tiling::Task& task, const SortedAtoms& atoms, const Vec3f* positions,
                const Bins& bins, Tally& tally) {
  TileCounter(task, atoms, positions, bins, tally).count();
}

std::string_view instruction_set() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace gofr::backends::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gofr::backends::simd {

HWY_EXPORT(count_task);
HWY_EXPORT(instruction_set);

void count_task(const tiling::Task& task, const SortedAtoms& atoms, const Vec3f* positions,
                const Bins& bins, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(count_task)(task, atoms, positions, bins, tally);
}

std::string_view instruction_set() {
  return HWY_DYNAMIC_DISPATCH(instruction_set)();
}

}  // namespace gofr::backends::simd
#endif
