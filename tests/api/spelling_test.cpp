// What a message suggests is code that works, in each language of the library.
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "../../src/api/arguments.hpp"
#include "gofr/gofr.hpp"
#include "gofr/job/option_table.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {
namespace {

/// Returns values that a message could show with the option: each of its choices, or its example.
Texts values_to_suggest(const Option& option) {
  if (option.form.empty()) return {""};
  if (option.numeric || option.form == "T" || option.form.starts_with("T,")) return {"3"};
  Texts values;
  std::istringstream choices(option.form);
  for (std::string choice; std::getline(choices, choice, '|');)
    values.push_back(choice == "bonds:N" ? "bonds:2" : choice);
  return values;
}

}  // namespace

TEST_CASE("what a message suggests to C and Fortran sets the option", "[api]") {
  Job table;
  for (const Option& each : all_options(table)) {
    for (const std::string& value : values_to_suggest(each)) {
      std::string text;
      std::istringstream(api::spell_text(each.name, value)) >> std::quoted(text);
      CAPTURE(text);
      Job spelled, direct;
      api::set_options(spelled, {text});
      find_option(all_options(direct), each.name).set(value.empty() ? Value(true) : Value(value));
      if (!each.get) continue;
      CHECK(find_option(all_options(spelled), each.name).get() ==
            find_option(all_options(direct), each.name).get());
    }
  }
}

TEST_CASE("what a message suggests to C++ compiles", "[api]") {
  const ScratchFolder folder;
  std::string program =
      "#include <gofr/gofr.hpp>\nusing gofr::RDF;\n"
      "void use(RDF::Options& options, double& rmax, int& bins, double A, double B, double C) {\n";
  Job table;
  for (const Option& each : all_options(table)) {
    program += "(void)(" + api::spell_member(each.name, "") + ");\n";
    for (const std::string& value : values_to_suggest(each))
      program += api::spell_member(each.name, value) + ";\n";
  }
  write_file("use.cpp", program + "}\n");
  INFO(program);
  const std::string command = fmt::format("'{}' -std=c++17 -I'{}' -c use.cpp", GOFR_CXX_COMPILER,
                                          source_path("include").string());
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is at work.
  CHECK(std::system(command.c_str()) == 0);
}

TEST_CASE("C++ takes options that have no member as text", "[api]") {
  CHECK(api::spell_member("plane", "xy") == R"(options.plane = "xy")");
  CHECK(api::spell_member("devices", "host") == R"(options.more = {"devices=host"})");
  RDF rdf(4, 4, {.backend = "serial", .more = {"devices=host", "verify", "rmin=2"}});
  CHECK(rdf.edges().front() == 2);
  CHECK_THROWS_WITH(RDF(4, 4, {.more = {"rmin"}}), says(R"(should be written as "rmin=)"));
}

TEST_CASE("a frame of zeros from memory is refused", "[api]") {
  RDF rdf(4, 4);
  std::vector<float> xyz(2 * 3 * 5);
  xyz[0] = 1;
  const auto cell = RDF::Cell::from_lengths(10, 10, 10);
  CHECK_THROWS_WITH(rdf.accumulate({xyz.data(), 5, 2}, {cell}),
                    says("frame 1") && says("at 0 0 0"));
  CHECK(rdf.frames() == 0);
}

}  // namespace gofr::test
