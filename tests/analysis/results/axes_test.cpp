// Labels besides ref and sel, which merging and the writers carry without knowing them.
#include "gofr/analysis/results/merge.hpp"
#include "gofr/output/writers.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

Result of_site(const std::string& site, float distance) {
  Feeder rdf({.rmax = 4, .bins = 4});
  rdf.accumulate(Positions{{0, 0, 0}, {distance, 0, 0}}, cube(10));
  Result result = rdf.result();
  result.rdfs[0].axes["site"] = site;
  return result;
}

}  // namespace

TEST_CASE("a further axis is stored, compared and written", "[results]") {
  const ScratchFolder folder;
  const Result sum = merge({{"a", of_site("LYS 7", 1.5F)}, {"b", of_site("LYS 7", 2.5F)}});
  write_file("g.json", format_json(sum));
  const Result read = read_result("g.json");
  CHECK(read.rdfs == sum.rdfs);
  CHECK(read.total().counts == Counts{0, 2, 2, 0});
  CHECK_THAT(text_of(write_csv, read),
             says(",ref,sel,site,frames") && says(R"("all","all","LYS 7",2)"));
  CHECK_THAT(text_of(write_dat, read), says("# site 1: LYS 7\n"));
  CHECK_THAT(format_svg(read), says("all – all, site LYS 7"));
  CHECK_THROWS_WITH(merge({{"a", sum}, {"b", of_site("LYS 8", 3.5F)}}), says("site LYS 8 in b"));
}

TEST_CASE("many RDFs along any axis make a heat map", "[results]") {
  Result result = of_site("", 1.5F);
  result.rdfs.clear();
  for (int lag = 0; lag < 12; ++lag)
    result.rdfs.push_back({.axes = {{"lag", std::to_string(lag)}}});
  for (Block& block : result.blocks) block.sums = std::vector(12, block.sums.front());
  CHECK_THAT(format_svg(result), says("Rows: lags") && says(">11 ps<") && !says("<polyline"));
}

}  // namespace gofr::test
