// Ranges that start above zero.
#include "support/frames.hpp"
#include "support/results.hpp"

namespace gofr::test {

TEST_CASE("the shells fill the sphere, wherever they start", "[results]") {
  const Geometry shells({.rmin = GENERATE(0.0, 1.0, 1.234), .rmax = 3, .bins = 100});
  double volume = 0;
  for (int k = 0; k < shells.size(); ++k) volume += shells.measure(k);
  CHECK(volume == near(36 * std::numbers::pi));
  const double rmin = shells.edges().front();
  CHECK(shells.measure(shells.first(), shells.size()) ==
        near(4 * std::numbers::pi / 3 * (27 - rmin * rmin * rmin)));
}

TEST_CASE("r_min on the grid gives the last rows of the whole table", "[results]") {
  const ScratchFolder folder;
  const Arguments job =
      salt_water() + Arguments{"--ref",   "name OW", "--sel", "all",         "--exclude",
                               "residue", "--rmax",  "6",     "--bin-width", "0.1"};
  const Json whole = result_file(job);
  const Json part = result_file(job + Arguments{"--rmin", "0.7"});
  CHECK(part["edges"].front() == 0.7);
  for (const char* key : {"counts", "excluded", "n", "n_reverse", "n_excluded"}) {
    const Json& all = whole["rdfs"][0][key];
    CHECK(part["rdfs"][0][key] == Json(all.begin() + 7, all.end()));
  }
  for (const char* key : {"g", "g_error", "kb", "density"}) {
    const Curve all = whole["rdfs"][0][key];
    CHECK(agree(part["rdfs"][0][key], {all.begin() + 7, all.end()}, 1e-11));
  }
}

TEST_CASE("r_min off the grid gives the counts of a plain loop, and n from zero", "[results]") {
  const double rmin = GENERATE(1e-9, 0.01, std::numbers::e);
  const Positions atoms = Random(1).gas(cube(5), 300);
  Feeder rdf({.rmin = rmin, .rmax = 4.9, .bins = 7});
  rdf.accumulate(atoms, cube(20));
  Counts expected(7);
  double within = 0;
  for (const Vec3f& a : atoms) {
    for (const Vec3f& b : atoms) {
      const double r = length(vec_cast<double>(a) - vec_cast<double>(b));
      if (r == 0 || r >= 4.9) continue;
      ++within;
      if (r >= rmin) ++expected[static_cast<int>((r - rmin) / (4.9 - rmin) * 7)];
    }
  }
  const Result result = rdf.result();
  CHECK(result.geometry().reported(result.total().counts) == expected);
  CHECK(report_of(result, 0)["n"].back() == within / 300);
}

TEST_CASE("the first shell is looked for from r_min on", "[results]") {
  const ScratchFolder folder;
  const Json rdf =
      result_file(salt_water() + Arguments{"--ref", "name OW", "--sel", "name HW*", "--rmin",
                                           "1.33", "--rmax", "6.33"})["rdfs"][0];
  // The hydrogen bonds, and in n also the molecule's own two atoms.
  CHECK(rdf["first_shell"]["peak_r"].get<double>() == near(1.78, 0.05));
  CHECK(rdf["first_shell"]["coordination"].get<double>() == near(3.8, 0.03));
}

TEST_CASE("results merge only if they start alike", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 6);
  const Arguments job{"t.dcd", "--rmax", "5", "--bins", "9", "--rmin"};
  run_into("a.json", job + Arguments{"1.1", "--stop", "2"});
  run_into("b.json", job + Arguments{"1.1", "--start", "2"});
  run_into("c.json", job + Arguments{"1.2", "--start", "2"});
  check_same_sums(run_into("sum.json", {"merge", "a.json", "b.json"}),
                  run_into("all.json", job + Arguments{"1.1"}));
  CHECK_THAT(run_gofr({"merge", "a.json", "c.json"}).err, says("--rmin is 1.1 in a.json"));
}

}  // namespace gofr::test
