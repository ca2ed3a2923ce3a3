#include "gofr/input/formats/binary_trajectory.hpp"

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"

namespace gofr {

LabelledDecoder BinaryTrajectory::fetch(std::size_t frame, std::optional<std::uint64_t> known) {
  return [this, frame, known](std::span<Vec3f> positions) -> std::optional<Topology> {
    decode(frame, positions);
    if (!known || labels_hash(frame).value_or(*known) == known) return std::nullopt;
    return describe(frame);
  };
}

void BinaryTrajectory::doubt_orientation(const std::string& writer) {
  for (const std::size_t frame : {std::size_t{0}, size() - 1}) {
    try {
      const std::optional<Cell> cell = info(frame).cell;
      if (cell && is_skewed(*cell)) return add_caveat(Caveat::of_orientation(writer));
    } catch (const Error&) {
      continue;  // The damage is reported if the frame is read.
    }
  }
}

void throw_no_whole_frame(std::size_t atoms) {
  throw EmptyFile("holds no whole frame of the {} atoms that its header claims", atoms);
}

std::string_view checked_name(std::string_view name) {
  constexpr std::size_t longest = 255;
  if (name.size() <= longest) return name;
  throw Error("the name {} is longer than the limit of {}", quote(name), longest);
}

}  // namespace gofr
