#include "backends/properties.hpp"

#include <algorithm>

#include "support/catch.hpp"

namespace gofr::test {

Counts require_exact(DevicePool& pool, const Bins& bins, const std::vector<Frame>& frames,
                     const std::vector<GroupPair>& pairs) {
  const BatchBuffer batch = make_batch(bins, frames, pairs);
  Counts counts = count_with(pool, batch.view());
  REQUIRE_NOTHROW(require_equal(counts, naive_counts(batch.view()), bins, pool.backend()));
  return counts;
}

void check_random_systems(DevicePool& pool, int seeds) {
  std::uint64_t pairs = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<Frame> frames(random.whole(1, 3));
    double rmax = 20;
    for (Frame& frame : frames) {
      frame.cell = random.cell();
      if (seed % 3 == 0) {
        for (bool& periodic : frame.cell.periodic) periodic = random.whole(0, 1) == 1;
      }
      rmax = std::min(rmax, frame.cell.largest_rmax());
      const int images = seed % 2 == 0 ? 0 : random.whole(1, seed % 3 == 0 ? 1 : 50);
      for (const int most : {900, 200, 3}) {
        frame.groups.push_back(random.gas(frame.cell, random.whole(0, most), images));
      }
    }
    if (seed % 4 == 0) rmax *= random.between(0.1, 1);
    const double rmin = seed % 7 < 2 ? rmax * random.between(0, 0.7) : 0;
    const Bins bins = Bins::with_range(rmin, rmax, random.whole(1, seed % 5 == 0 ? 3 : 3000));
    pairs += total(require_exact(pool, bins, frames, {{0, 0}, {0, 1}, {2, 0}, {1, 1}, {2, 2}}));
  }
  CHECK(pairs > 5'000ULL * seeds);
}

void check_drops(DevicePool& pool) {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    const Bins bins = Bins::with_count(2 + seed % 5, 100);
    CHECK(total(require_exact(pool, bins, {random_drops(seed)}, {{0, 0}, {0, 1}})) > 10'000);
  }
}

void check_partials(DevicePool& pool) {
  for (int seed = 0; seed < 16; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int species = std::array{2, 3, 7, 19}[seed % 4];
    std::vector<Frame> frames(2, seed < 14 ? Frame{random.cell()} : random_drops(seed));
    for (Frame& frame : frames) {
      // Some species are missing, and which of two is the larger differs between the frames.
      while (std::ssize(frame.groups) < species) {
        frame.groups.push_back(
            random.gas(frame.cell, std::max(0, random.whole(-30, 1500 / species))));
      }
    }
    std::vector<GroupPair> pairs;
    for (int a = 0; a < species; ++a) {
      for (int b = a; b < species; ++b)
        pairs.push_back(b % 2 == 0 ? GroupPair{a, b} : GroupPair{b, a});
    }
    const double rmax = std::min(6.0, frames[0].cell.largest_rmax());
    const Bins bins = Bins::with_range(seed % 5 == 0 ? 0.77 : 0, rmax, seed % 3 == 0 ? 900 : 40);
    CHECK(total(require_exact(pool, bins, frames, pairs)) > 1000);
  }
}

void check_few_centres(DevicePool& pool) {
  for (int seed = 0; seed < 36; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Cell cell = random.cell();
    const double rmax = cell.largest_rmax() * (seed % 4 == 0 ? 1 : random.between(0.01, 0.6));
    if (seed % 3 == 0) {
      for (bool& periodic : cell.periodic) periodic = random.whole(0, 1) == 0;
    }
    const Positions centres = random.gas(cell, random.whole(1, seed % 4 == 0 ? 2 : 6), seed % 2);
    const int cells_away = seed % 5 != 0 ? 0 : seed % 2 == 0 ? 1000 : 30'000;
    Positions neighbours = random.gas(cell, random.whole(900, 3000), cells_away);
    // At r_max straight across a face, a pair's fractional coordinates are as far apart as can be.
    const Matrix3 normals = make_lattice({cell.vectors}).reciprocal;
    for (const Vec3f centre : centres) {
      for (const Vec3d normal : {normals.a, normals.b, normals.c}) {
        for (const double share : {-1.0, -0.999'99, 0.999'99, 1.0}) {
          const Vec3d apart = share * rmax / length(normal) * normal;
          neighbours.push_back(vec_cast<float>(vec_cast<double>(centre) + apart));
        }
      }
    }
    const std::vector<Frame> frames{{cell, {centres, neighbours}}, {cell, {{}, neighbours}}};
    // Between the two orders of the pair comes one that is counted in the usual way.
    CHECK(total(require_exact(pool, Bins::with_count(rmax, 200), frames,
                              {{0, 1}, {0, 0}, {1, 0}})) > 0);
  }
}

void check_far_centres(DevicePool& pool) {
  // In steps of 1/512 of the cell, r_max is just short of a whole number, which leaves no room.
  constexpr double side = 97.3;
  constexpr double rmax = 20.99 * side / 512;
  Random random(7);
  const Positions centres = random.gas(cube(side), 40, 1000);
  Positions neighbours;
  for (int k = 0; k < 500; ++k) {
    for (const Vec3f centre : centres) {
      const double x =
          centre.x + side * random.whole(-1000, 1000) + rmax * random.between(0.995, 1);
      neighbours.push_back({static_cast<float>(x), centre.y, centre.z});
    }
  }
  random.shuffle(neighbours);
  CHECK(total(require_exact(pool, Bins::with_count(rmax, 50), {{cube(side), {centres, neighbours}}},
                            {{0, 1}})) > 10'000);
}

void check_tile_boundaries(DevicePool& pool) {
  Random random(1);
  const Cell cell = cube(12);
  for (const int size : {0, 4, 8, 16, 32, 64, 128, 256, 512, 1024}) {
    for (int atoms = std::max(0, size - 1); atoms <= size + 2; ++atoms) {
      CAPTURE(atoms);
      require_exact(pool, Bins::with_count(6, 120),
                    {{cell, {random.gas(cell, atoms), random.gas(cell, size + 1)}}},
                    {{0, 0}, {0, 1}});
    }
  }
}

void check_bin_edges(DevicePool& pool) {
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Cell cell = random.cell();
    const double rmin = seed < 12 ? 0 : std::array{1e-9, 0.001, 0.77}[seed % 3];
    const Bins bins = Bins::with_range(rmin, cell.largest_rmax(), seed % 2 == 0 ? 50 : 2000);
    // Each neighbour lies on an edge around one centre, to within the rounding of its position.
    const Positions centres = random.gas(cell, 300);
    Positions neighbours;
    for (int i = 0; i < 2400; ++i) {
      const double r = bins.edge(i % 8 == 0 ? bins.count : random.whole(0, bins.count));
      const Vec3d centre = vec_cast<double>(centres[i % centres.size()]);
      neighbours.push_back(vec_cast<float>(centre + r * random.direction()));
    }
    CHECK(total(require_exact(pool, bins, {{cell, {centres, neighbours}}}, {{0, 1}})) > 2000);
  }
}

void check_half_box(DevicePool& pool) {
  // In these lattices many pairs are exactly half the box apart, so they have two nearest images.
  for (const float spacing : {1.0F, 1.1F, 2.5F, 3.3F}) {
    for (const double overshoot : {-1e-7, 0.0, 2e-7}) {
      CAPTURE(spacing, overshoot);
      const double side = 8.0 * spacing;
      const Positions sites = cubic_lattice(8, spacing, {0.3F, -7, 100});
      const Bins bins = Bins::with_count(side / 2 * (1 + overshoot), 400);
      require_exact(pool, bins, {{cube(side), {sites, sites}}}, {{0, 0}, {0, 1}});
    }
  }
  // Pairs straight across the narrowest width, in cells of any shape.
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Cell cell = random.cell();
    const Matrix3 normals = make_lattice(cell).reciprocal;
    const Vec3d normal = std::max({normals.a, normals.b, normals.c},
                                  [](Vec3d u, Vec3d v) { return length(u) < length(v); });
    Positions atoms = random.gas(cell, 400);
    for (int i = 0; i < 400; ++i) {
      atoms.push_back(
          vec_cast<float>(vec_cast<double>(atoms[i]) + (0.5 / dot(normal, normal)) * normal));
    }
    require_exact(pool, Bins::with_count(cell.largest_rmax() * (1 + 2e-7), 1 + 180 * seed),
                  {{cell, {atoms}}});
  }
}

void check_many_bins(DevicePool& pool) {
  Random random(2);
  const Cell cell = random.cell();
  const std::vector<Frame> frames{{cell, {random.gas(cell, 900), random.gas(cell, 100)}},
                                  {cube(40), {cubic_lattice(8, 5), {}}}};
  for (const int bins : {4096, 12'000, 16'384, 30'000, 70'000, 200'000, 1'000'000}) {
    CAPTURE(bins);
    require_exact(pool, Bins::with_count(cell.largest_rmax(), bins), frames, {{0, 0}, {0, 1}});
  }
  require_exact(pool, Bins::with_count(20, 1'000'000), {frames.back()});
}

}  // namespace gofr::test
