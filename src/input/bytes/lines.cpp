#include "gofr/input/bytes/lines.hpp"

#include <algorithm>
#include <cstring>

#include "gofr/input/bytes/fields.hpp"

namespace gofr {
namespace {

constexpr std::size_t read_size = 1U << 16U;

// Short enough for a count in one byte, which vectorises best.
constexpr std::size_t block_size = 128;

std::uint8_t newlines_in_block(std::string_view block) {
  std::uint8_t count = 0;
  for (std::size_t i = 0; i < block_size; ++i) count += block[i] == '\n' ? 1 : 0;
  return count;
}

std::string_view required(std::optional<std::string_view> line) {
  if (!line) throw CutShort();
  return *line;
}

}  // namespace

void check_encoding(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error("is UTF-16 text; save it as UTF-8");
  }
  const auto has = [&](char c) { return text.find(c) != std::string_view::npos; };
  if (has('\r') && !has('\n') && !has('\0')) {
    throw Error("has lines that end in CR alone; save it with LF or CRLF line ends");
  }
}

Lines::Lines(FileText& source, Place start)
    : source_(&source), end_offset_(start.offset), number_(start.lines) {
  refill();
  drop_byte_order_mark();
}

Lines::Lines(std::string_view text, Place start, std::size_t longest)
    : rest_(text),
      end_offset_(start.offset + text.size()),
      number_(start.lines),
      longest_(longest) {
  drop_byte_order_mark();
}

std::optional<std::string_view> Lines::next() {
  std::size_t length = rest_.find('\n');
  while (length == std::string_view::npos && rest_.size() <= longest_ && refill()) {
    length = rest_.find('\n');
  }
  if (rest_.empty()) return std::nullopt;
  ++number_;
  std::string_view line = rest_.substr(0, length);
  if (line.size() > longest_) {
    throw Error("the line is longer than the limit of {} bytes", longest_);
  }
  lacks_newline_ = length == std::string_view::npos;
  rest_before_ = rest_;
  rest_.remove_prefix(line.size() + (lacks_newline_ ? 0 : 1));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::optional<std::string_view> Lines::next_filled() {
  std::optional<std::string_view> line = next();
  while (line && trim(*line).empty()) line = next();
  return line;
}

std::string_view Lines::require() {
  return required(next());
}

std::string_view Lines::require_filled() {
  return required(next_filled());
}

void Lines::skip(std::uint64_t count) {
  for (; count > 0; --count) {
    // Whole blocks go by until one might hold the last newline; `next` then finishes the line.
    while (rest_.size() > block_size) {
      const std::uint8_t found = newlines_in_block(rest_);
      if (found >= count) break;
      count -= found;
      number_ += found;
      rest_.remove_prefix(block_size);
    }
    require();
  }
}

void Lines::put_back() {
  rest_ = rest_before_;
  --number_;
  lacks_newline_ = false;
}

std::string Lines::name_line(const Error& error) const {
  return fmt::format("line {}: {}", std::max<std::uint64_t>(number_, 1), error.what());
}

bool Lines::refill() {
  if (source_ == nullptr) return false;
  const std::size_t kept = rest_.size();
  if (kept > 0) std::memmove(buffer_.data(), rest_.data(), kept);
  if (buffer_.size() < kept + read_size) buffer_.resize(kept + read_size);
  const std::size_t got = source_->read(end_offset_, std::span(buffer_).subspan(kept));
  rest_ = std::string_view(buffer_).substr(0, kept + got);
  end_offset_ += got;
  return got > 0;
}

void Lines::drop_byte_order_mark() {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (place().offset == 0 && rest_.starts_with(mark)) rest_.remove_prefix(mark.size());
}

}  // namespace gofr
