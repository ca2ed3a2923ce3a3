// Text as particular programs write it: times, units and cells in titles, and odd layouts.
#include <map>

#include "input/formats/reading.hpp"

namespace gofr::test {
namespace {

constexpr std::string_view cube_of_10 = "CRYST1   10.000   10.000   10.000  90.00  90.00  90.00\n";
constexpr std::string_view cube_of_20 = "CRYST1   20.000   20.000   20.000  90.00  90.00  90.00\n";
constexpr std::string_view argon =
    "ATOM      1 AR   AR  A   1       1.000   1.000   1.000\n"
    "ATOM      2 AR   AR  A   2       3.300   1.000   1.000\n";

/// C and D stand for the two cells, A for the atoms, M for MODEL, L for ENDMDL and E for END.
std::string pdb(std::string_view records) {
  const std::map<char, std::string_view> texts{{'C', cube_of_10}, {'D', cube_of_20},
                                               {'A', argon},      {'M', "MODEL        1\n"},
                                               {'L', "ENDMDL\n"}, {'E', "END\n"}};
  std::string text;
  for (const char record : records) text += texts.at(record);
  return text;
}

std::unique_ptr<Trajectory> with_comment(const std::string& comment) {
  return open_written("t.xyz", "1\n" + comment + "\nO 2 4 6\n");
}

Matrix3 vectors_of(const Trajectory& trajectory, std::size_t frame = 0) {
  return trajectory.info(frame).cell.value_or(Cell{}).vectors;
}

std::string all_warnings(const Trajectory& trajectory) {
  return joined(trajectory.warnings());
}

}  // namespace

TEST_CASE("a title gives a time only in a unit that is known", "[formats]") {
  const ScratchFolder folder;
  const auto time = [](const std::string& comment) { return with_comment(comment)->info(0).time; };
  CHECK(time(" i =       10, time =      500.000, E =     -17.1") == 0.5);
  CHECK(time("Lattice=\"9 0 0 0 9 0 0 0 9\" Time=250.0") == 0.25);
  CHECK(time("time = 2 ns") == 2000);
  CHECK(time("t=1.5ps") == 1.5);
  CHECK_FALSE(time("Atoms. Timestep: 100 Time: 0.5"));
  CHECK_FALSE(time("Timestep=100 Time=0.5 Lattice=\"9 0 0 0 9 0 0 0 9\""));
  CHECK_FALSE(time("T=300 t=4"));
  CHECK(with_comment("Atoms. Timestep: 100")->info(0).step == 100);

  const std::string atom = "\n1\n    1AR      AR    1   0.100   0.100   0.100\n1 1 1\n";
  CHECK(open_written("t.gro", "At T= 300 t=  12.50000 step= 7" + atom)->info(0).time == 12.5);
  CHECK_FALSE(open_written("t.gro", "At T= 300" + atom)->info(0).time);
  const auto titled = open_written(
      "t.pdb", "TITLE     Argon t=   1.00000 step= 500\n" + pdb("CMAL") +
                   "REMARK    Step 4, time = 2000.000, E = -1.0\n" + pdb("CAE") + pdb("CAE"));
  CHECK(titled->info(0).time == 1);
  CHECK(titled->info(1).time == 2);
  CHECK_FALSE(titled->info(2).time);

  const std::string dump =
      "ITEM: TIME\n500\nITEM: TIMESTEP\n7\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n"
      "0 9\n0 9\n0 9\nITEM: ATOMS id x y z\n1 1 1 1\n";
  CHECK(open_written("t.dump", "ITEM: UNITS\nreal\n" + dump + dump)->info(1).time == 0.5);
  CHECK(open_written("t.dump", "ITEM: UNITS\nmetal\n" + dump)->info(0).time == 500);
  CHECK_FALSE(open_written("t.dump", dump)->info(0).time);
}

TEST_CASE("lengths in a unit that the file states are converted", "[formats]") {
  const ScratchFolder folder;
  constexpr double bohr = 0.52917721;
  const auto check = [](Trajectory& trajectory, double x, double side) {
    CHECK(read_all(trajectory)[0].positions[0].x == near(x, 1e-6));
    CHECK(vectors_of(trajectory).c.z == near(side, 1e-6));
  };
  const std::string cell = "# CELL(abcABC):  20.0 20.0 20.0 90.0 90.0 90.0  Step: 4  Bead: 0 ";
  check(*with_comment(cell + "positions{atomic_unit}  cell{atomic_unit}"), 2 * bohr, 20 * bohr);
  check(*with_comment(cell + "x_centroid{angstrom}  cell{atomic_unit}"), 2, 20 * bohr);
  check(*with_comment(cell + "positions{nanometer}  cell{angstrom}"), 20, 20);
  check(*with_comment("Lattice=\"9 0 0 0 9 0 0 0 9\" units=bohr"), 2 * bohr, 9 * bohr);
  check(*open_written("t.pdb",
                      "TITLE   Step: 0 positions{atomic_unit}  cell{angstrom}\n" + pdb("CAE")),
        bohr, 10);
  for (const std::string units :
       {"x_centroid_even{angstrom} cell{angstrom}", "positions{ase} cell{ase}"}) {
    check(*with_comment(cell + units), 2, 20);
  }
  CHECK(with_comment(cell)->caveats().at(0).kind == Caveat::Kind::unknown_unit);
  CHECK_THROWS_WITH(with_comment(cell + "forces_sc{atomic_unit} cell{angstrom}"),
                    says("forces_sc, not positions"));
  CHECK_THROWS_WITH(with_comment(cell + "kinetic_cv{}"), says("kinetic_cv, not positions"));
  CHECK_THROWS_WITH(with_comment(cell + "forces{atomic_unit}"), says("forces, not positions"));

  // The same unit, given again, changes nothing.
  with_comment(cell + "positions{atomic_unit}  cell{atomic_unit}");
  CHECK_THAT(run_gofr({"info", "t.xyz", "--unit", "bohr"}).out, says("10.5835 10.5835"));
}

TEST_CASE("an XYZ file may have its cell in the comment, or after the atoms", "[formats]") {
  const ScratchFolder folder;
  const Matrix3 skewed{{10, 0, 0}, {1, 11, 0}, {2, 3, 12}};
  const auto certain = with_comment(
      GENERATE("Conf 1. Box X: 10.000 0.000 0.000 Y: 1.000 11.000 0.000 Z: 2.000 3.000 12.000",
               "# CELL{H}: 10 1 2 0 11 3 0 0 12 positions{angstrom} cell{angstrom}",
               "# CELL(GENH): 10 0 0 1 11 0 2 3 12 positions{angstrom} cell{angstrom}"));
  CHECK(vectors_of(*certain) == skewed);
  CHECK(certain->caveats().empty());
  const std::string frame = "1\n\nO 1 1 1\nVEC1 10 0 0\nVEC2 1 11 0\nVEC3 2 3 12\n";
  CHECK(vectors_of(*open_written("t.xyz", frame + frame), 1) == skewed);

  const auto guessed = with_comment("box = 10, 11, 12");
  CHECK(guessed->info(0).cell == Cell::orthorhombic(10, 11, 12));
  CHECK(guessed->caveats().at(0).kind == Caveat::Kind::guessed_cell);
  CHECK(with_comment(" 10.0 11.0 12.0")->info(0).cell == Cell::orthorhombic(10, 11, 12));
  CHECK_FALSE(with_comment("box 0 10 0 10 0 10")->info(0).cell);
  CHECK_FALSE(with_comment("10 11 12")->info(0).cell);
}

TEST_CASE("a PDB's cell goes to its own frame, before the atoms or after", "[formats]") {
  const ScratchFolder folder;
  const std::string layout = GENERATE("MALCMALDE", "MACLMADL", "ACEADE", "AECAED", "ACAD",
                                      "CMALMADL", "CMALDMAL", "CADA", "MCAMDA");
  CAPTURE(layout);
  const auto trajectory = open_written("t.pdb", pdb(layout));
  REQUIRE(read_all(*trajectory).size() == 2);
  CHECK(vectors_of(*trajectory, 0).a.x == 10);
  CHECK(vectors_of(*trajectory, 1).a.x == 20);
  CHECK(trajectory->warnings().empty());
  CHECK(trajectory->caveats().empty());
}

TEST_CASE("cells after a PDB's frames must match them, unless all are the same", "[formats]") {
  const ScratchFolder folder;
  write_file("t.pdb", pdb("AECAEDAE"));
  const Outcome outcome = run_gofr({"t.pdb"});
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.err, says("2 for 3 frames") && says("--cell"));
  CHECK(run_gofr({"t.pdb", "--cell", "10", "10", "10"}).code == 0);
  write_file("t.pdb", pdb("AECAECAE"));
  CHECK(run_gofr({"t.pdb"}).code == 0);
}

