#include "gofr/job/partition.hpp"

#include <algorithm>
#include <utility>

#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// `count` of the places, after the first `skip`.
std::vector<FrameRange> some_of(std::span<const FrameRange> places, std::size_t skip,
                                std::size_t count) {
  std::vector<FrameRange> some;
  for (const FrameRange& run : places) {
    const std::size_t skipped = std::min(skip, run.count);
    const std::size_t taken = std::min(count, run.count - skipped);
    if (taken > 0) some.push_back({run.first + skipped, 1, taken});
    skip -= skipped;
    count -= taken;
  }
  return some;
}

}  // namespace

FrameShare share_frames(std::span<const FrameRange> places, std::size_t rank, std::size_t ranks,
                        bool may_split) {
  auto [first, count, split] =
      share_of_rank(sum_over(places, &FrameRange::count), rank, ranks, may_split);
  if (split) split->place = some_of(places, split->place, 1).front().first;
  return {first, some_of(places, first, count), split};
}

Execution share_node(Execution wanted, std::span<const Seat> seats, std::size_t rank) {
  const std::size_t ranks = std::ranges::count(seats, seats[rank].node, &Seat::node);
  if (ranks == 1) return wanted;
  if (wanted.threads == 0) wanted.threads = own_cores(seats, rank);
  if (wanted.devices.empty()) return wanted;
  const std::vector<int> named = std::exchange(wanted.devices, {});
  for (std::size_t d = rank_on_node(seats, rank) % named.size(); d < named.size(); d += ranks) {
    wanted.devices.push_back(named[d]);
  }
  return wanted;
}

}  // namespace gofr
