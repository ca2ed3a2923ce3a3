#include "gofr/input/neighbours/host_search.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <atomic>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/core/pair_bin.hpp"
#include "gofr/input/neighbours/angle_counter.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

// Groups of centres with up to so many sites are searched together, by listing their pairs.
constexpr std::int32_t most_sites_of_small_group = 64;
// The images of so many atoms take 64 MB.
constexpr double most_images_at_once = 4e6;

/// Each thread has one. With a key of its own, a look-up takes no hash.
using Answers = tbb::enumerable_thread_specific<Answer, tbb::cache_aligned_allocator<Answer>,
                                                tbb::ets_key_per_instance>;

/// The positions of some sites, and the number of the first among the frame's.
struct Group {
  std::span<const Vec3f> points;
  std::int32_t first;

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(points.size()); }
  [[nodiscard]] bool has(std::int32_t site) const { return site >= first && site < first + size(); }
};

GOFR_FMA_CLONES void place_probes(FrameShape shape, std::uint64_t hash, std::span<Vec3f> probes) {
  const auto count = static_cast<std::uint32_t>(probes.size());
  for (std::uint32_t i = 0; i < count; ++i) probes[i] = probe(shape, hash, i);
}

/// A centre and a neighbour, each by its number within its group.
using Arm = std::array<std::int32_t, 2>;

GOFR_FMA_CLONES void displace(std::span<const Arm> arms, const Vec3f* centres, const Vec3f* others,
                              Lattice lattice, Vec3d* displacements) {
  for (const auto [centre, other] : arms)
    *displacements++ = nearest_image(centres[centre], others[other], lattice);
}

/// Searches one frame for a run of histograms that have the same neighbours, and whose centres
/// follow each other. With an RDF for each site, one pass thus serves thousands of histograms.
class RunSearch {
 public:
  RunSearch(const Batch& batch, std::size_t f, const SearchedFrame& frame, std::size_t first,
            bool joins, const QueryOptions& options, Answers& answers)
      : batch_(batch),
        shape_(batch.frames[f]),
        hash_(frame.hash),
        left_out_(frame.left_out),
        options_(options),
        answers_(answers),
        first_(first) {
    const auto [a, b] = batch.pairs[first];
    const auto is_small = [&](std::int32_t group) {
      return group != b && batch.range(f, group).size <= most_sites_of_small_group;
    };
    std::int32_t group = a;
    do {
      sizes_.push_back(batch.range(f, group).size);
      histogram_of_.insert(histogram_of_.end(), sizes_.back(), group++ - a);
    } while (joins && is_small(a) && end() < batch.pairs.size() &&
             batch.pairs[end()] == GroupPair{group, b} && is_small(group));
    const std::int32_t start = batch.range(f, 0).first;
    centres_ = {batch.positions.subspan(batch.range(f, a).first, histogram_of_.size()),
                batch.range(f, a).first - start};
    others_ = {batch.atoms(f, b), batch.range(f, b).first - start};
    like_ = a == b;
  }

  /// Returns the histogram after the run's last.
  [[nodiscard]] std::size_t end() const { return first_ + sizes_.size(); }

  void operator()(const NeighbourNumbers& question) const {
    const Bins range = Bins::with_count(question.radius, 1);
    if (!is_single() || !left_out_.empty() || (like_ && question.as_one_centre))
      return count_from_lists(range, question.as_one_centre);
    if (question.as_one_centre) {
      if (centres_.size() == 0) return;
      const auto met = std::ranges::count(query(centres_, range).nearest(others_.points), 0);
      auto& [forward, reverse] = own(0);
      forward.add(met);
      reverse.add(0, others_.size() - met);
      return reverse.add(1, met);
    }
    const auto tally = [&](const Group& centres, const Group& others) {
      Frequencies found;
      for (const std::int32_t number : query(others, range).count(centres.points))
        found.add(number - (like_ ? 1 : 0));
      return found;
    };
    const Frequencies forward = tally(centres_, others_);
    const Frequencies reverse = like_ ? forward : tally(others_, centres_);
    own(0)[0] += forward;
    own(0)[1] += reverse;
  }

  void operator()(const NearestCentres& question) const {
    if (centres_.size() == 0) return;
    const std::size_t count = others_.points.size();
    std::vector<Vec3f> points(count + probes_for(count));
    std::ranges::copy(others_.points, points.begin());
    place_probes(shape_, hash_, std::span(points).subspan(count));
    if (question.plane) project(points, *question.plane);
    if (!is_single()) return find_nearest_from_lists(points);

    std::vector<std::int32_t> bins = query(centres_, batch_.bins).nearest(points);
    find_nearest_not_left_out(bins);
    std::array<Frequencies, 2>& found = own(0);
    for (Frequencies& each : found) each.resize(batch_.bins.count + 1);
    for (std::size_t i = 0; i < points.size(); ++i) ++found[i < count ? 0 : 1][bins[i]];
  }

