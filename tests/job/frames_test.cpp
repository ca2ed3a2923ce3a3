// Which frames a job counts: repeats, the order of parts, and damaged ends.
#include "support/results.hpp"

namespace gofr::test {
namespace {

/// A frame of a dump with two atoms that are `r` apart in a cube of 10.
std::string pair_at(int step, double r, int first_id = 1) {
  return fmt::format(
      "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10\n"
      "ITEM: ATOMS id type x y z\n{} 1 1 1 1\n{} 2 {} 1 2\n",
      step, first_id, first_id + 1, 1 + std::sqrt(r * r - 1));
}

/// Frame k of this run has its pair in bin k of `in_bins`, and is at step 10 k.
std::string run_of(int first, int stop, int step = 1) {
  std::string text;
  for (int k = first; k < stop; k += step) text += pair_at(10 * k, 1.25 + 0.5 * k);
  return text;
}

Arguments in_bins(const Arguments& arguments) {
  return arguments + Arguments{"--rmin", "1", "--rmax", "4", "--bins", "6"};
}

/// How often each frame of `run_of` counts.
Counts times_counted(const Arguments& arguments) {
  auto counts = result_file(in_bins(arguments))["rdfs"][0]["counts"].get<Counts>();
  for (std::uint64_t& count : counts) count /= 2;
  return counts;
}

std::string refused(const Arguments& arguments) {
  const Outcome outcome = run_gofr(arguments);
  CHECK(outcome.code == 1);
  return outcome.err;
}

std::string from_fixture(const std::string& name) {
  return source_path("tests/fixtures/" + name);
}

}  // namespace

TEST_CASE("a repeated frame counts once, in any order and with any step", "[job]") {
  const ScratchFolder folder;
  write_file("whole", run_of(0, 6));
  write_file("md1", run_of(0, 3));
  write_file("md2", run_of(2, 5));
  write_file("md10", run_of(4, 6));
  write_file("coarse", run_of(1, 6, 2));
  write_file("joined", run_of(0, 4) + run_of(1, 6));
  write_file("reset", pair_at(0, 2.25) + pair_at(1, 2.75) + pair_at(2, 3.25) + pair_at(3, 3.75));
  const Arguments files =
      GENERATE(Arguments{"whole", "whole"}, Arguments{"md1", "md10", "md2"},
               Arguments{"md2", "whole"}, Arguments{"coarse", "md10", "whole"}, Arguments{"joined"},
               Arguments{"md1", "reset"}, Arguments{"md10", "md1", "md2", "md1"});
  CAPTURE(files);
  CHECK(times_counted(files) == Counts{1, 1, 1, 1, 1, 1});
  CHECK(times_counted(files + Arguments{"--start", "1", "--step", "2"}) ==
        Counts{0, 1, 0, 1, 0, 1});
  CHECK_THAT(run_gofr(files).err, says("would count twice") && !says("warning"));
}

TEST_CASE("long runs that share their times are compared only where they must be", "[job]") {
  const ScratchFolder folder;
  const std::string whole = read_file(salt_water().front());

  write_file("four.xtc", whole + whole + whole + whole);
  CHECK(result_file({"four.xtc", "--rmax", "2"})["frames"] == 50);
  CHECK(result_file({from_fixture("brine.xtc"), from_fixture("brine.trr")})["frames"] == 3);
  for (const std::string format : {"xtc", "trr"})
    run_into(format + ".json", {from_fixture("brine." + format), "--rmax", "4"});
  CHECK_THAT(refused({"merge", "xtc.json", "trr.json"}), says("in two formats"));
}

TEST_CASE("the same positions count again at a later step, or with no clock", "[job]") {
  const ScratchFolder folder;
  write_file("a", pair_at(0, 1.25) + pair_at(1, 1.25));
  write_file("b", pair_at(2, 1.25) + pair_at(3, 1.75));
  write_file("still", pair_at(0, 1.25) + pair_at(0, 1.25) + pair_at(0, 1.75));
  CHECK(times_counted({"a", "b"}) == Counts{3, 1, 0, 0, 0, 0});
  CHECK(times_counted({"still"}) == Counts{2, 1, 0, 0, 0, 0});
  CHECK(times_counted({"still", "./still"}) == Counts{2, 1, 0, 0, 0, 0});
  run_into("a.json", in_bins({"a"}));
  run_into("b.json", in_bins({"b"}));
  CHECK(run_into("sum.json", {"merge", "a.json", "b.json"}).frames() == 4);
}

TEST_CASE("runs with the same times and other positions all count", "[job]") {
  const Arguments files{from_fixture("false-repeats/eq.dcd"),
                        from_fixture("false-repeats/prod1.dcd"),
                        from_fixture("false-repeats/prod2.dcd")};
  const ScratchFolder folder;
  CHECK(result_file(files)["frames"] == 8);
  CHECK(result_file(files + Arguments{"--drop-repeats"})["frames"] == 8);
  CHECK(result_file(files + Arguments{"--end", "2"})["frames"] == 2);
  CHECK_THAT(run_gofr(files).err, !says("twice") && !says("--drop-repeats"));
  for (const char* begin : {"10", "20"})
    CHECK_THAT(refused(files + Arguments{"--begin", begin}), says("ambiguous"));
}

TEST_CASE("a restart that took another course keeps both, unless one is dropped", "[job]") {
  const ScratchFolder folder;
  write_file("a", run_of(0, 4));
  write_file("b", run_of(2, 3) + pair_at(30, 3.25) + pair_at(40, 3.75));
  CHECK(times_counted({"a", "b"}) == Counts{1, 1, 1, 1, 1, 1});
  CHECK_THAT(run_gofr({"a", "b"}).err, says("another course"));
  CHECK(times_counted({"a", "b", "--drop-repeats"}) == Counts{1, 1, 1, 0, 1, 1});
  CHECK_THAT(run_gofr({"a", "b", "--drop-repeats"}).err,
             says("dropped 2 frames") && says("a, frame 2 to a, frame 3") && !says("goes back"));
}

TEST_CASE("a merge counts the frame of a restart once, and refuses more", "[job]") {
  const ScratchFolder folder;
  write_file("whole", run_of(0, 6));
  write_file("md1", run_of(0, 3));
  write_file("md2", GENERATE(run_of(2, 6), pair_at(0, 2.25) + run_of(3, 6)));
  write_file("replica", run_of(0, 1) + pair_at(10, 3.75));
  write_file("part", run_of(3, 5));
  for (const std::string name : {"whole", "md1", "md2", "replica", "part"})
    run_into(name + ".json", in_bins({name, "--cutoff", "3"}));
  check_same_sums(run_into("sum.json", {"merge", "md2.json", "md1.json"}),
                  read_result("whole.json"));
  check_same_sums(run_into("all.json", {"merge", "sum.json", "replica.json"}),
                  run_into("plain.json", in_bins({"whole", "replica", "--cutoff", "3"})));
  CHECK_THAT(refused({"merge", "whole.json", "part.json"}), says("the same clock"));
}

TEST_CASE("a dump for each processor is refused, and one for each replica is not", "[job]") {
  const ScratchFolder folder;
  write_file("dump.0", run_of(0, 2));
  write_file("dump.1", pair_at(0, 3.25, 3) + pair_at(10, 3.75, 3));
  write_file("both", read_file("dump.0") + read_file("dump.1"));
  write_file("replica", pair_at(0, 3.25) + pair_at(10, 3.75));
  CHECK_THAT(refused({"dump.0", "dump.1"}), says("dump.1, frame 0") && says("each processor"));
  CHECK_THAT(refused({"both"}), says("each processor"));
  CHECK(times_counted({"dump.0", "replica"}) == Counts{1, 1, 0, 0, 1, 1});
}

TEST_CASE("zeros in place of positions are refused", "[job]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> frames(3);
  for (Frame& frame : frames) frame = {cube(30), {random.gas(cube(30), 2000)}};
  const std::span atoms(frames[1].groups[0]);
  SECTION("all") {
    std::ranges::fill(atoms, Vec3f{});
  }
  SECTION("a run of atoms") {
    std::ranges::fill(atoms.subspan(501, 20), Vec3f{});
  }
  SECTION("a disk's block in one axis") {
    for (Vec3f& atom : atoms.subspan(300, 1024)) atom.y = 0;
  }
  write_dcd("t.dcd", frames);
  CHECK_THAT(refused({"t.dcd", "--rmax", "3"}), says("t.dcd, frame 1") && says("crash"));
  CHECK_THAT(refused({"t.dcd", "--rmax", "3", "--ref", "5 < z < 20"}), says("t.dcd, frame 1"));
  CHECK(result_file({"t.dcd", "--rmax", "3", "--stop", "1"})["frames"] == 1);
}

TEST_CASE("ghost atoms at the origin are refused only if they are selected", "[job]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> real;
  std::vector<Frame> padded;
  const std::size_t leaving = GENERATE(0, 20);
  for (std::size_t k = 0; k < 3; ++k) {
    real.push_back({cube(30), {random.gas(cube(30), 500 - k * leaving)}});
    padded.push_back(real.back());
    padded.back().groups[0].resize(540);
  }
  write_dcd("t.dcd", padded);
  std::uint64_t pairs = 0;
  for (const Frame& frame : real) {
    write_dcd("real.dcd", {frame});
    pairs += run_into("real.json", {"real.dcd", "--rmax", "3", "--bins", "1"}).total().counts[0];
  }
  const auto job = [](const std::string& ref) {
    return Arguments{"t.dcd", "--rmax", "3", "--bins", "1", "--ref", ref};
  };
  CHECK(run_into("t.json", job("not (x == 0 and y == 0 and z == 0)")).total().counts[0] == pairs);
  CHECK_THAT(refused(job("all")), says("index 500 to 539") && says("ghost"));
  CHECK_THAT(refused(job("index 0:510")), says("frame 0"));
  CHECK_THAT(refused(job("0 <= z < 5")), says("frame 0"));
  if (leaving == 0) CHECK(run_into("t.json", job("index 0:499")).total().counts[0] == pairs);
  if (leaving > 0) CHECK_THAT(refused(job("index 0:499")), says("frame 1"));
}

TEST_CASE("a last number that is cut short takes its frame with it", "[job]") {
  const ScratchFolder folder;
  const std::string start = "2\nLattice=\"30 0 0 0 30 0 0 0 30\"\nAr 0 0 10.0\nAr 0 0 ";
  const auto frames_of = [](const std::string& text) {
    write_file("t.xyz", text);
    return result_file({"t.xyz"})["frames"];
  };
  CHECK(frames_of(start + "12.5\n" + start + "1") == 1);
  CHECK(frames_of(start + "12.5\n" + start + "12.") == 1);
  CHECK(frames_of(start + "12.5\n" + start + "12.6") == 2);
  CHECK(frames_of(start + "12\n" + start + "13") == 2);
  CHECK(frames_of(start + "12") == 1);

  std::string lone = "21\nLattice=\"30 0 0 0 30 0 0 0 30\"\n";
  for (int atom = 1; atom <= 20; ++atom) lone += fmt::format("Ar 0 0 {}.125\n", atom);
  CHECK(frames_of(lone + "Ar 0 0 21.125") == 1);
  write_file("t.xyz", lone + "Ar 0 0 2");
  CHECK_THAT(refused({"t.xyz"}), says("cut short") && says("newline"));
}

TEST_CASE("the frames before a damaged end can be read", "[job]") {
  const ScratchFolder folder;
  const std::string name = GENERATE("brine.xtc", "brine.trr", "brine.dcd", "dimers.lammpstrj");
  CAPTURE(name);
  write_file(name, read_file(from_fixture(name)) + std::string(2'000'000, '\0'));
  CHECK_THAT(refused({name}), says(name) && says("--stop 3"));
  CHECK_THAT(refused({name, "--stop", "-1"}), says("--stop 3"));
  CHECK(result_file({name, "--stop", "3"})["rdfs"] == result_file({from_fixture(name)})["rdfs"]);
  const Outcome info = run_gofr({"info", name});
  CHECK(info.code == 0);
  CHECK_THAT(info.err, says("--stop 3"));
}

TEST_CASE("a part without a frame is passed over", "[job]") {
  const ScratchFolder folder;
  const std::string first = from_fixture(GENERATE("brine.xtc", "brine.dcd", "dimers.lammpstrj"));
  write_file("last", GENERATE_COPY(std::string(), std::string(5000, '\0'),
                                   read_file(first).substr(0, first.ends_with("dcd") ? 300 : 150)));
  CHECK(result_file({first, "last"})["frames"] == 3);
  CHECK_THAT(run_gofr({first, "last"}).err, says("last: ") && says("passed over"));
  CHECK_THAT(refused({"last"}), says("last: "));
}

}  // namespace gofr::test
