#include "gofr/job/setup.hpp"

#include <numbers>

#include "gofr/analysis/results/confinement.hpp"
#include "gofr/analysis/results/windows.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/core/note.hpp"
#include "gofr/job/cell_check.hpp"
#include "gofr/job/cluster_range.hpp"
#include "gofr/job/job_atoms.hpp"

namespace gofr {
namespace {

/// Steps count from `start` if it is given, so that runs which take turns at the frames still do.
FrameRange frames_asked_for(const Job& job, const Trajectory& trajectory) {
  const std::string name = job.in_memory ? trajectory.traits().name : job.files.front().string();
  FrameRange range = select_frames(job.frames, trajectory.size());
  if (range.count > 0 && (job.begin || job.end)) {
    const FrameRange timely = frames_between(trajectory, job.begin, job.end);
    Slice slice = job.frames;
    if (!slice.start) slice.start = slice.step > 0 ? timely.first : timely.last();
    range = common_frames(select_frames(slice, trajectory.size()), timely);
    if (range.count > 0) return range;
    throw Error("{}: {} and {} choose frames {} to {}, of which {}, {} and {} leave none", name,
                option("begin"), option("end"), timely.first, timely.last(), option("start"),
                option("stop"), option("step"));
  }
  if (range.count > 0) return range;
  throw Error("{}: {}, {} and {} choose none of the {} frames, which count from 0", name,
              option("start"), option("stop"), option("step"), trajectory.size());
}

FrameRange choose_frames(const Job& job, const Reading& reading) {
  FrameRange range;
  try {
    range = frames_asked_for(job, *reading.trajectory);
  } catch (const Error&) {
    // The frames that were asked for may lie behind the damage.
    reading.account.check_reach(job, {0, 1, reading.trajectory->size()});
    throw;
  }
  reading.account.check_reach(job, range);
  return range;
}

/// The defaults of the RDF exercise of the OpenHackathons N-Ways GPU bootcamp.
void preset_bootcamp(Job& job, Frames& frames) {
  if (!job.frames.stop) frames.range.count = std::min<std::size_t>(frames.range.count, 10);
  if (!job.spec.rmax) job.spec.rmax = survey(frames).shortest_side / 2;
  if (!job.spec.bins && !job.spec.bin_width) job.spec.bins = 2000;
}

/// The options that are tested here have a meaning only in space, or ask for images along z.
void default_to_plane(Spec& spec, const Warn& warn) {
  if (spec.plane || spec.all_images || spec.weights || spec.keeps_self_pairs() || spec.has_slab())
    return;
  spec.plane = Plane::xy;
  warn(note(
      compose("every atom has the same z, so distances are taken with {}", option("plane", "xy"))));
}

/// Returns a range that still holds `size` once it is rounded down to whole bins.
double cover_cluster(Spec& spec, double size) {
  // A crystallite has few distinct distances, so the usual bins move Debye's peaks by several
  // percent. A large one would pay too much for finer bins, and q keeps its usual end.
  constexpr double fine_width = 0.01;
  constexpr double largest_size = 200;
  if (spec.with_implied().structure_factor && !spec.bins && !spec.bin_width && size > 1 &&
      size < largest_size) {
    spec.bin_width = fine_width;
    if (!spec.qmax) spec.qmax = std::numbers::pi / (4 * default_bin_width);
  }
  return size + (spec.bins ? 0 : spec.bin_width.value_or(default_bin_width));
}

/// Gives the spec an r_max that every frame allows.
void settle_range(Job& job, const Frames& frames, const Survey& found,
                  const std::atomic<bool>& stop) {
  Spec& spec = job.spec;
  if (found.most_atoms < (spec.all_images ? 1 : 2)) {
    throw Error("{}: g(r) needs two atoms or more, and there {}",
                frames.trajectory.where(frames.range.first),
                found.most_atoms == 1 ? "is one" : "are none");
  }
  // With no periodic axis nothing limits r_max. It covers a cluster, and else the cell suggests it.
  const bool is_open = std::isinf(found.largest_rmax);
  const bool covers = is_open && !spec.rmax && !spec.plane && spec.counts_pairs();
  double rmax = spec.rmax.value_or(is_open ? found.shortest_side / 2 : found.largest_rmax);
  if (covers) rmax = cover_cluster(spec, cluster_range(frames, job.execution.threads, stop));
  Cell tightest = frames.shape(found.tightest).cell;
  if (spec.plane)
    tightest = projected(tightest, *spec.plane, std::max(rmax, spec.cutoff.value_or(0)));
  at_frame(frames.trajectory, frames.range[found.tightest], [&] {
    range_check_for(spec.images())(tightest, rmax);
    check_cell_for(spec, tightest);
  });
  if (spec.rmax) return;
  // A range that nobody asked for should not cost gigabytes of bins.
  constexpr double most_default_bins = 100'000;
  if (!spec.bins && !spec.bin_width && rmax / default_bin_width > most_default_bins) {
    throw Error("{} {:g}, which would take {:.0f} bins; choose a range with {}, or {}",
                covers ? "the atoms span" : "half the cell is", rmax, rmax / default_bin_width,
                option("rmax"), option("bins"));
  }
  spec.rmax = rmax;
  spec.check();
  // The summary states the range in any case; only a range that was asked for merits a warning.
  spec = spec.with_whole_bins({});
}

/// By its first, middle and last frames, since replicas may share their first. Slices of it then
/// merge as those of a file do.
SourceFile identify_in_memory(Trajectory& trajectory) {
  const std::size_t frames = trajectory.size();
  SourceFile file{.path = trajectory.traits().name, .frames = frames};
  Counts hashes;
  for (const std::size_t frame : {std::size_t{0}, frames / 2, frames - 1}) {
    at_frame(trajectory, frame, [&] {
      std::vector<Vec3f> positions(trajectory.info(frame).atoms);
      try {
        trajectory.fetch(frame)(positions);
      } catch (const Error&) {
        // A damaged frame is refused only if it is chosen.
        positions.assign(positions.size(), {});
      }
      const std::span<const std::byte> bytes = std::as_bytes(std::span(positions));
      Counts words(ceil_div(bytes.size(), sizeof(std::uint64_t)));
      std::ranges::copy(bytes, std::as_writable_bytes(std::span(words)).begin());
      hashes.push_back(hash_of(words));
      file.bytes = frames * bytes.size();
    });
  }
  file.fingerprint = hash_of(hashes);
  return file;
}

Source describe_source(const Job& job, const Reading& reading, const Frames& frames,
                       const Survey& found) {
  Source source{.format = frames.trajectory.traits().format,
                .atoms = found.most_atoms,
                .frames = frames.range,
                .cell = job.cell,
                .unit = job.unit ? std::string(length_unit_name(*job.unit)) : "",
                .rescaled = reading.rescaled,
                .dropped_frames = reading.account.timeline.left_out.size(),
                .times = time_span(frames.trajectory, frames.range)};
  const std::size_t windows = job.spec.windows.value_or(0);
  if (windows > frames.range.count) {
    throw Error("{} frames cannot fill {}", frames.range.count,
                option("windows", std::to_string(windows)));
  }
  for (std::size_t w = 0; source.times && w < windows; ++w) {
    source.window_times.push_back(
        time_span(frames.trajectory, window_frames(frames.range, w, windows)).value());
  }
  const std::vector<std::size_t> sizes = frames.trajectory.file_sizes();
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    source.files.push_back(job.in_memory ? identify_in_memory(frames.trajectory)
                                         : identify(reading.account.paths[i], sizes[i]));
    source.files.back().left_out = reading.account.left_out[i];
  }
  if (job.topology) source.topology = identify_whole(*job.topology);
  if (job.index) source.index = identify_whole(*job.index);
  if (job.cell_file) source.cell_file = identify_whole(*job.cell_file);
  return source;
}

}  // namespace

