// Batches that a backend makes itself, against the host's. For one that makes none, a HostMaker
// does.
#include <atomic>
#include <cstring>
#include <thread>

#include "gofr/analysis/runtime/accumulator.hpp"
#include "gofr/core/gpu_names.hpp"
#include "gofr/gofr.hpp"
#include "gofr/input/trajectory/array_trajectory.hpp"
#include "gofr/tiling/plan.hpp"
#include "support/host_maker.hpp"
#include "support/results.hpp"
#include "support/subject.hpp"

namespace gofr::test {
namespace {

/// The backend under test, as "maker". It notes the frames that came to it from the device.
class Maker final : public Backend {
 public:
  static inline std::atomic<std::size_t> made_frames = 0;
  /// The XTC frames that its maker has decoded, whether or not they stayed on the device.
  static inline std::atomic<std::size_t> loaded_frames = 0;
  static inline std::atomic<std::size_t> gas_tasks = 0;
  /// Whether a search of the last of them finds drops.
  static inline std::atomic<bool> was_squeezed = false;

  static const BackendEntry& add() {
    BackendEntry entry = find_backend(subject().backend);
    entry.name = "maker";
    entry.create = [](const BackendOptions&) -> std::unique_ptr<Backend> {
      return std::make_unique<Maker>();
    };
    if (entry.download == nullptr) {
      entry.download = [](int, const void* from, void* to, std::size_t bytes) {
        std::memcpy(to, from, bytes);
      };
    }
    add_backend(entry);
    made_frames = loaded_frames = gas_tasks = 0;
    return find_backend("maker");
  }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    if (batch.on_device && batch.part.index == 0) {
      made_frames += batch.frames.size();
      tiling::Plan plan;
      plan.make(batch, {.tile_size = 32});
      was_squeezed = !plan.squeezes().empty();
    }
    inner_->count(batch, counts);
  }

  std::shared_ptr<BatchMaker> batch_maker(const SiteRecipe& recipe) override {
    std::shared_ptr<BatchMaker> own = inner_->batch_maker(recipe);
    return std::make_shared<Watched>(own ? std::move(own) : std::make_shared<HostMaker>(recipe));
  }

  std::shared_ptr<NeighbourSearch> neighbour_search() override {
    return inner_->neighbour_search();
  }

  [[nodiscard]] std::string device() const override { return inner_->device(); }
  [[nodiscard]] double rough_rate() const override { return inner_->rough_rate(); }
  [[nodiscard]] std::pmr::memory_resource* host_memory() const override {
    return inner_->host_memory();
  }

 private:
  class Watched final : public BatchMaker {
   public:
    explicit Watched(std::shared_ptr<BatchMaker> own) : own_(std::move(own)) {}

    [[nodiscard]] int device() const override { return own_->device(); }
    [[nodiscard]] std::size_t room() const override { return own_->room(); }
    void upload(std::span<const std::byte> bytes, std::size_t offset, std::size_t total) override {
      own_->upload(bytes, offset, total);
    }
    void load(std::span<const xtc::Frame> frames) override {
      loaded_frames += frames.size();
      own_->load(frames);
    }
    void load(std::span<const PlainFrame> frames) override { own_->load(frames); }
    void load(std::span<const PositionArray> arrays, std::size_t first, std::size_t n) override {
      own_->load(arrays, first, n);
    }
    const Vec3f* make(std::span<const Lattice> lattices, const Bins& bins,
                      std::span<std::uint64_t> listed) override {
      return own_->make(lattices, bins, listed);
    }
    void survey(const Vec3f* sites, const BatchReport& report) override {
      own_->survey(sites, report);
    }
    void find_gas(const Vec3f* sites, const GasRequest& request, std::span<double> sums) override {
      gas_tasks += request.tasks.size();
      own_->find_gas(sites, request, sums);
    }
    MaskStack* masks(std::span<const Cell> cells) override { return own_->masks(cells); }

   private:
    std::shared_ptr<BatchMaker> own_;
  };

  std::unique_ptr<Backend> inner_ = find_backend(subject().backend).create(subject().options);
};

const Arguments on_device{"--backend", "maker", "--threads", "1"};
const Arguments on_host{"--backend", "simd"};

/// Returns how many frames the device made.
std::size_t require_the_hosts_result(const Arguments& job) {
  Maker::add();
  const Result made = run_into("device.json", job + on_device);
  const Result plain = run_into("host.json", job + on_host);
  check_same_result(made, plain);
  CHECK(made.sources[0].frame_hashes == plain.sources[0].frame_hashes);
  CHECK(total(plain.total().counts) > 0);
  return Maker::made_frames;
}

}  // namespace

