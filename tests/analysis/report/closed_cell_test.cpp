// kb and S(q) of closed cells, against closed forms and against a direct sum over wave vectors.
#include <complex>

#include "gofr/analysis/measures/pairs.hpp"
#include "gofr/input/formats/formats.hpp"
#include "gofr/output/reader.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"
#include "support/shaken_lattice.hpp"

namespace gofr::test {
namespace {

using std::numbers::pi;
using Numbers = std::vector<double>;

Json oxygens(const Arguments& options = {}) {
  return result_file(salt_water() + Arguments{"--ref", "name OW", "--structure-factor"} + options);
}

void check_same_integrals(const Json& a, const Json& b) {
  for (const char* key : {"kb", "kb_error", "s", "s_error"}) {
    const Numbers ours = a["rdfs"][0][key];
    const Numbers theirs = b["rdfs"][0][key];
    REQUIRE(ours.size() == theirs.size());
    for (std::size_t k = 0; k < ours.size(); ++k) {
      CAPTURE(key, k);
      REQUIRE(std::abs(ours[k] - theirs[k]) < 1e-7);
    }
  }
}

/// ⟨|Σ exp(i q·r)|²⟩ / N of salt water's oxygens, over the cell's wave vectors (h, k, l) with the
/// given h² + k² + l²; and their mean length.
std::pair<double, double> direct_sum(int length_squared) {
  const auto trajectory = open_part(source_path("data/salt-water/md.xtc"));
  const Topology topology = read_topology(source_path("data/salt-water/md.gro"));
  Positions positions(topology.atoms);
  double s = 0;
  double q = 0;
  int terms = 0;
  for (std::size_t f = 0; f < trajectory->size(); ++f) {
    trajectory->fetch(f)(positions);
    const double unit = 2 * pi / trajectory->info(f).cell.value_or(Cell{}).lengths().x;
    for (int n = 0; n < 7 * 7 * 7; ++n) {
      const Vec3i m{n % 7 - 3, n / 7 % 7 - 3, n / 49 - 3};
      if (m.x * m.x + m.y * m.y + m.z * m.z != length_squared) continue;
      std::complex<double> wave;
      for (std::size_t i = 0; i < positions.size(); ++i) {
        if (topology.names[i] != "OW") continue;
        wave += std::polar(1.0, unit * dot(vec_cast<double>(m), vec_cast<double>(positions[i])));
      }
      s += std::norm(wave) / 492;
      q += unit * std::sqrt(length_squared);
      ++terms;
    }
  }
  return {s / terms, q / terms};
}

}  // namespace

TEST_CASE("a small ideal gas has no excess, whatever the normalisation", "[report]") {
  using enum Normalisation;
  Feeder rdf({.rmax = 4.5,
              .bins = 9,
              .norm = GENERATE(pairs, product, bootcamp),
              .structure_factor = true},
             {.backend = "simd", .threads = 1});
  Random random(2);
  for (int f = 0; f < 4000; ++f) {
    const Cell cell = cube(random.between(9, 11));
    rdf.accumulate(random.gas(cell, random.whole(8, 12)), cell);
  }
  const Report curves = report_of(rdf.result(), 0);
  // The product's own g would give −38 and 0.88.
  CHECK(std::abs(curves["kb"].back()) < 5);
  for (const double s : curves["s"]) CHECK(s == near(1, 0.02));
}

TEST_CASE("a dense system has the integrals of its closed form", "[report]") {
  constexpr double sigma = 0.5;
  Feeder rdf({.rmin = GENERATE(0.0, 0.33), .rmax = 4, .bins = 100, .structure_factor = true});
  Random random(4);
  for (int f = 0; f < 400; ++f) rdf.accumulate(shaken_lattice(random, 8, sigma), cube(8));
  const Report curves = report_of(rdf.result(), 0);
  CHECK(curves["kb"].back() == near(-1, 0.05));
  REQUIRE(curves["kb_limit"].size() == 1);
  CHECK(std::abs(curves["kb_limit"][0] + 1) < 2 * curves["kb_limit_error"][0]);
  CHECK(curves["kb_limit_error"][0] < 0.15);
  const Curve q = wave_numbers(rdf.result().spec);
  for (std::size_t j = 0; j < q.size(); ++j) {
    CAPTURE(q[j]);
    const double expected = 1 - std::exp(-q[j] * q[j] * sigma * sigma);
    CHECK(std::abs(curves["s"][j] - expected) < 0.02);
  }
}

TEST_CASE("water's S(q) is the sum over its cell's wave vectors", "[report]") {
  const ScratchFolder folder;
  const Json result = oxygens();
  const Numbers q = result["q"];
  const Numbers s = result["rdfs"][0]["s"];
  for (const int length_squared : {1, 2, 3, 5, 9}) {
    const auto [expected, at] = direct_sum(length_squared);
    const auto j = std::max(0L, std::lround((at - q[0]) / (q[1] - q[0])));
    CAPTURE(at, expected, s[j]);
    CHECK(std::abs(s[j] - expected) < 0.015);
  }
  // Thermodynamics has ρ G = S(0) − 1, and S is flat at such small q.
  const double density = result["rdfs"][0]["ref_density"].get<double>() / 50;
  CHECK(result["rdfs"][0]["kb_limit"].get<double>() ==
        near((direct_sum(1).first - 1) / density, 0.05));
}

TEST_CASE("kb and S(q) do not depend on the normalisation", "[report]") {
  const ScratchFolder folder;
  check_same_integrals(oxygens(), oxygens({"--norm", "product"}));
  check_same_integrals(oxygens(), oxygens({"--norm", "bootcamp"}));
  // The excluded H–H pairs are out of this range.
  const Arguments job = salt_water() + Arguments{"--ref",  "water", "--exclude",         "residue",
                                                 "--rmax", "1.3",   "--structure-factor"};
  check_same_integrals(result_file(job), result_file(job + Arguments{"--norm", "product"}));
}

TEST_CASE("a result states its excluded pairs, and those of an older file are inferred",
          "[report]") {
  const ScratchFolder folder;
  const auto [rmax, norm, follows] = GENERATE(table<std::string, std::string, bool>(
      {{"1.3", "pairs", true}, {"3", "product", true}, {"1.3", "product", false}}));
  Json whole =
      result_file(salt_water() + Arguments{"--ref", "water", "--exclude", "residue", "--stop", "10",
                                           "--structure-factor", "--rmax", rmax, "--norm", norm});
  CHECK(whole["rdfs"][0]["excluded_pairs"] == 10 * 492 * 6);
  if (follows) {
    whole["rdfs"][0].erase("excluded_pairs");
    for (Json& block : whole["blocks"]) block["rdfs"][0].erase("excluded_pairs");
    write_file("g.json", whole.dump());
  }
  CHECK(read_result("g.json").total().excluded_pairs == 10 * 492 * 6);
}

TEST_CASE("with too little beyond the range, the product's g is taken, and gofr says so",
          "[report]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {{cube(3), {cubic_lattice(3, 1)}}});
  const Outcome outcome = run_gofr({"t.dcd", "--all-images", "--rmax", "1.85", "--structure-factor",
                                    "-o", "g.json", "-o", "g.dat"});
  CHECK_THAT(outcome.err, says("not corrected"));
  CHECK_THAT(read_file("g.dat"), says("not corrected"));
  const Json rdf = Json::parse(read_file("g.json"))["rdfs"][0];
  CHECK(rdf["cell_corrected"] == false);
  CHECK(rdf["kb_limit"].is_null());
  CHECK(rdf["kb"].back().get<double>() == near(26 - 4 * pi / 3 * std::pow(1.85, 3)));
  CHECK(oxygens({"--all-images", "--rmax", "5", "--stop", "1"})["rdfs"][0]["cell_corrected"] ==
        false);
}

TEST_CASE("a range that ends among the first shells gives no limit of kb", "[report]") {
  const ScratchFolder folder;
  CHECK_THAT(run_gofr(salt_water() + Arguments{"--ref", "name OW", "--structure-factor", "--rmax",
                                               GENERATE("3.5", "4")})
                 .err,
             says("has not levelled off"));
}

}  // namespace gofr::test
