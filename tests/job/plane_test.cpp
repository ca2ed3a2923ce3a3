// Distances within a plane.
#include <cmath>

#include "gofr/analysis/report/kirkwood_buff.hpp"
#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/gofr.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

using std::numbers::pi;

/// A LAMMPS dump of a square lattice in two dimensions.
void write_flat_dump(bool with_z) {
  std::string text =
      "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n100\nITEM: BOX BOUNDS pp pp pp\n0 11\n0 11\n"
      "-0.5 0.5\nITEM: ATOMS id type x y";
  text += with_z ? " z\n" : "\n";
  for (int i = 0; i < 100; ++i) {
    const auto [row, column] = std::div(i, 10);
    text += fmt::format("{} 1 {} {}{}\n", i + 1, 1.1 * row, 1.1 * column, with_z ? " 0" : "");
  }
  write_file("flat.dump", text);
}

}  // namespace

TEST_CASE("a plane gives the counts of the projected positions", "[job]") {
  const int normal = GENERATE(0, 1, 2);
  const int u = (normal + 1) % 3;
  const int v = (normal + 2) % 3;
  // A skewed face, under a third vector that leans and is too short for this range.
  RDF::Cell cell;
  cell.vectors[u][u] = 20;
  cell.vectors[v][u] = 6;
  cell.vectors[v][v] = 18;
  cell.vectors[normal] = {3, 3, 3};
  Random random(normal);
  std::vector<float> xyz(std::size_t{3} * 300);
  for (float& x : xyz) x = static_cast<float>(random.between(0, 20));
  // The atoms are a layer, which leaves a third of the cell's height empty.
  for (std::size_t i = normal; i < xyz.size(); i += 3) xyz[i] /= 10;
  Counts expected(16);
  for (std::size_t i = 0; i < xyz.size(); i += 3) {
    for (std::size_t j = 0; j < i; j += 3) {
      for (int image = 0; image < 25; ++image) {
        const auto [a, b] = std::div(image, 5);
        const double r = std::hypot(double{xyz[i + u]} - xyz[j + u] + 20 * (a - 2) + 6 * (b - 2),
                                    double{xyz[i + v]} - xyz[j + v] + 18 * (b - 2));
        if (r < 8) expected[static_cast<std::size_t>(2 * r)] += 2;
      }
    }
  }
  RDF rdf(8, 16, {.plane = std::array{"yz", "xz", "xy"}[normal]});
  rdf.accumulate(xyz.data(), 300, cell);
  CHECK(rdf.counts() == expected);
  cell.vectors[u][normal] = 1;
  CHECK_THROWS_WITH(rdf.accumulate(xyz.data(), 300, cell), says("two cell vectors"));
}

TEST_CASE("an ideal gas in a plane has g = 1 and S = 1", "[job]") {
  const ScratchFolder folder;
  Random random(1);
  const Cell cell = Cell::orthorhombic(30, 40, 7);
  std::vector<Frame> frames(100);
  for (Frame& frame : frames) frame = {cell, {random.gas(cell, 600)}};
  write_dcd("gas.dcd", frames);
  const Result result =
      run_into("g.json", {"gas.dcd", "--plane", "xy", "--bins", "10", "--structure-factor"});
  CHECK(result.spec.rmax == 15);
  const Report curves = report_of(result, 0);
  CHECK(agree(curves["g"], Curve(10, 1), 0.015));
  CHECK(agree(curves["density"], Curve(10, 599.0 / 1200), 0.015));
  CHECK(agree(curves["s"], Curve(10, 1), 0.25));
  CHECK(std::isnan(curves["pair_entropy"][0]));
}

TEST_CASE("a leaflet's g is that of gmx rdf -xy", "[job]") {
  const ScratchFolder folder;
  const auto rows = parse_table(read_file(source_path("data/bilayer/gmx.dat")));
  REQUIRE(rows.size() == 40);
  const Json rdf = result_file({source_path("data/bilayer/bilayer.xtc"), "-s",
                                source_path("data/bilayer/bilayer.gro"), "--ref",
                                "name HEAD and resid 1:196", "--plane", "xy", "--rmax", "40",
                                "--bins", "80", "--norm", "product"})["rdfs"][0];
  const auto counts = rdf["counts"].get<Curve>();
  // The bins of gmx are centred on multiples of their width, so each is two of these. Beside its
  // last digit, a few pairs lie on an edge but for rounding.
  for (int k = 1; k < 40; ++k) {
    const double ideal = 2 * pi * k * rdf["pair_density"].get<double>();
    CHECK((counts[2 * k - 1] + counts[2 * k]) / ideal ==
          Approx(rows[k][1]).margin(1e-3 + 4 / ideal));
  }
}