  void operator()(const EveryImage& /*question*/) const {
    QueryOptions options = options_;
    options.images = Images::all;
    const auto index = batch_.part.index;
    const auto start = [&](std::int64_t part) {
      return static_cast<std::int32_t>(part * centres_.size() / batch_.part.count);
    };
    const std::int32_t from = start(index);
    const std::span points = centres_.points.subspan(from, start(index + 1) - from);
    const auto step = static_cast<std::int32_t>(
        most_images_at_once /
        std::pow(std::cbrt(images_in_range(shape_.cell, batch_.bins.rmax)) + 1, 3));
    const auto add = [&](const Neighbours& found) {
      Frequencies& counts = own(histogram_of_[from + found.point])[0];
      counts.resize(batch_.bins.count);
      for (const std::int32_t bin : found.bins) ++counts[bin];
    };
    for (std::int32_t first = 0; first < others_.size(); first += step) {
      NeighbourQuery(others_.points.subspan(first, std::min(step, others_.size() - first)),
                     shape_.cell, batch_.bins, options)
          .each(points, add, like_ ? std::optional(from - first) : std::nullopt);
    }
  }

  void operator()(const NeighbourAngles& question) const {
    const Bins range = Bins::with_count(question.radius, 1);
    const auto tally = [&](const Group& centres, const Group& others, std::size_t way) {
      query(others, range).in_bunches(centres.points, [&](std::span<const Neighbours> bunch) {
        const auto histogram = [&](const Neighbours& found) {
          return way == 0 ? histogram_of_[found.point] : 0;
        };
        for (auto from = bunch.begin(), to = from; from != bunch.end(); from = to) {
          while (to != bunch.end() && histogram(*to) == histogram(*from)) ++to;
          tally_arms(question, centres, others, {from, to}, own(histogram(*from))[way]);
        }
      });
    };
    tally(centres_, others_, 0);
    if (question.both_ways && !like_) tally(others_, centres_, 1);
  }

 private:
  /// The reference takes the way through lists, so that it checks the short cuts too.
  [[nodiscard]] bool is_single() const {
    return sizes_.size() == 1 && options_.method == Method::fast;
  }

  [[nodiscard]] NeighbourQuery query(const Group& group, const Bins& range) const {
    return {group.points, shape_.cell, range, options_};
  }

  /// Returns this thread's arrays for one of the run's histograms.
  [[nodiscard]] std::array<Frequencies, 2>& own(std::size_t histogram) const {
    return answers_.local()[first_ + histogram];
  }

  [[nodiscard]] bool is_left_out(std::int32_t centre, std::int32_t other) const {
    return left_out_.has(centres_.first + centre, others_.first + other);
  }

  [[nodiscard]] bool may_be_left_out(std::int32_t other) const {
    if (other >= others_.size()) return false;
    const std::int32_t site = others_.first + other;
    return like_ || left_out_.in_cluster(site) ||
           std::ranges::any_of(left_out_.partners_of(site),
                               [&](std::int32_t partner) { return centres_.has(partner); });
  }

  /// Goes through the centres that a point has found. It calls `take` with each that is not left
  /// out, and then `close` once for each histogram that has had one.
  template <class Take, class Close>
  void by_histogram(const Neighbours& found, const Take& take, const Close& close) const {
    const bool checks = may_be_left_out(found.point);
    std::int32_t open = -1;
    for (std::size_t k = 0; k < found.atoms.size(); ++k) {
      if (checks && is_left_out(found.atoms[k], found.point)) continue;
      const std::int32_t histogram = histogram_of_[found.atoms[k]];
      if (open >= 0 && histogram != open) close(open);
      open = histogram;
      take(found.atoms[k], found.bins[k]);
    }
    if (open >= 0) close(open);
  }

  void tally_arms(const NeighbourAngles& question, const Group& centres, const Group& others,
                  std::span<const Neighbours> bunch, Frequencies& counts) const {
    thread_local std::vector<Arm> arms;
    thread_local std::vector<Vec3d> displacements;
    thread_local std::vector<std::size_t> ends;
    thread_local AngleCounter angles(1);
    const std::size_t most =
        sum_over(bunch, [](const Neighbours& each) { return each.atoms.size(); });
    arms.resize(std::max(arms.size(), most));
    displacements.resize(arms.size());
    ends.resize(bunch.size());
    const bool checks = !left_out_.empty();
    std::size_t size = 0;
    for (std::size_t k = 0; k < bunch.size(); ++k) {
      const std::int32_t site = centres.first + bunch[k].point;
      for (const std::int32_t other : bunch[k].atoms) {
        if (checks && left_out_.has(site, others.first + other)) continue;
        arms[size] = {bunch[k].point, other};
        size += others.first + other != site ? 1 : 0;
      }
      ends[k] = size;
    }
    displace(std::span(arms).first(size), centres.points.data(), others.points.data(),
             shape_.lattice, displacements.data());
    if (angles.bins() != question.bins) angles = AngleCounter(question.bins);
    counts.resize(question.bins);
    angles.add(std::span(displacements).first(size), ends, counts);
  }

