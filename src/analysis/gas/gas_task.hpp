// The gas of one histogram in one frame, from the sites' positions. A device that has those finds
// it there, with the host's very bits, and so spares a download and most of the host's time.
#pragma once

#include "gofr/analysis/gas/box_gas.hpp"
#include "gofr/analysis/gas/slab_gas.hpp"
#include "gofr/core/batch.hpp"

namespace gofr {

/// A frame's axes, and the slices that its sites may be in: `count` of them, from `first` on.
struct SlicedFrame {
  CellAxes axes;
  std::array<double, 3> first;
  std::array<std::int32_t, 3> count;
};

/// Neither group is empty. A device takes a slab without excluded pairs, or a box without gaps.
struct GasTask {
  std::int32_t frame;
  std::int32_t histogram;
  std::array<AtomRange, 2> groups;
  /// Bit k is set if the gas is uneven along axis k.
  unsigned uneven;
  /// So many sites are in both groups.
  double self_pairs;
  double scale;
};

/// Asks for the sum of some tasks for each histogram and shell.
struct GasRequest {
  std::span<const SlicedFrame> frames;
  std::span<const GasTask> tasks;
  std::span<const double> edges;
  std::span<const double> volumes;
  /// No axis that a task needs has more slices than this.
  std::int32_t most_slices;

  /// A team needs so many integers, for two groups along three axes.
  [[nodiscard]] GOFR_HD int numbers() const { return 6 * (most_slices + 1); }

  /// `all` has the sums of every histogram.
  [[nodiscard]] GOFR_HD ShellSums sums_of(const GasTask& task, double* all) const {
    const std::size_t shells = volumes.size();
    return {edges.data(), volumes.data(), {all + task.histogram * shells, shells}, task.scale};
  }
};

/// The rest of the memory that a team needs.
struct GasRoom {
  static constexpr int longest_reach = 340;

  std::array<std::array<AxisStretch, most_stretches>, 6> stretches;
  std::array<int, 6> sizes;
  BoxRoom box;
  std::array<double, 3 * (longest_reach + 1)> slab;
};

/// Returns the pairs of two profiles that lie so many slices apart, with every periodic image.
GOFR_HD std::int64_t pairs_in_profiles(const std::int32_t* a, const std::int32_t* b, int slices,
                                       int period, int apart) {
  std::int64_t pairs = 0;
  const auto add = [&](int shift) {
    for (int i = larger(0, -shift); i < smaller(slices, slices - shift); ++i)
      pairs += std::int64_t{a[i]} * b[i + shift];
  };
  if (period == 0) add(apart);
  for (int image = -1; image <= 1 && period > 0; ++image) add(apart % period + image * period);
  return pairs;
}

template <class Team>
GOFR_HD void add_gas_of(const Team& team, const GasTask& task, const GasRequest& request,
                        const Vec3f* sites, const DirectionRow* directions, std::int32_t* numbers,
                        GasRoom& room, double* sums) {
  const SlicedFrame& frame = request.frames[task.frame];
  const ShellSums to = request.sums_of(task, sums);
  // Profiles go by group and then by axis, and each starts with a zero.
  const int second = task.groups[0].first == task.groups[1].first ? 0 : 3;
  const auto profile = [&](int p) { return numbers + p * (request.most_slices + 1); };
  const auto is_uneven = [&](int p) { return (task.uneven >> (p % 3) & 1U) != 0; };
  for (int p = 0; p < second + 3; ++p) {
    if (!is_uneven(p)) continue;
    const AtomRange group = task.groups[p / 3];
    team.each(frame.count[p % 3] + 1, [&](int k) { profile(p)[k] = 0; });
    team.each(group.size, [&, axis = frame.axes[p % 3], first = frame.first[p % 3]](int s) {
      const double slice = std::floor(axis.place(sites[group.first + s])) - first;
      team.add(profile(p)[static_cast<int>(slice) + 1], 1);
    });
  }

  for (int k = 0; k < 3; ++k) {
    if (task.uneven != 1U << k) continue;
    const auto period = static_cast<int>(frame.axes[k].period);
    const auto pairs_at = [&](int apart) {
      const bool has_selves = (period > 0 ? apart % period : apart) == 0;
      return static_cast<double>(pairs_in_profiles(profile(k) + 1, profile(second + k) + 1,
                                                   frame.count[k], period, apart)) -
             (has_selves ? task.self_pairs : 0);
    };
    const auto both_ways = [&](int j) {
      return second == 0 ? 2 * pairs_at(j) : pairs_at(j) + pairs_at(-j);
    };
    return add_slab_gas(team, frame.axes[k], both_ways, room.slab.data(), to);
  }

  team.each(second + 3, [&](int p) {
    room.sizes[p] = 0;
    if (!is_uneven(p)) return;
    const std::span<std::int32_t> below(profile(p), frame.count[p % 3] + 1);
    std::int32_t sum = 0;
    for (std::int32_t& number : below) number = sum += number;
    const auto slice_of = [first = static_cast<std::int64_t>(frame.first[p % 3])](std::size_t k) {
      return first + static_cast<std::int64_t>(k);
    };
    room.sizes[p] = find_stretches(SortedPlaces(below, slice_of, frame.axes[p % 3]), 0, sum,
                                   frame.axes[p % 3], room.stretches[p].data());
  });
  const auto along = [&](int p) {
    return StepDensity::Stretches(room.stretches[p].data(), room.sizes[p]);
  };
  add_box_gas(team, {along(0), along(1), along(2)},
              {along(second), along(second + 1), along(second + 2)}, frame.axes, directions,
              room.box, to);
}

}  // namespace gofr
