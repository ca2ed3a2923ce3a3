#include "gofr/job/checkpoints.hpp"

#include <unistd.h>

#include <memory>
#include <new>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/output_file.hpp"

namespace gofr {
namespace {

namespace fs = std::filesystem;

constexpr double default_interval = 10;
// By default, a large result is saved less often, so that saving takes a fiftieth of the time.
constexpr double intervals_per_save = 50;
constexpr double seconds_worth_rescuing = 2;

/// `stem` and `ending`, with a number between them if that is taken.
fs::path unused_name(const fs::path& stem, std::string_view ending) {
  std::error_code ignored;
  for (int n = 1;; ++n) {
    fs::path name = stem.string() + (n == 1 ? "" : fmt::format("-{}", n)) + std::string(ending);
    if (!fs::exists(fs::symlink_status(name, ignored))) return name;
  }
}

fs::path incomplete_name(fs::path output) {
  return unused_name(output.replace_extension(".incomplete"), ".json");
}

fs::path name_without_output() {
  std::error_code ignored;
  const fs::path folder = ::access(".", W_OK) == 0 ? "" : fs::temp_directory_path(ignored);
  return incomplete_name(folder / fmt::format("gofr-{}", ::getpid()));
}

/// All on the disk, but not yet committed. Without the memory or the time for the curves, it holds
/// the sums.
std::unique_ptr<OutputFile> written(const Result& result, const fs::path& path, const Warn& tell) {
  std::string lack;
  for (const Writer writer : {write_json, write_json_of_sums}) {
    try {
      auto file = std::make_unique<OutputFile>(path);
      write_to([&](std::string_view piece) { file->write(piece); }, writer, result);
      file->finish();
      if (writer == write_json_of_sums) {
        tell("warning: " + lack + " ran out, so " + path.string() +
             " has the counts but no curves");
      }
      return file;
    } catch (const std::bad_alloc&) {
      lack = "memory";
    } catch (const Stopped&) {
      lack = "time";
    }
  }
  throw Error(path.string() + ": cannot be written: out of memory");
}

}  // namespace

Checkpoints::Checkpoints(std::span<const Output> outputs, const std::optional<fs::path>& resume,
                         std::optional<double> interval, Warn tell)
    : tell_(std::move(tell)),
      wanted_interval_(interval),
      interval_(wanted_interval_.value_or(default_interval)) {
  for (const Output& output : outputs) {
    const bool resumed = resume && same_place(output.path, *resume);
    if (output.writer != write_json || (periodic_ && !resumed)) continue;
    path_ = output.path;
    periodic_ = true;
    ours_ = resumed;
  }
  if (periodic_) return;
  path_ = outputs.empty() ? name_without_output() : incomplete_name(outputs.front().path);
}

bool Checkpoints::due() const {
  return periodic_ && since_saved_.seconds() >= interval_;
}

void Checkpoints::save(const Result& result) {
  const Stopwatch saving;
  try {
    write(result);
  } catch (const Error& error) {
    if (!std::exchange(warned_, true)) {
      tell_("warning: " + error.message() + "; the run goes on, and will try again");
    }
  }
  interval_ =
      wanted_interval_.value_or(std::max(default_interval, intervals_per_save * saving.seconds()));
  since_saved_ = {};
}

void Checkpoints::salvage(const Result& result) {
  if (!wanted_interval_ && result.stats.seconds.total < seconds_worth_rescuing) return;
  try {
    write(result);
  } catch (const Error& error) {
    tell_("warning: " + error.message());
  }
}

void Checkpoints::write(const Result& result) {
  if (result.frames() == 0) return;
  const std::unique_ptr<OutputFile> file = written(result, path_, tell_);
  if (!ours_) set_earlier_aside();
  ours_ = true;
  file->commit();
  saved_frames_ = result.frames();
  chosen_frames_ = result.sources.front().frames.count;
}

// It gets a second name, so that there is no moment without a file at the first.
void Checkpoints::set_earlier_aside() {
  std::error_code error;
  const fs::path target = fs::is_symlink(path_, error) ? fs::canonical(path_, error) : path_;
  if (!fs::exists(target, error)) return;
  const fs::path name = unused_name(target.string() + ".earlier", "");
  fs::create_hard_link(target, name, error);
  if (error) fs::rename(target, name, error);
  if (error) throw Error("{}: cannot be set aside: {}", path_.string(), error.message());
  earlier_ = name;
}

Message Checkpoints::where_saved() const {
  return compose("{} of {} frames are saved in {}; to go on, add {}", saved_frames_, chosen_frames_,
                 path_.string(), option("resume", path_.string()));
}

void Checkpoints::rescue(const Result& result) {
  if (result.stats.seconds.total < seconds_worth_rescuing) return;
  std::error_code ignored;
  const std::string stem = fmt::format("gofr-{}", ::getpid());
  for (const fs::path& folder : {path_.parent_path(), fs::temp_directory_path(ignored)}) {
    try {
      const fs::path name = unused_name(folder / stem, ".json");
      written(result, name, tell_)->commit();
      tell_(compose("the result is saved in {0}; gofr merge {0} {1} writes any output from it",
                    name.string(), option("output", "FILE")));
      return;
    } catch (const Error& error) {
      tell_("warning: " + error.message());
    }
  }
}

void Checkpoints::end_complete() {
  std::error_code ignored;
  if (!earlier_.empty()) fs::remove(earlier_, ignored);
  if (!periodic_ && saved_frames_ > 0) fs::remove(path_, ignored);
}

void Checkpoints::end_interrupted(const Result& result) {
  write(result);
  tell_(saved_frames_ > 0 ? "interrupted; " + where_saved()
                          : "interrupted before it finished a frame; no file has changed");
  if (!earlier_.empty()) tell_("the file that was there is now " + earlier_.string());
}

void Checkpoints::end_failed() {
  if (!earlier_.empty()) {
    const fs::path target = fs::path(earlier_).replace_extension();
    const fs::path name = incomplete_name(target);
    std::error_code error;
    if (saved_frames_ > 0) fs::rename(target, name, error);
    if (!error) {
      path_ = name;
      fs::rename(earlier_, target, error);
    }
    // Renaming leaves both names if they are of one file.
    if (!error) fs::remove(earlier_, error);
  }
  if (saved_frames_ == 0) return;
  tell_(compose("{} once the cause is mended, or with a {} that ends before a damaged frame",
                where_saved(), option("stop")));
}

}  // namespace gofr
