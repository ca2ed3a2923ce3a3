#include "gofr/analysis/runtime/resident_batch.hpp"

#include <random>

#include "gofr/analysis/runtime/frame_hash.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// The sites of a frame that the host wants: those of its hash, and then for each large group those
/// from which a kernel learns whether it is crowded into drops.
struct FrameSamples {
  explicit FrameSamples(std::span<const std::size_t> sizes) : sites(sampled_sites(sizes)) {
    // For a smaller group, trying every pair is quicker.
    constexpr std::size_t fewest_sites = 10'000;
    ends.push_back(sites.size());
    std::size_t first = 0;
    for (const std::size_t size : sizes) {
      // NOLINTNEXTLINE(cert-msc*): any sample will do, and runs should repeat.
      std::minstd_rand random;
      const auto wanted = std::max(256.0, 2 * std::sqrt(static_cast<double>(size)));
      std::generate_n(std::back_inserter(sites),
                      size < fewest_sites ? 0 : static_cast<std::size_t>(wanted),
                      [&] { return static_cast<std::int32_t>(first + random() % size); });
      ends.push_back(sites.size());
      first += size;
    }
  }

  std::vector<std::int32_t> sites;
  std::vector<std::size_t> ends;
};

}  // namespace

std::vector<Lattice> lattices_of(std::span<const CountedFrame> frames) {
  return transformed(frames, [](auto& frame) { return make_lattice(frame.shape.cell); });
}

ResidentBatch::ResidentBatch(const Layout& layout, DevicePool& pool)
    : layout_(layout),
      pool_(pool),
      buffer_(layout.bins, layout.groups, layout.pairs, std::pmr::get_default_resource(),
              layout.range_check()),
      downloaded_(pool.host_memory()) {}

void ResidentBatch::take(BatchMaker& maker, const Vec3f* positions,
                         std::span<const CountedFrame> frames,
                         std::span<const std::span<const std::size_t>> sizes) {
  device_ = maker.device();
  is_downloaded_ = false;
  std::vector<std::size_t> rooms(frames.size());
  std::vector<AtomRange> ranges(frames.size());
  for (std::size_t f = 0, first = 0; f < frames.size(); first += rooms[f++]) {
    rooms[f] = std::reduce(sizes[f].begin(), sizes[f].end());
    ranges[f] = {static_cast<std::int32_t>(first), static_cast<std::int32_t>(rooms[f])};
  }
  buffer_.reset(rooms, positions);
  const std::vector<std::int32_t> sampled = lay_out_samples(ranges, sizes);
  std::vector<Bounds> bounds(frames.size());
  maker.survey(positions, {ranges, sampled, bounds, samples_});
  for (std::size_t f = 0; f < frames.size(); ++f) {
    if (rooms[f] == 0) bounds[f] = {};
    buffer_.commit(f, frames[f].shape.cell, sizes[f], &bounds[f]);
    layout_.check_cell(frames[f].shape.cell);
  }
}

std::vector<std::int32_t> ResidentBatch::lay_out_samples(
    std::span<const AtomRange> frames, std::span<const std::span<const std::size_t>> sizes) {
  std::vector<std::int32_t> sites = scattered_sites(frames.front().size);
  std::vector ends{sites.size()};
  FrameSamples own(sizes.front());
  for (std::size_t f = 0; f < frames.size(); ++f) {
    if (f > 0 && sizes[f].data() != sizes[f - 1].data()) own = FrameSamples(sizes[f]);
    for (const std::size_t end : own.ends) ends.push_back(sites.size() + end);
    for (const std::int32_t site : own.sites) sites.push_back(frames[f].first + site);
  }
  samples_.resize(sites.size());
  scattered_ = std::span(samples_).first(ends.front());
  hashed_.clear();
  surveyed_.clear();
  for (std::size_t k = 0; k + 1 < ends.size(); ++k) {
    (k % (layout_.groups + 1) == 0 ? hashed_ : surveyed_)
        .push_back(std::span(samples_).first(ends[k + 1]).subspan(ends[k]));
  }
  return sites;
}

Batch ResidentBatch::view() const {
  Batch batch = buffer_.view();
  batch.samples = surveyed_;
  return batch;
}

Batch ResidentBatch::download() {
  Batch batch = buffer_.view();
  if (!std::exchange(is_downloaded_, true) && !batch.positions.empty()) {
    if (downloaded_.size() < batch.positions.size()) {
      downloaded_.clear();
      downloaded_.resize(batch.positions.size());
    }
    pool_.download()(device_, batch.positions.data(), downloaded_.data(),
                     batch.positions.size_bytes());
  }
  batch.positions = std::span(downloaded_).first(batch.positions.size());
  batch.on_device = false;
  return batch;
}

std::uint64_t ResidentBatch::hash(std::size_t frame) const {
  return hash_frame(buffer_.view().frames[frame].cell, hashed_[frame]);
}

void ResidentBatch::require_equal_to(const Batch& hosts) {
  const Batch own = download();
  if (!std::ranges::equal(own.ranges, hosts.ranges, {}, &AtomRange::size, &AtomRange::size) ||
      !std::ranges::equal(own.positions, hosts.positions)) {
    throw VerificationError("the device's sites differ from the host's");
  }
}

}  // namespace gofr
