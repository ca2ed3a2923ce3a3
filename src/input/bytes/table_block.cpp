#include "gofr/input/bytes/table_block.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstring>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"

namespace gofr {
namespace {

constexpr std::size_t window_size = 64;
constexpr std::size_t vector_size = 16;

/// Each mask has a bit for each byte of a window.
struct Marks {
  std::uint64_t spaces = 0;
  std::uint64_t newlines = 0;
};

/// A column's numbers, each as `digits / power * factor`. So "-12.345" is 0123450000000000, which
/// float64 holds exactly, over 10^13 and times -1. That rounds as `Fields::real` does.
struct Decimals {
  using Digits = std::array<char, vector_size>;

  // Two numbers are worked on at a time, so there is room for one more.
  std::array<Digits, TableBlock::most_rows + 1> digits;
  std::array<double, TableBlock::most_rows + 1> powers;
  std::array<double, TableBlock::most_rows + 1> factors;

  void set(std::size_t row, double value) {
    digits[row] = {};
    digits[row].back() = 1;
    powers[row] = 1;
    factors[row] = value;
  }
};

#ifdef __SSE2__

__m128i load_vector(const char* bytes) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

__m128i equal_to(__m128i bytes, char c) {
  return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

std::uint64_t bits_of(__m128i mask) {
  return static_cast<unsigned>(_mm_movemask_epi8(mask));
}

/// Returns a mask of the first `count` bytes.
__m128i first_bytes(std::size_t count) {
  static constexpr std::array<std::int64_t, 4> ones_and_zeros{-1, -1, 0, 0};
  return load_vector(reinterpret_cast<const char*>(ones_and_zeros.data()) + vector_size - count);
}

Marks mark_window(const char* window) {
  Marks marks;
  for (std::size_t first = 0; first < window_size; first += vector_size) {
    const __m128i bytes = load_vector(window + first);
    const __m128i rare = _mm_or_si128(equal_to(bytes, '\t'), equal_to(bytes, '\r'));
    marks.spaces |= bits_of(_mm_or_si128(equal_to(bytes, ' '), rare)) << first;
    marks.newlines |= bits_of(equal_to(bytes, '\n')) << first;
  }
  return marks;
}

/// Takes up to 15 digits, and perhaps a minus and a point.
bool read_decimal(std::string_view word, std::size_t row, Decimals& column) {
  const int negative = word.front() == '-' ? 1 : 0;
  word.remove_prefix(negative);
  if (word.size() > vector_size) return false;
  const __m128i text = load_vector(word.data());
  const std::size_t point = std::countr_zero(bits_of(equal_to(text, '.')) | 1U << word.size());
  if (point == vector_size || (point == 0 && word.size() < 2)) return false;
  const __m128i raw =
      _mm_and_si128(_mm_xor_si128(text, _mm_set1_epi8('0')), first_bytes(word.size()));
  // The digits before the point move up by one byte, into its place.
  const __m128i moved = first_bytes(point + 1);
  const __m128i digits =
      _mm_or_si128(_mm_and_si128(moved, _mm_slli_si128(raw, 1)), _mm_andnot_si128(moved, raw));
  if (bits_of(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10))) != 0) return false;
  static constexpr std::array signs{1.0, -1.0};
  column.digits[row] = std::bit_cast<Decimals::Digits>(digits);
  column.powers[row] = powers_of_ten[15 - point];
  column.factors[row] = signs[negative];
  return true;
}

/// Neighbouring digits are joined into pairs, those into fours, and those into eights.
void evaluate(const Decimals& column, std::size_t rows, TableBlock::Column& values) {
  const auto fours = [&](std::size_t row) {
    const __m128i digits = load_vector(column.digits[row].data());
    const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
    return _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
  };
  for (std::size_t row = 0; row < rows; row += 2) {
    const __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours(row), fours(row + 1)),
                                          _mm_set1_epi32(1 << 16 | 10'000));
    const __m128d high = _mm_cvtepi32_pd(_mm_shuffle_epi32(eights, _MM_SHUFFLE(0, 0, 2, 0)));
    const __m128d low = _mm_cvtepi32_pd(_mm_shuffle_epi32(eights, _MM_SHUFFLE(0, 0, 3, 1)));
    const __m128d whole = _mm_add_pd(_mm_mul_pd(high, _mm_set1_pd(1e8)), low);
    const __m128d size = _mm_div_pd(whole, _mm_loadu_pd(&column.powers[row]));
    _mm_storeu_pd(&values[row], _mm_mul_pd(size, _mm_loadu_pd(&column.factors[row])));
  }
}

#else

Marks mark_window(const char* /*window*/) {
  return {.newlines = 1};
}

bool read_decimal(std::string_view /*word*/, std::size_t /*row*/, Decimals& /*column*/) {
  return false;
}

void evaluate(const Decimals& /*column*/, std::size_t /*rows*/, TableBlock::Column& /*values*/) {}

#endif

/// Joins up to 8 digits within one word of memory, in the same three steps. Returns a negative
/// number for anything else than digits.
std::int64_t read_natural(std::string_view word) {
  if (word.size() > 8) return to_number<std::int64_t>(word).value_or(-1);
  std::uint64_t digits = 0;
  std::memcpy(&digits, word.data(), sizeof digits);
  digits = (digits ^ 0x3030303030303030) << 8 * (8 - word.size());
  if (((digits | (digits + 0x7676767676767676)) & 0x8080808080808080) != 0) return -1;
  digits = (digits * (10 << 8U | 1) >> 8U) & 0x00ff00ff00ff00ff;
  digits = (digits * (100 << 16U | 1) >> 16U) & 0x0000ffff0000ffff;
  return static_cast<std::int64_t>(digits * (10'000ULL << 32U | 1) >> 32U);
}

}  // namespace

std::size_t TableBlock::take(std::string_view text, std::size_t rows, std::size_t width,
                             bool exact) {
  text_ = text.data();
  width_ = width;
  bytes_ = 0;
  // A line within these bounds is not too long.
  const std::size_t readable = std::min(text.size(), max_line_length);
  const std::uint32_t* const full = edges_.data() + edges_.size() - window_size;
  std::uint32_t* edge = edges_.data();
  std::uint32_t at = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t* const first = edge;
    for (std::uint64_t after_space = 1;; at += window_size) {
      if (at + window_size + vector_size + 1 > readable || edge > full) return row;
      const Marks marks = mark_window(text.data() + at);
      const std::uint64_t blanks = marks.spaces | marks.newlines;
      const std::uint64_t in_line = marks.newlines ^ (marks.newlines - 1);
      for (std::uint64_t changes = (blanks ^ (blanks << 1U | after_space)) & in_line; changes != 0;
           changes &= changes - 1)
        *edge++ = at + std::countr_zero(changes);
      after_space = blanks >> 63U;
      if (marks.newlines == 0) continue;
      at += std::countr_zero(marks.newlines) + 1;
      break;
    }
    const std::size_t fields = (edge - first) / 2;
    if (fields < width || (exact && fields > width)) return row;
    edge = edges_.data() + 2 * width * (row + 1);
    bytes_ = at;
  }
  return rows;
}

bool TableBlock::read_reals(std::size_t column, std::size_t rows, Column& values) const {
  Decimals decimals;
  for (std::size_t row = 0; row < rows; ++row) {
    if (read_decimal(word(row, column), row, decimals)) [[likely]]
      continue;
    const std::optional<double> value = to_real(word(row, column));
    if (!value) return false;
    decimals.set(row, *value);
  }
  decimals.set(rows, 0);
  evaluate(decimals, rows, values);
  return true;
}

bool TableBlock::read_integers(std::size_t column, std::span<std::int64_t> values) const {
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = read_natural(word(row, column));
    if (values[row] < 0) return false;
  }
  return true;
}

}  // namespace gofr
