#include "gofr/job/option_table.hpp"

#include <iomanip>
#include <sstream>

namespace gofr {

Options all_options(Job& job) {
  Options all = job.spec.options();
  for (const Options& more : {job.execution.options(), job.options()})
    all.insert(all.end(), more.begin(), more.end());
  return all;
}

const Option* described(std::string_view name) {
  static Job unused;
  static const Options all = all_options(unused);
  const auto found = std::ranges::find(all, name, &Option::name);
  return found == all.end() ? nullptr : &*found;
}

std::string literal(const Option& option, const std::string& value, char quote) {
  if (option.form.empty()) return "true";
  if (option.numeric) return value;
  return (std::ostringstream() << std::quoted(value, quote)).str();
}

}  // namespace gofr
