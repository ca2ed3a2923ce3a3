// Distances to a surface. selection/random_molecules_test.cpp compares the counts with a plain
// loop.
#include "gofr/analysis/measures/pairs.hpp"
#include "gofr/gofr.hpp"
#include "gofr/output/writers.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

using std::numbers::pi;

/// The solute stays where it is, amid 4,000 atoms of an ideal gas that keeps `gap` away from it.
Result around(const Positions& solute, double gap, const Arguments& options = {}) {
  Random random(1);
  std::vector<Frame> frames(60, {cube(30), {solute}});
  for (Frame& frame : frames) {
    for (Positions& atoms = frame.groups[0]; atoms.size() < solute.size() + 4000;) {
      const Vec3f atom = random.gas(frame.cell, 1)[0];
      const auto is_far = [&](Vec3f own) { return length(vec_cast<double>(atom - own)) >= gap; };
      if (gap == 0 || std::ranges::all_of(solute, is_far)) atoms.push_back(atom);
    }
  }
  write_dcd("t.dcd", frames);
  const std::string count = std::to_string(solute.size());
  return run_into("g.json", Arguments{"t.dcd", "--surface", "--ref", "index < " + count, "--sel",
                                      "index >= " + count, "--rmax", "8", "--bins", "8"} +
                                options);
}

Arguments peptide() {
  return {source_path("data/peptide/peptide.xtc"),
          "-s",
          source_path("data/peptide/peptide.gro"),
          "--surface",
          "--ref",
          "protein and not name H*",
          "--sel",
          "name OW",
          "--rmax",
          "10"};
}

}  // namespace

