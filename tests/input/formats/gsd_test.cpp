// HOOMD-blue's GSD files, as the gsd package writes them.
#include "input/formats/reading.hpp"

namespace gofr::test {

using Words = std::vector<std::string>;

TEST_CASE("a GSD file has types, masses and bonds", "[formats]") {
  const Topology found = read_topology(fixture("brine.gsd"));
  const Topology expected = read_topology(fixture("brine.tpr"));
  CHECK(found.types == expected.names);
  CHECK(found.masses == expected.masses);
  CHECK(found.elements == expected.elements);
  CHECK(found.bonds == expected.bonds);
  const auto trajectory = open_file(fixture("brine.gsd"));
  CHECK_FALSE(trajectory->traits().atoms_may_change);
  CHECK(trajectory->info(2).step == 20);
  CHECK_FALSE(trajectory->info(2).time);
}

TEST_CASE("a GSD frame takes what it lacks from frame 0, and may change its atoms", "[formats]") {
  const auto trajectory = open_file(fixture("discs.gsd"));
  const std::vector<ReadFrame> frames = read_all(*trajectory);
  REQUIRE(frames.size() == 4);
  CHECK(frames[1].positions == Positions{{0, 0, 0}, {2.5F, 0, 0}, {0, 1.5F, 0}});
  CHECK(frames[3].positions == Positions{{0, 0, 0}, {2.5F, 0, 0}});
  CHECK(trajectory->traits().atoms_may_change);
  const auto types = [&](std::size_t frame) {
    Positions positions(frames[frame].positions.size());
    return trajectory->fetch_labelled(frame)(positions).value_or(Topology{}).types;
  };
  CHECK(types(1).empty());
  CHECK(types(2) == Words{"A", "A", "B"});
  CHECK(types(3) == Words{"A", "B"});
}

TEST_CASE("a GSD box may have two dimensions, a body is a molecule, and B is no boron",
          "[formats]") {
  const auto trajectory = open_file(fixture("discs.gsd"));
  CHECK(trajectory->info(3).cell == Cell{{{10, 0, 0}, {2, 8, 0}, {0, 0, 1}}, {true, true, false}});
  const Topology topology = trajectory->topology();
  CHECK(topology.molecules == std::vector{0, 1, 0});
  CHECK(topology.bonds.empty());
  CHECK(topology.elements.empty());
  CHECK(topology.masses == std::vector{1.0, 1.0, 1.0});
}

TEST_CASE("version 1 of GSD pads its names", "[formats]") {
  const ScratchFolder folder;
  std::string bytes = read_file(fixture("brine.gsd"));
  std::string padded;
  for (const char* name = &bytes[bytes.find("configuration/")]; *name != 0;) {
    const std::string word = name;
    padded += word + std::string(64 - word.size(), '\0');
    name += word.size() + 1;
  }
  bytes.replace(bytes.find("configuration/"), padded.size(), padded);
  bytes.replace(44, 4, std::string("\0\0\1\0", 4));
  CHECK(read_all(*open_written("t.gsd", bytes)) == read_all(*open_file(fixture("brine.gsd"))));
}

TEST_CASE("a GSD file that cannot be right is refused", "[formats]") {
  const ScratchFolder folder;
  const auto edited = [](std::size_t at, const std::string& piece) {
    return open_written("t.gsd", read_file(fixture("brine.gsd")).replace(at, piece.size(), piece));
  };
  CHECK_THROWS_WITH(edited(46, "\3"), says("version 3."));
  CHECK_THROWS_WITH(edited(112, "other"), says("schema 'other'"));
  CHECK_THROWS_WITH(edited(12, "\1"), says("before its index"));
  // The first entry's rows, which would hide the later frames.
  CHECK_THROWS_WITH(edited(256 + 12, "\1"), says("frame 0: the GSD index is damaged"));
  const std::size_t count =
      read_file(fixture("brine.gsd")).find(std::string("\x32\0\0\0", 4), 5376);
  CHECK_THROWS_WITH(read_all(*edited(count + 3, "\x17")),
                    says("particles/position has 150 values"));
}

}  // namespace gofr::test
