#include <algorithm>

#include "batch_maker.hpp"
#include "gas.hpp"
#include "search/masks.hpp"
#include "sites.cuh"

namespace gofr::backends::gpu {
namespace {

// A skim takes as long for few frames as for many, so batches are large.
constexpr std::size_t most_batch_atoms = 10'000'000;
// An atom's bits, pieces, position and sort take under 100 bytes in each of four workers' batches.
// That is doubled, to leave half of the free memory to others.
constexpr std::size_t bytes_per_atom = 800;

class GpuBatchMaker final : public BatchMaker {
 public:
  GpuBatchMaker(const Device& device, const SiteRecipe& recipe)
      : device_(device),
        site_count_(static_cast<int>(recipe.atoms.size())),
        molecules_(static_cast<int>(recipe.link_starts.size()) - 1),
        listed_count_(static_cast<int>(recipe.listed.size())) {
    std::size_t free = 0;
    std::size_t total = 0;
    check(rt::memory_info(&free, &total), "asking about memory");
    room_ = std::min(most_batch_atoms, free / bytes_per_atom);
    site_atoms_.upload(recipe.atoms, stream_);
    last_wanted_.upload(recipe.last_wanted, stream_);
    links_.upload(recipe.links, stream_);
    link_starts_.upload(recipe.link_starts, stream_);
    members_.upload(recipe.members, stream_);
    member_starts_.upload(recipe.member_starts, stream_);
    masses_.upload(recipe.masses, stream_);
    listed_.upload(recipe.listed, stream_);
    stream_.wait();
  }

  [[nodiscard]] int device() const override { return device_.number; }
  [[nodiscard]] std::size_t room() const override { return room_; }

  void upload(std::span<const std::byte> bytes, std::size_t offset, std::size_t total) override {
    const DeviceScope scope(device_.number);
    stream_.wait();
    check(rt::upload(bytes_.reserve(total) + offset, bytes.data(), bytes.size(), stream_.handle()),
          "copying in");
  }

  void load(std::span<const xtc::Frame> frames) override {
    const DeviceScope scope(device_.number);
    begin(frames.size(), frames.front().atoms);
    const int most_pieces = xtc::most_pieces(size_.atoms);
    starts_.reserve(frames.size() * most_pieces);
    pieces_.reserve(frames.size());
    packed_.upload(frames, stream_);
    launch(skim_frames, dim3(1, frames_), 1, 0, stream_, bytes_.data(), packed_.data(),
           starts_.data(), pieces_.data(), faulty_.data());
    for_each(most_pieces, decode_pieces, bytes_.data(), packed_.data(), starts_.data(),
             pieces_.data(), last_wanted_.data(), atoms_.data(), faulty_.data());
  }

  void load(std::span<const PlainFrame> frames) override {
    const DeviceScope scope(device_.number);
    begin(frames.size(), frames.front().atoms);
    for_each(size_.atoms, copy_plain, bytes_.data(), plain_.upload(frames, stream_), atoms_.data(),
             faulty_.data());
  }

  void load(std::span<const PositionArray> arrays, std::size_t first, std::size_t count) override {
    std::size_t atoms = 0;
    for (const PositionArray& array : arrays) atoms += array.atoms;
    const DeviceScope scope(device_.number);
    begin(count, static_cast<int>(atoms));
    check(rt::wait({}), "waiting for the positions");
    Vec3f* to = atoms_.data();
    for (const PositionArray& array : arrays) {
      for_each(static_cast<int>(array.atoms), copy_array, array, first, size_.atoms, to,
               faulty_.data());
      to += array.atoms;
    }
  }

  const Vec3f* make(std::span<const Lattice> lattices, const Bins& bins,
                    std::span<std::uint64_t> listed) override {
    const DeviceScope scope(device_.number);
    lattices_.upload(lattices, stream_);
    const Vec3f* sites = place_sites();
    if (listed_count_ > 0 && !listed.empty()) count_listed_pairs(sites, bins, listed);
    return is_faulty() ? nullptr : sites;
  }

  MaskStack* masks(std::span<const Cell> cells) override {
    const DeviceScope scope(device_.number);
    if (is_faulty()) return nullptr;
    masks_.begin({atoms_.data(), size_.atoms, site_atoms_.data(), size_.sites}, cells);
    return &masks_;
  }

  void survey(const Vec3f* sites, const BatchReport& report) override {
    const DeviceScope scope(device_.number);
    const auto sampled = static_cast<int>(report.samples.size());
    PerFrame{1, stream_}(sampled, pick, sites, FrameSize{0, sampled},
                         sampled_sites_.upload(report.sampled_sites, stream_),
                         samples_.reserve(sampled));
    if (sampled > 0) samples_.download(report.samples, stream_);
    find_bounds(SitePosition{sites, ranges_.upload(report.frames, stream_)}, size_.sites,
                report.bounds, bounds_, stream_);
  }

