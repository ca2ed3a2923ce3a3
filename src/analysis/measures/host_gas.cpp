#include "gofr/analysis/measures/host_gas.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <bit>
#include <map>

#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

/// The gas of one frame. Histograms share what it finds for each group.
class FrameGas {
 public:
  FrameGas(const HostGas& all, std::size_t f, const CellAxes& axes)
      : spec_(all.spec), batch_(all.batch), f_(f), frame_(all.frames[f]), axes_(axes) {}

  void add(const GasTask& task, const NamedBounds& named, const ShellSums& to) {
    if (std::has_single_bit(task.uneven))
      return pairs_by_slice(task.histogram, std::countr_zero(task.uneven), true).add_gas(to);
    const auto [a, b] = batch_.pairs[task.histogram];
    add_box_gas(box(a, task.uneven, named.ref_gaps), box(b, task.uneven, named.sel_gaps), axes_,
                to);
  }

  /// Pairs that are left out lie close along the axis, so it matters which they are.
  SlicePairs pairs_by_slice(std::size_t h, std::size_t k, bool only_counted) {
    const auto [a, b] = batch_.pairs[h];
    SlicePairs pairs(axes_[k]);
    pairs.add(profile(a, k), profile(b, k), 1);
    if (!only_counted) return pairs;
    if (a == b) pairs.add(0, -static_cast<double>(size_of(a)));
    if (!frame_.sites) return pairs;
    if (!spec_.exclude.any()) pairs.add(0, -static_cast<double>(frame_.sites->self_pairs[h]));
    const ExcludedPairs& excluded = frame_.sites->excluded;
    for (const SitePair& pair : std::ranges::equal_range(
             excluded.listed, static_cast<std::int32_t>(h), {}, &SitePair::histogram)) {
      pairs.add(slices(k)[pair.b] - slices(k)[pair.a], a == b ? -2 : -1);
    }
    for (const Cluster& molecule : excluded.clusters) {
      if (molecule.sizes[a] == 0) continue;
      const auto part = [&](std::int32_t g) {
        const std::size_t first = std::reduce(molecule.sizes.begin(), molecule.sizes.begin() + g);
        Slices own(molecule.sizes[g]);
        for (std::size_t i = 0; i < own.size(); ++i) own[i] = slices(k)[molecule.sites[first + i]];
        return SliceProfile(own);
      };
      pairs.add(part(a), part(b), -1);
      if (a == b) pairs.add(0, static_cast<double>(molecule.sizes[a]));
    }
    return pairs;
  }

 private:
  [[nodiscard]] std::uint64_t size_of(std::int32_t g) const { return batch_.range(f_, g).size; }

  /// Returns the slices of all the frame's sites along an axis.
  const Slices& slices(std::size_t k) {
    if (!slices_[k].empty()) return slices_[k];
    const AtomRange last = batch_.range(f_, batch_.groups - 1);
    const std::span sites = batch_.positions.first(last.first + last.size);
    return slices_[k] = slices_of(sites.subspan(batch_.range(f_, 0).first), axes_[k]);
  }

  const SliceProfile& profile(std::int32_t g, std::size_t k) {
    std::optional<SliceProfile>& own = profiles_[{g, k}];
    const std::int32_t first = batch_.range(f_, g).first - batch_.range(f_, 0).first;
    return own ? *own : own.emplace(std::span(slices(k)).subspan(first, size_of(g)));
  }

  GasBox box(std::int32_t g, AxisSet uneven, const AxisGaps& gaps) {
    GasBox found;
    for (std::size_t k = 0; k < found.size(); ++k) {
      if (!uneven[k]) continue;
      std::vector<AxisStretch>& own = extents_[{g, k}];
      if (own.empty()) own = extent_of(profile(g, k), axes_[k], gaps[coordinate_across(axes_[k])]);
      found[k] = own;
    }
    return found;
  }

  const Spec& spec_;
  const Batch& batch_;
  std::size_t f_;
  const CountedFrame& frame_;
  CellAxes axes_;
  /// These are the slices of all the frame's sites, along each axis that has been asked for.
  std::array<Slices, 3> slices_;
  /// These two go by group and axis.
  std::map<std::pair<std::int32_t, std::size_t>, std::optional<SliceProfile>> profiles_;
  std::map<std::pair<std::int32_t, std::size_t>, std::vector<AxisStretch>> extents_;
};

}  // namespace

std::size_t coordinate_across(const CellAxis& axis) {
  const std::array parts{std::abs(axis.row.x), std::abs(axis.row.y), std::abs(axis.row.z)};
  return std::ranges::max_element(parts) - parts.begin();
}

Curve HostGas::find(const GasRequest& request) const {
  const std::size_t shells = request.volumes.size();
  tbb::enumerable_thread_specific<Curve> sums(batch.pairs.size() * shells);
  for_each_index(request.tasks.front().frame, request.tasks.back().frame + 1, [&](std::size_t f) {
    FrameGas gas(*this, f, request.frames[f].axes);
    for (const GasTask& task :
         std::ranges::equal_range(request.tasks, static_cast<std::int32_t>(f), {}, &GasTask::frame))
      gas.add(task, named[task.histogram], request.sums_of(task, sums.local().data()));
  });
  Curve all(batch.pairs.size() * shells);
  for (const Curve& some : sums) std::ranges::transform(all, some, all.begin(), std::plus());
  return all;
}

Counts HostGas::pairs_in_leaflets(std::size_t f) const {
  FrameGas gas(*this, f, axes_of(batch.frames[f].cell, batch.bins.rmax));
  Counts pairs(batch.pairs.size());
  for (std::size_t h = 0; h < pairs.size(); ++h) {
    pairs[h] = static_cast<std::uint64_t>(
        gas.pairs_by_slice(h, 2, !spec.divides_by_product()).in_one_slice());
  }
  return pairs;
}

}  // namespace gofr
