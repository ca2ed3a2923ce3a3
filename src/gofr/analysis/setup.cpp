#include "gofr/analysis/setup.hpp"

#include <fmt/core.h>

#include <numbers>

#include "gofr/analysis/all_images.hpp"
#include "gofr/analysis/bootcamp.hpp"
#include "gofr/core/error.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/io/formats.hpp"
#include "gofr/io/input_file.hpp"

namespace gofr {
namespace {

bool is_bootcamp(const Job& job) {
  return job.analysis.normalisation == Normalisation::bootcamp;
}

FrameRange choose_frames(const Job& job, const Trajectory& trajectory) {
  FrameRange range = select_frames(job.frames, trajectory.size());
  if (range.count == 0) {
    throw Error(fmt::format(
        "{}: --start, --stop and --step choose none of the {} frames, which count from 0",
        job.files.front().string(), trajectory.size()));
  }
  if (is_bootcamp(job) && !job.frames.stop) range.count = std::min(range.count, bootcamp_frames);
  return range;
}

Survey checked_survey(const Job& job, const Frames& frames) {
  const Survey found = survey(frames);
  if (found.most_atoms < (job.analysis.all_images ? 1 : 2)) {
    throw Error(fmt::format("{}: g(r) needs two atoms or more, and there {}",
                            frames.trajectory.where(frames.range.first),
                            found.most_atoms == 1 ? "is one" : "are none"));
  }
  return found;
}

double choose_rmax(const Job& job, const Frames& frames, const Survey& found) {
  // With no periodic axis nothing limits r_max, so the cell only suggests it.
  const bool by_side = is_bootcamp(job) || std::isinf(found.largest_rmax);
  const double rmax = job.rmax.value_or(by_side ? found.shortest_side / 2 : found.largest_rmax);
  const Cell tightest = frames.shape(found.tightest).cell;
  at_frame(frames.trajectory, frames.range[found.tightest], [&] {
    if (job.analysis.all_images) {
      check_images(tightest, rmax);
      return;
    }
    try {
      check_range(tightest, rmax);
    } catch (const Error& error) {
      throw Error(error.what() + std::string(tightest.allows(rmax) ? "" : ", or --all-images"));
    }
  });
  return rmax;
}

Bins choose_bins(const Job& job, double rmax, const Warn& warn) {
  if (job.bins) return Bins::with_count(rmax, *job.bins);
  if (is_bootcamp(job) && !job.bin_width) return Bins::with_count(rmax, bootcamp_bins);
  const double width = job.bin_width.value_or(default_bin_width);
  // A range that nobody asked for should not cost gigabytes of bins.
  constexpr double most_default_bins = 100'000;
  if (!job.rmax && !job.bin_width && rmax / width > most_default_bins) {
    throw Error(
        fmt::format("half the cell is {:g}, which would take {:.0f} bins; choose a range with "
                    "--rmax, or --bins",
                    rmax, rmax / width));
  }
  const Bins bins = Bins::with_width(rmax, width);
  // The summary states the range in any case; only a range that was asked for merits a warning.
  if (job.rmax && bins.rmax != rmax) {
    warn(fmt::format("r_max {:g} is no multiple of the bin width {:g}; using {:g}", rmax, width,
                     bins.rmax));
  }
  return bins;
}

std::size_t choose_blocks(const Job& job, std::size_t frames, const Warn& warn) {
  if (job.blocks > frames) {
    warn(fmt::format("there can be no more blocks than frames; using {}", frames));
  }
  return std::min(job.blocks.value_or(default_blocks), frames);
}

// Four for each doubling of the size, and none in the header, where DCD counts its frames. Stored
// results hold them, so they must not change.
std::vector<std::uint64_t> find_landmarks(const InputFile& file) {
  constexpr std::uint64_t sample_bytes = 4096;
  std::vector<std::uint64_t> landmarks;
  Counts words(sample_bytes / sizeof(std::uint64_t));
  for (std::uint64_t k = 0;; ++k) {
    const std::uint64_t place = (4 + k % 4) * (std::uint64_t{1024} << k / 4);
    if (place + sample_bytes > file.size()) return landmarks;
    file.read(place, std::as_writable_bytes(std::span(words)));
    landmarks.push_back(digest_of(words).hash);
  }
}

// Replicas can have the same start, and the same frozen atoms at their end, so the samples are
// spread through the file, and unevenly, so as not to fall on one place of each frame. Stored
// results hold the fingerprint, so it must not change.
SourceFile identify(const std::filesystem::path& path, std::size_t frames = 0) {
  constexpr std::uint64_t last_sample = 31;
  constexpr std::uint64_t sample_bytes = 4096;
  const InputFile file(path);
  Counts words((last_sample + 1) * sample_bytes / sizeof(std::uint64_t));
  const std::span<std::byte> room = std::as_writable_bytes(std::span(words));
  if (file.size() <= room.size()) {
    file.read(0, room.first(file.size()));
  } else {
    for (std::uint64_t k = 0; k <= last_sample; ++k) {
      file.read((file.size() - sample_bytes) * k * k / (last_sample * last_sample),
                room.subspan(k * sample_bytes, sample_bytes));
    }
  }
  return {path.string(), file.size(), digest_of(words).hash, frames,
          frames > 0 ? find_landmarks(file) : std::vector<std::uint64_t>()};
}

Source describe_source(const Job& job, const Frames& frames, const Survey& found) {
  Source source{.format = frames.trajectory.format(),
                .atoms = found.most_atoms,
                .frames = frames.range,
                .cell = job.cell};
  const std::vector<std::size_t> sizes = frames.trajectory.file_sizes();
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    source.files.push_back(identify(job.files[i], sizes[i]));
  }
  if (job.topology) source.topology = identify(*job.topology);
  if (job.index) source.index = identify(*job.index);
  return source;
}

}  // namespace

