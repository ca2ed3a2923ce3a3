#include "gofr/input/selection/selection.hpp"

#include "gofr/core/error.hpp"
#include "gofr/input/selection/unmatched.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {
namespace {

using Atoms = std::vector<int>;

Topology mixture() {
  return {.atoms = 8,
          .names = {"CA", "O5'", "OW", "HW1", "HW2", "NA", "and", "a *b"},
          .types = {"1", "2", "10", "3", "3", "4", "5", "5"},
          .elements = {"C", "O", "O", "H", "H", "Na", "", ""},
          .masses = {12.011, 15.9994, 15.9994, 1.008, 1.008, 22.99, 0, 0},
          .residue_names = {"NALA", "DA", "SOL", "SOL", "SOL", "NA+", "X", "X"},
          .residue_numbers = {-2, 1, 5, 5, 5, 6, 10, 10}};
}

Atoms selected(const std::string& text, const IndexGroups& index = {}) {
  Positions positions;
  for (int i = 0; i < 8; ++i) positions.push_back({2.3F, -1.0F * i, 1.0F * i});
  const Mask mask =
      Selection(parse_selection(text), mixture(), index).evaluate({positions, positions});
  Atoms atoms;
  for (int i = 0; i < 8; ++i) {
    if (mask[i] != 0) atoms.push_back(i);
  }
  return atoms;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace

TEST_CASE("names are selected as they are typed", "[selection]") {
  CHECK(selected("resname NA+") == Atoms{5});
  CHECK(selected("type 1") == Atoms{0});
  CHECK(selected("name O5' CA") == Atoms{0, 1});
  CHECK(selected("name HW* O?") == Atoms{2, 3, 4});
  CHECK(selected("name HW[2-3]") == Atoms{4});
  CHECK(selected("name 'and' \"a *b\"") == Atoms{6, 7});
  CHECK(selected("name 'HW*'").empty());
  CHECK(selected("name ca").empty());
  CHECK(selected("element NA") == Atoms{5});
  CHECK(selected("water") == Atoms{2, 3, 4});
  CHECK(selected("protein") == Atoms{0});
  CHECK(selected(" all\n").size() == 8);
  for (int i = 0; i < 8; ++i)
    CHECK(selected("name " + spell_value(mixture().names[i])) == Atoms{i});
  for (const std::string name : {"to", "&", "&&", "|", "||"})
    CHECK(parse_selection("name " + spell_value(name)).patterns.at(0).text == name);
}

TEST_CASE("numbers take lists, ranges and comparisons", "[selection]") {
  for (const std::string range : {"1:5", "1-5", "1 to 5", "1 5", "0:2 4 to 5"}) {
    CHECK(selected("resid " + range) == Atoms{1, 2, 3, 4});
  }
  CHECK(selected("resid -3--1") == Atoms{0});
  CHECK(selected("index 0 6:100") == Atoms{0, 6, 7});
  CHECK(selected("index > 5") == Atoms{6, 7});
  CHECK(selected("index<2") == Atoms{0, 1});
  CHECK(selected("resid!=5") == Atoms{0, 1, 5, 6, 7});
  CHECK(selected("mass 15.999") == Atoms{1, 2});
  CHECK(selected("mass > 15.999") == Atoms{5});
  CHECK(selected("mass == 0") == Atoms{6, 7});
  CHECK(selected("mass 1 to 13") == Atoms{0, 3, 4});
}

TEST_CASE("conditions on positions mix with the rest", "[selection]") {
  CHECK(selected("prop z <= 1") == Atoms{0, 1});
  CHECK(selected("2 < z <= 4") == Atoms{3, 4});
  CHECK(selected("-1.5 <= y") == Atoms{0, 1});
  CHECK(selected("x >= 2.3").size() == 8);
  CHECK(selected("water and not (z < 3 or name HW2) and all") == Atoms{3});
  CHECK(selected("name CA or name NA or z > 6") == Atoms{0, 5, 7});
  CHECK(Selection(parse_selection("water and not z < 3"), mixture(), {}).candidates() ==
        Mask{0, 0, 1, 1, 1, 0, 0, 0});
}

TEST_CASE("not binds tighter than and, and that than or", "[selection]") {
  CHECK(selected("name CA or water and element O") == Atoms{0, 2});
  CHECK(selected("(name CA or water)and element O") == Atoms{2});
  CHECK(selected("not water and element O") == Atoms{1});
  CHECK(selected("not not protein") == Atoms{0});
}

TEST_CASE("a syntax error points at its place", "[selection]") {
  CHECK_THROWS_WITH(parse_selection("name é resid 5"),
                    "selection, column 8: expected 'and' or 'or'\n  name é resid 5\n         ^");
  const std::vector<std::pair<std::string, int>> faults{
      {"", 1},         {"name", 5},     {"nme OW", 1},    {"water and", 10},  {"all or (all", 8},
      {"all)", 4},     {"name 'OW", 6}, {"resid 5:x", 7}, {"resid 9:5", 7},   {"z < nan", 5},
      {"5 < name", 5}, {"x > 1e99", 5}, {"name > 3", 6},  {"resid 1 to", 11}, {"5", 2}};
  for (const auto& [text, column] : faults) {
    CAPTURE(text);
    CHECK_THROWS_WITH(parse_selection(text), says("column " + std::to_string(column) + ":"));
  }
}

TEST_CASE("nesting has a limit, and length has none", "[selection]") {
  CHECK(selected(repeated("(", 100) + "protein" + repeated(")", 100)) == Atoms{0});
  CHECK_THROWS_WITH(parse_selection(repeated("(", 100'000)), says("at most 100 deep"));
  CHECK_THROWS_AS(parse_selection(repeated("not ", 100'000) + "all"), UsageError);
  CHECK(selected(repeated("name CA or ", 20'000) + "name NA") == Atoms{0, 5});
}

TEST_CASE("groups come from an index file", "[selection]") {
  const ScratchFolder folder;
  write_file("a.ndx",
             "[ Protein ]\r\n1\r\n[ Water & ions ]\n 3 4\n\t5 6 ; four\n\n[Protein]\n1\n"
             "[ far ]\n9\n[ twice ]\n1\n[ twice ]\n2");
  const IndexGroups index = read_index_file("a.ndx");
  CHECK(selected("group protein", index) == Atoms{0});
  CHECK(selected("group 'Water & ions' and not water", index) == Atoms{5});
  CHECK_THROWS_WITH(selected("group Lipid", index), says("it has Protein \"Water & ions\""));
  CHECK_THROWS_WITH(selected("group far", index), says("atom 9, but there are 8"));
  CHECK_THROWS_WITH(selected("group twice", index), says("different groups named twice"));
  CHECK_THROWS_WITH(selected("group Protein"), says("--index"));
  for (const char* line : {"0", "1 x", "1.5", "99999999999", "[ open"}) {
    write_file("b.ndx", std::string("[ a ]\n") + line);
    CHECK_THROWS_WITH(read_index_file("b.ndx"), says("b.ndx: line 2"));
  }
}

TEST_CASE("what a topology lacks is named, and so is what it has", "[selection]") {
  CHECK_THROWS_WITH(Selection(parse_selection("name OW"), {.atoms = 3}, {}),
                    says("with --topology"));
  CHECK(describe_choices(parse_selection("type 7 and resid 99"), mixture()) ==
        "; there is name CA HW1 HW2 NA O5' OW \"a *b\" \"and\"; there is type 1 2 3 4 5 10; "
        "there is resid -2 to 10");
}

}  // namespace gofr::test
