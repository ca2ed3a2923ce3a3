#include "gofr/core/error.hpp"
#include "gofr/output/writers.hpp"
#include "support/frames.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

const char* const fixture = "tests/fixtures/result-v1.json";

Result read_text(const std::string& text) {
  write_file("r.json", text);
  return read_result("r.json");
}

/// The fixture with another value at `pointer`.
Result read_changed(const std::string& pointer, const Json& value) {
  Json json = Json::parse(read_file(source_path(fixture)));
  json[Json::json_pointer(pointer)] = value;
  return read_text(json.dump(2));
}

}  // namespace

TEST_CASE("a result is read back exactly", "[output]") {
  const ScratchFolder folder;
  const Arguments options = GENERATE(
      Arguments{"--partials", "element", "--exclude", "residue", "--structure-factor"},
      Arguments{"--ref", "water", "--sel", "resname NA", "--sel", "water", "--com", "residue"},
      Arguments{"--cell", "25", "26", "27", "80", "85", "95", "--norm", "product", "--verify"},
      Arguments{"--ref", "resname NA", "--all-images", "--kernel", "naive"},
      Arguments{"--bootcamp"}, Arguments{"--rmin", "1.03", "--bins", "7", "--exclude", "residue"},
      Arguments{"--ref", "group Water_oxygens", "-n", source_path("data/salt-water/index.ndx")});
  const Result result = run_into(
      "g.json", salt_water() + options + Arguments{"--start", "1", "--step", "20", "--rmax", "4"});
  CHECK(format_json(result) == read_file("g.json"));
}

TEST_CASE("odd text and large counts are read back exactly", "[output]") {
  const ScratchFolder folder;
  Feeder rdf({.rmax = 4, .bins = 4});
  CHECK(read_text(format_json(rdf.result())).frames() == 0);
  rdf.accumulate(Positions{{1, 1, 1}, {3.3F, 1, 1}}, cube(10));
  Result result = rdf.result();
  const std::string odd = std::string("\xe9\n\"\\水") + '\0' + "\uFFFD\xed\xa0\x80\xe2";
  result.rdfs = {{odd, "\uFFFD"}};
  result.spec.sel = {"all", "name \xff"};
  result.sources[0].topology = {odd};
  result.blocks[0].sums[0].counts[1] = UINT64_MAX - 1;

  const Result read = read_text(format_json(result));
  CHECK(read.rdfs == result.rdfs);
  CHECK(read.spec.sel == result.spec.sel);
  CHECK(read.sources[0].topology->path == odd);
  CHECK(read.total().counts == result.total().counts);
}

// Neither the fixture nor these values may ever change.
TEST_CASE("a result of version 1 stays readable, and can be resumed", "[output]") {
  const ScratchFolder folder;
  const Result stored = read_result(source_path(fixture));
  CHECK(stored.frames() == 2);
  CHECK_FALSE(stored.complete);
  const Json json = Json::parse(read_file(source_path(fixture)));
  const Json again = Json::parse(format_json(stored));
  for (const char* key : {"inputs", "options", "edges", "seconds", "device"}) {
    CHECK(again[key] == json[key]);
  }
  CHECK(loses_nothing(again["blocks"], json["blocks"]));
  CHECK(agree(again["rdfs"][1]["g"], json["rdfs"][1]["g"], 1e-12));
}

TEST_CASE("a merged result of version 1 stays readable", "[output]") {
  const ScratchFolder folder;
  const std::string path = source_path("tests/fixtures/result-v1-merged.json");
  const Result stored = read_result(path);
  CHECK(stored.sources.at(1).index->path == "caf\xe9.ndx");
  CHECK(stored.total(1).counts == Counts{21, 9, 4});
  const Json json = Json::parse(read_file(path));
  const Json again = Json::parse(format_json(stored));
  for (const char* key : {"options", "edges"}) CHECK(again[key] == json[key]);
  CHECK(read_text(again.dump()).sources.at(1).index->path == "caf\xe9.ndx");
  CHECK(loses_nothing(again["blocks"], json["blocks"]));
  CHECK(again["inputs"][1]["files"] == json["inputs"][1]["files"]);
  CHECK(again["inputs"][1]["index"]["path"] == "caf\uFFFDe9.ndx");
  CHECK_FALSE(again.contains("not_utf8"));
  CHECK(agree(again["rdfs"][1]["g"], json["rdfs"][1]["g"], 1e-12));
}

