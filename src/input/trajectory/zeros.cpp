#include "gofr/input/trajectory/zeros.hpp"

#include <algorithm>

#include "gofr/core/error.hpp"
#include "gofr/input/trajectory/wrapper.hpp"

namespace gofr {
namespace {

// Two atoms may be put at one place on purpose.
constexpr std::size_t fewest_zero_atoms = 3;

[[noreturn]] void throw_zeros(std::size_t frame, std::size_t first, std::size_t end,
                              const Message& for_ghosts = {}) {
  throw Error(
      "the atoms with index {} to {} are all at 0 0 0, as a crash or a full disk leaves a file; "
      "{}{}",
      first, end - 1,
      frame == 0 ? "pass over this frame with " + option("start", "1")
                 : "count the frames before it with " + option("stop", std::to_string(frame)),
      for_ghosts);
}

/// Only one atom in each run's length is looked at, unless that is at the origin. The longest run
/// is shorter than a disk's block of 4 KiB. Returns no marks if there is no run.
template <class PositionOf>
std::vector<std::uint8_t> mark_zeros(std::size_t atoms, const PositionOf& position_of) {
  std::vector<std::uint8_t> marks;
  if (atoms < fewest_zero_atoms) return marks;
  const std::size_t run = std::min(atoms, std::clamp<std::size_t>(atoms / 256, 16, 128));
  const auto is_zero = [&](std::size_t i) { return position_of(i) == Vec3f{0, 0, 0}; };
  for (std::size_t i = 0; i < atoms; i += run) {
    if (!is_zero(i)) continue;
    std::size_t first = i;
    std::size_t end = i + 1;
    while (first > 0 && is_zero(first - 1)) --first;
    while (end < atoms && is_zero(end)) ++end;
    if (end - first < run) continue;
    marks.resize(atoms);
    std::ranges::fill(std::span(marks).subspan(first, end - first), 1);
    i = end;
  }
  return marks;
}

void check_zeros(std::size_t frame, const FrameWithZeros& found, const ZeroJudge& judge) {
  const std::vector<std::uint8_t>& marks = found.at_origin;
  if (marks.empty()) return;
  if (std::ranges::count(marks, 0) == 0) throw_zeros(frame, 0, marks.size());
  const std::optional<std::size_t> atom = judge(found);
  if (!atom) return;
  std::size_t first = *atom;
  std::size_t end = first;
  while (first > 0 && marks[first - 1] != 0) --first;
  while (end < marks.size() && marks[end] != 0) ++end;
  throw_zeros(frame, first, end,
              compose(". If they are ghost atoms, leave them out of {} by name, or with 'not (x == "
                      "0 and y == 0 and z == 0)'",
                      option("ref")));
}

class RefusingZeros final : public Wrapper {
 public:
  RefusingZeros(std::unique_ptr<Trajectory> inner, std::shared_ptr<const ZeroJudge> judge)
      : Wrapper(std::move(inner)), judge_(std::move(judge)) {}

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override {
    return [frame, judge = judge_, decode = Wrapper::fetch(frame, known)](std::span<Vec3f> to) {
      std::optional<Topology> own = decode(to);
      const auto position_of = [&](std::size_t i) { return to[i]; };
      check_zeros(frame, {mark_zeros(to.size(), position_of), to, own}, *judge);
      return own;
    };
  }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    std::optional<PackedReader> reader = Wrapper::fetch_packed(frame);
    if (!reader) return reader;
    reader->read = [frame, judge = judge_,
                    read = std::move(reader->read)](std::span<std::byte> bytes) {
      const auto found = read(bytes);
      if (const auto* plain = std::get_if<PlainFrame>(&found)) {
        const auto position_of = [&](std::size_t i) { return plain->at(bytes.data(), i); };
        check_zeros(frame, {mark_zeros(plain->atoms, position_of), {}, {}}, *judge);
      } else if (const auto& bits = std::get<xtc::Frame>(found);
                 bits.low == Vec3i{0, 0, 0} && bits.extent == Vec3<std::uint32_t>{0, 0, 0}) {
        throw_zeros(frame, 0, bits.atoms);
      }
      return found;
    };
    return reader;
  }

 private:
  std::shared_ptr<const ZeroJudge> judge_;
};

}  // namespace

std::unique_ptr<Trajectory> refusing_zeros(std::unique_ptr<Trajectory> trajectory,
                                           std::shared_ptr<const ZeroJudge> judge) {
  return std::make_unique<RefusingZeros>(std::move(trajectory), std::move(judge));
}

}  // namespace gofr
