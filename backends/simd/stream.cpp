#include "stream.hpp"

#include <array>
#include <limits>
#include <numbers>

#include "columns.hpp"
#include "gofr/core/pair_bin.hpp"
#include "gofr/tiling/brick.hpp"

namespace gofr::backends::simd {
namespace {

// A piece's positions and steps (16 KB) stay in the L1 cache while the centres take their turns.
constexpr std::size_t piece_size = 1024;

// Costs in nanoseconds on one core: of a neighbour in the sort and the sweep, of testing a pair,
// and of a pair that passes the test.
constexpr double tiled_cost = 25;
constexpr double test_cost = 0.1;
constexpr double passed_cost = 5;

/// A large cell has as many periods of steps as make r_max about this long. Few pairs then pass for
/// being a whole period apart, and few for the steps' coarseness.
constexpr double steps_in_range = 16;

/// Pairs are counted once this many have passed, which one more centre can nearly double.
constexpr std::size_t worth_counting = piece_size;
constexpr std::size_t most_passed = worth_counting + piece_size + max_lanes;

/// Each pair is its neighbour's index in the piece, plus `piece_size` times its centre's.
GOFR_FMA_CLONES void count_passed(std::span<const std::int32_t> pairs, const Vec3f* centres,
                                  const Vec3f* piece, Lattice lattice, Bins bins,
                                  std::uint32_t* histogram) {
  AtomColumns<most_passed> a;
  AtomColumns<most_passed> b;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto pair = static_cast<std::uint32_t>(pairs[k]);
    a.set(k, centres[pair / piece_size]);
    b.set(k, piece[pair % piece_size]);
  }
  std::array<std::int32_t, most_passed> found;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    found[k] = pair_bin(a.position(k), b.position(k), lattice, bins);
  }
  for (std::size_t k = 0; k < pairs.size(); ++k) ++histogram[found[k]];
}

}  // namespace

bool streams_faster(const Batch& batch, GroupPair pair, std::int32_t sharing) {
  const auto saves_time = [&](const auto& passing_in) {
    double saved = 0;
    for (std::size_t f = 0; f < batch.frames.size(); ++f) {
      const auto [few, many] =
          std::minmax({batch.range(f, pair.a).size, batch.range(f, pair.b).size});
      // Less than a piece is too little to pay for each centre's turn.
      const double streamed = std::max<double>(many, piece_size);
      saved +=
          tiled_cost * many / sharing - few * streamed * (test_cost + passing_in(f) * passed_cost);
    }
    return saved > 0;
  };
  // A box holds twice as much as the sphere in it.
  const auto if_even = [&](std::size_t f) {
    return std::min(1.0, 2 * share_in_range(batch.frames[f].cell, batch.bins.rmax));
  };
  // In a drop, far more pairs pass.
  const auto sampled = [&](std::size_t f) { return Stream(batch, f, pair).share_passing(); };
  return pair.a != pair.b && saves_time(if_even) && saves_time(sampled);
}

Stream::Stream(const Batch& batch, std::size_t frame, GroupPair pair)
    : centres_(batch.atoms(frame, pair.a)),
      neighbours_(batch.atoms(frame, pair.b)),
      lattice_(batch.frames[frame].lattice),
      bins_(batch.bins) {
  if (centres_.size() > neighbours_.size()) std::swap(centres_, neighbours_);
  // The slack covers all float64 arithmetic.
  range_ = bins_.rmax +
           tiling::make_brick(batch.frames[frame], bins_).slack * (bins_.rmax + bins_.width());
  const auto in_steps = [&](Vec3d row) {
    const double periods = std::floor(steps_in_range / (steps_per_period * length(row) * range_));
    return steps_per_period * std::max(periods, 1.0) * row;
  };
  // An open axis wraps round too. That lets more pairs pass the test, and none fewer.
  const Matrix3 reciprocal = make_lattice({lattice_.vectors, fully_periodic}).reciprocal;
  const Matrix3 rows{in_steps(reciprocal.a), in_steps(reciprocal.b), in_steps(reciprocal.c)};
  to_steps_ = {vec_cast<float>(rows.a), vec_cast<float>(rows.b), vec_cast<float>(rows.c)};
  density_ = {length(rows.a), length(rows.b), length(rows.c)};
  centre_steps_.resize(centres_.size() + max_lanes);
  largest_centre_ = find_steps(centres_, to_steps_, centre_steps_.data());
}

Vec3i Stream::prepare(std::span<const Vec3f> neighbours, Steps* steps) const {
  const double farthest =
      std::numbers::sqrt3 * std::max(largest_centre_, find_steps(neighbours, to_steps_, steps));
  const auto reach = [&](double density) {
    // Each of two atoms is off by half a step, and by a few float32 roundings of its coordinate.
    const double largest = density * farthest;
    constexpr double all = steps_per_period / 2.0;
    const bool fits = largest < most_steps / 2 && density < std::numeric_limits<float>::max();
    return static_cast<std::int32_t>(fits ? std::min(range_ * density + 1 + 0x1p-20 * largest, all)
                                          : all);
  };
  return {reach(density_.x), reach(density_.y), reach(density_.z)};
}

double Stream::share_passing() const {
  constexpr std::size_t tried_centres = 8;
  constexpr std::size_t tried_neighbours = 32;
  if (centres_.empty()) return 0;
  std::array<Vec3f, tried_neighbours> sample;
  for (std::size_t k = 0; k < sample.size(); ++k) {
    sample[k] = neighbours_[k * neighbours_.size() / sample.size()];
  }
  std::array<Steps, tried_neighbours> steps;
  const Vec3i reach = prepare(sample, steps.data());
  std::array<std::int32_t, tried_neighbours + max_lanes> listed;
  std::size_t passed = 0;
  for (std::size_t k = 0; k < tried_centres; ++k) {
    const Steps centre = centre_steps_[k * centres_.size() / tried_centres];
    passed += list_near(steps, centre, reach, 0, listed.data());
  }
  return static_cast<double>(passed) / (tried_centres * tried_neighbours);
}

std::int32_t Stream::pieces() const {
  return centres_.empty() ? 0 : static_cast<std::int32_t>(ceil_div(neighbours_.size(), piece_size));
}

void Stream::count(std::int32_t piece, Tally& tally) const {
  const std::span<const Vec3f> rest = neighbours_.subspan(piece * piece_size);
  const std::span<const Vec3f> atoms = rest.first(std::min(rest.size(), piece_size));
  std::array<Steps, piece_size> steps;
  const Vec3i reach = prepare(atoms, steps.data());
  std::array<std::int32_t, most_passed> passed;
  for (std::size_t first = 0, next = 0; first < centres_.size(); first = next) {
    // So few centres at a time that a pair's number has 32 bits.
    const std::size_t last = std::min(centres_.size(), first + piece_size);
    std::size_t size = 0;
    for (; next < last && size < worth_counting; ++next) {
      size += list_near({steps.data(), atoms.size()}, centre_steps_[next], reach,
                        static_cast<std::int32_t>((next - first) * piece_size), &passed[size]);
    }
    count_passed({passed.data(), size}, &centres_[first], atoms.data(), lattice_, bins_,
                 tally.bins_for(most_passed));
  }
}

}  // namespace gofr::backends::simd
