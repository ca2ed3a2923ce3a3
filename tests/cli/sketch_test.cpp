// The plot in text.
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {
namespace {

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("a sketch shows g on standard error, and leaves the table as it is", "[cli]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {Frame{cube(10), {{{1, 1, 1}, {4.3F, 1, 1}}}}});
  const Outcome drawn = run_gofr({"t.dcd", "--rmax=5", "--bins=5", "-q", "--sketch"});
  CHECK(drawn.out == run_gofr({"t.dcd", "--rmax=5", "--bins=5"}).out);
  // The fourth bin has g = 1000 / (4π/3 · 37) = 6.45, and a fifth of the 70 columns.
  const std::string gap(42, ' ');
  CHECK_THAT(drawn.err, says("g(r)\n        │" + gap + repeated("▄", 14) + "\n      6 ┤" + gap +
                             repeated("█", 14) + "\n"));
  CHECK_THAT(drawn.err, says("      0 └" + repeated("─", 70) + "\n         0 ") && says(" 5 Å\n"));
}

TEST_CASE("a sketch of no pairs is empty, and one of several RDFs names its own", "[cli]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", {Frame{cube(10), {{{1, 1, 1}, {4.3F, 1, 1}}}}});
  REQUIRE(
      run_gofr({"t.dcd", "--rmax=2", "--ref=index 0", "--sel=index 1", "--sel=all", "-o", "g.json"})
          .code == 0);
  CHECK_THAT(run_gofr({"merge", "g.json", "--sketch"}).err,
             says("index 1, the first of 2\n      1 ┤\n        │\n"));
}

}  // namespace gofr::test
