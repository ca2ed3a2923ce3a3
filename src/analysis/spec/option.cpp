#include "gofr/analysis/spec/option.hpp"

#include <fmt/format.h>

#include "gofr/core/lists.hpp"

namespace gofr {

std::string spell(const Value& value) {
  struct Speller {
    std::string operator()(std::nullptr_t /*none*/) const { return "none"; }
    std::string operator()(bool on) const { return on ? "on" : "off"; }
    std::string operator()(std::int64_t number) const { return fmt::to_string(number); }
    std::string operator()(double number) const { return fmt::to_string(number); }
    std::string operator()(const std::string& text) const { return "'" + text + "'"; }
    std::string operator()(const Texts& all) const { return "'" + join_texts(all, "', '") + "'"; }
  };
  return std::visit(Speller(), value);
}

std::string as_typed(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : spell(value);
}

const Option& find_option(const Options& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  if (found == options.end()) throw UsageError("there is no option {}", option(name));
  return *found;
}

void refuse_value(std::string_view name, std::string_view wanted, const Value& value) {
  throw UsageError("{} takes {}, not {}", option(name), wanted, spell(value));
}

}  // namespace gofr
