// Splits text into lines, from memory or from a file of any length.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/file_text.hpp"

namespace gofr {

inline constexpr std::size_t max_line_length = 1U << 20U;

/// The text ended where more was due.
class CutShort : public Error {
 public:
  CutShort() : Error("the file ends too early; it was cut, or is still being written") {}
};

/// Throws Error, with the remedy, if the start of a file shows UTF-16 or lines that end in CR.
void check_encoding(std::string_view text);

/// The start of a line: the bytes and the lines before it.
struct Place {
  std::uint64_t offset = 0;
  std::uint64_t lines = 0;
};

/// Lines end in LF or CRLF, which is not part of them. A UTF-8 byte-order mark is dropped. A line
/// is valid until the next is read.
class Lines {
 public:
  explicit Lines(FileText& source, Place start = {});

  /// `text` begins at `start` of its file.
  explicit Lines(std::string_view text, Place start = {}, std::size_t longest = max_line_length);

  /// Nothing at the end. Throws Error for a line that is too long.
  std::optional<std::string_view> next();

  /// The next line that is not blank.
  std::optional<std::string_view> next_filled();

  /// As `next` and `next_filled`, but they throw CutShort at the end.
  std::string_view require();
  std::string_view require_filled();

  /// Steps over lines, far faster than reading them. Throws CutShort.
  void skip(std::uint64_t count);

  /// The text from the next line on, as far as it is in memory.
  [[nodiscard]] std::string_view ahead() const { return rest_; }

  /// Steps over `count` lines of that text, which have so many bytes with their newlines.
  void pass(std::uint64_t count, std::size_t bytes) {
    number_ += count;
    rest_.remove_prefix(bytes);
  }

  /// Makes the line that was just read the next one again.
  void put_back();

  /// The start of the next line. Its `lines` is thus the number of the one last read.
  [[nodiscard]] Place place() const { return {end_offset_ - rest_.size(), number_}; }

  /// Whether the line last read ended with the text, and so may be cut.
  [[nodiscard]] bool lacks_newline() const { return lacks_newline_; }

  /// Vouches that the line last read is whole.
  void accept_as_whole() { lacks_newline_ = false; }

  /// Returns `action()`, and puts the line's number in front of the message of any Error.
  template <class Action>
  auto naming_line(const Action& action) {
    try {
      return action();
    } catch (const Error& error) {
      throw Error(name_line(error));
    }
  }

  [[nodiscard]] std::string name_line(const Error& error) const;

 private:
  bool refill();
  void drop_byte_order_mark();

  FileText* source_ = nullptr;
  std::string buffer_;
  std::string_view rest_;
  std::string_view rest_before_;
  std::uint64_t end_offset_;
  std::uint64_t number_;
  std::size_t longest_ = max_line_length;
  bool lacks_newline_ = false;
};

}  // namespace gofr
