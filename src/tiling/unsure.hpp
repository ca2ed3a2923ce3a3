// Notes unsure pairs during a pair loop, so that lanes go through float64 together after it.
#pragma once

#include "gofr/tiling/quick_binner.hpp"

namespace gofr::tiling {

/// A tile has at most this many atoms, since a candidate has one bit for each.
inline constexpr std::int32_t max_flagged_tile = 32;

/// This is all that is needed to settle a pair in float64.
struct UnsurePair {
  Vec3f apart;
  /// These are indices among the batch's positions.
  std::int32_t atom, candidate;
};

GOFR_HD UnsurePair unsure_pair(const LocalAtom& atom, const LocalAtom& candidate) {
  return {candidate.position - atom.position, atom.source, candidate.source};
}

/// An unsure pair that waits for float64: a candidate, and an atom's place in the tile.
struct QueuedPair {
  Vec3f candidate;
  std::int32_t source, atom;
};

/// Returns the flag of the first of a tile's `atoms`. Each further atom has the next lower bit.
GOFR_HD std::uint32_t first_flag(int atoms) {
  return 1U << ((atoms - 1) & (max_flagged_tile - 1));
}

/// A flag for each pair between the atoms of a tile and the `Rows` candidates that a lane holds.
template <int Rows = 1>
class UnsureFlags {
 public:
  struct Place {
    int row, atom;
  };

  /// Sets a row's flags, for a loop that makes them in its own way. The tile's last atom has the
  /// lowest bit.
  GOFR_HD void set(int row, std::uint32_t flags) { rows_[row] = flags; }

  /// Notes the next pair of a row. The tile's atoms must come in their order.
  GOFR_HD void note(int row, BinEstimate estimate) {
    rows_[row] = rows_[row] << 1U | estimate.mark >> 31U;
  }

  /// Does the same for a quick binner's `sureness`, in a loop that counts down from `first_flag`.
  GOFR_HD void note(int row, std::uint32_t flag, std::uint32_t sureness) {
#ifdef GOFR_ON_NVIDIA
    // Compilers would choose between two values, which takes an instruction more.
    if (GOFR_ON_NVIDIA) {
      asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p or.b32 %0, %0, %2; }"
          : "+r"(rows_[row])
          : "r"(sureness), "r"(flag));
      return;
    }
#endif
    if (sureness == 0) rows_[row] |= flag;
  }

  [[nodiscard]] GOFR_HD bool any() const {
    std::uint32_t all = 0;
    for (const std::uint32_t flags : rows_) all |= flags;
    return all != 0;
  }

  /// Clears one flag, and says which. There must be one, and each row must have noted `atoms`
  /// pairs.
  GOFR_HD Place take(int atoms) {
    // Indexing the rows with a variable would move them out of registers.
    std::uint32_t lowest = 0;
    int row = 0;
    for (int k = 0; k < Rows; ++k) {
      if (lowest != 0) continue;
      lowest = rows_[k] & (0 - rows_[k]);
      rows_[k] ^= lowest;
      row = k;
    }
    // A float's exponent gives the bit's place, since device compilers share no intrinsic for that.
    const int bit = static_cast<int>(bits_of(static_cast<float>(lowest)) >> 23U) - 127;
    return {row, atoms - 1 - bit};
  }

 private:
  // NOLINTNEXTLINE(*-avoid-c-arrays): nvcc cannot call std::array's members on the device.
  std::uint32_t rows_[Rows] = {};
};

}  // namespace gofr::tiling
