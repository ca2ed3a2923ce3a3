#include "input/formats/reading.hpp"

#include <algorithm>
#include <sstream>

#include "gofr/core/lists.hpp"
#include "gofr/input/trajectory/joined_trajectory.hpp"

namespace gofr::test {

std::vector<std::string> text_fixtures() {
  return {"brine.gro", "brine.pdb", "brine.extxyz", "XDATCAR", "dimers.lammpstrj", "dimers.xyz"};
}

std::vector<std::string> native_fixtures() {
  std::vector<std::string> names = text_fixtures();
  names.insert(names.end(), {"brine.dcd", "brine.trr", "brine.xtc", "brine.nc", "brine.gsd"});
  return names;
}

std::filesystem::path fixture(const std::string& name) {
  return source_path("tests/fixtures") / name;
}

std::unique_ptr<Trajectory> open_file(const std::filesystem::path& path, std::string_view format) {
  std::unique_ptr<Trajectory> trajectory = open_part(path, format);
  if (const auto& damage = trajectory->traits().damage) throw Error(*damage);
  return trajectory;
}

std::unique_ptr<Trajectory> open_files(std::span<const std::filesystem::path> paths) {
  return join(transformed(paths, [](const auto& path) { return open_file(path); }));
}

std::unique_ptr<Trajectory> open_written(const std::string& name, const std::string& contents) {
  write_file(name, contents);
  return open_file(name);
}

Topology topology_written(const std::string& name, const std::string& contents) {
  write_file(name, contents);
  return read_topology(name);
}

std::vector<ReadFrame> read_all(Trajectory& trajectory) {
  std::vector<ReadFrame> frames;
  for (std::size_t frame = 0; frame < trajectory.size(); ++frame) {
    at_frame(trajectory, frame, [&] {
      const FrameInfo info = trajectory.info(frame);
      frames.push_back({Positions(info.atoms), info.cell});
      trajectory.fetch(frame)(frames.back().positions);
    });
  }
  return frames;
}

double separation(Vec3f a, Vec3f b, const Cell& cell) {
  const Vec3d d = vec_cast<double>(a) - vec_cast<double>(b);
  const Vec3d s = make_lattice(cell).reciprocal * d;
  const Matrix3& m = cell.vectors;
  return length(d - std::round(s.x) * m.a - std::round(s.y) * m.b - std::round(s.z) * m.c);
}

double greatest_shift(const ReadFrame& a, const ReadFrame& b) {
  REQUIRE(a.positions.size() == b.positions.size());
  double greatest = 0;
  for (std::size_t i = 0; i < a.positions.size(); ++i) {
    greatest =
        std::max(greatest, separation(a.positions[i], b.positions[i], a.cell.value_or(cube(1e9))));
  }
  return greatest;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace gofr::test
