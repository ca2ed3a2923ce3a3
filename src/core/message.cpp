#include "gofr/core/message.hpp"

#include <sstream>

namespace gofr {

Message Message::from_code(std::string code) {
  Message message;
  message.code_ = std::move(code);
  return message;
}

std::string Message::spelled(Speller speller) const {
  std::istringstream pieces(code_);
  std::string all;
  for (std::string text, name, value; std::getline(pieces, text, '\0');) {
    all += text;
    if (!std::getline(pieces, name, '\0') || !std::getline(pieces, value, '\0')) break;
    all += speller != nullptr ? speller(name, value) : long_flag(name, value);
  }
  return all;
}

std::string long_flag(const std::string& name, const std::string& value) {
  std::string flag = "--" + name;
  std::ranges::replace(flag, '_', '-');
  return value.empty() ? flag : flag + " " + value;
}

Message option(std::string_view name, std::string_view value) {
  return Message::from_code(fmt::format("{0}{1}{0}{2}{0}", '\0', name, Message(value).code()));
}

}  // namespace gofr
