// Jobs that ranks share. Here the ranks are threads; tests/cli/mpi_test.py has real ones.
#include <barrier>
#include <condition_variable>
#include <future>
#include <map>

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/job/partition.hpp"
#include "gofr/output/writers.hpp"
#include "support/faulty_backend.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

class ThreadCommunicator final : public Communicator {
 public:
  struct Board {
    explicit Board(int ranks) : letters(ranks), meeting(ranks) {}
    std::vector<std::string> letters;
    std::barrier<> meeting;
  };

  ThreadCommunicator(Board& board, std::size_t rank) : board_(board), rank_(rank) {}

  [[nodiscard]] std::size_t rank() const override { return rank_; }
  [[nodiscard]] std::size_t size() const override { return board_.letters.size(); }
  [[nodiscard]] std::string node() const override { return "here"; }
  void add_up(std::span<std::uint64_t> values) override { sum(values); }
  void add_up(std::span<double> values) override { sum(values); }

  std::vector<std::string> gather(const std::string& bytes) override {
    board_.letters[rank_] = bytes;
    board_.meeting.arrive_and_wait();
    std::vector<std::string> all = board_.letters;
    board_.meeting.arrive_and_wait();
    return all;
  }

 private:
  template <class T>
  void sum(std::span<T> values) {
    const std::vector<T> all = join(std::vector(values.begin(), values.end()));
    std::ranges::fill(values, 0);
    for (std::size_t i = 0; i < all.size(); ++i) values[i % values.size()] += all[i];
  }

  Board& board_;
  std::size_t rank_;
};

using Adjust = std::function<void(std::size_t rank, Job&, JobCallbacks&)>;

/// Rank 0's result or error, once all ranks have ended.
Result run_ranks(int ranks, const Arguments& arguments, const Adjust& adjust = {}) {
  ThreadCommunicator::Board board(ranks);
  std::vector<std::future<Result>> results(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    Job job = std::get<cli::RdfCommand>(cli::parse(arguments)).job;
    JobCallbacks callbacks;
    if (adjust) adjust(rank, job, callbacks);
    results[rank] = std::async(std::launch::async, [=, &board] {
      ThreadCommunicator communicator(board, rank);
      return compute(job, callbacks, communicator);
    });
  }
  return results.front().get();
}

std::vector<std::string> warnings_of(int ranks, const Arguments& arguments) {
  std::vector<std::string> said;
  run_ranks(ranks, arguments, [&](std::size_t, Job&, JobCallbacks& callbacks) {
    callbacks.warning = [&](const Message& warning) { said.push_back(warning.spelled()); };
  });
  return said;
}

/// Three devices, which count as serial does once `before_count` has returned.
class FakeGpu final : public Backend {
 public:
  static inline std::function<void(int device, const Batch&)> before_count;

  static void add(decltype(before_count) action) {
    before_count = std::move(action);
    add_backend({.name = "fake-gpu",
                 .offloads = true,
                 .workers = 1,
                 .devices = [] { return std::vector<std::string>(3); },
                 .create = [](const BackendOptions& options) -> std::unique_ptr<Backend> {
                   return std::make_unique<FakeGpu>(std::max(options.device, 0));
                 }});
  }

  explicit FakeGpu(int number) : number_(number) {}

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    before_count(number_, batch);
    find_backend("serial").create({})->count(batch, counts);
  }

  [[nodiscard]] std::string device() const override { return fmt::format("card {}", number_); }
  // Each frame of `write_gas` is then a batch.
  [[nodiscard]] double rough_rate() const override { return 1'500; }

 private:
  int number_;
};

}  // namespace

TEST_CASE("ranks lose no origin of a lag, and no angle", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 23);
  const Arguments job = Arguments{"t.dcd", "--rmax", "4", "--start", "2", "--step", "2"} +
                        GENERATE(Arguments{"--frame-time", "1", "--lags", "0,2,12"},
                                 Arguments{"--cutoff", "3", "--angles"});
  check_same_result(run_ranks(GENERATE(2, 4, 16), job), run_into("plain.json", job));
}