  void count_from_lists(const Bins& range, bool as_one_centre) const {
    const auto raise = [](std::int32_t& count) {
      std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed);
    };
    std::vector<std::int32_t> around(centres_.size());
    std::vector<std::int32_t> met(sizes_.size());
    query(centres_, range).each(others_.points, [&](const Neighbours& found) {
      Answer& answer = answers_.local();
      std::size_t number = 0;
      by_histogram(
          found,
          [&](std::int32_t centre, std::int32_t) {
            ++number;
            if (!as_one_centre) raise(around[centre]);
          },
          [&](std::int32_t histogram) {
            raise(met[histogram]);
            answer[first_ + histogram][1].add(as_one_centre ? 1 : number);
            number = 0;
          });
    });
    Answer& answer = answers_.local();
    for (std::size_t h = 0; h < sizes_.size(); ++h) {
      if (as_one_centre && sizes_[h] == 0) continue;
      answer[first_ + h][1].add(0, others_.size() - met[h]);
      if (as_one_centre) answer[first_ + h][0].add(met[h]);
    }
    for (std::int32_t centre = 0; centre < centres_.size() && !as_one_centre; ++centre)
      answer[first_ + histogram_of_[centre]][0].add(around[centre]);
  }

  // All points start beyond the range, and each that finds a centre is moved from there. One
  // thread's count beyond may then wrap round below zero, but the sum over the threads is right.
  void find_nearest_from_lists(std::span<const Vec3f> points) const {
    const std::int32_t beyond = batch_.bins.count;
    for (std::size_t h = 0; h < sizes_.size(); ++h) {
      if (sizes_[h] == 0) continue;
      auto& [neighbours, probes] = own(h);
      neighbours.add(beyond, others_.size());
      probes.add(beyond, points.size() - others_.size());
    }
    query(centres_, batch_.bins).each(points, [&](const Neighbours& found) {
      Answer& answer = answers_.local();
      std::int32_t nearest = beyond;
      by_histogram(
          found, [&](std::int32_t, std::int32_t bin) { nearest = std::min(nearest, bin); },
          [&](std::int32_t histogram) {
            Frequencies& counts = answer[first_ + histogram][found.point < others_.size() ? 0 : 1];
            counts.resize(beyond + 1);
            ++counts[std::exchange(nearest, beyond)];
            --counts[beyond];
          });
    });
  }

  // The search for the nearest knows of no pair that is left out, so such neighbours are done
  // again. They mostly lie among the centres, and need only a short range.
  void find_nearest_not_left_out(std::span<std::int32_t> bins) const {
    const Bins& all = batch_.bins;
    std::vector<std::int32_t> open;
    for (std::int32_t i = 0; i < others_.size() && (like_ || !left_out_.empty()); ++i) {
      if (may_be_left_out(i)) open.push_back(i);
    }
    for (std::int32_t share = 8; share > 0 && !open.empty(); share /= 2) {
      std::vector<Vec3f> points(open.size());
      for (std::size_t k = 0; k < open.size(); ++k) {
        points[k] = others_.points[open[k]];
        bins[open[k]] = all.count;
      }
      const std::int32_t count = ceil_div(all.count, share);
      query(centres_, {all.edge(count), count, all.scale, all.offset})
          .each(points, [&](const Neighbours& found) {
            std::int32_t& nearest = bins[open[found.point]];
            for (std::size_t k = 0; k < found.atoms.size(); ++k) {
              if (found.bins[k] < nearest && !is_left_out(found.atoms[k], open[found.point]))
                nearest = found.bins[k];
            }
          });
      std::erase_if(open, [&](std::int32_t i) { return bins[i] < all.count; });
    }
  }

  const Batch& batch_;
  const FrameShape& shape_;
  std::uint64_t hash_;
  LeftOut left_out_;
  const QueryOptions& options_;
  Answers& answers_;
  std::size_t first_;
  /// These hold each histogram's number of centres, and each centre's histogram within the run.
  std::vector<std::int32_t> sizes_;
  std::vector<std::int32_t> histogram_of_;
  Group centres_{};
  Group others_{};
  bool like_ = false;
};

}  // namespace

Answer answer_on_host(const Question& question, const Batch& batch,
                      std::span<const SearchedFrame> frames, const std::function<bool()>& stopped,
                      Method method) {
  const QueryOptions options{.method = method, .stopped = stopped};
  const auto* angles = std::get_if<NeighbourAngles>(&question);
  const bool joins = angles == nullptr || !angles->both_ways;
  Answers answers(batch.pairs.size());
  for_each_index(0, frames.size(), [&](std::size_t f) {
    for (std::size_t h = 0; h < batch.pairs.size();) {
      if (stopped && stopped()) throw Stopped();
      const RunSearch search(batch, f, frames[f], h, joins, options, answers);
      std::visit(search, question);
      h = search.end();
    }
  });
  Answer sum;
  for (Answer& some : answers) {
    if (sum.empty()) {
      sum = std::move(some);
      continue;
    }
    for (std::size_t h = 0; h < sum.size(); ++h) {
      for (std::size_t k = 0; k < sum[h].size(); ++k) sum[h][k] += some[h][k];
    }
  }
  sum.resize(batch.pairs.size());
  return sum;
}

}  // namespace gofr
