// What holds for every format: the engines' files agree, and each is known by its content.
#include <sys/resource.h>

#include <fstream>

#include "gofr/core/error.hpp"
#include "input/formats/reading.hpp"

namespace gofr::test {
namespace {

void check_brine(const std::string& name, std::size_t frames) {
  CAPTURE(name);
  const std::vector<ReadFrame> expected = read_all(*open_file(fixture("brine.gro")));
  const auto trajectory = open_file(fixture(name));
  const std::vector<ReadFrame> found = read_all(*trajectory);
  CHECK(trajectory->warnings().empty());
  CHECK(trajectory->traits().length_unit == (name == "brine.gsd" ? "HOOMD units" : "Å"));
  REQUIRE(found.size() == frames);
  for (std::size_t k = 0; k < frames; ++k) {
    // GRO and XTC round each coordinate to 0.01 Å. A TPR is from before the constraints.
    CHECK(greatest_shift(expected[k], found[k]) < (name == "brine.tpr" ? 0.05 : 0.009));
    const Matrix3 ours = found[k].cell.value_or(Cell{}).vectors;
    const Matrix3 theirs = expected[k].cell.value_or(Cell{}).vectors;
    CHECK(length(ours.a - theirs.a) + length(ours.b - theirs.b) + length(ours.c - theirs.c) <
          0.003);
  }
}

/// Lowers the limit on open files while it lives.
class FewOpenFiles {
 public:
  FewOpenFiles() {
    getrlimit(RLIMIT_NOFILE, &before_);
    const rlimit lowered{128, before_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_NOFILE, &lowered) == 0);
  }
  FewOpenFiles(const FewOpenFiles&) = delete;
  FewOpenFiles(FewOpenFiles&&) = delete;
  FewOpenFiles& operator=(const FewOpenFiles&) = delete;
  FewOpenFiles& operator=(FewOpenFiles&&) = delete;
  ~FewOpenFiles() { setrlimit(RLIMIT_NOFILE, &before_); }

 private:
  rlimit before_{};
};

std::string big_endian(std::uint32_t value) {
  return {char(value >> 24U), char(value >> 16U), char(value >> 8U), char(value)};
}

}  // namespace

TEST_CASE("GRO is in nanometres, and its box in GROMACS's order", "[formats]") {
  const ReadFrame frame = read_all(*open_file(fixture("brine.gro")))[0];
  REQUIRE(frame.positions.size() == 50);
  CHECK(frame.positions[0] == Vec3f{14.62F, 6.25F, 8.42F});
  const Cell cell = frame.cell.value_or(Cell{});
  CHECK(length(cell.lengths() - Vec3d{16, 17, 18}) < 1e-3);
  CHECK(length(cell.angles() - Vec3d{80, 75, 70}) < 1e-3);
}

TEST_CASE("one run gives the same frames in every format", "[formats]") {
  check_brine(GENERATE("brine.xtc", "brine.trr", "brine.dcd", "brine-cosines.dcd", "brine.pdb",
                       "brine.extxyz", "XDATCAR", "brine.nc", "brine-scaled.nc", "brine.gsd"),
              3);
  check_brine("brine.tpr", 1);
}

TEST_CASE("frames have the run's times, in ps", "[formats]") {
  const auto trajectory = open_file(fixture(GENERATE("brine.xtc", "brine.trr", "brine.nc")));
  CHECK(trajectory->info(0).time == 0);
  CHECK(trajectory->info(1).time == 0.01F);
  CHECK(trajectory->info(2).time == 0.02F);
}

#ifdef GOFR_HAS_CHEMFILES
TEST_CASE("chemfiles's formats give those frames too, with the cell the right way round",
          "[formats]") {
  check_brine("brine.tng", 3);
  check_brine("brine.cif", 1);
}
#else
TEST_CASE("a build without chemfiles says how to get it", "[formats]") {
  const ScratchFolder folder;
  const std::string name = GENERATE("brine.tng", "brine.cif");
  CHECK_THROWS_WITH(open_written("unnamed", read_file(fixture(name))),
                    says("scripts/setup chemfiles"));
}
#endif

TEST_CASE("the content tells the format, whatever the name", "[formats]") {
  const ScratchFolder folder;
  const std::string name = GENERATE(from_range(native_fixtures()));
  const std::string other =
      GENERATE("md", "md.DCD", "md.xyz", "md.Gro", "md.pdb", "md.dump", "é è.txt");
  CAPTURE(name, other);
  const auto original = open_file(fixture(name));
  const auto renamed = open_written(other, read_file(fixture(name)));
  CHECK(renamed->traits().format == original->traits().format);
  CHECK(read_all(*renamed) == read_all(*original));
}

TEST_CASE("the extension is a hint, and --format the last word", "[formats]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read_all(*open_written("t.XYZ", "1\n\nAr 1 2\n")), says("too few fields"));
  CHECK_THROWS_WITH(open_written("t.txt", "1\n\nAr 1 2\n"), says("not in a format"));
  CHECK(open_file(fixture("dimers.lammpstrj"), "LAMMPSTRJ")->traits().format == "lammps-dump");
  CHECK_THROWS_WITH(open_file(fixture("brine.gro"), "xtc"), says("no XTC header"));
  CHECK_THROWS_AS(open_file(fixture("brine.gro"), "mp3"), UsageError);
  CHECK_THROWS_WITH(open_file(fixture("brine.psf")), says("give it with --topology"));
}

