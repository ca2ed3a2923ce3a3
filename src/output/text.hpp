// Makes users' text, such as a selection or a file's name, safe for an output.
#pragma once

#include <string>
#include <vector>

namespace gofr {

/// Returns one line of valid UTF-8, in which control characters and stray bytes are \xNN.
std::string printable(std::string_view text);

/// Returns printable text, which is cut in the middle to at most `most` characters.
std::string shortened(std::string_view text, std::size_t most);

/// Splits valid UTF-8 into its characters.
std::vector<std::string_view> characters(std::string_view text);

/// JSON must be UTF-8, so it gets each stray byte as this character and two hexadecimal digits.
inline constexpr std::string_view stray_mark = "\uFFFD";

std::string with_stray_bytes_marked(std::string_view text);
/// Undoes that exactly.
std::string with_stray_bytes_restored(std::string text);

}  // namespace gofr