void check_options(const Job& job) {
  if (job.bins && job.bin_width)
    throw UsageError("give the number of bins or their width, not both");
  Bins::with_count(job.rmax.value_or(1), job.bins.value_or(1));
  if (job.bin_width) Bins::with_width(job.rmax.value_or(*job.bin_width), *job.bin_width);
  select_frames(job.frames, 0);
  if (!job.execution.backend.empty()) find_backend(job.execution.backend);
  if (job.blocks == 0U) throw UsageError("--blocks must be at least 1");
  check_analysis(job.analysis);
  if (job.cell) job.cell->check();
}

Setup::Setup(const Job& job, const Warn& warn, const std::atomic<bool>& stop)
    : trajectory_(open_trajectory(job.files, job.format, &stop)),
      frames_{*trajectory_, choose_frames(job, *trajectory_), job.cell},
      found_(checked_survey(job, frames_)),
      bins_(choose_bins(job, choose_rmax(job, frames_, found_), warn)),
      picking_(job.analysis, {job.topology, job.index}, *trajectory_, warn),
      source_(describe_source(job, frames_, found_)) {
  for (const std::string& warning : trajectory_->warnings()) warn(warning);
  if (job.analysis.all_images && !job.execution.backend.empty()) {
    warn(fmt::format("--all-images is counted on the host, and not by {}", job.execution.backend));
  }
  blocks_ = choose_blocks(job, frames_.range.count, warn);
}

double Setup::pairs_per_frame() const {
  const double sphere = 4 * std::numbers::pi / 3 * std::pow(bins_.rmax, 3);
  return layout().share_of_pairs * found_.pair_density * sphere /
         static_cast<double>(frames_.range.count);
}

Result Setup::blank_result() const {
  const Plan& plan = picking_.plan();
  const std::size_t values = plan.rdfs.size() * bins_.count;
  if (values > max_values || values > max_block_values / blocks_) {
    throw Error(fmt::format(
        "{} RDFs of {} bins in {} blocks are too many: the limit is {} bins in all, and {} over "
        "all blocks; use fewer",
        plan.rdfs.size(), bins_.count, blocks_, max_values, max_block_values));
  }
  Result result{bins_, picking_.analysis(), trajectory_->length_unit(), {source_}};
  for (const RdfPlace& place : plan.rdfs) {
    result.rdfs.push_back({plan.selections[place.ref], plan.selections[place.sel]});
  }
  result.grow_to(blocks_);
  return result;
}

}  // namespace gofr
