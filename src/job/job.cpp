#include "gofr/job/job.hpp"

#include <algorithm>
#include <utility>

#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/analysis/results/resume.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/input/formats/title.hpp"
#include "gofr/job/setup.hpp"
#include "gofr/job/shared_count.hpp"
#include "gofr/output/reader.hpp"

namespace gofr {
namespace {

/// One call of `compute`, on one rank.
class JobRunner {
 public:
  JobRunner(const Job& job, const JobCallbacks& callbacks, Communicator& ranks)
      : job_(job),
        callbacks_(callbacks),
        warn_(remarks_.recorder(ranks.leads() ? callbacks.warning : Warn())),
        ranks_(ranks),
        monitor_(ranks, callbacks) {}

  Result execute() {
    monitor_.run([&] { prepare(); });
    if (monitor_.cancelled()) return {.complete = false};
    share_blocks();
    require_one_job();
    if (!recount_earlier_release()) return {.complete = false};
    if (!ranks_.any(saved_ && saved_->rdfs != blank().rdfs)) {
      if (std::optional<Result> result = count()) return std::move(*result);
    }
    // A species that the first frame lacks is rare, and looking for one ahead would read every
    // LAMMPS dump twice.
    monitor_.run([&] { find_all_species(); });
    if (monitor_.cancelled()) return {.complete = false};
    std::optional<Result> result = count();
    if (!result) ranks_.together([] { throw Error("the trajectory changed while it was read"); });
    return std::move(*result);
  }

 private:
  /// The job's RDFs and blocks, before anything is counted.
  [[nodiscard]] const Result& blank() const { return setup_->accumulator->state(); }

  void prepare() {
    check_options(job_);
    if (job_.resume && ranks_.leads()) saved_ = read_result(*job_.resume, &monitor_.stop_flag());
    // Ranks learn only later which device is theirs.
    if (ranks_.size() == 1) warming_ = warm_up(resolved(job_.execution));
    const ProfileRange range("Index");
    const Stopwatch indexing;
    setup_.emplace(job_, warn_, monitor_.stop_flag());
    setup_->reading.ghosts.settle(setup_->accumulator->bound_spec(), setup_->frames);
    index_seconds_ = indexing.seconds();
    if (!saved_) return;
    // A run goes on in the blocks that it was begun with, unless others are asked for.
    const std::size_t blocks = saved_->blocks_in(0).size();
    if (!job_.spec.blocks && blocks > 0 && blocks != blank().blocks_in(0).size())
      setup_->accumulator->use_blocks(blocks);
    prepare_to_resume(*saved_, job_.resume->string(), blank());
  }

  /// Only rank 0 has seen the blocks of the run that is resumed.
  void share_blocks() {
    const std::size_t blocks = ranks_.join(std::vector{blank().spec.blocks.value_or(0)}).front();
    if (blocks > 0 && !blank().spec.blocks) setup_->accumulator->use_blocks(blocks);
  }

  void require_one_job() {
    if (ranks_.agree(spell_job(blank()))) return;
    ranks_.together([] {
      throw Error(
          "the ranks have different options, or see different files, as they may while a "
          "trajectory is being written; to give each a job of its own, set GOFR_NO_MPI=1");
    });
  }

  /// Throws Error if an earlier release made the saved frames' sums of other atoms or cells than
  /// this one would. Returns false if the run is cancelled meanwhile.
  bool recount_earlier_release() {
    const std::vector<FrameRange> places =
        ranks_.join(saved_ ? places_to_recount(*saved_) : std::vector<FrameRange>());
    if (places.empty()) return true;
    const auto have_other_rdfs = [&] { return ranks_.any(saved_ && saved_->rdfs != blank().rdfs); };
    // Saved frames with other species are all counted again in any case.
    if (have_other_rdfs()) monitor_.run([&] { find_all_species(); });
    if (monitor_.cancelled() || !ranks_.any(saved_.has_value())) return !monitor_.cancelled();
    Result empty = blank();
    SharedCount counting(ranks_, monitor_, *setup_, places, warn_);
    counting.run([](const Result&) {});
    const Result recounted = counting.sum();
    if (monitor_.cancelled()) return false;
    ranks_.on_leader([&] { check_recount(*saved_, job_.resume->string(), recounted); });
    setup_->accumulator->restore(std::move(empty));
    return true;
  }

