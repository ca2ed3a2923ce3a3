// Errors of correlated blocks, of replicas, and of ending the range.
#include "gofr/analysis/results/merge.hpp"
#include "gofr/job/job.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"
#include "support/shaken_lattice.hpp"

namespace gofr::test {

namespace {

/// An atom whose number of near neighbours wanders, with a correlation time of so many frames.
std::vector<Frame> wandering_shell(Random& random, int frames, double time) {
  const double memory = time > 0 ? std::exp(-1 / time) : 0;
  double x = normal(random);
  std::vector<Frame> all(frames, {cube(10)});
  for (Frame& frame : all) {
    x = memory * x + std::sqrt(1 - memory * memory) * normal(random);
    // Of 40 neighbours, a number in proportion to x lies within 2, and 20 on average.
    const double within = 20 + 5 * x + random.between(-0.5, 0.5);
    // No two frames lie alike, or a merge would take them for repeats.
    const auto y = static_cast<float>(x);
    frame.groups = {{{0, y, 0}}};
    for (int i = 0; i < 40; ++i) frame.groups[0].push_back({i + 0.5 < within ? 1.F : 3.F, y, 0});
  }
  return all;
}

const Arguments around_first{"--ref",  "index 0", "--sel",  "index > 0",
                             "--rmax", "4",       "--bins", "2"};

}  // namespace

TEST_CASE("errors cover the truth from 12 blocks on, and for replicas with fewer", "[report]") {
  const int frames = GENERATE(2, 3, 4, 5, 6, 8, 11, 12, 15, 20);
  const int replicas = GENERATE(1, 2, 3, 5);
  if (frames < 12 && replicas == 1) return;
  const double time = GENERATE(0.0, 0.1, 0.2);
  const double memory = time > 0 ? std::exp(-1 / (time * frames)) : 0;
  const std::vector<Source> sources(replicas);
  const int runs = 240'000 / (frames * replicas);
  Random random(5);
  // Each place of the curve is a run of its own.
  Scatter scatter(runs, sources);
  Curve x(runs);
  Curve sums(runs);
  for (int f = 0; f < frames * replicas; ++f) {
    const double kept = f % frames == 0 ? 0 : memory;
    for (int k = 0; k < runs; ++k)
      sums[k] += x[k] = kept * x[k] + std::sqrt(1 - kept * kept) * normal(random);
    scatter.add({.done = {{static_cast<std::size_t>(f / frames)}}}, x, 1);
  }
  const Curve errors = scatter.error();
  int covered = 0;
  for (int k = 0; k < runs; ++k)
    covered += std::abs(sums[k]) <= 2 * errors[k] * frames * replicas ? 1 : 0;
  CAPTURE(frames, replicas, time);
  CHECK(covered >= 0.85 * runs);
  if (time > 0) return;
  CHECK(scatter.doubt() == (frames < 12 && replicas < 3 ? Doubt::few_samples : Doubt::none));
  CHECK(std::reduce(errors.begin(), errors.end()) / runs * std::sqrt(frames * replicas) < 1.1);
}

TEST_CASE("the default errors cover the truth, however the frames come", "[report][slow]") {
  const ScratchFolder folder;
  constexpr int frames = 40;
  const std::string way = GENERATE("file", "memory", "replicas");
  constexpr int runs = 200;
  const double time = GENERATE(0.0, 0.2);
  Random random(11);
  const auto from_file = [&](const std::string& name) {
    write_dcd(name, wandering_shell(random, frames, time * frames));
    return compute({.files = {name},
                    .spec = {.ref = "index 0", .sel = {"index > 0"}, .rmax = 4, .bins = 2},
                    .execution = {.backend = "serial", .threads = 1}});
  };
  const auto run = [&] {
    if (way == "file") return from_file("a.dcd");
    if (way == "replicas") return merge({{"a", from_file("a.dcd")}, {"b", from_file("b.dcd")}});
    Feeder rdf({.rmax = 4, .bins = 2}, {.backend = "serial", .threads = 1});
    for (const Frame& frame : wandering_shell(random, frames, time * frames))
      rdf.accumulate(frame.groups[0], frame.cell, 1);
    return rdf.result();
  };
  int covered = 0;
  int marked = 0;
  double errors = 0;
  for (int k = 0; k < runs; ++k) {
    const Report report = report_of(run());
    covered += std::abs(report["n"][0] - 20) <= 2 * report["n_error"][0] ? 1 : 0;
    marked += report.caution.empty() ? 0 : 1;
    errors += report["n_error"][0] / runs;
  }
  CAPTURE(way, time);
  CHECK(covered >= 0.85 * runs);
  if (time > 0) return;
  CHECK(marked <= 0.02 * runs);
  CHECK(errors == near(5 / std::sqrt(frames * (way == "replicas" ? 2 : 1)), 0.1));
}

TEST_CASE("every output says where a run is too short for its errors", "[report]") {
  const ScratchFolder folder;
  Random random(2);
  std::vector<Frame> frames = wandering_shell(random, 40, 0);
  const auto outputs = [&](const Arguments& options = {}) {
    write_dcd("t.dcd", frames);
    const Arguments files{"t.dcd", "-o", "g.dat",  "-o", "g.svg", "-o",
                          "g.xvg", "-o", "g.json", "-o", "g.csv"};
    Texts texts{run_gofr(files + around_first + options).err};
    for (const char* name : {"g.dat", "g.svg", "g.xvg"}) texts.push_back(read_file(name));
    return texts;
  };
  for (const std::string& text : outputs()) CHECK_THAT(text, !says("lower bound"));
  CHECK_THAT(read_file("g.json"), says("\"errors_are_lower_bounds\":false"));
  CHECK_THAT(read_file("g.csv"), says(",images\n"));
  for (const std::string& text : outputs({"--stop", "8"})) CHECK_THAT(text, says("lower bound"));
  // One more neighbour comes near in each frame.
  for (std::size_t f = 0; f < frames.size(); ++f) {
    for (std::size_t i = 0; i < 40; ++i) frames[f].groups[0][i + 1].x = i < f ? 1 : 3;
  }
  for (const std::string& text : outputs()) CHECK_THAT(text, says("lower bound"));
  CHECK_THAT(read_file("g.json"), says("\"errors_are_lower_bounds\":true"));
  CHECK_THAT(read_file("g.csv"), says(",images,errors_are_lower_bounds\n") && says(",1\n"));
}

TEST_CASE("a result that is large beside its job keeps few blocks", "[report]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 40, 300);
  CHECK(run_into("g.json", {"t.dcd", "--rmax", "4"}).blocks.size() == 20);
  CHECK(run_into("g.json", {"t.dcd", "--rmax", "4", "--each", "atom"}).blocks.size() == 5);
}

TEST_CASE("a merged error is at least the standard error over the replicas", "[report]") {
  const ScratchFolder folder;
  Curve means;
  for (const int replica : {0, 1, 2}) {
    Random random(replica);
    std::vector<Frame> frames(10, {cube(10 + replica)});
    for (Frame& frame : frames) frame.groups = {random.gas(frame.cell, 200)};
    const std::string name = std::to_string(replica);
    write_dcd(name + ".dcd", frames);
    means.push_back(
        report_of(run_into(name + ".json", {name + ".dcd", "--rmax", "4"}), 0)["n"].back());
  }
  const double mean = std::reduce(means.begin(), means.end()) / 3;
  double squares = 0;
  for (const double own : means) squares += (own - mean) * (own - mean);
  const Result merged = run_into("all.json", {"merge", "0.json", "1.json", "2.json"});
  CHECK(report_of(merged, 0)["n_error"].back() == near(std::sqrt(squares / 6), 1e-9));
}

TEST_CASE("slices of one frame have the errors of the plain run, in any grouping", "[report]") {
  const ScratchFolder folder;
  const int frames = GENERATE(9, 50);
  write_gas("t.dcd", frames);
  const Arguments job{"t.dcd", "--rmax", "4"};
  std::array<Arguments, 2> merges{Arguments{"merge"}, Arguments{"merge"}};
  for (int f = 0; f < frames; ++f) {
    run_into(merges[f % 2].emplace_back(fmt::format("{}.json", f)),
             job + Arguments{"--start", std::to_string(f), "--stop", std::to_string(f + 1)});
  }
  run_into("even.json", merges[0]);
  check_same_errors(run_into("all.json", merges[1] + Arguments{"even.json"}),
                    run_into("plain.json", job));
}

TEST_CASE("the error of S(q) covers what a longer range gives", "[report]") {
  const ScratchFolder folder;
  const auto at = [](const Arguments& range) {
    const Result result =
        run_into("g.json", salt_water() + Arguments{"--ref", "name OW", "--qmax", "6"} + range);
    return std::pair(wave_numbers(result.spec), estimate_of(report_of(result), "s"));
  };
  const auto [q, cut] = at(GENERATE(Arguments{"--rmax", "5"}, Arguments{"--rmax", "6", "--lorch"}));
  const auto [all_q, whole] = at({"--rmax", "12"});
  std::size_t covered = 0;
  for (std::size_t j = 0; j < q.size(); ++j) {
    const double truth = whole.value.at(std::lround((q[j] - all_q[0]) / (all_q[1] - all_q[0])));
    covered += std::abs(cut.value[j] - truth) <= 2 * cut.error[j] ? 1 : 0;
  }
  CHECK(100 * covered >= 85 * q.size());
}

}  // namespace gofr::test
