#include "gofr/analysis/compute.hpp"

#include <algorithm>
#include <utility>

#include "gofr/analysis/counting.hpp"
#include "gofr/analysis/difference.hpp"
#include "gofr/analysis/resume.hpp"
#include "gofr/analysis/setup.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/output/reader.hpp"

namespace gofr {
namespace {

/// One call of `compute`, on one rank.
class Run {
 public:
  Run(const Job& job, const JobCallbacks& callbacks, Team& team)
      : job_(job),
        callbacks_(callbacks),
        warn_(callbacks.warning && team.leads() ? callbacks.warning : [](const std::string&) {}),
        team_(team),
        watch_(team, callbacks) {}

  Result execute() {
    watch_.run([&] { prepare(); });
    if (watch_.cancelled()) return {.complete = false};
    require_one_job();
    if (!team_.any(saved_ && saved_->rdfs != blank_.rdfs)) {
      if (std::optional<Result> result = count()) return std::move(*result);
    }
    // A species that the first frame lacks is rare, and looking for one ahead would read every
    // LAMMPS dump twice.
    watch_.run([&] { plan_for_all(); });
    if (watch_.cancelled()) return {.complete = false};
    std::optional<Result> result = count();
    if (!result) team_.together([] { throw Error("the trajectory changed while it was read"); });
    return std::move(*result);
  }

 private:
  void prepare() {
    check_options(job_);
    if (job_.resume && team_.leads()) saved_ = read_result(*job_.resume);
    const ProfileRange range("Index");
    const Stopwatch indexing;
    setup_.emplace(job_, warn_, watch_.stop_flag());
    index_seconds_ = indexing.seconds();
    blank_ = setup_->blank_result();
    if (saved_) check_resumable(*saved_, job_.resume->string(), blank_);
  }

  void require_one_job() {
    if (team_.agree(spell_job(blank_))) return;
    team_.together([] {
      throw Error(
          "the ranks have different options, or see different files, as they may while a "
          "trajectory is being written; to give each a job of its own, set GOFR_NO_MPI=1");
    });
  }

  void plan_for_all() {
    setup_->picking().plan_for_all(setup_->frames());
    blank_ = setup_->blank_result();
    if (!saved_ || saved_->rdfs == blank_.rdfs) return;
    warn_("later frames have species that " + job_.resume->string() +
          " has no partials for, so its frames are counted again");
    saved_.reset();
  }

  /// Nothing if the partials have to be planned again.
  std::optional<Result> count() {
    const std::vector<FrameRange> left = team_.join(
        team_.leads() ? places_left(saved_ ? *saved_ : blank_) : std::vector<FrameRange>());
    if (left.empty()) return conclude(std::move(blank_), false);
    const Frames& frames = setup_->frames();
    Counting counting(team_, watch_, frames, left, std::move(blank_));
    counting.start(setup_->layout(), setup_->picking().plan().rdfs, job_.execution,
                   setup_->pairs_per_frame());
    const bool planned = counting.run([&](Result so_far) {
      add_saved(so_far);
      so_far.complete = false;
      callbacks_.checkpoint(so_far);
    });
    if (!planned && !watch_.cancelled()) return std::nullopt;
    return conclude(counting.finish(), left.front().count == frames.range.count);
  }

  void add_saved(Result& result) const {
    result.seconds.read += index_seconds_;
    result.seconds.total = stopwatch_.seconds();
    if (!saved_) return;
    add_run(result, *saved_);
    result.add_effort(*saved_);
  }

  Result conclude(Result result, bool read_all) {
    add_saved(result);
    result.complete = team_.any(team_.leads() && result.frames() == setup_->frames().range.count);
    const std::vector<std::string> warnings = label_warnings(result.complete && read_all);
    team_.together([&] {
      if (!team_.leads()) return;
      if (result.complete) setup_->picking().check(result, warn_);
      for (const std::string& warning : warnings) warn_(warning);
    });
    return result;
  }

  /// Each rank has seen only its own frames. One is enough to see a change, but only all together
  /// can tell that a name is missing.
  std::vector<std::string> label_warnings(bool read_all) {
    const Picking& picking = setup_->picking();
    std::vector<std::string> warnings{std::ranges::max(team_.gather(picking.change_warning()))};
    std::erase(warnings, "");
    if (!read_all) return warnings;
    const std::vector<std::string> unmatched = picking.unmatched_warnings();
    std::vector<std::size_t> hashes(unmatched.size());
    std::ranges::transform(unmatched, hashes.begin(), std::hash<std::string>());
    const std::vector<std::size_t> all = team_.join(hashes);
    for (std::size_t i = 0; i < unmatched.size(); ++i) {
      if (std::cmp_equal(std::ranges::count(all, hashes[i]), team_.size())) {
        warnings.push_back(unmatched[i]);
      }
    }
    return warnings;
  }

  Stopwatch stopwatch_;
  const Job& job_;
  const JobCallbacks& callbacks_;
  Warn warn_;
  Team& team_;
  Watch watch_;
  /// Only on rank 0.
  std::optional<Result> saved_;
  std::optional<Setup> setup_;
  Result blank_;
  double index_seconds_ = 0;
};

}  // namespace

Result compute(const Job& job, const JobCallbacks& callbacks) {
  Team alone;
  return compute(job, callbacks, alone);
}

Result compute(const Job& job, const JobCallbacks& callbacks, Team& team) {
  return Run(job, callbacks, team).execute();
}

}  // namespace gofr
