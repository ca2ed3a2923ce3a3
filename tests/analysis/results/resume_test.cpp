// Interruptions at chosen moments. survival_test.py has real processes, and random moments.
#include <unistd.h>

#include <csignal>
#include <thread>

#include "gofr/core/error.hpp"
#include "gofr/harness/registry.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

namespace fs = std::filesystem;

/// The serial backend, taking a frame at a time. Something happens as it begins a chosen one.
class Eventful final : public Backend {
 public:
  static Outcome run(const Arguments& arguments, int frame, std::function<void()> event) {
    frames_left_ = frame;
    event_ = std::move(event);
    BackendEntry entry = find_backend("serial");
    entry.name = "eventful";
    entry.create = [](const BackendOptions&) -> std::unique_ptr<Backend> {
      return std::make_unique<Eventful>();
    };
    add_backend(entry);
    return run_gofr(arguments + Arguments{"--backend", "eventful"});
  }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    if (batch.part.index == 0 && frames_left_-- == 0) event_();
    find_backend("serial").create({})->count(batch, counts);
  }

  [[nodiscard]] std::string device() const override { return "test"; }
  // Each frame has several parts, so the one with the event is never finished.
  [[nodiscard]] double rough_rate() const override { return 0.5; }

 private:
  static inline int frames_left_ = 0;
  static inline std::function<void()> event_;
};

Outcome interrupt(const Arguments& arguments, int frame, int signal = SIGTERM) {
  return Eventful::run(arguments, frame, [=] { static_cast<void>(std::raise(signal)); });
}

void await_checkpoint(std::size_t frames) {
  const auto has_frames = [&] {
    return fs::exists("g.json") && read_file("g.json").starts_with("{") &&
           read_result("g.json").frames() == frames;
  };
  for (int tries = 0; tries < 1000 && !has_frames(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

using Names = std::vector<std::string>;

}  // namespace

TEST_CASE("a resumed run has every origin of its lags once", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 12, 6);
  const Arguments job{"t.dcd", "--bins", "20", "--frame-time", "1", "--lags", "1,5"};
  const Arguments requeued = job + Arguments{"-o", "g.json", "--resume", "g.json"};
  CHECK(interrupt(requeued, 3).code == 4);
  CHECK(interrupt(requeued, 6).code == 4);
  REQUIRE(run_gofr(requeued).code == 0);
  check_same_result(read_result("g.json"), run_into("plain.json", job));
}

TEST_CASE("a run that is interrupted again and again ends as a plain run does", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 41, 6);
  const Arguments job{"t.dcd", "--start", "1", "--step", "2", "--bins", "20"};
  const Arguments requeued = job + Arguments{"-o", "g.json", "-o", "g.dat", "--resume", "g.json"};
  const Outcome first = interrupt(requeued, 3, SIGINT);
  CHECK(first.code == 4);
  CHECK_THAT(first.err, says("no g.json yet") && says("3 of 20 frames are saved in g.json"));
  CHECK_FALSE(read_result("g.json").complete);
  CHECK(interrupt(requeued, 0).code == 4);
  CHECK(interrupt(requeued, 6).code == 4);
  CHECK(read_result("g.json").frames() == 9);
  CHECK(folder.names() == Names{"g.json", "t.dcd"});

  REQUIRE(run_gofr(requeued).code == 0);
  const Result resumed = read_result("g.json");
  check_same_result(resumed, run_into("plain.json", job));
  CHECK(resumed.stats.backend == "simd + eventful");

  fs::remove("g.dat");
  CHECK(interrupt(requeued, 0).code == 0);
  CHECK(fs::exists("g.dat"));
  check_same_result(read_result("g.json"), resumed);
}

TEST_CASE("sites, windows and cutoffs are resumed", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 21, 6);
  const Arguments job =
      Arguments{"t.dcd", "--bins", "20", "--cutoff", "4"} +
      GENERATE(Arguments{"--each", "atom"}, Arguments{"--windows", "4", "--plane", "yz"});
  const Arguments requeued = job + Arguments{"-o", "g.json", "--resume", "g.json"};
  REQUIRE(interrupt(requeued, 7).code == 4);
  REQUIRE(run_gofr(requeued).code == 0);
  check_same_result(read_result("g.json"), run_into("plain.json", job));
}

