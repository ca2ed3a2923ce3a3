#include "gofr/analysis/runtime/lagged_batch.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "gofr/analysis/measures/unwrapped.hpp"
#include "gofr/analysis/runtime/leaflets.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/harness/verify.hpp"
#include "gofr/input/selection/listed_pairs.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

// A device decodes far more frames at once than are worth the memory to pair up.
constexpr std::size_t most_sites_paired_on_device = 5'000'000;
// The origins stay on the device if they fill no more batches than this, which is at most 1 GB.
constexpr std::size_t most_batches_kept_on_device = 8;

/// In a paired frame, the origin's groups come first, and the later frame's follow.
Layout paired_layout(Layout layout) {
  layout.pairs = pairs_across(layout.pairs, layout.groups);
  layout.groups *= 2;
  return layout;
}

/// Returns the same sites of some frames, which lie `stride` sites apart.
PositionArray array_of(std::span<const Vec3f> first, std::size_t stride) {
  return {first.data(), false, first.size(), 3 * static_cast<std::int64_t>(stride)};
}

void check_upright(const Cell& cell, Plane plane) {
  if (!leans(cell, plane)) return;
  throw Error(
      compose("the cell's third vector leans, so a layer that is wrapped along it jumps in "
              "the plane, and {} cannot be used with {}",
              option("lags"), option("plane")));
}

void check_same_leaflets(const LagOrigin& origin, const CountedFrame& later) {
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

std::vector<std::shared_ptr<const LagOrigin>> History::add(std::shared_ptr<const LagOrigin> origin,
                                                           std::span<const std::size_t> lags) {
  const std::size_t place = next_++;
  origins_[place] = std::move(origin);
  std::vector<std::shared_ptr<const LagOrigin>> found(lags.size());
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
              "are {:.3g}; use shorter {}, fewer frames with {}, or fewer centres with {}",
              layout.lags.back(), centres, each * static_cast<double>(layout.lags.back()) / 1e9,
              memory / 1e9, option("lags"), option("step"), option("ref")));
}

LaggedBatch::LaggedBatch(const Layout& layout, DevicePool& pool, std::size_t worker)
    : paired_(paired_layout(layout)),
      pool_(pool),
      worker_(worker),
      counter_(paired_, pool, worker),
      buffer_(paired_.bins, paired_.groups, paired_.pairs, pool.host_memory(),
              paired_.range_check()),
      made_(paired_, pool) {}

std::span<const Vec3f> LaggedBatch::centres(const Batch& batch, std::size_t f) const {
  const AtomRange last = batch.range(f, std::ranges::max(batch.pairs, {}, &GroupPair::a).a);
  return batch.positions.first(last.first + last.size).subspan(batch.range(f, 0).first);
}

std::shared_ptr<KeptCentres> LaggedBatch::room_to_keep() {
  std::unique_ptr<KeptCentres> room;
  if (!spares_->try_pop(room)) room = std::make_unique<KeptCentres>(pool_);
  return {room.release(), [spares = spares_](KeptCentres* free) { spares->emplace(free); }};
}

const Vec3f* LaggedBatch::keep_in(KeptCentres& kept, std::size_t first,
                                  std::span<const CountedFrame> frames) {
  std::size_t size = 0;
  for (std::size_t f = first; f < frames.size(); ++f) size += centres(batch_.view, f).size();
  if (size == 0) return kept.keep_on_host(0);
  const Vec3f* gathered = nullptr;
  const std::span one = centres(batch_.view, first);
  if (on_device_) {
    if (!gatherer_) gatherer_ = pool_.batch_maker(worker_, {});
    gatherer_->load(std::array{array_of(one, stride())}, 0, frames.size() - first);
    gathered = gatherer_->make(lattices_of(frames.subspan(first)), paired_.bins, {});
  }
  // With several devices, any of them may get the later frame.
  if (gathered != nullptr && pool_.device_count() == 1 &&
      one.size() * paired_.lags.back() <= most_batches_kept_on_device * gatherer_->room()) {
    kept.keep_on_device(gatherer_);
    return gathered;
  }
  Vec3f* room = kept.keep_on_host(size);
  if (gathered != nullptr) {
    pool_.download()(gatherer_->device(), gathered, room, size * sizeof(Vec3f));
    return room;
  }
  const Batch from = batch_.on_host();
  for (Vec3f* next = room; first < frames.size(); ++first)
    next = std::ranges::copy(centres(from, first), next).out;
  return room;
}

