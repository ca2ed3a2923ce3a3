// The public C interface.
#include <cmath>
#include <memory>

#include "gofr/gofr.h"
#include "gofr/harness/registry.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {
namespace {

using Handle = std::unique_ptr<gofr_rdf, decltype(&gofr_destroy)>;
using Numbers = std::vector<double>;

constexpr gofr_cell c_box{{{10, 0, 0}, {0, 10, 0}, {0, 0, 10}}};
/// The second atom is 1.5 from the first, across the cell's face. The third is 2.5 and 2.9 from
/// them.
constexpr std::array<double, 9> three_xyz{1, 1, 1, 9.5, 1, 1, 1, 3.5, 1};
constexpr gofr_positions three_atoms{.doubles = three_xyz.data(), .atoms = 3};

Handle made(std::vector<const char*> options, const gofr_topology* topology = nullptr) {
  options.insert(options.end(), {"backend=simd", nullptr});
  gofr_rdf* rdf = nullptr;
  const gofr_status status = gofr_create(4, 4, options.data(), topology, &rdf);
  CHECK((status == GOFR_OK) == (rdf != nullptr));
  return {rdf, gofr_destroy};
}

Numbers column(const Handle& rdf, const char* name, std::size_t index = 0) {
  const double* values = nullptr;
  std::size_t count = 0;
  REQUIRE(gofr_column(rdf.get(), name, index, &values, &count) == GOFR_OK);
  return {values, values + count};
}

}  // namespace

TEST_CASE("C gives frames of either type, with strides and open axes", "[api]") {
  const Handle rdf = made({"structure-factor"});
  REQUIRE(gofr_accumulate(rdf.get(), &three_atoms, nullptr, &c_box, 1) == GOFR_OK);
  CHECK(column(rdf, "counts") == Numbers{0, 2, 4, 0});
  CHECK(column(rdf, "s").size() == column(rdf, "q").size());

  const std::array<float, 12> by_axis{1, 9.5, 1, 1, 1, 1, 1, 1, 1, 4.5, 1, 1};
  const gofr_positions pairs{
      .floats = by_axis.data(), .atoms = 2, .frames = 2, .by_atom = 1, .by_axis = 2};
  std::array cells{c_box, c_box};
  cells[0].open[0] = true;
  REQUIRE(gofr_reset(rdf.get()) == GOFR_OK);
  REQUIRE(gofr_accumulate(rdf.get(), &pairs, nullptr, cells.data(), 2) == GOFR_OK);
  CHECK(column(rdf, "counts") == Numbers{0, 0, 0, 2});
  const char* room = nullptr;
  REQUIRE(gofr_label(rdf.get(), "ideal_gas", 0, &room) == GOFR_OK);
  CHECK(std::string(room) == "slab along x");
  std::size_t frames = 0;
  CHECK(gofr_frames(rdf.get(), &frames) == GOFR_OK);
  CHECK(frames == 2);
  CHECK(gofr_version() == GOFR_VERSION);
}

TEST_CASE("C has species and exclusions", "[api]") {
  const std::array types{1, 2, 2};
  const std::array bond{0, 1};
  const gofr_topology topology{
      .atoms = 3, .types = types.data(), .bonds = 1, .bonded_atoms = bond.data()};
  const Handle rdf =
      made({"types=1=Si,2=O,3=C", "ref=name Si", "sel=name Si", "sel=name O", "exclude=molecule"},
           &topology);
  REQUIRE(gofr_accumulate(rdf.get(), &three_atoms, nullptr, &c_box, 1) == GOFR_OK);
  const char* label = nullptr;
  REQUIRE(gofr_label(rdf.get(), "sel", 1, &label) == GOFR_OK);
  CHECK(std::string(label) == "name O");
  CHECK(column(rdf, "counts", 1) == Numbers{0, 0, 1, 0});
  CHECK(column(rdf, "excluded", 1) == Numbers{0, 1, 0, 0});
  CHECK_THAT(gofr_warning(rdf.get(), 0), says("\"types\" names the type 3"));
  CHECK(gofr_warning(rdf.get(), 1) == nullptr);
}

TEST_CASE("C gets a status and a message for each fault", "[api]") {
  const auto [option, message] =
      GENERATE(table<const char*, const char*>({{"exclude=ring", "\"exclude\" takes residue"},
                                                {"colour=red", "no option \"colour\""},
                                                {"all_images=no", "written as \"all_images\""},
                                                {"cutoff", "written as \"cutoff="},
                                                {"step=2", "\"step\" says how to read files"}}));
  CHECK(made({option}) == nullptr);
  CHECK_THAT(gofr_message(), says(message));
}

TEST_CASE("C has a status for a GPU that is not there", "[api]") {
  if (!all_backends().back().offloads) return;
  const std::string backend = "backend=" + std::string(all_backends().back().name);
  const std::array<const char*, 3> options{backend.c_str(), "devices=999", nullptr};
  gofr_rdf* rdf = nullptr;
  REQUIRE(gofr_create(4, 4, options.data(), nullptr, &rdf) == GOFR_OK);
  CHECK(gofr_accumulate(rdf, &three_atoms, nullptr, &c_box, 1) == GOFR_NO_DEVICE);
  gofr_destroy(rdf);
}

TEST_CASE("C refuses null pointers and bad frames", "[api]") {
  const Handle rdf = made({});
  CHECK(gofr_accumulate(nullptr, &three_atoms, nullptr, &c_box, 1) == GOFR_USAGE_ERROR);
  CHECK(gofr_accumulate(rdf.get(), nullptr, nullptr, &c_box, 1) == GOFR_USAGE_ERROR);
  CHECK(gofr_accumulate(rdf.get(), &three_atoms, nullptr, nullptr, 1) == GOFR_USAGE_ERROR);
  CHECK(gofr_accumulate(rdf.get(), &three_atoms, &three_atoms, &c_box, 1) == GOFR_USAGE_ERROR);
  CHECK(gofr_value(rdf.get(), "kb_limit", 0, nullptr) == GOFR_USAGE_ERROR);
  CHECK(gofr_merge(rdf.get(), nullptr) == GOFR_USAGE_ERROR);
  const gofr_cell flat{};
  CHECK(gofr_accumulate(rdf.get(), &three_atoms, nullptr, &flat, 1) == GOFR_ERROR);
  CHECK_THAT(gofr_message(), says("flat"));
  gofr_rdf* none = rdf.get();
  CHECK(gofr_from_files(nullptr, nullptr, &none) == GOFR_USAGE_ERROR);
  CHECK(none == nullptr);
  CHECK(gofr_load("no such file.json", &none) == GOFR_ERROR);
  CHECK_THAT(gofr_message(), says("no such file.json"));
}

}  // namespace gofr::test
