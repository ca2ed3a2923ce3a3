#include "gofr/selection/index_file.hpp"

#include <fmt/core.h>

#include <charconv>

#include "gofr/core/error.hpp"
#include "gofr/io/input_file.hpp"

namespace gofr {
namespace {

constexpr std::string_view blanks = " \t\r";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Returns false if the line is neither a heading nor atom numbers under one.
bool add_line(std::string_view line, IndexGroups& groups) {
  line = trimmed(line.substr(0, line.find(';')));
  if (line.starts_with('[') && line.ends_with(']')) {
    groups.push_back({std::string(trimmed(line.substr(1, line.size() - 2)))});
    return true;
  }
  while (!line.empty()) {
    std::int32_t number = 0;
    const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
    if (error != std::errc{} || number < 1 || groups.empty()) return false;
    groups.back().atoms.push_back(number - 1);
    line = trimmed(line.substr(end - line.data()));
  }
  return true;
}

IndexGroups parse_index(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  IndexGroups groups;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!add_line(line, groups)) {
      throw Error(fmt::format(
          "line {}: an index file holds headings such as [ Water ], each followed by atom "
          "numbers from 1",
          number));
    }
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  if (groups.empty()) throw Error("holds no groups");
  return groups;
}

}  // namespace

IndexGroups read_index_file(const std::filesystem::path& path) try {
  // Room for a hundred million atom numbers. A larger file is some trajectory, given by mistake.
  constexpr std::uint64_t max_bytes = 1'000'000'000;
  const InputFile file(path);
  if (file.size() > max_bytes) throw Error("is over 1 GB, the limit for an index file");
  std::string text(file.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(text)));
  return parse_index(text);
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace gofr
