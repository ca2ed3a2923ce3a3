#include "gofr/core/tiles.hpp"

#include <algorithm>

namespace gofr {

std::vector<PairTile> tiles_of(const Batch& batch, std::int32_t atoms, std::int32_t partners) {
  std::vector<PairTile> tiles;
  for (std::int32_t frame = 0; frame < std::ssize(batch.frames); ++frame) {
    for (std::int32_t row = 0; row < std::ssize(batch.pairs); ++row) {
      // The lower group's atoms come first, so i < j holds for all the pairs of two groups.
      const auto [lower, upper] = std::minmax(batch.pairs[row].a, batch.pairs[row].b);
      const AtomRange a = batch.range(frame, lower);
      const AtomRange b = batch.range(frame, upper);
      const std::int32_t last = b.first + b.size;
      for (auto t = batch.part.index; t < ceil_div(a.size, atoms); t += batch.part.count) {
        const std::int32_t first = a.first + t * atoms;
        const std::int32_t end = std::min(first + atoms, a.first + a.size);
        for (std::int32_t j = std::max(b.first, first + 1); j < last; j += partners)
          tiles.push_back({first, end, j, std::min(j + partners, last), frame, row});
      }
    }
  }
  return tiles;
}

}  // namespace gofr
