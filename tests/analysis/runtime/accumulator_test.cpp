// Normalisation, with the values that other tools have got wrong.
#include <numbers>

#include "gofr/analysis/measures/pairs.hpp"
#include "gofr/analysis/measures/reports.hpp"
#include "gofr/output/writers.hpp"
#include "support/catch.hpp"
#include "support/frames.hpp"
#include "support/systems.hpp"

namespace gofr::test {
namespace {

/// g in bin [2, 3) for one pair in a cube of 10.
constexpr double one_pair = 1000 / (4 * std::numbers::pi / 3 * 19);

Positions pair_at(float distance) {
  return {{1, 1, 1}, {1 + distance, 1, 1}};
}

Result result_of(const std::vector<Frame>& frames, Normalisation norm = Normalisation::pairs) {
  Feeder rdf({.rmax = 4, .bins = 4, .norm = norm});
  for (const Frame& frame : frames) rdf.accumulate(frame.groups.front(), frame.cell);
  return rdf.result();
}

std::vector<double> g_of(const Result& result) {
  return pair_correlation(result.total(), result.geometry());
}

}  // namespace

TEST_CASE("two atoms are normalised by the one pair that they make", "[runtime]") {
  const Result result = result_of({{cube(10), {pair_at(2.3F)}}});
  CHECK(result.total().counts == Counts{0, 0, 2, 0});
  CHECK(g_of(result)[2] == near(one_pair));
  CHECK(report_of(result)["n"] == std::vector{0.0, 0.0, 1.0, 1.0});
  CHECK(g_of(result_of({{cube(10), {pair_at(2.3F)}}}, Normalisation::product))[2] ==
        near(one_pair / 2));
}

TEST_CASE("two atoms on one spot are two ordered pairs", "[runtime]") {
  CHECK(result_of({{cube(10), {pair_at(0)}}}).total().counts == Counts{2, 0, 0, 0});
}

TEST_CASE("each frame is weighted by its own volume", "[runtime]") {
  const Frame small{cube(10), {pair_at(2.3F)}};
  const Frame large{cube(20), {pair_at(2.3F)}};
  CHECK(g_of(result_of({small, large}))[2] == near(one_pair * 16 / 9));
  CHECK(g_of(result_of({large, small}))[2] == near(one_pair * 16 / 9));
}

TEST_CASE("each frame is weighted by its own atom count", "[runtime]") {
  Positions three = pair_at(2.3F);
  three.push_back({1, 6, 6});
  const Result result = result_of({{cube(10), {pair_at(2.3F)}}, {cube(10), {three}}});
  CHECK(g_of(result)[2] == near(one_pair / 2));
  CHECK(report_of(result)["n"][3] == near(0.8));
}

TEST_CASE("a simple cubic lattice has six neighbours", "[runtime]") {
  Feeder rdf({.rmax = 3, .bins = 3});
  rdf.accumulate(cubic_lattice(4, 2.5, {5, 5, 5}), cube(10));
  CHECK(total(rdf.result().total().counts) == 384);
  CHECK(report_of(rdf.result())["n"].back() == 6);
}

TEST_CASE("a large ideal gas has g = 1", "[runtime]") {
  const Result result = result_of({{cube(40), {Random(1).gas(cube(40), 50'000)}}});
  CHECK(result.total().pair_density == 2'499'950'000.0 / 64'000);
  for (const double g : g_of(result)) CHECK(g == near(1, 0.015));
}

TEST_CASE("a refused frame leaves the sums as they were", "[runtime]") {
  Feeder rdf({.rmax = 4, .bins = 4});
  CHECK_THROWS_WITH(rdf.accumulate(pair_at(2.3F), cube(7)), says("at most 3.5,"));
  rdf.accumulate(pair_at(2.3F), cube(10));
  CHECK(rdf.result().frames() == 1);
  CHECK(g_of(rdf.result())[2] == near(one_pair));
}

TEST_CASE("the bootcamp's entropy takes lower edges, and leaves bonds out of s2", "[runtime]") {
  // With a density of 2 and a g of 2, 1, 0 and 1 at r = 0 to 3, only the bins at 1 and 2 Å differ.
  Result result{.spec = {.rmax = 4, .bins = 4}, .rdfs = {RdfLabels{}}};
  result.grow_to(1);
  RdfSums& sums = result.blocks[0].sums[0];
  sums.pair_density = 1e9;
  sums.ref_atoms = 500'000'000;
  const std::array g{2, 1, 0, 1};
  for (int k = 0; k < 4; ++k)
    sums.counts[k] = std::llround(g[k] * 1e9 * 4 * std::numbers::pi / 3 * (3 * k * (k + 1) + 1));
  // −2π · 2 · (1 + 4) and −2π · 2 · 4
  CHECK(text_of(write_bootcamp_entropy, result) ==
        "s2 value is -62.8319\ns2bond value is -50.2655\n");
}

TEST_CASE("a refused frame does not join blocks, or settle the number of sets", "[runtime]") {
  Feeder rdf({.rmax = 4, .bins = 4});
  CHECK_THROWS(rdf.accumulate(pair_at(2), cube(7), 1));
  CHECK(rdf.result().rdfs == std::vector{RdfLabels{}});
  for (int f = 0; f < 40; ++f) rdf.accumulate(pair_at(0.08F * static_cast<float>(f)), cube(10));
  CHECK_THROWS(rdf.accumulate(pair_at(2), cube(7)));
  CHECK(rdf.state().blocks.size() == 40);
}

TEST_CASE("frames from memory are cut into as many blocks as are asked for", "[runtime]") {
  Feeder rdf({.rmax = 4, .bins = 4, .blocks = 3});
  for (std::size_t frames = 1; frames <= 200; ++frames) {
    rdf.accumulate(pair_at(2), cube(10));
    const Result result = rdf.result();
    REQUIRE(result.blocks.size() == std::min<std::size_t>(frames, 3));
    REQUIRE(result.frames() == frames);
    for (const Block& block : result.blocks) REQUIRE(4 * 3 * block.frames() >= 2 * frames);
  }
}

TEST_CASE("frames from memory have species and exclusions", "[runtime]") {
  const Topology atoms = from_columns({.types = {"A", "B", "B"}, .molecules = {7, 7, -1}});
  Feeder rdf({.partials = Property::type, .exclude = {Unit::molecule}, .rmax = 4, .bins = 4},
             {.backend = "simd"}, {atoms, {}, true});
  rdf.accumulate(Positions{{1, 1, 1}, {2.5F, 1, 1}, {1, 3.5F, 1}}, cube(10));
  const Result result = rdf.result();
  REQUIRE(result.rdfs.at(1) == RdfLabels{"type A", "type B"});
  CHECK(result.total(1).counts == Counts{0, 0, 1, 0});
  CHECK(result.total(1).excluded == Counts{0, 1, 0, 0});
  CHECK(result.total(2).counts == Counts{0, 0, 2, 0});
  CHECK_THROWS_WITH(rdf.accumulate(pair_at(2), cube(10)), says("the topology has 3"));
  CHECK_THROWS_WITH(Feeder({.ref = "name O", .rmax = 4}), says("give a topology"));
  CHECK_THROWS_AS(from_columns({.types = {"A"}, .molecules = {1, 2}}), UsageError);
  CHECK_THROWS_AS(from_columns({.types = {"A"}, .bonds = {{0, 1}}}), UsageError);
}

TEST_CASE("selections that need no topology take frames of any size", "[runtime]") {
  Feeder rdf({.ref = "index 1", .sel = {"x < 2"}, .rmax = 4, .bins = 4});
  rdf.accumulate(pair_at(2.3F), cube(10));
  rdf.accumulate(Positions{{1, 1, 1}, {2.5F, 1, 1}, {-1, 1, 1}}, cube(10));
  CHECK(rdf.result().total().counts == Counts{0, 1, 1, 1});
}

}  // namespace gofr::test
