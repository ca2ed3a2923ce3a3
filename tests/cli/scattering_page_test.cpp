#include "support/pages.hpp"

namespace gofr::test {

TEST_CASE("the page on scattering does what it says", "[cli]") {
  const ScratchFolder folder;
  std::filesystem::copy(source_path("data/glass.lammpstrj"), ".");
  std::filesystem::copy(source_path("data/salt-water"), ".");
  CHECK(run_commands_of("docs/scattering.md") >= 4);
}

}  // namespace gofr::test
