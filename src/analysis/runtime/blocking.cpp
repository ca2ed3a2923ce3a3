#include "gofr/analysis/runtime/blocking.hpp"

namespace gofr {
namespace {

constexpr std::size_t default_blocks = 5;

// Where the number of blocks is given but that of frames is not, up to this many are kept for each,
// so that joining them makes about equal ones.
constexpr std::size_t pieces_of_a_block = 8;

// Windows must come out equal too, so they are cut from many pieces.
std::optional<std::size_t> blocks_in_window(const Spec& spec) {
  return spec.windows ? spec.blocks.value_or(default_blocks) : spec.blocks;
}

std::size_t most_blocks(const Spec& spec, std::size_t planned) {
  const std::optional<std::size_t> wanted = blocks_in_window(spec);
  const std::size_t windows = spec.windows.value_or(1);
  if (planned > 0) return windows * std::min(wanted.value_or(default_blocks), planned / windows);
  return wanted ? windows * pieces_of_a_block * std::min(*wanted, max_block_values)
                : 2 * default_blocks;
}

}  // namespace

Blocking::Blocking(const Spec& spec, std::size_t planned)
    : blocks_(most_blocks(spec, planned)), span_(std::max(planned, blocks_)) {}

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

void Blocking::resume(const Result& result) {
  const std::size_t first = result.blocks.empty() ? 0 : result.blocks.front().frames();
  while (ceil_div(span_, blocks_) < first) span_ *= 2;
}

void Blocking::conclude(Result& result) {
  if (const std::optional<std::size_t> wanted = blocks_in_window(result.spec))
    join_neighbours(result.blocks, result.windows() * std::min(*wanted, result.blocks.size()));
}

}  // namespace gofr
