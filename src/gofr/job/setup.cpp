#include "gofr/job/setup.hpp"

#include "gofr/formats/formats.hpp"
#include "gofr/runtime/all_images.hpp"

namespace gofr {
namespace {

FrameRange choose_frames(const Job& job, const Trajectory& trajectory) {
  const FrameRange range = select_frames(job.frames, trajectory.size());
  if (range.count > 0) return range;
  throw Error(compose("{}: {}, {} and {} choose none of the {} frames, which count from 0",
                      job.files.front().string(), option("start"), option("stop"), option("step"),
                      trajectory.size()));
}

/// The defaults of the RDF exercise of the OpenHackathons N-Ways GPU bootcamp.
void preset_bootcamp(Job& job, Frames& frames) {
  if (!job.frames.stop) frames.range.count = std::min<std::size_t>(frames.range.count, 10);
  if (!job.spec.rmax) job.spec.rmax = survey(frames).shortest_side / 2;
  if (!job.spec.bins && !job.spec.bin_width) job.spec.bins = 2000;
}

/// Gives the spec an r_max that every frame allows.
void settle_range(Spec& spec, const Frames& frames, const Survey& found) {
  if (found.most_atoms < (spec.all_images ? 1 : 2)) {
    throw Error(fmt::format("{}: g(r) needs two atoms or more, and there {}",
                            frames.trajectory.where(frames.range.first),
                            found.most_atoms == 1 ? "is one" : "are none"));
  }
  // With no periodic axis nothing limits r_max, so the cell only suggests it.
  const double rmax = spec.rmax.value_or(std::isinf(found.largest_rmax) ? found.shortest_side / 2
                                                                        : found.largest_rmax);
  const Cell tightest = frames.shape(found.tightest).cell;
  at_frame(frames.trajectory, frames.range[found.tightest],
           [&] { (spec.all_images ? check_images : check_range)(tightest, rmax); });
  if (spec.rmax) return;
  // A range that nobody asked for should not cost gigabytes of bins.
  constexpr double most_default_bins = 100'000;
  if (!spec.bins && !spec.bin_width && rmax / default_bin_width > most_default_bins) {
    throw Error(compose(
        "half the cell is {:g}, which would take {:.0f} bins; choose a range with {}, or {}", rmax,
        rmax / default_bin_width, option("rmax"), option("bins")));
  }
  spec.rmax = rmax;
  spec.check();
  // The summary states the range in any case; only a range that was asked for merits a warning.
  spec = spec.with_whole_bins({});
}

/// Warns if frame 0 labels an atom otherwise than the topology does. Types are compared only as
/// LAMMPS's numbers, since formats name them differently.
void compare_labels(const Topology& own, const Topology& given, const Warn& warn) {
  const auto compare = [&](Property property, const auto& comparable) {
    const std::vector<std::string>& ours = text_column(own, property);
    const std::vector<std::string>& theirs = text_column(given, property);
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (ours[i] == theirs[i] || !comparable(ours[i]) || !comparable(theirs[i])) continue;
      warn(compose(
          "the atom with index {} has {} {} in frame 0, but {} in the topology, which is what "
          "selections go by; check that the files belong together, or leave out {}",
          i, keyword(property), ours[i], theirs[i], option("topology")));
      return true;
    }
    return false;
  };
  const auto is_known = [](const std::string& label) { return !label.empty(); };
  const auto is_number = [](const std::string& label) {
    return !label.empty() && label.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto states_elements = [](const Topology& topology) {
    return !topology.elements.empty() && !topology.elements_guessed;
  };
  if (!own.types.empty() && !given.types.empty() && compare(Property::type, is_number)) return;
  if (states_elements(own) && states_elements(given)) compare(Property::element, is_known);
}

Atoms read_atoms(const Job& job, Trajectory& trajectory, const Warn& warn,
                 const std::atomic<bool>& stop) {
  Atoms atoms{.given = job.topology.has_value(), .may_change = trajectory.atoms_may_change()};
  if (job.index) atoms.index = read_index_file(*job.index);
  if (atoms.given || !job.spec.is_plain())
    atoms.topology = load_topology(trajectory, job.topology, &stop);
  if (!atoms.given || job.spec.is_plain()) return atoms;
  if (const auto caveat = trajectory.order_caveat()) warn(*caveat);
  if (atoms.may_change)
    compare_labels(load_topology(trajectory, std::nullopt), atoms.topology, warn);
  return atoms;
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

std::vector<FileWatch> watch(const Job& job, const std::atomic<bool>& stop) {
  std::vector<FileWatch> watches;
  watches.reserve(job.files.size());
  for (const std::filesystem::path& path : job.files) watches.emplace_back(path, stop);
  return watches;
}

}  // namespace

void check_options(const Job& job) {
  job.spec.check();
  select_frames(job.frames, 0);
  resolved(job.execution);
  if (job.cell) job.cell->check();
}

Setup::Setup(Job job, const Warn& warn, const std::atomic<bool>& stop)
    : watches(watch(job, stop)),
      trajectory(open_trajectory(job.files, job.format, &stop)),
      frames{*trajectory, choose_frames(job, *trajectory), job.cell},
      execution(resolved(job.execution)) {
  if (job.bootcamp) preset_bootcamp(job, frames);
  const Survey found = survey(frames);
  settle_range(job.spec, frames, found);
  Atoms atoms = read_atoms(job, *trajectory, warn, stop);
  accumulator.emplace(
      job.spec, execution,
      Input{std::move(atoms), describe_source(job, frames, found), trajectory->length_unit()},
      warn);
  const Geometry geometry = accumulator->state().geometry();
  pairs_per_frame = found.pair_density * geometry.measure(0, geometry.size()) /
                    static_cast<double>(frames.range.count);

  for (const std::string& warning : trajectory->warnings()) warn(warning);
  if (job.spec.all_images && !execution.backend.empty()) {
    warn(compose("{} is counted on the host, and not by {}", option("all_images"),
                 execution.backend));
  }
  if (job.spec.blocks > frames.range.count) {
    warn(compose("there can be no more blocks than frames; using {}", frames.range.count));
  }
}

void Setup::check_files() const {
  for (const FileWatch& each : watches) each.check();
}

}  // namespace gofr
