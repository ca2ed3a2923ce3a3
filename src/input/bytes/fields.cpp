#include "gofr/input/bytes/fields.hpp"

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

[[noreturn]] void throw_not_a(std::string_view kind, std::string_view word) {
  if (word.empty()) throw Error("a {} is missing", kind);
  const char* hint = "";
  if (contains(word, ",")) {
    hint = "; write decimals with a point, and separate fields with spaces";
  } else if (word.starts_with("**")) {
    hint = "; it overflowed its field when the file was written";
  } else if (std::ranges::any_of(word, [](char c) { return (c & 0x80) != 0; })) {
    hint = "; it has a character that is not ASCII";
  }
  throw Error("{} is not a {}{}", quote(word), kind, hint);
}

}  // namespace

std::string lowered(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

std::string blanked(std::string text, std::string_view marks) {
  std::ranges::replace_if(text, [&](char c) { return marks.find(c) != marks.npos; }, ' ');
  return text;
}

std::string keywords(std::string_view line) {
  std::string result;
  for (Fields fields(line); !fields.done();) {
    if (!result.empty()) result += ' ';
    result += fields.word();
  }
  return lowered(result);
}

std::vector<std::string_view> split(std::string_view line) {
  std::vector<std::string_view> words;
  for (Fields fields(line); !fields.done();) words.push_back(fields.word());
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  for (Fields fields(list); !fields.done();) {
    if (fields.word() == word) return true;
  }
  return false;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 100;
  text = trim(text);
  std::string shown = blanked(std::string(text.substr(0, longest)), "\t");
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

std::optional<double> to_real(std::string_view word) {
  std::optional<double> value = to_number<double>(word);
  if (!value) {
    std::string fortran = lowered(word);
    std::ranges::replace(fortran, 'd', 'e');
    value = to_number<double>(fortran);
  }
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool is_real(std::string_view word) {
  return to_real(word).has_value();
}

std::vector<double> to_reals(std::string_view line) {
  std::vector<double> numbers;
  for (const std::string_view word : split(line)) {
    const std::optional<double> number = to_real(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

double parse_real(std::string_view word) {
  const std::optional<double> value = to_real(word);
  if (!value) throw_not_a(to_number<double>(word) ? "finite number" : "number", word);
  return *value;
}

std::int64_t parse_integer(std::string_view word) {
  if (const std::optional<std::int64_t> value = to_number<std::int64_t>(word)) return *value;
  // Tables that went through NumPy or a spreadsheet have 1.0 for 1.
  const std::optional<double> real = to_real(word);
  if (!real || *real != std::trunc(*real) || std::abs(*real) > 0x1p53) {
    throw_not_a("whole number", word);
  }
  return static_cast<std::int64_t>(*real);
}

void throw_out_of_range(Vec3d position) {
  throw Error("the position ({:g}, {:g}, {:g}) is not finite in float32", position.x, position.y,
              position.z);
}

double Fields::unusual_real() {
  const std::string_view text = word();
  // Fortran's 0.1-100 has an exponent, and so no second point.
  const std::size_t second = text.find('.', std::min(text.find('.'), text.size()) + 1);
  const std::size_t sign = second == std::string_view::npos ? 0 : text.rfind('-', second);
  if (sign == std::string_view::npos || sign <= text.find('.') || !is_digit(text[sign - 1])) {
    return parse_real(text);
  }
  at_ = text.data() + sign;
  return parse_real(text.substr(0, sign));
}

void Fields::throw_too_few() {
  throw Error("the line is blank or has too few fields");
}

double real_in_column(std::string_view line, std::size_t first, std::size_t width) {
  if (line.size() < first + width) {
    throw Error("the line is blank or too short: a number is due in columns {} to {}", first + 1,
                first + width);
  }
  const std::string_view text = line.substr(first, width);
  if (Fields fields(text); !fields.done()) {
    const double value = fields.real();
    if (fields.done()) return value;
  }
  throw Error("columns {} to {} hold {}, not one number; this format has fixed columns", first + 1,
              first + width, quote(text));
}

}  // namespace gofr
