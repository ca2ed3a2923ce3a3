#include "gofr/job/cell_check.hpp"

#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/input/neighbours/cell_fit.hpp"

namespace gofr {
namespace {

/// What a few frames show of the cell and the atoms.
class FrameSample {
 public:
  /// It takes more frames of a small system, and of one whose first sample leaves a doubt.
  explicit FrameSample(const Frames& frames) {
    constexpr std::size_t first_atoms = 1000;
    constexpr std::size_t most_atoms = 500'000;
    const std::size_t count = frames.range.count;
    const std::size_t atoms = info_at(frames.trajectory, frames.range.first).atoms;
    // A second frame must cost little beside the job.
    const std::size_t fewest = count > 100 || atoms < 20'000 ? 2 : 1;
    const auto frames_for = [&](std::size_t total) {
      return std::min(count, std::clamp<std::size_t>(total / (atoms + 1), fewest, 16));
    };
    add_spread(frames, frames_for(first_atoms));
    if (fit_.is_open() && frames_for(most_atoms) > frames_for(first_atoms)) {
      add_spread(frames, frames_for(most_atoms));
    }
    // It takes two frames to see that flat atoms move.
    if (flat_frames_ == 1 && !has_depth_ && count > 1) add_spread(frames, 2);
  }

  [[nodiscard]] const CellFit& fit() const { return fit_; }

  /// One layer of a crystal may have the same z throughout too, but then it does not move, and it
  /// does not come from an engine that has runs in two dimensions.
  [[nodiscard]] bool is_flat(const std::string& format) const {
    const bool has_planar_runs = format == "lammps-dump" || format == "gsd";
    return flat_frames_ > 0 && !has_depth_ && (moves_ || has_planar_runs);
  }

 private:
  /// The last frame is always among them. The first seldom is, since a fit to a reference may leave
  /// it as it was.
  void add_spread(const Frames& frames, std::size_t wanted) {
    const std::size_t count = frames.range.count;
    const std::size_t first = wanted < count ? 1 : 0;
    for (std::size_t k = 0; k < wanted; ++k) {
      try {
        add(frames, wanted == 1 ? count - 1 : first + k * (count - 1 - first) / (wanted - 1));
      } catch (const Error&) {
        continue;
      }
    }
  }

  void add(const Frames& frames, std::size_t place) {
    const auto [atoms, cell] = frames.shape(place);
    const Vec3f before = positions_.empty() ? Vec3f{} : positions_.back();
    positions_.resize(atoms);
    frames.trajectory.fetch(frames.range[place])(positions_);
    fit_.add(frames.range[place], cell, positions_);
    if (atoms < 2 || has_depth_) return;
    const auto at_same_height = [&](Vec3f p) { return p.z == positions_.front().z; };
    has_depth_ = !std::ranges::all_of(positions_, at_same_height) ||
                 (plane_of(cell) != Plane::xy && plane_of(cell, positions_) != Plane::xy);
    moves_ = moves_ || (flat_frames_ > 0 && positions_.back() != before);
    ++flat_frames_;
  }

  CellFit fit_;
  std::vector<Vec3f> positions_;
  std::size_t flat_frames_ = 0;
  bool has_depth_ = false;
  bool moves_ = false;
};

/// Reaching a late frame of a compressed file takes a pass over it, so the chosen frames are
/// sampled only if its first two give cause.
FrameSample sample_of(const Frames& frames, bool doubted) {
  if (frames.trajectory.traits().is_sequential) {
    const std::size_t count = std::min<std::size_t>(2, frames.trajectory.size());
    FrameSample first({frames.trajectory, {0, 1, count}, frames.cell});
    if (!first.fit().misfit(doubted) && !first.is_flat(frames.trajectory.traits().format))
      return first;
  }
  return FrameSample(frames);
}

Message vectors_remedy() {
  return "give the cell's vectors as nine numbers, or CP2K's .cell file, with " + option("cell");
}

void heed(const Caveat& caveat, const Job& job, const Warn& warn) {
  using enum Caveat::Kind;
  if (caveat.kind == unknown_unit && !job.unit) {
    throw Error("{}; say which it is with {}, {} or {}", caveat.text, option("unit", "nm"),
                option("unit", "bohr"), option("unit", "A"));
  }
  if (job.cell || job.cell_file) return;
  if (caveat.kind == symmetry) {
    throw Error("{}; expand it to P 1, or give the cell with {} if these are all of its atoms",
                caveat.text, option("cell"));
  }
  if (caveat.kind == stray_cells) {
    throw Error("{}; put each cell before its frame's atoms, or give one for all with {}",
                caveat.text, option("cell"));
  }
  if (caveat.kind == guessed_cell) warn(compose("{}; {}", caveat.text, vectors_remedy()));
  if (caveat.kind == first_cell_only) {
    warn(caveat.text + "; a DCD or an XTC of the run has each frame's cell");
  }
}

}  // namespace

bool check_cell(const Job& job, const Frames& frames, const Warn& warn) {
  const bool is_given = job.cell || job.cell_file;
  std::optional<std::string> may_be_turned;
  for (const Caveat& caveat : frames.trajectory.caveats()) {
    heed(caveat, job, warn);
    if (caveat.kind == Caveat::Kind::orientation && !is_given) may_be_turned = caveat.text;
  }

  if (job.spec.weights) {
    const Frames::Shape shape = frames.shape(0);
    at_frame(frames.trajectory, frames.range[0], [&] {
      shape.cell.check();
      check_density(job.spec, frames.trajectory.traits().length_unit,
                    static_cast<double>(shape.atoms) / shape.cell.volume());
    });
  }

  const FrameSample sample = sample_of(frames, may_be_turned.has_value());
  if (const std::optional<Overlap> overlap = sample.fit().misfit(may_be_turned.has_value())) {
    const std::string fact = frames.trajectory.where(overlap->frame) + ": " +
                             overlap->describe(frames.trajectory.traits().length_unit);
    if (may_be_turned) throw Error("{}. {}; {}", fact, *may_be_turned, vectors_remedy());
    if (!is_given) {
      throw Error(
          "{}. If the frames were fitted to a reference, which turns them against the cell, give "
          "the trajectory from before the fit. If the file's cell is turned or wrong, {}",
          fact, vectors_remedy());
    }
    warn(compose("{}; check {}, and that the frames were not fitted to a reference", fact,
                 option("cell")));
  } else if (may_be_turned && !sample.fit().is_confirmed()) {
    warn(compose(
        "{}, and too few atoms meet at its faces to tell; unless the run had a along x and b in "
        "the xy plane, {}",
        *may_be_turned, vectors_remedy()));
  }
  return sample.is_flat(frames.trajectory.traits().format);
}

}  // namespace gofr
