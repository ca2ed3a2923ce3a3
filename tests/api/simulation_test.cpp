// What the C++ interface offers a simulation code beyond single frames: strides, files and merging.
#include <cmath>
#include <nlohmann/json.hpp>

#include "gofr/gofr.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/harness/registry.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {
namespace {

using Numbers = std::vector<double>;

const RDF::Cell box = RDF::Cell::from_lengths(10, 10, 10);

RDF four_bins(RDF::Options options = {}) {
  options.backend = "simd";
  return {4, 4, options};
}

/// Two atoms for each of the distances.
Numbers pairs_at(const Numbers& distances) {
  Numbers xyz;
  for (const double d : distances) xyz.insert(xyz.end(), {1, 1, 1, 1, 1, 1 + d});
  return xyz;
}

RDF fed(const Numbers& distances, const RDF::Options& options = {}) {
  RDF rdf = four_bins(options);
  rdf.accumulate({pairs_at(distances).data(), 2, distances.size()}, {box});
  return rdf;
}

RDF water(RDF::Options options = {}) {
  options.backend = "simd";
  options.ref = "name OW";
  options.topology = source_path("data/salt-water/md.gro");
  return RDF::from_files({source_path("data/salt-water/md.xtc")}, 10, 100, options);
}

}  // namespace

TEST_CASE("the header has the library's version", "[api]") {
  CHECK(build_info().version == std::to_string(GOFR_VERSION / 10000) + "." +
                                    std::to_string(GOFR_VERSION / 100 % 100) + "." +
                                    std::to_string(GOFR_VERSION % 100));
}

TEST_CASE("exceptions have types, and are runtime errors", "[api]") {
  STATIC_REQUIRE(std::is_base_of_v<std::runtime_error, RDF::Error>);
  STATIC_REQUIRE(std::is_base_of_v<RDF::Error, RDF::UsageError>);
  STATIC_REQUIRE(std::is_base_of_v<RDF::Error, RDF::NoDeviceError>);
  CHECK_THROWS_AS(RDF(4, 0), RDF::UsageError);
  CHECK_THROWS_AS(RDF::Cell::from_lengths(1, 1, -1), RDF::UsageError);
  CHECK_THROWS_AS(four_bins().value("height"), RDF::UsageError);
  CHECK_THROWS_AS(fed({NAN}), RDF::Error);
  CHECK_THROWS_AS(RDF::load("no such file.json"), RDF::Error);
  CHECK_THROWS_AS(four_bins().save("no such folder/g.dat"), RDF::Error);
}

TEST_CASE("positions may have any strides", "[api]") {
  RDF rdf = four_bins();
  const std::array<float, 16> padded{1, 1, 1, 9, 1, 1, 2.5, 9, 1, 1, 1, 9, 1, 3.5, 1, 9};
  RDF::Positions with_charges(padded.data(), 2, 2);
  with_charges.by_atom = 4;
  rdf.accumulate(with_charges, {box});
  CHECK(rdf.counts() == Counts{0, 2, 2, 0});

  const Numbers rows{1, 4.5, 1, 1, 1, 1, 1, 1, 1, 1.5, 1, 1};
  RDF::Positions by_axis(rows.data(), 2, 2);
  by_axis.by_atom = 1;
  by_axis.by_axis = 2;
  rdf.accumulate(by_axis, {box});
  CHECK(rdf.counts() == Counts{2, 2, 2, 2});

  const Numbers three = pairs_at({0.5, 1.5, 2.5});
  RDF::Positions backwards(&three[12], 2, 2);
  backwards.by_frame = -12;
  rdf.accumulate(backwards, {box});
  CHECK(rdf.counts() == Counts{4, 2, 4, 2});

  RDF::Positions reversed(&three[15], 2, 3);
  reversed.by_atom = -3;
  rdf.accumulate(reversed, {box});
  CHECK(rdf.counts() == Counts{6, 4, 6, 2});
}

