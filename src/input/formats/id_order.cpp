#include "gofr/input/formats/id_order.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

// While ids span at most this many times their number, a table of them all beats sorting.
constexpr std::uint64_t max_sparsity = 8;

[[noreturn]] void throw_repeated(std::int64_t id) {
  throw Error("two of the atoms up to here have the id {}", id);
}

}  // namespace

std::vector<std::uint32_t> order_of_ids(std::span<const std::int64_t> ids) {
  if (ids.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(ids);
  const bool are_none = lowest == 0 && highest == 0;
  const auto above_lowest = [base = lowest](std::int64_t id) {
    return static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(base);
  };
  if (!are_none && above_lowest(highest) < max_sparsity * ids.size()) {
    constexpr std::uint32_t vacant = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> order(above_lowest(highest) + 1, vacant);
    for (std::uint32_t row = 0; row < ids.size(); ++row) {
      std::uint32_t& slot = order[above_lowest(ids[row])];
      if (slot != vacant) throw_repeated(ids[row]);
      slot = row;
    }
    if (order.size() > ids.size()) std::erase(order, vacant);
    return order;
  }
  std::vector<std::uint32_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (are_none) return order;
  const auto id_in = [&](std::uint32_t row) { return ids[row]; };
  std::ranges::sort(order, {}, id_in);
  const auto repeat = std::ranges::adjacent_find(order, {}, id_in);
  if (repeat != order.end()) throw_repeated(ids[*repeat]);
  return order;
}

}  // namespace gofr