TEST_CASE("a device makes the host's batches from an XTC file", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments options =
      GENERATE(Arguments{"--stop", "4"}, Arguments{"--ref", "name OW", "--verify"},
               Arguments{"--ref", "resname NA", "--sel", "name HW2", "--sel", "not water"},
               Arguments{"--ref", "name OW HW1", "--sel", "resname CL", "--com", "residue",
                         "--verify-frames", "2"},
               Arguments{"--ref", "res_com of water", "--sel", "name HW1", "--sel",
                         "com of resid 7", "--exclude", "residue", "--verify"},
               Arguments{"--ref", "resid 1:200", "--partials", "name", "--exclude", "residue",
                         "--rmin", "0.93", "--verify"});
  const Arguments job =
      salt_water() + options +
      Arguments{"--rmax", "7", "--bins", "300", "--start", "1", "--step", "7", "--blocks", "1"};
  CHECK(require_the_hosts_result(job) == (options[0] == "--stop" ? 1 : 7));
}

TEST_CASE("a device decodes large coordinates, and cells of any shape", "[conformance][maker]") {
  const ScratchFolder folder;
  const std::string frame = GENERATE("0", "1", "2");
  for (const char* name : {"brine.xtc", "wide.xtc"}) {
    CHECK(require_the_hosts_result({source_path("tests/fixtures") / name, "--bins", "5000",
                                    "--start", frame, "--step", "9", "--verify"}) == 1);
  }
}

TEST_CASE("a device takes DCD, TRR and NetCDF frames as they are", "[conformance][maker]") {
  const ScratchFolder folder;
  const std::filesystem::path fixtures = source_path("tests/fixtures");
  const std::string name = GENERATE("brine.dcd", "brine.trr", "brine.nc", "brine-scaled.nc");
  const Arguments job{fixtures / name, "-s", fixtures / "brine.gro", "--verify"};
  CHECK(require_the_hosts_result(job) == 3);
  CHECK(require_the_hosts_result(job + Arguments{"--com", "residue"}) == 3);
  CHECK(require_the_hosts_result({fixtures / "wide.trr", "--bins", "5000", "--stop", "1"}) == 1);
}

TEST_CASE("a device decodes XTC's variant for large frames", "[conformance][maker]") {
  const ScratchFolder folder;
  // Another magic number, and a count of bytes in 64 bits. The rest of the file is cut off.
  std::string bytes = read_file(source_path("tests/fixtures/brine.xtc"));
  const auto size = load<std::uint32_t>(reinterpret_cast<std::byte*>(&bytes[88]), std::endian::big);
  bytes.resize(92 + (size + 3) / 4 * 4);
  write_file("old.xtc", bytes);
  write_file("new.xtc", bytes.replace(2, 2, "\x07\xe7").insert(88, 4, '\0'));
  CHECK(require_the_hosts_result({"new.xtc"}) == 1);
  check_same_sums(read_result("device.json"), run_into("old.json", Arguments{"old.xtc"} + on_host));
}

TEST_CASE("a device takes a molecule with too many pairs to list", "[conformance][maker]") {
  const ScratchFolder folder;
  std::vector<Atom> atoms(1494, {"C"});
  for (int i = 100; i < 1494; ++i) atoms[i].residue = i;
  write_psf("t.psf", atoms);
  CHECK(require_the_hosts_result(
            {salt_water()[0], "-s", "t.psf", "--exclude", "residue", "--stop", "3"}) == 3);
}

TEST_CASE("a device makes the batches of jobs that search", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments options =
      GENERATE(Arguments{"--ref", "name OW", "--cutoff", "3.5", "--exclude", "residue"},
               Arguments{"--ref", "resid 1:9", "--sel", "name OW", "--surface"},
               Arguments{"--ref", "resid 1:9", "--surface", "--each", "residue", "--cutoff", "3"},
               Arguments{"--ref", "name OW", "--all-images", "--rmax", "30"});
  require_the_hosts_result(salt_water() + options + Arguments{"--stop", "3"});
  CHECK(Maker::loaded_frames == 3);
}

