#include "gofr/input/formats/cut_number.hpp"

#include <algorithm>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"

namespace gofr {
namespace {

constexpr std::size_t fewest_lines_of_a_program = 16;

/// Counts the characters after the decimal point, and so those of an exponent too.
std::size_t decimals_of(std::string_view number) {
  return number.size() - std::min(number.find('.'), number.size() - 1) - 1;
}

}  // namespace

bool is_last_number_cut(std::string_view text, bool may_be_typed) {
  const std::size_t start = text.rfind('\n') + 1;
  const std::vector<std::string_view> last = split(text.substr(start));
  if (last.empty() || !text.ends_with(last.back()) || !to_real(last.back())) return false;
  std::vector<std::size_t> decimals;
  Lines lines(text.substr(0, start));
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::vector<std::string_view> words = split(*line);
    // A header may have as many words, but they are not numbers in the same places.
    if (std::ranges::equal(words, last, {}, is_real, is_real))
      decimals.push_back(decimals_of(words.back()));
  }
  if (decimals.empty()) return false;
  const auto [fewest, most] = std::ranges::minmax(decimals);
  return decimals_of(last.back()) < fewest &&
         (!may_be_typed || (fewest == most && decimals.size() >= fewest_lines_of_a_program));
}

}  // namespace gofr
