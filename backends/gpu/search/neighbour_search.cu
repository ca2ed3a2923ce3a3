#include <algorithm>

#include "few_centres.cuh"
#include "gofr/core/error.hpp"
#include "neighbour_search.hpp"

namespace gofr::backends::gpu {
namespace {

// Groups of centres with up to so many sites share a pass.
constexpr int most_sites_of_small_group = 256;
// A pass takes as many frames as have so many points. They fill any GPU, and take about 100 MB.
constexpr std::size_t most_points = 3'000'000;
// A launch that tries so many pairs takes about a tenth of a second.
constexpr double most_pairs = 1e10;
constexpr int most_shared_counts = 4096;
// Past this, the answer would take over 100 MB.
constexpr std::size_t most_counts = 8'000'000;

/// Returns how many histograms, from `first` on, one pass can serve.
int run_from(const Batch& batch, std::size_t first) {
  const GroupPair pair = batch.pairs[first];
  const auto joins = [&](int k) {
    if (first + k == batch.pairs.size() || pair.a + k == pair.b ||
        batch.pairs[first + k] != GroupPair{pair.a + k, pair.b}) {
      return false;
    }
    for (std::size_t f = 0; f < batch.frames.size(); ++f) {
      if (batch.range(f, pair.a + k).size > most_sites_of_small_group) return false;
    }
    return true;
  };
  int size = 0;
  while (joins(size)) ++size;
  return std::max(size, 1);
}

/// Returns the range of each frame that some groups, from `first` on, take together.
std::vector<AtomRange> ranges_of(const Batch& batch, int first, int groups) {
  std::vector<AtomRange> ranges(batch.frames.size());
  for (std::size_t f = 0; f < ranges.size(); ++f) {
    const AtomRange last = batch.range(f, first + groups - 1);
    ranges[f].first = batch.range(f, first).first;
    ranges[f].size = last.first + last.size - ranges[f].first;
  }
  return ranges;
}

/// Adds up a function of a histogram's numbers of centres and of neighbours, over the frames.
template <class Term>
std::uint64_t sum_over_frames(const Batch& batch, std::size_t histogram, const Term& term) {
  const GroupPair pair = batch.pairs[histogram];
  std::uint64_t sum = 0;
  for (std::size_t f = 0; f < batch.frames.size(); ++f)
    sum += term(batch.range(f, pair.a).size, batch.range(f, pair.b).size);
  return sum;
}

class GpuSearch final : public SiteSearch {
 public:
  explicit GpuSearch(const Device& device) : device_(device.number) {}

  std::optional<Answer> answer(const Question& question, const Batch& batch,
                               std::span<const SearchedFrame> frames,
                               const std::function<bool()>& stopped) override {
    if (batch.part.count > 1) return std::nullopt;
    const DeviceScope scope(device_);
    try {
      return std::visit([&](const auto& one) { return answer_to(one, {batch, frames, stopped}); },
                        question);
    } catch (const Declined&) {
      stream_.wait();
      return std::nullopt;
    }
  }

  bool count(const Batch& batch, std::span<std::uint64_t> counts) override {
    const DeviceScope scope(device_);
    try {
      const Answer rows = histograms<false>(batch, {});
      for (std::size_t h = 0; h < rows.size(); ++h)
        add_counts(counts.subspan(h * batch.bins.count, rows[h][0].size()), rows[h][0]);
      return true;
    } catch (const Declined&) {
      stream_.wait();
      return false;
    }
  }

 private:
  struct Asked {
    const Batch& batch;
    std::span<const SearchedFrame> frames;
    const std::function<bool()>& stopped;
  };

  /// The search of some frames for one run of histograms. Their positions are on the device.
  struct Pass {
    Asked asked;
    Bins bins;
    std::size_t histogram;
    Run run;
    /// These are of each frame.
    std::vector<AtomRange> centre_ranges;
    std::vector<AtomRange> neighbour_ranges;
    /// The threads take the centres, and the grids suit the neighbours.
    bool turned;
    /// `sort` fills these in.
    BoxGrids grids = {};
    BoxedPoints centres = {};
    BoxedPoints neighbours = {};

    [[nodiscard]] GroupPair pair() const { return asked.batch.pairs[histogram]; }
    [[nodiscard]] bool is_like() const { return pair().a == pair().b; }
  };

