#include "gofr/analysis/measures/ideal_gas.hpp"

#include <bit>

#include "gofr/analysis/measures/host_gas.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

// With more slices than this along an axis, most are empty, and the host's sparse lists are
// quicker.
constexpr std::int32_t most_slices_on_device = 32'000;

/// Returns the cell's axis whose faces are most nearly across x, y or z, and their angle's cosine.
std::pair<std::size_t, double> axis_along(std::size_t coordinate, const Cell& cell) {
  const Matrix3 rows = make_lattice({cell.vectors}).reciprocal;
  std::array<double, 3> cosines{};
  std::ranges::transform(std::array{rows.a, rows.b, rows.c}, cosines.begin(), [&](Vec3d row) {
    return std::abs(std::array{row.x, row.y, row.z}[coordinate]) / length(row);
  });
  const std::size_t k = std::ranges::max_element(cosines) - cosines.begin();
  return {k, cosines[k]};
}

SlicedFrame sliced(const FrameShape& frame, double rmax) {
  SlicedFrame found{axes_of(frame.cell, rmax)};
  for (std::size_t k = 0; k < found.axes.size(); ++k) {
    const CellAxis& axis = found.axes[k];
    const auto slice_of_corner = [&, row = axis.row](Vec3f one, Vec3f other) {
      return std::floor(axis.place(
          {row.x < 0 ? other.x : one.x, row.y < 0 ? other.y : one.y, row.z < 0 ? other.z : one.z}));
    };
    found.first[k] = axis.period > 0 ? 0 : slice_of_corner(frame.low, frame.high);
    // Rounding can put a site into the slice after a period's last.
    const double last =
        axis.period > 0 ? static_cast<double>(axis.period) : slice_of_corner(frame.high, frame.low);
    found.count[k] = static_cast<std::int32_t>(std::min(last - found.first[k] + 1, 1e9));
  }
  return found;
}

/// Collects the slabs and boxes of a batch, and then has the device or the host find their gas.
class BatchGas {
 public:
  BatchGas(const Spec& spec, std::span<const NamedBounds> named, const ReadyBatch& ready,
           Counted& counted)
      : spec_(spec),
        named_(named),
        ready_(ready),
        counted_(counted),
        frames_(transformed(ready.view.frames,
                            [&](auto& frame) { return sliced(frame, ready.view.bins.rmax); })) {
    const Geometry geometry(spec);
    for (std::int32_t s = 0; s <= geometry.size(); ++s) edges_.push_back(geometry.edge(s));
    for (std::int32_t s = 0; s < geometry.size(); ++s) volumes_.push_back(geometry.measure(s));
  }

  /// Notes the frame's Room, and adds P / V at once if its gas is even. Frames come in order.
  void add(std::int32_t f, std::int32_t h, AxisSet uneven) {
    const Batch& batch = ready_.view;
    const CountedFrame& frame = counted_.frames[f];
    const auto [a, b] = batch.pairs[h];
    const std::array groups{batch.range(f, a), batch.range(f, b)};
    const FramePairs pairs(spec_, frame, {a, b, static_cast<std::size_t>(h)}, groups[0].size,
                           groups[1].size);
    const auto ideal = static_cast<double>(pairs.ideal);
    const auto bits = static_cast<unsigned>(uneven.to_ulong());
    const bool is_slab = uneven.count() == 1;
    ConfinedPairs& own = counted_.confined[h];
    own.shell_density.resize(volumes_.size());
    if (uneven.any()) {
      own.rooms.add(is_slab ? coordinate_across(frames_[f].axes[std::countr_zero(bits)])
                            : static_cast<std::size_t>(Room::box));
    }
    if (uneven.none() || pairs.counted == 0) {
      const double even = ideal / batch.frames[f].cell.volume();
      for (std::size_t s = 0; s < volumes_.size() && even > 0; ++s) own.shell_density[s] += even;
      return;
    }
    tasks_.push_back({f, h, groups, bits, static_cast<double>(pairs.shared),
                      is_slab ? ideal / static_cast<double>(pairs.counted) : ideal});
    if (is_slab && frame.sites && spec_.exclude.any()) suits_device_ = false;
    for (std::size_t k = 0; k < uneven.size(); ++k) {
      if (!uneven[k]) continue;
      const CellAxis& axis = frames_[f].axes[k];
      const std::size_t along = coordinate_across(axis);
      most_slices_ = std::max(most_slices_, frames_[f].count[k]);
      if (is_slab ? axis.reach > GasRoom::longest_reach
                  : named_[h].ref_gaps[along] + named_[h].sel_gaps[along] > 0) {
        suits_device_ = false;
      }
    }
  }

  void finish() {
    if (tasks_.empty()) return;
    const bool on_device =
        ready_.maker != nullptr && suits_device_ && most_slices_ <= most_slices_on_device;
    // The sums of frames may differ in their last bit, so each frame is compared alone.
    for (std::int32_t f = 0; on_device && ready_.verify && f < std::ssize(frames_); ++f) {
      const std::span own = std::ranges::equal_range(tasks_, f, {}, &GasTask::frame);
      if (!own.empty() && find_on_device(own) != find_on_host(own))
        throw VerificationError("the device's ideal gas differs from the host's");
    }
    const Curve sums = on_device ? find_on_device(tasks_) : find_on_host(tasks_);
    for (std::size_t h = 0; h < named_.size(); ++h) {
      Curve& own = counted_.confined[h].shell_density;
      for (std::size_t s = 0; s < own.size(); ++s) own[s] += sums[h * own.size() + s];
    }
  }

 private:
  [[nodiscard]] GasRequest request(std::span<const GasTask> tasks) const {
    return {frames_, tasks, edges_, volumes_, most_slices_};
  }

