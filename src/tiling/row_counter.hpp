// One core's work on one task, in the shape that a CPU wants.
//
// A GPU's lane holds a candidate and meets the tile's atoms in turn, with an atomic for each. No
// compiler vectorises that. So here the loops are swapped and split: for one atom of the tile, a
// vector loop finds the bins of a row of candidates, and then a scalar loop counts them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "gofr/core/widest_vectors.hpp"
#include "gofr/tiling/tables.hpp"

namespace gofr::tiling {

/// Pairs out of range take turns at this many spare bins. At a single one, each increment would
/// wait for the last.
inline constexpr int spare_bins = 16;

/// `loop(out, size, value)` is a model's vector loop for `out[j] = value(j)`, with j below `size`.
/// With `Fused`, the processor has a multiply-add.
template <class VectorLoop, bool Fused>
class RowCounter {
 public:
  GOFR_INLINED RowCounter(const Tables& tables, const ReadyTask& task, std::uint64_t* histogram,
                          VectorLoop loop)
      : tables_(tables), task_(task), histogram_(histogram), loop_(loop) {}

  GOFR_INLINED void count() {
    const Tile tile = task_.tile;
    if (tile.size == 0) return;
    const float bin_width = 1 / bins_per_reach(tables_.plan.bins);
    for (int j = 0; j < row_size; ++j)
      furthest_[j] = 1 + static_cast<float>(j % spare_bins) * bin_width;
    if (task_.counts_own_pairs()) {
      for (; size_ < tile.size; ++size_) put(size_, tables_.locals[tile.first + size_]);
      count_row(true);
    }
    for (std::int32_t s = 0; s < task_.stretches; ++s) {
      const Stretch stretch = task_.stretch(s);
      for (std::int32_t r = 0; r < stretch.runs; ++r) {
        stage(task_.search.run(stretch, r, tables_.starts));
      }
    }
    count_row(false);
  }

 private:
  /// The widest vector has this many floats.
  static constexpr int lanes = 16;
  static constexpr int row_size = 256;

  GOFR_INLINED void put(int j, const LocalAtom& candidate) {
    x_[j] = candidate.position.x;
    y_[j] = candidate.position.y;
    z_[j] = candidate.position.z;
    sources_[j] = candidate.source;
  }

  /// Every atom is listed, and kept only if it reaches the tile: a branch would be a coin toss.
  GOFR_INLINED void stage(const Run& run) {
    const HaloFilter filter = task_.filter;
    const Vec3i shift = run.shift;
    for (std::int32_t first = run.first; first < run.last;) {
      const SortedAtom* atoms = tables_.sorted + first;
      const int size = smaller(run.last - first, row_size - size_);
      // The loop takes whole vectors, so it may go past the last sorted atom into the spares.
      loop_(found_.data(), ceil_div(size, lanes) * lanes, [=, this](int j) GOFR_INLINED {
        const LocalAtom candidate = filter.local(atoms[j], shift);
        load_x_[j] = candidate.position.x;
        load_y_[j] = candidate.position.y;
        load_z_[j] = candidate.position.z;
        // Using all four words lets compilers load whole atoms.
        load_sources_[j] = candidate.source;
        return filter.reaches(candidate) ? 1 : 0;
      });
      int kept = size_;
      for (int j = 0; j < size; ++j) {
        put(kept, {{load_x_[j], load_y_[j], load_z_[j]}, load_sources_[j]});
        kept += found_[j];
      }
      size_ = kept;
      first += size;
      if (size_ > row_size - lanes) count_row(false);
    }
  }

  GOFR_INLINED static float multiply_add(float a, float b, float c) {
    return Fused ? std::fma(a, b, c) : a * b + c;
  }

  struct Estimates {
    std::int32_t low, high;
  };

  /// Returns the bins at the two ends of the bracket, for an atom and candidate j.
  [[nodiscard]] GOFR_INLINED Estimates estimate(const Bracket& bracket, Vec3f atom, int j) const {
    const Vec3f d = Vec3f{x_[j], y_[j], z_[j]} - atom;
    const float r =
        smaller(std::sqrt(multiply_add(d.z, d.z, multiply_add(d.y, d.y, d.x * d.x))), furthest_[j]);
    return {static_cast<std::int32_t>(multiply_add(r, bracket.low_scale, bracket.low_offset)),
            static_cast<std::int32_t>(multiply_add(r, bracket.high_scale, bracket.high_offset))};
  }

  /// Counts each pair in the bin of its low estimate, and then moves the unsure ones. With `own`,
  /// the row is the tile itself, and each atom meets only those after it.
  GOFR_INLINED void count_row(bool own) {
    const LocalAtom* tile = tables_.locals + task_.tile.first;
    const int atoms = task_.tile.size;
    const int size = std::exchange(size_, 0);
    const int padded = ceil_div(size, lanes) * lanes;
    for (int j = size; j < padded; ++j) put(j, {});
    std::fill_n(unsure_.begin(), padded, 0);
    const auto spare = static_cast<float>(tables_.plan.bins.count);
    const Bracket bracket =
        task_.bracket.resolves ? task_.bracket : Bracket{0, 0, spare, spare + 1};
    std::uint64_t* const histogram = histogram_;

    for (int i = 0; i < atoms; ++i) {
      const Vec3f atom = tile[i].position;
      loop_(found_.data(), padded, [=, this](int j) GOFR_INLINED {
        const Estimates bins = estimate(bracket, atom, j);
        unsure_[j] = 2 * unsure_[j] + (bins.high - bins.low);
        return bins.low;
      });
#pragma GCC unroll 8
      for (int j = own ? i + 1 : 0; j < size; ++j) ++histogram[found_[j]];
    }

    int flagged = 0;
    for (int j = 0; j < size; ++j) {
      found_[flagged] = j;
      flagged += unsure_[j] != 0 ? 1 : 0;
    }
    for (const int j : std::span(found_).first(flagged)) {
      for (std::uint32_t flags = unsure_[j]; flags != 0; flags &= flags - 1) {
        const int i = atoms - 1 - std::countr_zero(flags);
        if (own && j <= i) continue;
        --histogram[estimate(bracket, tile[i].position, j).low];
        ++histogram[tables_.settle(task_,
                                   unsure_pair(tile[i], {{x_[j], y_[j], z_[j]}, sources_[j]}))];
      }
    }
  }

  template <class T>
  struct alignas(64) Row : std::array<T, row_size> {};

  const Tables& tables_;
  const ReadyTask& task_;
  std::uint64_t* histogram_;
  VectorLoop loop_;
  /// The candidates that reach the tile, and a bit for each of their pairs that is unsure.
  int size_ = 0;
  Row<float> x_, y_, z_;
  Row<std::int32_t> sources_;
  Row<std::uint32_t> unsure_;
  /// The atoms of a run, before they are packed.
  Row<float> load_x_, load_y_, load_z_;
  Row<std::int32_t> load_sources_;
  /// A candidate's distances are cut off here, in the middle of its spare bin.
  Row<float> furthest_;
  Row<std::int32_t> found_;
};

}  // namespace gofr::tiling
