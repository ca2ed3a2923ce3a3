#include "gofr/analysis/results/merge.hpp"

#include <set>

#include "gofr/output/writers.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

namespace fs = std::filesystem;

Result run_to_4(const std::string& name, const Arguments& arguments) {
  return run_into(name, arguments + Arguments{"--rmax", "4"});
}

/// What `gofr merge` says as it refuses two runs.
std::string refusal(const Arguments& first, const Arguments& second) {
  run_into("a.json", first);
  run_into("b.json", second);
  const Outcome outcome = run_gofr({"merge", "a.json", "b.json", "-o", "refused.json"});
  CHECK(outcome.code == 1);
  CHECK_FALSE(fs::exists("refused.json"));
  return outcome.err;
}

}  // namespace

TEST_CASE("the frames that two ranges have in common are found", "[results]") {
  Random random(1);
  const auto any_range = [&] {
    const auto up_to = [&](int most) -> std::size_t { return random.whole(0, most); };
    return FrameRange{up_to(30), 1 + up_to(8), up_to(20)};
  };
  const auto listed = [](const FrameRange& range) {
    std::set<std::size_t> frames;
    for (std::size_t k = 0; k < range.count; ++k) frames.insert(range[k]);
    return frames;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const FrameRange a = any_range();
    const FrameRange b = any_range();
    std::set<std::size_t> both = listed(a);
    std::erase_if(both, [in_b = listed(b)](std::size_t frame) { return !in_b.contains(frame); });
    REQUIRE(listed(common_frames(a, b)) == both);
  }
}

TEST_CASE("merged runs are weighted by their frames", "[results]") {
  const ScratchFolder folder;
  const auto pair_at = [](float x) { return Frame{cube(10), {{{1, 1, 1}, {1 + x, 1, 1}}}}; };
  write_dcd("t.dcd", {pair_at(2.3F), pair_at(2.3F), pair_at(3.3F)});
  run_to_4("a.json", {"t.dcd", "--bins", "4", "--stop", "2"});
  run_to_4("b.json", {"t.dcd", "--bins", "4", "--start", "2"});
  const Outcome outcome = run_gofr({"merge", "a.json", "b.json"});
  CHECK(parse_table(outcome.out).at(2).at(1) == near(2 * one_pair / 3));
  CHECK_THAT(outcome.out, says("frames: 3 frames, of 2 runs"));
}

TEST_CASE("g does not depend on how a million frames are split", "[results]") {
  RdfSums whole;
  std::vector<RdfSums> parts(1000);
  for (int frame = 0; frame < 1'000'000; ++frame) {
    whole.add_pair_density(0.1);
    parts[frame / 1000].add_pair_density(0.1);
  }
  RdfSums sum;
  for (const RdfSums& part : parts) sum += part;
  CHECK(sum.pair_density == near(whole.pair_density, 1e-13));
}

TEST_CASE("the slices of a job array merge into the plain run, error bars and all", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 300, 10);
  const Result plain = run_to_4("plain.json", {"t.dcd"});
  SECTION("one after the other, in any order") {
    run_to_4("0.json", {"t.dcd", "--stop", "100"});
    run_to_4("1.json", {"t.dcd", "--start", "100", "--stop", "200"});
    run_to_4("2.json", {"t.dcd", "--start", "200"});
    const Arguments merge{"merge", "2.json", "0.json", "1.json"};
    check_same_errors(run_into("sum.json", merge), plain);
    check_same_result(run_into("20.json", merge + Arguments{"--blocks", "20"}), plain);
    run_into("02.json", {"merge", "0.json", "2.json"});
    check_same_errors(run_into("sum.json", {"merge", "02.json", "1.json"}), plain);
  }
  SECTION("taking turns") {
    const int tasks = GENERATE(3, 7);
    Arguments merge{"merge"};
    for (int task = 0; task < tasks; ++task) {
      merge.push_back(fmt::format("{}.json", task));
      run_to_4(merge.back(),
               {"t.dcd", "--start", std::to_string(task), "--step", std::to_string(tasks)});
    }
    const Result sum = run_into("sum.json", merge);
    check_same_sums(sum, plain);
    if (300 % tasks == 0) check_same_result(sum, plain);
    CHECK(samples_in(sum, 0).size() == 20);
  }
}

