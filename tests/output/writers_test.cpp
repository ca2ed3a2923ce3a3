#include "gofr/output/writers.hpp"

#include "gofr/output/names.hpp"
#include "support/chemistry.hpp"
#include "support/frames.hpp"

namespace gofr::test {
namespace {

Result named(const RdfLabels& name, int bins = 4) {
  Feeder rdf({.rmax = 4, .bins = bins});
  rdf.accumulate(Positions{{1, 1, 1}, {3.3F, 1, 1}}, cube(10));
  Result result = rdf.result();
  result.rdfs = {name};
  return result;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("printable text is one line of valid UTF-8", "[output]") {
  CHECK(printable("Å – 水 😀") == "Å – 水 😀");
  CHECK(printable("a\n\x7f\xe9z") == R"(a\x0a\x7f\xe9z)");
  CHECK(printable("\xc0\xaf\xed\xa0\x80\xef\xbf\xbf\xe2\x80") ==
        R"(\xc0\xaf\xed\xa0\x80\xef\xbf\xbf\xe2\x80)");
  CHECK(shortened("ÅÅÅÅ", 3) == "Å…Å");
  CHECK(shortened("name OW and z < 10", 13) == "name O…z < 10");
  const Result alike{.rdfs = {{"a", "abc1xyz"}, {"a", "abc2xyz"}, {"a", "abc2xyw"}}};
  CHECK(legends(alike, 3, 5) ==
        std::vector<std::string>{"a – ab…yz (1)", "a – ab…yz (2)", "a – ab…yw"});
}

TEST_CASE("selections stay text in every format", "[output]") {
  const RdfLabels name{R"(name "<b>&,\S")", "-5 < z\n@ é\xff"};
  const Result result = named(name);
  CHECK_THAT(format_svg(result), says(R"(name "&#60;b&#62;&#38;,\S" – -5 &#60; z\x0a@ é\xff<)"));
  CHECK_THAT(format_svg(result), !says("<b>") && !says("nan"));
  CHECK_THAT(text_of(write_csv, result),
             says(R"(,,,,"name ""<b>&,\S""","'-5 < z\x0a@ é\xff",1,"Å",pairs,none,none,nearest)"));
  CHECK_THAT(
      text_of(write_xvg, result),
      says(R"(s0 legend "name \#{22}<b>&,\#{5c}S\#{22} - -5 < z\#{5c}x0a@ \#{e9}\#{5c}xff")"));
  CHECK(parse_table(text_of(write_dat, result)).size() == 4);
  CHECK(Json::parse(format_json(result))["rdfs"][0]["ref"] == name.ref);
  CHECK(Json::parse(format_json(result))["rdfs"][0]["sel"] == "-5 < z\n@ é\uFFFDff");

  std::istringstream lines(text_of(write_xvg, named({std::string(100'000, 'a')})));
  for (std::string line; std::getline(lines, line);) REQUIRE(line.size() < 1000);
}

TEST_CASE("every output holds each RDF, and says what it is", "[output]") {
  const ScratchFolder folder;
  const Json json =
      result_file(salt_water() + Arguments{"--partials", "element", "--exclude", "residue",
                                           "--stop", "4", "--rmax", "5", "--structure-factor", "-o",
                                           "g.dat", "-o", "g.csv", "-o", "g.xvg", "-o", "g.svg"});
  REQUIRE(json["rdfs"].size() == 10);
  for (const char* file : {"g.dat", "g.xvg", "g.svg"}) {
    CHECK_THAT(read_file(file), says("sel 10: element O\n") || says("sel 10: element O<"));
    CHECK_THAT(read_file(file), says("frames: 4 frames") && says("length unit: Å") &&
                                    says("normalisation: pairs") && says("exclude: residue"));
  }
  const Json& last = json["rdfs"][9];
  const std::vector<double> row = parse_table(read_file("g.dat")).at(55);
  REQUIRE(row.size() == 1 + 10 * 14);
  CHECK(row[1 + 9 * 14] == last["g"][55]);
  CHECK(row[9 * 14 + 12] == json["q"][55]);
  CHECK(row.back() == last["s_error"][55]);
  CHECK(parse_table(read_file("g.xvg")).back().at(10) == last["g"][99]);
  CHECK(occurrences(read_file("g.csv"), R"("element O","element O",4,"Å",pairs,residue)") == 100);

  const std::string svg = read_file("g.svg");
  CHECK(occurrences(svg, "<polygon") == 4 * 10);
  CHECK(occurrences(svg, "<polyline") == 5 * 10);
  CHECK_THAT(svg, says(">g(r)<") && says(">n(r)<") && says(">S(q)<") && says("</tspan> (Å)") &&
                      says(">H–O<"));
}

TEST_CASE("a figure of very many bins is small, and keeps its spike", "[output]") {
  const std::string svg = format_svg(named({}, 200'000));
  CHECK(svg.size() < 100'000);
  // At 2.3 of 4 along the panel, and just below its top.
  CHECK_THAT(svg, says("493.0,60.2 "));
}

}  // namespace gofr::test
