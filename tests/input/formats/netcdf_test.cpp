// NetCDF as its several writers lay it out.
#include "input/formats/reading.hpp"

namespace gofr::test {
namespace {

// In brine.nc: the time, the positions, and the cell's six numbers.
constexpr std::size_t record_size = 4 + 50 * 12 + 6 * 8;

std::string with_count(std::string bytes, char records) {
  bytes[7] = records;
  return bytes;
}

}  // namespace

TEST_CASE("NetCDF's units and scale factors apply to times too, and a restart is a frame",
          "[formats]") {
  const auto trajectory = open_file(fixture("brine-scaled.nc"));
  CHECK(trajectory->info(2).time.value_or(0) == near(0.02));
  CHECK(trajectory->traits().length_factor == 10);
  const auto restart = open_file(fixture("brine.ncrst"));
  REQUIRE(restart->size() == 1);
  CHECK(restart->info(0).time.value_or(0) == near(0.02));
  CHECK(greatest_shift(read_all(*restart)[0], read_all(*open_file(fixture("brine.xtc")))[2]) <
        1e-5);
}

TEST_CASE("NetCDF's unit s is the second, and no plural of a missing unit", "[formats]") {
  const ScratchFolder folder;
  const std::string bytes = read_file(fixture("brine.nc"));
  const auto time_in = [&](std::string unit) {
    unit.resize(std::string_view("picosecond").size());
    return open_written("t.nc", replaced(bytes, "picosecond", unit))->info(2).time.value_or(0);
  };
  CHECK(time_in("ps") == 0.02F);
  CHECK(time_in("s") == 1e12 * 0.02F);
  CHECK(time_in("seconds") == time_in("s"));
}

TEST_CASE("LAMMPS's NetCDF gives what its dump does", "[formats]") {
  const std::string name = GENERATE("melt.nc", "melt-scaled.nc");
  const auto trajectory = open_file(fixture(name));
  const std::vector<ReadFrame> expected = read_all(*open_file(fixture("melt.dump")));
  const std::vector<ReadFrame> found = read_all(*trajectory);
  REQUIRE(found.size() == 3);
  for (std::size_t k = 0; k < 3; ++k) {
    CHECK(greatest_shift(expected[k], found[k]) < 2e-5);
    const Matrix3 ours = found[k].cell.value_or(Cell{}).vectors;
    CHECK(length(ours.c - expected[k].cell.value_or(Cell{}).vectors.c) < 1e-6);
  }
  CHECK(trajectory->traits().length_unit == "σ");
  CHECK_FALSE(trajectory->info(1).time);
}

TEST_CASE("LAMMPS's columns in NetCDF are a topology, in the order of the ids", "[formats]") {
  const Topology found = read_topology(fixture("melt.nc"));
  const Topology expected = read_topology(fixture("melt.dump"));
  CHECK(found.types == expected.types);
  CHECK(found.masses == expected.masses);
  CHECK(found.molecules == expected.molecules);
  Positions positions(found.atoms);
  CHECK_FALSE(open_file(fixture("melt.nc"))->fetch_labelled(2)(positions));
}

TEST_CASE("ASE's types in NetCDF are elements", "[formats]") {
  CHECK(read_topology(fixture("brine-ase.nc")).elements ==
        read_topology(fixture("brine.tpr")).elements);
}

TEST_CASE("a NetCDF file that was not closed gives the frames that can be trusted", "[formats]") {
  const ScratchFolder folder;
  std::string bytes = read_file(fixture("brine.nc"));
  CHECK(open_written("t.nc", with_count(bytes, 0))->size() == 3);
  const auto behind = open_written("t.nc", with_count(bytes, 2));
  CHECK(behind->size() == 2);
  CHECK_THAT(joined(behind->warnings()), says("frame 2: the file goes on"));
  CHECK_THAT(joined(open_written("t.nc", with_count(bytes, 4))->warnings()), says("frame 3"));

  const std::string unwritten("\x7c\xf0\0\0", 4);
  const std::size_t last = bytes.size() - 6 * 8 - 4;
  const auto unfinished = open_written("t.nc", std::string(bytes).replace(last, 4, unwritten));
  CHECK(unfinished->size() == 2);
  CHECK_THAT(joined(unfinished->warnings()), says("ends inside this frame"));
  CHECK_THROWS_WITH(
      read_all(*open_written("t.nc", bytes.replace(last - record_size, 4, unwritten))),
      says("frame 1") && says("never written"));
}

TEST_CASE("a NetCDF header that cannot be right is refused", "[formats]") {
  const ScratchFolder folder;
  std::string bytes = read_file(fixture("brine.nc"));
  CHECK_THROWS_WITH(open_written("t.nc", bytes.substr(0, 300)), says("cut short"));
  CHECK_THROWS_WITH(open_written("t.nc", replaced(bytes, "coordinates", "temperature")),
                    says("no Amber trajectory"));
  CHECK_THROWS_WITH(open_written("t.nc", bytes.replace(bytes.find("atom") + 4, 1, "\x17")),
                    says("header is damaged"));
}

}  // namespace gofr::test