TEST_CASE("a CRYST1 may lack its lengths or its angles", "[formats]") {
  const ScratchFolder folder;
  const std::string blank =
      "CRYST1                             90.00  90.00  90.00 P 1           1\n";
  CHECK_FALSE(open_written("t.pdb", blank + pdb("AE"))->info(0).cell);
  CHECK(open_written("t.pdb", "CRYST1   10.000   11.000   12.000\n" + pdb("AE"))->info(0).cell ==
        Cell::orthorhombic(10, 11, 12));
}

TEST_CASE("PDB frames with nothing between them are told apart", "[formats]") {
  const ScratchFolder folder;
  const auto trajectory = open_written("t.pdb", pdb("CAAAE"));
  CHECK(read_all(*trajectory) == read_all(*open_written("clean.pdb", pdb("CAEAEAE"))));
  CHECK_THAT(all_warnings(*trajectory), says("no END or ENDMDL"));

  // One residue over and over is frames if it stays in place, and else molecules.
  const auto pairs = [](double shift) {
    std::string text = pdb("C");
    for (int k = 0; k < 6; ++k) {
      text += fmt::format("ATOM  {:5} AR   AR  A   1    {:8.3f}{:8.3f}   1.000\n", k % 2 + 1,
                          2.0 * (k % 2), shift * (k - k % 2) / 2);
    }
    return text;
  };
  CHECK(open_written("t.pdb", pairs(0.1))->size() == 3);
  const auto pasted = open_written("t.pdb", pairs(3));
  CHECK(pasted->size() == 1);
  CHECK_THAT(all_warnings(*pasted), says("put END after each"));
  const std::string first_atom = std::string(argon).substr(0, std::string(argon).find('\n') + 1);
  const auto cut = open_written("t.pdb", pdb("CAAA") + first_atom);
  CHECK(read_all(*cut).size() == 3);
  CHECK_THAT(all_warnings(*cut), says("which is cut"));
}

