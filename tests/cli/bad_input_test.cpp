// Bad input gets one message and the right exit code, and destroys nothing.
#include "gofr/harness/registry.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {
namespace {

Frame pair_in(const Cell& cell, float x = 5.2F) {
  return {cell, {{{1, 1, 1}, {x, 1, 1}}}};
}

void require_refusal(std::vector<std::string> arguments, int code, const std::string& cause) {
  CAPTURE(arguments);
  write_file("earlier.csv", "earlier");
  arguments.insert(arguments.begin(), {"-o", "earlier.csv"});
  const Outcome outcome = run_gofr(arguments);
  CHECK(outcome.code == code);
  CHECK_THAT(outcome.err, says(cause));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK(outcome.out.empty());
  CHECK(read_file("earlier.csv") == "earlier");
}

}  // namespace

TEST_CASE("a file that cannot be read exits 1", "[cli]") {
  const ScratchFolder folder;
  require_refusal({"missing.dcd"}, 1, "missing.dcd: cannot be opened: No such file");
  require_refusal({"."}, 1, "is a folder");
  write_file("empty.dcd", "");
  require_refusal({"empty.dcd"}, 1, "empty.dcd: is empty");
  write_file("cut.xyz.gz", std::string("\x1f\x8b\x08\0\0\0\0\0\0\x03", 10));
  require_refusal({"cut.xyz.gz"}, 1, "cut.xyz.gz: is cut short");
  write_file("cut.dump",
             "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0");
  require_refusal({"cut.dump"}, 1, "may be cut short");
  write_file("text.dcd", "not a trajectory\n");
  require_refusal({"text.dcd"}, 1, "text.dcd: ");
  require_refusal({"text.dcd", "--format", "dcd"}, 1, "DCD header");
}

TEST_CASE("damage in the middle of a file exits 1, naming the frame", "[cli]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {pair_in(cube(10)), pair_in(cube(10)), pair_in(cube(10))});
  const std::string whole = read_file("t.dcd");
  const std::size_t frame_size = 56 + 3 * 16;
  for (const std::size_t marker : {0, 52, 56, 68, 72, 84, 88, 100}) {
    std::string damaged = whole;
    damaged[whole.size() - 2 * frame_size + marker] = 1;
    write_file("t.dcd", damaged);
    require_refusal({"t.dcd"}, 1, "t.dcd, frame 1: a record has the wrong length");
  }
}

TEST_CASE("frames that have no g(r) exit 1", "[cli]") {
  const ScratchFolder folder;
  write_dcd("nan.dcd", {pair_in(cube(10)), pair_in(cube(10), std::nanf(""))});
  require_refusal({"nan.dcd"}, 1, "nan.dcd, frame 1: a coordinate is NaN");
  write_dcd("none.dcd", {pair_in(cube(1))});
  require_refusal({"none.dcd"}, 1, "no cell, which g(r) needs; give one with --cell");
  write_dcd("flat.dcd", {pair_in(cube(10)), pair_in({{{9, 0, 0}, {0, 9, 0}, {3, 4, 0}}})});
  require_refusal({"flat.dcd"}, 1, "flat.dcd, frame 1: the cell is flat");
  write_dcd("one.dcd", {{cube(10), {{{1, 1, 1}}}}});
  require_refusal({"one.dcd"}, 1, "two atoms or more");
}

TEST_CASE("options that do not suit the file exit 1", "[cli]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {pair_in(cube(20)), pair_in(cube(10))});
  require_refusal({"t.dcd", "--rmax", "7"}, 1, "t.dcd, frame 1: r_max 7 is past half");
  require_refusal({"t.dcd", "--rmax", "7"}, 1, "at most 5,");
  require_refusal({"t.dcd", "--cell", "1e6", "1e6", "1e6"}, 1, "choose a range with --rmax");
  require_refusal({"t.dcd", "--start", "2"}, 1, "none of the 2 frames");
  require_refusal({"t.dcd", "--cell", "9", "9", "0"}, 1, "flat");
  require_refusal({"t.dcd", "--backend", "simd", "--devices", "3"}, 1, "no device 3");
}

TEST_CASE("options that suit no file exit 2", "[cli]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {pair_in(cube(10))});
  require_refusal({}, 2, "TRAJECTORY");
  require_refusal({"t.dcd", "--no-such-option"}, 2, "--no-such-option");
  require_refusal({"t.dcd", "--bins", "0"}, 2, "from 1 to 10000000");
  require_refusal({"t.dcd", "--bins", "4000000000"}, 2, "from 1 to 10000000");
  require_refusal({"t.dcd", "--bins", "99999999999999999999999"}, 2, "--bins");
  require_refusal({"t.dcd", "--bins", "2.5"}, 2, "whole number");
  require_refusal({"t.dcd", "--bin-width", "1e-12"}, 2, "bin width");
  require_refusal({"t.dcd", "--bins", "4", "--bin-width", "1"}, 2, "excludes");
  require_refusal({"t.dcd", "--rmax", "-1"}, 2, "positive");
  require_refusal({"t.dcd", "--rmax", "nan"}, 2, "positive");
  require_refusal({"t.dcd", "--step", "0"}, 2, "step");
  require_refusal({"t.dcd", "--threads", "0"}, 2, "--threads");
  require_refusal({"t.dcd", "--cell", "9", "9"}, 2, "--cell");
  require_refusal({"t.dcd", "--cell", "9", "9", "-9"}, 2, "--cell");
  require_refusal({"t.dcd", "--devices", "gpu"}, 2, "--devices");
  require_refusal({"t.dcd", "--kernel", "fast"}, 2, "--kernel");
  require_refusal({"t.dcd", "--backend", "vulkan"}, 2, "serial, simd");
  require_refusal({"t.dcd", "--format", "mp4"}, 2, "mp4");
  require_refusal({"t.dcd", "-o", "g.txt"}, 2, ".dat, .csv");
  CHECK(run_gofr({"generate", "huge", "-o", "t.dcd"}).code == 2);
}

TEST_CASE("an output that cannot be written is refused before the input is read", "[cli]") {
  const ScratchFolder folder;
  require_refusal({"missing.dcd", "-o", "no/such/g.dat"}, 1, "no/such/g.dat: cannot be written");
  std::filesystem::create_directory("folder.dat");
  require_refusal({"missing.dcd", "-o", "folder.dat"}, 1, "folder.dat: cannot be written");
  write_dcd("t.dcd", {pair_in(cube(10))});
  std::filesystem::create_symlink("t.dcd", "link.dat");
  require_refusal({"t.dcd", "-o", "link.dat"}, 1, "is also an input");
  require_refusal({"t.dcd", "--bootcamp", "-o", "./RDF.dat"}, 2, "two different outputs");
}

TEST_CASE("a backend that is asked for by name never falls back", "[cli]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {pair_in(cube(10))});
  for (const BackendEntry& entry : all_backends()) {
    const std::string name(entry.name);
    require_refusal({"t.dcd", "--backend", name, "--devices", "999"}, 1, name);
  }
}

}  // namespace gofr::test