TEST_CASE("an ideal gas has g = 1 around any shape", "[job]") {
  const ScratchFolder folder;
  const Result result =
      around(Random(2).gas(cube(12), 40), 0, GENERATE(Arguments{}, Arguments{"--plane", "xy"}));
  const Report curves = report_of(result, 0);
  CHECK(agree(curves["g"], Curve(8, 1), 0.06));
  CHECK(curves["bulk.density"][0] == near(4000.0 / (result.spec.plane ? 900 : 27'000), 0.01));
  for (std::size_t k = 0; k < 8; ++k)
    CHECK(std::abs(curves["g"][k] - 1) < 6 * curves["g_error"][k]);
}

TEST_CASE("thin shells with few probes give a g without bias", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 3, 8000);
  const Result result =
      run_into("g.json", {"t.dcd", "--surface", "--each", "atom", "--ref", "index < 200", "--sel",
                          "index >= 200", "--rmax", "1.5", "--bins", "150"});
  // These shells have caught from one to five probes each.
  double sum = 0;
  for (std::size_t site = 0; site < 200; ++site) {
    const Curve g = pair_correlation(result.total(site), result.geometry());
    sum += std::reduce(g.begin() + 65, g.begin() + 145);
  }
  CHECK(sum / (200 * 80) == near(1, 0.03));
}

TEST_CASE("the shells around two hard spheres have the volumes of their union", "[job]") {
  const ScratchFolder folder;
  const Report curves = report_of(around({{13, 15, 15}, {17, 15, 15}}, 3), 0);
  const auto volume = [](double r) { return 4 * pi / 3 * r * r * r + pi * (4 * r * r - 16.0 / 3); };
  const double density = 4000 / (27'000 - volume(3));
  CHECK(curves["bulk.density"][0] == near(density, 0.002));
  CHECK(curves["bulk.from"][0] == 8);
  CHECK(agree(curves["g"], {0, 0, 0, 1, 1, 1, 1, 1}, 0.05));
  CHECK(curves["n"][7] == near(density * (volume(8) - volume(3)), 0.015));
  CHECK(curves["kb"][2] == near(-volume(3), 0.02));
}

TEST_CASE("each site of a solute has the bulk of the whole", "[job]") {
  const ScratchFolder folder;
  // The spheres take up 7% of the cell.
  const Positions solute{{7, 7, 7}, {22, 7, 22}, {7, 22, 22}, {22, 22, 7}};
  const double pooled = report_of(around(solute, 4.8))["bulk.density"][0];
  const Result each = around(solute, 4.8, {"--each", "atom", "--verify-frames", "2"});
  for (std::size_t site = 0; site < solute.size(); ++site) {
    const Report curves = report_of(each, site);
    CHECK(curves["bulk.density"][0] == near(pooled, 0.002));
    CHECK(curves["g"][6] == near(1, 0.03));
  }
  Result older = each;
  for (Block& block : older.blocks) block.sums[0].tallies.erase("pooled_neighbours");
  CHECK_THAT(report_of(older).missing["g"], says("needs a new run"));
}

TEST_CASE("sites that are spread through the cell each keep their own bulk", "[job]") {
  const ScratchFolder folder;
  const Result each =
      run_into("g.json", salt_water() + Arguments{"--surface", "--each", "atom", "--ref", "name OW",
                                                  "--stop", "3", "--rmax", "6", "--bins", "6"});
  CHECK(report_of(each)["bulk.density"][0] == near(report_of(each)["sel_number_density"][0], 0.02));
}

TEST_CASE("the preferential interaction of urea is that of gmx select's numbers", "[job]") {
  const ScratchFolder folder;
  const Json rdf =
      result_file({source_path("data/urea/urea.xtc"), "-s", source_path("data/urea/urea.gro"),
                   "--surface", "--ref", "protein and not name H*", "--sel", "name OW", "--sel",
                   "res_com of resname URE", "--rmax", "6"})["rdfs"];
  const auto rows = parse_table(read_file(source_path("data/urea/gmx.dat")));
  std::array<double, 2> near_by{};
  for (const auto& row : rows) near_by = {near_by[0] + row[1] / 100, near_by[1] + row[2] / 100};
  const double waters = rdf[0]["sel_atoms"].get<double>() / 100;
  REQUIRE(rows.size() == 100);
  CHECK(rdf[1]["preference"].back().get<double>() ==
        Approx(near_by[1] - (45 - near_by[1]) / (waters - near_by[0]) * near_by[0]).margin(0.03));
  CHECK(rdf[1]["preference_error"].back() > 0.05);
}

TEST_CASE("a peptide's waters are those of gmx rdf -surf", "[job]") {
  const ScratchFolder folder;
  const auto rows = parse_table(read_file(source_path("data/peptide/gmx.dat")));
  REQUIRE(rows.size() == 100);
  const Json rdf = result_file(peptide() + Arguments{"--bins", "100"})["rdfs"][0];
  // Of all the frames' waters, two may lie on an edge but for rounding.
  for (std::size_t k = 0; k < 100; ++k)
    CHECK(rdf["n"][k].get<double>() == Approx(rows[k][1]).margin(2.001 / 50));
  CHECK(rdf["bulk"]["density"].get<double>() == near(0.0333, 0.02));
}

TEST_CASE("a surface is merged and resumed, with the same probes", "[job]") {
  const ScratchFolder folder;
  const Arguments job = peptide() + Arguments{"--cutoff", "3.5", "--blocks", "2"};
  const Result plain = run_into("plain.json", job + Arguments{"--stop", "10", "--verify"});
  run_into("a.json", job + Arguments{"--stop", "4"});
  run_into("b.json", job + Arguments{"--start", "4", "--stop", "10"});
  check_same_sums(run_into("sum.json", {"merge", "b.json", "a.json"}), plain);

  Result half = plain;
  half.blocks[1] = {{}, {plain.zero()}};
  half.complete = false;
  write_file("half.json", format_json(half));
  check_same_result(run_into("g.json", job + Arguments{"--stop", "10", "--resume", "half.json"}),
                    plain);
}

TEST_CASE("a surface comes from arrays too", "[job]") {
  RDF rdf(4, 4, {.surface = true});
  const std::vector<float> solute{0, 0, 0, 1, 0, 0};
  const std::vector<float> solvent{2.5, 0, 0, 9.5, 0, 0, 0.5, 3, 0, 5, 5, 5};
  rdf.accumulate(solute.data(), 2, solvent.data(), 4, RDF::Cell::from_lengths(10, 10, 10));
  CHECK(rdf.counts() == Counts{1, 1, 0, 1});
}

TEST_CASE("what has no meaning around a surface is refused", "[job]") {
  const Arguments other = GENERATE(
      Arguments{"--structure-factor"}, Arguments{"--all-images"}, Arguments{"--norm", "product"},
      Arguments{"--partials", "element"}, Arguments{"--weights", "xray"});
  const Outcome outcome = run_gofr(salt_water() + Arguments{"--surface"} + other);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, says("--surface takes no " + other[0] + ", since"));
}

TEST_CASE("centres of mass are counted around a surface of atoms", "[job]") {
  const ScratchFolder folder;
  // A rod of three atoms with a massless tip, and two dimers whose centres are 1.5 from the tip and
  // 2.5 from the rod's first atom. The rod's own centre is 5.5 and 4.5 from those.
  write_psf("t.psf",
            {{"A", 1}, {"A", 1}, {"A", 1}, {"M", 1, 0}, {"B", 2}, {"B", 2}, {"B", 3}, {"B", 3}});
  write_dcd("t.dcd", {{cube(30),
                       {{{10, 5, 5},
                         {12, 5, 5},
                         {14, 5, 5},
                         {16, 5, 5},
                         {17.5F, 4, 5},
                         {17.5F, 6, 5},
                         {7.5F, 5, 2},
                         {7.5F, 5, 8}}}}});
  const Arguments job{"t.dcd",  "-s", "t.psf",  "--surface", "--com", "residue",
                      "--rmax", "6",  "--bins", "6",         "--ref", "resid 1"};
  const auto counts = [&](const Arguments& options, std::size_t rdf = 0) {
    return run_into("g.json", job + options).total(rdf).counts;
  };
  const Counts both{0, 1, 1, 0, 0, 0};
  CHECK(counts({"--sel", "name B"}) == both);
  CHECK(counts({"--sel", "name B and x < 10"}) == Counts{0, 0, 1, 0, 0, 0});
  CHECK(counts({"--sel", "name B", "--each", "atom"}, 3) == Counts{0, 1, 0, 0, 0, 0});
  // A centre passes over the atoms that it is made of.
  CHECK(counts({"--sel", "all"}) == both);
  CHECK(counts({"--sel", "all", "--exclude", "residue"}) == both);
}

TEST_CASE("an earlier release's surface of centres takes no more frames", "[job]") {
  const ScratchFolder folder;
  Result older = run_into("g.json", peptide() + Arguments{"--com", "residue", "--stop", "1"});
  older.sources.front().rules = 0;
  Feeder rdf({.rmax = 2, .bins = 4});
  rdf.restore(older);
  CHECK_THROWS_WITH(rdf.accumulate(Positions(2), cube(20)), says("count it anew"));
}

TEST_CASE("an earlier release's surface of centres is never mixed with one of atoms", "[job]") {
  const ScratchFolder folder;
  const Arguments job = peptide() + Arguments{"--com", "residue"};
  Json older = result_file(job + Arguments{"--stop", "2"});
  older["inputs"][0].erase("rules");
  write_file("old.json", older.dump());
  run_into("new.json", job + Arguments{"--start", "2", "--stop", "4"});
  for (const Arguments& mixing :
       {Arguments{"merge", "old.json", "new.json"}, Arguments{"merge", "new.json", "old.json"},
        job + Arguments{"--stop", "2", "--resume", "old.json"}}) {
    const Outcome outcome = run_gofr(mixing);
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.err, says("from centres of mass"));
  }
  CHECK_THAT(run_gofr({"merge", "old.json", "-o", "g.dat"}).err, says("count it again"));
}

}  // namespace gofr::test
