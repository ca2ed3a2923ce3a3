// A BatchMaker whose device is the host. It takes a GPU's steps, so the sanitizers see them.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "gofr/analysis/gas/gas_task.hpp"
#include "gofr/input/decoding/batch_maker.hpp"

namespace gofr::test {

/// As a GPU does it, but last piece first. Returns false for a damaged frame.
inline bool decode_in_pieces(const xtc::Frame& frame, const std::byte* bytes,
                             const std::int32_t* last_wanted, Vec3f* positions) {
  std::vector<xtc::Cursor> starts(xtc::most_pieces(frame.atoms));
  std::int32_t pieces = xtc::skim(frame, bytes, starts.data());
  bool sound = pieces >= 0;
  while (pieces-- > 0)
    sound = xtc::decode_piece(frame, bytes, starts[pieces], last_wanted, positions) && sound;
  return sound;
}

inline bool decode_in_pieces(const PlainFrame& frame, const std::byte* bytes,
                             const std::int32_t* /*last_wanted*/, Vec3f* positions) {
  for (std::int32_t i = 0; i < frame.atoms; ++i) positions[i] = frame.at(bytes, i);
  return std::all_of(positions, positions + frame.atoms, is_ordinary);
}

/// Takes the steps of a selection in the plainest way.
class HostMasks final : public MaskStack {
 public:
  using Frames = std::vector<std::vector<Vec3f>>;

  HostMasks(const Frames& frames, std::span<const std::int32_t> sites, std::span<const Cell> cells)
      : frames_(frames),
        sites_(sites),
        cells_(cells.begin(), cells.end()),
        kept_(frames.size(), Bytes(sites.size())) {}

  void push_all() override { stack_.emplace_back(frames_.size(), Bytes(frames_[0].size(), 1)); }
  void push_copy() override { stack_.push_back(Masks(stack_.back())); }

  void keep(std::span<const std::uint8_t> mask) override {
    keep_if([&](std::size_t, std::size_t i) { return mask[i] != 0; });
  }

  void keep_in(int axis, std::span<const ClosedRange> ranges) override {
    keep_if([&](std::size_t f, std::size_t i) {
      const float value = frames_[f][i].*std::array{&Vec3f::x, &Vec3f::y, &Vec3f::z}[axis];
      return std::ranges::any_of(ranges, [&](auto r) { return r.low <= value && value <= r.high; });
    });
  }

  void find_extents(std::span<Bounds> extents) override {
    constexpr Vec3f far{INFINITY, INFINITY, INFINITY};
    std::ranges::fill(extents, Bounds{far, -1.0F * far});
    keep_if([&](std::size_t f, std::size_t i) {
      const Matrix3 rows = make_lattice(cells_[f]).reciprocal;
      const Vec3f p = vec_cast<float>(rows * vec_cast<double>(frames_[f][i]));
      extents[f] = {lower_corner(extents[f].low, p), upper_corner(extents[f].high, p)};
      return true;
    });
  }

  void pop_without() override {
    const Masks inner = pop();
    keep_if([&](std::size_t f, std::size_t i) { return inner[f][i] == 0; });
  }

  void pop_same(std::span<const std::int32_t> units) override {
    pop_related([&](std::size_t, std::size_t i, std::size_t j) { return units[i] == units[j]; });
  }

  bool pop_near(const Bins& range, bool around, std::size_t /*most*/) override {
    const Masks inner = stack_.back();
    pop_related([&](std::size_t f, std::size_t i, std::size_t j) {
      return (!around || inner[f][i] == 0) &&
             pair_bin(frames_[f][i], frames_[f][j], make_lattice(cells_[f]), range) == 0;
    });
    return true;
  }

  void pop_sites(AtomRange sites) override {
    const Masks masks = pop();
    for (std::size_t f = 0; f < masks.size(); ++f) {
      for (std::int32_t s = sites.first; s < sites.first + sites.size; ++s)
        kept_[f][s] = masks[f][sites_[s]];
    }
  }

  void count_kept(std::span<const SitePair> pairs, std::span<std::int32_t> numbers) override {
    const std::size_t histograms = numbers.size() / frames_.size();
    std::ranges::fill(numbers, 0);
    for (std::size_t f = 0; f < frames_.size(); ++f) {
      for (const auto& [a, b, h] : pairs) numbers[f * histograms + h] += kept_[f][a] * kept_[f][b];
    }
  }

  KeptSites gather(std::span<const std::int32_t> starts, std::span<std::int32_t> sizes) override {
    std::ranges::fill(sizes, 0);
    positions_.reserve(1);
    for (std::size_t f = 0; f < frames_.size(); ++f) {
      for (std::int32_t s = 0; s < std::ssize(sites_); ++s) {
        if (kept_[f][s] == 0) continue;
        ++sizes[f * starts.size() + (std::ranges::upper_bound(starts, s) - starts.begin()) - 1];
        atoms_.push_back(sites_[s]);
        positions_.push_back(frames_[f][sites_[s]]);
      }
    }
    return {positions_.data(), atoms_.data()};
  }

 private:
  using Bytes = std::vector<std::uint8_t>;
  using Masks = std::vector<Bytes>;

  Masks pop() {
    Masks top = std::move(stack_.back());
    stack_.pop_back();
    return top;
  }

  template <class Test>
  void keep_if(const Test& test) {
    for (std::size_t f = 0; f < frames_.size(); ++f) {
      Bytes& mask = stack_.back()[f];
      for (std::size_t i = 0; i < mask.size(); ++i) mask[i] = mask[i] != 0 && test(f, i) ? 1 : 0;
    }
  }

