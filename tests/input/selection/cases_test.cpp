// Selections, molecules and images on tiny systems, where other tools have gone wrong.
#include "support/chemistry.hpp"

namespace gofr::test {
namespace {

void write_frame(const Positions& positions) {
  write_dcd("t.dcd", {{cube(10), {positions}}});
}

Json rdf_of(const Arguments& options, const std::string& bins = "4") {
  const Arguments common{"t.dcd", "-s", "t.psf", "--rmax", "4", "--bins", bins};
  return result_file(common + options)["rdfs"][0];
}

Counts counts(const Json& rdf, const char* key = "counts") {
  return rdf[key].get<Counts>();
}

/// The bin of the one pair, of 4,000 bins: its distance in thousandths.
long only_bin(const Arguments& options) {
  const Counts found = counts(rdf_of(options, "4000"));
  REQUIRE(total(found) == 1);
  return std::ranges::find(found, 1U) - found.begin();
}

void require_refusal(const Arguments& arguments, int code, const std::string& cause) {
  CAPTURE(arguments);
  const Outcome outcome = run_gofr(arguments);
  CHECK(outcome.code == code);
  CHECK_THAT(outcome.err, says(cause));
  CHECK(outcome.out.empty());
}

const Arguments probe_to_centre{"--ref", "name P", "--sel", "not name P", "--com", "residue"};

}  // namespace

TEST_CASE("n(r) is around the reference", "[selection]") {
  const ScratchFolder folder;
  std::vector<Atom> atoms(7, {"O"});
  atoms[0] = {"NA", 2, 23, "NA+"};
  write_psf("t.psf", atoms);
  write_frame({{5, 5, 5},
               {7.3F, 5, 5},
               {2.7F, 5, 5},
               {5, 7.3F, 5},
               {5, 2.7F, 5},
               {5, 5, 7.3F},
               {5, 5, 2.7F}});
  const Json around_ion = rdf_of({"--ref", "resname NA+", "--sel", "name O"}, "80");
  CHECK(around_ion["n"][79] == 6);
  CHECK(around_ion["n_reverse"][79] == 1);
  CHECK(around_ion["first_shell"]["coordination"] == 6);
  CHECK(around_ion["pair_entropy"].is_null());
  CHECK(rdf_of({"--ref", "name O", "--sel", "resname NA+"})["n"][3] == 1);
}

TEST_CASE("an atom in both selections is not its own neighbour", "[selection]") {
  const ScratchFolder folder;
  write_psf("t.psf", {{"A"}, {"A"}, {"B"}});
  write_frame({{1, 1, 1}, {3.3F, 1, 1}, {2, 3, 1}});
  const Json rdf = rdf_of({"--ref", "index 0 1", "--sel", "all"});
  CHECK(counts(rdf) == Counts{0, 0, 4, 0});
  CHECK(rdf["pair_density"] == 4.0 / 1000);
  CHECK(rdf["n"][3] == 2);
  CHECK(rdf_of({"--ref", "index 0 1", "--sel", "all", "--norm", "product"})["pair_density"] ==
        6.0 / 1000);
}

TEST_CASE("exclusions leave the denominator too", "[selection]") {
  const ScratchFolder folder;
  std::vector<Atom> atoms(10, {"A", 1});
  atoms.resize(20, {"A", 2});
  write_psf("t.psf", atoms);
  Random random(1);
  std::vector<Frame> frames(500, {cube(10)});
  for (Frame& frame : frames) frame.groups = {random.gas(cube(10), 20)};
  write_dcd("t.dcd", frames);
  const Json rdf = rdf_of({"--exclude", "residue"}, "1");
  CHECK(rdf["pair_density"].get<double>() == near(500 * 200.0 / 1000));
  CHECK(rdf["g"][0].get<double>() == near(1, 0.03));
  CHECK(rdf["g_excluded"][0].get<double>() == near(0.9, 0.03));
  CHECK(counts(rdf)[0] + counts(rdf, "excluded")[0] == counts(rdf_of({}, "1"))[0]);
}

TEST_CASE("a molecule that the boundary splits has its centre within it", "[selection]") {
  const ScratchFolder folder;
  write_psf("t.psf", {{"A"}, {"A"}, {"P", 2}});
  write_frame({{0.5F, 1, 1}, {9.5F, 1, 1}, {2.3005F, 1, 1}});
  CHECK(only_bin(probe_to_centre) == 2300);
}

TEST_CASE("a centre is weighted by mass, and ignores massless sites", "[selection]") {
  const ScratchFolder folder;
  write_psf("t.psf", {{"MW", 1, 0}, {"O", 1, 16}, {"MW", 1, 0}, {"H", 1, 1}, {"P", 2}});
  write_frame({{8, 8, 8}, {1, 1, 1}, {6.5F, 1, 1}, {2, 1, 1}, {4, 1, 1}});
  CHECK(only_bin(probe_to_centre) == 2941);
  require_refusal({"t.dcd", "-s", "t.psf", "--ref", "name MW", "--com", "residue"}, 1,
                  "no atom that has mass");
}

TEST_CASE("a molecule longer than half the cell is mended along its bonds", "[selection]") {
  const ScratchFolder folder;
  // A chain from x = 8 to 14, whose ends come first in the file, and whose middle is not selected.
  write_psf("t.psf", {{"E"}, {"E"}, {"M"}, {"M"}, {"P", 2}}, {{0, 2}, {2, 3}, {3, 1}});
  write_frame({{8, 1, 1}, {4, 1, 1}, {0, 1, 1}, {2, 1, 1}, {1.5005F, 1, 1}});
  CHECK(only_bin({"--ref", "name P", "--sel", "name E", "--com", "molecule"}) == 500);
}

TEST_CASE("a protein's CA has the mass of carbon", "[selection]") {
  const ScratchFolder folder;
  write_file("t.gro",
             "t\n3\n"
             "    1ALA     CA    1   0.100   0.100   0.100\n"
             "    1ALA     HA    2   0.200   0.100   0.100\n"
             "    2NA+     NA    3   0.400   0.100   0.100\n1 1 1\n");
  const Arguments run{"t.gro", "--ref", "resname NA+", "--sel", "protein", "--bins", "500"};
  // 3 − 1.008 / 13.019; with calcium's mass it would be 2.975.
  CHECK(result_file(run + Arguments{"--com", "residue"})["rdfs"][0]["counts"][292] == 1);
  require_refusal(run + Arguments{"--com", "molecule"}, 1, "molecules are not known");
  require_refusal(run + Arguments{"--exclude", "bonds:2"}, 1, "bonds are not known");
}

TEST_CASE("residues stay apart where their numbers wrap", "[selection]") {
  const ScratchFolder folder;
  std::string text = "water\n360000\n";
  for (int i = 0; i < 360'000; ++i) {
    const int water = i / 3;
    const std::array place{water % 50, water / 50 % 50, water / 2500};
    text += fmt::format("{:5}SOL  {:>5}{:5}{:8.3f}{:8.3f}{:8.3f}\n", (water + 1) % 100'000,
                        std::array{"OW", "HW1", "HW2"}[i % 3], (i + 1) % 100'000,
                        0.3 * place[0] + 0.01 * (i % 3), 0.3 * place[1], 0.3 * place[2]);
  }
  write_file("t.gro", text + "15 15 15\n");
  CHECK(result_file({"t.gro", "--com", "residue", "--rmax", "1"})["rdfs"][0]["ref_atoms"] ==
        120'000);
  const Json rdf = result_file({"t.gro", "--exclude", "molecule", "--rmax", "1"})["rdfs"][0];
  CHECK(total(counts(rdf, "excluded")) == 6 * 120'000);
  CHECK(total(counts(rdf)) == 0);
}

TEST_CASE("selections follow atoms that change from frame to frame", "[selection]") {
  const ScratchFolder folder;
  write_file("t.xyz", "2\n\nO 1 1 1\nO 3.3 1 1\n4\n\nNa 1 2.5 1\nO 1 1 1\nO 3.3 1 1\nO 1 6 6\n");
  const Arguments run{"t.xyz", "--cell", "10", "10", "10", "--rmax", "4", "--bins", "4"};
  const Json oxygen = result_file(run + Arguments{"--ref", "name O"})["rdfs"][0];
  CHECK(oxygen["g"][2].get<double>() == near(one_pair / 2));
  CHECK(oxygen["n"][3].get<double>() == near(0.8));
  CHECK(counts(result_file(run + Arguments{"--ref", "name Na", "--sel", "name O"})["rdfs"][0]) ==
        Counts{0, 1, 1, 0});
  const Json partials = result_file(run + Arguments{"--partials", "element"})["rdfs"];
  REQUIRE(partials.size() == 3);
  CHECK(partials[1]["ref"] == "element Na");
  CHECK(counts(partials[1]) == Counts{0, 1, 1, 0});
  CHECK(counts(partials[2]) == counts(oxygen));
  require_refusal(run + Arguments{"--sel", "name O", "--sel", "name K"}, 1, "'name K' matches no");
}

TEST_CASE("LAMMPS types are selected by number", "[selection]") {
  const ScratchFolder folder;
  write_file("t.dump",
             "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS pp pp pp\n"
             "0 10\n0 10\n0 10\nITEM: ATOMS id type x y z\n1 1 1 1 1\n2 2 2 1 1\n3 1 3.3 1 1\n");
  CHECK(counts(result_file({"t.dump", "--ref", "type 1", "--bins", "5"})["rdfs"][0]) ==
        Counts{0, 0, 2, 0, 0});
}

TEST_CASE("past half the cell, all images count or the range is refused", "[selection]") {
  const ScratchFolder folder;
  write_frame({{1, 1, 1}, {5.2F, 1, 1}});
  const Arguments run{"t.dcd", "--rmax", "7", "--bins", "7"};
  require_refusal(run, 1, "at most 5, or --all-images");
  const Json rdf = result_file(run + Arguments{"--all-images"})["rdfs"][0];
  CHECK(counts(rdf) == Counts{0, 0, 0, 0, 2, 2, 0});
  CHECK(rdf["pair_density"] == 4.0 / 1000);
  CHECK_THAT(run_gofr(run + Arguments{"--all-images"}).err, says("on the host"));
  require_refusal({"t.dcd", "--all-images", "--rmax", "1000"}, 1, "the limit is 1000000");
  CHECK(result_file(run + Arguments{"--all-images", "--verify"})["verified_frames"] == 1);

  write_psf("t.psf", {{"A"}, {"A"}, {"B", 2}});
  write_frame({{1, 1, 1}, {5.2F, 1, 1}, {3, 6, 6}});
  const Json bonded = result_file(
      run + Arguments{"--all-images", "-s", "t.psf", "--exclude", "residue"})["rdfs"][0];
  CHECK(counts(bonded) == Counts{0, 0, 0, 0, 0, 2, 0});
  CHECK(counts(bonded, "excluded") == Counts{0, 0, 0, 0, 2, 0, 0});
}

TEST_CASE("questions that have no answer are refused, with the remedy", "[selection]") {
  const ScratchFolder folder;
  write_psf("t.psf", {{"OW"}, {"HW"}});
  write_frame({{1, 1, 1}, {2, 1, 1}});
  const auto refuse = [](const Arguments& options, int code, const std::string& cause) {
    require_refusal(Arguments{"t.dcd", "-s", "t.psf"} + options, code, cause);
  };
  refuse({"--sel", "name O and z < 5"}, 1, "matches no atom; there is name HW OW");
  refuse({"--ref", "z > 5"}, 1, "'z > 5' matches no atom");
  refuse({"--ref", "name OW"}, 1, "make no pairs");
  refuse({"--exclude", "residue"}, 1, "no pairs that are not excluded");
  refuse({"--partials", "name", "--bins", "10000000"}, 1, "too many");
  refuse({"--ref", "name OW or"}, 2, "column 11");
  refuse({"--exclude", "bonds:0"}, 2, "bonds:N");
  refuse({"--com", "atom"}, 2, "residue|molecule");
  refuse({"--partials", "name", "--sel", "all"}, 2, "no --sel");
  refuse({"--bootcamp", "--exclude", "residue"}, 2, "--bootcamp");
  refuse({"--blocks", "0"}, 2, "--blocks");
  std::filesystem::copy("t.psf", "t.dat");
  require_refusal({"t.dcd", "-s", "t.dat", "-o", "t.dat"}, 1, "is also an input");
  require_refusal({"t.dcd", "--ref", "water"}, 1, "with -s");
  write_frame({{1, 1, 1}, {2, 1, std::nanf("")}});
  refuse({"--ref", "z < 5"}, 1, "frame 0: a coordinate is NaN");
}

}  // namespace gofr::test