TEST_CASE("slices that take turns share their blocks, though the file grew between them",
          "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 300, 10);
  run_to_4("even.json", {"t.dcd", "--step", "2", "--blocks", GENERATE("5", "15")});
  write_gas("t.dcd", 900, 10);
  run_to_4("odd.json", {"t.dcd", "--start", "1", "--stop", "300", "--step", "2", "--blocks", "5"});
  check_same_result(run_into("sum.json", {"merge", "even.json", "odd.json"}),
                    run_to_4("plain.json", {"t.dcd", "--stop", "300", "--blocks", "5"}));
}

TEST_CASE("replicas of different lengths are not taken for a file that grew", "[results]") {
  const ScratchFolder folder;
  for (const int replica : {1, 2}) {
    std::vector<Frame> frames(4 + replica);
    for (int f = 0; f < std::ssize(frames); ++f) {
      frames[f] = {cube(10), {Random(f * replica * 7 + f).gas(cube(10), 1500)}};
    }
    write_dcd("t.dcd", frames);
    run_to_4(fmt::format("{}.json", replica), {"t.dcd"});
  }
  CHECK(run_into("sum.json", {"merge", "1.json", "2.json"}).frames() == 11);
}

TEST_CASE("replicas merge as their joined trajectories would", "[results]") {
  const ScratchFolder folder;
  // They have one size and one first frame.
  for (const int replica : {1, 2}) {
    std::vector<Frame> frames(4);
    for (int f = 0; f < 4; ++f)
      frames[f] = {cube(10), {Random(f * replica * 7 + f).gas(cube(10), 40)}};
    write_dcd(fmt::format("{}.dcd", replica), frames);
    run_into(fmt::format("{}.json", replica), {fmt::format("{}.dcd", replica), "--blocks", "2"});
  }
  const Result sum = run_into("sum.json", {"merge", "1.json", "2.json"});
  const Result plain = run_into("plain.json", {"1.dcd", "2.dcd", "--blocks", "4"});
  check_same_sums(sum, plain);
  // The error is the larger of that of the four blocks and that of the two replicas.
  Curve expected = report_of(plain, 0)["g_error"];
  const Curve of_two =
      report_of(run_into("two.json", {"1.dcd", "2.dcd", "--blocks", "2"}), 0)["g_error"];
  std::ranges::transform(expected, of_two, expected.begin(), std::ranges::max);
  CHECK(agree(report_of(sum, 0)["g_error"], expected, 1e-12));

  write_gas("other.dcd", 2, 50);
  run_into("other.json", {"other.dcd", "--rmax", "5"});
  CHECK_THAT(run_gofr({"merge", "1.json", "other.json"}).err,
             says("warning: 1.json is of 40 atoms and other.json of 50"));
}

TEST_CASE("a merge of different analyses is refused, naming the difference", "[results]") {
  const ScratchFolder folder;
  const Arguments first = salt_water() + Arguments{"--stop", "1"};
  const Arguments second = salt_water() + Arguments{"--start", "-1"};
  CHECK_THAT(
      refusal(first + Arguments{"--bins", "9"}, second + Arguments{"--bins", "9"}),
      says("a.json and b.json are of different analyses: --rmax is") && says("give one --rmax"));
  const Arguments range{"--rmax", "3"};
  for (const Arguments& option : std::vector<Arguments>{{"--bins", "7"},
                                                        {"--ref", "water"},
                                                        {"--sel", "water"},
                                                        {"--partials", "resname"},
                                                        {"--exclude", "residue"},
                                                        {"--com", "residue"},
                                                        {"--norm", "product"},
                                                        {"--all-images"},
                                                        {"--cell", "30", "30", "30"}}) {
    CHECK_THAT(refusal(first + range, second + range + option), says(option[0] + " is "));
  }
  CHECK_THAT(refusal(first + range, second + range + Arguments{"--ref", "name OW"}),
             says("--ref is 'all' in a.json and 'name OW' in b.json"));

  write_late_species("t.xyz");
  const Arguments partials{"t.xyz", "--cell", "10", "10", "10", "--partials", "name"};
  CHECK_THAT(refusal(partials + Arguments{"--stop", "2"}, partials + Arguments{"--start", "2"}),
             says("RDF 2 is none in a.json and 'name Ar' with 'name Kr' in b.json"));
}

