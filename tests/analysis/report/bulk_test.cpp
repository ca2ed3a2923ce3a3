// Which values are given for a bulk, a film, a drop, a mixture and a lone ion.
#include "gofr/analysis/measures/evenness.hpp"
#include "gofr/gofr.hpp"
#include "gofr/output/reader.hpp"
#include "gofr/output/writers.hpp"
#include "support/results.hpp"
#include "support/shaken_lattice.hpp"

namespace gofr::test {
namespace {

bool is_all_missing(const Curve& curve) {
  return !curve.empty() && std::ranges::all_of(curve, [](double x) { return std::isnan(x); });
}

/// Twenty frames of an ideal gas that fills `sides` of the cell. Its atoms take turns at the names.
void write_part_filled(Vec3d sides, double height, const Texts& names = {"Ar"},
                       const char* pbc = "T T T", const Positions& wall = {}) {
  Random random(5);
  std::string text;
  for (int frame = 0; frame < 20; ++frame) {
    text += fmt::format("{}\nLattice=\"20 0 0 0 20 0 0 0 {}\" pbc=\"{}\"\n", 1000 + wall.size(),
                        height, pbc);
    for (const Vec3f& atom : wall) text += fmt::format("Au {} {} {}\n", atom.x, atom.y, atom.z);
    for (std::size_t i = 0; i < 1000; ++i) {
      const Vec3d at{random.between(0, sides.x), random.between(0, sides.y),
                     random.between(0, sides.z)};
      text += fmt::format("{} {} {} {}\n", names[i % names.size()], at.x, at.y, at.z);
    }
  }
  write_file("t.xyz", text);
}

Positions flat_wall() {
  Positions wall;
  for (float x = 0; x < 20; ++x) {
    for (float y = 0; y < 20; ++y) wall.push_back({x, y, 0});
  }
  return wall;
}

}  // namespace

TEST_CASE("an even gas has every value that needs a bulk", "[report]") {
  const ScratchFolder folder;
  write_part_filled({20, 20, 20}, 20);
  const Report curves =
      report_of(run_into("g.json", {"t.xyz", "--structure-factor", "--bins", "20"}), 0);
  CHECK_FALSE(curves.missing.contains("kb"));
  CHECK(std::abs(curves["kb"].back()) < 4 * curves["kb_error"].back());
  CHECK(agree(curves["s"], Curve(20, 1), 0.3));
  CHECK(std::abs(curves["pair_entropy"].at(0)) < 0.01);
}

TEST_CASE("a film, a drop and a gas between walls have no bulk, and say why", "[report]") {
  const ScratchFolder folder;
  const auto [side, height, pbc, ref, reason] =
      GENERATE(table<double, double, const char*, std::string, std::string>(
          {{20, 40, "T T T", "all", "do not fill the cell evenly"},
           {4, 20, "T T T", "all", "next to no neighbours"},
           {20, 20, "T T F", "all", "open axis"},
           {20, 20, "T T T", "z < 10", "by their position"}}));
  CAPTURE(reason);
  write_part_filled({side, side, side}, height, {"Ar"}, pbc);
  const Outcome outcome = run_gofr({"t.xyz", "--ref", ref, "--weights", "xray", "--rmax", "9", "-o",
                                    "g.json", "-o", "g.svg", "-o", "g.dat"});
  REQUIRE(outcome.code == 0);
  CHECK_THAT(outcome.err, says(reason) && !says("ripples") && !says("nan"));
  CHECK_THAT(read_file("g.dat"), says(reason));
  CHECK_THAT(read_file("g.svg"), !says("nan"));
  const Json json = Json::parse(read_file("g.json"));
  CHECK(json["total"]["s"][0].is_null());
  for (const char* name : {"kb", "kb_limit", "s", "pair_entropy"}) {
    const Json& value = json["rdfs"][0][name];
    CHECK((value.is_array() ? value[0] : value).is_null());
    CHECK_THAT(json["rdfs"][0]["missing"][name].get<std::string>(), says(reason));
  }
  const Report stored = report_of(read_result("g.json"), 0);
  CHECK(is_all_missing(stored["kb"]));
  CHECK(stored["g"][40] > 0);
}

TEST_CASE("a crystal is a bulk at every range", "[report]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {{cube(20), {cubic_lattice(10, 2)}}});
  for (int tenths = 10; tenths < 100; tenths += 3) {
    CAPTURE(tenths);
    const Result result = run_into("g.json", {"t.dcd", "--rmax", std::to_string(tenths / 10.0)});
    CHECK_FALSE(report_of(result, 0).missing.contains("kb"));
  }
}

TEST_CASE("a hot crystal has no pair entropy, and a liquid has one", "[report]") {
  const ScratchFolder folder;
  Random random(3);
  std::vector<Frame> frames(5, {cube(10)});
  for (Frame& frame : frames) frame.groups = {shaken_lattice(random, 10, 0.08)};
  write_dcd("t.dcd", frames);
  const Report crystal = report_of(run_into("g.json", {"t.dcd", "--rmax", GENERATE("2.5", "5")}));
  CHECK_THAT(crystal.missing.at("pair_entropy"), says("crystal"));
  const Arguments oxygens = salt_water() + Arguments{"--ref", "name OW", "--rmax", "8"};
  CHECK(report_of(run_into("g.json", oxygens))["pair_entropy"][0] == near(-1.53, 0.01));
}

TEST_CASE("only particles that are free of each other have a pair entropy", "[report]") {
  const ScratchFolder folder;
  Random random(3);
  std::vector<Frame> frames(10, {cube(30)});
  for (Frame& frame : frames) {
    frame.groups = {{}};
    for (const Vec3f centre : random.gas(frame.cell, 100))
      frame.groups[0].insert(frame.groups[0].end(), {centre, centre + Vec3f{0, 0, 0.27F}});
  }
  write_dcd("t.dcd", frames);
  std::vector<Atom> atoms(200, {"N"});
  std::vector<std::array<int, 2>> bonds(100);
  for (int i = 0; i < 200; ++i) {
    atoms[i].residue = 1 + i / 2;
    bonds[i / 2][i % 2] = i;
  }
  write_psf("t.psf", atoms, bonds);
  const auto reason = [](const Arguments& job) {
    return report_of(run_into("g.json", Arguments{"t.dcd"} + job)).missing["pair_entropy"];
  };
  CHECK_THAT(reason({}), says("bound to each other"));
  CHECK_THAT(reason({"-s", "t.psf"}), says("share molecules"));
  CHECK_THAT(reason({"-s", "t.psf", "--exclude", "residue"}), says("share molecules"));
  CHECK(reason({"-s", "t.psf", "--com", "residue"}).empty());
  CHECK_THAT(reason({"-s", "t.psf", "--com", "residue", "--ref", "index < 100"}), says("a part"));
}

TEST_CASE("one large solute is no trace in its solvent", "[report]") {
  const ScratchFolder folder;
  const std::string path = source_path("data/peptide/peptide");
  const Result result =
      run_into("g.json", {path + ".xtc", "-s", path + ".gro", "--ref", "name OW"});
  CHECK_THAT(report_of(result).missing["pair_entropy"], says("a part"));
}

TEST_CASE("a whole drop is no first shell", "[report]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {{cube(60), {Random(1).gas(cube(12), 1000)}}});
  CHECK_FALSE(shell_of(run_into("g.json", {"t.dcd", "--bins", GENERATE("30", "600")})));
}

TEST_CASE("a surface under a film has a g of 1, or none", "[report]") {
  const ScratchFolder folder;
  const double height = GENERATE(20, 30, 40, 100);
  CAPTURE(height);
  write_part_filled({20, 20, 20}, height, {"Ar"}, "T T T", flat_wall());
  const Report curves =
      report_of(run_into("g.json", {"t.xyz", "--surface", "--ref", "element Au", "--sel",
                                    "element Ar", "--rmax", "8", "--bins", "8"}),
                0);
  CHECK(curves["density"][5] == near(height == 20 ? 0.125 : 0.0625, 0.2));
  if (height == 20) {
    CHECK(agree(curves["g"], Curve(8, 1), 0.15));
    CHECK(curves["bulk.density"][0] == near(0.125, 0.03));
    return;
  }
  for (const char* name : {"g", "kb", "bulk.density"}) CHECK(is_all_missing(curves[name]));
  // At 40, the shells and the rest of the cell are both half full.
  if (height == 40) CHECK_THAT(curves.missing.at("g"), says("one side of a wall"));
}

TEST_CASE("a wall with fluid on one side has no bulk, however it is counted", "[report]") {
  const ScratchFolder folder;
  write_part_filled({20, 20, 20}, 40, {"Ar"}, GENERATE("T T T", "T T F"), flat_wall());
  const Arguments job{"t.xyz",      "--surface", "--ref", "element Au", "--sel",
                      "element Ar", "--rmax",    "8",     "--bins",     "8"};
  run_into("a.json", job + Arguments{"--stop", "9"});
  run_into("b.json", job + Arguments{"--start", "9"});
  check_same_sums(run_into("ab.json", {"merge", "a.json", "b.json"}), run_into("g.json", job));
  for (const Result& result :
       {read_result("ab.json"),
        run_into("g.json", job + Arguments{"--each", "atom", "--stop", "3"})})
    CHECK_THAT(report_of(result).missing["kb"], says("one side of a wall"));
}

TEST_CASE("one side of a wall is told from both in arrays, and anew after a reset", "[report]") {
  RDF rdf(8, 8, {.surface = true});
  const Positions wall = flat_wall();
  Random random(1);
  for (const double filled : {20, 40, 20}) {
    rdf.reset();
    const Positions gas =
        random.gas(Cell::from_lengths_and_angles({20, 20, filled}, {90, 90, 90}), 4000);
    rdf.accumulate(&wall[0].x, wall.size(), &gas[0].x, gas.size(),
                   RDF::Cell::from_lengths(20, 20, 40));
    CHECK(is_all_missing(rdf.g()) == (filled == 20));
  }
}

TEST_CASE("clumps that are spread evenly around a surface are a bulk", "[report]") {
  Random random(1);
  const Cell cell = cube(40);
  const Positions centre{{20, 20, 20}};
  for (int run = 0; run < 30; ++run) {
    Positions atoms;
    for (const Vec3f corner : random.gas(cell, 10 + 3 * run)) {
      for (const Vec3f atom : random.gas(cube(6), 30)) atoms.push_back(corner + atom);
    }
    CHECK_FALSE(fill_room_unevenly(centre, atoms, {cell, make_lattice(cell)}, 8, {}));
  }
}

TEST_CASE("kb's limit does not depend on which selection is the centres", "[report]") {
  const ScratchFolder folder;
  const auto [a, b] =
      GENERATE(table<std::string, std::string>({{"name OW", "resname NA"},
                                                {"name OW", "resname CL"},
                                                {"name HW*", "resname NA CL"},
                                                {"name OW", "name OW and z < 20"}}));
  const std::string rmax = GENERATE("9", "12");
  const auto around = [&](const std::string& ref, const std::string& sel) {
    return report_of(
        run_into("g.json", salt_water() + Arguments{"--ref", ref, "--sel", sel, "--rmax", rmax}));
  };
  const Report one = around(a, b);
  const Report other = around(b, a);
  CAPTURE(a, b, rmax);
  REQUIRE(one.missing.contains("kb_limit") == other.missing.contains("kb_limit"));
  if (!one.missing.contains("kb")) CHECK(one.missing == other.missing);
  if (one.missing.contains("kb_limit")) return;
  for (const char* name : {"kb_limit", "kb_limit_error"})
    CHECK(agree(one[name], other[name], 1e-9));
}

TEST_CASE("a mixture has no pair entropy, however it is selected", "[report]") {
  const ScratchFolder folder;
  write_part_filled({20, 20, 20}, 20, {"Ar", "Ar", "Kr"});
  const Arguments options =
      GENERATE(Arguments{}, Arguments{"--ref", "element Ar"}, Arguments{"--partials", "element"});
  const Report curves = report_of(run_into("g.json", Arguments{"t.xyz"} + options), 0);
  CHECK(std::isnan(curves["pair_entropy"][0]));
  CHECK_THAT(curves.missing.at("pair_entropy"), says("several species"));
  CHECK_FALSE(curves.missing.contains("kb"));
}

TEST_CASE("a lone ion has no g with itself", "[report]") {
  const ScratchFolder folder;
  write_part_filled({20, 20, 20}, 20, {"Ar"}, "T T T", {{1, 1, 1}});
  const Result result = run_into("g.json", {"t.xyz", "--partials", "element", "--weights", "xray"});
  const Report lone = report_of(result, 2);
  REQUIRE(result.total(2).ref_atoms == 20);
  for (const char* name : {"g", "kb", "s"}) CHECK(is_all_missing(lone[name]));
  CHECK(lone["n"].back() == 0);
  CHECK(Json::parse(read_file("g.json"))["total"]["s"][0].is_number());
  // The ion is the neighbour of this partial, and its integral is that of the other way round.
  const Report around =
      report_of(run_into("h.json", {"t.xyz", "--ref", "element Au", "--sel", "element Ar"}));
  CHECK(report_of(result, 1)["cell_corrected"] == Curve{1});
  CHECK(agree(report_of(result, 1)["kb"], around["kb"], 1e-9));
  CHECK(report_of(result, 1).missing["kb_limit"] == Report(around).missing["kb_limit"]);
}

TEST_CASE("every limit of kb that is given agrees with those of other ranges", "[report]") {
  const ScratchFolder folder;
  std::vector<std::vector<std::pair<double, double>>> limits(10);
  for (const char* rmax : {"6", "7", "8", "9", "10", "11", "12"}) {
    const Result result =
        run_into("g.json", salt_water() + Arguments{"--partials", "element", "--rmax", rmax});
    for (std::size_t i = 0; i < limits.size(); ++i) {
      const Report curves = report_of(result, i);
      const auto [value, error] = estimate_of(curves, "kb_limit");
      REQUIRE(std::isnan(value[0]) == curves.missing.contains("kb_limit"));
      if (std::isnan(value[0])) continue;
      for (const auto& [other, other_error] : limits[i])
        CHECK(std::abs(value[0] - other) < 2 * std::hypot(error[0], other_error));
      limits[i].emplace_back(value[0], error[0]);
    }
  }
  CHECK(std::ranges::any_of(limits, [](const auto& all) { return all.size() > 2; }));
}

}  // namespace gofr::test
