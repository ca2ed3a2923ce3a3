// Words and numbers within a line of text, read the same way in every locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gofr/core/vec3.hpp"

namespace gofr {

constexpr bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool is_letter(char c) {
  return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// A fixed-width field, without its padding. It is empty past the end of the line.
constexpr std::string_view column(std::string_view line, std::size_t first, std::size_t width) {
  return trim(line.substr(std::min(first, line.size()), width));
}

std::string lowered(std::string_view text);

/// Returns the text with a space in place of each of the `marks`.
std::string blanked(std::string text, std::string_view marks);

/// The words of a line in lower case, one space apart: the form in which keywords are compared.
std::string keywords(std::string_view line);

std::vector<std::string_view> split(std::string_view line);

/// Whether `word` is one of the words of `list`, which spaces separate.
bool is_among(std::string_view word, std::string_view list);

/// A file's text for a message: in quotes, shortened, and without control characters.
std::string quote(std::string_view text);

/// The whole of `word` as a number that fits T. "010" is ten.
template <class T, class... Base>
std::optional<T> to_number(std::string_view word, Base... base) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, base...);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return value;
}

/// Takes `1`, `+1.5`, `.5e-3` and Fortran's `1.0D+00`, and nothing that is not finite.
std::optional<double> to_real(std::string_view word);
bool is_real(std::string_view word);

/// Whether it is a real with a decimal point, which no index or label has.
inline bool is_decimal(std::string_view word) {
  return contains(word, ".") && is_real(word);
}

/// Returns the numbers that spaces separate, or none if a word is no number.
std::vector<double> to_reals(std::string_view line);

/// As `to_real` and `to_number`, but they throw Error with the cause.
double parse_real(std::string_view word);
std::int64_t parse_integer(std::string_view word);

[[noreturn]] void throw_out_of_range(Vec3d position);

inline bool fits_float(Vec3d v) {
  return std::abs(v.x) + std::abs(v.y) + std::abs(v.z) < 1e38;
}

/// Rounds to float32. Throws Error if that would not be finite.
inline Vec3f to_position(Vec3d v) {
  if (!fits_float(v)) throw_out_of_range(v);
  return vec_cast<float>(v);
}

/// Up to 15 digits and such a power are both exact in float64, so one division rounds rightly.
inline constexpr std::array<double, 16> powers_of_ten{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

/// Walks through the fields of a line, which spaces or tabs separate.
class Fields {
 public:
  explicit Fields(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {}

  [[nodiscard]] bool done() {
    while (at_ != end_ && is_space(*at_)) ++at_;
    return at_ == end_;
  }

  /// These throw Error if no field is left, or if it is no such number.
  std::string_view word() {
    if (done()) throw_too_few();
    const char* start = at_;
    while (at_ != end_ && !is_space(*at_)) ++at_;
    return {start, at_};
  }

  std::int64_t integer() { return parse_integer(word()); }

  double real() {
    if (done()) throw_too_few();
    const bool negative = *at_ == '-';
    const char* p = at_ + (negative ? 1 : 0);
    std::uint64_t digits = 0;
    const std::size_t whole = take_digits(p, digits);
    const std::size_t decimals = p != end_ && *p == '.' ? take_digits(++p, digits) : 0;
    if (whole == 0 || whole + decimals >= powers_of_ten.size() || (p != end_ && !is_space(*p))) {
      return unusual_real();
    }
    at_ = p;
    const double value =
        static_cast<double>(static_cast<std::int64_t>(digits)) / powers_of_ten[decimals];
    return negative ? -value : value;
  }

  Vec3d vector() { return {real(), real(), real()}; }

 private:
  std::size_t take_digits(const char*& p, std::uint64_t& digits) const {
    const char* start = p;
    for (; p != end_ && is_digit(*p); ++p) digits = 10 * digits + (*p - '0');
    return p - start;
  }

  /// Also takes the first of two numbers that touch, as in -0.25-0.50.
  double unusual_real();

  [[noreturn]] static void throw_too_few();

  const char* at_;
  const char* end_;
};

/// The one number in a fixed-width field. Throws Error if the line stops inside the field.
double real_in_column(std::string_view line, std::size_t first, std::size_t width);

/// A hash of one atom's label, such that a sum of them identifies a frame's atoms.
inline std::uint64_t label_hash(std::uint64_t seed, std::string_view label) {
  for (const char c : label) seed = (seed ^ static_cast<unsigned char>(c)) * 0x9e3779b97f4a7c15 + 1;
  seed = (seed ^ (seed >> 32U)) * 0xbf58476d1ce4e5b9;
  return seed ^ (seed >> 29U);
}

/// The seed for the atom with this id or place.
inline std::uint64_t atom_seed(std::uint64_t id) {
  return label_hash(id * 0x94d049bb133111eb + 1, {});
}

}  // namespace gofr
