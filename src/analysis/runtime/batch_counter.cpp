#include "gofr/analysis/runtime/batch_counter.hpp"

#include "gofr/core/lists.hpp"
#include "gofr/core/pair_bin.hpp"
#include "gofr/input/neighbours/host_search.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

/// Says whether the first frame has many small groups of centres whose atoms lie far apart. A pair
/// kernel makes one tile of such a group, and then tries it against most of the cell.
bool has_scattered_sites(const Batch& batch) {
  constexpr std::size_t samples = 16;
  constexpr std::size_t most_atoms = 64;
  // Listing a pair costs about ten trials, and compact groups have a few trials for each pair.
  constexpr double most_trials_of_a_pair = 40;
  const FrameShape& frame = batch.frames.front();
  const double rmax = batch.bins.rmax;
  double halos = 0;
  for (std::size_t k = 0; k < samples && batch.pairs.size() >= 4 * samples; ++k) {
    const std::span atoms = batch.atoms(0, batch.pairs[k * batch.pairs.size() / samples].a);
    if (atoms.size() > most_atoms) return false;
    Vec3d low{};
    Vec3d high{};
    for (const Vec3f atom : atoms) {
      const Vec3d d = nearest_image(atoms.front(), atom, frame.lattice);
      low = lower_corner(low, d);
      high = upper_corner(high, d);
    }
    const Vec3d sides = high - low + 2.0 * Vec3d{rmax, rmax, rmax};
    halos += std::min(sides.x * sides.y * sides.z / frame.cell.volume(), 1.0);
  }
  // Within the cell's own range, every image in range is a minimum image.
  const auto has_room = [&](const FrameShape& each) {
    return rmax < 0.99 * each.cell.largest_rmax();
  };
  return halos / samples > most_trials_of_a_pair * share_in_range(frame.cell, rmax) &&
         std::ranges::all_of(batch.frames, has_room);
}

}  // namespace

BatchCounter::BatchCounter(const Layout& layout, DevicePool& pool, std::size_t worker)
    : layout_(layout),
      pool_(pool),
      worker_(worker),
      search_(layout.searches() ? pool.neighbour_search(worker) : nullptr),
      clusters_(layout.bins, layout.groups, layout.pairs, pool.host_memory()) {}

void BatchCounter::reserve(const Batch& batch) {
  if (layout_.uses_kernels()) pool_.reserve(worker_, batch);
}

void BatchCounter::count(const ReadyBatch& batch, const Proceed& proceed, Counted& counted) {
  if (layout_.takes_histograms()) counted.counts = histograms(batch, proceed, counted);
  if (layout_.excludes) add_clusters(batch, [&](double) { return proceed(1); }, counted);
  counted.answers.resize(layout_.questions.size());
  for (std::size_t m = 0; m < layout_.questions.size() && counted.part.index == 0; ++m) {
    const std::optional<Question>& question = layout_.questions[m];
    if (!question) continue;
    const std::int32_t bins = layout_.measures[m]->pooled_bins();
    counted.answers[m] = bins > 0 ? ask_pooled(*question, bins, batch, proceed, counted)
                                  : ask(*question, batch, proceed, counted);
  }
}

// The groups of the centres come first and lie side by side, so one range holds them all.
Answer BatchCounter::ask_pooled(const Question& question, std::int32_t bins,
                                const ReadyBatch& batch, const Proceed& proceed, Counted& counted) {
  const Batch& all = batch.view;
  const std::int32_t last = std::ranges::max(all.pairs, {}, &GroupPair::a).a;
  std::vector<AtomRange> ranges;
  std::vector<GroupPair> pairs;
  pairs.reserve(all.groups - last);
  for (std::int32_t g = 1; g < all.groups - last; ++g) pairs.push_back({0, g});
  for (std::size_t f = 0; f < all.frames.size(); ++f) {
    const std::int32_t first = all.range(f, 0).first;
    ranges.push_back({first, all.range(f, last).first + all.range(f, last).size - first});
    for (const GroupPair pair : pairs) ranges.push_back(all.range(f, last + pair.b));
  }
  const auto pooled = [&](Batch view) {
    view.bins = Bins::with_count(view.bins.rmax, bins);
    view.groups -= last;
    view.pairs = pairs;
    view.ranges = ranges;
    view.samples = {};
    return view;
  };
  const Answer rows =
      ask(question, {pooled(all), [&] { return pooled(batch.on_host()); }, batch.verify}, proceed,
          counted);
  return transformed(all.pairs, [&](GroupPair pair) { return rows[pair.b - last - 1]; });
}

