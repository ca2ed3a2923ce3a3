#include "gofr/analysis/runtime/lagged_batch.hpp"

#include <sys/resource.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include "gofr/analysis/runtime/leaflets.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/input/selection/listed_pairs.hpp"

namespace gofr {
namespace {

/// In a paired frame, the origin's groups come first, and the later frame's follow.
Layout paired_layout(Layout layout) {
  layout.pairs = pairs_across(layout.pairs, layout.groups);
  layout.groups *= 2;
  return layout;
}

void check_upright(const Cell& cell, Plane plane) {
  if (!leans(cell, plane)) return;
  throw Error(
      compose("the cell's third vector leans, so a layer that is wrapped along it jumps in "
              "the plane, and {} cannot be used with {}",
              option("lags"), option("plane")));
}

void check_same_leaflets(const Origin& origin, const CountedFrame& later) {
  if (origin.has_leaflets == later.has_leaflets && origin.sites->atoms == later.sites->atoms)
    return;
  throw Error(compose(
      "{} can follow two leaflets only if every frame has them, with the same atoms; select one "
      "leaflet, or overlay them with {}",
      option("lags"), option("slab", "none")));
}

}  // namespace

std::size_t History::begin(std::size_t place, std::size_t reach) {
  first_ = next_ = place;
  origins_.erase(origins_.lower_bound(place), origins_.end());
  origins_.erase(origins_.begin(), origins_.lower_bound(place - std::min(place, reach)));
  return origins_.size();
}

std::vector<std::shared_ptr<const Origin>> History::add(std::shared_ptr<const Origin> origin,
                                                        std::span<const std::size_t> lags) {
  const std::size_t place = next_++;
  origins_[place] = std::move(origin);
  std::vector<std::shared_ptr<const Origin>> found(lags.size());
  for (std::size_t k = 0; k < lags.size() && lags[k] <= place; ++k) {
    if (const auto at = origins_.find(place - lags[k]); at != origins_.end()) found[k] = at->second;
  }
  if (place >= first_ + lags.back()) origins_.erase(place - lags.back());
  return found;
}

void check_history_fits(const Layout& layout, std::size_t centres) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  const double memory = std::min(
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
      static_cast<double>(limit.rlim_cur));
  // A run that goes on from another keeps that one's origins beside its own.
  const double each = 2 * (static_cast<double>(centres) * sizeof(Vec3f) + 200);
  if (each * static_cast<double>(layout.lags.back()) <= memory) return;
  throw Error(
      compose("the longest lag spans {} frames of {} centres, which may take {:.3g} GB, and there "
              "are {:.3g}; "
              "use shorter {}, fewer frames with {}, or fewer centres with {}",
              layout.lags.back(), centres, each * static_cast<double>(layout.lags.back()) / 1e9,
              memory / 1e9, option("lags"), option("step"), option("ref")));
}

LaggedBatch::LaggedBatch(const Layout& layout, DevicePool& pool, std::size_t worker)
    : paired_(paired_layout(layout)),
      pool_(pool),
      counter_(paired_, pool, worker),
      buffer_(paired_.bins, paired_.groups, paired_.pairs, pool.host_memory(),
              paired_.range_check()) {}

void LaggedBatch::keep(const Batch& batch, std::span<const CountedFrame> frames) {
  batch_ = batch;
  const std::int32_t last = std::ranges::max(batch.pairs, {}, &GroupPair::a).a;
  own_.resize(frames.size());
  for (std::size_t f = 0; f < frames.size(); ++f) {
    if (paired_.plane) check_upright(frames[f].shape.cell, *paired_.plane);
    const AtomRange end = batch.range(f, last);
    const auto positions = batch.positions.begin();
    own_[f] = std::make_shared<Origin>(
        Origin{frames[f].sites,
               {positions + batch.range(f, 0).first, positions + end.first + end.size},
               frames[f].has_leaflets});
  }
}

void LaggedBatch::look_back(History& history) {
  origins_.resize(own_.size());
  for (std::size_t f = 0; f < own_.size(); ++f)
    origins_[f] = history.add(std::move(own_[f]), paired_.lags);
}

