#include "gofr/job/parts.hpp"

#include <tbb/parallel_for.h>

#include <map>

#include "gofr/core/lists.hpp"
#include "gofr/input/bytes/input_file.hpp"
#include "gofr/input/formats/formats.hpp"
#include "gofr/input/trajectory/clocks.hpp"
#include "gofr/input/trajectory/frame_identity.hpp"

namespace gofr {
namespace {

/// The clock of a part's first frame and of its last.
struct PartSpan {
  double first;
  double last;
  std::size_t part;
};

/// Returns nothing unless the clock runs forward in every part.
std::vector<PartSpan> spans_by(double Tick::* clock, std::span<const TrajectoryPart> parts) {
  std::vector<PartSpan> spans;
  for (const auto& [path, trajectory] : parts) {
    const std::size_t last = trajectory->size() - 1;
    const PartSpan span{tick_of(*trajectory, 0).*clock, tick_of(*trajectory, last).*clock,
                        spans.size()};
    if (!(span.first < span.last) && (last > 0 || std::isnan(span.first))) return {};
    spans.push_back(span);
  }
  return spans;
}

/// Returns whether the last frame of `part` is also in `whole`.
bool is_cut_from(Trajectory& whole, Trajectory& part, double Tick::* clock) {
  const double last = tick_of(part, part.size() - 1).*clock;
  for (std::size_t f = whole.size(); f-- > 0;) {
    if (is_same_time(tick_of(whole, f).*clock, last) &&
        same_positions({whole, f, whole.traits().format},
                       {part, part.size() - 1, part.traits().format})) {
      return true;
    }
  }
  return false;
}

/// A restart from a checkpoint overlaps the part before it a little. Replicas overlap far more.
bool follow_each_other(std::span<const PartSpan> sorted, std::span<TrajectoryPart> parts,
                       double Tick::* clock) {
  PartSpan before = sorted.front();
  for (const PartSpan& next : sorted.subspan(1)) {
    if (next.last <= before.last) {
      if (!is_cut_from(*parts[before.part].trajectory, *parts[next.part].trajectory, clock))
        return false;
      continue;
    }
    const double shorter = std::min(before.last - before.first, next.last - next.first);
    if (before.last - next.first > shorter / 2) return false;
    before = next;
  }
  return true;
}

/// Returns whether a shell sorted the names, and so put a name like md10 before one like md2.
bool is_shell_order(std::span<const TrajectoryPart> parts) {
  const auto name = [](const TrajectoryPart& part) { return part.path.string(); };
  const auto number_falls = [&](const TrajectoryPart& a, const TrajectoryPart& b) {
    const auto without_digits = [&](const TrajectoryPart& part) {
      std::string text = name(part);
      std::erase_if(text, is_digit);
      return text;
    };
    return without_digits(a) == without_digits(b) && name(a).size() > name(b).size();
  };
  return std::ranges::is_sorted(parts, {}, name) &&
         std::ranges::adjacent_find(parts, number_falls) != parts.end();
}

/// Monte Carlo may write the same lone frame to two files, so those must be one file to be copies.
void mark_copies(std::span<const TrajectoryPart> parts, std::span<PartTraits> traits) {
  std::map<std::uintmax_t, std::vector<std::size_t>> by_size;
  std::error_code ignored;
  for (std::size_t p = 0; p < parts.size(); ++p)
    by_size[file_size(parts[p].path, ignored)].push_back(p);
  for (const auto& [size, alike] : by_size) {
    if (alike.size() < 2) continue;
    std::map<std::filesystem::path, std::size_t> by_place;
    std::multimap<std::uint64_t, std::size_t> by_samples;
    for (const std::size_t p : alike) {
      const std::filesystem::path& path = parts[p].path;
      traits[p].is_copy = !by_place.emplace(canonical(path, ignored), p).second && !ignored;
      if (traits[p].is_copy || parts[p].trajectory->size() == 1) continue;
      const std::uint64_t fingerprint = identify(path).fingerprint;
      const auto [from, to] = by_samples.equal_range(fingerprint);
      traits[p].is_copy = std::any_of(from, to, [&](const auto& earlier) {
        return identify_whole(parts[earlier.second].path).digest == identify_whole(path).digest;
      });
      if (!traits[p].is_copy) by_samples.emplace(fingerprint, p);
    }
  }
}

/// A crash leaves zeros where the file system had not yet written the data.
bool ends_in_zeros(const std::filesystem::path& path) {
  const InputFile file(path);
  const std::string zeros(16, '\0');
  return file.size() >= zeros.size() && file.text(file.size() - zeros.size()) == zeros;
}

/// Returns how many of the first frames the job needs to know of, or SIZE_MAX for all. Files are
/// put in order by their last frames, a time may come twice, and a restart drops frames before it.
/// A file of cells, and a checkpoint of an earlier release, must fit the number of frames.
std::size_t needed_frames(const Job& job) {
  const Slice& slice = job.frames;
  const bool needs_all = job.files.size() > 1 || job.begin || job.end || job.drop_repeats ||
                         job.cell_file || job.resume;
  if (needs_all || slice.step < 0 || slice.start.value_or(0) < 0 ||
      slice.stop <= slice.start.value_or(0))
    return SIZE_MAX;
  return static_cast<std::size_t>(*slice.stop);
}

}  // namespace

std::vector<TrajectoryPart> open_parts(const Job& job, const Warn& warn,
                                       const std::atomic<bool>* stop) {
  std::vector<TrajectoryPart> parts;
  if (job.in_memory) parts.push_back({{}, job.in_memory(stop)});
  std::vector<std::unique_ptr<Trajectory>> opened(job.files.size());
  std::vector<std::exception_ptr> failures(opened.size());
  std::vector<std::optional<Message>> empty(opened.size());
  // Threads take the files in order, so all those before a refused one have been opened.
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> refused = false;
  tbb::parallel_for(std::size_t{0}, opened.size(), [&](std::size_t /*turn*/) {
    if (refused) return;
    const std::size_t p = next++;
    try {
      opened[p] = open_part(job.files[p], job.format, stop, needed_frames(job));
    } catch (const EmptyFile& error) {
      empty[p] = error.message();
    } catch (...) {
      failures[p] = std::current_exception();
      refused = true;
    }
  });
  for (std::size_t p = 0; p < opened.size(); ++p) {
    if (failures[p]) std::rethrow_exception(failures[p]);
    if (!empty[p]) parts.push_back({job.files[p], std::move(opened[p])});
  }
  std::erase(empty, std::nullopt);
  if (parts.empty() && !empty.empty()) throw Error(*empty.front());
  for (const std::optional<Message>& cause : empty) warn(*cause + "; it is passed over");
  return parts;
}

void put_in_order(std::vector<TrajectoryPart>& parts, const Job& job, const Warn& warn) {
  if (parts.size() < 2) return;
  for (const auto clock : {&Tick::time, &Tick::step}) {
    std::vector<PartSpan> spans = spans_by(clock, parts);
    std::ranges::sort(spans, {}, [&](const PartSpan& span) {
      return std::tuple(span.first, -span.last, ~parts[span.part].trajectory->size(), span.part);
    });
    if (spans.empty()) continue;
    if (std::ranges::is_sorted(spans, {}, &PartSpan::part) &&
        spans.front().last < spans.back().last)
      return;
    if (!follow_each_other(spans, parts, clock)) continue;
    if (std::ranges::is_sorted(spans, {}, &PartSpan::part)) return;
    parts = transformed(spans, [&](const PartSpan& span) { return std::move(parts[span.part]); });
    return warn(note(fmt::format("the files are put in order of {}, from {} to {}",
                                 clock == &Tick::time ? "time" : "their steps",
                                 parts.front().path.string(), parts.back().path.string())));
  }
  const bool order_matters =
      job.frames.start || job.frames.stop || job.begin || job.end || job.spec.windows;
  if (order_matters && is_shell_order(parts)) {
    warn(
        "no clock orders the files, so they are taken as named, where 10 comes before 2; if they "
        "are parts of one run, name them in its order, as $(ls -v ...) does");
  }
}

FrameAccount::FrameAccount(std::span<const TrajectoryPart> parts, const Warn& warn)
    : left_out(parts.size()), traits_(parts.size()) {
  for (std::size_t p = 0; p < parts.size(); ++p) {
    paths.push_back(parts[p].path);
    traits_[p].format = parts[p].trajectory->traits().format;
    const std::optional<std::string> found = parts[p].trajectory->traits().damage;
    if (!found || damaged_part_) continue;
    // The run went on in the next part, and zeros hide no frames.
    if (p + 1 < parts.size() && ends_in_zeros(parts[p].path)) {
      warn(*found + "; the file ends in zeros, and the frames before them are read");
      continue;
    }
    damaged_part_ = p;
    damage_ = *found;
  }
  mark_copies(parts, traits_);
}

std::unique_ptr<Trajectory> FrameAccount::settle(std::unique_ptr<Trajectory> joined,
                                                 bool drop_superseded, const Warn& warn) {
  timeline = make_timeline(*joined, traits_, drop_superseded, warn);
  auto gap = timeline.left_out.begin();
  std::size_t first = 0;
  std::size_t p = 0;
  for (const std::size_t size : joined->file_sizes()) {
    std::vector<FrameRange>& own = left_out[p];
    for (; gap != timeline.left_out.end() && *gap < first + size; ++gap) {
      if (own.empty() || own.back().last() + 1 != *gap - first) own.push_back({*gap - first, 1, 0});
      ++own.back().count;
    }
    first += size;
    if (p++ == damaged_part_) sound_frames_ = first - (gap - timeline.left_out.begin());
  }
  if (timeline.left_out.empty()) return joined;
  return without_frames(std::move(joined), timeline.left_out);
}

std::optional<Message> FrameAccount::damage() const {
  if (!damaged_part_) return std::nullopt;
  return compose("{}; count the sound frames before it with {}", damage_,
                 option("stop", std::to_string(sound_frames_)));
}

void FrameAccount::check_reach(const Job& job, FrameRange chosen) const {
  if (!damaged_part_) return;
  const Slice& slice = job.frames;
  // Numbers that count from the end mean nothing where the end is unknown.
  const bool stops = slice.step > 0 && slice.start.value_or(0) >= 0 && slice.stop >= 0 &&
                     std::cmp_less_equal(*slice.stop, sound_frames_);
  if (stops || (job.end && chosen.last() + chosen.step < sound_frames_)) return;
  throw Error(*damage());
}

}  // namespace gofr
