#include "gofr/analysis/measures/ideal_gas.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <bit>
#include <mutex>

#include "gofr/analysis/measures/batch_profiles.hpp"
#include "gofr/analysis/measures/box_gas.hpp"

namespace gofr {
namespace {

/// Keeps 36 bits, so that sums of very many such terms are exact, and so the same in any order.
double shortened_term(double term) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(term) >> 17U << 17U);
}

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

/// The gas of one frame. Histograms share what it finds for each group.
class FrameGas {
 public:
  FrameGas(const Spec& spec, const BatchProfiles& sites, std::size_t f, const CountedFrame& frame)
      : spec_(spec),
        sites_(sites),
        batch_(sites.view()),
        f_(f),
        frame_(frame),
        cell_(batch_.frames[f].cell) {}

  /// Returns P of one histogram in two leaflets, which lie apart along the third axis.
  std::uint64_t pairs_in_leaflets(std::size_t h) {
    return static_cast<std::uint64_t>(
        pairs_by_slice(h, 2, !spec_.divides_by_product()).in_one_slice());
  }

  /// Returns P / V for each shell of one histogram, and the frame's Room if it has one.
  ConfinedPairs confined(std::size_t h, const NamedBounds& named, const Geometry& geometry) {
    const AxisSet uneven = uneven_axes(spec_, named.axes, cell_);
    const auto [a, b] = batch_.pairs[h];
    const FramePairs pairs(spec_, frame_, {a, b, h}, size_of(a), size_of(b));
    const auto ideal = static_cast<double>(pairs.ideal);
    ConfinedPairs found{Curve(geometry.size(), ideal / cell_.volume())};
    if (uneven.none()) return found;
    const auto k = static_cast<std::size_t>(std::countr_zero(uneven.to_ulong()));
    const bool is_slab = uneven.count() == 1;
    found.rooms.add(static_cast<std::size_t>(is_slab ? slab_along(k) : Room::box));
    if (pairs.counted == 0) return found;
    const Curve shells = is_slab ? pairs_by_slice(h, k, true).by_shell(geometry)
                                 : chance_by_shell(box(a, uneven, named.ref_gaps),
                                                   box(b, uneven, named.sel_gaps), cell_, geometry);
    const double scale = is_slab ? ideal / static_cast<double>(pairs.counted) : ideal;
    for (std::int32_t s = 0; s < geometry.size(); ++s)
      found.shell_density[s] = shortened_term(scale * shells[s] / geometry.measure(s));
    return found;
  }

 private:
  [[nodiscard]] std::uint64_t size_of(std::int32_t g) const { return batch_.range(f_, g).size; }
  [[nodiscard]] CellAxis axis(std::size_t k) const { return {cell_, k, batch_.bins.rmax}; }

  [[nodiscard]] Room slab_along(std::size_t k) const {
    const Vec3d normal = axis(k).normal;
    const std::array parts{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
    return static_cast<Room>(std::ranges::max_element(parts) - parts.begin());
  }

  /// Returns the slices of all the frame's sites along an axis.
  const Slices& slices(std::size_t k) {
    if (!slices_[k].empty()) return slices_[k];
    const AtomRange last = batch_.range(f_, batch_.groups - 1);
    const std::span sites = sites_.on_host().positions.first(last.first + last.size);
    return slices_[k] = slices_of(sites.subspan(batch_.range(f_, 0).first), axis(k));
  }

  const SliceProfile& profile(std::int32_t g, std::size_t k) {
    std::optional<SliceProfile>& own = profiles_[{g, k}];
    if (!own) own = sites_.profile(f_, g, k);
    const std::int32_t first = batch_.range(f_, g).first - batch_.range(f_, 0).first;
    return own ? *own : own.emplace(std::span(slices(k)).subspan(first, size_of(g)));
  }

  /// Pairs that are left out lie close along the axis, so it matters which they are.
  SlicePairs pairs_by_slice(std::size_t h, std::size_t k, bool only_counted) {
    const auto [a, b] = batch_.pairs[h];
    SlicePairs pairs(axis(k));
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

  const GasBox& box(std::int32_t g, AxisSet uneven, const AxisGaps& gaps) {
    const auto [at, is_new] = boxes_.try_emplace({g, uneven.to_ulong()});
    for (std::size_t k = 0; is_new && k < uneven.size(); ++k) {
      if (!uneven[k]) continue;
      at->second[k] =
          extent_of(profile(g, k), axis(k), gaps[static_cast<std::size_t>(slab_along(k))]);
    }
    return at->second;
  }

  const Spec& spec_;
  const BatchProfiles& sites_;
  const Batch& batch_;
  std::size_t f_;
  const CountedFrame& frame_;
  const Cell& cell_;
  /// These are the slices of all the frame's sites, along each axis that has been asked for.
  std::array<Slices, 3> slices_;
  std::map<std::pair<std::int32_t, std::size_t>, std::optional<SliceProfile>> profiles_;
  std::map<std::pair<std::int32_t, std::size_t>, GasBox> boxes_;
};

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
  // A histogram is confined in all the frames of a batch or in none.
  std::vector<std::uint8_t> is_confined(named.size());
  const bool names_axes = std::ranges::any_of(named, [](auto& each) { return each.axes.any(); });
  for (const FrameShape& frame : batch.frames) {
    if (!names_axes && uneven_axes(spec, {}, frame.cell).none()) continue;
    for (std::size_t h = 0; h < named.size(); ++h) {
      if (is_confined[h] == 0)
        is_confined[h] = uneven_axes(spec, named[h].axes, frame.cell).any() ? 1 : 0;
    }
  }
  if (std::ranges::count(is_confined, 1) == 0 &&
      std::ranges::none_of(counted.frames, &CountedFrame::has_leaflets)) {
    return;
  }

  const BatchProfiles sites(ready, [&](std::size_t f, std::size_t h) {
    return uneven_axes(spec, named[h].axes, batch.frames[f].cell);
  });
  const Geometry geometry(spec);
  counted.confined.resize(named.size());
  std::mutex mutex;
  const auto add_frame = [&](std::size_t f) {
    CountedFrame& frame = counted.frames[f];
    FrameGas gas(spec, sites, f, frame);
    for (std::size_t h = 0; h < named.size(); ++h) {
      ConfinedPairs own;
      if (frame.has_leaflets) {
        frame.leaflet_pairs.push_back(gas.pairs_in_leaflets(h));
        own.rooms.add(static_cast<std::size_t>(Room::leaflets));
      } else if (is_confined[h] != 0) {
        own = gas.confined(h, named[h], geometry);
      }
      const std::scoped_lock lock(mutex);
      counted.confined[h] += own;
    }
  };
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, counted.frames.size(), add_frame); });
}

}  // namespace gofr
