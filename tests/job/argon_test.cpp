// The sample trajectory, against the g(r) that LAMMPS computed while writing it.
#include "gofr/analysis/measures/pairs.hpp"
#include "gofr/analysis/measures/reports.hpp"
#include "gofr/job/job.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {

TEST_CASE("argon's g(r) is the one that LAMMPS computed", "[job]") {
  const Result result = compute({.files = {source_path("data/argon.dcd")}, .spec = {.rmax = 10}});
  const RdfSums sums = result.total();
  const std::vector<double> g = pair_correlation(sums, result.geometry());
  const std::vector<double> n = report_of(result)["n"];
  // After a line with the step, the rows are: number, r, g, n.
  const auto rows = parse_table(read_file(source_path("data/argon.lammps.rdf")));
  REQUIRE(result.frames() == 10);
  REQUIRE(rows.size() == g.size() + 1);

  // LAMMPS has float64 positions and the file float32 ones, some 2e-6 Å away. Of the up to 45,000
  // pairs in a bin of 0.05 Å, a few therefore cross each edge.
  constexpr double crossing = 2 * 6;
  for (int k = 0; k < result.geometry().size(); ++k) {
    CAPTURE(k);
    const std::vector<double>& row = rows[k + 1];
    CHECK(result.geometry().centre(k) == near(row[1], 1e-6));
    CHECK(std::abs(g[k] - row[2]) <= crossing / (result.geometry().measure(k) * sums.pair_density));
    CHECK(std::abs(n[k] - row[3]) <= crossing / static_cast<double>(sums.ref_atoms));
  }
}

}  // namespace gofr::test