TEST_CASE("a device that is held up leaves the batches to the others", "[job]") {
  if (tbb::this_task_arena::max_concurrency() < 2) {
    WARN("skipped: it needs two cores");
    return;
  }
  const ScratchFolder folder;
  write_gas("t.dcd", 30);
  std::mutex mutex;
  std::condition_variable changed;
  std::array<std::size_t, 2> frames{};
  FakeGpu::add([&](int device, const Batch& batch) {
    std::unique_lock lock(mutex);
    frames[device] += batch.part.index == 0 ? batch.frames.size() : 0;
    changed.notify_all();
    changed.wait_for(lock, std::chrono::seconds(5),
                     [&] { return device == 0 ? frames[0] + frames[1] == 30 : frames[0] > 0; });
  });
  const Result shared = run_ranks(1, {"t.dcd", "--backend", "fake-gpu", "--devices", "0,1"});
  CHECK(frames == std::array<std::size_t, 2>{1, 29});
  CHECK(shared.stats.device == "card 0 + card 1");
  const Result plain = run_ranks(1, {"t.dcd"});
  check_same_result(shared, plain);
  CHECK(shared.total().pair_density == plain.total().pair_density);
}

TEST_CASE("ranks keep the marks of all frames, and the sums of the first", "[job]") {
  const Arguments job{source_path("tests/fixtures/brine.xtc"), "--stop", GENERATE("1", "3")};
  const Source shared = run_ranks(2, job).sources[0];
  const Source plain = run_ranks(1, job).sources[0];
  CHECK(shared.marks.keys() == plain.marks.keys());
  CHECK(shared.marks.last.value().key() == plain.marks.last.value().key());
  CHECK(shared.opening.value().frames() == 1);
  CHECK(shared.opening.value().sums[0].counts == plain.opening.value().sums[0].counts);
}

TEST_CASE("ranks share the recount of an earlier release's checkpoint", "[job]") {
  const Arguments job =
      salt_water() + Arguments{"--rmin",    "1",         "--rmax",   "5",        "--bins",
                               "4",         "--exclude", "residue",  "--cutoff", "3.5",
                               "--windows", "2",         "--blocks", "2"};
  const auto resume = [](std::size_t, Job& own, JobCallbacks&) {
    own.resume = source_path("tests/fixtures/version2/shells.part.json");
  };
  check_same_result(run_ranks(4, job, resume), run_ranks(1, job));
}

TEST_CASE("every frame is dealt out once, in even shares", "[job]") {
  for (std::size_t ranks = 1; ranks < 12; ++ranks) {
    for (const std::size_t count : {1, 2, 5, 11, 24, 400}) {
      for (const bool may_split : {false, true}) {
        const std::array<FrameRange, 2> places{{{3, 1, count / 2}, {500, 1, count - count / 2}}};
        std::map<std::size_t, double> dealt;
        std::vector<double> loads(ranks);
        for (std::size_t rank = 0; rank < ranks; ++rank) {
          const FrameShare share = share_frames(places, rank, ranks, may_split);
          for (const FrameRange& run : share.whole) {
            for (std::size_t k = 0; k < run.count; ++k) ++dealt[run[k]], ++loads[rank];
          }
          if (!share.split) continue;
          dealt[share.split->place] += 1.0 / share.split->part.count;
          loads[rank] += 1.0 / share.split->part.count;
        }
        REQUIRE(dealt.size() == count);
        REQUIRE(dealt.rbegin()->first == places[1].last());
        REQUIRE(std::ranges::all_of(dealt, [](auto& each) { return each.second == near(1); }));
        REQUIRE(std::ranges::max(loads) - std::ranges::min(loads) <= 1);
        if (may_split) REQUIRE(std::ranges::min(loads) > 0);
      }
    }
  }
}

TEST_CASE("the ranks of a node share its cores and the devices that are named", "[job]") {
  const std::vector<Seat> seats{{"a", "11111111"}, {"b", "1111"},     {"a", "11111111"},
                                {"b", "00001111"}, {"a", "11111111"}, {"c", "11"}};
  const auto threads = [&](std::size_t rank) { return share_node({}, seats, rank).threads; };
  CHECK(std::array{threads(0), threads(2), threads(4)} == std::array{3, 3, 2});
  CHECK(std::array{threads(1), threads(3), threads(5)} == std::array{4, 4, 0});
  CHECK(share_node({.threads = 7}, seats, 2).threads == 7);
  CHECK(share_node({}, std::vector<Seat>(3, {"a", "1"}), 2).threads == 1);
  CHECK(share_node({.devices = {4, 5, 6, 7}}, seats, 3).devices == std::vector{5, 7});
  CHECK(share_node({.devices = {4, 5}}, seats, 4).devices == std::vector{4});
  CHECK(rank_on_node(seats, 3) == 1);

  const ScratchFolder folder;
  write_gas("t.dcd", 4);
  FakeGpu::add([](int, const Batch&) {});
  CHECK(run_ranks(4, {"t.dcd", "--backend", "fake-gpu"}).stats.device ==
        "card 0 + card 1 + card 2");
}

