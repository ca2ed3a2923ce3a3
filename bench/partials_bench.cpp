// Times all partials of a box of water, without each molecule's own pairs, against the plain g(r)
// of all its atoms. Both are whole processes of the `gofr` that lies beside this program. The
// arguments, both optional, are a backend and the number of frames.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gofr/core/error.hpp"
#include "gofr/harness/clocks.hpp"
#include "gofr/harness/decks.hpp"
#include "gofr/harness/verify.hpp"
#include "gofr/input/formats/charmm/dcd_writer.hpp"
#include "gofr/output/reader.hpp"

namespace gofr {
namespace {

namespace fs = std::filesystem;

constexpr int molecules = 33'334;
constexpr int default_frames = 100;

void write_topology(const fs::path& path) {
  std::string text = fmt::format("PSF\n\n1 !NTITLE\n REMARKS water\n\n{} !NATOM\n", 3 * molecules);
  for (int i = 0; i < 3 * molecules; ++i) {
    text += fmt::format("{} W {} SOL {} {} 0 {} 0\n", i + 1, i / 3 + 1,
                        std::array{"OW", "HW1", "HW2"}[i % 3], i % 3 == 0 ? "OT" : "HT",
                        i % 3 == 0 ? 15.999 : 1.008);
  }
  text += fmt::format("\n{} !NBOND: bonds\n", 2 * molecules);
  for (int o = 1; o < 3 * molecules; o += 3)
    text += fmt::format("{0} {1} {0} {2}\n", o, o + 1, o + 2);
  OutputFile file(path);
  file.write(text);
  file.commit();
}

/// The short deck has water's density of atoms. Each three of its points give a molecule's place
/// and the directions of its bonds.
void write_trajectory(const fs::path& path, Deck deck, int frames) {
  constexpr double bond_length = 0.96;
  deck.atoms = std::size_t{3} * molecules;
  const Vec3d middle = 0.5 * deck.cell.lengths();
  OutputFile file(path);
  DcdWriter writer(file, 3 * molecules, frames, "water");
  std::vector<Vec3f> positions(deck.atoms);
  for (int frame = 0; frame < frames; ++frame) {
    deck.fill(frame, positions);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      if (i % 3 == 0) continue;
      const Vec3d bond = vec_cast<double>(positions[i]) - middle;
      positions[i] = positions[i - i % 3] + vec_cast<float>(bond_length / length(bond) * bond);
    }
    writer.write(positions, deck.cell);
  }
  file.commit();
}

/// Every ordered pair that a result holds, excluded or not.
Counts all_pairs(const Result& result) {
  Counts counts(result.geometry().size());
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    for (int way = 0; way < (sums.is_like() ? 1 : 2); ++way) {
      add_counts(counts, sums.counts);
      if (!sums.excluded.empty()) add_counts(counts, sums.excluded);
    }
  }
  return counts;
}

using Command = std::vector<std::string>;

struct Run {
  double seconds;
  Result result;
};

Run run(Command command, const fs::path& folder) {
  const fs::path output = folder / "g.json";
  command.insert(command.end(), {"-o", output});
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const Stopwatch stopwatch;
  pid_t child = 0;
  int status = posix_spawn(&child, words[0], &quiet, nullptr, words.data(), environ);
  if (status == 0) waitpid(child, &status, 0);
  const double seconds = stopwatch.seconds();
  posix_spawn_file_actions_destroy(&quiet);
  if (status != 0) throw Error(command[0] + " failed; see whether `gofr backends` has the backend");
  return {seconds, read_result(output)};
}

// The two alternate, so that a busy machine slows both.
void compare(benchmark::State& state, const Command& plain, const Command& partials,
             const fs::path& folder) {
  for ([[maybe_unused]] const auto iteration : state) {
    const Run whole = run(plain, folder);
    const Run parts = run(partials, folder);
    require_equal(all_pairs(parts.result), all_pairs(whole.result), whole.result.geometry().bins(),
                  "the sum of the partials");
    state.SetIterationTime(parts.seconds);
    state.SetLabel(parts.result.stats.device);
    state.counters["times_plain"] = parts.seconds / whole.seconds;
    const auto past_startup = [](const auto& seconds) { return seconds.total - seconds.startup; };
    state.counters["without_startup"] =
        past_startup(parts.result.stats.seconds) / past_startup(whole.result.stats.seconds);
  }
}

void run_benchmarks(const fs::path& folder, const std::string& backend, int frames) {
  const Deck& deck = find_deck("short");
  write_trajectory(folder / "water.dcd", deck, frames);
  write_topology(folder / "water.psf");
  const Command plain{fs::read_symlink("/proc/self/exe").replace_filename("gofr"),
                      folder / "water.dcd", fmt::format("--rmax={}", deck.rmax),
                      fmt::format("--bins={}", deck.bins), "--backend=" + backend};
  for (const std::string species : {"element", "name"}) {
    Command partials = plain;
    partials.insert(partials.end(),
                    {"-s", folder / "water.psf", "--partials", species, "--exclude", "molecule"});
    benchmark::RegisterBenchmark(("partials/" + species).c_str(), compare, plain, partials, folder)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(5)
        ->DisplayAggregatesOnly()
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace gofr

int main(int argc, char** argv) {
  namespace fs = std::filesystem;
  benchmark::Initialize(&argc, argv);
  if (argc > 3 && benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  std::error_code ignored;
  const fs::path folder = fs::temp_directory_path(ignored) / fmt::format("gofr-bench-{}", getpid());
  int code = 0;
  try {
    const int frames = argc > 2 ? std::atoi(argv[2]) : gofr::default_frames;
    if (frames < 1) throw std::invalid_argument("the number of frames must be 1 or more");
    fs::create_directory(folder);
    gofr::run_benchmarks(folder, argc > 1 ? argv[1] : "simd", frames);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    code = 1;
  }
  fs::remove_all(folder, ignored);
  return code;
}
