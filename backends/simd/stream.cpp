#include "stream.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "gofr/core/pair_bin.hpp"
#include "gofr/tiling/brick.hpp"

namespace gofr::backends::simd {
namespace {

/// Differences of these wrap round just as the cell does.
using Steps = Vec3<std::uint16_t>;
constexpr double steps_per_cell = 0x1p16;

// A piece's positions and steps (19 KB) stay in the L1 cache while the centres take their turns.
constexpr std::size_t piece_size = 1024;

// Costs in nanoseconds on one core: of a neighbour in the sort and the sweep, of testing a pair,
// and of a pair that passes the test.
constexpr double tiled_cost = 25;
constexpr double test_cost = 0.3;
constexpr double passed_cost = 8;

struct PieceSteps {
  alignas(64) std::array<std::uint16_t, piece_size> x, y, z;
};

/// Those of a piece's neighbours that passed the test.
struct Passed {
  std::array<float, piece_size> x, y, z;
  std::size_t size;
};

/// To the nearest step. The sum is a whole number, whose low bits are those of the coordinate.
GOFR_HD Steps steps_of(Vec3f position, const Matrix3& to_steps) {
  const auto low_bits = [](double steps) {
    return static_cast<std::uint16_t>(std::bit_cast<std::uint64_t>(steps + 0x1.8p52));
  };
  const Vec3d steps = to_steps * vec_cast<double>(position);
  return {low_bits(steps.x), low_bits(steps.y), low_bits(steps.z)};
}

GOFR_FMA_CLONES void find_steps(std::span<const Vec3f> atoms, Matrix3 to_steps, PieceSteps& out) {
  for (std::size_t j = 0; j < atoms.size(); ++j) {
    const Steps steps = steps_of(atoms[j], to_steps);
    out.x[j] = steps.x;
    out.y[j] = steps.y;
    out.z[j] = steps.z;
  }
}

GOFR_FMA_CLONES void test(Steps centre, Steps reach, std::span<const Vec3f> atoms,
                          const PieceSteps& steps, Passed& passed) {
  const auto within = [](std::uint16_t a, std::uint16_t b, std::uint16_t most) {
    const auto width = static_cast<std::uint16_t>(std::min(2 * most, 0xFFFF));
    return static_cast<std::uint8_t>(static_cast<std::uint16_t>(b - a + most) <= width);
  };
  std::array<std::uint8_t, piece_size> flags{};
  for (std::size_t j = 0; j < atoms.size(); ++j) {
    flags[j] = within(centre.x, steps.x[j], reach.x) & within(centre.y, steps.y[j], reach.y) &
               within(centre.z, steps.z[j], reach.z);
  }
  std::size_t size = 0;
  for (std::size_t first = 0; first < atoms.size(); first += 64) {
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < 64; k += 8) {
      // The product gathers eight flags of a byte each into its top byte.
      static_assert(std::endian::native == std::endian::little);
      std::uint64_t eight = 0;
      std::memcpy(&eight, &flags[first + k], sizeof eight);
      bits |= (eight * 0x0102040810204080 >> 56U) << k;
    }
    for (; bits != 0; bits &= bits - 1, ++size) {
      const Vec3f atom = atoms[first + std::countr_zero(bits)];
      passed.x[size] = atom.x;
      passed.y[size] = atom.y;
      passed.z[size] = atom.z;
    }
  }
  passed.size = size;
}

GOFR_FMA_CLONES void count_passed(Vec3f centre, const Passed& passed, Lattice lattice, Bins bins,
                                  std::uint32_t* histogram) {
  std::array<std::int32_t, piece_size> found;
  for (std::size_t k = 0; k < passed.size; ++k) {
    found[k] = pair_bin(centre, {passed.x[k], passed.y[k], passed.z[k]}, lattice, bins);
  }
  for (std::size_t k = 0; k < passed.size; ++k) ++histogram[found[k]];
}

}  // namespace

bool streams_faster(const Batch& batch, GroupPair pair, std::int32_t sharing) {
  if (pair.a == pair.b) return false;
  double saved = 0;
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    const auto [few, many] =
        std::minmax({batch.range(f, pair.a).size, batch.range(f, pair.b).size});
    // A box holds twice as much as the sphere in it.
    const double passing = std::min(1.0, 2 * share_in_range(batch.frames[f].cell, batch.bins.rmax));
    // Less than a piece is too little to pay for each centre's turn.
    const double streamed = std::max<double>(many, piece_size);
    saved += tiled_cost * many / sharing - few * streamed * (test_cost + passing * passed_cost);
  }
  return saved > 0;
}

Stream::Stream(const Batch& batch, std::size_t frame, GroupPair pair)
    : centres_(batch.atoms(frame, pair.a)),
      neighbours_(batch.atoms(frame, pair.b)),
      lattice_(batch.frames[frame].lattice),
      bins_(batch.bins) {
  if (centres_.size() > neighbours_.size()) std::swap(centres_, neighbours_);
  // An open axis wraps round too. That lets more pairs pass the test, and none fewer.
  const auto [a, b, c] = make_lattice({lattice_.vectors, fully_periodic}).reciprocal;
  to_steps_ = {steps_per_cell * a, steps_per_cell * b, steps_per_cell * c};
  // The slack covers all float64 arithmetic, and the last step the rounding of the two atoms.
  const double range = bins_.rmax + tiling::make_brick(batch.frames[frame], bins_).slack *
                                        (bins_.rmax + bins_.width());
  const auto reach = [&](Vec3d row) {
    return static_cast<std::uint16_t>(
        std::min(std::ceil(length(row) * range) + 1, steps_per_cell / 2));
  };
  reach_ = {reach(to_steps_.a), reach(to_steps_.b), reach(to_steps_.c)};
}

std::int32_t Stream::pieces() const {
  return centres_.empty() ? 0 : static_cast<std::int32_t>(ceil_div(neighbours_.size(), piece_size));
}

void Stream::count(std::int32_t piece, Tally& tally) const {
  const std::span<const Vec3f> rest = neighbours_.subspan(piece * piece_size);
  const std::span<const Vec3f> atoms = rest.first(std::min(rest.size(), piece_size));
  PieceSteps steps;
  find_steps(atoms, to_steps_, steps);
  Passed passed;
  for (const Vec3f centre : centres_) {
    test(steps_of(centre, to_steps_), reach_, atoms, steps, passed);
    count_passed(centre, passed, lattice_, bins_, tally.bins_for(piece_size));
  }
}

}  // namespace gofr::backends::simd