TEST_CASE("any number of ranks gives the plain run's result", "[job]") {
  const Arguments options = GENERATE(
      Arguments{}, Arguments{"--partials", "element", "--exclude", "residue"},
      Arguments{"--ref", "water", "--sel", "all", "--structure-factor"},
      Arguments{"--ref", "z < 12", "--com", "residue", "--kernel", "naive"},
      Arguments{"--ref", "resname NA", "--sel", "name OW", "--all-images"}, Arguments{"--bootcamp"},
      Arguments{"--rmin", "2.02", "--bins", "7", "--exclude", "residue"},
      Arguments{"--slab", "y", "--partials", "element"}, Arguments{"--cell", "none"},
      Arguments{"--verify-frames", "3"}, Arguments{"--plane", "xy", "--cutoff", "1.5"},
      Arguments{"--ref", "resname NA", "--sel", "name OW", "--each", "atom", "--cutoff", "3"},
      Arguments{"--ref", "resname CL", "--sel", "water", "--surface", "--cutoff", "3"});
  const Arguments job = salt_water() + options +
                        Arguments{"--rmax", "5", "--step", "3", "--stop", GENERATE("1", "6", "21")};
  const Result plain = run_ranks(1, job);
  for (const int ranks : {2, 5}) {
    const Result shared = run_ranks(ranks, job);
    check_same_result(shared, plain);
    CHECK(shared.stats.ranks == static_cast<std::size_t>(ranks));
    CHECK(shared.stats.verified_frames == plain.stats.verified_frames);
    CHECK(shared.sources[0].frame_hashes == plain.sources[0].frame_hashes);
  }
}

TEST_CASE("ranks find the leaflets, the cluster and the preference of a plain run", "[job]") {
  const auto [system, quantity, options] = GENERATE(table<std::string, std::string, Arguments>(
      {{"bilayer/bilayer", "kb", {"--plane", "xy", "--partials", "name"}},
       {"salt-water/md", "s", {"--cell", "none", "--ref", "res_com of water", "--qmax", "3"}},
       {"urea/urea",
        "preference",
        {"--surface", "--ref", "protein", "--sel", "water", "--sel", "res_com of resname URE"}}}));
  const std::string path = source_path("data/" + system);
  const Arguments job =
      Arguments{path + ".xtc", "-s", path + ".gro", "--stop", GENERATE("1", "7")} + options;
  const Result plain = run_ranks(1, job);
  const Result shared = run_ranks(3, job);
  check_same_result(shared, plain);
  const Curve expected = report_of(plain, plain.rdfs.size() - 1)[quantity];
  REQUIRE(std::isfinite(expected.at(10)));
  CHECK(agree(report_of(shared, plain.rdfs.size() - 1)[quantity], expected, 1e-9));
}

TEST_CASE("ranks share the windows", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 23);
  const Arguments job{"t.dcd", "--windows", "4", "--cutoff", "2.5"};
  check_same_result(run_ranks(3, job), run_ranks(1, job));
}

TEST_CASE("ranks split a frame whose large molecules are excluded", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 1, 1500);
  std::vector<Atom> atoms(1500, {"C"});
  for (int i = 1400; i < 1500; ++i) atoms[i].residue = i / 2;
  write_psf("t.psf", atoms);
  const Arguments job{"t.dcd", "-s", "t.psf", "--exclude", "residue"};
  check_same_result(run_ranks(3, job), run_ranks(1, job));
}

