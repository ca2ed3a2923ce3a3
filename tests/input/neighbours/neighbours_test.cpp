#include <algorithm>

#include "gofr/core/error.hpp"
#include "gofr/core/pair_bin.hpp"
#include "gofr/input/neighbours/query.hpp"
#include "support/catch.hpp"
#include "support/systems.hpp"

namespace gofr::test {
namespace {

void require_nearest_bins(const Positions& points, const Positions& others, const Cell& cell,
                          const Bins& bins) {
  const Lattice lattice = make_lattice(cell);
  std::vector<std::int32_t> expected(points.size(), bins.count);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const Vec3f& other : others)
      expected[i] = std::min(expected[i], pair_bin(points[i], other, lattice, bins));
  }
  REQUIRE((NeighbourQuery(others, cell, bins).nearest(points) == expected));
}

/// Holds, for each point, its neighbours and their bins in ascending order.
using Lists = std::vector<std::vector<std::pair<std::int32_t, std::int32_t>>>;

Lists lists_of(const NeighbourQuery& query, const Positions& points,
               std::optional<std::int32_t> shift = {}) {
  Lists lists(points.size());
  const auto keep = [&](const Neighbours& found) {
    for (std::size_t k = 0; k < found.atoms.size(); ++k)
      lists[found.point].emplace_back(found.atoms[k], found.bins[k]);
    std::ranges::sort(lists[found.point]);
  };
  query.each(points, keep, shift);
  return lists;
}

void require_neighbours(const Positions& points, const Positions& others, const Cell& cell,
                        const Bins& bins) {
  const Lattice lattice = make_lattice(cell);
  Lists expected(points.size());
  std::vector<std::int32_t> numbers(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::int32_t j = 0; j < std::ssize(others); ++j) {
      const std::int32_t bin = pair_bin(points[i], others[j], lattice, bins);
      if (bin < bins.count) expected[i].emplace_back(j, bin);
    }
    numbers[i] = static_cast<std::int32_t>(expected[i].size());
  }
  for (const Method method : {Method::fast, Method::plain}) {
    const NeighbourQuery query(others, cell, bins, {.method = method});
    REQUIRE((lists_of(query, points) == expected));
    REQUIRE((query.count(points) == numbers));
  }
}

/// Requires of each search the answer of trying every pair, and returns how many points have a
/// neighbour.
std::ptrdiff_t require_every_pairs_answer(const Positions& points, const Positions& others,
                                          const Cell& cell, double radius) {
  const Bins range = Bins::with_count(radius, 1);
  for (const Bins& bins : {range, Bins::with_range(0.31 * radius, radius, 5000)}) {
    require_neighbours(points, others, cell, bins);
    require_nearest_bins(points, others, cell, bins);
  }
  return std::ranges::count(NeighbourQuery(others, cell, range).nearest(points), 0);
}

}  // namespace

TEST_CASE("points at the very radius are found as pair_bin finds them", "[neighbours]") {
  std::ptrdiff_t found = 0;
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Cell cell = random.cell();
    const double radius = cell.largest_rmax() * (seed % 5 == 0 ? 1 : random.between(0.001, 0.5));
    if (seed % 3 == 0) {
      for (bool& periodic : cell.periodic) periodic = random.whole(0, 1) == 0;
    }
    const Positions others =
        random.gas(cell, seed % 5 == 0 ? 1 : random.whole(1, 60), seed % 4 * 9);
    Positions points = random.gas(cell, 700, seed % 2);
    for (std::size_t i = 0; i < 600; ++i) {
      const Vec3d centre = vec_cast<double>(others[i % others.size()]);
      points.push_back(vec_cast<float>(centre + radius * random.direction()));
    }
    found += require_every_pairs_answer(points, others, cell, radius);
  }
  CHECK(found > 60 * 250);
  CHECK(found < 60 * 1000);
}

TEST_CASE("neighbours are found in crowded boxes", "[neighbours]") {
  Random random(1);
  const Cell cell = Cell::from_lengths_and_angles({40, 40, 40}, {60, 60, 90});
  const std::ptrdiff_t found =
      require_every_pairs_answer(random.gas(cell, 1500), random.gas(cube(14), 1500), cell, 7);
  CHECK((found > 300 && found < 1200));
}

TEST_CASE("neighbours are found in drops in a vast cell", "[neighbours]") {
  for (int seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Frame frame = random_drops(seed);
    frame.groups[0].resize(std::min<std::size_t>(frame.groups[0].size(), 300));
    CHECK(require_every_pairs_answer(frame.groups[0], frame.groups[1], frame.cell, 1.5) > 0);
  }
}

TEST_CASE("the nearest is found where many are as near, and on the bins' edges", "[neighbours]") {
  require_nearest_bins(cubic_lattice(40, 0.5F), cubic_lattice(4, 2, {3, 3, 3}), cube(20),
                       Bins::with_count(10, 20));
  require_nearest_bins(Positions(500, {1, 2, 3}), Positions(100, {1, 2, 5}), cube(20),
                       Bins::with_count(10, 20));
}

TEST_CASE("nothing is no neighbour", "[neighbours]") {
  CHECK(require_every_pairs_answer({{1, 1, 1}}, {}, cube(10), 2) == 0);
  CHECK(require_every_pairs_answer({}, {{1, 1, 1}}, cube(10), 2) == 0);
}

TEST_CASE("a pair at half the cell has one minimum image", "[neighbours]") {
  const Positions lattice = cubic_lattice(4, 2.5F);
  require_every_pairs_answer(lattice, lattice, cube(10), 5 * (1 + 0x1p-23));
}

TEST_CASE("every image is found, and a set's own pairs at one of their ends", "[neighbours]") {
  for (int seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Cell cell = seed == 0 ? cube(10) : random.cell();
    Positions atoms = seed == 0 ? cubic_lattice(4, 2.5F) : random.gas(cell, 40, seed % 3);
    atoms.push_back(atoms.front());
    const Bins bins =
        Bins::with_count(cell.largest_rmax() * (seed == 0 ? 3 : random.between(0.5, 4)), 60);
    const NeighbourQuery fast(atoms, cell, bins, {Images::all});
    const NeighbourQuery plain(atoms, cell, bins, {Images::all, Method::plain});
    const Lists both_ends = lists_of(fast, atoms);
    const Lists one_end = lists_of(fast, atoms, 0);
    REQUIRE((both_ends == lists_of(plain, atoms)));
    REQUIRE((one_end == lists_of(plain, atoms, 0)));
    std::size_t ordered = 0;
    std::size_t unordered = 0;
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      ordered += both_ends[i].size() - 1;
      unordered += one_end[i].size();
    }
    REQUIRE(ordered == 2 * unordered);
  }
}

TEST_CASE("a long query can be stopped", "[neighbours]") {
  const Positions atoms = Random(1).gas(cube(10), 20'000);
  const NeighbourQuery query(atoms, cube(10), Bins::with_count(5, 1),
                             {.stopped = [] { return true; }});
  CHECK_THROWS_AS(query.count(atoms), Stopped);
}

}  // namespace gofr::test