TEST_CASE("several frames have one cell or their own, and go in whole or not at all", "[api]") {
  RDF rdf = four_bins();
  const Numbers xyz = pairs_at({7.5, 7.5, NAN});
  rdf.accumulate({xyz.data(), 2, 2}, {box, RDF::Cell::from_lengths(9, 9, 9)});
  CHECK(rdf.counts() == Counts{0, 2, 2, 0});
  CHECK_THROWS_WITH(rdf.accumulate({xyz.data(), 2, 3}, {box}), says("frame 2"));
  CHECK_THROWS_WITH(rdf.accumulate({xyz.data(), 2, 3}, {box, box}), says("one for each"));
  CHECK(rdf.frames() == 2);
  CHECK(rdf.counts() == Counts{0, 2, 2, 0});

  RDF around = four_bins();
  const std::array<float, 3> site{1, 1, 0.5};
  around.accumulate({site.data(), 1}, {xyz.data(), 2, 2}, {box});
  CHECK(around.counts() == Counts{2, 0, 2, 0});
  CHECK_THROWS_WITH(around.accumulate({&xyz[3], 1, 3}, {xyz.data(), 2, 2}, {box}),
                    says("3 frames, but the second has 2"));
}

TEST_CASE("merging adds frames, and more can follow", "[api]") {
  RDF sum = four_bins({.structure_factor = true});
  sum.merge(four_bins());
  sum.merge(fed({0.5, 1.5}));
  sum.accumulate(pairs_at({2.5}).data(), 2, box);
  sum.merge(fed({1.25, 3.5}));
  const RDF whole = fed({0.5, 1.5, 2.5, 1.25, 3.5}, {.structure_factor = true});
  CHECK(sum.counts() == Counts{2, 4, 2, 2});
  CHECK(sum.g_error()[1] == near(whole.g_error()[1]));
  CHECK(sum.column("s")[0] == near(whole.column("s")[0]));

  CHECK_THROWS_WITH(sum.merge(sum), says("into itself"));
  CHECK_THROWS_WITH(sum.merge(fed({0.5, 1.5})), says("the same frames"));
  CHECK_THROWS_WITH(sum.merge(RDF(4, 8)), says("bins is 4 here and 8"));
  CHECK(sum.frames() == 5);

  sum.reset();
  CHECK(sum.counts() == Counts(4));
  sum.merge(fed({0.5}));
  const Numbers xyz = pairs_at({2.5});
  CHECK_THROWS_WITH(sum.accumulate(xyz.data(), 1, &xyz[3], 1, box), says("first set"));
  sum.accumulate(xyz.data(), 2, box);
  CHECK(sum.counts() == Counts{2, 0, 2, 0});
}

TEST_CASE("after a reset, the atoms may be others", "[api]") {
  RDF rdf = fed({0.5}, {.each = "atom"});
  rdf.reset();
  rdf.accumulate(pairs_at({1.5, 2.5}).data(), 4, box);
  CHECK(rdf.size() == 4);
}

TEST_CASE("warnings tell of the curves too", "[api]") {
  CHECK(fed({0.5}).warnings().empty());
  CHECK_THAT(fed({0.5}, {.structure_factor = true, .qmax = 3}).warnings().at(0), says("damp S(q)"));
}

TEST_CASE("a GPU that is not there is an exception of its own", "[api]") {
  const BackendEntry& last = all_backends().back();
  if (!last.offloads) return;
  RDF rdf(4, 4, {.backend = std::string(last.name), .devices = {999}});
  CHECK_THROWS_AS(rdf.accumulate(pairs_at({1}).data(), 2, box), RDF::NoDeviceError);
}

TEST_CASE("options name the kernel, and a file of cells", "[api]") {
  const ScratchFolder folder;
  write_file("two.xyz", "2\n\nAr 1 1 1\nAr 9.5 1 1\n");
  write_file("md.cell", "0 0.0 10 0 0 0 10 0 0 0 10 1000\n");
  RDF::from_files({"two.xyz"}, 4, 4, {.backend = "simd", .cell_file = "md.cell", .kernel = "tiled"})
      .save("g.json");
  CHECK(nlohmann::json::parse(read_file("g.json"))["kernel"] == "tiled");
  CHECK(RDF::load("g.json").counts() == Counts{0, 2, 0, 0});
}