TEST_CASE("a merge of the same frames twice is refused", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 20);
  write_gas("before.dcd", 5, 40, 2);
  write_gas("grown.dcd", 90);
  fs::copy_file("t.dcd", "copy.dcd");
  const auto refused = [](const Arguments& a, const Arguments& b) {
    return refusal(a + Arguments{"--rmax", "4"}, b + Arguments{"--rmax", "4"});
  };
  CHECK_THAT(refused({"t.dcd", "--stop", "11"}, {"t.dcd", "--start", "10"}),
             says("a.json and b.json hold the same frames") && says("frame 10 of t.dcd"));
  CHECK_THAT(refused({"t.dcd", "--step", "4"}, {"copy.dcd", "--start", "1", "--step", "5"}),
             says("frame 16 of ") && says("the same file as"));
  CHECK_THAT(refused({"before.dcd", "t.dcd", "--stop", "6"}, {"t.dcd"}), says("frame 0 of t.dcd"));
  CHECK_THAT(refused({"t.dcd", "--start", "19"}, {"grown.dcd"}), says("frame 19 of "));
  write_gas("short.dcd", 3);
  CHECK_THAT(refused({"short.dcd"}, {"t.dcd"}), says("the same positions"));
  run_to_4("a.json", {"t.dcd"});
  CHECK(run_gofr({"merge", "a.json", "a.json"}).code == 1);

  run_to_4("b.json", {"grown.dcd", "--start", "20"});
  run_to_4("c.json", {"before.dcd", "t.dcd", "--stop", "5"});
  CHECK(run_into("sum.json", {"merge", "a.json", "b.json", "c.json"}).frames() == 95);
  CHECK_THAT(run_gofr({"merge", "sum.json", "b.json"}).err, says("the same frames"));
  CHECK_THAT(run_gofr({"merge", "b.json", "c.json", "-o", "c.json"}).err, says("also an input"));
}

TEST_CASE("a merge is incomplete while frames that were chosen are missing", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 20);
  Result cut = run_to_4("cut.json", {"t.dcd", "--stop", "8"});
  cut.sources[0].frames.count = 12;
  cut.complete = false;
  write_file("cut.json", format_json(cut));
  run_to_4("gap.json", {"t.dcd", "--start", "8", "--stop", "12"});
  run_to_4("end.json", {"t.dcd", "--start", "12"});

  const Outcome outcome = run_gofr({"merge", "cut.json", "end.json"});
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.err, says("the sum is incomplete, as frames are missing from cut.json"));
  CHECK_THAT(outcome.out, says("16 frames, of 2 runs (incomplete)"));
  check_same_sums(run_into("sum.json", {"merge", "cut.json", "gap.json", "end.json"}),
                  run_to_4("plain.json", {"t.dcd"}));
}

TEST_CASE("results of frames from memory merge, but not with themselves", "[results]") {
  const auto of_gas = [](std::uint64_t seed) {
    Feeder rdf({.rmax = 4, .bins = 4});
    rdf.accumulate(Random(seed).gas(cube(10), 20), cube(10));
    return NamedResult{"gas", rdf.result()};
  };
  CHECK(merge({of_gas(1), of_gas(2)}).blocks.size() == 2);
  CHECK_THROWS_WITH(merge({of_gas(1), of_gas(1)}), says("the same frames"));
}

}  // namespace gofr::test
