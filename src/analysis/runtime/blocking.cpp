#include "gofr/analysis/runtime/blocking.hpp"

#include "gofr/analysis/results/samples.hpp"

namespace gofr {
namespace {

// Where the number of blocks is given but that of frames is not, up to this many are kept for each,
// so that joining them makes about equal ones.
constexpr std::size_t pieces_of_a_block = 8;

}  // namespace

Blocking::Blocking(const Result& result, std::size_t planned)
    : windows_(result.windows()),
      is_planned_(planned > 0),
      affords_full_(affords_full_blocks(result, planned)) {
  const std::optional<std::size_t> asked = result.spec.blocks;
  const std::size_t frames = planned / windows_;
  has_loose_ends_ = is_planned_ && !asked && affords_full_ && windows_ > 1 &&
                    result.sources.front().frames.step > 1;
  std::size_t each = asked ? std::min(*asked, frames) : usual_blocks(frames, affords_full_);
  // The longer windows decide, so that each has the blocks of a run over its frames alone.
  if (has_loose_ends_ || (!asked && each > few_blocks))
    each = std::min(full_blocks, ceil_div(planned, windows_));
  if (!is_planned_) {
    // Windows must come out equal too, so they are cut from many pieces.
    const std::size_t usual = 2 * (affords_full_ || result.spec.windows ? full_blocks : few_blocks);
    each = asked ? pieces_of_a_block * std::min(*asked, max_block_values) : usual;
  }
  blocks_ = windows_ * each;
  span_ = is_planned_ ? planned : blocks_;
  if (is_planned_ || result.blocks.empty()) return;
  while (ceil_div(span_, blocks_) < result.blocks.front().frames()) span_ *= 2;
}

std::size_t Blocking::block_of(std::size_t place) const {
  if (!has_loose_ends_) return place * blocks_ / span_;
  const std::size_t window = place * windows_ / span_;
  const std::size_t start = ceil_div(window * span_, windows_);
  const std::size_t frames = ceil_div((window + 1) * span_, windows_) - start;
  const std::size_t each = blocks_ / windows_;
  const std::size_t own = place - start;
  const bool is_alone = frames <= each || own == 0;
  return window * each + (is_alone ? own : 1 + (own - 1) * (each - 2) / (frames - 2));
}

Blocking Blocking::reaching(std::size_t place) const {
  Blocking wider = *this;
  while (place >= wider.span_) wider.span_ *= 2;
  return wider;
}

void Blocking::widen(const Blocking& wider, Result& result) {
  for (; span_ < wider.span_; span_ *= 2) {
    result.grow_to(result.blocks.size() + result.blocks.size() % 2);
    join_neighbours(result.blocks, result.blocks.size() / 2);
  }
}

void Blocking::conclude(Result& result) const {
  if (is_planned_) return;
  const std::size_t frames = ceil_div(result.frames(), windows_);
  const std::size_t usual = result.spec.windows ? usual_blocks(frames, affords_full_) : full_blocks;
  join_neighbours(result.blocks,
                  windows_ * std::min(result.spec.blocks.value_or(usual), result.blocks.size()));
}

}  // namespace gofr