TEST_CASE("a run goes on from the file of an earlier one", "[api]") {
  const ScratchFolder folder;
  fed({0.5, 1.5}).save("g.json");
  RDF earlier = RDF::load("g.json");
  RDF rdf = fed({2.5});
  rdf.merge(earlier);
  rdf.save("g.json");
  CHECK(RDF::load("g.json").counts() == Counts{2, 2, 2, 0});
  CHECK_THROWS_WITH(earlier.accumulate(pairs_at({1}).data(), 2, box), says("merge this one"));
  earlier.reset();
  CHECK(earlier.counts() == Counts(4));
}

TEST_CASE("files give what the command line gives", "[api]") {
  const ScratchFolder folder;
  REQUIRE(
      run_gofr({source_path("data/salt-water/md.xtc"), "-s", source_path("data/salt-water/md.gro"),
                "--ref", "name OW", "--rmax", "10", "--bins", "100", "-o", "g.json"})
          .code == 0);
  const nlohmann::json theirs = nlohmann::json::parse(read_file("g.json"))["rdfs"][0];
  RDF ours = water({.stop = 10});
  ours.merge(water({.start = 10, .step = 2}));
  ours.merge(water({.start = 11, .step = 2}));
  CHECK(ours.counts() == theirs["counts"].get<Counts>());

  const RDF whole = water();
  for (const auto& [name, value] : theirs["first_shell"].items()) {
    CHECK(whole.value("first_shell." + name) == value.get<double>());
  }
  CHECK(whole.value("pair_entropy") == theirs["pair_entropy"].get<double>());
  CHECK(std::isnan(fed({1.5}).value("first_shell.peak_r")));
  CHECK(water({.begin = "4", .end = "0.007ns", .frame_time = "1"}).frames() == 4);
  CHECK_THROWS_WITH(four_bins({.step = 2}), says("options.step says how to read files"));
}

TEST_CASE("a cutoff gives the coordination number and its distribution", "[api]") {
  const RDF rdf = fed({0.5, 1.25, 1.75, 3.5}, {.cutoff = 1.5});
  CHECK(rdf.value("cutoff.r") == 1.5);
  CHECK(rdf.value("cutoff.coordination") == 0.5);
  CHECK(rdf.column("cutoff.distribution") == Numbers{0.5, 0.5});
  CHECK_THROWS_WITH(fed({0.5}).value("cutoff.r"), says("no value 'cutoff.r'"));
}

TEST_CASE("the total structure factor is that of the result file", "[api]") {
  const ScratchFolder folder;
  const RDF rdf = RDF::from_files({source_path("data/salt-water/md.xtc")}, 8, 80,
                                  {.backend = "simd",
                                   .topology = source_path("data/salt-water/md.gro"),
                                   .windows = 2,
                                   .weights = "xray",
                                   .qmax = 7,
                                   .stop = 8});
  rdf.save("g.json");
  const nlohmann::json saved = nlohmann::json::parse(read_file("g.json"));
  CHECK(rdf.column("q") == saved["q"].get<Numbers>());
  for (const std::string name : {"s", "s_error", "f", "g", "reduced_g"}) {
    CHECK(rdf.column("total." + name) == saved["total"][name].get<Numbers>());
    CHECK(rdf.column("total.windows." + name, 3) ==
          saved["total"]["windows"][1][name].get<Numbers>());
    CHECK(rdf.column("total_" + name, 3) == rdf.column("total.windows." + name, 3));
  }
  CHECK_THROWS_WITH(rdf.column("total"), says("total.reduced_g"));
  CHECK_THROWS_WITH(fed({0.5}).column("total.s"), says("no column 'total.s'"));
}

