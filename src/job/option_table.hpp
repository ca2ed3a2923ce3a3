// All the options of a job in one table, by which the libraries set them and spell them.
#pragma once

#include "gofr/job/job.hpp"

namespace gofr {

/// Lists the options of the spec, of the execution, and of the job itself.
Options all_options(Job& job);

/// Returns an option's row, which must not be used to set it. It is null for the command line's own
/// options, such as "output".
const Option* described(std::string_view name);

/// Writes a value as source code does: a switch as true, a number bare, and text between quotes.
std::string literal(const Option& option, const std::string& value, char quote);

/// The libraries have no option "output", so their messages say this in its place.
inline constexpr const char* saving_a_result = "saving a result as .json";

}  // namespace gofr
