// Runs the commands that a page of the manual shows.
#pragma once

#include <iomanip>
#include <sstream>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {

/// Each line that starts with "$ gofr" must succeed in the working folder, and print the lines that
/// follow it in its block. Returns how many there are.
inline int run_commands_of(const std::filesystem::path& page) {
  std::istringstream lines(read_file(source_path(page)));
  std::string printed;
  bool is_output = false;
  int count = 0;
  for (std::string line; std::getline(lines, line);) {
    CAPTURE(line, printed);
    is_output = is_output && line != "```";
    std::istringstream stream(line);
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word, '\'');) words.push_back(word);
    if (line.starts_with("$ gofr ")) {
      const Outcome outcome = run_gofr({words.begin() + 2, words.end()});
      printed = outcome.err;
      is_output = true;
      ++count;
      INFO(printed);
      CHECK(outcome.code == 0);
    } else if (is_output) {
      CHECK_THAT(printed, says(line + '\n'));
    }
  }
  return count;
}

}  // namespace gofr::test