TEST_CASE("files take a topology in columns, and have default bins", "[api]") {
  const ScratchFolder folder;
  write_file("three.xyz", "3\n\nAr 1 1 1\nAr 2.5 1 1\nAr 1 3.5 1\n");
  RDF::Options options{.backend = "simd",
                       .exclude = "molecule",
                       .topology = RDF::Topology{.molecules = {7, 7, 8}},
                       .bin_width = 1,
                       .cell = box};
  CHECK(RDF::from_files({"three.xyz"}, 0, 0, options).counts() == Counts{0, 0, 4, 0, 0});
  options.topology = RDF::Topology{.molecules = {7, 7}};
  CHECK_THROWS_WITH(RDF::from_files({"three.xyz"}, 0, 0, options), says("the topology has 2"));
  CHECK(RDF(4, 0, {.bin_width = 2}).edges() == Numbers{0, 2, 4});
}

TEST_CASE("frames that come one by one give what they do at once, and fail in their own call",
          "[api]") {
  constexpr std::size_t frames = 600;
  constexpr std::size_t atoms = 20;
  Random random(1);
  std::vector<double> xyz(frames * atoms * 3);
  for (double& x : xyz) x = random.between(0, 10);
  std::vector<RDF::Cell> cells(frames);
  for (RDF::Cell& cell : cells) cell = RDF::Cell::from_lengths(random.between(10, 11), 10, 10);
  RDF at_once(4, 8, {.cutoff = 4.5});
  at_once.accumulate(RDF::Positions(xyz.data(), atoms, frames), cells);
  RDF singly(4, 8, {.cutoff = 4.5});
  for (std::size_t f = 0; f < frames; ++f) {
    std::vector<double> frame(&xyz[3 * atoms * f], &xyz[3 * atoms * f] + 3 * atoms);
    singly.accumulate(frame.data(), atoms, cells[f]);
    REQUIRE(singly.frames() == f + 1);
    if (f % 290 != 7) continue;
    CHECK_THROWS_WITH(singly.accumulate(frame.data(), atoms, RDF::Cell::from_lengths(7, 10, 10)),
                      says("past half"));
    ++f;
    singly.accumulate(&xyz[3 * atoms * f], atoms, cells[f]);
    CHECK_THROWS_WITH(singly.accumulate(frame.data(), atoms, RDF::Cell::from_lengths(8.5, 10, 10)),
                      says("cutoff"));
    frame[5] = std::nan("");
    CHECK_THROWS_WITH(singly.accumulate(frame.data(), atoms, cells[f]), says("NaN"));
    std::ranges::fill(frame, 0);
    CHECK_THROWS_WITH(singly.accumulate(frame.data(), atoms, cells[f]), says("0 0 0"));
  }
  CHECK(singly.counts() == at_once.counts());
  CHECK(singly.column("cutoff.distribution") == at_once.column("cutoff.distribution"));
  CHECK(singly.g()[7] == near(at_once.g()[7]));
}

TEST_CASE("a frame that only its count can refuse is refused in its own call", "[api]") {
  const bool is_cluster = GENERATE(false, true);
  RDF::Options options;
  options.ref = is_cluster ? "all" : "within 4.5 of index 0";
  options.structure_factor = is_cluster;
  RDF rdf = four_bins(options);
  RDF::Cell cell = box;
  cell.periodic.fill(!is_cluster);
  for (int frame = 0; frame < 3; ++frame) rdf.accumulate(pairs_at({2.5}).data(), 2, cell);
  if (is_cluster) {
    CHECK_THROWS_WITH(rdf.accumulate(pairs_at({4.5}).data(), 2, cell), says("cluster's pairs"));
  } else {
    CHECK_THROWS_WITH(rdf.accumulate(pairs_at({2.5}).data(), 2, RDF::Cell::from_lengths(8, 8, 8)),
                      says("a selection's distance"));
  }
  rdf.accumulate(pairs_at({1.5}).data(), 2, cell);
  CHECK(rdf.counts() == std::vector<std::uint64_t>{0, 2, 6, 0});
}

}  // namespace gofr::test
