#include "gofr/output/text.hpp"

#include <fmt/format.h>

#include <bit>

#include "gofr/input/bytes/fields.hpp"

namespace gofr {
namespace {

std::string_view first_character(std::string_view text) {
  return text.substr(0, std::max(1, std::countl_one(static_cast<unsigned char>(text[0]))));
}

/// fmt's debug format leaves a character as it is only if it is valid UTF-8 and can be printed.
bool is_printable(std::string_view bytes) {
  if (bytes.size() == 1) return bytes[0] >= ' ' && bytes[0] <= '~';
  return fmt::format("{:?}", bytes) == fmt::format("\"{}\"", bytes);
}

/// Spells each byte of a character that is not kept as `mark` and two hexadecimal digits.
std::string escape_unless(bool (*keeps)(std::string_view), std::string_view mark,
                          std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const std::string_view bytes = first_character(text);
    const bool keep = keeps(bytes);
    line += keep ? bytes : fmt::format("{}{:02x}", mark, static_cast<unsigned char>(text[0]));
    text.remove_prefix(keep ? bytes.size() : 1);
  }
  return line;
}

}  // namespace

std::string printable(std::string_view text) {
  return escape_unless(is_printable, "\\x", text);
}

std::string shortened(std::string_view text, std::size_t most) {
  std::string line = printable(text);
  const std::vector<std::string_view> all = characters(line);
  if (all.size() <= most) return line;
  const auto offset = [&](std::size_t k) -> std::size_t {
    return k < all.size() ? all[k].data() - line.data() : line.size();
  };
  return line.substr(0, offset((most - 1) / 2)) + "…" + line.substr(offset(all.size() - most / 2));
}

std::vector<std::string_view> characters(std::string_view text) {
  std::vector<std::string_view> found;
  for (; !text.empty(); text.remove_prefix(found.back().size()))
    found.push_back(first_character(text));
  return found;
}

std::string with_stray_bytes_marked(std::string_view text) {
  const auto keeps = [](std::string_view bytes) {
    return static_cast<unsigned char>(bytes[0]) < 0x80 ||
           (is_printable(bytes) && bytes != stray_mark);
  };
  return escape_unless(keeps, stray_mark, text);
}

std::string with_stray_bytes_restored(std::string text) {
  for (auto at = text.find(stray_mark); at != std::string::npos;
       at = text.find(stray_mark, at + 1)) {
    if (const auto byte = to_number<unsigned>(text.substr(at + stray_mark.size(), 2), 16))
      text.replace(at, stray_mark.size() + 2, 1, static_cast<char>(*byte));
  }
  return text;
}

}  // namespace gofr
