// Boxes, columns and ids of LAMMPS dumps, and atoms that change from frame to frame.
#include "input/formats/reading.hpp"

namespace gofr::test {
namespace {

std::string dump(const std::string& columns, const std::vector<std::string>& atoms,
                 const std::string& box = "pp pp pp\n0 10\n0 10\n0 10") {
  return "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n" + std::to_string(atoms.size()) +
         "\nITEM: BOX BOUNDS " + box + "\nITEM: ATOMS " + columns + "\n" + joined(atoms);
}

ReadFrame first_frame(const std::string& text) {
  return read_all(*open_written("t.dump", text))[0];
}

double first_pair(const ReadFrame& frame) {
  return separation(frame.positions[0], frame.positions[1], frame.cell.value_or(Cell{}));
}

}  // namespace

TEST_CASE("the bounds of a tilted dump are not its cell", "[formats]") {
  const ScratchFolder folder;
  const ReadFrame frame =
      first_frame(dump("x y z", {"1 1 1", "8.7 1 1"}, "xy xz yz pp pp pp\n0 15 5\n0 10 0\n0 10 0"));
  CHECK(frame.cell == Cell{{{10, 0, 0}, {5, 10, 0}, {0, 0, 10}}});
  CHECK(first_pair(frame) == near(2.3, 1e-6));
}

TEST_CASE("every kind of coordinate column gives the same distance", "[formats]") {
  const ScratchFolder folder;
  const std::string text = GENERATE(
      dump("xs ys zs", {"0.1 0 0", "0.33 0 0"}), dump("x y z", {"1 0 0", "3.3 0 0"}),
      dump("xu yu zu", {"1 0 0", "53.3 0 0"}), dump("zsu xsu ysu", {"0 0.1 0", "0 5.33 0"}),
      dump("ix z x iy y iz", {"0 0 1 0 0 0", "5 0 3.3 0 0 1"}),
      dump("xu y z", {"1 0 0", "53.3 0 0"}));
  CHECK(first_pair(first_frame(text)) == near(2.3, 1e-6));
}

TEST_CASE("LAMMPS's own dumps of one run agree", "[formats]") {
  const std::vector<ReadFrame> wrapped = read_all(*open_file(fixture("dimers.lammpstrj")));
  CHECK(wrapped[0].cell == Cell{{{12, 0, 0}, {4, 13, 0}, {-3, -2, 14}}});
  const std::vector<ReadFrame> other =
      read_all(*open_file(fixture(GENERATE("dimers-scaled.dump", "dimers-unwrapped.dump",
                                           "dimers-scaled-unwrapped.dump", "dimers.xyz"))));
  REQUIRE(other.size() == 3);
  for (std::size_t k = 0; k < 3; ++k) CHECK(greatest_shift(wrapped[k], other[k]) < 2e-3);
}

TEST_CASE("a general triclinic dump keeps its orientation", "[formats]") {
  const ReadFrame plain = read_all(*open_file(fixture("general.dump")))[0];
  const Cell cell = plain.cell.value_or(Cell{});
  CHECK(length(cell.vectors.a - Vec3d{6, 6, 0}) < 1e-12);
  CHECK(length(cell.vectors.b - Vec3d{0, 6, 6}) < 1e-12);
  CHECK(greatest_shift(plain, read_all(*open_file(fixture("general-scaled.dump")))[0]) < 1e-4);
}

TEST_CASE("atoms come in the order of their ids, however sparse", "[formats]") {
  const ScratchFolder folder;
  const std::string high = GENERATE("5000003", "9000001", "9000000000000");
  const std::vector<std::string> atoms{"5000001 A 1 0 0", "5000002 B 2 0 0", high + " C 3 0 0"};
  const auto trajectory =
      open_written("t.dump", dump("id type x y z", {atoms[2], atoms[0], atoms[1]}) +
                                 dump("id type x y z", {atoms[1], atoms[2], atoms[0]}));
  for (const ReadFrame& frame : read_all(*trajectory)) {
    CHECK(frame.positions == Positions{{1, 0, 0}, {2, 0, 0}, {3, 0, 0}});
  }
  CHECK(trajectory->topology().types == std::vector<std::string>{"A", "B", "C"});
  CHECK_THROWS_WITH(first_frame(dump("id type x y z", {atoms[2], atoms[0], atoms[2]})),
                    says("the id " + high));
}

TEST_CASE("a dump without positions gets its columns listed", "[formats]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(first_frame(dump("id type vx vy vz", {"1 1 0 0 0"})), says("id type vx vy vz"));
}

TEST_CASE("no pair reaches across an open boundary", "[formats]") {
  const ScratchFolder folder;
  const auto [text, neighbours] = GENERATE(table<std::string, double>(
      {{dump("x y z", {"1 1 1", "1 1 8.7"}), 1},
       {dump("x y z", {"1 1 1", "1 1 8.7"}, "pp pp ff\n0 10\n0 10\n0 10"), 0},
       {"2\nLattice=\"10 0 0 0 10 0 0 0 10\"\nAr 1 1 1\nAr 1 1 8.7\n", 1},
       {"2\nLattice=\"10 0 0 0 10 0 0 0 10\" pbc=\"T T F\"\nAr 1 1 1\nAr 1 1 8.7\n", 0}}));
  write_file("t", text);
  const auto rows = parse_table(run_gofr({"t", "--rmax", "4", "--bins", "4"}).out);
  REQUIRE(rows.size() == 4);
  CHECK(rows[3].at(2) == neighbours);
  // Between walls, the ideal gas of these two atoms has no pair in range either.
  CHECK(std::isnan(rows[3][1]) == (neighbours == 0));
}

TEST_CASE("a dump keeps its own units, and the output says so", "[formats]") {
  const ScratchFolder folder;
  const std::string text = dump("x y z", {"1 1 1", "2 2 2"});
  CHECK(open_written("t.dump", "ITEM: UNITS\nnano\n" + text)->traits().length_unit == "nm");
  CHECK(open_file(fixture("dimers.lammpstrj"))->traits().length_unit == "Å");
  write_file("t.dump", text);
  CHECK_THAT(run_gofr({"t.dump"}).out, says("LAMMPS units"));
}

TEST_CASE("a frame has a topology of its own only where its atoms differ", "[formats]") {
  const ScratchFolder folder;
  const std::vector<std::string> frames = GENERATE(
      std::vector{dump("id type x y z", {"1 O 0 0 0", "2 H 1 0 0"}),
                  dump("id type x y z", {"2 H 2 0 0", "1 O 0 0 0"}),
                  dump("id type x y z", {"1 H 0 0 0", "2 O 1 0 0"}),
                  dump("id type x y z", {"1 O 0 0 0", "2 H 1 0 0", "3 H 2 0 0"})},
      std::vector<std::string>{"2\n\nO 0 0 0\nH 1 0 0\n", "2\n\nO 0 0 0\nH 2 0 0\n",
                               "2\n\nH 0 0 0\nO 1 0 0\n", "3\n\nO 0 0 0\nH 1 0 0\nH 2 0 0\n"});
  std::vector<std::filesystem::path> paths{"0", "1", "2", "3"};
  for (std::size_t k = 0; k < 4; ++k) write_file(paths[k], frames[k]);
  write_file("all", joined(frames));
  if (GENERATE(false, true)) paths = {"all"};

  const auto trajectory = open_files(paths);
  CHECK(trajectory->traits().atoms_may_change);
  const std::vector<std::vector<std::string>> expected{{}, {}, {"H", "O"}, {"O", "H", "H"}};
  for (std::size_t k = 0; k < 4; ++k) {
    Positions positions(trajectory->info(k).atoms);
    CHECK(trajectory->fetch_labelled(k)(positions).value_or(Topology{}).types == expected[k]);
    CHECK(positions[1].x == (k == 1 ? 2 : 1));
  }
}

TEST_CASE("a topology for a dump without ids gets a warning", "[formats]") {
  const ScratchFolder folder;
  write_file("t.dump", dump("x y z", {"1 1 1", "2 2 2"}));
  write_file("t.xyz", "2\n\nO 0 0 0\nH 1 0 0\n");
  CHECK_THAT(run_gofr({"info", "t.dump", "-s", "t.xyz"}).err, says("no id column"));
  CHECK_THAT(run_gofr({"t.dump", "-s", "t.xyz", "--ref", "name O", "--sel", "name H"}).err,
             says("no id column"));
  CHECK(run_gofr({"info", "t.dump"}).err.empty());
}

TEST_CASE("following the atoms of a dump without ids gets a warning", "[formats]") {
  const ScratchFolder folder;
  write_file("t.dump", dump("type x y z", {"1 1 1 1", "1 2 2 2"}));
  write_file("ids.dump", dump("id type x y z", {"1 1 1 1 1", "2 1 2 2 3"}));
  CHECK_THAT(run_gofr({"t.dump", "--each", "atom"}).err, says("--each may follow the wrong"));
  CHECK_THAT(run_gofr({"ids.dump", "t.dump", "--frame-time", "1", "--lags", "1"}).err,
             says("--lags may follow the wrong"));
  CHECK_THAT(run_gofr({"t.dump", "--ref", "type 1"}).err, !says("no id column"));
}

}  // namespace gofr::test
