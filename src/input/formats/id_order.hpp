// Puts atoms in the order of their ids, which LAMMPS writes unsorted and with gaps.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gofr/core/lists.hpp"

namespace gofr {

/// The row that holds the lowest id, the row with the next, and so on. Throws Error if one repeats,
/// unless all are 0, which stands for none: those keep their order.
std::vector<std::uint32_t> order_of_ids(std::span<const std::int64_t> ids);

/// An empty column stays empty.
template <class T>
void reorder(std::vector<T>& column, std::span<const std::uint32_t> order) {
  if (!column.empty())
    column = transformed(order, [&](auto row) { return std::move(column[row]); });
}

}  // namespace gofr