  void find_gas(const Vec3f* sites, const GasRequest& request, std::span<double> sums) override {
    const DeviceScope scope(device_.number);
    gas_.find(sites, request, sums, device_, stream_);
  }

 private:
  void begin(std::size_t frames, int atoms) {
    frames_ = static_cast<int>(frames);
    size_ = {atoms, site_count_ > 0 ? site_count_ : atoms};
    atoms_.reserve(frames * atoms);
    faulty_.zeroed(1, stream_);
  }

  bool is_faulty() {
    int faulty = 0;
    faulty_.download({&faulty, 1}, stream_);
    stream_.wait();
    return faulty != 0;
  }

  template <class... Arguments>
  void for_each(int items, const Arguments&... kernel_and_arguments) {
    PerFrame{frames_, stream_}(items, kernel_and_arguments...);
  }

  const Vec3f* place_sites() {
    if (site_count_ == 0) return atoms_.data();
    const std::size_t frames = frames_;
    Vec3f* sites = sites_.reserve(frames * size_.sites);
    if (molecules_ <= 0) {
      for_each(size_.sites, pick, atoms_.data(), size_, site_atoms_.data(), sites);
      return sites;
    }
    Vec3d* whole = whole_.reserve(frames * size_.atoms);
    for_each(molecules_, mend_molecules, atoms_.data(), size_, lattices_.data(), links_.data(),
             link_starts_.data(), molecules_, whole);
    for_each(size_.sites, place_centres, atoms_.data(), size_, whole, members_.data(),
             member_starts_.data(), masses_.data(), sites);
    return sites;
  }

  void count_listed_pairs(const Vec3f* sites, const Bins& bins, std::span<std::uint64_t> counts) {
    const dim3 blocks(ceil_div(listed_count_, site_threads), ceil_div(frames_, listed_frames));
    launch(count_listed, blocks, site_threads, 0, stream_, sites, size_.sites, lattices_.data(),
           frames_, bins, listed_.data(), listed_count_, counts_.zeroed(counts.size(), stream_));
    check(rt::download(counts.data(), counts_.data(), counts.size_bytes(), stream_.handle()),
          "copying out");
  }

  Device device_;
  Stream stream_;
  std::size_t room_ = 0;

  // These members hold the recipe. What it lacks stays null.
  int site_count_;
  int molecules_;
  int listed_count_;
  DeviceArray<std::int32_t> site_atoms_{"the selections"};
  DeviceArray<std::int32_t> last_wanted_{"the selected atoms"};
  DeviceArray<Link> links_{"the molecules' links"};
  DeviceArray<std::size_t> link_starts_{"the molecules"};
  DeviceArray<std::int32_t> members_{"the centres' atoms"};
  DeviceArray<std::size_t> member_starts_{"the centres"};
  DeviceArray<double> masses_{"the masses"};
  DeviceArray<SitePair> listed_{"the listed pairs"};

  // These members hold the batch.
  int frames_ = 0;
  FrameSize size_{};
  DeviceArray<std::byte> bytes_{"the packed frames"};
  DeviceArray<xtc::Frame> packed_{"the frames' headers"};
  DeviceArray<PlainFrame> plain_{"the frames' layouts"};
  DeviceArray<xtc::Cursor> starts_{"the frames' pieces"};
  DeviceArray<int> pieces_{"the numbers of pieces"};
  DeviceArray<Vec3f> atoms_{"the positions"};
  DeviceArray<Lattice> lattices_{"the cells"};
  DeviceArray<Vec3d> whole_{"the whole molecules"};
  DeviceArray<Vec3f> sites_{"the selected positions"};
  DeviceArray<std::int32_t> sampled_sites_{"the sampled sites"};
  DeviceArray<Vec3f> samples_{"the samples"};
  DeviceArray<Bounds> bounds_{"the frames' bounds"};
  DeviceArray<AtomRange> ranges_{"the frames' sites"};
  DeviceArray<Count> counts_{"the listed pairs' counts"};
  DeviceArray<int> faulty_{"the faults"};
  GpuGas gas_;
  GpuMasks masks_{device_.number, stream_};
};

}  // namespace

std::unique_ptr<BatchMaker> make_batch_maker(const Device& device, const SiteRecipe& recipe) {
  const DeviceScope scope(device.number);
  return std::make_unique<GpuBatchMaker>(device, recipe);
}

void download_from(int device, const void* from, void* to, std::size_t bytes) {
  const DeviceScope scope(device);
  check(rt::download(to, from, bytes, {}), "copying positions out");
  check(rt::wait({}), "copying positions out");
}

}  // namespace gofr::backends::gpu
