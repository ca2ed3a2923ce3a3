#include <numeric>

#include "gofr/tiling/tables.hpp"
#include "support/catch.hpp"
#include "tiling/scenes.hpp"

namespace gofr::test {
namespace {

using namespace tiling;

/// The steps of tables.hpp, one after another.
class Search {
 public:
  Search(const Batch& batch, const Tuning& tuning) {
    plan_.make(batch, tuning);
    const auto atoms = static_cast<std::int32_t>(plan_.positions().size());
    locations_.resize(atoms);
    starts_.resize(plan_.layers() + 1);
    sorted_.resize(atoms);
    locals_.resize(atoms + 1);
    tasks_.resize(plan_.tasks());
    tables_ = {.plan = plan_.view(),
               .positions = plan_.positions().data(),
               .locations = locations_.data(),
               .starts = starts_.data(),
               .sorted = sorted_.data(),
               .locals = locals_.data(),
               .tasks = tasks_.data(),
               .tasks_taken = &tasks_taken_};
    for (std::int32_t i = 0; i < atoms; ++i) ++starts_[tables_.locate(i)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::int32_t i = 0; i < atoms; ++i) {
      sorted_[--starts_[locations_[i].layer]] = {locations_[i].position, i};
    }
    for (std::int64_t t = 0; t < plan_.tasks(); ++t) tables_.prepare(t);
  }

  /// Calls `visit(atom, atom, bin)` whenever a kernel would count a pair, sure or settled.
  template <class Visit>
  void for_each_counted(const Visit& visit) const {
    for (const ReadyTask& task : tasks_) {
      const std::int32_t end = task.tile.first + task.tile.size;
      const FixedPointBinner binner(task.bracket, tables_.plan.bins);
      const auto meet = [&](const LocalAtom& candidate, std::int32_t last) {
        for (std::int32_t i = task.tile.first; i < last; ++i) {
          const UnsurePair pair = unsure_pair(locals_[i], candidate);
          const BinEstimate estimate = binner.read_quickly(pair.apart);
          const std::int32_t bin =
              estimate.mark >> 31U != 0 ? tables_.settle(task, pair) : estimate.bin;
          if (bin < tables_.plan.bins.count) visit(pair.atom, pair.candidate, bin);
        }
      };
      for (std::int32_t j = task.tile.first; task.counts_own_pairs() && j < end; ++j) {
        meet(locals_[j], j);
      }
      for (std::int32_t r = 0; r < task.runs(); ++r) {
        const Run run = tables_.run(task, r);
        for (std::int32_t j = run.first; j < run.last; ++j) {
          const LocalAtom candidate = task.filter.local(sorted_[j], run.shift);
          if (task.filter.reaches(candidate)) meet(candidate, end);
        }
      }
    }
  }

  [[nodiscard]] bool is_squeezed() const { return plan_.grids().front().squeeze != nullptr; }

  /// The pairs between each tile and the runs of its halo.
  [[nodiscard]] double pairs_in_halos() const {
    double pairs = 0;
    for (const ReadyTask& task : tasks_) {
      for (std::int32_t r = 0; r < task.runs(); ++r) {
        const Run run = tables_.run(task, r);
        pairs += 1.0 * task.tile.size * std::max(run.last - run.first, 0);
      }
    }
    return pairs;
  }