std::vector<Counted> LaggedBatch::count(const Counted& later, bool verify,
                                        const BatchCounter::Proceed& proceed) {
  std::vector<Counted> sums(paired_.lags.size());
  for (std::size_t lag = 0; lag < sums.size(); ++lag) {
    Counted& sum = sums[lag];
    sum.part = later.part;
    sum.counts.resize(buffer_.view().count_size());
    sum.self = sum.counts;
    if (paired_.excludes) sum.excluded = sum.counts;
    const auto in_lag = [&](double share) {
      return proceed((static_cast<double>(lag) + share) / static_cast<double>(sums.size()));
    };
    if (!in_lag(0)) throw Stopped();
    // A device decodes far more frames at once than are worth the memory to pair up.
    std::vector<std::size_t> frames;
    std::size_t atoms = 0;
    for (std::size_t f = 0; f < origins_.size(); ++f) {
      if (origins_[f][lag]) {
        frames.push_back(f);
        atoms += origins_[f][lag]->centres.size() + later.frames[f].sites->atoms.size();
      }
      if (frames.empty() || (f + 1 < origins_.size() && !pool_.is_full(atoms, 0))) continue;
      count_pairs(frames, lag, later, verify, in_lag, sum);
      frames.clear();
      atoms = 0;
    }
  }
  origins_.clear();
  return sums;
}

std::shared_ptr<const Sites> LaggedBatch::sites_of(const Origin& origin,
                                                   const CountedFrame& later) {
  return fixed_ ? fixed_ : paired_.sites_across(*origin.sites, *later.sites);
}

void LaggedBatch::count_pairs(std::span<const std::size_t> frames, std::size_t lag,
                              const Counted& later, bool verify,
                              const BatchCounter::Proceed& proceed, Counted& sum) {
  const auto origin = [&](std::size_t k) -> const Origin& { return *origins_[frames[k]][lag]; };
  const auto for_each_frame = [&](const auto& action) {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, frames.size(), action); });
  };
  if (paired_.fixed && !fixed_) fixed_ = sites_of(origin(0), later.frames[frames[0]]);
  Counted some{.frames = std::vector<CountedFrame>(frames.size()), .part = later.part};
  some.excluded.resize(sum.excluded.size());
  {
    const ProfileRange range("Pair_Frames");
    std::vector<std::size_t> rooms(frames.size());
    for_each_frame([&](std::size_t k) {
      some.frames[k] = later.frames[frames[k]];
      some.frames[k].sites = sites_of(origin(k), later.frames[frames[k]]);
      rooms[k] = some.frames[k].sites->atoms.size();
    });
    buffer_.reset(rooms);
    for_each_frame([&](std::size_t k) {
      const Sites& sites = *some.frames[k].sites;
      const std::span<Vec3f> room = buffer_.room(k);
      Vec3f* next = std::ranges::copy(origin(k).centres, room.data()).out;
      for (std::int32_t g = 0; g < batch_.groups; ++g) {
        if (sites.sizes[batch_.groups + g] > 0)
          next = std::ranges::copy(batch_.atoms(frames[k], g), next).out;
      }
      if (origin(k).has_leaflets || some.frames[k].has_leaflets) {
        check_same_leaflets(origin(k), later.frames[frames[k]]);
        match_leaflets(room.first(origin(k).centres.size()),
                       batch_.positions.subspan(batch_.range(frames[k], 0).first), paired_);
      }
      const Cell& cell = batch_.frames[frames[k]].cell;
      buffer_.commit(k, cell, sites.sizes);
      if (later.part.index > 0) return;
      count_listed(sites.twins, room, cell, paired_.bins, sum.self);
      count_listed(sites.excluded.listed, room, cell, paired_.bins, some.excluded);
    });
  }
  const auto view = [&] { return buffer_.view(); };
  counter_.count({view(), view, verify}, proceed, some);
  if (paired_.confine) paired_.confine(view(), view, some);
  add_counts(sum.counts, some.counts);
  add_counts(sum.excluded, some.excluded);
  if (sum.confined.empty()) sum.confined.resize(some.confined.size());
  for (std::size_t h = 0; h < some.confined.size(); ++h) sum.confined[h] += some.confined[h];
  sum.frames.insert(sum.frames.end(), some.frames.begin(), some.frames.end());
  std::ranges::copy(view().ranges, std::back_inserter(sum.ranges));
}

}  // namespace gofr