  Answer answer_to(const NeighbourAngles& question, const Asked& asked) {
    const AskAngles angles{cosines_.upload(upper_cosines(question.bins), stream_)};
    clear_rows(asked.batch, 2, static_cast<int>(question.bins));
    const auto count = [&](Pass& pass, int array) {
      sort(pass);
      // A thread's work is in the pairs of the atoms that it meets.
      pass.grids.work *= pass.grids.work;
      ask(angles, pass, pass.neighbours, array);
    };
    search(asked, Bins::with_count(question.radius, 1), [&](Pass& pass) {
      pass.turned = true;
      count(pass, 0);
      // Only one histogram at a time can have its neighbours at the corners.
      for (int k = 0; k < pass.run.size && question.both_ways; ++k) {
        Pass one = pass_of(pass.asked, pass.bins, pass.histogram + k, 1);
        if (!one.is_like()) count(one, 1);
      }
    });
    if (most_missing() > 0) throw Declined();
    return download_rows();
  }

  Answer answer_to(const EveryImage& /*question*/, const Asked& asked) {
    return histograms<true>(asked.batch, asked.stopped);
  }

  template <bool EveryImage>
  Answer histograms(const Batch& batch, const std::function<bool()>& stopped) {
    const std::vector<SearchedFrame> nothing_left_out(batch.frames.size());
    clear_rows(batch, 1, batch.bins.count);
    search({batch, nothing_left_out, stopped}, batch.bins,
           [&](Pass& pass) { ask(AskPairs<EveryImage>{pass.is_like()}, pass, sort(pass), 0); });
    return download_rows();
  }

  // The kernels tally only the points that find a centre, so these two add the others.

  Answer answer_to(const NeighbourNumbers& question, const Asked& asked) {
    const auto count = [&](Pass& pass) {
      const AskNumbers numbers{question.as_one_centre, pass.is_like(),
                               numbers_.zeroed(pass.asked.batch.positions.size(), stream_)};
      ask(numbers, pass, sort(pass), 1);
      const Rows rows = rows_of(pass, 0);
      launch(tally_centres, dim3(pass.centres.most / search_threads + 1, pass.grids.frames.size()),
             search_threads, rows.shared * sizeof(unsigned), stream_, numbers, pass.run, rows);
    };
    // The highest number is not known ahead, so a batch that exceeds the rows is searched again.
    for (int missing = 1; missing > 0;) {
      clear_rows(asked.batch, 2, numbers_in_row_);
      search(asked, Bins::with_count(question.radius, 1), count);
      missing = most_missing();
      numbers_in_row_ = std::max(numbers_in_row_, missing + missing / 2 + 1);
    }
    Answer found = download_rows();
    for (std::size_t h = 0; h < found.size(); ++h) {
      const std::uint64_t all = sum_over_frames(asked.batch, h, [&](int centres, int neighbours) {
        return centres > 0 || !question.as_one_centre ? neighbours : 0;
      });
      found[h][1].add(0, all - found[h][1].total());
    }
    return found;
  }

  Answer answer_to(const NearestCentres& question, const Asked& asked) {
    const Batch& batch = asked.batch;
    Vec3f kept{1, 1, 1};
    if (question.plane) project({&kept, 1}, *question.plane);
    clear_rows(batch, 2, batch.bins.count);
    search(asked, batch.bins, [&](Pass& pass) {
      if (std::ranges::max(pass.centre_ranges, {}, &AtomRange::size).size <= few_centres)
        return try_every_centre(pass, kept);
      const auto ask_both = [&](const auto& what) {
        ask(what, pass, sort(pass), 0);
        pass.run.left_out = nullptr;
        ask(what, pass, sorted_probes(pass, kept), 1);
      };
      pass.run.size == 1 ? ask_both(AskNearest{}) : ask_both(AskNearestOfEach{});
    });
    Answer found = download_rows();
    for (std::size_t h = 0; h < found.size(); ++h) {
      const std::array all{
          sum_over_frames(batch, h, [](int centres, int n) { return centres > 0 ? n : 0; }),
          sum_over_frames(batch, h,
                          [](int centres, int n) { return centres > 0 ? probes_for(n) : 0; })};
      for (std::size_t k = 0; k < all.size() && all[1] > 0; ++k)
        found[h][k].add(batch.bins.count, all[k] - found[h][k].total());
    }
    return found;
  }

