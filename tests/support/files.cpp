#include "support/files.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

#include "cli.hpp"
#include "gofr/input/formats/charmm/dcd_writer.hpp"

namespace gofr::test {
namespace {

namespace fs = std::filesystem;

const fs::path& source_root() {
  static const fs::path root = fs::exists(GOFR_SOURCE_DIR) ? GOFR_SOURCE_DIR : fs::current_path();
  return root;
}

}  // namespace

fs::path source_path(const fs::path& relative) {
  return source_root() / relative;
}

ScratchFolder::ScratchFolder()
    : previous_(fs::current_path()),
      path_(fs::temp_directory_path() / ("gofr-test-" + std::to_string(std::random_device()()))) {
  source_root();
  fs::create_directory(path_);
  fs::current_path(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
  fs::remove_all(path_, ignored);
}

std::vector<std::string> ScratchFolder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(path_)) found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

void write_file(const fs::path& path, const std::string& contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

void write_dcd(const fs::path& path, const std::vector<Frame>& frames) {
  OutputFile file(path);
  write_dcd_header(file, static_cast<std::int32_t>(frames.front().groups.front().size()),
                   static_cast<std::int32_t>(frames.size()), "test");
  for (const Frame& frame : frames) write_dcd_frame(file, frame.groups.front(), frame.cell);
  file.commit();
}

std::vector<std::vector<double>> parse_table(const std::string& text) {
  std::vector<std::vector<double>> rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::istringstream fields(line);
    std::vector<double>& row = rows.emplace_back();
    // A stream reads no "nan", which stands for a missing value.
    for (std::string field; fields >> field;) {
      char* end = nullptr;
      const double value = std::strtod(field.c_str(), &end);
      if (end == field.c_str()) break;
      row.push_back(value);
    }
  }
  return rows;
}

Outcome run_gofr(const std::vector<std::string>& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  Communicator alone;
  const int code = cli::run(arguments, {out, err}, alone);
  return {code, out.str(), err.str()};
}

}  // namespace gofr::test