  [[nodiscard]] Curve find_on_host(std::span<const GasTask> tasks) const {
    return HostGas{spec_, named_, ready_.on_host(), counted_.frames}.find(request(tasks));
  }

  [[nodiscard]] Curve find_on_device(std::span<const GasTask> tasks) const {
    Curve sums(named_.size() * volumes_.size());
    ready_.maker->find_gas(ready_.view.positions.data(), request(tasks), sums);
    return sums;
  }

  const Spec& spec_;
  std::span<const NamedBounds> named_;
  const ReadyBatch& ready_;
  Counted& counted_;
  std::vector<SlicedFrame> frames_;
  Curve edges_;
  Curve volumes_;
  std::vector<GasTask> tasks_;
  std::int32_t most_slices_ = 0;
  bool suits_device_ = true;
};

void add_leaflets(const HostGas& gas, Counted& counted) {
  for_each_index(0, counted.frames.size(), [&](std::size_t f) {
    if (counted.frames[f].has_leaflets) counted.frames[f].leaflet_pairs = gas.pairs_in_leaflets(f);
  });
  const auto frames = std::ranges::count_if(counted.frames, &CountedFrame::has_leaflets);
  for (ConfinedPairs& own : counted.confined)
    own.rooms.add(static_cast<std::size_t>(Room::leaflets), frames);
}

void require_whole_cluster(const Batch& batch, const Counted& counted) {
  std::uint64_t pairs = 0;
  double size = 0;
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    const FrameShape& frame = batch.frames[f];
    if (frame.cell.periodic != Periodicity{}) return;
    size = std::max(size, length(vec_cast<double>(frame.high) - vec_cast<double>(frame.low)));
    for (const auto [a, b] : batch.pairs) {
      const std::uint64_t ref = batch.range(f, a).size;
      pairs += a == b ? ref * (ref - 1) / 2 : ref * batch.range(f, b).size;
    }
  }
  if (std::reduce(counted.counts.begin(), counted.counts.end()) >= pairs) return;
  throw Error(compose(
      "r_max {:g} leaves out some of the cluster's pairs, and Debye's sum for S(q) needs "
      "them all; the atoms span up to {:.4g}, so use a longer {}, or its default for a file",
      batch.bins.rmax, size, option("rmax")));
}

}  // namespace

FramePairs::FramePairs(const Spec& spec, const CountedFrame& frame, const RdfPlace& place,
                       std::uint64_t ref, std::uint64_t sel)
    : twins(frame.sites ? frame.sites->self_pairs[place.histogram] : 0),
      shared(twins + (place.ref == place.sel ? ref : 0)) {
  if (frame.sites && spec.exclude.any()) {
    excluded =
        (place.ref == place.sel ? 2 : 1) * frame.sites->excluded.totals[place.histogram] - twins;
  }
  counted = ref * sel - shared - excluded;
  ideal = spec.divides_by_product() ? ref * sel : counted;
  if (!frame.leaflet_pairs.empty()) ideal = frame.leaflet_pairs[place.histogram];
}

AxisSet uneven_axes(const Spec& spec, AxisSet named, const Cell& cell) {
  AxisSet uneven;
  if (!confines_gas(spec)) return uneven;
  for (std::size_t k = 0; k < uneven.size(); ++k) {
    if (!cell.periodic[k]) uneven.set(k);
    const bool is_given = spec.slab == static_cast<Slab>(k);
    if (!named[k] && !is_given) continue;
    // A bound that is not parallel to a face cuts a wedge out of the cell, which is no layer.
    if (const auto [axis, cosine] = axis_along(k, cell); is_given || cosine > 1 - 1e-6)
      uneven.set(axis);
  }
  return uneven;
}

void add_confinement(const Spec& spec, std::span<const NamedBounds> named, const ReadyBatch& ready,
                     Counted& counted) {
  const Batch& batch = ready.view;
  if (counted.part.index > 0 || !spec.counts_pairs()) return;
  if (spec.structure_factor && !spec.plane && counted.part.count == 1)
    require_whole_cluster(batch, counted);
  if (std::ranges::any_of(counted.frames, &CountedFrame::has_leaflets)) {
    counted.confined.resize(named.size());
    return add_leaflets({spec, named, ready.on_host(), counted.frames}, counted);
  }

  // Most jobs have no confinement, and some have thousands of histograms.
  const auto is_even = [&](auto& frame) { return uneven_axes(spec, {}, frame.cell).none(); };
  if (std::ranges::none_of(named, [](auto& each) { return each.axes.any(); }) &&
      std::ranges::all_of(batch.frames, is_even)) {
    return;
  }

  // Histograms in a row mostly name the same axes.
  const auto for_each_histogram = [&](const auto& visit) {
    for (std::int32_t f = 0; f < std::ssize(batch.frames); ++f) {
      AxisSet uneven;
      for (std::int32_t h = 0; h < std::ssize(named); ++h) {
        if (h == 0 || named[h].axes != named[h - 1].axes)
          uneven = uneven_axes(spec, named[h].axes, batch.frames[f].cell);
        visit(f, h, uneven);
      }
    }
  };
  // A histogram is confined in all the frames of a batch or in none.
  std::vector<bool> is_confined(named.size());
  for_each_histogram([&](std::int32_t, std::int32_t h, AxisSet uneven) {
    if (uneven.any()) is_confined[h] = true;
  });
  if (std::ranges::count(is_confined, true) == 0) return;
  counted.confined.resize(named.size());
  BatchGas gas(spec, named, ready, counted);
  for_each_histogram([&](std::int32_t f, std::int32_t h, AxisSet uneven) {
    if (is_confined[h]) gas.add(f, h, uneven);
  });
  gas.finish();
}

}  // namespace gofr