TEST_CASE("frames of different sizes are read, and selections follow them", "[formats]") {
  const ScratchFolder folder;
  write_file("t.pdb", pdb("CMAL") + pdb("M") +
                          "ATOM      0 NE   NE  A   1       1.000   2.500   1.000\n" + pdb("AL"));
  const std::string atoms =
      "    1AR      AR    1   0.100   0.100   0.100\n    2AR      AR    2   0.330   0.100   "
      "0.100\n1 1 1\n";
  write_file("t.gro",
             "t\n2\n" + atoms + "t\n3\n    1NE      NE    1   0.100   0.250   0.100\n" + atoms);
  for (const char* name : {"t.pdb", "t.gro"}) {
    const auto rows =
        parse_table(run_gofr({name, "--ref", "name AR", "--rmax", "4", "--bins", "4"}).out);
    REQUIRE(rows.size() == 4);
    CHECK(rows[1][3] == 0);
    CHECK(rows[2][3] == 4);
  }
}

TEST_CASE("a number that is too wide pushes the rest of its line along", "[formats]") {
  const ScratchFolder folder;
  const auto wide = open_written(
      "t.pdb",
      "ATOM 100000  OW  SOL A9999B      1.000   2.000   3.000  1.00  0.00      WT1  O\n"
      "ATOM  100001  OW  SOL A9999       1.000   2.000   3.000  1.00  0.00      WT1  O\n"
      "HETATM100002  OW  SOL B10000       1.000   2.000   3.000  1.00  0.00      WT2  O\n"
      "ATOM      4  OW  SOL B10001      1.000   2.000   3.000  1.00  0.00      WT2  O\n"
      "ATOM      5  OW  SOL B   5    -1000.125-100.000-1000.375  1.00  0.00      WT2  O\n");
  const Topology topology = wide->topology();
  CHECK(topology.names == std::vector<std::string>(5, "OW"));
  CHECK(topology.residue_numbers == std::vector<std::int64_t>{9999, 9999, 10000, 10001, 5});
  CHECK(topology.insertion_codes == std::vector{'B', ' ', ' ', ' ', ' '});
  CHECK(topology.chains == std::vector<std::string>{"A", "A", "B", "B", "B"});
  CHECK(topology.segments == std::vector<std::string>{"WT1", "WT1", "WT2", "WT2", "WT2"});
  CHECK_FALSE(topology.has_guessed(guessed::element));
  Positions due(4, {1, 2, 3});
  due.push_back({-1000.125, -100, -1000.375});
  CHECK(read_all(*wide)[0].positions == due);

  const auto gro = open_written("t.gro",
                                "t\n3\n99999SOL    HW199999   0.100   0.200   0.300\n"
                                "99999SOL    HW2100000   0.100   0.200   0.300\n"
                                "100000SOL     OW100001   0.100   0.200   0.300\n1 1 1\n");
  CHECK(
      open_written(
          "box.gro",
          "t\n1\n    1AR      AR    1   0.100   0.100   0.100\n40000.0000050000.00000   2.00000\n")
          ->info(0)
          .cell == Cell::orthorhombic(4e5, 5e5, 20));
  CHECK(gro->topology().names == std::vector<std::string>{"HW1", "HW2", "OW"});
  CHECK(gro->topology().residue_numbers.back() == 100'000);
  CHECK(read_all(*gro)[0].positions == Positions(3, {1, 2, 3}));
  CHECK(read_all(*open_written("t.xyz", "1\n\nO -1.5-2.5e+0-3.5\n"))[0].positions ==
        Positions{{-1.5, -2.5, -3.5}});
  CHECK_THROWS_WITH(read_all(*open_written("t.xyz", "1\n\nO 1.5-100 2 3\n")), says("not a number"));
}

TEST_CASE("VASP's spellings of one structure agree", "[formats]") {
  const ScratchFolder folder;
  const std::string cell = "4 0 0\n0 4 0\n0 0 4\n";
  const std::string text = GENERATE_COPY(
      "salt\n2\n" + cell + "Na Cl\n1 1\nCartesian\n-1 -1 -1\n-2 -1 -1\n",
      "salt\n-512\n" + cell +
          "Na Cl\n1 1\nSelective\nk\n-1 -1 -1 T T F\n-2 -1 -1 F F F\n\n0 0 0\n0 0 0\n",
      "salt\n2.0! scale\n" + cell +
          "Na Cl # elements\n1 1 ! two\nd\n-.25 -.25 -.25 Na\n-.5 -.25 -.25 Cl\n",
      "Na1Cl1 rock salt\n2\n" + cell + "1 1\nDirect\n-.25 -.25 -.25\n-.5 -.25 -.25\n",
      "Na Cl\n2\n" + cell + "1 1\nDirect # not Cartesian\n-.25 -.25 -.25\n-.5 -.25 -.25\n",
      "salt\n2\n" + cell +
          "Na Cl\n1 1\nDirect configuration=     1\n-0.25-0.25-0.25\n-0.50-0.25 -0.25\n");
  CAPTURE(text);
  const auto trajectory = open_written("POSCAR", text + text);
  const ReadFrame due{{{-2, -2, -2}, {-4, -2, -2}}, Cell::orthorhombic(8, 8, 8)};
  CHECK(read_all(*trajectory) == std::vector{due, due});
  CHECK(open_file("POSCAR", "poscar")->size() == 2);
  CHECK(trajectory->topology().elements == std::vector<std::string>{"Na", "Cl"});
}

TEST_CASE("a dump whose ids are all 0 keeps its order", "[formats]") {
  const ScratchFolder folder;
  const auto dump =
      open_written("t.dump",
                   "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\n"
                   "ITEM: ATOMS id type x y z\n0 2 1 1 1\n0 1 2 2 2\n");
  CHECK(read_all(*dump)[0].positions == Positions{{1, 1, 1}, {2, 2, 2}});
  CHECK(dump->topology().types == std::vector<std::string>{"2", "1"});
  CHECK(dump->traits().order_caveat);
}

}  // namespace gofr::test
