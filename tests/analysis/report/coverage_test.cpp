// How often error bars cover a truth that is known in closed form.
#include "gofr/analysis/report/shell.hpp"
#include "support/chemistry.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"
#include "support/shaken_lattice.hpp"

namespace gofr::test {
namespace {

using std::numbers::pi;

/// The share of estimates within two errors of the truth.
class Coverage {
 public:
  void add(double value, double error, double truth) {
    covered_ += std::abs(value - truth) <= 2 * error ? 1 : 0;
    ++runs_;
  }

  void add(const Estimate& estimate, std::size_t k, double truth) {
    add(estimate.value[k], estimate.error[k], truth);
  }

  [[nodiscard]] double share() const { return covered_ / runs_; }

 private:
  double covered_ = 0;
  double runs_ = 0;
};

/// ∫ f(r) 4πr² dr
double over_shell(const std::function<double(double)>& f, double from, double to, int steps) {
  const double step = (to - from) / steps;
  double sum = 0;
  for (int i = 0; i < steps; ++i) {
    const double r = from + (i + 0.5) * step;
    sum += f(r) * 4 * pi * r * r * step;
  }
  return sum;
}

/// Five blocks of counts that scatter about those of `g` as independent pairs would, at density 1.
Result sample_of(const std::function<double(double)>& g, const Spec& spec, std::uint64_t centres,
                 Random& random) {
  Result result{.spec = spec, .rdfs = {RdfLabels{}}};
  const Geometry shells = result.geometry();
  result.grow_to(5);
  const auto weight = static_cast<double>(centres);
  for (Block& block : result.blocks) {
    RdfSums& sums = block.sums[0];
    sums = {sums.counts, {}, weight, centres, centres, 0, 1, 1, 1};
    for (std::int32_t k = 0; k < shells.size(); ++k) {
      const double mean = weight * over_shell(g, shells.edge(k), shells.edge(k + 1), 4);
      sums.counts[k] = std::llround(std::max(0.0, mean + std::sqrt(mean) * normal(random)));
    }
  }
  return result;
}

/// Twenty blocks of so many frames of 512 atoms in a closed cube of side 8, where g is 1 + h. Each
/// shell takes a binomial share of the pairs that are left, as it does in a gas.
Result closed_sample_of(const std::function<double(double)>& h, const Spec& spec,
                        std::uint64_t frames, Random& random) {
  Result result{.spec = spec, .rdfs = {RdfLabels{}}};
  const Geometry shells = result.geometry();
  result.grow_to(20);
  for (Block& block : result.blocks) {
    RdfSums& sums = block.sums[0];
    for (std::uint64_t f = 0; f < frames; ++f)
      sums.add_frame(512, 512, std::uint64_t{512} * 511, 512);
    sums.shared_atoms = sums.ref_atoms;
    double pairs = 256.0 * 511 * static_cast<double>(frames);
    double room = 512 + over_shell(h, 0, 8, 40);
    for (std::int32_t k = 0; k < shells.size(); ++k) {
      const double own = shells.measure(k) + over_shell(h, shells.edge(k), shells.edge(k + 1), 2);
      const double mean = pairs * own / room;
      const double count =
          std::round(std::max(0.0, mean + std::sqrt(mean * (1 - own / room)) * normal(random)));
      sums.counts[k] = 2 * static_cast<std::uint64_t>(count);
      pairs -= count;
      room -= own;
    }
  }
  return result;
}

}  // namespace

TEST_CASE("error bars cover the closed forms of a dense system", "[report]") {
  constexpr double sigma = 0.6;
  const auto hole = [](double r) {
    return std::exp(-r * r / (4 * sigma * sigma)) / std::pow(4 * pi * sigma * sigma, 1.5);
  };
  const auto g = [&](double r) { return 1 - hole(r); };
  const double entropy =
      -over_shell([&](double r) { return g(r) * std::log(g(r)) + hole(r); }, 0, 4, 1000) / 2;
  const auto one = [](double) { return 1; };
  std::map<std::string, Coverage> found;
  Random random(7);
  for (int run = 0; run < 200; ++run) {
    Feeder rdf({.rmax = 4, .bins = 80, .norm = Normalisation::product, .structure_factor = true},
               {.backend = "simd", .threads = 1});
    for (int f = 0; f < 20; ++f) rdf.accumulate(shaken_lattice(random, 8, sigma), cube(8));
    const Report curves = report_of(rdf.result(), 0);
    found["g"].add(estimate_of(curves, "g"), 20,
                   over_shell(g, 1, 1.05, 10) / over_shell(one, 1, 1.05, 10));
    found["n"].add(estimate_of(curves, "n"), 29, over_shell(g, 0, 1.5, 1000));
    found["kb"].add(estimate_of(curves, "kb"), 79, -1);
    found["s"].add(estimate_of(curves, "s"), 4, 1 - std::exp(-std::pow(pi / 2 * sigma, 2)));
    found["pair entropy"].add(estimate_of(curves, "pair_entropy"), 0, entropy);
    if (!std::isnan(curves["kb_limit"][0])) {
      found["limit"].add(estimate_of(curves, "kb_limit"), 0, -1);
    }
  }
  REQUIRE(found.size() == 6);
  for (const auto& [name, coverage] : found) {
    CAPTURE(name);
    CHECK(coverage.share() >= 0.85);
    if (name != "pair entropy" && name != "limit") CHECK(coverage.share() < 0.98);
  }
}

TEST_CASE("noise is not counted twice in the errors of a gas's integrals", "[report]") {
  std::map<std::string, std::array<double, 3>> sums;
  Random random(7);
  const Spec spec{.rmax = 4, .bins = 20, .structure_factor = true};
  const std::uint64_t frames = GENERATE(1, 10);
  for (int run = 0; run < 4000; ++run) {
    const Report curves =
        report_of(closed_sample_of([](double) { return 0; }, spec, frames, random), 0);
    for (const auto& [name, truth] : {std::pair("kb_limit", 0), std::pair("s", 1)}) {
      const auto [value, error] = estimate_of(curves, name);
      if (std::isnan(value[0])) continue;
      auto& [runs, errors, squares] = sums[name];
      ++runs;
      errors += error[0];
      squares += std::pow(value[0] - truth, 2);
    }
  }
  REQUIRE(sums.size() == 2);
  for (const auto& [name, sum] : sums) {
    CAPTURE(name, frames);
    CHECK(sum[1] / std::sqrt(sum[0] * sum[2]) == Approx(1.03).margin(0.07));
  }
}

TEST_CASE("the error of kb's limit covers what its fit misses of a slow tail", "[report]") {
  const double length = GENERATE(0.4, 0.5);
  const auto tail = [&](double r) { return 0.3 * std::exp(-r / length); };
  Random random(7);
  Coverage coverage;
  for (int run = 0; run < 200; ++run) {
    const Report curves = report_of(closed_sample_of(tail, {.rmax = 4, .bins = 20}, 30, random), 0);
    coverage.add(estimate_of(curves, "kb_limit"), 0, 0.3 * 8 * pi * std::pow(length, 3));
  }
  CHECK(coverage.share() >= 0.85);
}

TEST_CASE("the coordination number's error covers the place of the minimum", "[report]") {
  const double width = GENERATE(0.02, 0.05, 0.1);
  const std::uint64_t centres = GENERATE(20, 2000);
  Random random(9);
  Coverage coverage;
  double squares = 0;
  double claimed = 0;
  for (int run = 0; run < 200; ++run) {
    const double minimum = random.between(3.8, 4.2);
    const auto g = [&](double r) {
      return r < minimum - 1.5 ? 0 : 1 - 0.5 * std::cos(pi * (r - minimum));
    };
    const Result result =
        sample_of(g, {.rmax = 6, .bins = std::lround(6 / width)}, centres, random);
    const Shell shell = shell_of(result).value_or(Shell{});
    const double truth = over_shell(g, minimum - 1.5, minimum, 1000);
    coverage.add(shell.coordination, shell.coordination_error, truth);
    squares += std::pow(shell.coordination - truth, 2);
    claimed += std::pow(shell.coordination_error, 2);
  }
  CAPTURE(width, centres);
  CHECK(coverage.share() > 0.85);
  CHECK(std::sqrt(claimed / squares) < 2);
}

TEST_CASE("water's coordination number agrees between bin widths", "[report]") {
  const ScratchFolder folder;
  const auto at = [](const std::string& width) {
    const Json shell = result_file(salt_water() + Arguments{"--ref", "name OW", "--bin-width",
                                                            width})["rdfs"][0]["first_shell"];
    return std::pair<double, double>(shell["coordination"], shell["coordination_error"]);
  };
  const auto [usual, usual_error] = at("0.05");
  const auto [other, other_error] = at(GENERATE("0.01", "0.02", "0.1", "0.2"));
  CHECK(std::abs(usual - other) < 2 * std::hypot(usual_error, other_error));
  // g is flat within its noise from 3.2 to 3.7 Å, where n grows by 2.
  CHECK(usual_error < 1);
}

TEST_CASE("a lattice's coordination number is printed without an error", "[report]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", std::vector<Frame>(5, {cube(10.08), {cubic_lattice(4, 2.52F)}}));
  const Outcome outcome = run_gofr({"t.dcd", "--rmax", "5"});
  CHECK_THAT(outcome.err, says("coordination number 6\n"));
  CHECK_THAT(outcome.err, !says("± 0.0 ") && !says("e-1"));
}

}  // namespace gofr::test