  /// Cuts the batch into as many frames as a pass can take.
  void search(const Asked& asked, const Bins& bins, const std::function<void(Pass&)>& enqueue) {
    const Batch& batch = asked.batch;
    for (std::size_t from = 0, to = 0; from < batch.frames.size(); from = to) {
      const std::size_t first = batch.range(from, 0).first;
      std::size_t end = first;
      for (; to < batch.frames.size() && end - first + (to - from) * probes_for(0) < most_points;
           ++to) {
        const AtomRange last = batch.range(to, batch.groups - 1);
        end = last.first + last.size;
      }
      Batch some = batch.slice(from, to - from);
      std::vector<AtomRange> ranges(some.ranges.begin(), some.ranges.end());
      for (AtomRange& range : ranges) range.first -= static_cast<int>(first);
      some.ranges = ranges;
      some.positions = batch.positions.subspan(first, end - first);
      if (!batch.on_device)
        some.positions = {positions_.upload(some.positions, stream_), end - first};
      search_runs({some, asked.frames.subspan(from, to - from), asked.stopped}, bins, enqueue);
    }
  }

  void search_runs(const Asked& asked, const Bins& bins,
                   const std::function<void(Pass&)>& enqueue) {
    const Batch& batch = asked.batch;
    ranges_.upload(batch.ranges, stream_);
    left_out_.upload(asked.frames, stream_);
    for (std::size_t h = 0; h < batch.pairs.size();) {
      Pass pass = pass_of(asked, bins, h, run_from(batch, h));
      enqueue(pass);
      h += pass.run.size;
    }
  }

  [[nodiscard]] Pass pass_of(const Asked& asked, const Bins& bins, std::size_t h, int size) const {
    const Batch& batch = asked.batch;
    const auto [a, b] = batch.pairs[h];
    const Run run{ranges_.data(), batch.groups, a, size, left_out_.data()};
    std::vector<AtomRange> centres = ranges_of(batch, a, size);
    std::vector<AtomRange> neighbours = ranges_of(batch, b, 1);
    // Only a solvent's points near the sites would have work, while each site has about as much as
    // the next. But the sites must be many, or each would keep its thread for too long.
    const double in_range = neighbours[0].size * share_in_range(batch.frames[0].cell, bins.rmax);
    const bool turned = size > 1 && 1.0 * centres.size() * centres[0].size > 2 * in_range;
    return {asked, bins, h, run, std::move(centres), std::move(neighbours), turned};
  }

  /// Sorts a pass's centres and neighbours into boxes, and returns the neighbours.
  const BoxedPoints& sort(Pass& pass) {
    const Batch& batch = pass.asked.batch;
    pass.grids = {pass.bins.rmax};
    for (std::size_t f = 0; f < batch.frames.size(); ++f) {
      const AtomRange sought = (pass.turned ? pass.neighbour_ranges : pass.centre_ranges)[f];
      if (!pass.grids.add(batch.frames[f], sought.size)) throw Declined();
    }
    const BoxGrid* grids = grids_.upload(pass.grids.frames, stream_);
    const auto sorted = [&](BoxSorter& sorter, std::span<const AtomRange> ranges) {
      return sorter.sort({batch.positions.data(), ranges}, pass.grids, grids, stream_);
    };
    pass.centres = sorted(centres_, pass.centre_ranges);
    return pass.neighbours = pass.is_like() ? pass.centres : sorted(points_, pass.neighbour_ranges);
  }

  void try_every_centre(const Pass& pass, Vec3f kept) {
    const Batch& batch = pass.asked.batch;
    std::vector<RoughFrame> frames;
    frames.reserve(batch.frames.size());
    for (std::size_t f = 0; f < batch.frames.size(); ++f)
      frames.emplace_back(batch.frames[f], pass.asked.frames[f].hash, pass.bins.rmax);
    rough_frames_.upload(frames, stream_);
    const auto run = [&](auto kernel, int points, const Rows& rows) {
      launch(kernel, dim3(points / points_of_block + 1, frames.size()), search_threads,
             rows.shared * sizeof(unsigned), stream_, rough_frames_.data(), batch.positions.data(),
             pass.pair().b, kept, pass.run, pass.bins, rows);
    };
    const int most = std::ranges::max(pass.neighbour_ranges, {}, &AtomRange::size).size;
    run(nearest_of_few<false>, most, rows_of(pass, 0));
    run(nearest_of_few<true>, static_cast<int>(probes_for(most)), rows_of(pass, 1));
  }

  /// The probes take the place of the pass's sorted neighbours.
  BoxedPoints sorted_probes(const Pass& pass, Vec3f kept) {
    const Batch& batch = pass.asked.batch;
    std::vector<AtomRange> ranges = pass.neighbour_ranges;
    std::vector<std::uint64_t> hashes(ranges.size());
    int total = 0;
    int most = 0;
    for (std::size_t f = 0; f < ranges.size(); ++f) {
      ranges[f] = {total, static_cast<int>(probes_for(ranges[f].size))};
      hashes[f] = pass.asked.frames[f].hash;
      total += ranges[f].size;
      most = std::max(most, ranges[f].size);
    }
    Vec3f* probes = probes_.reserve(total);
    PerFrame{static_cast<int>(ranges.size()), stream_}(
        most, place_probes, shapes_.upload(batch.frames, stream_), hashes_.upload(hashes, stream_),
        probe_ranges_.upload(ranges, stream_), kept, probes);
    return points_.sort({probes, ranges}, pass.grids, grids_.data(), stream_);
  }

