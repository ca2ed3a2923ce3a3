#include "gofr/input/selection/index_file.hpp"

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"

namespace gofr {
namespace {

void add_line(std::string_view line, IndexGroups& groups) {
  line = trim(line.substr(0, line.find(';')));
  if (line.starts_with('[') && line.ends_with(']')) {
    groups.push_back({std::string(trim(line.substr(1, line.size() - 2)))});
    return;
  }
  for (Fields fields(line); !fields.done();) {
    const std::int32_t number = to_number<std::int32_t>(fields.word()).value_or(0);
    if (number < 1 || groups.empty()) {
      throw Error(
          "an index file holds headings such as [ Water ], each followed by atom numbers from 1");
    }
    groups.back().atoms.push_back(number - 1);
  }
}

}  // namespace

IndexGroups read_index_file(const std::filesystem::path& path) try {
  // Room for a hundred million atom numbers. A larger file is some trajectory, given by mistake.
  constexpr std::uint64_t max_bytes = 1'000'000'000;
  const InputFile file(path);
  if (file.size() > max_bytes) throw Error("is over 1 GB, the limit for an index file");
  const std::string text = file.text(0);
  check_encoding(text);
  IndexGroups groups;
  // A group may be one line of any length.
  Lines lines(text, {}, max_bytes);
  lines.naming_line([&] {
    while (const auto line = lines.next()) add_line(*line, groups);
  });
  if (groups.empty()) throw Error("holds no groups");
  return groups;
} catch (const Error& error) {
  throw Error(path.string() + ": " + error.message());
}

}  // namespace gofr
