// Text for a user that can name options, which each front end spells in its own way.
// Through error.hpp, this is also where the library gets fmt::format from.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>

namespace gofr {

class Message {
 public:
  /// Gets an option's name, such as "bin_width", and a value to show with it, which may be empty.
  using Speller = std::string (*)(const std::string& name, const std::string& value);

  Message() = default;

  /// Takes plain text, such as a user's own. No speller ever sees it.
  template <std::convertible_to<std::string_view> Text>
  Message(const Text& text) : code_(text) {
    std::ranges::replace(code_, '\0', '?');
  }

  /// Returns the text, in which each option stands as NUL, name, NUL, value, NUL.
  [[nodiscard]] const std::string& code() const { return code_; }
  static Message from_code(std::string code);

  /// Without a speller, options are flags of the command line, such as --bin-width.
  [[nodiscard]] std::string spelled(Speller speller = nullptr) const;

  friend Message operator+(const Message& a, const Message& b) {
    return from_code(a.code_ + b.code_);
  }
  bool operator==(const Message&) const = default;

 private:
  std::string code_;
};

/// Writes an option as a flag, with its value if it has one.
std::string long_flag(const std::string& name, const std::string& value = {});

/// Mentions an option, with a value as the command line takes it.
Message option(std::string_view name, std::string_view value = {});

/// Gives text and messages in the form of Message::code(), and other values as they are.
template <class T>
auto to_code(const T& value) {
  if constexpr (std::convertible_to<T, Message>) {
    return Message(value).code();
  } else {
    return value;
  }
}

/// A format for compose(), which the compiler checks against the arguments.
template <class... Arguments>
using Wording = fmt::format_string<decltype(to_code(std::declval<const Arguments&>()))...>;

/// Formats as fmt::format does, but the arguments may be messages.
template <class... Arguments>
Message compose(Wording<Arguments...> format, const Arguments&... arguments) {
  return Message::from_code(fmt::format(format, to_code(arguments)...));
}

/// Gets what a user should know, though the work can go on.
using Warn = std::function<void(const Message&)>;

}  // namespace gofr