TEST_CASE("ranks split a frame only if they count alike", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 1, 20);
  std::atomic<unsigned> cards = 0;
  FakeGpu::add([&](int device, const Batch&) { cards |= 1U << device; });
  const Arguments job{"t.dcd", "--backend", "fake-gpu"};
  const Result plain = run_ranks(1, {"t.dcd"});
  check_same_result(run_ranks(3, job), plain);
  CHECK(cards.exchange(0) == 0b111);

  const Result mixed = run_ranks(3, job, [](std::size_t rank, Job& own, JobCallbacks&) {
    if (rank == 2) own.execution.backend = "simd";
  });
  check_same_result(mixed, plain);
  CHECK(cards == 0b001);
  CHECK(mixed.stats.backend == "fake-gpu + simd");
}

TEST_CASE("one rank cancels all, and any number of ranks resumes", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 60);
  FakeGpu::add(
      [](int, const Batch&) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); });
  std::atomic<std::size_t> checkpointed = 0;
  const Result some = run_ranks(3, {"t.dcd", "--backend", "fake-gpu"},
                                [&](std::size_t rank, Job&, JobCallbacks& callbacks) {
                                  callbacks.checkpoint_due = [] { return true; };
                                  callbacks.checkpoint = [&](const Result& so_far) {
                                    write_file("checkpoint.json", format_json(so_far));
                                    checkpointed = so_far.frames();
                                  };
                                  if (rank == 2)
                                    callbacks.cancelled = [&] { return checkpointed > 3; };
                                });
  CHECK_FALSE(some.complete);
  CHECK(some.frames() >= checkpointed);
  write_file("end.json", format_json(some));
  for (const char* file : {"checkpoint.json", "end.json"}) {
    const Adjust resume = [&](std::size_t, Job& job, JobCallbacks&) { job.resume = file; };
    for (const int ranks : {1, 4}) {
      check_same_result(run_ranks(ranks, {"t.dcd"}, resume), run_ranks(1, {"t.dcd"}));
    }
  }
}

TEST_CASE("a split frame is done only once all its parts are", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 1, 200);
  std::atomic<bool> begun = false;
  FakeGpu::add([&](int device, const Batch&) { begun = begun || device == 1; });
  const Result none = run_ranks(2, {"t.dcd", "--backend", "fake-gpu"},
                                [&](std::size_t rank, Job&, JobCallbacks& callbacks) {
                                  if (rank == 1) callbacks.cancelled = [&] { return begun.load(); };
                                });
  CHECK(none.frames() == 0);
  CHECK(total(none.total().counts) == 0);
}

TEST_CASE("a failure on one rank is the failure of all", "[job]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 9);
  const auto on_rank_1 = [](const std::function<void(Job&)>& change) {
    return run_ranks(3, {"t.dcd"}, [&](std::size_t rank, Job& job, JobCallbacks&) {
      if (rank == 1) change(job);
    });
  };
  CHECK_THROWS_WITH(on_rank_1([](Job& job) { job.files = {"none.dcd"}; }),
                    says("none.dcd: cannot be opened") && says("(on rank 1, here)"));
  CHECK_THROWS_WITH(on_rank_1([](Job& job) { job.spec.rmax = 3; }), says("different options"));
  CHECK_THROWS_AS(on_rank_1([](Job& job) { job.spec.blocks = 0; }), UsageError);
  add_backend(off_by_one_backend());
  CHECK_THROWS_AS(on_rank_1([](Job& job) {
                    job.execution = {.backend = "off-by-one", .verify_frames = all_frames};
                  }),
                  VerificationError);
  FakeGpu::add([](int device, const Batch&) {
    if (device == 2) throw Error("the card is lost");
  });
  CHECK_THROWS_WITH(run_ranks(3, {"t.dcd", "--backend", "fake-gpu"}), says("the card is lost"));
}

TEST_CASE("what only one rank's frames show holds for the whole job", "[job]") {
  const ScratchFolder folder;
  write_late_species("t.xyz");
  const Arguments job{"t.xyz", "--cell", "10", "10", "10", "--rmax", "4"};
  const Arguments partials = job + Arguments{"--partials", "name"};
  const Result shared = run_ranks(3, partials);
  CHECK(shared.rdfs.size() == 3);
  check_same_result(shared, run_ranks(1, partials));

  CHECK(warnings_of(3, job + Arguments{"--ref", "name Ar Kr Xe"}) ==
        std::vector<std::string>{"no atom has the name 'Xe'"});
  CHECK_THROWS_WITH(run_ranks(3, job + Arguments{"--ref", "name Ar", "-s", "t.xyz"}),
                    says("frame 5: its atoms' names"));
}

}  // namespace gofr::test
