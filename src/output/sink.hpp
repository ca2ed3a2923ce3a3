// Takes an output's text piece by piece, so that it is never in memory as a whole.
#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <functional>
#include <string_view>

namespace gofr {

class Sink {
 public:
  /// `drain` gets the text in pieces of about 64 KiB, and the rest on `flush`.
  explicit Sink(std::function<void(std::string_view)> drain) : drain_(std::move(drain)) {}

  Sink& operator<<(std::string_view text) {
    pending_.append(text);
    if (pending_.size() >= piece) flush();
    return *this;
  }

  /// Writes the fewest digits that are read back exactly, in every locale, and returns them.
  template <class Number>
  std::string_view number(Number value) {
    const std::size_t start = pending_.size();
    fmt::format_to(fmt::appender(pending_), FMT_COMPILE("{}"), value);
    return {pending_.data() + start, pending_.size() - start};
  }

  void flush() {
    drain_({pending_.data(), pending_.size()});
    pending_.clear();
  }

 private:
  static constexpr std::size_t piece = 1U << 16U;

  std::function<void(std::string_view)> drain_;
  fmt::memory_buffer pending_;
};

}  // namespace gofr
