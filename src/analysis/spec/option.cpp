#include "gofr/analysis/spec/option.hpp"

#include <fmt/format.h>

namespace gofr {

std::string spell(const Value& value) {
  if (const auto* on = std::get_if<bool>(&value)) return *on ? "on" : "off";
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return fmt::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return fmt::to_string(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return "'" + *text + "'";
  if (const auto* all = std::get_if<Texts>(&value)) return "'" + join_texts(*all, "', '") + "'";
  return "none";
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
