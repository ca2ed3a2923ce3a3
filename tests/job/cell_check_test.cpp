// Whether the cell fits the atoms, and what a job does where a file leaves its cell or unit open.
#include <zlib.h>

#include <numbers>

#include "input/formats/reading.hpp"
#include "support/pair_counts.hpp"
#include "support/shaken_lattice.hpp"

namespace gofr::test {
namespace {

std::string cell_fixture(const std::string& name) {
  return fixture("cells/" + name);
}

/// What a job says as it succeeds.
std::string remarks_of(const Arguments& job) {
  const Outcome outcome = run_gofr(job);
  INFO(outcome.err);
  CHECK(outcome.code == 0);
  return outcome.err;
}

double neighbours_within(const std::string& r, const Arguments& job) {
  const Outcome outcome = run_gofr(job + Arguments{"--rmax", r, "--bins", "1"});
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return parse_table(outcome.out).at(0).at(2);
}

Positions turned_about_z(Positions atoms, double degrees) {
  const double c = std::cos(degrees * std::numbers::pi / 180);
  const double s = std::sin(degrees * std::numbers::pi / 180);
  for (Vec3f& p : atoms) p = vec_cast<float>(Vec3d{c * p.x - s * p.y, s * p.x + c * p.y, p.z});
  return atoms;
}

Vec3f wrapped_into_cube(Vec3f p, float side) {
  const auto wrap = [&](float x) { return x - side * std::floor(x / side); };
  return {wrap(p.x), wrap(p.y), wrap(p.z)};
}

/// 27 atoms of a face-centred crystal, whose nearest neighbours are 2.5 apart.
Positions close_packed(const Matrix3& cell) {
  Positions atoms = cubic_lattice(3, 1.0F / 3);
  for (Vec3f& p : atoms) {
    p = vec_cast<float>(double{p.x} * cell.a + double{p.y} * cell.b + double{p.z} * cell.c);
  }
  return atoms;
}

std::string xyz_text(const std::string& comment, const Positions& atoms) {
  std::string text = fmt::format("{}\n{}\n", atoms.size(), comment);
  for (const Vec3f p : atoms) text += fmt::format("Cu {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
  return text;
}

}  // namespace

TEST_CASE("frames that were fitted to a reference are refused", "[job][cell]") {
  const ScratchFolder folder;
  const ReadFrame water = read_all(*open_file(source_path("data/salt-water/md.xtc"))).front();
  const Cell cell = water.cell.value_or(Cell{});
  const Positions fitted = turned_about_z(water.positions, GENERATE(10, 40));
  write_dcd("fit.dcd", {{cell, {water.positions}}, {cell, {fitted}}});
  CHECK_THAT(refusal_of({"fit.dcd"}),
             says("fit.dcd, frame 1: the cell does not fit") && says("before the fit"));
  CHECK_THAT(remarks_of({"fit.dcd", "--stop", "1"}), !says("does not fit"));
  CHECK_THAT(remarks_of({"info", "fit.dcd"}), says("warning") && says("does not fit"));
  const std::string side = fmt::format("{}", cell.vectors.a.x);
  CHECK_THAT(remarks_of({"fit.dcd", "--cell", side, side, side}),
             says("warning") && says("does not fit"));
}

TEST_CASE("a turned cell is refused, and an upright one passes", "[job][cell]") {
  const ScratchFolder folder;
  const std::string movie = cell_fixture("movie.nc");
  CHECK_THAT(refusal_of({movie}), says("GPUMD") && says("nine numbers") && says("--cell"));
  const Arguments vectors{"--cell", "0", "5.4", "5.4", "5.4", "0", "5.4", "5.4", "5.4", "0"};
  CHECK(neighbours_within("3", Arguments{movie} + vectors) == 12);
  CHECK_THAT(remarks_of(Arguments{movie} + vectors), !says("warning"));

  const std::string comment = "a = 7.5, b = 7.5, c = 7.5, alpha = 60, beta = 60, gamma = 60";
  const Positions upright =
      close_packed(Cell::from_lengths_and_angles({7.5, 7.5, 7.5}, {60, 60, 60}).vectors);
  write_file("upright.xyz", xyz_text(comment, upright));
  CHECK(neighbours_within("3", {"upright.xyz"}) == 12);
  CHECK_THAT(remarks_of({"upright.xyz"}), !says("warning"));
  write_file("turned.xyz", xyz_text(comment, turned_about_z(upright, GENERATE(20, 30, 90))));
  CHECK_THAT(refusal_of({"turned.xyz"}), says("orientation"));
  write_file("few.xyz", xyz_text(comment, {upright[0], upright[1]}));
  CHECK_THAT(remarks_of({"few.xyz"}), says("too few atoms"));
}

TEST_CASE("molecules that may overlap anywhere pass, however far they are unwrapped",
          "[job][cell]") {
  const ScratchFolder folder;
  const int beads = GENERATE(1, 2, 10);
  const double drift = GENERATE(0.0, 0.1, 0.3, 0.5, 3.0);
  const double side = GENERATE(10.0, 25.0);
  CAPTURE(beads, drift, side);
  Random random(beads);
  std::vector<Frame> frames(4, {cube(side), {{}}});
  for (Frame& frame : frames) {
    for (const Vec3f start : random.gas(frame.cell, 3000 / beads)) {
      const Vec3d moved = drift * side * Vec3d{normal(random), normal(random), normal(random)};
      const Vec3d bond = 0.5 * random.direction();
      for (int k = 0; k < beads; ++k) {
        frame.groups[0].push_back(start + vec_cast<float>(moved + double(k) * bond));
      }
    }
  }
  write_dcd("rods.dcd", frames);
  CHECK_THAT(remarks_of({"rods.dcd", "--rmax", "1"}), !says("does not fit"));
}

TEST_CASE("a slab passes, though the cell's face cuts all of its shortest bonds", "[job][cell]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> frames(8, {cube(30), {{}}});
  for (Frame& frame : frames) {
    for (const Vec3f site : cubic_lattice(12, 2.5, {0.5, 0.5, 0.5})) {
      const auto add = [&](Vec3f p) {
        const Vec3d shake = 0.04 * Vec3d{normal(random), normal(random), normal(random)};
        frame.groups[0].push_back(wrapped_into_cube(p + vec_cast<float>(shake), 30));
      };
      if (site.z < 10) add(site);
      if (site.z < 1) add(site - Vec3f{0, 0, 1.2});
    }
  }
  write_dcd("slab.dcd", frames);
  CHECK_THAT(remarks_of({"slab.dcd"}), !says("does not fit"));
}

TEST_CASE("a crystal with the atoms of both opposite faces is refused", "[job][cell]") {
  const ScratchFolder folder;
  write_dcd("twice.dcd", {{cube(15), {cubic_lattice(6, 3)}}});
  CHECK_THAT(refusal_of({"twice.dcd"}), says("does not fit"));
}

TEST_CASE("a PDB's cell may be only the first, or hold only an asymmetric unit", "[job][cell]") {
  const ScratchFolder folder;
  CHECK_THAT(remarks_of({cell_fixture("npt.pdb")}), says("OpenMM writes only the first"));
  const std::string salt = cell_fixture("nacl.pdb");
  CHECK_THAT(refusal_of({salt}), says("'F m -3 m'") && says("--cell"));
  CHECK_THAT(remarks_of({salt, "--cell", "9", "9", "9"}), !says("space group"));
  write_file("t.xyz", "2\nLattice=\"9 0 0 0 9 0 0 0 9\"\nNa 0 0 0\nCl 2 0 0\n");
  CHECK_THAT(remarks_of({"t.xyz", "-s", salt, "--ref", "name NA", "--sel", "name CL"}),
             !says("space group"));
  const std::string text = read_file(salt);
  for (const char* group : {"P 1     ", "P1      ", "P 1 1   ", "        "}) {
    write_file("t.pdb", replaced(text, "F m -3 m", group));
    CHECK_THAT(remarks_of({"t.pdb"}), !says("space group"));
  }
  for (const char* group : {"P -1    ", "P 1 21 1", "P 1 2 1 "}) {
    write_file("t.pdb", replaced(text, "F m -3 m", group));
    CHECK_THAT(refusal_of({"t.pdb"}), says("space group"));
  }
}

TEST_CASE("a file whose writer has several units needs to be told which", "[job][cell]") {
  const ScratchFolder folder;
  write_file("t.xyz",
             xyz_text(GENERATE(" 1.000000 1.000000 1.000000", "# CELL(abcABC): 1 1 1 90 90 90"),
                      {{0, 0, 0}, {0.27, 0, 0}}));
  CHECK_THAT(refusal_of({"t.xyz", "--rmax", "3"}), says("t.xyz") && says("--unit nm"));
  CHECK_THAT(refusal_of({"t.xyz", "--cell", "9", "9", "9"}), says("--unit nm"));
  CHECK(neighbours_within("2.6", {"t.xyz", "--unit", "nm"}) == 0);
  CHECK(neighbours_within("2.8", {"t.xyz", "--unit", "nm"}) == 1);
}

TEST_CASE("X-ray weights refuse lengths that are known not to be Å", "[job][cell]") {
  const ScratchFolder folder;
  write_file("t.dump",
             "ITEM: UNITS\nnano\nITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\n"
             "ITEM: BOX BOUNDS pp pp pp\n0 2\n0 2\n0 2\nITEM: ATOMS id element x y z\n"
             "1 Ar 0 0 0\n2 Ar 0.4 0 0\n");
  CHECK_THAT(refusal_of({"t.dump", "--weights", "xray"}), says("are in nm") && says("--unit"));
  CHECK_THAT(remarks_of({"t.dump", "--weights", "xray", "--unit", "nm"}), !says("need lengths"));
}

TEST_CASE("a compressed trajectory is judged by the frames that are chosen", "[job][cell]") {
  const ScratchFolder folder;
  const ReadFrame water = read_all(*open_file(source_path("data/salt-water/md.xtc"))).front();
  const std::string comment =
      fmt::format("Lattice=\"{0} 0 0 0 {0} 0 0 0 {0}\"", water.cell.value_or(Cell{}).vectors.a.x);
  std::string text = xyz_text(comment, turned_about_z(water.positions, 30));
  for (Positions atoms = water.positions; text.size() < 1'000'000;) {
    for (Vec3f& p : atoms) p = p + Vec3f{0.123, 0.123, 0.123};
    text += xyz_text(comment, atoms);
  }
  gzFile file = gzopen("t.xyz.gz", "wb1");
  gzwrite(file, text.data(), text.size());
  REQUIRE(gzclose(file) == Z_OK);
  REQUIRE(open_file("t.xyz.gz")->traits().is_sequential);
  CHECK_THAT(refusal_of({"t.xyz.gz", "--stop", "2"}), says("frame 0: the cell does not fit"));
  CHECK_THAT(remarks_of({"t.xyz.gz", "--start", "1", "--rmax", "2"}), !says("does not fit"));
}

TEST_CASE("a layer that a leaning cell cuts is made whole", "[job][cell]") {
  const Arguments layer{cell_fixture("lean_cut.xyz"), "--plane", "xy"};
  CHECK(neighbours_within("2.5", layer) == 0);
  CHECK(neighbours_within("3.5", layer) == 4);
}

TEST_CASE("atoms that move at one height are a plane, but a crystal's layer is not",
          "[job][cell]") {
  const ScratchFolder folder;
  const auto frame = [](float x) {
    return xyz_text("Lattice=\"20 0 0 0 20 0 0 0 1\"", {{0, 0, 0}, {x, 0, 0}});
  };
  write_file("still.xyz", frame(2) + frame(2));
  CHECK_THAT(refusal_of({"still.xyz", "--rmax", "3"}), says("--plane xy if the system has two"));
  write_file("moving.xyz", frame(2) + frame(4));
  CHECK(neighbours_within("3", {"moving.xyz"}) == 0.5);
}

TEST_CASE("the cells of wrapped, doubled and unusual headers are read", "[job][cell]") {
  const ScratchFolder folder;
  const std::string xdatcar = read_file(cell_fixture("XDATCAR"));
  const std::string title = GENERATE("salt", "Cl Na", "");
  const std::string titled = replaced(xdatcar, "4\nsalt", "4\n" + title);
  const auto doubled = open_written("XDATCAR", titled);
  REQUIRE(doubled->size() == 2);
  CHECK(doubled->info(0).cell == cube(5.64));
  CHECK(doubled->info(1).cell == cube(5.68));

  CHECK(open_file(cell_fixture("CONTCAR"))->topology().elements.size() == 27);
  CHECK(neighbours_within("3", {cell_fixture("CONTCAR")}) == 6);
  CHECK(neighbours_within("3.2", {cell_fixture("md.xyz")}) == 3);
  write_file("t.xyz", replaced(xyz_text("", cubic_lattice(2, 3)), "8\n", "8 7.0 7.0 7.0\n"));
  CHECK(neighbours_within("3.2", {"t.xyz"}) == 3);
}

TEST_CASE("a format that is not read is not taken for one that is", "[job][cell]") {
  const ScratchFolder folder;
  const auto check = [](const std::string& text, const std::string& name) {
    for (const char* path : {"unnamed", "t.xyz", "t.pdb"}) {
      write_file(path, text);
      CHECK_THAT(refusal_of({path}), says(name) && says("convert"));
    }
  };
  check(read_file(cell_fixture("input.data")), "n2p2");
  const std::string restart = read_file(cell_fixture("md.rst7"));
  check(restart, "Amber text restart");
  check(replaced(restart, "  0.1000000E+02", ""), "Amber text restart");
  check(read_file(cell_fixture("cp.pos")), "cp.x");
  check("lattice_vector 9 0 0\natom   6.861735000000   2.103823000000  37.753513000000 O\n",
        "FHI-aims");
  const std::string counts =
      "    22     7    12     9    25    11    39    19     0     0    99     3\n";
  check("alanine\n" + counts + counts, "old format");
  CHECK_THAT(refusal_of({"-"}), says("a pipe cannot be read"));
  CHECK_THAT(refusal_of({"/dev/null"}), says("a pipe cannot be read"));
}

TEST_CASE("X-rays refuse an unnamed unit in which no matter is so dense", "[job][cell]") {
  const ScratchFolder folder;
  const auto write_pair = [](double side) {
    write_file(
        "t.dump",
        fmt::format(
            "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 {0}\n0 "
            "{0}\n0 {0}\nITEM: ATOMS id element xs ys zs\n1 Ar 0.1 0.1 0.1\n2 Ar 0.3 0.3 0.3\n",
            side));
  };
  const Arguments xray{"--weights", "xray"};
  write_pair(0.8);
  CHECK_THAT(refusal_of(Arguments{"t.dump"} + xray), says("too many") && says("--unit"));
  CHECK(run_gofr(Arguments{"t.dump", "--unit", "nm"} + xray).code == 0);
  run_into("sums.json", {"t.dump", "--partials", "element"});
  CHECK_THAT(run_gofr(Arguments{"merge", "sums.json"} + xray).err, says("too many"));
  write_pair(8);
  CHECK(run_gofr(Arguments{"t.dump"} + xray).code == 0);
}

}  // namespace gofr::test