void check_options(const Job& job) {
  check_spec(job.spec);
  select_frames(job.frames, 0);
  resolved(job.execution);
  if (job.cell) completed(job.cell, job.spec)->check();
  const Spec& spec = job.spec;
  if (job.cell == no_cell && !confines_gas(spec)) {
    throw UsageError("{} needs the size of a cell, so it takes no {}",
                     spec.slab ? option("slab", slab_name(*spec.slab))
                               : option(spec.plane            ? "plane"
                                        : spec.counts_pairs() ? "bootcamp"
                                                              : "surface"),
                     option("cell", "none"));
  }
  if (job.begin && job.end &&
      *job.begin > *job.end * (1 + std::copysign(time_rounding, *job.end))) {
    throw UsageError("{} is {:g} ps, which is after {}, {:g} ps", option("begin"), *job.begin,
                     option("end"), *job.end);
  }
}

Setup::Setup(Job job, const Warn& warn, const std::atomic<bool>& stop)
    : watches(transformed(job.files, [&](auto& path) { return watch_file(path, stop); })),
      reading(job, warn, &stop),
      frames{*reading.trajectory, choose_frames(job, reading), completed(job.cell, job.spec)},
      execution(resolved(job.execution)) {
  if (job.bootcamp) preset_bootcamp(job, frames);
  if (check_cell(job, frames, warn) && job.cell != no_cell) default_to_plane(job.spec, warn);
  const Survey found = survey(frames, job.spec.plane);
  settle_range(job, frames, found, stop);
  Atoms atoms = needed_atoms(job, std::exchange(reading.topology, {}), *reading.trajectory, warn);
  accumulator.emplace(job.spec, execution,
                      Input{std::move(atoms), describe_source(job, reading, frames, found),
                            frames.trajectory.traits().length_unit, reading.account.timeline.ticks,
                            job.spec.lags ? job.spec.lags->frame_time_of(frames) : std::nullopt},
                      warn);
  const Geometry geometry = accumulator->state().geometry();
  pairs_per_frame = found.pair_density * geometry.measure(0, geometry.size()) /
                    static_cast<double>(frames.range.count);
  if (std::isinf(found.largest_rmax))
    pairs_per_frame = std::min(pairs_per_frame, std::pow(found.most_atoms, 2) / 2);

  for (const std::string& warning : frames.trajectory.warnings()) warn(warning);
  if (const std::size_t most = frames.range.count / job.spec.windows.value_or(1);
      job.spec.blocks > most) {
    warn(compose("there can be no more blocks than frames{}; using {}",
                 job.spec.windows ? " in a window" : "", most));
  }
}

void Setup::check_files() const {
  for (const FileWatch& check : watches) check();
}

}  // namespace gofr