TEST_CASE("a run is resumed elsewhere, with its files renamed", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 10, 6);
  REQUIRE(interrupt({"t.dcd", "-o", "g.json"}, 4).code == 4);
  const std::string saved = read_file("g.json");
  fs::create_directory("elsewhere");
  fs::rename("t.dcd", "elsewhere/moved.dcd");
  fs::current_path("elsewhere");
  const Result plain = run_into("plain.json", {"moved.dcd"});
  check_same_result(run_into("new.json", {"moved.dcd", "--resume", "../g.json"}), plain);
  CHECK(read_file("../g.json") == saved);

  CHECK_FALSE(parse_table(run_gofr({"moved.dcd", "--resume", "../g.json"}).out).empty());
  check_same_result(read_result("../g.json"), plain);
}

TEST_CASE("the fixture of version 1 is resumed", "[results]") {
  const ScratchFolder folder;
  const fs::path fixtures = source_path("tests/fixtures");
  const Arguments job{fixtures / "brine.xtc",
                      "-s",
                      fixtures / "brine.gro",
                      "--ref",
                      "name OW",
                      "--sel",
                      "name OW",
                      "--sel",
                      "name HW*",
                      "--exclude",
                      "residue",
                      "--rmax",
                      "6",
                      "--bins",
                      "4"};
  const Result resumed =
      run_into("g.json", job + Arguments{"--resume", fixtures / "result-v1.json"});
  const Result plain = run_into("plain.json", job);
  check_same_result(resumed, plain);
  CHECK(resumed.sources[0].frame_hashes == plain.sources[0].frame_hashes);
}

TEST_CASE("a trajectory that has grown is resumed with the same frames", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 100, 6);
  const Arguments job{"t.dcd", "--rmax", "4"};
  const Result plain = run_into("plain.json", job);
  REQUIRE(interrupt(job + Arguments{"-o", "cut.json"}, 4).code == 4);
  // Turning it into another file keeps it resumable too.
  run_into("g.json", {"merge", "cut.json"});
  write_gas("t.dcd", 250, 6);
  const Arguments resume = job + Arguments{"--resume", "g.json"};
  CHECK_THAT(run_gofr(resume).err, says("has grown; add --stop 100"));
  check_same_result(run_into("g.json", resume + Arguments{"--stop", "100"}), plain);
}

TEST_CASE("a long run whose output cannot be written is saved elsewhere", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 3, 6);
  fs::create_directory("plots");
  const Outcome outcome = Eventful::run({"t.dcd", "-o", "g.dat", "-o", "plots/g.svg"}, 1, [] {
    fs::remove("plots");
    std::this_thread::sleep_for(std::chrono::seconds(2));
  });
  const std::string name = fmt::format("gofr-{}.json", getpid());
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.err, says("the result is saved in " + name));
  check_same_result(read_result(name), run_into("plain.json", {"t.dcd"}));
}

TEST_CASE("another trajectory or other options are not resumed", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 10, 6);
  write_gas("other.dcd", 10, 6, 2);
  write_gas("grown.dcd", 11, 6);
  write_psf("t.psf", std::vector<Atom>(6, {"C"}));
  REQUIRE(interrupt({"t.dcd", "-o", "g.json"}, 4).code == 4);
  const std::string saved = read_file("g.json");
  const auto refusal = [&](const Arguments& arguments) {
    const Outcome outcome = run_gofr(arguments + Arguments{"--resume", "g.json"});
    CHECK(outcome.code == 1);
    CHECK(read_file("g.json") == saved);
    return outcome.err;
  };
  CHECK_THAT(refusal({"other.dcd"}), says("g.json: cannot be resumed: the trajectory was t.dcd"));
  CHECK_THAT(refusal({"grown.dcd", "--stop", "10"}), says("is now grown.dcd"));
  CHECK_THAT(refusal({"t.dcd", "other.dcd"}), says("files was 1, and is now 2"));
  CHECK_THAT(refusal({"t.dcd", "--step", "2"}), says("now frames 0 to 8 in steps of 2"));
  CHECK_THAT(refusal({"t.dcd", "--rmax", "3"}), says("--rmax was") && says("is now 3;"));
  CHECK_THAT(refusal({"t.dcd", "--blocks", "2"}), says("--blocks was 5, and is now 2"));
  CHECK_THAT(refusal({"t.dcd", "-s", "t.psf"}), says("--topology was none"));

  CHECK_THAT(run_gofr({"t.dcd", "--resume", "typo.json"}).err, says("no such file to resume"));
  CHECK(run_gofr({"t.dcd", "--resume", "t.dcd"}).code == 1);
  CHECK(run_gofr({"t.dcd", "--save-every", "5"}).code == 2);
  run_into("a.json", {"t.dcd", "--rmax", "4"});
  run_into("b.json", {"other.dcd", "--rmax", "4"});
  run_into("sum.json", {"merge", "a.json", "b.json"});
  CHECK_THAT(run_gofr({"t.dcd", "--resume", "sum.json"}).err, says("is a merge of several runs"));
}

