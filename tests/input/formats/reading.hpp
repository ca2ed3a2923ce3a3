// What the readers' tests share: fixtures, whole frames, and edits of a file's text.
#pragma once

#include <string_view>

#include "gofr/input/formats/formats.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gofr::test {

struct ReadFrame {
  Positions positions;
  std::optional<Cell> cell;

  bool operator==(const ReadFrame&) const = default;
};

/// The fixtures of three frames, in every format that gofr reads by itself.
std::vector<std::string> text_fixtures();
std::vector<std::string> native_fixtures();

std::filesystem::path fixture(const std::string& name);

/// These throw Error for a file with damage.
std::unique_ptr<Trajectory> open_file(const std::filesystem::path& path,
                                      std::string_view format = {});
std::unique_ptr<Trajectory> open_files(std::span<const std::filesystem::path> paths);

/// These write `contents` to `name` in the working folder first.
std::unique_ptr<Trajectory> open_written(const std::string& name, const std::string& contents);
Topology topology_written(const std::string& name, const std::string& contents);

std::vector<ReadFrame> read_all(Trajectory& trajectory);

/// Between nearest images.
double separation(Vec3f a, Vec3f b, const Cell& cell);

/// The greatest separation of an atom in `a` from the same atom in `b`, in the cell of `a`.
double greatest_shift(const ReadFrame& a, const ReadFrame& b);

std::string replaced(std::string text, std::string_view from, std::string_view to);

std::vector<std::string> lines_of(const std::string& text);
std::string joined(const std::vector<std::string>& lines);

}  // namespace gofr::test
