#include "gofr/job/ghost_atoms.hpp"

namespace gofr {
namespace {

/// A selection by position would drop the zeros of a crash in silence. So it may leave atoms at the
/// origin out only if the file `has_ghosts` from its start.
std::optional<std::size_t> used_zero(const FrameWithZeros& frame, const Layout& layout,
                                     const Cell& cell, bool has_ghosts) try {
  const std::vector<std::uint8_t>& zero = frame.at_origin;
  if (!layout.selector) return std::ranges::find(zero, 1) - zero.begin();
  const std::shared_ptr<const Selector> selector = layout.selector(zero.size(), frame.own);
  if (has_ghosts && !selector->fixed_sites() && !frame.positions.empty()) {
    const auto sites = selector->sites(frame.positions, layout.selected_in(cell));
    const auto found =
        std::ranges::find(sites->atoms, 1, [&](std::int32_t atom) { return zero[atom]; });
    return found == sites->atoms.end() ? std::nullopt : std::optional<std::size_t>(*found);
  }
  const std::span<const std::int32_t> last_wanted = selector->last_wanted();
  for (std::size_t atom = 0; atom < zero.size(); ++atom) {
    if (zero[atom] != 0 && std::cmp_equal(last_wanted[atom], atom)) return atom;
  }
  return std::nullopt;
} catch (const UnforeseenSpecies&) {
  // The frame is read again once all the species are known.
  return std::nullopt;
}

}  // namespace

GhostAtoms::GhostAtoms()
    : judge_(std::make_shared<ZeroJudge>([met = met_](const FrameWithZeros& /*frame*/) {
        *met = true;
        return std::optional<std::size_t>();
      })) {}

void GhostAtoms::settle(const BoundSpec& bound, const Frames& frames) {
  const Frames::Shape shape = frames.shape(0);
  const auto read_first = [&] {
    std::vector<Vec3f> positions(shape.atoms);
    at_frame(frames.trajectory, frames.range[0],
             [&] { frames.trajectory.fetch_labelled(frames.range[0])(positions); });
  };
  if (met_->exchange(false)) read_first();
  const bool has_ghosts = *met_;
  *judge_ = [&bound, cell = shape.cell, has_ghosts](const FrameWithZeros& frame) {
    return used_zero(frame, bound.layout(), cell, has_ghosts);
  };
  // The count decodes only a part of a compressed frame, and would not notice.
  if (has_ghosts) read_first();
}

}  // namespace gofr