TEST_CASE("a device selects by position and by distance", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments options = GENERATE(
      Arguments{"--ref", "name OW and 5 < z < 12", "--sel", "name OW"},
      Arguments{"--ref", "name OW and around 4 resname NA", "--exclude", "residue", "--cutoff", "3",
                "--sel", "same residue as (x < 8 or y > 20)"},
      Arguments{"--ref", "resid 1:30 and not 9 < z < 12", "--sel", "name OW", "--each", "residue"},
      Arguments{"--ref", "name OW and 5 < z < 9", "--plane", "xy"},
      Arguments{"--ref", "name OW", "--plane", "xy"});
  const Arguments checked = GENERATE(Arguments{}, Arguments{"--verify"});
  require_the_hosts_result(salt_water() + options + checked + Arguments{"--stop", "7"});
  CHECK(Maker::loaded_frames == 7);
}

TEST_CASE("selected sites stay on the device, even if a frame has none", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments options =
      GENERATE(Arguments{"--ref", "name OW and 5 < z < 12", "--sel", "name OW and x < 15"},
               Arguments{"--ref", "name OW and around 2.25 resname NA", "--sel",
                         "name OW and around 2.3 resname NA"});
  const Arguments checked = GENERATE(Arguments{}, Arguments{"--verify"});
  CHECK(require_the_hosts_result(salt_water() + options + checked) > 40);
}

TEST_CASE("a device finds the ideal gas of a slab and a box", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments options = GENERATE(
      Arguments{"--slab", "x"}, Arguments{"--slab", "z", "--all-images", "--rmax", "30"},
      Arguments{"--ref", "5 < z < 12", "--sel", "all", "--rmin", "1.03"},
      Arguments{"--slab", "y", "--lags", "1"}, Arguments{"--slab", "y", "--partials", "name"},
      Arguments{"--cell", "none", "--rmax", "20", "--exclude", "residue"},
      Arguments{"--cell", "none", "--ref", "resname NA", "--sel", "name OW", "--each", "atom"},
      Arguments{"--ref", "x < 12 and y < 12"},
      Arguments{"--cell", "35", "36", "37", "80", "70", "100", "--slab", "x"},
      Arguments{"--cell", "35", "36", "37", "90", "90", "100", "--ref", "y < 12 and z < 12"});
  const Arguments checked = GENERATE(Arguments{}, Arguments{"--verify"});
  require_the_hosts_result(salt_water() + options + checked +
                           Arguments{"--stop", "3", "--blocks", "1"});
  CHECK(Maker::gas_tasks > 0);
}

TEST_CASE("a device leaves a gas with exclusions or gaps to the host", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments options = GENERATE(Arguments{"--slab", "z", "--exclude", "residue"},
                                     Arguments{"--ref", "(x < 5 or x > 15) and y < 12"});
  CHECK(require_the_hosts_result(salt_water() + options + Arguments{"--stop", "5"}) == 5);
  CHECK(Maker::gas_tasks == 0);
}

TEST_CASE("a device pairs frames with their origins", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments options = GENERATE(
      Arguments{"--ref", "name OW"}, Arguments{"--ref", "water", "--com", "residue"},
      Arguments{"--ref", "name OW", "--sel", "name HW1", "--sel", "water", "--exclude", "residue"},
      Arguments{"--ref", "name OW and z < 9", "--sel", "name OW"});
  const Arguments checked = GENERATE(Arguments{}, Arguments{"--verify-frames", "9"});
  const Arguments job{"--lags", "0,1,3,9", "--rmax", "6", "--stop", "18", "--blocks", "2"};
  const std::size_t paired = require_the_hosts_result(salt_water() + options + checked + job);
  CHECK(paired == (options[1].ends_with("9") ? 0 : 18 + 17 + 15 + 9));
}

TEST_CASE("origins that fill many batches give the same result", "[conformance][maker]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> frames(45);
  for (Frame& frame : frames) frame = {cube(60), {random.gas(cube(60), 3000)}};
  write_dcd("t.dcd", frames);
  CHECK(require_the_hosts_result({"t.dcd", "--frame-time", "1", "--lags", "41", "--rmax", "3"}) ==
        4);
}

TEST_CASE("a device leaves unwrapped origins in another cell to the host", "[conformance][maker]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> frames;
  for (const double side : {10.0, 10.5, 11.0})
    frames.push_back({cube(side), {random.gas(cube(60), 90)}});
  write_dcd("t.dcd", frames);
  CHECK(require_the_hosts_result({"t.dcd", "--frame-time", "1", "--lags", "0,1"}) == 3);
}

