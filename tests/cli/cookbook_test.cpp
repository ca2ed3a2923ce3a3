// Runs each command of the manual's examples, and requires the lines that they show.
#include <iomanip>
#include <optional>
#include <sstream>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {
namespace {

std::vector<std::string> shell_words(const std::string& command) {
  std::vector<std::string> words;
  std::istringstream stream(command);
  for (std::string word; stream >> std::quoted(word, '\'');) words.push_back(word);
  return words;
}

}  // namespace

TEST_CASE("the manual's commands do what it says", "[cli]") {
  const ScratchFolder folder;
  for (const char* sample : {"salt-water", "peptide", "urea", "bilayer", "glass"}) {
    std::filesystem::copy(
        source_path("data") / sample, ".",
        std::filesystem::copy_options::skip_existing | std::filesystem::copy_options::recursive);
  }
  std::istringstream page(
      read_file(source_path("docs") / GENERATE("cookbook.md", "scattering.md")));
  const std::string prompt = "$ gofr ";
  std::optional<Outcome> last;
  int commands = 0;
  for (std::string line; std::getline(page, line);) {
    CAPTURE(line);
    if (line.starts_with(prompt)) {
      last = run_gofr(shell_words(line.substr(prompt.size())));
      INFO(last->err);
      CHECK(last->code == 0);
      ++commands;
    } else if (line == "```") {
      last.reset();
    } else if (last) {
      CHECK_THAT(last->err, says(line + "\n"));
    }
  }
  CHECK(commands >= 3);
}

}  // namespace gofr::test
