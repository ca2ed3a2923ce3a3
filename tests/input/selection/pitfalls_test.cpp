// Questions that are easy to ask wrongly: each gets the right answer, or a warning.
#include "support/chemistry.hpp"

namespace gofr::test {
namespace {

std::string messages(const Arguments& arguments) {
  const Outcome outcome = run_gofr(arguments + Arguments{"-o", "g.dat"});
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return outcome.err;
}

Json salt_rdf(const Arguments& options) {
  return result_file(salt_water() + options)["rdfs"][0];
}

std::string dump_frame(const std::string& atoms) {
  return "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS pp pp pp\n"
         "0 10\n0 10\n0 10\nITEM: ATOMS id type x y z\n" +
         atoms;
}

}  // namespace

TEST_CASE("a plane takes or leaves a molecule by its centre", "[selection]") {
  const ScratchFolder folder;
  write_psf("t.psf", {{"A"}, {"A"}, {"A", 2}, {"A", 2}, {"P", 3}});
  write_dcd("t.dcd",
            {{cube(10), {{{1, 1, 3.5F}, {1, 1, 5.5F}, {1, 1, 4.8F}, {1, 1, 6}, {1, 1, 1}}}}});
  const Json rdf = result_file({"t.dcd", "-s", "t.psf", "--ref", "name A and z < 5", "--sel",
                                "name P", "--com", "residue", "--bins", "5"})["rdfs"][0];
  CHECK(rdf["ref_atoms"] == 1);
  CHECK(rdf["counts"].get<Counts>() == Counts{0, 0, 0, 1, 0});
  const Json layer = salt_rdf({"--ref", "water and 0<z<10", "--sel", "water", "--com", "residue"});
  CHECK(layer["shared_atoms"] == layer["ref_atoms"]);
  CHECK(layer["n"][40] == 0);
}

TEST_CASE("what a reader warns of in a topology is said, and only once", "[selection]") {
  const ScratchFolder folder;
  write_file("t.pdb",
             "CRYST1   10.000   10.000   10.000  90.00  90.00  90.00\n"
             "ATOM      1  CA AALA A   1       1.000   1.000   1.000\n"
             "ATOM      2  CA BALA A   1       2.000   1.000   1.000\n"
             "ATOM      3  CB  ALA A   1       2.000   1.000   1.000\n");
  write_dcd("t.dcd", {{cube(10), {{{1, 1, 1}, {2, 1, 1}}}}});
  const std::string trajectory = GENERATE("t.dcd", "t.pdb");
  for (const std::string& said : {messages({trajectory, "-s", "t.pdb", "--ref", "protein"}),
                                  run_gofr({"info", trajectory, "-s", "t.pdb"}).err}) {
    CHECK_THAT(said, says("t.pdb: some atoms have alternate locations"));
    CHECK(said.find("t.pdb: some") == said.rfind("t.pdb: some"));
  }
}

TEST_CASE("each value that matches no atom gets a warning", "[selection]") {
  const ScratchFolder folder;
  const auto of = [](const std::string& ref) {
    return messages(salt_water() + Arguments{"--stop", "1", "--ref", ref});
  };
  CHECK_THAT(of("not resname NA K"), says("no atom has the resname 'K'"));
  CHECK_THAT(of("name OW 'AND' 0:10"), says("name 'AND'") && says("name '0:10'"));
  CHECK_THAT(of("name HW* or element NA"), !says("no atom has"));
  CHECK_THAT(of("name OW 'to'"), says("name 'to'"));
  const Outcome range = run_gofr(salt_water() + Arguments{"--ref", "type 1 to 3"});
  CHECK(range.code == 2);
  CHECK_THAT(range.err, says("no ranges"));

  write_file("t.xyz", "2\n\nO 1 1 1\nO 3 1 1\n2\n\nNa 1 2 1\nO 1 1 1\n");
  CHECK_THAT(messages({"t.xyz", "--cell", "9", "9", "9", "--ref", "name O Na K"}),
             says("name 'K'") && !says("name 'Na'"));
}

TEST_CASE("the frames' types overrule a topology's, with a note", "[selection]") {
  const ScratchFolder folder;
  const std::string atoms = "1 1 1 1 1\n2 1 2 1 1\n3 2 5 5 5\n";
  write_file("top.dump", dump_frame(atoms));
  const auto of = [](const std::string& frames) {
    write_file("t.dump", frames);
    return messages({"t.dump", "-s", "top.dump", "--ref", "type 1"});
  };
  CHECK_THAT(of(dump_frame(atoms) + dump_frame("3 2 5 5 5\n1 1 1 1 1\n2 1 2 1 1\n")),
             !says("topology"));
  CHECK_THAT(of(dump_frame("1 1 1 1 1\n2 2 2 1 1\n3 1 5 5 5\n")),
             says("types are the frames' own"));
  write_file("t.dump", dump_frame(atoms) + dump_frame("2 1 1 1 1\n3 1 2 1 1\n7 2 5 5 5\n"));
  CHECK_THAT(run_gofr({"t.dump", "-s", "top.dump", "--ref", "type 1"}).err,
             says("frame 1: an atom has the id 7, which the topology lacks"));
}

TEST_CASE("missing bonds are refused, and lone atoms get a warning", "[selection]") {
  const ScratchFolder folder;
  write_file("t.pdb",
             "CRYST1   10.000   10.000   10.000  90.00  90.00  90.00 P 1           1\n"
             "HETATM    1  C1  LIG A   1       1.000   1.000   1.000  1.00  0.00           C\n"
             "HETATM    2  C2  LIG A   1       2.500   1.000   1.000  1.00  0.00           C\n"
             "HETATM    3  O   HOH A   2       5.000   5.000   5.000  1.00  0.00           O\n"
             "HETATM    4  H1  HOH A   2       5.960   5.000   5.000  1.00  0.00           H\n"
             "CONECT    1    2\nEND\n");
  CHECK_THAT(run_gofr({"t.pdb", "--exclude", "bonds:1"}).err, says("has no bond between them"));
  write_psf("t.psf", {{"A"}, {"A"}, {"A"}, {"A"}});
  CHECK_THAT(messages({"t.pdb", "-s", "t.psf", "--com", "molecule"}), says("is a single atom"));
  write_psf("t.psf", {{"A"}, {"A"}, {"A"}, {"A"}}, {{0, 1}});
  CHECK_THAT(messages({"t.pdb", "-s", "t.psf", "--com", "molecule", "--exclude", "bonds:1"}),
             !says("single atom") && !says("only some"));
}

TEST_CASE("S(q) keeps the excluded pairs", "[selection]") {
  const ScratchFolder folder;
  const Arguments run{"--ref", "name HW*", "--structure-factor",        "--stop",
                      "5",     "--norm",   GENERATE("pairs", "product")};
  const auto all = salt_rdf(run)["s"].get<std::vector<double>>();
  const auto kept =
      salt_rdf(run + Arguments{"--exclude", "residue"})["s"].get<std::vector<double>>();
  REQUIRE(kept.size() == all.size());
  for (std::size_t j = 0; j < all.size(); ++j) REQUIRE(std::abs(kept[j] - all[j]) < 1e-9);
}

TEST_CASE("a region has no pair entropy", "[selection]") {
  const ScratchFolder folder;
  const Arguments layer{"--ref", "name OW and z < 10"};
  CHECK(salt_rdf(layer)["pair_entropy"].is_null());
  CHECK_THAT(messages(salt_water() + layer), !says("the whole cell's volume"));
  for (const char* region : {"name OW and around 5 resname NA", "name OW and (x < 5 or y < 5)"})
    CHECK_THAT(messages(salt_water() + Arguments{"--ref", region}),
               says("the whole cell's volume"));
}

TEST_CASE("a crystal's unit cell has its coordination number", "[selection]") {
  const ScratchFolder folder;
  const std::string cell = "\nLattice=\"3 0 0 0 3 0 0 0 3\"\nFe 0 0 0\n";
  const auto [frame, neighbours] =
      GENERATE_COPY(std::pair("1" + cell, 6), std::pair("2" + cell + "Fe 1.5 1.5 1.5\n", 8),
                    std::pair("4" + cell + "Fe 0 1.5 1.5\nFe 1.5 0 1.5\nFe 1.5 1.5 0\n", 12));
  const bool twice = GENERATE(false, true);
  write_file("t.xyz", twice ? frame + frame : frame);
  const Json rdf = result_file({"t.xyz", "--all-images", "--rmax", GENERATE("4", "8")})["rdfs"][0];
  REQUIRE(rdf["first_shell"].is_object());
  CHECK(rdf["first_shell"]["coordination"] == neighbours);
}

TEST_CASE("the bootcamp's self pairs are no shell", "[selection]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {{cube(10.08), {cubic_lattice(4, 2.52F)}}});
  const Json shell = result_file({"t.dcd", "--bootcamp"})["rdfs"][0]["first_shell"];
  CHECK(shell["peak_r"].get<double>() == near(2.52, 0.01));
  CHECK(shell["coordination"] == 6);
}

}  // namespace gofr::test
