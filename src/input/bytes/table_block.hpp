// Reads many lines of a table at once, with vector instructions.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace gofr {

/// It first finds the fields of all its lines, and then converts them column by column. No branch
/// then depends on a field's length, and the processor can overlap the work on many numbers. It
/// gives just what Fields would, or else gives up.
class TableBlock {
 public:
  static constexpr std::size_t most_rows = 128;
  static constexpr std::size_t window_size = 64;
  using Column = std::array<double, most_rows>;

  /// It needs AVX2. Without that, nothing else may be called.
  [[nodiscard]] static bool is_supported();

  /// Takes up to `rows` lines from the front of `text`, and returns how many. It stops close to the
  /// end of the text, and before a line that has fewer than `width` fields, or with `exact` more.
  std::size_t take(std::string_view text, std::size_t rows, std::size_t width, bool exact);

  /// The length of those lines, with their newlines.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// The 16 bytes from its start on can be read.
  [[nodiscard]] std::string_view word(std::size_t row, std::size_t column) const {
    const std::uint32_t* edge = &edges_[firsts_[row] + 2 * column];
    return {text_ + edge[0], edge[1] - edge[0]};
  }

  /// Converts a column's first fields. Returns false if one is not a finite number.
  [[nodiscard]] bool read_reals(std::size_t column, std::size_t rows, Column& values) const;

  /// Does the same for fields that are plain digits.
  [[nodiscard]] bool read_integers(std::size_t column, std::span<std::int64_t> values) const;

 private:
  const char* text_ = nullptr;
  std::size_t bytes_ = 0;
  /// The offsets at which each field starts and ends, row by row.
  std::array<std::uint32_t, 32 * most_rows> edges_;
  /// Each row's edges start here. The last window may add a row for each of its bytes.
  std::array<std::uint32_t, most_rows + window_size> firsts_{};
};

}  // namespace gofr