  void find_all_species() {
    setup_->accumulator->find_all_species(setup_->frames);
    if (!saved_ || saved_->rdfs == blank().rdfs) return;
    check_species(*saved_, job_.resume->string(), blank());
    warn_("later frames have species that " + job_.resume->string() +
          " has no partials for, so its frames are counted again");
    saved_.reset();
  }

  /// Nothing if a frame has a species that the partials lack.
  std::optional<Result> count() {
    const std::vector<FrameRange> left = ranks_.join(
        ranks_.leads() ? places_left(saved_ ? *saved_ : blank()) : std::vector<FrameRange>());
    if (left.empty()) return conclude(setup_->accumulator->result(), false);
    SharedCount counting(ranks_, monitor_, *setup_, left, warn_);
    bool foreseen = true;
    try {
      foreseen =
          counting.run([&](Result so_far) { hand_over(std::move(so_far), callbacks_.checkpoint); });
    } catch (const VerificationError&) {
      // Then the frames that are done are in doubt too.
      throw;
    } catch (const Error&) {
      Result so_far = counting.sum();
      ranks_.on_leader([&] { hand_over(std::move(so_far), callbacks_.salvage); });
      throw;
    }
    ranks_.together([&] { setup_->check_files(); });
    if (!foreseen && !monitor_.cancelled()) return std::nullopt;
    return conclude(counting.sum(), left.front().count == setup_->frames.range.count);
  }

  /// Nothing is saved that may be a mixture of two trajectories.
  void hand_over(Result so_far, const std::function<void(const Result&)>& receiver) const {
    setup_->check_files();
    add_saved(so_far);
    so_far.remarks += remarks_;
    so_far.complete = false;
    if (receiver) receiver(so_far);
  }

  void add_saved(Result& result) const {
    result.stats.seconds.read += index_seconds_;
    result.stats.seconds.total = stopwatch_.seconds();
    if (!saved_) return;
    add_run(result, *saved_);
    result.stats += saved_->stats;
    result.remarks += saved_->remarks;
  }

  Result conclude(Result result, bool read_all) {
    add_saved(result);
    result.complete = ranks_.any(ranks_.leads() && result.frames() == setup_->frames.range.count);
    const std::vector<std::string> warnings = late_warnings(result.complete && read_all);
    ranks_.on_leader([&] {
      if (result.complete) setup_->accumulator->bound_spec().check(result, warn_);
      for (const std::string& warning : warnings) warn_(Message::from_code(warning));
    });
    result.remarks += remarks_;
    return result;
  }

  /// Each rank has seen only its own frames. One is enough to see a change, but only all together
  /// can tell that a name is missing.
  std::vector<std::string> late_warnings(bool read_all) {
    const BoundSpec& bound = setup_->accumulator->bound_spec();
    std::vector<std::string> warnings{
        std::ranges::max(ranks_.gather(setup_->accumulator->flat_warning().code()))};
    std::erase(warnings, "");
    if (!read_all) return warnings;
    const std::vector<std::string> unmatched = bound.unmatched_warnings();
    const std::vector hashes = transformed(unmatched, std::hash<std::string>());
    const std::vector<std::size_t> all = ranks_.join(hashes);
    for (std::size_t i = 0; i < unmatched.size(); ++i) {
      if (std::cmp_equal(std::ranges::count(all, hashes[i]), ranks_.size())) {
        warnings.push_back(unmatched[i]);
      }
    }
    return warnings;
  }

