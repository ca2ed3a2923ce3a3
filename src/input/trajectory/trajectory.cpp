#include "gofr/input/trajectory/trajectory.hpp"

#include <utility>

#include "gofr/core/error.hpp"

namespace gofr {

std::string Trajectory::where(std::size_t frame) const {
  return fmt::format("{}, frame {}", traits_.name, frame);
}

std::string count_frames(std::size_t count) {
  return fmt::format("{} frame{}", count, count == 1 ? "" : "s");
}

std::string cut_frame_warning(const Trajectory& trajectory) {
  return trajectory.where(trajectory.size()) +
         ": the file ends inside this frame, which is left out";
}

std::size_t checked_atom_count(std::int64_t claimed) {
  if (claimed < 0) throw Error("the header claims {} atoms", claimed);
  if (std::cmp_greater(claimed, max_atoms)) {
    throw Error("the header claims {} atoms; the limit is {}", claimed, max_atoms);
  }
  return claimed;
}

FrameInfo info_at(const Trajectory& trajectory, std::size_t frame) {
  return at_frame(trajectory, frame, [&] { return trajectory.info(frame); });
}

}  // namespace gofr
