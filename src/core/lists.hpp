// Makes lists, sums and texts of the items of a range, as C++23's ranges will.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace gofr {

/// Returns `function(item)` for each item, in order. The function may be a pointer to a member.
template <class Range, class Function>
auto transformed(Range&& range, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(range)))>> results;
  results.reserve(std::size(range));
  for (auto&& item : range) results.push_back(std::invoke(function, item));
  return results;
}

template <class Range, class Function>
auto sum_over(const Range& range, Function function) {
  std::decay_t<decltype(std::invoke(function, *std::begin(range)))> sum{};
  for (const auto& item : range) sum += std::invoke(function, item);
  return sum;
}

/// Returns the items' texts, with `separator` between them.
template <class Range, class TextOf = std::identity>
std::string join_texts(const Range& range, const char* separator, TextOf text_of = {}) {
  std::string all;
  for (const char* before = ""; const auto& item : range)
    all.append(std::exchange(before, separator)).append(std::invoke(text_of, item));
  return all;
}

}  // namespace gofr
