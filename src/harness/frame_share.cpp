#include "gofr/harness/frame_share.hpp"

namespace gofr {

RankShare share_of_rank(std::size_t frames, std::size_t rank, std::size_t ranks, bool may_split) {
  // With this many frames for each rank, one more delays a rank by 3%.
  constexpr std::size_t too_many_to_split = 32;
  const std::size_t each = frames / ranks;
  const std::size_t spare = frames % ranks;
  if (!may_split || spare == 0 || each >= too_many_to_split) {
    const std::size_t before = ceil_div(rank * frames, ranks);
    return {before, ceil_div((rank + 1) * frames, ranks) - before};
  }
  // The ranks form a group for each spare frame, which follows the group's whole frames.
  const std::size_t group = rank * spare / ranks;
  const std::size_t first = ceil_div(group * ranks, spare);
  const std::size_t end = ceil_div((group + 1) * ranks, spare);
  const Part part{static_cast<std::int32_t>(rank - first), static_cast<std::int32_t>(end - first)};
  return {rank * each + group, each, SplitFrame{end * each + group, part, first}};
}

}  // namespace gofr
