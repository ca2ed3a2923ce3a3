// The public C++ interface.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "gofr/gofr.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/systems.hpp"

namespace gofr::test {
namespace {

const RDF::Cell cube_of_ten = RDF::Cell::from_lengths(10, 10, 10);
constexpr double shell_volume = 4 * std::numbers::pi / 3 * 19;

/// Two atoms 2.3 apart, across five cells.
template <class T>
constexpr std::array<T, 6> two_atoms{1, 1, 1, static_cast<T>(53.3), 1, 1};

RDF on_cpu(RDF::Options options = {}, double rmax = 4) {
  options.backend = "simd";
  return {rmax, std::lround(rmax), options};
}

}  // namespace

TEMPLATE_TEST_CASE("an RDF takes one set or two, of either type", "[api]", float, double) {
  const TestType* xyz = two_atoms<TestType>.data();
  RDF like = on_cpu();
  like.accumulate(xyz, 2, cube_of_ten);
  CHECK(like.counts() == Counts{0, 0, 2, 0});
  CHECK(like.g()[2] == near(1000 / shell_volume));
  CHECK(like.n() == std::vector{0.0, 0.0, 1.0, 1.0});
  CHECK(like.r() == std::vector{0.5, 1.5, 2.5, 3.5});
  CHECK(like.edges() == std::vector{0.0, 1.0, 2.0, 3.0, 4.0});
  CHECK(like.backend() == "simd");
  CHECK_FALSE(like.device().empty());

  RDF unlike = on_cpu();
  unlike.accumulate(xyz, 1, xyz + 3, 1, cube_of_ten);
  CHECK(unlike.counts() == Counts{0, 0, 1, 0});
  CHECK(unlike.g() == like.g());
  CHECK_THROWS_WITH(unlike.accumulate(xyz, 2, cube_of_ten), says("either one set"));
}

TEST_CASE("an RDF can be read before and between frames", "[api]") {
  RDF rdf = on_cpu();
  CHECK(rdf.g() == std::vector(4, 0.0));
  CHECK(rdf.counts() == Counts(4));
  rdf.accumulate(two_atoms<double>.data(), 2, cube_of_ten);
  CHECK(std::isnan(rdf.g_error()[2]));
  RDF moved = std::move(rdf);
  moved.accumulate(std::array{0.0, 0.0, 0.0, 0.0, 3.3, 0.0}.data(), 2, cube_of_ten);
  moved.accumulate(static_cast<const double*>(nullptr), 0, cube_of_ten);
  CHECK(moved.frames() == 3);
  CHECK(moved.g()[2] == near(500 / shell_volume));
  CHECK(moved.g_error()[2] == near(500 / shell_volume));
}

TEST_CASE("an RDF knows films, clusters and centres of one side", "[api]") {
  Random random(1);
  const Positions film = random.gas(Cell::orthorhombic(10, 10, 3), 2000);
  RDF::Options options;
  options.slab = "z";
  RDF slab = on_cpu(options);
  for (int k = 0; k < 2; ++k) slab.accumulate(&film[1000 * k].x, 1000, cube_of_ten);
  CHECK(slab.g()[3] == near(1, 0.02));
  CHECK(slab.label("ideal_gas") == "slab along z");
  CHECK_THAT(slab.label("missing.kb"), says("no bulk"));
  CHECK(slab.value("errors_are_lower_bounds") == 1);

  const ScratchFolder folder;
  write_file("t.xyz", "3\n\nAr 0 0 0\nAr 3 0 0\nAr 1.5 2.5 0\n");
  options = {};
  options.more = {"cell=none", "backend=simd"};
  CHECK(RDF::from_files({"t.xyz"}, 4, 4, options).column("p") ==
        std::vector{0.0, 0.0, 2.0 / 3, 1.0 / 3});
  options.ref = "com of index 0:1";
  options.sel = {"index 2"};
  CHECK(RDF::from_files({"t.xyz"}, 4, 4, options).counts() == Counts{0, 0, 1, 0});
}

TEST_CASE("options and cells reach the engine", "[api]") {
  const double* xyz = two_atoms<double>.data();
  RDF product = on_cpu({.norm = RDF::Norm::product, .threads = 1});
  product.accumulate(xyz, 2, cube_of_ten);
  CHECK(product.g()[2] == near(500 / shell_volume));
  CHECK_THAT(product.device(), says("1 thread"));

  RDF images = on_cpu({.all_images = true}, 8);
  images.accumulate(xyz, 2, cube_of_ten);
  CHECK(images.counts() == Counts{0, 0, 2, 0, 0, 0, 0, 2});

  RDF::Cell slab = cube_of_ten;
  slab.periodic[0] = false;
  RDF open = on_cpu();
  open.accumulate(xyz, 2, slab);
  CHECK(open.counts() == Counts(4));

  RDF skewed = on_cpu();
  skewed.accumulate(std::array{3.62, 25.55, 1.27, -4.39, 9.32, 23.37}.data(), 2,
                    RDF::Cell::from_lengths(30, 30, 30, 109.47, 109.47, 109.47));
  CHECK(skewed.counts() == Counts{0, 0, 0, 2});
}

TEST_CASE("a faulty frame leaves the error bars alone, however full the blocks are", "[api]") {
  RDF rdf = on_cpu();
  std::array<double, 6> xyz{};
  for (int frame = 0; frame < 45; ++frame) {
    xyz[3] = 0.5 + frame * frame % 7 * 0.5;
    rdf.accumulate(xyz.data(), 2, cube_of_ten);
    if (frame == 0) continue;
    const std::vector<double> before = rdf.g_error();
    xyz[3] = std::nan("");
    CHECK_THROWS(rdf.accumulate(xyz.data(), 2, cube_of_ten));
    CHECK(rdf.g_error() == before);
  }
}

TEST_CASE("a faulty frame throws, and adds nothing", "[api]") {
  RDF rdf = on_cpu();
  const double* xyz = two_atoms<double>.data();
  rdf.accumulate(xyz, 2, cube_of_ten);
  const double bad = GENERATE(std::nan(""), 1e300);
  CHECK_THROWS_WITH(rdf.accumulate(std::array{0.0, 0.0, bad}.data(), 1, cube_of_ten), says("NaN"));
  CHECK_THROWS_WITH(rdf.accumulate(xyz, 2, RDF::Cell::from_lengths(7, 10, 10)), says("3.5"));
  CHECK_THROWS_WITH(rdf.accumulate(xyz, 2, RDF::Cell{}), says("flat") && !says("--cell"));
  CHECK_THROWS_WITH(rdf.accumulate(xyz, std::size_t{0} - 1, cube_of_ten), says("at most"));
  CHECK_THROWS_WITH(rdf.accumulate(xyz, 2, nullptr, 2, cube_of_ten), says("null"));
  CHECK_THROWS_WITH(rdf.accumulate(xyz, 2, xyz, 2, cube_of_ten), says("the same atoms"));
  rdf.accumulate(xyz, 2, cube_of_ten);
  CHECK(rdf.frames() == 2);
  CHECK(rdf.g()[2] == near(1000 / shell_volume));
}

TEST_CASE("faulty options throw at once", "[api]") {
  CHECK_THROWS_AS(RDF(-1, 4), std::runtime_error);
  CHECK_THROWS_WITH(RDF(4, 0), says("bins"));
  CHECK_THROWS_WITH(RDF(4, 4, {.backend = "abacus"}), says("simd"));
  CHECK_THROWS_WITH(RDF(4, 4, {.devices = {-1}}), says("from 0"));
  CHECK_THROWS_WITH(RDF(4, 4, {.threads = -1}), says("threads"));
  CHECK_THROWS_WITH(RDF::Cell::from_lengths(10, -10, 10), says("positive"));
}

TEST_CASE("an RDF saves itself", "[api]") {
  const ScratchFolder folder;
  RDF rdf = on_cpu();
  rdf.accumulate(two_atoms<float>.data(), 2, cube_of_ten);
  rdf.save("g.dat");
  CHECK(parse_table(read_file("g.dat"))[2][1] == rdf.g()[2]);
  CHECK_THROWS_WITH(rdf.save("g.png"), says(".svg"));
  CHECK(folder.names() == std::vector<std::string>{"g.dat"});
}

TEST_CASE("the library has species, exclusions, blocks and S(q)", "[api]") {
  RDF rdf(4, 3,
          {.backend = "simd",
           .rmin = 1,
           .blocks = 2,
           .structure_factor = true,
           .partials = "type",
           .exclude = "molecule",
           .topology = RDF::Topology{.types = {"A", "B", "B"}, .molecules = {7, 7, 8}}});
  const std::array<float, 9> xyz{1, 1, 1, 2.5F, 1, 1, 1, 3.5F, 1};
  rdf.accumulate(xyz.data(), 3, RDF::Cell::from_lengths(10, 10, 10));
  REQUIRE(rdf.size() == 3);
  CHECK(rdf.label("sel", 1) == "type B");
  CHECK(rdf.edges() == std::vector<double>{1, 2, 3, 4});
  CHECK(rdf.column("counts", 1) == std::vector<double>{0, 1, 0});
  CHECK(rdf.column("excluded", 1) == std::vector<double>{1, 0, 0});
  CHECK(rdf.column("s", 2).size() == rdf.column("q").size());
  CHECK_THROWS_WITH(rdf.column("g", 3), says("no RDF 3"));
  CHECK_THROWS_WITH(rdf.column("h"), says("no column 'h'"));
  CHECK_THROWS_WITH(RDF(4, 4, {.exclude = "ring"}), says("options.exclude takes"));
  const RDF from_file(4, 4,
                      {.ref = "element O", .topology = source_path("data/salt-water/md.gro")});
  CHECK_THAT(from_file.warnings().at(0), says("guessed"));
}

}  // namespace gofr::test
