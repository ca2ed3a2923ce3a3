#include "gofr/tiling/precision.hpp"

#include "gofr/tiling/halo_filter.hpp"
#include "support/catch.hpp"
#include "support/systems.hpp"

namespace gofr::test {
namespace {

using namespace tiling;
using Exact = long double;

/// An atom of a tile and a candidate, at a distance that is on a bin's edge or very near it.
struct EdgePair {
  Bins bins;
  Brick brick;
  TileBox box;
  Bracket bracket;
  /// Relative to the tile's centre, as kernels have them.
  Vec3f a, b;
  /// In bins: the least and the most that the true distance can be, given the slack.
  Exact least, most;

  /// Whether it is right to count the pair in `bin` without asking `pair_bin`.
  [[nodiscard]] bool surely_in(Exact bin) const {
    return std::max(least, Exact{0}) >= bin && (most < bin + 1 || bin >= bins.count);
  }
};

/// One case in four has a slack. Tiles go from points to eight reaches.
EdgePair edge_pair(Random& random, bool with_offset) {
  EdgePair pair{};
  const int count = std::array{2, 7, 127, 128, 2000, 4097, 65'535, 200'000}[random.whole(0, 7)];
  const double offset = std::array{1e-9, 1 - 1e-9, random.between(0, 1)}[random.whole(0, 2)];
  pair.bins = {1, count, 0, with_offset ? offset : 0};
  const Exact per_reach = count + 0.5L - pair.bins.offset;

  const double extent = std::array{0.0, 0.002, 0.3, 8.0}[random.whole(0, 3)] * random.between(0, 1);
  Brick& brick = pair.brick;
  brick.quantum = extent > 1 ? 0x1p-27F : 0x1p-29F;
  brick.slack = random.whole(0, 3) == 0 ? static_cast<float>(random.between(0, 1e-6)) : 0;
  const Vec3i corner = vec_cast<std::int32_t>(extent / brick.quantum * random.direction());
  pair.box = make_box(lower_corner(corner, -1 * corner), upper_corner(corner, -1 * corner), brick);
  pair.bracket = make_bracket(pair.box, brick, pair.bins);

  // Along an axis or along the corner, the roundings of the coordinates can all add up.
  const Vec3d outwards = vec_cast<double>(corner) + Vec3d{1, 0, 0};
  const Vec3d direction = std::array{random.direction(), Vec3d{1, 0, 0},
                                     1 / length(outwards) * outwards}[random.whole(0, 2)];
  // Just above a power of two, as the middle edge often is, a rounding is at its largest.
  const std::array edges{random.whole(0, count), random.whole(0, 2), count / 2 + 1, count};
  const int edge = edges[random.whole(0, 3)];
  const auto on_edge = static_cast<double>((edge - pair.bins.offset) / per_reach);
  const double miss = random.whole(0, 1) * random.between(-2e-6, 2e-6) * (on_edge + extent / 4);
  const Vec3i apart = vec_cast<std::int32_t>((on_edge + miss) / brick.quantum * direction);
  pair.a = local_position(corner, pair.box.shift(), brick.quantum);
  pair.b = local_position(corner + apart, pair.box.shift(), brick.quantum);

  const Vec3<Exact> d = vec_cast<Exact>(apart);
  const Exact r = std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z) * brick.quantum;
  pair.least = (r - brick.slack) * per_reach + pair.bins.offset;
  pair.most = (r + brick.slack) * per_reach + pair.bins.offset;
  return pair;
}

/// The floats within one ulp of the root, either of which a GPU may give.
std::array<float, 2> roots_of(float square) {
  const float nearest = std::sqrt(square);
  const double excess = double{nearest} * nearest - square;
  return {nearest, excess == 0 ? nearest : std::nextafter(nearest, excess > 0 ? 0.0F : 1e9F)};
}

/// Calls `visit(pair, r)` with each distance that some kernel could compute from differences.
template <class Visit>
void for_each_distance(bool with_offset, const Visit& visit) {
  Random random(1);
  for (int i = 0; i < 300'000; ++i) {
    const EdgePair pair = edge_pair(random, with_offset);
    for (const float square : {squared(pair.b - pair.a), fused_squared(pair.b - pair.a)}) {
      for (const float r : roots_of(square)) visit(pair, r);
    }
  }
}

/// How much of the way from the middle of two estimates to either one the truth may lie.
Exact share_used(const EdgePair& pair, Exact low, Exact high) {
  const Exact middle = (low + high) / 2;
  return high == low ? 0 : std::max(pair.most - middle, middle - pair.least) / (high - middle);
}

bool is_unsure(BinEstimate estimate) {
  return estimate.mark >> 31U != 0;
}

}  // namespace

TEST_CASE("the true distance lies inside the bracket", "[tiling]") {
  const bool with_offset = GENERATE(false, true);
  Exact worst = 0;
  for_each_distance(with_offset, [&](const EdgePair& pair, float r) {
    const Bracket& bracket = pair.bracket;
    worst = std::max({worst, share_used(pair, bracket.low(r), bracket.high(r)),
                      share_used(pair, std::fma(r, bracket.low_scale, bracket.low_offset),
                                 std::fma(r, bracket.high_scale, bracket.high_offset))});
  });
  CAPTURE(with_offset);
  CHECK(worst < 1);
  CHECK(worst > 0.6);
}