TEST_CASE("a known format that is not read is named, with the way round", "[formats]") {
  const ScratchFolder folder;
  const auto check = [](const std::string& name, const std::string& contents,
                        const std::string& what, const std::string& remedy) {
    CHECK_THROWS_WITH(open_written(name, contents), says(what) && says(remedy) && !says("damaged"));
  };
  check("t.nc", read_file(fixture("brine-hdf5.nc")), "NetCDF-4", "nccopy");
  check("t", "\x89HDF\r\n\x1a\n particles h5md", "H5MD", "MDAnalysis");
  check("t", "- of UlmASE-Trajectory  ", "ASE", "ase convert");
  check("t.trj", "title\n  32.555  24.652-114.213  33.138  25.217  13.612\n", "mdcrd", "cpptraj");
  check("t.crd", "title\n    1\n   6.6528795   6.6711416  -8.5963255\n", "text restart", "cpptraj");
  check("t.xyz", "2 CO\n1 C 0.0 0.0 0.0 1 2\n2 O 1.1 0.0 0.0 2 1\n", "Tinker", "MDAnalysis");
  check("t.xyz", "2\n9 9 9 90 90 90\n1 C 0 0 0 1 2\n2 O 1 0 0 2 1\n", "Tinker", "MDAnalysis");
  check("t", read_file(fixture("recipe/brine.top")), "GROMACS text topology", "grompp");
  check("t.EDR", "\xff\xff\x26\xfd", "energy file", "XTC");
}

TEST_CASE("frames can be fetched with gaps, again, and decoded in any order", "[formats]") {
  const auto trajectory = open_file(fixture(GENERATE(from_range(native_fixtures()))));
  const std::vector<ReadFrame> frames = read_all(*trajectory);
  const FrameDecoder first = trajectory->fetch(0);
  const FrameDecoder last = trajectory->fetch(2);
  Positions positions(frames[0].positions.size());
  last(positions);
  CHECK(positions == frames[2].positions);
  first(positions);
  CHECK(positions == frames[0].positions);
}

TEST_CASE("hundreds of files are one trajectory, though few may be open", "[formats]") {
  const std::filesystem::path path = fixture(GENERATE(from_range(native_fixtures())));
  const std::vector<ReadFrame> one = read_all(*open_file(path));
  const FewOpenFiles limit;
  const std::vector<ReadFrame> all = read_all(*open_files(std::vector(300, path)));
  REQUIRE(all.size() == 900);
  CHECK(std::vector(all.end() - 3, all.end()) == one);
}

TEST_CASE("files that name different units are joined only if their cells agree", "[formats]") {
  const std::filesystem::path dump = fixture("dimers-scaled.dump");
  CHECK(open_files(std::vector{dump, fixture("dimers.lammpstrj")})->size() == 6);
  CHECK_THROWS_WITH(open_files(std::vector{fixture("dimers.xyz"), dump}),
                    says("lengths are in LAMMPS units, but in Å"));
}

TEST_CASE("a DCD's frames beyond 4 GB are found", "[formats]") {
  const ScratchFolder folder;
  constexpr std::size_t frame_size = 56 + 3 * 208;
  constexpr std::size_t missing = 7'000'000;
  const std::string dcd = read_file(fixture("brine.dcd"));
  std::ofstream file("t.dcd", std::ios::binary);
  (file << dcd).seekp(missing * frame_size, std::ios::cur)
      << dcd.substr(dcd.size() - frame_size) << std::flush;
  const auto trajectory = open_file("t.dcd");
  REQUIRE(trajectory->size() == missing + 4);
  Positions positions(50);
  trajectory->fetch(missing + 3)(positions);
  CHECK(positions == read_all(*open_file(fixture("brine.dcd")))[2].positions);
}

TEST_CASE("a text file's frames beyond 4 GB are found", "[formats]") {
  const ScratchFolder folder;
  constexpr int frames = 4400;
  std::ofstream file("t.xyz", std::ios::binary);
  for (int frame = 0; frame < frames; ++frame) {
    // The last column is a hole, which takes no room.
    (file << "1\n\nAr 0 0 " << frame << ' ').seekp(1'000'000, std::ios::cur) << '\n' << std::flush;
  }
  Positions positions(1);
  const auto trajectory = open_file("t.xyz");
  REQUIRE(trajectory->size() == frames);
  trajectory->fetch(frames - 1)(positions);
  CHECK(positions[0].z == frames - 1);
}

TEST_CASE("a TRR's frames beyond 4 GB are found", "[formats]") {
  const ScratchFolder folder;
  // A sparse file, in which only the headers and one position take room.
  constexpr std::uint64_t frames = 400;
  constexpr std::uint32_t atoms = 1'000'000;
  const std::string trr = read_file(fixture("brine.trr"));
  std::string header = trr.substr(0, 120);
  header.replace(52, 16,
                 big_endian(12 * atoms) + big_endian(0) + big_endian(0) + big_endian(atoms));
  const std::uint64_t frame_size = header.size() + 12 * atoms;
  {
    std::ofstream file("t.trr", std::ios::binary);
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
      file.seekp(static_cast<std::streamoff>(frame * frame_size)) << header;
    }
    file << trr.substr(120, 12);
  }
  std::filesystem::resize_file("t.trr", frames * frame_size);
  const auto trajectory = open_file("t.trr");
  REQUIRE(trajectory->size() == frames);
  Positions positions(atoms);
  trajectory->fetch(frames - 1)(positions);
  CHECK(positions[0] == read_all(*open_file(fixture("brine.trr")))[0].positions[0]);
}

}  // namespace gofr::test