TEST_CASE("a device leaves the centre of several molecules to the host", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments job{"--ref",  GENERATE("com of resid 1 2", "com of water and z < 5"),
                      "--sel",  "all",
                      "--stop", "3"};
  CHECK(require_the_hosts_result(salt_water() + job) == 0);
}

TEST_CASE("short blocks share a device's batch", "[conformance][maker]") {
  const ScratchFolder folder;
  const Arguments job{"--ref", "name OW", "--cutoff", "3", "--stop", "24", "--windows", "4"};
  CHECK(require_the_hosts_result(salt_water() + job) == 24);
}

TEST_CASE("what a device declines, the host does", "[conformance][maker]") {
  const ScratchFolder folder;
  require_the_hosts_result(salt_water() +
                           Arguments{"--ref", "z < 5", "--com", "residue", "--stop", "3"});
  CHECK(Maker::loaded_frames == 0);
  // A batch that holds frames of two formats.
  const std::string brine = source_path("tests/fixtures/brine.xtc");
  Random random(4);
  std::vector<Frame> more(3);
  for (Frame& frame : more) frame = {cube(20), {random.gas(cube(20), 50)}};
  write_dcd("more.dcd", more);
  CHECK(require_the_hosts_result({brine, "more.dcd", "--blocks", "6", "--stop", "3"}) == 3);
  // The very first frame would be a batch of its own, since a merge may have to take it out.
  CHECK(require_the_hosts_result({brine, "more.dcd", "--blocks", "1", "--start", "1"}) == 0);
}

TEST_CASE("the grid is fitted to a drop that is on the device", "[conformance][maker]") {
  const BackendEntry& entry = Maker::add();
  const Positions drop = Random(3).gas(cube(50), 10'000);
  const std::pmr::vector<Vec3f> atoms(drop.begin(), drop.end(), entry.create({})->host_memory());
  const auto counts_in = [&](double side, int device) {
    ArrayTrajectory arrays({{.data = atoms.data(), .atoms = atoms.size(), .device = device}},
                           {cube(side)}, entry.download);
    Accumulator rdf({.rmax = 2, .bins = 4}, {.backend = device == 0 ? "maker" : "simd"});
    rdf.accumulate(arrays.frames());
    return rdf.result().total().counts;
  };
  for (const double side : {50, 5000}) {
    CHECK(counts_in(side, 0) == counts_in(side, host_device));
    CHECK(Maker::was_squeezed == (side > 50));
  }
  CHECK(Maker::made_frames == 2);
}

TEST_CASE("the C++ library counts positions where they are", "[conformance][maker]") {
  const BackendEntry& entry = Maker::add();
  const std::pmr::vector<float> xyz({1, 1, 1, 3.3F, 1, 1, 1, 9.5F, 1},
                                    entry.create({})->host_memory());
  const RDF::Cell cell = RDF::Cell::from_lengths(10, 10, 10);
  RDF one(4, 4, {.backend = "maker"});
  if (!all_backends().back().makes_batches()) {
    CHECK_THROWS_WITH(one.accumulate_on(0, xyz.data(), 3, cell), says("copy them to the host"));
    return;
  }
  one.accumulate_on(0, xyz.data(), 3, cell);
  CHECK(one.counts() == Counts{0, 2, 4, 0});
  RDF two(4, 4, {.backend = "maker"});
  two.accumulate_on(0, xyz.data(), 1, &xyz[3], 2, cell);
  CHECK(two.counts() == Counts{0, 1, 1, 0});
  CHECK(Maker::made_frames == 2);
}

TEST_CASE("a device reads single frames where they wait", "[conformance][maker]") {
  const BackendEntry& entry = Maker::add();
  const bool is_given_there =
      find_backend(subject().backend).makes_batches() && GENERATE(false, true);
  std::pmr::vector<float> xyz(3 * 90UL, entry.create({})->host_memory());
  const RDF::Cell cell = RDF::Cell::from_lengths(10, 11, 12);
  RDF made(4, 40, {.backend = "maker"});
  RDF plain(4, 40, {.backend = "serial"});
  Random random(3);
  for (int frame = 0; frame < 30; ++frame) {
    for (float& value : xyz) value = static_cast<float>(random.between(0, 10));
    plain.accumulate(xyz.data(), 20, &xyz[60], 70, cell);
    if (is_given_there) {
      made.accumulate_on(0, xyz.data(), 20, &xyz[60], 70, cell);
    } else {
      made.accumulate(xyz.data(), 20, &xyz[60], 70, cell);
    }
  }
  // The first frame is counted at once.
  CHECK(Maker::made_frames == (is_given_there ? 1 : 0));
  CHECK(made.counts() == plain.counts());
  CHECK(Maker::made_frames == (is_given_there ? 30 : 29));
}

TEST_CASE("the calling thread keeps its own GPU", "[conformance][maker]") {
  const BackendEntry& entry = find_backend(subject().backend);
  void* create = nvidia_function("cuCtxCreate_v2");
  if (!entry.makes_batches() || create == nullptr) return;
  const auto current = [] {
    void* context = nullptr;
    reinterpret_cast<int (*)(void**)>(nvidia_function("cuCtxGetCurrent"))(&context);
    return context;
  };
  // A context of its own stands in for another GPU. A new thread has none, and must get none.
  const bool has_own = GENERATE(false, true);
  void* own = nullptr;
  void* after = &own;
  std::thread([&] {
    if (has_own) reinterpret_cast<int (*)(void**, unsigned, int)>(create)(&own, 0, 0);
    const std::array xyz{1.0F, 1.0F, 1.0F, 3.3F, 1.0F, 1.0F};
    RDF(4, 4, {.backend = subject().backend, .threads = 1})
        .accumulate(xyz.data(), 2, RDF::Cell::from_lengths(10, 10, 10));
    after = current();
  }).join();
  CHECK((own != nullptr) == has_own);
  CHECK(after == own);
}

TEST_CASE("a damaged frame ends as it does on the host", "[conformance][maker]") {
  const ScratchFolder folder;
  Maker::add();
  const std::string whole = read_file(source_path("tests/fixtures/brine.xtc"));
  Random random(1);
  int damaged = 0;
  for (int round = 0; round < 120; ++round) {
    std::string bytes = whole;
    const int at = random.whole(56, static_cast<int>(bytes.size()) - 1);
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.whole(0, 7));
    write_file("t.xtc", bytes);
    const Arguments job{"t.xtc",  "--rmax", "3",
                        "--bins", "9",      "--blocks",
                        "1",      "--ref",  round % 2 == 0 ? "all" : "index 9:30"};
    const Outcome made = run_gofr(job + on_device);
    const Outcome plain = run_gofr(job + on_host);
    CAPTURE(at, made.err, plain.err);
    REQUIRE(made.code == plain.code);
    REQUIRE((plain.code == 0 ? made.out == plain.out : made.err == plain.err));
    damaged += plain.err.find("positions are damaged") != std::string::npos ? 1 : 0;
  }
  CHECK(damaged > 10);
  CHECK(Maker::made_frames > 10);
}

