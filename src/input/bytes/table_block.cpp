#include "gofr/input/bytes/table_block.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#define GOFR_AVX2 [[gnu::target("avx2,bmi,bmi2,popcnt")]]
#else
#define GOFR_AVX2
#endif

#include <bit>
#include <cstring>
#include <utility>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"

namespace gofr {
namespace {

constexpr std::size_t vector_size = 16;

/// Each mask has a bit for each byte of a window.
struct Marks {
  /// Newlines are among these.
  std::uint64_t blanks = 0;
  std::uint64_t newlines = 0;
};

/// A column's numbers, each as `digits / power * factor`. So "-12.345" is 0123450000000000, which
/// float64 holds exactly, over 10^13 and times -1. That rounds as `Fields::real` does.
struct Decimals {
  using Digits = std::array<char, vector_size>;

  // Four numbers are worked on at a time, so there is room for three more.
  static constexpr std::size_t spare = 3;
  std::array<Digits, TableBlock::most_rows + spare> digits;
  std::array<double, TableBlock::most_rows + spare> powers;
  std::array<double, TableBlock::most_rows + spare> factors;

  void set(std::size_t row, double value) {
    digits[row] = {};
    digits[row].back() = 1;
    powers[row] = 1;
    factors[row] = value;
  }
};

#ifdef __x86_64__

/// By a word's length and its point's place, these are the bytes of the word that make its digits.
/// Those before the point move up by one, into its place. A negative byte stands for a zero.
constexpr auto digit_places = [] {
  std::array<std::array<Decimals::Digits, vector_size>, vector_size + 1> places{};
  for (std::size_t size = 0; size <= vector_size; ++size) {
    for (std::size_t point = 0; point < vector_size; ++point) {
      for (std::size_t i = 0; i < vector_size; ++i)
        places[size][point][i] = static_cast<char>(i <= point ? i - 1 : i < size ? i : -1);
    }
  }
  return places;
}();

GOFR_AVX2 __m128i load_vector(const char* bytes) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

GOFR_AVX2 __m256i load_two_vectors(const char* bytes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}

GOFR_AVX2 std::uint64_t equal_bits(__m256i a, __m256i b) {
  return static_cast<unsigned>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)));
}

GOFR_AVX2 Marks mark_window(const char* window) {
  // Each blank stands at the place that its low four bits name.
  const __m256i blanks = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0));
  Marks marks;
  for (std::size_t first = 0; first < TableBlock::window_size; first += 2 * vector_size) {
    const __m256i bytes = load_two_vectors(window + first);
    marks.blanks |= equal_bits(bytes, _mm256_shuffle_epi8(blanks, bytes)) << first;
    marks.newlines |= equal_bits(bytes, _mm256_set1_epi8('\n')) << first;
  }
  return marks;
}

/// Takes up to 15 digits, and perhaps a minus and a point.
GOFR_AVX2 bool read_decimal(std::string_view word, std::size_t row, Decimals& column) {
  const int negative = word.front() == '-' ? 1 : 0;
  word.remove_prefix(negative);
  if (word.size() > vector_size) return false;
  const __m128i text = load_vector(word.data());
  const unsigned points = _mm_movemask_epi8(_mm_cmpeq_epi8(text, _mm_set1_epi8('.')));
  const std::size_t point = std::countr_zero(points | 1U << word.size());
  if (point == vector_size || (point == 0 && word.size() < 2)) return false;
  const __m128i digits = _mm_shuffle_epi8(_mm_xor_si128(text, _mm_set1_epi8('0')),
                                          load_vector(digit_places[word.size()][point].data()));
  if (_mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10))) != 0) return false;
  static constexpr std::array signs{1.0, -1.0};
  column.digits[row] = std::bit_cast<Decimals::Digits>(digits);
  column.powers[row] = powers_of_ten[15 - point];
  column.factors[row] = signs[negative];
  return true;
}