TEST_CASE("the cutoff keeps every pair and every candidate that may be in range", "[tiling]") {
  int in_range = 0;
  int dropped = 0;
  for_each_distance(GENERATE(false, true), [&](const EdgePair& pair, float /*r*/) {
    if (pair.least >= pair.bins.count) return;
    ++in_range;
    const float largest = std::max(squared(pair.b - pair.a), fused_squared(pair.b - pair.a));
    const HaloFilter filter{pair.box.half, pair.brick.quantum, pair.bracket.cutoff_squared};
    dropped += largest > pair.bracket.cutoff_squared || !filter.reaches({pair.b, 0}) ? 1 : 0;
  });
  CHECK(in_range > 200'000);
  CHECK(dropped == 0);
}

TEST_CASE("the bracket leaves room for rounding to nearest half a bin lower", "[tiling]") {
  int sure = 0;
  int wrong = 0;
  for_each_distance(GENERATE(false, true), [&](const EdgePair& pair, float r) {
    // As the simd backend does it, where the processor has no fused multiply-add.
    const Bracket& bracket = pair.bracket;
    const float low = std::rint(r * bracket.low_scale + (bracket.low_offset - 0.5F));
    const float high = std::rint(r * bracket.high_scale + (bracket.high_offset - 0.5F));
    if (!bracket.resolves || low != high) return;
    ++sure;
    wrong += low >= 0 && pair.surely_in(low) ? 0 : 1;
  });
  CHECK(sure > 20'000);
  CHECK(wrong == 0);
}

TEST_CASE("the expanded form stays within its own bound", "[tiling]") {
  Random random(2);
  Exact worst = 0;
  for (int i = 0; i < 200'000; ++i) {
    const EdgePair pair = edge_pair(random, false);
    const float gap = std::max(std::sqrt(fused_squared(pair.b)) - pair.box.radius, 0.0F);
    const float relative = expanded_form_error(1 / gap, pair.box.radius, pair.brick.slack);
    // The GPU's limit, of 0.005 bins at r_max, allows no more than this even with a single bin.
    if (!(relative < 0.005F)) continue;
    const float square = without_b_squared(terms_of(pair.a), pair.b) + fused_squared(pair.b);
    const float scale = bins_per_reach(pair.bins);
    for (const float r : roots_of(square)) {
      worst = std::max(
          worst, share_used(pair, r * (scale - scale * relative), r * (scale + scale * relative)));
    }
  }
  CHECK(worst < 1);
  CHECK(worst > 0.5);
}

TEST_CASE("a estimate that is sure names the true bin", "[tiling]") {
  int sure = 0;
  int wrong = 0;
  for_each_distance(GENERATE(false, true), [&](const EdgePair& pair, float r) {
    const BinEstimate estimate = FixedPointBinner(pair.bracket, pair.bins).read(r);
    const bool right = is_unsure(estimate) ? estimate.bin == pair.bins.count
                                           : pair.bracket.resolves && pair.surely_in(estimate.bin);
    sure += is_unsure(estimate) ? 0 : 1;
    wrong += right ? 0 : 1;
  });
  CHECK(sure > 10'000);
  CHECK(wrong == 0);
}

TEST_CASE("the binner is unsure wherever the bracket is, and hardly anywhere else", "[tiling]") {
  const bool with_offset = GENERATE(false, true);
  int sure = 0;
  int too_bold = 0;
  int too_shy = 0;
  for_each_distance(with_offset, [&](const EdgePair& pair, float r) {
    const Bracket& bracket = pair.bracket;
    if (!bracket.resolves || r > 1) return;
    const BinEstimate estimate = FixedPointBinner(bracket, pair.bins).read(r);
    // The binner takes the high end from a rounded product, and the width that it has at one reach.
    const Exact product = r * bracket.high_scale;
    const Exact high = product + bracket.high_offset;
    const Exact low = product - (bracket.high_scale - bracket.low_scale) + bracket.low_offset;
    if (is_unsure(estimate)) {
      const Exact ulp = std::exp2(std::ilogb(pair.bins.count) + 1 - 23);
      too_shy += std::floor(low - 3 * ulp) == std::floor(high + 3 * ulp) ? 1 : 0;
    } else {
      ++sure;
      too_bold += std::floor(low) == estimate.bin && std::floor(high) == estimate.bin ? 0 : 1;
    }
  });
  CAPTURE(with_offset);
  CHECK(sure > 10'000);
  CHECK(too_bold == 0);
  CHECK(too_shy == 0);
}

TEST_CASE("a place that is sure for the quick binner names the true bin", "[tiling]") {
  const bool with_offset = GENERATE(false, true);
  Random random(3);
  int sure = 0;
  int wrong = 0;
  for (int i = 0; i < 300'000; ++i) {
    const EdgePair pair = edge_pair(random, with_offset);
    const QuickBinner binner(pair.box, pair.brick, pair.bins);
    const std::uint32_t place = binner.place(terms_of(pair.a), pair.b, fused_squared(pair.b));
    const bool is_sure = binner.sureness(place) != 0;
    sure += is_sure ? 1 : 0;
    wrong += binner.bin(place) > pair.bins.count || (is_sure && !pair.surely_in(binner.bin(place)));
  }
  CAPTURE(with_offset);
  CHECK(sure > 5'000);
  CHECK(wrong == 0);
}

TEST_CASE("a far pair is surely in the spare bin, unless no bin can be told", "[tiling]") {
  const int count = GENERATE(2, 127, 128, 200'000, 240'000);
  const Bins bins{1, count, 0, GENERATE(0.0, 0.3, 0.999)};
  const Bracket bracket = make_bracket({}, {}, bins);
  CAPTURE(count, bins.offset);
  CHECK(bracket.resolves == (count <= 200'000));
  for (const float distance : {1.0F, 1.5F, 1e18F}) {
    const BinEstimate estimate = FixedPointBinner(bracket, bins).read(distance);
    CHECK(estimate.bin == count);
    CHECK(is_unsure(estimate) != bracket.resolves);
  }
}

}  // namespace gofr::test
