#include "gofr/core/error.hpp"
#include "support/catch.hpp"
#include "support/faulty_backend.hpp"
#include "support/frames.hpp"
#include "support/systems.hpp"

namespace gofr::test {
namespace {

struct Breathing {
  std::vector<Positions> positions;
  std::vector<FrameView> views;

  explicit Breathing(int frames) : positions(frames) {
    Random random(1);
    for (Positions& atoms : positions) {
      const Cell cell = cube(random.between(10, 12));
      atoms = random.gas(cell, random.whole(60, 100));
      views.push_back({atoms, cell});
    }
  }
};

Result run(const Breathing& system, std::size_t frames, const std::string& backend,
           const Callbacks& callbacks = {}, std::size_t verify_frames = 0) {
  add_backend(slow_looking_backend());
  MemoryTrajectory trajectory(system.views);
  Feeder rdf({.rmax = 5, .bins = 20}, {.backend = backend, .verify_frames = verify_frames});
  rdf.accumulate({trajectory, {0, 1, frames}}, callbacks);
  return rdf.result();
}

/// Notes the most memory that was ever taken from it.
class MeteredMemory final : public std::pmr::memory_resource {
 public:
  std::size_t peak = 0;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    peak = std::max(peak, held_ += bytes);
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    held_ -= bytes;
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
  std::mutex mutex_;
  std::size_t held_ = 0;
};

}  // namespace

TEST_CASE("batching changes no bit of a result", "[runtime]") {
  const Breathing system(40);
  const Result whole = run(system, 40, "serial");
  const Result split = run(system, 40, "slow-looking");
  CHECK(split.total().counts == whole.total().counts);
  CHECK(split.total().pair_density == whole.total().pair_density);
  CHECK(split.complete);
}

TEST_CASE("progress only rises, and ends at the total", "[runtime]") {
  std::vector<double> reports;
  run(Breathing(12), 12, "slow-looking", {.progress = [&](double done, std::size_t all) {
        reports.push_back(done / static_cast<double>(all));
      }});
  CHECK(reports.size() >= 12);
  CHECK(std::ranges::is_sorted(reports));
  CHECK(reports.back() == 1);
}

TEST_CASE("a cancelled run holds exactly its first frames", "[runtime]") {
  const Breathing system(40);
  double done = 0;
  const Result cancelled = run(system, 40, "slow-looking",
                               {.progress = [&](double frames, std::size_t) { done = frames; },
                                .cancelled = [&] { return done >= 7; }});
  CHECK_FALSE(cancelled.complete);
  CHECK(cancelled.frames() >= 6);
  CHECK(cancelled.frames() < 40);
  CHECK(cancelled.total().counts == run(system, cancelled.frames(), "serial").total().counts);
}

TEST_CASE("the earliest bad frame is the one reported", "[runtime]") {
  Breathing system(40);
  for (const int frame : {17, 18, 30}) system.positions[frame][5].y = std::nanf("");
  CHECK_THROWS_WITH(run(system, 40, GENERATE("simd", "slow-looking")), says("frame 17:"));
}

TEST_CASE("exactly the frames asked for are verified", "[runtime]") {
  CHECK(run(Breathing(9), 9, "simd", {}, 4).stats.verified_frames == 4);
  CHECK(run(Breathing(9), 9, "simd", {}, all_frames).stats.verified_frames == 9);
}

TEST_CASE("a backend may answer for the neighbours, and is checked", "[runtime]") {
  // It gives every centre one neighbour, and declines all other questions.
  struct Search final : NeighbourSearch {
    std::optional<Answer> answer(const Question& question, const Batch& batch,
                                 std::span<const SearchedFrame> /*frames*/,
                                 const std::function<bool()>& /*stopped*/) override {
      if (!std::holds_alternative<NeighbourNumbers>(question)) return std::nullopt;
      Answer found(1);
      for (Frequencies& numbers : found[0]) numbers.add(1, batch.positions.size());
      return found;
    }
  };
  struct Searching final : Backend {
    std::unique_ptr<Backend> serial = find_backend("serial").create({});
    void count(const Batch& batch, std::span<std::uint64_t> counts) override {
      serial->count(batch, counts);
    }
    [[nodiscard]] std::string device() const override { return "searcher"; }
    [[nodiscard]] double rough_rate() const override { return 1e8; }
    std::shared_ptr<NeighbourSearch> neighbour_search() override {
      return std::make_shared<Search>();
    }
  };
  BackendEntry entry = find_backend("serial");
  entry.name = "searching";
  entry.create = [](const BackendOptions&) -> std::unique_ptr<Backend> {
    return std::make_unique<Searching>();
  };
  add_backend(entry);
  const Positions far_apart{{1, 1, 1}, {4.5F, 1, 1}};
  const auto count = [&](const Spec& spec, std::size_t verify_frames) {
    Feeder rdf(spec, {.backend = "searching", .verify_frames = verify_frames});
    rdf.accumulate(far_apart, cube(10));
    return rdf.result().total();
  };
  const Spec numbers{.rmax = 4, .bins = 4, .cutoff = 2};
  CHECK(count(numbers, 0).tallies["centres_by_neighbours"].at(1) == 2);
  CHECK_THROWS_AS(count(numbers, 1), VerificationError);
  CHECK(count({.rmax = 4, .bins = 4, .surface = true}, 1).counts == Counts{0, 0, 0, 2});
}

TEST_CASE("ten times the frames take no more memory", "[runtime]") {
  const Positions atoms = Random(1).gas(cube(100), 10'000);
  const auto peak_for = [&](std::size_t frames) {
    MeteredMemory memory;
    std::pmr::memory_resource* const usual = std::pmr::set_default_resource(&memory);
    {
      MemoryTrajectory trajectory(std::vector<FrameView>(frames, {atoms, cube(100)}));
      // A batch ends with its block, so short blocks would take less. With more threads, timing
      // would decide how many buffers are in use.
      Feeder rdf({.rmax = 1, .bins = 4, .blocks = 1}, {.backend = "simd", .threads = 1});
      rdf.accumulate({trajectory, {0, 1, frames}});
    }
    std::pmr::set_default_resource(usual);
    return memory.peak;
  };
  const std::size_t peak = peak_for(400);
  CHECK(peak > 0);
  CHECK(peak_for(4000) == peak);
}

}  // namespace gofr::test