/// Joins the neighbouring digits of two numbers into pairs, and those into fours.
GOFR_AVX2 __m256i fours(const Decimals::Digits& first) {
  const __m256i pairs =
      _mm256_maddubs_epi16(load_two_vectors(first.data()), _mm256_set1_epi16(1 << 8 | 10));
  return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

GOFR_AVX2 void evaluate(const Decimals& column, std::size_t rows, TableBlock::Column& values) {
  for (std::size_t row = 0; row < rows; row += 4) {
    const __m256i mixed = _mm256_madd_epi16(
        _mm256_packs_epi32(fours(column.digits[row]), fours(column.digits[row + 2])),
        _mm256_set1_epi32(1 << 16 | 10'000));
    // The first eight digits of each number go to one half, and the last eight to the other.
    const __m256i eights =
        _mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 2, 6, 1, 5, 3, 7));
    const __m256d high = _mm256_cvtepi32_pd(_mm256_castsi256_si128(eights));
    const __m256d low = _mm256_cvtepi32_pd(_mm256_extracti128_si256(eights, 1));
    const __m256d size = (high * 1e8 + low) / _mm256_loadu_pd(&column.powers[row]);
    _mm256_storeu_pd(&values[row], size * _mm256_loadu_pd(&column.factors[row]));
  }
}

#else

Marks mark_window(const char* /*window*/) {
  return {};
}

bool read_decimal(std::string_view /*word*/, std::size_t /*row*/, Decimals& /*column*/) {
  return false;
}

void evaluate(const Decimals& /*column*/, std::size_t /*rows*/, TableBlock::Column& /*values*/) {}

#endif

/// Writes a value for each set bit, and returns how many there are. `value` gets the bits from that
/// one on. A whole `Group` is written at a time, so that the loop's length is easy to predict.
template <int Group>
GOFR_AVX2 int list_bits(std::uint64_t bits, std::uint32_t* to, const auto& value) {
  const int count = std::popcount(bits);
  for (int k = 0; k < count; k += Group) {
    for (int j = 0; j < Group; ++j, bits &= bits - 1) to[k + j] = value(bits);
  }
  return count;
}

/// Joins up to 8 digits within one word of memory, in the same three steps. Returns a negative
/// number for anything else than digits.
GOFR_AVX2 std::int64_t read_natural(std::string_view word) {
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

bool TableBlock::is_supported() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

GOFR_AVX2 std::size_t TableBlock::take(std::string_view text, std::size_t rows, std::size_t width,
                                       bool exact) {
  text_ = text.data();
  // A line within these bounds is not too long.
  const std::size_t readable = std::min(text.size(), max_line_length);
  std::size_t edges = 0;
  std::size_t lines = 0;
  std::uint64_t after_blank = 1;
  for (std::uint32_t at = 0; lines < rows && at + window_size + vector_size + 1 <= readable &&
                             edges + window_size <= edges_.size();
       at += window_size) {
    const auto [blanks, newlines] = mark_window(text.data() + at);
    const std::uint64_t changes =
        blanks ^ (blanks << 1U | std::exchange(after_blank, blanks >> 63U));
    lines += list_bits<4>(newlines, &firsts_[lines + 1], [&](std::uint64_t rest) {
      return edges + std::popcount(changes & (rest ^ (rest - 1)));
    });
    edges += list_bits<8>(changes, &edges_[edges],
                          [&](std::uint64_t rest) { return at + std::countr_zero(rest); });
  }
  std::size_t row = 0;
  for (; row < std::min(rows, lines); ++row) {
    const std::size_t fields = (firsts_[row + 1] - firsts_[row]) / 2;
    if (fields < width || (exact && fields > width)) break;
  }
  bytes_ = row > 0 ? text.find('\n', edges_[firsts_[row] - 1]) + 1 : 0;
  return row;
}

GOFR_AVX2 bool TableBlock::read_reals(std::size_t column, std::size_t rows, Column& values) const {
  Decimals decimals;
  // The odd ones wait, since a call in this loop would take its registers.
  std::array<std::uint8_t, most_rows> odd;
  std::size_t odd_count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (!read_decimal(word(row, column), row, decimals)) [[unlikely]]
      odd[odd_count++] = row;
  }
  for (const std::size_t row : std::span(odd).first(odd_count)) {
    const std::optional<double> value = to_real(word(row, column));
    if (!value) return false;
    decimals.set(row, *value);
  }
  for (std::size_t k = 0; k < Decimals::spare; ++k) decimals.set(rows + k, 0);
  evaluate(decimals, rows, values);
  return true;
}

GOFR_AVX2 bool TableBlock::read_integers(std::size_t column, std::span<std::int64_t> values) const {
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = read_natural(word(row, column));
    if (values[row] < 0) return false;
  }
  return true;
}

}  // namespace gofr
