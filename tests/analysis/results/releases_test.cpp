// Results and checkpoints that an earlier release wrote.
#include "gofr/output/writers.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

std::string of_version_2(const std::string& name) {
  return source_path("tests/fixtures/version2/" + name);
}

Arguments four_shells() {
  return {"--rmin", "1", "--rmax", "5", "--bins", "4"};
}

}  // namespace

TEST_CASE("results of version 2 open whole", "[results]") {
  const std::string path =
      of_version_2(GENERATE("weighted.json", "merged.json", "shells.part.json", "twice.part.json"));
  const Json json = Json::parse(read_file(path));
  REQUIRE(json["version"] == 2);
  const Json again = Json::parse(format_json(read_result(path)));
  CHECK(again["version"] == 3);
  for (const char* key : {"inputs", "options", "edges", "frames", "complete"})
    CHECK(again[key] == json[key]);
  CHECK(loses_nothing(again["blocks"], json["blocks"]));
  CHECK(agree(again["rdfs"][0]["g"], json["rdfs"][0]["g"], 1e-12));
}

TEST_CASE("a checkpoint of version 2 resumes only if its atoms are this version's", "[results]") {
  const ScratchFolder folder;
  const Arguments job =
      salt_water() + four_shells() +
      Arguments{"--exclude", "residue", "--cutoff", "3.5", "--windows", "2", "--blocks", "2"};
  const std::string path = of_version_2("shells.part.json");
  check_same_result(run_into("g.json", job + Arguments{"--resume", path}),
                    run_into("plain.json", job));

  Result other = read_result(path);
  RdfSums& sums = other.blocks[0].sums[0];
  --sums.counts.back();
  ++sums.excluded.back();
  write_file("other.json", format_json(other));
  const Outcome outcome = run_gofr(job + Arguments{"--resume", "other.json"});
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.err, says("an earlier release") && says("the atoms"));
  CHECK(read_file("other.json") == format_json(other));
}

TEST_CASE("a result of version 2 whose species this version lacks is not resumed", "[results]") {
  const ScratchFolder folder;
  const Arguments job =
      salt_water() + Arguments{"--ref",  "water", "--partials", "name",    "--weights", "neutron",
                               "--stop", "4",     "--blocks",   "2",       "--rmax",    "6",
                               "--bins", "6",     "--resume",   "old.json"};
  Result old = read_result(of_version_2("weighted.json"));
  write_file("old.json", read_file(of_version_2("weighted.json")));
  CHECK(run_gofr(job).code == 0);
  old.spec.weights.reset();
  old.spec.isotopes.reset();
  old.rdfs.back().ref = "name S";
  write_file("old.json", format_json(old));
  CHECK_THAT(run_gofr(job).err, says("an earlier release") && says("no atoms of 'name S'"));
}

TEST_CASE("a checkpoint of version 2 that chose a frame twice is not resumed", "[results]") {
  const ScratchFolder folder;
  const std::string xtc = salt_water().front();
  const Outcome outcome =
      run_gofr(four_shells() +
               Arguments{xtc, xtc, "--resume", of_version_2("twice.part.json"), "-o", "g.json"});
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.err, says("an earlier release") && says("counts a repeat once"));
  CHECK(folder.names().empty());
}

}  // namespace gofr::test