Counts BatchCounter::histograms(const ReadyBatch& batch, const Proceed& proceed, Counted& counted) {
  Counts counts(batch.view.count_size());
  // The molecules that are excluded come as a batch of their own, whose frames are not these.
  const bool may_list = pool_.backend() == "simd" && pool_.kernel() == Kernel::tuned &&
                        batch.view.frames.data() != clusters_.view().frames.data();
  if (layout_.images == Images::all || (may_list && has_scattered_sites(batch.view))) {
    const Answer rows = ask(EveryImage(), batch, proceed, counted);
    for (std::size_t h = 0; h < rows.size(); ++h)
      std::ranges::copy(rows[h][0], &counts[h * layout_.bins.count]);
    return counts;
  }
  counted.used_backend = true;
  Batch part = batch.view;
  part.part = counted.part;
  if (!pool_.count(worker_, part, counts, proceed) ||
      (batch.verify && !pool_.verify(batch.on_host(), counts, [&] { return proceed(0); }))) {
    throw Stopped();
  }
  return counts;
}

void BatchCounter::add_clusters(const ReadyBatch& batch, const Proceed& proceed, Counted& counted) {
  std::vector<std::pair<std::size_t, const Cluster*>> all;
  for (std::size_t f = 0; f < counted.frames.size(); ++f) {
    for (const Cluster& cluster : counted.frames[f].sites->excluded.clusters)
      all.emplace_back(f, &cluster);
  }
  if (all.empty()) return;
  const Batch whole = batch.on_host();
  for (std::span rest(all); !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), layout_.most_frames()));
    rest = rest.subspan(some.size());
    clusters_.reset(transformed(some, [](auto& one) { return one.second->sites.size(); }));
    for_each_index(0, some.size(), [&](std::size_t c) {
      const auto [frame, cluster] = some[c];
      const std::span points = whole.positions.subspan(whole.range(frame, 0).first);
      std::ranges::transform(cluster->sites, clusters_.room(c).begin(),
                             [&](std::int32_t site) { return points[site]; });
      clusters_.commit(c, whole.frames[frame].cell, cluster->sizes);
    });
    const auto view = [&] { return clusters_.view(); };
    add_counts(counted.excluded, histograms({view(), view, batch.verify}, proceed, counted));
  }
}

Answer BatchCounter::ask(const Question& question, const ReadyBatch& batch, const Proceed& proceed,
                         Counted& counted) {
  const std::vector frames = transformed(counted.frames, [](const CountedFrame& frame) {
    return SearchedFrame{frame.sites ? frame.sites->left_out() : LeftOut(), frame.hash};
  });
  const std::function<bool()> stopped = [&] { return !proceed(0); };
  const auto own_part = [&](Batch view) {
    view.part = counted.part;
    return view;
  };
  std::optional<Answer> answer;
  pool_.search([&] {
    if (search_) answer = search_->answer(question, own_part(batch.view), frames, stopped);
    counted.used_backend = counted.used_backend || answer;
    if (!answer) answer = answer_on_host(question, own_part(batch.on_host()), frames, stopped);
  });
  if (batch.verify &&
      answer != answer_on_host(question, batch.on_host(), frames, stopped, Method::plain)) {
    throw VerificationError("the search for neighbours differs from a trial of every pair");
  }
  return std::move(*answer);
}

}  // namespace gofr
