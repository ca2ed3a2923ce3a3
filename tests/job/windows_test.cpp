// An RDF for each stretch of time.
#include "gofr/gofr.hpp"
#include "gofr/output/writers.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

Arguments water() {
  return salt_water() + Arguments{"--ref", "name OW", "--rmax", "5", "--cutoff", "3.3"};
}

}  // namespace

TEST_CASE("each window is a run over its frames alone", "[job]") {
  const ScratchFolder folder;
  const Json all =
      result_file(water() + Arguments{"--start", "1", "--step", "2", "--windows", "3"})["rdfs"];
  REQUIRE(all.size() == 3);
  std::size_t next = 1;
  for (const Json& window : all) {
    const std::size_t first = window["window"]["frames"]["first"];
    const std::size_t last = window["window"]["frames"]["last"];
    CHECK(first == std::exchange(next, last + 2));
    CHECK((last - first == 14 || last - first == 16));
    const Json alone = result_file(water() + Arguments{"--start", std::to_string(first), "--stop",
                                                       std::to_string(last + 1), "--step", "2"});
    CHECK(window["counts"] == alone["rdfs"][0]["counts"]);
    CHECK(window["cutoff"]["distribution"] == alone["rdfs"][0]["cutoff"]["distribution"]);
    CHECK(agree(window["g"], alone["rdfs"][0]["g"], 1e-12));
    CHECK(window["window"]["times"] == alone["inputs"][0]["times"]);
  }
  CHECK(next == 51);
}

TEST_CASE("a run goes on in the five blocks that it was begun with", "[job]") {
  const ScratchFolder folder;
  const Arguments job = water() + GENERATE(Arguments{}, Arguments{"--windows", "2", "--step", "2"});
  const Result plain = run_into("plain.json", job + Arguments{"--blocks", "5"});
  Result part = plain;
  part.blocks.back() = {{}, {plain.zero()}};
  part.complete = false;
  write_file("part.json", format_json(part));
  check_same_result(run_into("g.json", job + Arguments{"--resume", "part.json"}), plain);
}

TEST_CASE("windows follow a pair that drifts apart", "[job]") {
  RDF rdf(4, 4, {.windows = 4});
  for (int frame = 0; frame < 40; ++frame) {
    const std::array<float, 6> xyz{0, 0, 0, 0.05F + 0.1F * static_cast<float>(frame), 0, 0};
    rdf.accumulate(xyz.data(), 2, RDF::Cell::from_lengths(10, 10, 10));
  }
  for (std::size_t window = 0; window < 4; ++window) {
    std::vector<double> expected(4);
    expected[window] = 20;
    CHECK(rdf.column("counts", window) == expected);
  }
  CHECK(rdf.column("g", 2)[2] == near(one_pair));
}

TEST_CASE("the windows of slices follow each other, and those of turns are added", "[job]") {
  const ScratchFolder folder;
  const Arguments job = water() + Arguments{"--windows"};
  const Result plain = run_into("plain.json", job + Arguments{"4", "--stop", "48"});
  run_into("a.json", job + Arguments{"2", "--stop", "24"});
  run_into("b.json", job + Arguments{"2", "--start", "24", "--stop", "48"});
  check_same_sums(run_into("sum.json", {"merge", "b.json", "a.json"}), plain);

  run_into("even.json", job + Arguments{"4", "--stop", "48", "--step", "2"});
  run_into("odd.json", job + Arguments{"4", "--stop", "48", "--step", "2", "--start", "1"});
  check_same_sums(run_into("sum.json", {"merge", "odd.json", "even.json"}), plain);
  CHECK_THAT(run_gofr({"merge", "a.json", "odd.json"}).err, says("--windows"));
}

