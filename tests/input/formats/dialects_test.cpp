// The dialects of XYZ, PDB, GRO, XDATCAR, XTC and TRR.
#include <bit>

#include "input/formats/reading.hpp"

namespace gofr::test {
namespace {

std::vector<ReadFrame> frames_of(const std::string& text) {
  return read_all(*open_written("unnamed", text));
}

constexpr const char* pdb_atom =
    "ATOM      1  CA  ALA A   1       1.000   2.000   3.000  1.00  0.00\n";
constexpr const char* pdb_cell =
    "CRYST1   10.000   10.000   10.000  90.00  90.00  90.00 P 1           1\n";

const ReadFrame one_atom{{{1, 2, 3}}, cube(10)};

template <class... T>
std::string xdr(T... values) {
  const auto bytes = [](auto value) {
    const auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
    return std::endian::native == std::endian::big ? std::string(raw.begin(), raw.end())
                                                   : std::string(raw.rbegin(), raw.rend());
  };
  return (bytes(values) + ...);
}

}  // namespace

TEST_CASE("a file without a cell gets an error that names --cell", "[formats]") {
  const ScratchFolder folder;
  const std::string atoms = std::string(pdb_atom) + pdb_atom;
  const std::string gro_atom = "    1AR      AR    1   0.100   0.200   0.300\n";
  write_file("t", GENERATE_COPY(std::string("2\nlattice = 4.05\nAr 0 0 0\nAr 1 1 1\n"), atoms,
                                replaced(pdb_cell, "10.000", " 1.000") + atoms,
                                "t\n2\n" + gro_atom + gro_atom + "0 0 0\n"));
  const Outcome outcome = run_gofr({"t"});
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.err, says("--cell"));
  CHECK(run_gofr({"t", "--cell", "9", "9", "9"}).code == 0);
}

TEST_CASE("extended XYZ gives its cell and the right columns", "[formats]") {
  const ScratchFolder folder;
  const std::string lattice = "Lattice=\"10 0 0 0 10 0 0 0 10\"";
  const std::string rest = GENERATE_COPY(
      lattice + "\nAr 1 2 3", lattice + "\nAr 1.0D+00 2 3 0.5 0.5 0.5",
      lattice + " Properties=species:S:1:Z:I:1:pos:R:3\nAr 18 1 2 3",
      "Properties=forces:R:3:pos:R:3:Z:I:1 " + lattice + "\n7 8 9 1 2 3 18",
      "note=\"a \\\" Lattice=1\" flag old_Lattice=\"1 0 0 0 1 0 0 0 1\" " + lattice + "\nAr 1 2 3",
      std::string("lattice = [[10, 0, 0], [0, 10, 0], [0, 0, 10]] pbc=[T, T, T]\nAr 1 2 3"));
  CAPTURE(rest);
  const auto trajectory = open_written("unnamed", "1\n" + rest + "\n");
  CHECK(read_all(*trajectory) == std::vector{one_atom});
  CHECK(trajectory->topology().elements == std::vector<std::string>{"Ar"});
  CHECK_FALSE(trajectory->topology().has_guessed(guessed::element));
}

TEST_CASE("XYZ columns that would be misread are refused", "[formats]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(frames_of("2\n\nO 1 0.1 0.2 0.3\nH 2 0.4 0.5 0.6\n"),
                    says("looks like an index"));
  CHECK_THROWS_WITH(frames_of("1\nLattice=\"9 9 9\"\nO 0 0 0\n"), says("3 numbers"));
  CHECK_THROWS_WITH(frames_of("1\nProperties=species:S:1:pos:R:3\nO 8 0 0 0\n"),
                    says("more fields"));
}

TEST_CASE("PDB frames may be marked in many ways", "[formats]") {
  const ScratchFolder folder;
  const std::string atom = pdb_atom;
  const std::string cell = pdb_cell;
  const std::string text =
      GENERATE_COPY(cell + "MODEL 1\n" + atom + "ENDMDL\nMODEL 2\n" + atom + "ENDMDL\nEND\n",
                    cell + atom + "END\n" + atom + "END", cell + atom + cell + atom,
                    "MODEL 1\n" + cell + atom + "MODEL 2\n" + cell + atom + "MASTER\nEND\n\n",
                    cell + atom + "END\n" + replaced(atom, "ATOM      1", "ATOM 100001"));
  CAPTURE(text);
  const auto trajectory = open_written("unnamed", text);
  CHECK(read_all(*trajectory) == std::vector{one_atom, one_atom});
  CHECK(trajectory->warnings().empty());
}

TEST_CASE("a placeholder cell also begins a PDB frame", "[formats]") {
  const ScratchFolder folder;
  const std::string frame = replaced(pdb_cell, "10.000", " 1.000") + pdb_atom;
  CHECK(frames_of(frame + frame).size() == 2);
}

