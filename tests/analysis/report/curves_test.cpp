// Derived quantities against closed forms, and error bars against the scatter of independent runs.
#include <numbers>

#include "gofr/analysis/report/shell.hpp"
#include "gofr/core/error.hpp"
#include "support/catch.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"
#include "support/systems.hpp"

namespace gofr::test {
namespace {

using std::numbers::pi;

constexpr double density = 0.03;

/// One frame of so many atoms that rounding the counts does not show.
Result result_with(Spec spec, const std::function<double(double)>& g) {
  spec.structure_factor = true;
  Result result{.spec = spec, .rdfs = {RdfLabels{}}};
  const Geometry shells = result.geometry();
  result.grow_to(1);
  constexpr std::uint64_t atoms = 1'000'000'000'000'000;
  RdfSums& sums = result.blocks[0].sums[0];
  sums = {sums.counts, {}, atoms * density, atoms, atoms, atoms, density, density, 1};
  for (std::int32_t k = 0; k < shells.size(); ++k) {
    sums.counts[k] = std::llround(g(shells.centre(k)) * shells.measure(k) * sums.pair_density);
  }
  return result;
}

Result gas(Random& random, int atoms, int frames, const Spec& spec) {
  Feeder rdf(spec, {.backend = "simd", .threads = 1});
  for (int f = 0; f < frames; ++f) rdf.accumulate(random.gas(cube(10), atoms), cube(10));
  return rdf.result();
}

}  // namespace

TEST_CASE("an ideal gas has no excess of anything", "[report]") {
  const Result result = result_with({.rmax = 10, .bins = 100}, [](double) { return 1; });
  const Report curves = report_of(result, 0);
  CHECK(curves["density"][50] == near(density));
  CHECK(curves["n"].back() == near(density * 4 * pi / 3 * 1000));
  CHECK(std::abs(curves["kb"].back()) < 1e-9);
  CHECK(std::abs(curves["pair_entropy"][0]) < 1e-9);
  for (const double s : curves["s"]) CHECK(s == near(1, 1e-9));
  CHECK(std::isnan(curves["g_error"][50]));
  CHECK_FALSE(shell_of(result));
}

TEST_CASE("a step function gives the integrals of a hard sphere", "[report]") {
  constexpr double sigma = 2;
  const Spec bins = GENERATE(Spec{.rmax = 10, .bins = 500}, Spec{.rmax = 10, .bins = 20'000},
                             Spec{.rmin = 2, .rmax = 10, .bins = 777});
  const Result result = result_with(bins, [](double r) { return r < sigma ? 0 : 1; });
  const Report curves = report_of(result, 0);
  const double sphere = 4 * pi / 3 * std::pow(sigma, 3);
  CHECK(curves["kb"].back() == near(-sphere, 1e-9));
  CHECK(curves["pair_entropy"][0] == near(-density * sphere / 2, 1e-4));
  const Curve q = wave_numbers(result.spec);
  CHECK(q.front() == near(pi / 10));
  for (std::size_t j = 0; j < q.size(); ++j) {
    const double x = q[j] * sigma;
    const double transform = 3 * sphere * (std::sin(x) - x * std::cos(x)) / std::pow(x, 3);
    REQUIRE(curves["s"][j] == near(1 - density * transform, 1e-9));
  }
  CHECK_FALSE(shell_of(result));
}

TEST_CASE("S(q) of two sets has no self term, and both densities", "[report]") {
  Result result = result_with({.rmax = 10, .bins = 100}, [](double r) { return r < 2 ? 0 : 1; });
  RdfSums& sums = result.blocks[0].sums[0];
  const double like = report_of(result, 0)["s"][0];
  sums.shared_atoms = 0;
  sums.sel_atoms *= 4;
  sums.sel_density *= 4;
  sums.pair_density *= 4;
  for (std::uint64_t& count : sums.counts) count *= 4;
  CHECK(report_of(result, 0)["s"][0] == near(2 * (like - 1)));
}

TEST_CASE("the first shell is found where a known curve has it", "[report]") {
  // A peak at 3 and a minimum at 4, below a higher peak at 5.
  const auto g = [](double r) {
    return r < 2.5 ? 0 : 1 + (r < 4.5 ? 0.5 : 1) * std::cos(pi * (r - 3));
  };
  const Spec bins = {.rmax = 8, .bins = GENERATE(160, 8000)};
  const Shell shell = shell_of(result_with(bins, g)).value_or(Shell{});
  CHECK(shell.peak_r == near(3, 0.01));
  CHECK(shell.peak_g == near(1.5, 0.01));
  CHECK(shell.minimum_r == near(4, 0.013));
  CHECK_FALSE(shell_of(result_with({.rmax = 3.9, .bins = 78}, g)));
}

TEST_CASE("noise is not taken for a shell", "[report]") {
  Random random(3);
  for (const int atoms : {2, 10, 50, 300}) {
    for (int run = 0; run < 25; ++run) {
      CAPTURE(atoms, run);
      CHECK_FALSE(shell_of(gas(random, atoms, 1 + run % 5, {.rmax = 5, .bins = 100 + 20 * run})));
    }
  }
}

TEST_CASE("one atom's images make the shells of its lattice", "[report]") {
  // Face-centred cubic with a side of 4, from its primitive cell.
  const Cell primitive{{{0, 2, 2}, {2, 0, 2}, {2, 2, 0}}};
  Feeder rdf({.rmax = 6, .bins = 60, .all_images = true});
  rdf.accumulate(Positions{{0.3F, 7, -2}}, primitive);
  Counts expected(60);
  expected[28] = 12;
  expected[40] = 6;
  expected[48] = 24;
  expected[56] = 12;
  CHECK(rdf.result().total().counts == expected);
  const Report curves = report_of(rdf.result(), 0);
  CHECK(curves["kb"].back() == near(54 * 16 - 4 * pi / 3 * 216));
}

TEST_CASE("all images of a cell are the nearest images of a supercell", "[report]") {
  // On a grid of sixteenths, so that the copies' positions are exact.
  Cell cell{{{4, 0, 0}, {1, 4, 0}, {-2, 1, 5}}, {true, GENERATE(true, false), true}};
  Random random(5);
  Positions atoms(9);
  const auto coordinate = [&] { return static_cast<float>(random.whole(-100, 100)) / 16; };
  for (Vec3f& atom : atoms) atom = {coordinate(), coordinate(), coordinate()};
  Feeder small({.rmax = 7.3, .bins = 31, .all_images = true});
  small.accumulate(atoms, cell);

  const int along_b = cell.periodic[1] ? 5 : 1;
  Positions copies;
  const auto [a, b, c] = cell.vectors;
  for (int n = 0; n < 25 * along_b; ++n) {
    const Vec3d steps = vec_cast<double>(Vec3i{n % 5, n / 25, n / 5 % 5});
    const Vec3f shift = vec_cast<float>(steps.x * a + steps.y * b + steps.z * c);
    for (const Vec3f atom : atoms) copies.push_back(atom + shift);
  }
  cell.vectors = {5.0 * a, 1.0 * along_b * b, 5.0 * c};
  Feeder large({.rmax = 7.3, .bins = 31, .norm = Normalisation::product});
  large.accumulate(copies, cell);
  Counts counts = small.result().total().counts;
  for (std::uint64_t& count : counts) count *= 25 * along_b;
  CHECK(counts == large.result().total().counts);
}

TEST_CASE("a cubic lattice has a first shell of six", "[report]") {
  Feeder rdf({.rmax = 5});
  rdf.accumulate(cubic_lattice(4, 2.52F), cube(10.08));
  const Shell shell = shell_of(rdf.result()).value_or(Shell{});
  CHECK(shell.peak_r == near(2.525));
  CHECK(shell.coordination == 6);
}

TEST_CASE("error bars match the scatter of independent runs", "[report]") {
  constexpr int runs = 300;
  Random random(11);
  std::vector<Report> all;
  all.reserve(runs);
  // These frames make blocks of two, three and four.
  for (int run = 0; run < runs; ++run) {
    all.push_back(report_of(gas(random, 30, 45, {.rmax = 4, .bins = 4}), 0));
  }
  for (const std::string quantity : {"g", "n", "kb"}) {
    double mean = 0;
    double scatter = 0;
    double claimed = 0;
    for (const Report& curves : all) mean += curves[quantity][2] / runs;
    for (const Report& curves : all) {
      scatter += std::pow(curves[quantity][2] - mean, 2) / (runs - 1);
      claimed += std::pow(curves[quantity + "_error"][2], 2) / runs;
    }
    // The scatter of 300 runs is itself known to 4%.
    CHECK(std::sqrt(claimed / scatter) == near(1, 0.12));
  }
}

TEST_CASE("blocks of unequal length add up with their own weights", "[report]") {
  const auto block_of = [](const std::vector<float>& distances) {
    Feeder rdf({.rmax = 4, .bins = 4});
    for (const float x : distances) rdf.accumulate(Positions{{0, 0, 0}, {x, 0, 0}}, cube(10));
    return Block{{}, {rdf.result().total()}};
  };
  const Result merged{.spec = {.rmax = 4, .bins = 4},
                      .rdfs = {RdfLabels{}},
                      .blocks = {block_of({2.3F, 2.3F}), block_of({3.3F})}};
  const double single_pair = 1000 / (4 * pi / 3 * 19);
  const Estimate g = estimate_of(report_of(merged), "g");
  CHECK(g.value[2] == near(2 * single_pair / 3));
  CHECK(g.error[2] == near(std::sqrt(2.0) / 3 * single_pair));
}

TEST_CASE("frames from memory fill few blocks, which say what they hold", "[report]") {
  Random random(1);
  const Result result = gas(random, 5, 45, {.rmax = 4, .bins = 4});
  REQUIRE(result.blocks.size() == 20);
  std::size_t next = 0;
  for (const Block& block : result.blocks) {
    REQUIRE(block.done.size() == 1);
    CHECK(block.done[0].frames.first == next);
    CHECK(block.sums[0].frames == block.frames());
    CHECK(block.frames() <= 4);
    next += block.frames();
  }
  CHECK(next == 45);
}

TEST_CASE("two sets from memory are counted against each other", "[report]") {
  Feeder rdf({.rmax = 4, .bins = 4});
  const Positions ion{{1, 1, 1}};
  rdf.accumulate(Positions{ion[0], {3.3F, 1, 1}, {1, 1, 1}, {6, 6, 6}}, cube(10), 1);
  CHECK(rdf.result().total().counts == Counts{1, 0, 1, 0});
  CHECK(rdf.result().total().pair_density == 3.0 / 1000);
  CHECK_THROWS_AS(rdf.accumulate(ion, cube(10)), UsageError);
}

TEST_CASE("a shell that r_min cuts is taken whole", "[report]") {
  const ScratchFolder folder;
  const auto from = [](const char* ref, const char* sel, const char* rmin) {
    return result_file(salt_water() + Arguments{"--ref", ref, "--sel", sel, "--rmax", "8", "--rmin",
                                                rmin})["rdfs"][0]["first_shell"];
  };
  const Json whole = from("resname NA", "name OW", "0");
  const Json cut = from("resname NA", "name OW", "2.6");
  for (const char* key : {"peak_r", "peak_g", "coordination"})
    CHECK(cut[key].get<double>() == near(whole[key].get<double>(), 1e-9));
  // The bonds lie wholly below r_min, so the hydrogen bonds come first.
  CHECK(from("name OW", "name HW*", "1.2")["peak_r"].get<double>() == near(1.8, 0.05));
}

TEST_CASE("g and g_excluded add up to the g of all pairs, over the pairs that remain", "[report]") {
  const ScratchFolder folder;
  const Arguments job = salt_water() + Arguments{"--ref", "water", "--stop", "2", "--rmax", "3"};
  const Curve all = report_of(run_into("g.json", job), 0)["g"];
  const Report parts = report_of(run_into("g.json", job + Arguments{"--exclude", "residue"}), 0);
  Curve g = parts["g"];
  for (std::size_t k = 0; k < all.size(); ++k)
    g[k] = (g[k] + parts["g_excluded"][k]) * (1476 - 3) / (1476 - 1);
  CHECK(agree(g, all, 1e-12));
}

TEST_CASE("the bootcamp's files hold the frames of all windows", "[report]") {
  const ScratchFolder folder;
  write_dcd("t.dcd",
            {{cube(8), {Random(1).gas(cube(8), 50)}}, {cube(8), {Random(2).gas(cube(8), 50)}}});
  const auto files = [](const Arguments& options) {
    REQUIRE(run_gofr(Arguments{"t.dcd", "--bootcamp"} + options).code == 0);
    return read_file("RDF.dat") + read_file("Pair_entropy.dat");
  };
  const std::string plain = files({});
  CHECK(files({"--windows", "2"}) == plain);
}

TEST_CASE("a reduced system's potential of mean force is in its own unit", "[report]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 5);
  const Json json =
      result_file({"t.dcd", "--unit", "lj", "--bins", "4", "--temperature", "0.7", "-o", "g.svg"});
  const Json& rdf = json["rdfs"][0];
  CHECK(rdf["pmf"][2].get<double>() == near(-0.7 * std::log(rdf["g"][2].get<double>())));
  CHECK(json["units"]["energy"] == "ε");
  CHECK_THAT(read_file("g.svg"), says("(ε)") && !says("kJ"));
}

}  // namespace gofr::test
