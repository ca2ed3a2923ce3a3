#include "gofr/tiling/brick.hpp"

#include "support/catch.hpp"
#include "tiling/scenes.hpp"

namespace gofr::test {

using namespace tiling;

TEST_CASE("every atom lands in the brick, and 32 bits hold every displacement", "[tiling]") {
  for (int seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Scene scene = random_scene(seed, 40);
    const Brick brick = scene.brick();
    int exponent = 0;
    CHECK(std::frexp(brick.quantum, &exponent) == 0.5F);
    const double quanta = std::max({brick.size.x, brick.size.y, brick.size.z}) + 1 / brick.quantum;
    CHECK(quanta <= 0x1p30 * (1 + 1e-7));
    CHECK(quanta >= 0x1p29 * (1 - 1e-7));

    // The size is rounded to float32, and a far atom's place in float64.
    const double leeway = brick.slack / brick.quantum;
    const Vec3d room = (1 + 0x1p-24) * vec_cast<double>(brick.size);
    double outside = 0;
    for (const Vec3f atom : scene.batch().atoms(0, 0)) {
      const Vec3d q = vec_cast<double>(quantise(atom, brick));
      outside = std::max({outside, -q.x, -q.y, -q.z, q.x - room.x, q.y - room.y, q.z - room.z});
    }
    CHECK(outside <= leeway);
  }
}

TEST_CASE("the brick turns the cell without bending it, and keeps its lattice", "[tiling]") {
  for (int seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Scene scene = random_scene(seed, 2);
    const Brick brick = scene.brick();
    const Cell cell = scene.batch().frames[0].cell;
    CHECK(brick.periodic_axes == std::ranges::count(cell.periodic, true));

    const Vec3d any = Random(seed).direction();
    CHECK(length(brick.rotation * any) * brick.quantum * scene.reach() == near(1));
    const std::array vectors{cell.vectors.a, cell.vectors.b, cell.vectors.c};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!cell.periodic[axis]) continue;
      const Vec3d rest = without_periods(brick.rotation * vectors[axis], brick.periods);
      CHECK(length(rest) < 1e-3);
    }
    const auto [a, b, c] = brick.periods;
    if (brick.periodic_axes == 3) {
      const double unit = brick.quantum * scene.reach();
      CHECK(a.x * b.y * c.z * unit * unit * unit == near(cell.volume(), 1e-9));
    }
    // The halo counts on the least skew: it looks only three periods away.
    CHECK(std::max(std::abs(b.x), std::abs(c.x)) <= 0.5 * a.x + 1e-3);
    CHECK(std::abs(c.y) <= 0.5 * b.y + 1e-3);
  }
}

TEST_CASE("a displacement in quanta is within the slack of the nearest image", "[tiling]") {
  double worst = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const Scene scene = random_scene(seed, 40);
    const Brick brick = scene.brick();
    const Matrix3 steps{vec_cast<double>(brick.step_a), vec_cast<double>(brick.step_b),
                        vec_cast<double>(brick.step_c)};
    const std::span<const Vec3f> atoms = scene.batch().atoms(0, 0);
    for (const Vec3f a : atoms) {
      for (const Vec3f b : atoms) {
        const Vec3d nearest = nearest_image(a, b, scene.batch().frames[0].lattice);
        if (length(nearest) > scene.reach()) continue;
        const Vec3d apart = vec_cast<double>(quantise(b, brick) - quantise(a, brick));
        const Vec3d error = without_periods(apart - brick.rotation * nearest, steps);
        worst = std::max(worst, length(error) * brick.quantum / brick.slack);
      }
    }
  }
  CHECK(worst <= 1);
  CHECK(worst > 0.3);
}

TEST_CASE("a range that is a hair past half the cell shows as overshoot", "[tiling]") {
  const auto brick_for = [](double rmax) {
    const Cell cell = Cell::orthorhombic(30, 20, 40);
    return make_brick({cell, make_lattice(cell)}, Bins::with_count(rmax, 2));
  };
  CHECK(brick_for(8).overshoot == 0);
  CHECK(brick_for(8).half_period == near(1, 1e-6));
  CHECK(brick_for(10).overshoot == 0);
  CHECK(brick_for(10.000001).overshoot * 12.5e6 == near(1, 1e-5));
}

}  // namespace gofr::test