TEST_CASE("a hole in a plane has the transform of a disc", "[job]") {
  const Spec spec{.rmax = 10, .bins = 50, .plane = Plane::xy};
  const Geometry geometry(spec);
  Curve g(50, 1);
  std::fill_n(g.begin(), 10, 0);
  CHECK(agree({kirkwood_buff(g, geometry).back()}, {-4 * pi}, 1e-12));
  RdfSums sums;
  sums.frames = sums.ref_atoms = sums.sel_atoms = sums.shared_atoms = 1;
  sums.ref_density = sums.sel_density = 0.01;
  // The integral of cos qx over the disc, by its chords.
  Curve expected = wave_numbers(spec);
  for (double& value : expected) {
    double integral = 0;
    for (int k = 0; k < 200; ++k) {
      const double angle = (k + 0.5) * pi / 200;
      integral +=
          std::cos(value * 2 * std::cos(angle)) * 8 * std::pow(std::sin(angle), 2) * pi / 200;
    }
    value = 1 - 0.01 * integral;
  }
  CHECK(agree(StructureFactor(spec)(g, sums), expected, 1e-10));
}

TEST_CASE("a flat system is told of the plane", "[job]") {
  const ScratchFolder folder;
  write_flat_dump(GENERATE(true, false));
  CHECK_THAT(run_gofr({"flat.dump"}).err, says("every atom has the same z") && !says("warning"));
  CHECK(result_file({"flat.dump"})["rdfs"] == result_file({"flat.dump", "--plane", "xy"})["rdfs"]);
  CHECK_THAT(run_gofr({"flat.dump", "--rmax", "3", "--all-images"}).err, says("use --plane xy"));
  const Outcome outcome = run_gofr({"flat.dump", "--plane", "xy", "--rmax", "2", "--bins", "4"});
  CHECK_THAT(outcome.err, !says("warning"));
  CHECK(parse_table(outcome.out)[2][2] == 4);
  CHECK(parse_table(outcome.out)[3][2] == 8);

  const Arguments shell{"flat.dump", "--plane", "xy", "--sel", "around 1.2 index 0"};
  CHECK(result_file(shell)["rdfs"][0]["sel_atoms"] == 4);

  // The cell's face cuts this layer, and its third vector leans.
  Cell cell = cube(30);
  Positions layer = Random(1).gas(cell, 200);
  for (Vec3f& p : layer) p.z = p.z < 15 ? p.z / 15 : 28 + p.z / 15;
  cell.vectors.c.x = 5;
  write_dcd("layer.dcd", {{cell, {layer}}});
  CHECK_THAT(run_gofr({"layer.dcd"}).err, says("use --plane xy"));
  CHECK_THAT(run_gofr({"layer.dcd", "--plane", "xy"}).err, !says("warning"));
  write_dcd("full.dcd", {{cell, {Random(1).gas(cell, 500)}}});
  const Outcome full = run_gofr({"full.dcd", "--plane", "xy"});
  CHECK(full.code == 1);
  CHECK_THAT(full.err, says("full.dcd, frame 0") && says("third vector leans"));
  CHECK(run_gofr({"full.dcd", "--plane", "xy", "--ref", "0 <= z < 10"}).code == 0);

  const Arguments leaflet = salt_water() + Arguments{"--ref", "name OW and 5 < z < 9"};
  CHECK_THAT(run_gofr(leaflet).err, says("use --plane xy"));
  CHECK_THAT(run_gofr(leaflet + Arguments{"--plane", "xy"}).err, !says("warning"));
  CHECK_THAT(run_gofr(salt_water()).err, !says("--plane"));
}

TEST_CASE("a cell in a plane needs no third vector", "[job]") {
  const ScratchFolder folder;
  write_file("flat.xyz", "2\nLattice=\"10 0 0 0 10 0 0 0 0\" pbc=\"T T F\"\nC 1 1 0\nC 8.5 1 0\n");
  const Arguments job = Arguments{"flat.xyz", "--plane", "xy", "--rmax", "4", "--bins", "4"} +
                        GENERATE(Arguments{}, Arguments{"--cell", "10", "10", "0"});
  CHECK(agree(report_of(run_into("g.json", job), 0)["g"], {0, 0, 100 / (5 * pi), 0}, 1e-12));
}

TEST_CASE("a plane goes with exclusions and centres, and merges with its like alone", "[job]") {
  const ScratchFolder folder;
  const Arguments job = salt_water() + Arguments{"--ref", "water", "--rmax", "5", "--stop", "4"};
  const Arguments planar = job + Arguments{"--plane", "xz", "--verify"};
  const RdfSums apart = run_into("a.json", planar + Arguments{"--exclude", "residue"}).total();
  const Result all = run_into("b.json", planar);
  Counts both = apart.counts;
  add_counts(both, apart.excluded);
  CHECK(both == all.total().counts);
  CHECK(total(apart.excluded) == apart.excluded_pairs);
  CHECK(run_into("c.json", planar + Arguments{"--com", "residue"}).total().ref_atoms ==
        apart.ref_atoms / 3);
  run_into("d.json", job);
  CHECK_THAT(run_gofr({"merge", "b.json", "d.json"}).err, says("--plane"));
}

}  // namespace gofr::test
