// Errors of correlated blocks, of replicas, and of ending the range.
#include "support/results.hpp"
#include "support/shaken_lattice.hpp"

namespace gofr::test {

TEST_CASE("twenty blocks allow for their correlation", "[report]") {
  constexpr int frames = 1000;
  constexpr int runs = 1000;
  const double time = GENERATE(0.0, 0.1, 0.2);
  const double memory = time > 0 ? std::exp(-1 / (time * frames)) : 0;
  Random random(11);
  int covered = 0;
  double errors = 0;
  for (int run = 0; run < runs; ++run) {
    Scatter scatter(1, {});
    double x = normal(random);
    double mean = 0;
    for (int block = 0; block < 20; ++block) {
      double sum = 0;
      for (int f = 0; f < frames / 20; ++f)
        sum += x = memory * x + std::sqrt(1 - memory * memory) * normal(random);
      scatter.add({}, {sum * 20 / frames}, 1);
      mean += sum / frames;
    }
    covered += std::abs(mean) <= 2 * scatter.error()[0] ? 1 : 0;
    errors += scatter.error()[0] / runs;
  }
  CAPTURE(time);
  CHECK(covered >= 0.85 * runs);
  if (time == 0) CHECK(errors == near(1 / std::sqrt(frames), 0.1));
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

TEST_CASE("slices have the errors of a plain run with as many blocks", "[report]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 20);
  const Arguments job{"t.dcd", "--rmax", "4"};
  Arguments merge{"merge"};
  for (int f = 0; f < 20; ++f) {
    run_into(merge.emplace_back(fmt::format("{}.json", f)),
             job + Arguments{"--start", std::to_string(f), "--stop", std::to_string(f + 1)});
  }
  check_same_result(run_into("all.json", merge),
                    run_into("plain.json", job + Arguments{"--blocks", "20"}));
  check_same_result(run_into("all.json", merge + Arguments{"--blocks", "5"}),
                    run_into("plain.json", job));
}

TEST_CASE("the error of S(q) covers what a longer range gives", "[report]") {
  const ScratchFolder folder;
  const auto at = [](const char* rmax) {
    const Result result = run_into(
        "g.json", salt_water() + Arguments{"--ref", "name OW", "--qmax", "6", "--rmax", rmax});
    return std::pair(wave_numbers(result.spec), estimate_of(report_of(result), "s"));
  };
  const auto [q, cut] = at("5");
  const auto [all_q, whole] = at("12");
  std::size_t covered = 0;
  for (std::size_t j = 0; j < q.size(); ++j) {
    const double truth = whole.value.at(std::lround((q[j] - all_q[0]) / (all_q[1] - all_q[0])));
    covered += std::abs(cut.value[j] - truth) <= 2 * cut.error[j] ? 1 : 0;
  }
  CHECK(100 * covered >= 85 * q.size());
}

}  // namespace gofr::test
