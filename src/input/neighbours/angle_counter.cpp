#include "gofr/input/neighbours/angle_counter.hpp"

#include <array>
#include <utility>

namespace gofr {
namespace {

// The pairs among a centre's first arms come from a table, since the ends of many short loops are
// each mispredicted.
constexpr std::size_t few_arms = 16;
constexpr auto first_pairs = [] {
  std::array<std::array<std::uint8_t, 2>, few_arms*(few_arms - 1) / 2> pairs{};
  for (std::uint8_t j = 1, k = 0; j < few_arms; ++j) {
    for (std::uint8_t i = 0; i < j; ++i) pairs[k++] = {i, j};
  }
  return pairs;
}();

}  // namespace

AngleCounter::AngleCounter(std::size_t bins)
    : upper_edges_(upper_cosines(bins)),
      guesses_(32 * bins + 1),
      steps_(16 * static_cast<double>(bins)) {
  for (std::size_t k = 1; k < guesses_.size(); ++k)
    guesses_[k] = settle(1 - static_cast<double>(k) / steps_ + 1e-12, guesses_[k - 1]);
}

// The cosines wait in a list, since finding bins is quickest in one long loop.
void AngleCounter::add(std::span<Vec3d> arms, std::span<const std::size_t> ends,
                       std::span<std::uint64_t> counts) const {
  for (Vec3d& arm : arms) arm = direction_of(arm);
  std::array<double, 1024> cosines;  // NOLINT(*-member-init)
  std::size_t size = 0;
  const auto add = [&](const Vec3d& a, const Vec3d& b) {
    cosines[size++] = cosine_between(a, b);
    if (size == cosines.size()) count({cosines.data(), std::exchange(size, 0)}, counts);
  };
  for (std::size_t start = 0; const std::size_t end : ends) {
    const std::span own = arms.subspan(start, end - start);
    const std::size_t few = std::min(own.size(), few_arms);
    for (const auto& [i, j] : std::span(first_pairs).first((few * few - few) / 2))
      add(own[i], own[j]);
    for (std::size_t j = few; j < own.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) add(own[i], own[j]);
    }
    start = end;
  }
  count({cosines.data(), size}, counts);
}

void AngleCounter::count(std::span<const double> cosines, std::span<std::uint64_t> counts) const {
  for (const double cosine : cosines) {
    if (std::isnan(cosine)) continue;
    ++counts[settle(cosine, guesses_[static_cast<std::int32_t>((1 - cosine) * steps_)])];
  }
}

std::uint32_t AngleCounter::settle(double cosine, std::uint32_t bin) const {
  // One step is common, and so takes no branch.
  bin += cosine <= upper_edges_[bin] ? 1 : 0;
  while (cosine <= upper_edges_[bin]) ++bin;
  return bin;
}

}  // namespace gofr
