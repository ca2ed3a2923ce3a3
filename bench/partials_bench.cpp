// Times all partials of a box of water, without each molecule's own pairs, against the plain g(r)
// of all its atoms. Both are whole runs, from opening the files on. The arguments, both optional,
// are a backend and the number of frames.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include "gofr/analysis/compute.hpp"
#include "gofr/harness/decks.hpp"
#include "gofr/output/dcd_writer.hpp"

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
  Counts counts(result.bins.count);
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    for (int way = 0; way < (sums.is_like() ? 1 : 2); ++way) {
      add_counts(counts, sums.counts);
      if (!sums.excluded.empty()) add_counts(counts, sums.excluded);
    }
  }
  return counts;
}

// The two alternate, so that a busy machine slows both.
void compare(benchmark::State& state, const Job& plain, const Job& partials) {
  double plain_seconds = 0;
  double partials_seconds = 0;
  double set_up_seconds = 0;
  double plain_counting = 0;
  double partials_counting = 0;
  // The first run would also pay for starting a device.
  compute(plain);
  for ([[maybe_unused]] const auto iteration : state) {
    const Result whole = compute(plain);
    // A run first asks whether it is cancelled when it is about to read its first frame.
    const Stopwatch stopwatch;
    std::optional<double> set_up;
    JobCallbacks callbacks;
    callbacks.cancelled = [&] {
      if (!set_up) set_up = stopwatch.seconds();
      return false;
    };
    const Result parts = compute(partials, callbacks);
    set_up_seconds += set_up.value_or(0);
    require_equal(all_pairs(parts), all_pairs(whole), whole.bins, "the sum of the partials");
    plain_seconds += whole.seconds.total;
    partials_seconds += parts.seconds.total;
    plain_counting += whole.seconds.count;
    partials_counting += parts.seconds.count;
    state.SetIterationTime(parts.seconds.total);
    state.SetLabel(parts.device);
  }
  state.counters["times_plain"] = partials_seconds / plain_seconds;
  state.counters["counting_times_plain"] = partials_counting / plain_counting;
  state.counters["set_up_ms"] = {1000 * set_up_seconds, benchmark::Counter::kAvgIterations};
}

void run_benchmarks(const fs::path& folder, const std::string& backend, int frames) {
  const Deck& deck = find_deck("short");
  const Job plain{.files = {folder / "water.dcd"},
                  .rmax = deck.rmax,
                  .bins = deck.bins,
                  .execution = {backend}};
  write_trajectory(plain.files[0], deck, frames);
  write_topology(folder / "water.psf");
  for (const Property species : {Property::element, Property::name}) {
    Job partials = plain;
    partials.topology = folder / "water.psf";
    partials.analysis = {.partials = species, .exclude = {Unit::molecule}};
    benchmark::RegisterBenchmark(fmt::format("partials/{}", keyword(species)).c_str(), compare,
                                 plain, partials)
        ->UseManualTime()
        ->Iterations(3)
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