  template <class Relation>
  void pop_related(const Relation& holds) {
    const Masks inner = pop();
    keep_if([&](std::size_t f, std::size_t i) {
      for (std::size_t j = 0; j < inner[f].size(); ++j) {
        if (inner[f][j] != 0 && holds(f, i, j)) return true;
      }
      return false;
    });
  }

  const Frames& frames_;
  std::span<const std::int32_t> sites_;
  std::vector<Cell> cells_;
  std::vector<Masks> stack_;
  Masks kept_;
  std::vector<Vec3f> positions_;
  std::vector<std::int32_t> atoms_;
};

/// `recipe` must outlive it.
class HostMaker final : public BatchMaker {
 public:
  explicit HostMaker(const SiteRecipe& recipe) : recipe_(recipe) {}

  [[nodiscard]] int device() const override { return 0; }
  /// This makes batches small, yet large enough for a backend that has one worker.
  [[nodiscard]] std::size_t room() const override { return 15'000; }

  void upload(std::span<const std::byte> bytes, std::size_t offset, std::size_t total) override {
    bytes_.resize(total);
    std::ranges::copy(bytes, &bytes_[offset]);
  }

  void load(std::span<const xtc::Frame> frames) override { decode(frames); }
  void load(std::span<const PlainFrame> frames) override { decode(frames); }

  void load(std::span<const PositionArray> arrays, std::size_t first, std::size_t count) override {
    frames_.assign(count, {});
    sound_ = true;
    for (std::size_t f = 0; f < count; ++f) {
      for (const PositionArray& array : arrays) {
        for (std::size_t i = 0; i < array.atoms; ++i) {
          const Vec3f p = array(first + f, i);
          sound_ = sound_ && is_ordinary(p) && !array.starts_with_zeros(first + f);
          frames_[f].push_back(p);
        }
      }
    }
  }

  const Vec3f* make(std::span<const Lattice> lattices, const Bins& bins,
                    std::span<std::uint64_t> listed) override {
    if (!sound_) return nullptr;
    all_.clear();
    for (std::size_t f = 0; f < frames_.size(); ++f) {
      const std::vector<Vec3f> sites = sites_of(frames_[f], lattices[f]);
      all_.insert(all_.end(), sites.begin(), sites.end());
      for (const auto& [a, b, histogram] : recipe_.listed) {
        const std::int32_t bin = pair_bin(sites[a], sites[b], lattices[f], bins);
        if (bin < bins.count && !listed.empty()) ++listed[histogram * bins.count + bin];
      }
    }
    return all_.data();
  }

  void survey(const Vec3f* sites, const BatchReport& report) override {
    constexpr Vec3f far{INFINITY, INFINITY, INFINITY};
    for (std::size_t f = 0; f < report.frames.size(); ++f) {
      Bounds& bounds = report.bounds[f] = {far, -1.0F * far};
      for (const Vec3f& p : std::span(sites + report.frames[f].first, report.frames[f].size))
        bounds = {lower_corner(bounds.low, p), upper_corner(bounds.high, p)};
    }
    std::ranges::transform(report.sampled_sites, report.samples.begin(),
                           [&](std::int32_t site) { return sites[site]; });
  }

  void find_gas(const Vec3f* sites, const GasRequest& request, std::span<double> sums) override {
    std::ranges::fill(sums, 0);
    std::vector<std::int32_t> numbers(request.numbers());
    GasRoom room{};
    for (const GasTask& task : request.tasks) {
      add_gas_of(OneThread(), task, request, sites, all_directions().data(), numbers.data(), room,
                 sums.data());
    }
  }

  MaskStack* masks(std::span<const Cell> cells) override {
    return sound_ ? &masks_.emplace(frames_, recipe_.atoms, cells) : nullptr;
  }

 private:
  template <class Frame>
  void decode(std::span<const Frame> frames) {
    frames_.assign(frames.size(), std::vector<Vec3f>(frames.front().atoms));
    sound_ = true;
    for (std::size_t f = 0; f < frames.size() && sound_; ++f) {
      sound_ =
          decode_in_pieces(frames[f], bytes_.data(), recipe_.last_wanted.data(), frames_[f].data());
    }
  }

  [[nodiscard]] std::vector<Vec3f> sites_of(const std::vector<Vec3f>& atoms,
                                            const Lattice& lattice) const {
    if (recipe_.atoms.empty()) return atoms;
    const SiteRecipe& r = recipe_;
    std::vector<Vec3d> whole(atoms.size());
    make_whole(r.links.data(), r.links.data() + r.links.size(), atoms.data(), lattice,
               whole.data());
    std::vector<Vec3f> sites(r.atoms.size());
    for (std::size_t s = 0; s < sites.size(); ++s) {
      sites[s] = r.links.empty() ? atoms[r.atoms[s]]
                                 : centre_of(r.members.data() + r.member_starts[s],
                                             r.members.data() + r.member_starts[s + 1],
                                             atoms.data(), whole.data(), r.masses.data());
    }
    return sites;
  }

  SiteRecipe recipe_;
  std::vector<std::byte> bytes_;
  std::vector<std::vector<Vec3f>> frames_;
  std::vector<Vec3f> all_;
  std::optional<HostMasks> masks_;
  bool sound_ = true;
};

}  // namespace gofr::test