TEST_CASE("numbers in fixed columns may touch, and GRO's may be wider", "[formats]") {
  const ScratchFolder folder;
  const Positions far{{-100, -200, -300}};
  CHECK(frames_of(replaced(pdb_atom, "   1.000   2.000   3.000", "-100.000-200.000-300.000"))[0]
            .positions == far);
  const std::string label = "\n1\n    1AR      AR    1";
  CHECK(frames_of(label + "   0.10000   0.20000   0.30000\n1 1 1\n")[0] == one_atom);
  const ReadFrame large =
      frames_of(label + "-100.000-200.000-300.000\n1000.000001000.000001000.00000\n")[0];
  CHECK(large == ReadFrame{{{-1000, -2000, -3000}}, cube(10'000)});
}

TEST_CASE("alternate locations in a PDB get a warning", "[formats]") {
  const ScratchFolder folder;
  const auto trajectory = open_written(
      "t.pdb", replaced(pdb_atom, " ALA", "AALA") + replaced(pdb_atom, " ALA", "BALA"));
  CHECK(trajectory->info(0).atoms == 1);
  CHECK_THAT(joined(trajectory->warnings()), says("alternate locations"));
}

TEST_CASE("an XDATCAR may have one header, a scale or a volume, and no names", "[formats]") {
  const ScratchFolder folder;
  const std::string scale = GENERATE("2", "-1000", "2 2 2");
  const std::string species = GENERATE("Na_pv/6a2f546d\n1\n", "1\n");
  const std::string frame =
      GENERATE("Direct configuration=     1\n", "\n") + std::string("0.1 0.2 0.3\n");
  const auto trajectory =
      open_written("unnamed", "t\n" + scale + "\n5 0 0\n0 5 0\n0 0 5\n" + species + frame + frame);
  CHECK(read_all(*trajectory) == std::vector{one_atom, one_atom});
  CHECK(trajectory->topology().types[0] == (species == "1\n" ? "1" : "Na"));
}

TEST_CASE("a CONTCAR's velocities are no frame", "[formats]") {
  const ScratchFolder folder;
  const std::string text =
      "t\n1\n10 0 0\n0 10 0\n0 0 10\nNa\n1\n" +
      std::string(
          GENERATE("Direct\n0.1 0.2 0.3\n", "Selective dynamics\nDirect\n0.1 0.2 0.3 T T F\n")) +
      GENERATE("", " \n0 0 0\n", "Cartesian\n0 0 0\n", "\n0 0 0\n\n1\n2.0\n1 0 0 0\n0.4 0.5 0.6\n",
               "Lattice velocities and vectors\n1\n0 0 0\n\n0 0 0\n");
  CAPTURE(text);
  CHECK(frames_of(text) == std::vector{one_atom});
  CHECK(frames_of(text + text) == std::vector{one_atom, one_atom});
}

TEST_CASE("a PDB that ends inside its first MODEL gets a warning", "[formats]") {
  const ScratchFolder folder;
  const std::string text = std::string(pdb_cell) + "MODEL 1\n" + pdb_atom;
  CHECK_THAT(joined(open_written("t.pdb", text)->warnings()), says("inside its first MODEL"));
  CHECK_THROWS_WITH(open_written("t.pdb", text.substr(0, text.size() - 1)), says("ENDMDL"));
  CHECK(open_written("t.pdb", text + "ENDMDL\n")->warnings().empty());
}

TEST_CASE("files whose atoms cannot change are joined only if their counts agree", "[formats]") {
  const ScratchFolder folder;
  write_file("one.pdb", pdb_atom);
  write_file("one.xyz", "1\n\nAr 0 0 0\n");
  write_file("two.xyz", "2\n\nAr 0 0 0\nAr 1 1 1\n");
  using Paths = std::vector<std::filesystem::path>;
  const std::string name = GENERATE("one.pdb", "one.xyz");
  for (const Paths& paths :
       {Paths{name, fixture("brine.xtc")}, Paths{fixture("brine.xtc"), name}}) {
    CHECK_THROWS_WITH(open_files(paths), says(name) && says("brine.xtc") && says("50"));
  }
  CHECK(open_files(Paths{"one.xyz", "two.xyz"})->size() == 2);
}

TEST_CASE("an XTC of few atoms is not compressed, and a TRR may be in float64", "[formats]") {
  const ScratchFolder folder;
  const ReadFrame expected{{{5, 2.5, 10}}, cube(10)};
  CHECK(frames_of(xdr(1995, 1, 0, 0, 1.F, 0, 0, 0, 1.F, 0, 0, 0, 1.F, 1, 0.5F, 0.25F, 1.F)) ==
        std::vector{expected});
  CHECK(frames_of(xdr(1993, 13, 12) + "GMX_trn_file" +
                  xdr(0, 0, 72, 0, 0, 0, 0, 24, 0, 0, 1, 0, 0, 0., 0.) +
                  xdr(1., 0., 0., 0., 1., 0., 0., 0., 1., 0.5, 0.25, 1.)) == std::vector{expected});
}

TEST_CASE("an XTC keeps every digit of wide and of very wide frames", "[formats]") {
  // Their integers take more than 32 bits together, more than 64, and a field each.
  const std::vector<ReadFrame> packed = read_all(*open_file(fixture("wide.xtc")));
  const std::vector<ReadFrame> plain = read_all(*open_file(fixture("wide.trr")));
  REQUIRE(packed.size() == 3);
  for (std::size_t k = 0; k < 3; ++k) {
    CHECK(greatest_shift({packed[k].positions, std::nullopt}, plain[k]) < 0.1);
  }
}

TEST_CASE("an XTC may count its bytes in 64 bits", "[formats]") {
  const ScratchFolder folder;
  std::string bytes = read_file(fixture("brine.xtc"));
  bytes.replace(0, 4, xdr(2023)).insert(88, xdr(0));
  CHECK(frames_of(bytes) == read_all(*open_file(fixture("brine.xtc"))));
}

}  // namespace gofr::test