TEST_CASE("the hashes by which stored results know a large file stay the same", "[output]") {
  const ScratchFolder folder;
  const Result result = run_into("g.json", {source_path("data/argon.dcd"), "--rmax", "3"});
  const SourceFile& file = result.sources[0].files[0];
  CHECK(file.fingerprint == 0x7f329be507b26077);
  REQUIRE(file.landmarks.size() == 31);
  CHECK(file.landmarks.front() == 0x695df3981c657db1);
  CHECK(file.landmarks.back() == 0x3adb34a2011aa18a);
}

TEST_CASE("a result may be laid out anew, and have more keys", "[output]") {
  const ScratchFolder folder;
  CHECK(read_changed("/note", {{"by", {1, 2}}}).frames() == 2);
}

TEST_CASE("a newer, a foreign or a damaged result is refused", "[output]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read_changed("/version", 4), says("r.json: is a result of version 4"));
  CHECK_THROWS_WITH(read_text(R"({"format": "gofr-result", "version": 7, and anything)"),
                    says("use a newer gofr"));
  for (const char* text : {"[1]", "{}", "3", R"({"format": 1})", "r g\n1 2\n"}) {
    CHECK_THROWS_WITH(read_text(text), says("r.json: is not a result of gofr"));
  }
  CHECK_THROWS_WITH(read_text(""), says("is empty"));
  CHECK_THROWS_WITH(read_result("."), says("is a folder"));
  CHECK_THROWS_WITH(read_result("none.json"), says("none.json: cannot be opened"));

  CHECK_THROWS_WITH(read_changed("/blocks/0/rdfs/1/counts/3", 12345),
                    says("is damaged: /rdfs/1/counts is not the sum of the blocks"));
  for (const std::string key :
       {"pair_density", "ref_atoms", "sel_atoms", "shared_atoms", "ref_density", "sel_density"}) {
    CHECK_THROWS_WITH(read_changed("/blocks/0/rdfs/1/" + key, 777), says(key + " is not the sum"));
  }
  CHECK_THROWS_WITH(read_changed("/blocks/0/rdfs/1/excluded/0", 777),
                    says("excluded is not the sum"));
  CHECK_THROWS_WITH(read_changed("/options/rmax", 5), says("do not end at rmax"));
  CHECK_THROWS_WITH(read_changed("/complete", true), says("frames are missing"));
  CHECK_THROWS_WITH(read_changed("/blocks/1/frames/0/first", 7), says("not among"));
  CHECK_THROWS_WITH(read_changed("/not_utf8", {{"/frames", {65}}}), says("points at no text"));
  const std::string whole = read_file(source_path(fixture));
  for (std::size_t bytes = 50; bytes < whole.size() - 1; bytes += 97) {
    REQUIRE_THROWS_WITH(read_text(whole.substr(0, bytes)), says("cut short"));
  }
}

TEST_CASE("a result's absurd sizes are refused without being believed", "[output]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read_changed("/options/bins", 1LL << 40), says("/options/bins is too large"));
  CHECK_THROWS_WITH(read_changed("/options/bins", 10'000'000), says("one count for each bin"));
  CHECK_THROWS_WITH(read_changed("/inputs/0/frames/count", UINT64_MAX), says("not a range"));
  CHECK_THROWS_WITH(
      read_text(R"({"format": "gofr-result", "blocks": )" + std::string(1'000'000, '[')),
      says("over 32 deep"));
  std::filesystem::resize_file("r.json", 17'000'000'000);
  CHECK_THROWS_WITH(read_result("r.json"), says("is over 16 GB"));
}

TEST_CASE("any one wrong value in a result is refused, or does no harm", "[output]") {
  const ScratchFolder folder;
  const Json flat = Json::parse(read_file(source_path(fixture))).flatten();
  const std::array<Json, 6> wrong{nullptr, -1, 0, UINT64_MAX, "x", Json::array()};
  std::size_t refused = 0;
  std::size_t turn = 0;
  for (const auto& item : flat.items()) {
    if (item.key().starts_with("/rdfs/") && item.value().is_number_float()) continue;
    try {
      const Result result = read_changed(item.key(), wrong[turn++ % wrong.size()]);
      REQUIRE(parse_table(text_of(write_dat, result)).size() == 4);
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), says("r.json: is "));
      ++refused;
    }
  }
  CHECK(refused > 100);
}

}  // namespace gofr::test
