// Each dialect of DCD, from bytes that this file lays out by itself.
#include <algorithm>
#include <bit>

#include "input/formats/reading.hpp"

namespace gofr::test {
namespace {

using CellRecord = std::array<double, 6>;

struct Dialect {
  std::size_t marker_size = 4;
  std::endian order = std::endian::little;
  std::int32_t version = 24;
  std::optional<CellRecord> cell = CellRecord{10, 0, 11, 0, 0, 12};
  bool fourth_dimension = false;
  bool charges = false;
  bool first_atom_fixed = false;
  std::int32_t claimed_frames = 3;
  std::uint32_t claimed_atoms = 3;
  std::string magic = "CORD";
  std::string title = "* A title";
  /// Lines that the markers around the titles leave out.
  int hidden_titles = 0;
  std::int32_t first_step = 0;
  std::int32_t interval = 0;
  double delta = 0;
};

constexpr int frame_count = 3;

Vec3f position(const Dialect& dialect, int frame, int atom) {
  const int moved = dialect.first_atom_fixed && atom == 0 ? 0 : frame;
  return vec_cast<float>(Vec3i{atom, 10 + moved, -atom - 100 * moved});
}

std::string dcd_bytes(const Dialect& dialect) {
  const auto bytes = [&](auto value) {
    auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
    if (dialect.order != std::endian::native) std::ranges::reverse(raw);
    return std::string(raw.begin(), raw.end());
  };
  const auto record = [&](const std::string& body) {
    const std::string marker = dialect.marker_size == 4
                                   ? bytes(static_cast<std::uint32_t>(body.size()))
                                   : bytes(static_cast<std::uint64_t>(body.size()));
    return marker + body + marker;
  };
  const auto numbers = [&](const auto& values) {
    std::string body;
    for (const auto value : values) body += bytes(value);
    return body;
  };

  std::array<std::int32_t, 20> control{dialect.claimed_frames, dialect.first_step,
                                       dialect.interval};
  control[8] = dialect.first_atom_fixed ? 1 : 0;
  control[10] = dialect.cell ? 1 : 0;
  control[11] = dialect.fourth_dimension ? 1 : 0;
  control[12] = dialect.charges ? 1 : 0;
  control[19] = dialect.version;
  std::string controls = numbers(control);
  const std::string delta =
      dialect.version == 0 ? bytes(dialect.delta) : bytes(static_cast<float>(dialect.delta));
  controls.replace(36, delta.size(), delta);
  std::string titles = record(bytes(2 + dialect.hidden_titles) + dialect.title +
                              std::string(160 - dialect.title.size(), ' '));
  titles.insert(100, 80 * dialect.hidden_titles, ' ');
  std::string file =
      record(dialect.magic + controls) + titles + record(bytes(dialect.claimed_atoms));
  if (dialect.first_atom_fixed) file += record(numbers(std::array{2, 3}));
  for (int frame = 0; frame < frame_count; ++frame) {
    if (dialect.cell) file += record(numbers(*dialect.cell));
    std::vector<float> column;
    for (const auto axis : {&Vec3f::x, &Vec3f::y, &Vec3f::z}) {
      column.clear();
      for (int atom = dialect.first_atom_fixed && frame > 0 ? 1 : 0; atom < 3; ++atom) {
        column.push_back(position(dialect, frame, atom).*axis);
      }
      file += record(numbers(column));
    }
    if (dialect.fourth_dimension) file += record(numbers(column));
    if (dialect.charges) file += record(numbers(column));
  }
  return file;
}

std::unique_ptr<Trajectory> open(const std::string& bytes) {
  write_file("t.dcd", bytes);
  return open_file("t.dcd");
}

Cell cell_of(const CellRecord& record, std::int32_t version = 24) {
  return open(dcd_bytes({.version = version, .cell = record}))->info(1).cell.value_or(Cell{});
}

}  // namespace

TEST_CASE("every layout of DCD gives the same frames", "[formats]") {
  const ScratchFolder folder;
  Dialect dialect = GENERATE(Dialect{}, Dialect{.cell = std::nullopt},
                             Dialect{.version = 0, .cell = std::nullopt, .delta = 0.1},
                             Dialect{.hidden_titles = 1}, Dialect{.fourth_dimension = true},
                             Dialect{.charges = true}, Dialect{.first_atom_fixed = true},
                             Dialect{.claimed_frames = 0}, Dialect{.claimed_frames = 1'000'000});
  dialect.marker_size = GENERATE(4, 8);
  dialect.order = GENERATE(std::endian::little, std::endian::big);
  const auto trajectory = open(dcd_bytes(dialect));
  REQUIRE(trajectory->size() == frame_count);
  CHECK(trajectory->warnings().empty());
  for (int frame = 0; frame < frame_count; ++frame) {
    const FrameInfo info = trajectory->info(frame);
    CHECK(info.cell ==
          (dialect.cell ? std::optional(Cell::orthorhombic(10, 11, 12)) : std::nullopt));
    REQUIRE(info.atoms == 3);
    Positions positions(3);
    trajectory->fetch(frame)(positions);
    for (int atom = 0; atom < 3; ++atom) CHECK(positions[atom] == position(dialect, frame, atom));
  }
}

TEST_CASE("a DCD's times follow from its first step, its interval and its time step", "[formats]") {
  const ScratchFolder folder;
  // NAMD's 2 fs.
  const auto trajectory = open(dcd_bytes({.order = GENERATE(std::endian::little, std::endian::big),
                                          .version = GENERATE(0, 24),
                                          .cell = std::nullopt,
                                          .first_step = 50'000'000,
                                          .interval = 500,
                                          .delta = 0.04090965911746025}));
  CHECK(trajectory->info(0).time.value_or(0) == near(100'000, 1e-14));
  CHECK(trajectory->info(2).time.value_or(0) == near(100'002, 1e-14));
}

TEST_CASE("a DCD whose time step is a placeholder or in another unit has no times", "[formats]") {
  const ScratchFolder folder;
  const Dialect dialect =
      GENERATE(Dialect{.interval = 1, .delta = 0}, Dialect{.interval = 0, .delta = 0.04},
               Dialect{.interval = 1, .delta = 1}, Dialect{.interval = 1, .delta = 20.45483},
               Dialect{.title = "Written by LAMMPS", .interval = 250, .delta = 2},
               Dialect{.title = "Cpptraj Generated dcd file.", .interval = 1, .delta = 0.0204548});
  CHECK_FALSE(open(dcd_bytes(dialect))->info(1).time);
}

TEST_CASE("a DCD cell may be in degrees, in cosines or a shape matrix", "[formats]") {
  const ScratchFolder folder;
  const Cell degrees = cell_of({85.440, 71.696, 89.443, 70.806, 65.245, 85.440});
  const Cell cosines = cell_of({85.440, 0.314054, 89.443, 0.328767, 0.418739, 85.440});
  const Cell matrix = cell_of({83.4675, 12.7255, 86.6989, 13.0855, 17.9278, 82.5067}, 46);
  for (const Cell& cell : {degrees, cosines, matrix}) {
    CHECK(cell.volume() == near(548'000, 1e-4));
    CHECK(cell.angles().x == near(65.245, 1e-5));
    CHECK(cell.angles().z == near(71.696, 1e-5));
  }
  CHECK(matrix.vectors == Matrix3{{83.4675, 12.7255, 13.0855},
                                  {12.7255, 86.6989, 17.9278},
                                  {13.0855, 17.9278, 82.5067}});
}

TEST_CASE("the version tells small shears from cosines, and nothing else", "[formats]") {
  const ScratchFolder folder;
  CHECK(cell_of({10, 0.5, 10, 0, 0, 10}, 24).angles().z == near(60));
  CHECK(cell_of({10, 0.5, 10, 0, 0, 10}, 36).vectors.a == Vec3d{10, 0.5, 0});
  CHECK(cell_of({200, 90, 200, 90, 90, 200}, 36) == cube(200));
  CHECK(cell_of({30, 60, 30, 60, 60, 30}, 36).angles().x == near(60));
  CHECK(cell_of({29, -6, 29, -6, -6, 29}, 24).vectors.a == Vec3d{29, -6, -6});
}

TEST_CASE("six numbers that fit no dialect are refused, not taken for a matrix", "[formats]") {
  const ScratchFolder folder;
  const CellRecord record =
      GENERATE(CellRecord{30, 0, 30, 90, 90, 30}, CellRecord{30, -90, 30, 90, 90, 30},
               CellRecord{30, 900, 30, 90, 90, 30}, CellRecord{-30, 90, 30, 90, 90, 30},
               CellRecord{200, 0, 200, 90, 90, 200});
  CHECK_THROWS_WITH(cell_of(record).check(), says("not usable"));
}

TEST_CASE("CP2K's skewed cells come with a caveat", "[formats]") {
  const ScratchFolder folder;
  const std::string title = "REMARK FILETYPE CORD DCD GENERATED BY CP2K";
  const CellRecord skewed{10, 60, 10, 60, 60, 10};
  CHECK_THAT(open(dcd_bytes({.cell = skewed, .title = title}))->caveats().at(0).text,
             says("t.dcd: CP2K") && says("orientation"));
  CHECK(open(dcd_bytes({.title = title}))->caveats().empty());
  CHECK(open(dcd_bytes({.cell = skewed}))->caveats().empty());
}

TEST_CASE("a damaged last cell of CP2K's spoils only its own frame", "[formats]") {
  const ScratchFolder folder;
  std::string bytes = dcd_bytes({.title = "REMARK FILETYPE CORD DCD GENERATED BY CP2K"});
  const std::size_t frame_size = 56 + 3 * 20;
  bytes[bytes.size() - frame_size] = 1;
  const auto trajectory = open(bytes);
  CHECK(trajectory->caveats().empty());
  CHECK(trajectory->info(1).cell == Cell::orthorhombic(10, 11, 12));
  CHECK_THROWS_WITH(trajectory->info(2), says("damaged"));
}

TEST_CASE("a placeholder is no cell", "[formats]") {
  const ScratchFolder folder;
  const CellRecord record = GENERATE(CellRecord{}, CellRecord{1, 90, 1, 90, 90, 1});
  CHECK_FALSE(open(dcd_bytes({.cell = record}))->info(0).cell);
}

TEST_CASE("a DCD cut anywhere gives its whole frames, or an error", "[formats]") {
  const ScratchFolder folder;
  const std::string whole = dcd_bytes({});
  const std::size_t frame_size = 56 + 3 * 20;
  const std::size_t header_size = whole.size() - frame_count * frame_size;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CAPTURE(size);
    if (size < header_size + frame_size) {
      REQUIRE_THROWS_WITH(open(whole.substr(0, size)), says("t.dcd"));
      continue;
    }
    const auto trajectory = open(whole.substr(0, size));
    REQUIRE(trajectory->size() == (size - header_size) / frame_size);
    REQUIRE(trajectory->warnings().empty() == ((size - header_size) % frame_size == 0));
  }
}

TEST_CASE("a DCD header that cannot be right is refused", "[formats]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(open(dcd_bytes({.claimed_atoms = 1U << 31U})), says("2147483648 atoms"));
  CHECK_THROWS_WITH(open(dcd_bytes({.claimed_atoms = 400'000'000})), says("no whole frame"));
  CHECK_THROWS_WITH(open(dcd_bytes({.first_atom_fixed = true, .claimed_atoms = 400'000'000})),
                    says("damaged"));
  CHECK_THROWS_WITH(open(dcd_bytes({.magic = "VELD"})), says("velocities"));
}

}  // namespace gofr::test