TEST_CASE("a job array that takes turns has the plain run's windows, in any grouping", "[job]") {
  const ScratchFolder folder;
  const int frames = GENERATE(50, 173, 1004);
  write_gas("t.dcd", frames, 10);
  const Arguments job{"t.dcd", "--rmax", "4", "--windows", "3", "--frame-time", "2"};
  std::array<Arguments, 2> merges{Arguments{"merge"}, Arguments{"merge"}};
  for (int task = 0; task < 10; ++task) {
    run_into(merges[task % 4 == 1 ? 0 : 1].emplace_back(fmt::format("{}.json", task)),
             job + Arguments{"--start", std::to_string(task), "--step", "10"});
  }
  run_into("some.json", merges[0]);
  const Result sum = run_into("sum.json", merges[1] + Arguments{"some.json"});
  const Result plain = run_into("plain.json", job);
  frames == 50 ? check_same_errors(sum, plain) : check_same_sums(sum, plain);
  for (const char* end : {"window.times.first", "window.times.last"})
    CHECK(agree(report_of(sum, 1)[end], report_of(plain, 1)[end], 1e-12));
}

TEST_CASE("windows merge alike in any order and grouping", "[job]") {
  const ScratchFolder folder;
  const Arguments job = water() + Arguments{"--windows"};
  const Result plain = run_into("plain.json", job + Arguments{"6", "--stop", "48"});
  run_into("a.json", job + Arguments{"2", "--stop", "16"});
  run_into("even.json", job + Arguments{"2", "--start", "16", "--stop", "32", "--step", "2"});
  run_into("odd.json", job + Arguments{"2", "--start", "17", "--stop", "32", "--step", "2"});
  run_into("c.json", job + Arguments{"2", "--start", "32", "--stop", "48"});
  std::vector<std::string> names{"a.json", "c.json", "even.json", "odd.json"};
  do {
    CAPTURE(names);
    run_into("two.json", {"merge", names[0], names[1]});
    run_into("rest.json", {"merge", names[2], names[3]});
    check_same_sums(run_into("sum.json", {"merge", "two.json", "rest.json"}), plain);
    run_into("three.json", {"merge", names[2], "two.json"});
    check_same_sums(run_into("sum.json", {"merge", "three.json", names[3]}), plain);
  } while (std::ranges::next_permutation(names).found);
}

TEST_CASE("the windows of files that follow each other in time do so too", "[job]") {
  const ScratchFolder folder;
  write_gas("early.dcd", 8, 40, 1);
  write_gas("late.dcd", 8, 40, 2);
  const Arguments job{"--rmax", "4", "--windows", "2", "--frame-time", "1"};
  run_into("a.json", job + Arguments{"early.dcd", "--stop", "4"});
  const Result late = run_into("b.json", job + Arguments{"late.dcd", "--start", "3"});
  const Result sum = run_into("sum.json", {"merge", "b.json", "a.json"});
  REQUIRE(sum.windows() == 4);
  CHECK(sum.total(2).counts == late.total(0).counts);
  run_into("replica.json", job + Arguments{"late.dcd", "--stop", "4"});
  CHECK(run_into("sum.json", {"merge", "replica.json", "a.json"}).windows() == 2);
}

TEST_CASE("a window with no centre has no coordination number", "[job]") {
  const ScratchFolder folder;
  const Outcome outcome = run_gofr(
      salt_water() + Arguments{"--ref", "resname NA and z < 1", "--sel", "name OW", "--windows",
                               "16", "--cutoff", "3.15", "-o", "g.json", "-o", "g.svg"});
  CHECK_THAT(outcome.err, says("on average, from") && !says("from 0 ("));
  CHECK_THAT(read_file("g.json"), says("\"coordination\":null"));
  CHECK_THAT(read_file("g.svg"), !says("nan,") && !says("nan "));
}

TEST_CASE("a window needs a frame", "[job]") {
  CHECK_THAT(run_gofr(water() + Arguments{"--windows", "51"}).err,
             says("50 frames cannot fill --windows 51"));
  CHECK(run_gofr(water() + Arguments{"--windows", "0"}).code == 2);
}

}  // namespace gofr::test