TEST_CASE("positions in a device's memory give the counts of those on the host",
          "[conformance][maker]") {
  const BackendEntry& entry = Maker::add();
  // A GPU can read pinned memory as if it were its own.
  constexpr std::size_t frames = 3;
  constexpr std::int64_t atoms = 500;
  std::pmr::vector<double> values(frames * atoms * 3, entry.create({})->host_memory());
  Random random(2);
  for (double& value : values) value = random.between(-10, 20);

  // By axis, then by frame, then by atom, with the atoms backwards.
  const PositionArray all{&values[atoms - 1], true, atoms, atoms, -1, frames * atoms};
  PositionArray few = all;
  few.atoms = 7;
  const bool two_sets = GENERATE(false, true);
  const bool moving = !two_sets && GENERATE(false, true);
  const auto counts_on = [&](int device) {
    std::vector<PositionArray> placed = two_sets ? std::vector{few, all} : std::vector{all};
    for (PositionArray& set : placed) set.device = device;
    ArrayTrajectory arrays(placed, std::vector(frames, cube(10)), entry.download);
    Accumulator rdf({.ref = moving ? "0 <= x < 3" : "all", .rmax = 5, .bins = 50},
                    {.backend = device == host_device ? "simd" : "maker"});
    rdf.accumulate(arrays.frames());
    return rdf.result().total().counts;
  };
  CHECK(counts_on(0) == counts_on(host_device));
  CHECK(Maker::made_frames == (moving ? 0 : frames));
  values[atoms + 5] = std::nan("");
  CHECK_THROWS_WITH(counts_on(0), says("frame 1: a coordinate is NaN"));
  std::ranges::fill(values, 0);
  CHECK_THROWS_WITH(counts_on(0), says("atoms are at 0 0 0"));
}

}  // namespace gofr::test