void LaggedBatch::keep(ReadyBatch batch, std::span<const CountedFrame> frames) {
  batch_ = std::move(batch);
  on_device_ = batch_.maker != nullptr && paired_.fixed;
  if (paired_.fixed && !fixed_) fixed_ = paired_.sites_across(*frames[0].sites, *frames[0].sites);
  const std::size_t first_kept = frames.size() - std::min(frames.size(), paired_.lags.back());
  const std::shared_ptr<KeptCentres> kept = room_to_keep();
  const Vec3f* next = keep_in(*kept, first_kept, frames);
  own_.resize(frames.size());
  for (std::size_t f = 0; f < frames.size(); ++f) {
    if (paired_.plane) check_upright(frames[f].shape.cell, *paired_.plane);
    LagOrigin own{frames[f].sites, {}, nullptr, frames[f].has_leaflets, batch_.view.frames[f]};
    if (f >= first_kept) {
      const std::size_t size = centres(batch_.view, f).size();
      own.centres = {std::exchange(next, next + size), size};
      own.kept = kept;
    }
    own_[f] = std::make_shared<LagOrigin>(std::move(own));
  }
}

void LaggedBatch::look_back(History& history) {
  origins_.resize(own_.size());
  for (std::size_t f = 0; f < own_.size(); ++f)
    origins_[f] = history.add(std::move(own_[f]), paired_.lags);
}

std::vector<Counted> LaggedBatch::count(const Counted& later,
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
    for (std::size_t f = 0; f < origins_.size();) {
      const Stretch frames = stretch_from(f, lag);
      if (frames.size > 0) count_pairs(frames, later, in_lag, sum);
      f += std::max<std::size_t>(frames.size, 1);
    }
  }
  origins_.clear();
  return sums;
}

// On a device, the origins of a stretch are all of one batch.
LaggedBatch::Stretch LaggedBatch::stretch_from(std::size_t first, std::size_t lag) const {
  std::size_t sites = 0;
  std::size_t f = first;
  while (f < origins_.size() && origins_[f][lag]) {
    if (on_device_ && f < paired_.lags[lag] && origins_[f][lag]->kept != origins_[first][lag]->kept)
      break;
    const AtomRange last = batch_.view.range(f, batch_.view.groups - 1);
    sites +=
        centres(batch_.view, f).size() + last.first + last.size - batch_.view.range(f, 0).first;
    ++f;
    if (on_device_ ? f == paired_.lags[lag] || sites >= most_sites_paired_on_device
                   : pool_.is_full(sites, 0)) {
      break;
    }
  }
  return {first, f - first, lag};
}

void LaggedBatch::pair_on_host(const Stretch& frames, Counted& some) {
  const Batch all = batch_.on_host();
  const Batch later = all.slice(frames.first, frames.size);
  const std::size_t lag = paired_.lags[frames.lag];
  buffer_.reset(transformed(some.frames, [](auto& frame) { return frame.sites->atoms.size(); }));
  for_each_index(0, frames.size, [&](std::size_t k) {
    const Sites& sites = *some.frames[k].sites;
    const std::span<Vec3f> room = buffer_.room(k);
    const bool is_own = frames.first + k >= lag;
    const std::span<const Vec3f> earlier =
        is_own ? centres(all, frames.first + k - lag) : origin(frames, k).centres;
    if (is_own) {
      std::ranges::copy(earlier, room.data());
    } else {
      origin(frames, k).kept->copy(earlier, room.data());
    }
    Vec3f* next = room.data() + earlier.size();
    for (std::int32_t g = 0; g < later.groups; ++g) {
      if (sites.sizes[later.groups + g] > 0) next = std::ranges::copy(later.atoms(k, g), next).out;
    }
    if (some.frames[k].has_leaflets)
      match_leaflets(room.first(earlier.size()), later.positions.subspan(later.range(k, 0).first),
                     paired_);
    const Cell& cell = later.frames[k].cell;
    if (const FrameShape& shape = origin(frames, k).shape; needs_wrapping(shape, cell))
      wrap_centres(room, earlier.size(), shape.lattice);
    buffer_.commit(k, cell, sites.sizes);
    if (some.part.index > 0) return;
    count_listed(sites.twins, room, cell, paired_.bins, some.self);
    count_listed(sites.excluded.listed, room, cell, paired_.bins, some.excluded);
  });
}