TEST_CASE("partials are resumed before and after a new species turns up", "[results]") {
  const ScratchFolder folder;
  write_late_species("t.xyz");
  const Arguments job{"t.xyz", "--cell", "10", "10", "10", "--partials", "name"};
  // The first five frames are counted twice: frame 5 has the new species.
  const int frame = GENERATE(2, 5 + 2);
  REQUIRE(interrupt(job + Arguments{"-o", "g.json"}, frame).code == 4);
  CHECK(read_result("g.json").rdfs.size() == (frame == 2 ? 1 : 3));
  const Outcome outcome = run_gofr(job + Arguments{"--resume", "g.json"});
  CHECK((outcome.err.find("counted again") != std::string::npos) == (frame == 2));
  check_same_result(read_result("g.json"), run_into("plain.json", job));
}

TEST_CASE("an interrupted run with no JSON output is saved all the same", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 10, 6);
  write_file("g.dat", "earlier");
  CHECK_THAT(interrupt({"t.dcd", "-o", "g.dat"}, 0).err, says("before it finished a frame"));
  CHECK_THAT(interrupt({"t.dcd", "-o", "g.dat"}, 2).err, says("add --resume g.incomplete.json"));
  CHECK_THAT(interrupt({"t.dcd", "-o", "g.dat"}, 3).err, says("in g.incomplete-2.json"));
  CHECK(read_result("g.incomplete.json").frames() == 2);
  CHECK(read_file("g.dat") == "earlier");
  CHECK(interrupt({"t.dcd"}, 4).out.empty());
  CHECK(read_result(fmt::format("gofr-{}.incomplete.json", getpid())).frames() == 4);
}

TEST_CASE("checkpoints never cost an earlier result", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 10, 6);
  write_file("g.json", "earlier");
  const Arguments job{"t.dcd", "-o", "g.json", "--save-every", "0"};
  SECTION("an interruption sets it aside") {
    CHECK_THAT(interrupt(job, 4).err, says("is now g.json.earlier"));
    CHECK(read_file("g.json.earlier") == "earlier");
    CHECK(read_result("g.json").frames() == 4);
  }
  SECTION("a failure puts it back") {
    const Outcome outcome = Eventful::run(job, 4, [] {
      await_checkpoint(4);
      throw Error("the device is lost");
    });
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.err, says("4 of 10 frames are saved in g.incomplete.json"));
    CHECK(read_file("g.json") == "earlier");
    CHECK(folder.names() == Names{"g.incomplete.json", "g.json", "t.dcd"});
  }
  SECTION("a complete run replaces it") {
    Names meanwhile;
    Eventful::run(job, 4, [&] {
      await_checkpoint(4);
      meanwhile = folder.names();
    });
    CHECK(std::ranges::count(meanwhile, "g.json.earlier") == 1);
    CHECK(read_result("g.json").complete);
    CHECK(folder.names() == Names{"g.json", "t.dcd"});
  }
}

TEST_CASE("a run that is slow to stop saves itself first", "[results]") {
  const ScratchFolder folder;
  write_gas("t.dcd", 10, 6);
  bool saved = false;
  Eventful::run({"t.dcd", "-o", "g.json"}, 4, [&] {
    static_cast<void>(std::raise(SIGTERM));
    await_checkpoint(4);
    saved = fs::exists("g.json");
  });
  CHECK(saved);
}

}  // namespace gofr::test