  /// Takes long work in several launches, so that it can be stopped.
  template <class Ask>
  void ask(const Ask& what, const Pass& pass, const BoxedPoints& points, int array) {
    const Rows rows = rows_of(pass, array);
    const std::size_t frames = pass.grids.frames.size();
    const auto most_blocks =
        static_cast<int>(most_pairs / (pass.grids.work * frames * search_threads)) + 1;
    const int blocks = ceil_div((pass.turned ? pass.centres : points).most, search_threads);
    for (int first = 0; first < blocks; first += most_blocks) {
      stream_.wait();
      if (pass.asked.stopped && pass.asked.stopped()) throw Stopped();
      launch(ask_points<Ask>, dim3(std::min(most_blocks, blocks - first), frames), search_threads,
             rows.shared * sizeof(unsigned), stream_, what, grids_.data(), pass.centres, points,
             pass.turned, first * search_threads, pass.run, pass.bins, rows);
    }
  }

  // The counts go by array of the answer, then by histogram, then by column.

  void clear_rows(const Batch& batch, std::size_t arrays, int width) {
    histograms_ = batch.pairs.size();
    width_ = width;
    if (arrays * histograms_ * width > most_counts) throw Declined();
    downloaded_.resize(arrays * histograms_ * width);
    counts_.zeroed(downloaded_.size(), stream_);
    missing_.zeroed(1, stream_);
  }

  [[nodiscard]] Rows rows_of(const Pass& pass, int array) const {
    const int size = pass.run.size * width_;
    return {counts_.data() + (array * histograms_ + pass.histogram) * width_, width_,
            size <= most_shared_counts ? size : 0, missing_.data()};
  }

  int most_missing() {
    int missing = 0;
    missing_.download({&missing, 1}, stream_);
    stream_.wait();
    return missing;
  }

  Answer download_rows() {
    counts_.download(downloaded_, stream_);
    stream_.wait();
    Answer found(histograms_);
    for (std::size_t row = 0; row * width_ < downloaded_.size(); ++row) {
      const Count* first = &downloaded_[row * width_];
      const Count* end = first + width_;
      while (end != first && end[-1] == 0) --end;
      found[row % histograms_][row / histograms_].assign(first, end);
    }
    return found;
  }

  int device_;
  Stream stream_;
  DeviceArray<Vec3f> positions_{"the positions"};
  DeviceArray<AtomRange> ranges_{"the groups"};
  LeftOutTables left_out_;
  DeviceArray<BoxGrid> grids_{"the grids"};
  BoxSorter centres_;
  BoxSorter points_;

  DeviceArray<FrameShape> shapes_{"the cells"};
  DeviceArray<std::uint64_t> hashes_{"the frames' hashes"};
  DeviceArray<AtomRange> probe_ranges_{"the frames' probes"};
  DeviceArray<Vec3f> probes_{"the probes"};
  DeviceArray<RoughFrame> rough_frames_{"the cells in float32"};
  DeviceArray<double> cosines_{"the angles' bins"};
  DeviceArray<int> numbers_{"the numbers of neighbours"};
  int numbers_in_row_ = 32;

  std::size_t histograms_ = 0;
  int width_ = 0;
  DeviceArray<Count> counts_{"the counts"};
  DeviceArray<int> missing_{"the highest number"};
  std::pmr::vector<Count> downloaded_{pinned_memory()};
};

}  // namespace

bool is_quicker_by_search(const Batch& batch) {
  constexpr int fewest_histograms = 64;
  constexpr double most_pairs_of_histogram = 2000;
  if (batch.part.count > 1 || batch.frames.empty() || batch.pairs.size() < fewest_histograms)
    return false;
  const double pairs = batch.pairs_in(0) * share_in_range(batch.frames[0].cell, batch.bins.rmax);
  return pairs < most_pairs_of_histogram * static_cast<double>(batch.pairs.size()) &&
         run_from(batch.slice(0, 1), 0) >= fewest_histograms;
}

std::shared_ptr<SiteSearch> make_neighbour_search(const Device& device) {
  const DeviceScope scope(device.number);
  return std::make_shared<GpuSearch>(device);
}

}  // namespace gofr::backends::gpu
