// Votes among the lanes of an NVIDIA warp, which no portable model can ask for.
//
// The portable way to fill a list together is an atomic counter. But lanes that meet at one counter
// are served one by one, which keeps the on-chip memory from the histogram. And lanes that leave a
// loop with such an atomic at different times stay out of step, even after a barrier.
#pragma once

#include "gofr/tiling/quick_binner.hpp"

namespace gofr::tiling {

/// On NVIDIA all 32 lanes call it, and learn whether `condition` holds in any. Elsewhere each lane
/// gets its own condition back.
GOFR_HD bool in_any_lane(bool condition) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    std::uint32_t any = condition ? 1 : 0;
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.any.pred p, p, 0xffffffff;"
        "  selp.u32 %0, 1, 0, p; }"
        : "+r"(any)
        :
        : "memory");
    return any != 0;
  }
#endif
  return condition;
}

#ifdef GOFR_ON_NVIDIA
/// All 32 lanes call it, each with its own copy of the list's `size`. Those that have something to
/// `append` get the next places.
GOFR_HD std::uint32_t vote_for_place(std::uint32_t& size, bool append) {
  std::uint32_t all = 0;
  std::uint32_t earlier = 0;
  asm volatile(
      "{ .reg .pred p; .reg .b32 votes, lanes; setp.ne.u32 p, %2, 0;"
      "  vote.sync.ballot.b32 votes, p, 0xffffffff; popc.b32 %0, votes;"
      "  mov.u32 lanes, %%lanemask_lt; and.b32 votes, votes, lanes; popc.b32 %1, votes; }"
      : "=r"(all), "=r"(earlier)
      : "r"(append ? 1 : 0));
  const std::uint32_t place = size + earlier;
  size += all;
  return place;
}
#endif

}  // namespace gofr::tiling