  Stopwatch stopwatch_;
  const Job& job_;
  const JobCallbacks& callbacks_;
  Remarks remarks_;
  Warn warn_;
  Communicator& ranks_;
  Monitor monitor_;
  /// Only on rank 0.
  std::optional<Result> saved_;
  std::optional<Setup> setup_;
  double index_seconds_ = 0;
  std::future<void> warming_;
};

Option time_option(const std::string& name, std::optional<double>& time, std::string help,
                   bool positive = false) {
  const auto read = [=](const Value& value) {
    const std::optional<double> found = to_time(as_typed(value));
    if (found && (*found > 0 || !positive)) return *found;
    refuse_value(
        name,
        fmt::format("a time{}, in ps unless fs, ns or us follows", positive ? " above 0" : ""),
        value);
  };
  return make_option<double>(name, time, "T", std::move(help), read, std::identity());
}

/// The value is numbers, with commas or spaces between them, or else the name of a file.
void set_cell(Job& job, const Value& value) {
  constexpr std::string_view wanted =
      "three positive lengths, those and three angles in degrees, nine numbers for the vectors a, "
      "b and c, CP2K's .cell file, or none";
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) refuse_value("cell", wanted, value);
  if (*text == "none") {
    job.cell = no_cell;
    return;
  }
  const std::string spaced = blanked(*text, ",");
  const std::vector<std::string_view> words = split(spaced);
  if (!words.empty() && !to_number<double>(words[0])) {
    job.cell_file = *text;
    return;
  }
  std::vector<double> v;
  for (const std::string_view word : words) {
    const std::optional<double> number = to_number<double>(word);
    if (!number) refuse_value("cell", wanted, value);
    v.push_back(*number);
  }
  const bool are_positive = std::ranges::all_of(v, [](double x) { return x >= 0; });
  const bool has_wide_angle = v.size() == 6 && std::max({v[3], v[4], v[5]}) > 180;
  job.cell = cell_from(v);
  // Only the nine numbers of vectors may be negative.
  if (!job.cell || has_wide_angle || (v.size() < 9 && !are_positive))
    refuse_value("cell", wanted, value);
}

}  // namespace

Options Job::options() {
  using enum LengthUnit;
  const auto use_bootcamp = [this](const Value&) {
    if (spec.norm == Normalisation::product)
      throw UsageError("{} excludes {}", option("bootcamp"), option("norm"));
    bootcamp = true;
    spec.norm = Normalisation::bootcamp;
  };
  return {
      plain_option<std::string>("format", format, "NAME",
                                "The trajectory's format [from its content]"),
      plain_option<std::string>("topology", topology, "FILE",
                                "Names, residues, masses and bonds [the trajectory's own]"),
      plain_option<std::string>("index", index, "FILE.ndx", "GROMACS groups, for 'group NAME'"),
      number_option<std::int64_t>("start", frames.start,
                                  "The first frame, from 0; negative counts from the end"),
      number_option<std::int64_t>("stop", frames.stop, "Stop before this frame"),
      number_option<std::int64_t>("step", frames.step, "Take every Nth frame"),
      time_option("begin", begin, "The first time, in ps unless fs, ns or us follows"),
      time_option("end", end, "The last time, which is included"),
      time_option("frame_time", frame_time, "The time between frames [the file's]", true),
      plain_option<bool>("drop_repeats", drop_repeats, "",
                         "Count once a frame that ends one file and starts the next"),
      choice_option("unit", unit, {angstrom, nanometre, bohr, reduced}, length_unit_name,
                    "What the file's lengths really are [its format's unit]"),
      {"cell", "A B C [α β γ]",
       "One cell for every frame; or nine numbers, CP2K's .cell file, or none for a cluster [the "
       "trajectory's]",
       [this](const Value& value) { set_cell(*this, value); }},
      {"bootcamp", "",
       "Write RDF.dat and Pair_entropy.dat here, by the N-Ways bootcamp's conventions",
       use_bootcamp},
  };
}

Result compute(const Job& job, const JobCallbacks& callbacks) {
  Communicator alone;
  return compute(job, callbacks, alone);
}

Result compute(const Job& job, const JobCallbacks& callbacks, Communicator& ranks) {
  return JobRunner(job, callbacks, ranks).execute();
}

}  // namespace gofr