bool LaggedBatch::pair_on_device(const Stretch& frames, Counted& some) {
  for (std::size_t k = 0; k < frames.size; ++k) {
    if (needs_wrapping(origin(frames, k).shape, batch_.view.frames[frames.first + k].cell))
      return false;
  }
  // The excluded pairs follow the self pairs, in histograms of their own.
  if (!maker_) {
    listed_ = fixed_->twins;
    for (const auto& [a, b, histogram] : fixed_->excluded.listed)
      listed_.push_back({a, b, histogram + static_cast<std::int32_t>(paired_.pairs.size())});
    maker_ = pool_.batch_maker(worker_, {.listed = listed_});
  }
  const Batch& view = batch_.view;
  std::vector<PositionArray> arrays;
  if (const std::size_t lag = paired_.lags[frames.lag]; frames.first >= lag) {
    arrays.push_back(array_of(centres(view, frames.first - lag), stride()));
  } else {
    // Another backend may have kept them, where this one's device cannot read.
    const LagOrigin& earliest = origin(frames, 0);
    if (!earliest.kept->is_readable_by(pool_, *maker_)) return false;
    arrays.push_back(array_of(earliest.centres, earliest.centres.size()));
  }
  for (std::int32_t g = 0; g < view.groups; ++g) {
    if (fixed_->sizes[view.groups + g] > 0)
      arrays.push_back(array_of(view.atoms(frames.first, g), stride()));
  }
  maker_->load(arrays, 0, frames.size);
  Counts listed(some.self.size() + some.excluded.size());
  const Vec3f* positions = maker_->make(lattices_of(some.frames), paired_.bins, listed);
  if (positions == nullptr) return false;
  made_.take(*maker_, positions, some.frames,
             std::vector<std::span<const std::size_t>>(frames.size, fixed_->sizes));
  const auto middle = listed.begin() + std::ssize(some.self);
  some.self.assign(listed.begin(), middle);
  some.excluded.assign(middle, listed.end());
  return true;
}

void LaggedBatch::count_pairs(const Stretch& frames, const Counted& later,
                              const BatchCounter::Proceed& proceed, Counted& sum) {
  const std::span own = std::span(later.frames).subspan(frames.first, frames.size);
  Counted some{.frames = {own.begin(), own.end()}, .part = later.part};
  some.self.resize(sum.self.size());
  some.excluded.resize(sum.excluded.size());
  ReadyBatch paired{{}, [&] { return buffer_.view(); }, batch_.verify};
  {
    const ProfileRange range("Pair_Frames");
    for_each_index(0, frames.size, [&](std::size_t k) {
      const LagOrigin& earlier = origin(frames, k);
      if (earlier.has_leaflets || own[k].has_leaflets) check_same_leaflets(earlier, own[k]);
      some.frames[k].sites = fixed_ ? fixed_ : paired_.sites_across(*earlier.sites, *own[k].sites);
    });
    Counted hosts = some;
    const bool is_made = on_device_ && pair_on_device(frames, some);
    if (!is_made || batch_.verify) pair_on_host(frames, is_made ? hosts : some);
    paired.view = buffer_.view();
    if (is_made && batch_.verify) {
      made_.require_equal_to(paired.view);
      require_equal(some.self, hosts.self, paired_.bins, "the device's self part");
      require_equal(some.excluded, hosts.excluded, paired_.bins, "the device's exclusions");
    }
    if (is_made)
      paired = {made_.view(), [&] { return made_.download(); }, batch_.verify, maker_.get()};
  }
  counter_.count(paired, proceed, some);
  paired_.confine(paired, some);
  add_counts(sum.counts, some.counts);
  add_counts(sum.self, some.self);
  add_counts(sum.excluded, some.excluded);
  if (sum.confined.empty()) sum.confined.resize(some.confined.size());
  for (std::size_t h = 0; h < some.confined.size(); ++h) sum.confined[h] += some.confined[h];
  sum.frames.insert(sum.frames.end(), some.frames.begin(), some.frames.end());
  std::ranges::copy(paired.view.ranges, std::back_inserter(sum.ranges));
}

}  // namespace gofr
