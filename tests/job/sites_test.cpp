// An RDF for each site, and the coordination at a cutoff. selection/random_molecules_test.cpp
// compares their counts with a plain loop.
#include "support/results.hpp"

namespace gofr::test {
namespace {

Arguments sodium() {
  return salt_water() + Arguments{"--ref", "resname NA", "--sel", "name OW", "--rmax", "6"};
}

}  // namespace

TEST_CASE("an ideal gas has binomial coordination, at any cutoff", "[job]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> frames(400);
  for (Frame& frame : frames) frame = {cube(20), {random.gas(cube(20), 500)}};
  write_dcd("t.dcd", frames);
  const Json cutoff =
      result_file({"t.dcd", "--ref", "index < 100", "--sel", "index >= 100", "--rmax", "2",
                   "--cutoff", "2.4321", "--blocks", "40"})["rdfs"][0]["cutoff"];
  const double p = 4 * std::numbers::pi / 3 * std::pow(2.4321 / 20, 3);
  const double error = std::sqrt(400 * p * (1 - p) / 40'000);
  CHECK(cutoff["r"] == 2.4321);
  CHECK(cutoff["coordination"].get<double>() == Approx(400 * p).margin(4 * error));
  CHECK(cutoff["coordination_error"].get<double>() == near(error, 0.35));
  CHECK(cutoff["coordination_reverse"].get<double>() == Approx(100 * p).margin(error));
  for (const auto& [key, trials] :
       {std::pair("distribution", 400), {"distribution_reverse", 100}}) {
    double share = std::pow(1 - p, trials);
    for (int k = 0; k < 6; ++k) {
      CHECK(cutoff[key][k].get<double>() == Approx(share).margin(0.008));
      share *= p / (1 - p) * (trials - k) / (k + 1);
    }
  }
}

TEST_CASE("sodium's waters are those of gmx select, ion by ion", "[job]") {
  const ScratchFolder folder;
  const auto rows = parse_table(read_file(source_path("data/salt-water/gmx-shells.dat")));
  REQUIRE(rows.size() == 50);
  const Result each =
      run_into("each.json", sodium() + Arguments{"--each", "atom", "--cutoff", "3.125"});
  REQUIRE(each.rdfs.size() == 9);
  Frequencies all;
  for (std::size_t ion = 0; ion < 9; ++ion) {
    Frequencies own;
    for (const auto& row : rows) own.add(static_cast<std::size_t>(row[ion + 1]));
    CHECK((each.total(ion).tallies["centres_by_neighbours"] == own));
    all += own;
  }
  const Result pooled = run_into("all.json", sodium() + Arguments{"--cutoff", "3.125"});
  CHECK((pooled.total().tallies["centres_by_neighbours"] == all));
}

TEST_CASE("each site has the RDF that it has alone, and its name", "[job]") {
  const ScratchFolder folder;
  const Arguments job =
      salt_water() + Arguments{"--rmax",   "5",         "--sel",   "name OW", "--sel",
                               "name HW*", "--exclude", "residue", "--ref"};
  const Json each = result_file(job + Arguments{"resid 3:5", "--each", "residue"})["rdfs"];
  const Json alone = result_file(job + Arguments{"resid 4"})["rdfs"];
  REQUIRE(each.size() == 6);
  CHECK(each[4]["axes"]["site"] == "SOL4");
  for (const char* key : {"counts", "excluded", "g", "g_error", "n", "kb"})
    CHECK(each[4][key] == alone[1][key]);
  CHECK(result_file(job + Arguments{"resid 4", "--each", "atom"})["rdfs"][1]["axes"]["site"] ==
        "SOL4:HW1");
}

TEST_CASE("sites and cutoffs merge with their like alone", "[job]") {
  const ScratchFolder folder;
  const Arguments job = sodium() + Arguments{"--each", "residue", "--cutoff"};
  run_into("a.json", job + Arguments{"3", "--stop", "20"});
  run_into("b.json", job + Arguments{"3", "--start", "20"});
  check_same_sums(run_into("sum.json", {"merge", "a.json", "b.json"}),
                  run_into("plain.json", job + Arguments{"3"}));
  run_into("c.json", job + Arguments{"3.1", "--start", "20"});
  CHECK_THAT(run_gofr({"merge", "a.json", "c.json"}).err, says("--cutoff is 3"));
}

TEST_CASE("sites and cutoffs that cannot be had are refused", "[job]") {
  const auto error = [](const Arguments& more) { return run_gofr(salt_water() + more).err; };
  CHECK_THAT(error({"--cutoff", "13"}), says("past half the cell's smallest width"));
  CHECK_THAT(error({"--cutoff", "0"}), says("the cutoff"));
  CHECK_THAT(error({"--each", "atom", "--partials", "name"}), says("both divide --ref"));
  CHECK_THAT(error({"--each", "atom", "--com", "residue"}), says("use --each residue"));

  const ScratchFolder folder;
  write_gas("t.dcd", 1, 100'001);
  CHECK_THAT(run_gofr({"t.dcd", "--each", "atom"}).err, says("the limit is 100000"));
}

TEST_CASE("residues whose atoms lie far apart are counted as serial counts them", "[job]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {Frame{cube(40), {Random(1).gas(cube(40), 2000)}}});
  std::vector<Atom> atoms(2000);
  for (int i = 0; i < 2000; ++i) atoms[i] = {"C" + std::to_string(i % 10), i / 10 + 1};
  write_psf("t.psf", atoms, {{0, 1}});
  const Arguments job{"t.dcd",     "-s",      "t.psf",  "--each", "residue",
                      "--exclude", "residue", "--rmax", "4"};
  const Result listed = run_into("a.json", job);
  CHECK(listed.stats.backend == "host");
  check_same_sums(listed, run_into("b.json", job + Arguments{"--backend", "serial"}));
}

}  // namespace gofr::test