 private:
  Plan plan_;
  std::vector<Location> locations_;
  std::vector<std::int32_t> starts_;
  std::vector<SortedAtom> sorted_;
  std::vector<LocalAtom> locals_;
  std::vector<ReadyTask> tasks_;
  std::uint64_t tasks_taken_ = 0;
  Tables tables_{};
};

/// Compares the search with brute force, pair by pair, and returns how many are in range. The batch
/// is one frame, with group 0 against itself and against group 1, if there is one.
int require_each_pair_once(Batch batch, const Tuning& tuning, std::int32_t parts = 1) {
  const std::span<const Vec3f> atoms = batch.positions;
  const auto bin_of = [&](std::size_t i, std::size_t j) {
    return pair_bin(atoms[i], atoms[j], batch.frames[0].lattice, batch.bins);
  };
  std::vector<int> times(atoms.size() * atoms.size());
  int misplaced = 0;
  for (std::int32_t part = 0; part < parts; ++part) {
    batch.part = {part, parts};
    Search(batch, tuning).for_each_counted([&](std::int32_t i, std::int32_t j, std::int32_t bin) {
      ++times[std::min(i, j) * atoms.size() + std::max(i, j)];
      misplaced += bin != bin_of(i, j) ? 1 : 0;
    });
  }

  const AtomRange last = batch.range(0, batch.groups - 1);
  int in_range = 0;
  int lost = 0;
  int surplus = 0;
  for (std::int32_t i = 0; i < last.first + last.size; ++i) {
    for (std::int32_t j = i; j < last.first + last.size; ++j) {
      const bool wanted = i < j && i < batch.range(0, 0).size && bin_of(i, j) < batch.bins.count;
      const int extra = times[i * atoms.size() + j] - (wanted ? 1 : 0);
      in_range += wanted ? 1 : 0;
      (extra < 0 ? lost : surplus) += std::abs(extra);
    }
  }
  CAPTURE(lost, surplus, misplaced);
  REQUIRE(lost + surplus + misplaced == 0);
  return in_range;
}

}  // namespace

TEST_CASE("the halo loses no pair and gives none twice, in any cell", "[tiling]") {
  int pairs = 0;
  for (int seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Scene scene = random_scene(seed, random.whole(2, 150));
    // Every other time, with the halos shared among many tasks.
    const Tuning tuning{std::array{1, 3, 8, 32}[random.whole(0, 3)], random.whole(0, 1) * 999 + 1,
                        1};
    pairs += require_each_pair_once(scene.batch(), tuning, random.whole(1, 3));
  }
  CHECK(pairs > 50'000);
}

TEST_CASE("the halo loses no pair and gives none twice, in a squeezed grid", "[tiling]") {
  int squeezed = 0;
  for (int seed = 100; seed < 106; ++seed) {
    CAPTURE(seed);
    const BatchBuffer buffer =
        make_batch(Bins::with_count(1 + seed % 3, 50), {random_drops(seed)}, {{0, 0}, {0, 1}});
    const Tuning tuning{std::array{2, 8, 32}[seed / 2 % 3]};
    squeezed += Search(buffer.view(), tuning).is_squeezed() ? 1 : 0;
    CHECK(require_each_pair_once(buffer.view(), tuning) > 1000);
  }
  CHECK(squeezed >= 5);
}

TEST_CASE("the halos of drops do not grow with the space around them", "[tiling]") {
  Random random(1);
  const Positions drop = random.gas(cube(50), 12'000);
  const auto pairs_in_halos = [](const Cell& cell, const Positions& atoms) {
    const BatchBuffer buffer = make_batch(Bins::with_count(5, 100), {{cell, {atoms}}});
    return Search(buffer.view(), {32}).pairs_in_halos();
  };
  Cell cell = cube(9999);
  Positions atoms = drop;
  int drops = 1;
  SECTION("one drop") {}
  SECTION("a drop that the cell's corner splits") {
    for (Vec3f& p : atoms) p = p - Vec3f{20, 20, 20};
  }
  SECTION("three drops") {
    drops = 3;
    for (const Vec3f place : random.gas(cell, 2)) {
      for (const Vec3f p : drop) atoms.push_back(p + place);
    }
  }
  SECTION("a drop in its vapour") {
    std::ranges::copy(random.gas(cell, 2000), std::back_inserter(atoms));
  }
  SECTION("one stray atom in an open cell") {
    cell = {cube(50).vectors, {false, false, false}};
    atoms.push_back({-1e5F, 1e5F, 1e5F});
  }
  CHECK(pairs_in_halos(cell, atoms) < 2 * drops * pairs_in_halos(cube(56), drop));
}

// The atoms lie on the borders of the grid's columns and layers, and their neighbours are only just
// in range. Without its padding, the halo's float32 arithmetic would end one column short.
TEST_CASE("the halo finds a pair that is barely in range across a border", "[tiling]") {
  int pairs = 0;
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int sites = random.whole(30, 120);
    const auto spacing = static_cast<float>(random.whole(100'000, 130'000)) * 0x1p-16F;
    const std::array row{Vec3f{spacing, 0, 0}, Vec3f{0, spacing, 0}, Vec3f{0, 0, spacing}};
    Positions chain;
    for (int i = 0; i < sites; ++i) chain.push_back(static_cast<float>(i) * row[seed % 3]);
    const Vec3d sides = Vec3d{1, 1, 1} + (sites - 1.0) / spacing * vec_cast<double>(row[seed % 3]);
    Cell cell = Cell::orthorhombic(sides.x * spacing, sides.y * spacing, sides.z * spacing);
    cell.periodic = {seed % 3 == 0, seed % 3 == 1, seed % 3 == 2};
    const Bins bins = Bins::with_count(random.whole(1, 3) * (1 + 1e-12) * spacing, 10);
    const BatchBuffer buffer = make_batch(bins, {{cell, {chain, chain}}}, {{0, 0}, {0, 1}});
    pairs += require_each_pair_once(buffer.view(), {1});
  }
  CHECK(pairs > 10'000);
}

TEST_CASE("a pair at half the cell has two images in the halo, and counts once", "[tiling]") {
  const double past = GENERATE(0.0, 1e-12, 2e-7);
  const int tile_size = GENERATE(1, 4, 32);
  const int bins = GENERATE(1, 100, 1'000'000);
  CAPTURE(past, tile_size, bins);
  const Frame frame{cube(6), {cubic_lattice(4, 1.5F), cubic_lattice(2, 3)}};
  const BatchBuffer buffer =
      make_batch(Bins::with_count(3 * (1 + past), bins), {frame}, {{0, 0}, {0, 1}});
  // A site has 26 neighbours that are nearer than half the cell, and three at just that distance.
  const int neighbours = past > 0 ? 29 : 26;
  CHECK(require_each_pair_once(buffer.view(), {tile_size}) ==
        64 * neighbours / 2 + 8 * (neighbours + 1));
}

}  // namespace gofr::test
