#include "gofr/input/formats/text_trajectory.hpp"

#include <algorithm>
#include <utility>

#include "gofr/input/formats/binary_trajectory.hpp"
#include "gofr/input/formats/cut_number.hpp"
#include "gofr/input/formats/parallel_scan.hpp"
#include "gofr/input/trajectory/clocks.hpp"

namespace gofr {
namespace {

// A frame that claims more atoms than the file has left is checked for this many at most.
constexpr std::uint64_t max_checked_atoms = 1U << 24U;

// No format spends less on an atom than "0 0 0" and a newline.
constexpr std::uint64_t min_atom_bytes = 5;

// A smaller file is indexed in a moment, so its result may as well say how many frames it has.
constexpr std::uint64_t fewest_bytes_to_stop_in = 4U << 20U;
// So many frames show whether the clock runs and the number of atoms stays.
constexpr std::size_t fewest_indexed_frames = 16;
// A smaller compressed file can be gone through again for each frame that is sampled.
constexpr std::uint64_t bytes_in_a_moment = 100'000;

/// A fault in a line that ends with the file is a cut. It gets here only in the first frame.
[[noreturn]] void throw_at(const std::string& fault, const Lines& lines) {
  if (lines.lacks_newline())
    throw EmptyFile(fault + "; the file ends in this line, so it may be cut short");
  throw Error(fault);
}

class TextTrajectory final : public Trajectory {
 public:
  TextTrajectory(InputFile file, std::string_view format, std::unique_ptr<Syntax> syntax,
                 std::size_t needed)
      : Trajectory({file.path().string(), std::string(format)}),
        text_(std::move(file)),
        syntax_(std::move(syntax)) {
    // With a line too many or too few, only the scan of the frame after it stumbles.
    if (needed < SIZE_MAX && file_.size() >= fewest_bytes_to_stop_in && syntax_->fork())
      enough_ = std::max(needed + 1, fewest_indexed_frames);
    bool cut = false;
    try {
      cut = index_frames();
    } catch (const Error& error) {
      if (frames_.empty()) throw;
      traits_.damage = traits_.name + ": " + error.what();
    }
    if (frames_.empty()) throw EmptyFile("holds no atoms");
    if (cut) {
      warnings_.push_back(cut_frame_warning(*this));
    } else if (text_.was_cut() && size() != enough_) {
      warnings_.push_back(where(size() - 1) + ": the compressed data stops short after this frame");
    }
    note(syntax_->warnings());
    for (const Caveat& caveat : syntax_->caveats()) add_caveat(caveat);
    traits_.length_unit = syntax_->length_unit();
    traits_.length_factor = syntax_->length_factor();
    traits_.atoms_may_change = syntax_->atoms_may_change();
    traits_.is_sequential = text_.is_compressed() && file_.size() > bytes_in_a_moment;
    traits_.order_caveat = syntax_->order_caveat();
    text_.rest();
  }

  [[nodiscard]] std::size_t size() const override { return frames_.size(); }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    const Entry& entry = frames_[frame];
    const auto& [cell, origin] = cells_[entry.cell];
    return {entry.atoms, cell, entry.time, entry.step, origin};
  }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override {
    // Text that has to be decompressed must be read in order.
    const bool at_hand = text_.is_at_hand(frames_[frame].start.offset + frames_[frame].bytes);
    const auto held = at_hand ? nullptr : std::make_shared<std::string>();
    if (held) read(frame, *held);
    return [this, frame, known, held](std::span<Vec3f> positions) {
      const std::string_view own = held ? *held : text(frame);
      const bool same =
          decode(frame, own, positions) == known || !known || !traits_.atoms_may_change;
      return same ? std::nullopt : std::optional(describe(frame, own));
    };
  }

  [[nodiscard]] std::uint64_t fingerprint() override {
    if (!fingerprint_ && traits_.atoms_may_change) {
      std::vector<Vec3f> positions(frames_[0].atoms);
      fingerprint_ = decode(0, text(0), positions);
    }
    return fingerprint_.value_or(0);
  }

  [[nodiscard]] Topology topology() override {
    Topology topology = describe(0, text(0));
    note(std::exchange(topology.warnings, {}));
    return topology;
  }

  void rest() override { text_.rest(); }

 private:
  struct Entry {
    Place start;
    std::uint64_t bytes;
    std::uint32_t atoms;
    std::uint32_t cell;
    std::optional<double> time;
    std::optional<std::int64_t> step;
  };

  void note(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      std::string text = traits_.name + ": " + warning;
      if (std::ranges::count(warnings_, text) == 0) warnings_.push_back(std::move(text));
    }
  }

  /// Returns whether the file ends inside a frame.
  bool index_frames() {
    Lines lines(text_);
    for (std::uint64_t next_try = 0;;) {
      // The first frame often has more to say than the others, such as the units.
      if (size() > 1 && size() < enough_ && lines.place().offset >= next_try)
        next_try = index_in_parallel(lines);
      if (size() == enough_) {
        if (is_plain_run()) return false;
        enough_ = SIZE_MAX;
        next_try = 0;
      }
      ScannedFrame frame;
      try {
        if (!syntax_->scan(lines, frame)) return false;
        if (!lines.lacks_newline() || (frame.end && frame.end->offset < lines.place().offset)) {
          add(frame, frame.end.value_or(lines.place()));
          continue;
        }
      } catch (const CutShort&) {
        return leave_out(frame, lines);
      } catch (const Error& error) {
        if (lines.lacks_newline() && !frames_.empty()) return leave_out(frame, lines);
        check_last_frame();
        const bool between = !frame.start && !frames_.empty();
        const std::string other =
            between ? fmt::format(", or the end of frame {}", size() - 1) : "";
        throw_at(fmt::format("frame {}{}: {}", size(), other, lines.name_line(error)), lines);
      }
      if (!check(size(), *frame.start, frame.info.atoms)) return leave_out(frame, lines);
      add(frame, lines.place());
      if (ends_in_cut_number()) {
        frames_.pop_back();
        if (frames_.empty()) {
          throw EmptyFile(
              "holds no whole frame: its last number has fewer decimals than all before it, so it "
              "is cut short; if it is whole, end its line with a newline");
        }
        return true;
      }
      warnings_.push_back(where(size() - 1) +
                          ": the last line has no newline, so its last number may be cut short");
      return false;
    }
  }

  /// Moves `lines` past the frames that it adds. Returns the offset from which to try again.
  std::uint64_t index_in_parallel(Lines& lines) {
    Place place = lines.place();
    const std::uint64_t frame_bytes = place.offset / size();
    const std::uint64_t frames_left =
        std::min((file_.size() - place.offset) / frame_bytes, std::uint64_t{enough_ - size()});
    ParallelScan found = scan_in_parallel(text_, *syntax_, place,
                                          place.offset + frames_left * frame_bytes, frame_bytes);
    try {
      for (const ScannedFrame& frame : found.frames) {
        if (size() == enough_) break;
        add(frame, *frame.end);
        place = *frame.end;
      }
    } catch (const Error&) {
      found.next_try = UINT64_MAX;
    }
    if (!found.frames.empty()) lines = Lines(text_, place);
    return found.next_try;
  }

  /// Whether the frames so far keep their numbers, whatever follows them. Where the clock goes
  /// back, repeats may be left out. Where the number of atoms changes, the frames may be one
  /// processor's share of a dump, and only the other shares tell.
  [[nodiscard]] bool is_plain_run() const {
    for (std::size_t f = 1; f < size(); ++f) {
      const Tick before = tick_of(*this, f - 1);
      const Tick tick = tick_of(*this, f);
      if (frames_[f].atoms != frames_[0].atoms) return false;
      if ((before.runs() || tick.runs()) && !(compare_ticks(before, tick) < 0)) return false;
    }
    return true;
  }

  void add(const ScannedFrame& frame, Place end) {
    const Place start = frame.start.value_or(end);
    const FrameInfo& info = frame.info;
    if (end.offset - start.offset < min_atom_bytes * info.atoms) {
      throw Error("the lines up to here are too short for {} atoms", info.atoms);
    }
    const std::pair box(info.cell, info.origin);
    if (cells_.empty() || cells_.back() != box) cells_.push_back(box);
    frames_.push_back({start, end.offset - start.offset, static_cast<std::uint32_t>(info.atoms),
                       static_cast<std::uint32_t>(cells_.size() - 1), info.time, info.step});
  }

  /// A damaged atom count looks like a cut, but would hide the frames after it. So what there is of
  /// the frame has to be sound.
  [[nodiscard]] bool leave_out(const ScannedFrame& frame, const Lines& lines) {
    if (frame.start) {
      const std::uint64_t left = lines.place().lines - frame.start->lines;
      check(size(), *frame.start,
            std::min<std::uint64_t>({frame.info.atoms, left, max_checked_atoms}));
    }
    if (!frames_.empty()) return true;
    if (frame.info.atoms == 0) throw EmptyFile("holds no whole frame; it ends in the first header");
    throw_no_whole_frame(frame.info.atoms);
  }

  /// With a line too many or too few, the scan only stumbles in the frame after the damaged one.
  void check_last_frame() {
    if (frames_.empty()) return;
    try {
      check(size() - 1, frames_.back().start, frames_.back().atoms);
    } catch (const Error&) {
      frames_.pop_back();
      throw;
    }
  }

  /// The frame before the last is needed for a line that each frame has only once, such as a box.
  bool ends_in_cut_number() {
    constexpr std::size_t enough_bytes = 1U << 16U;
    std::string tails;
    for (std::size_t frame = std::max<std::size_t>(size(), 2) - 2; frame < size(); ++frame) {
      std::string_view own = text(frame);
      if (own.size() > enough_bytes)
        own.remove_prefix(own.find('\n', own.size() - enough_bytes) + 1);
      tails += own;
    }
    return is_last_number_cut(tails, size() == 1);
  }

  /// Decodes a frame's first atoms. Returns false if the text ends first, and throws for damage.
  bool check(std::size_t number, Place start, std::size_t atoms) {
    Lines lines(text_, start);
    std::vector<Vec3f> positions(atoms);
    try {
      syntax_->decode(lines, positions);
      return true;
    } catch (const CutShort&) {
      return false;
    } catch (const Error& error) {
      if (lines.lacks_newline() && number > 0) return false;
      throw_at(fmt::format("frame {}: {}", number, lines.name_line(error)), lines);
    }
  }

  void read(std::size_t frame, std::string& buffer) {
    buffer.resize(frames_[frame].bytes);
    if (text_.read(frames_[frame].start.offset, buffer) != buffer.size()) throw CutShort();
  }

  /// Valid until this thread asks for another.
  [[nodiscard]] std::string_view text(std::size_t frame) {
    thread_local std::string buffer;
    read(frame, buffer);
    return buffer;
  }

  std::uint64_t decode(std::size_t frame, std::string_view own, std::span<Vec3f> positions) const {
    Lines lines(own, frames_[frame].start);
    return lines.naming_line([&] { return syntax_->decode(lines, positions); });
  }

  [[nodiscard]] Topology describe(std::size_t frame, std::string_view own) const {
    Lines lines(own, frames_[frame].start);
    Topology topology =
        lines.naming_line([&] { return syntax_->describe(lines, frames_[frame].atoms); });
    complete(topology, [&] {
      Configuration atoms{std::vector<Vec3f>(topology.atoms), info(frame).cell};
      decode(frame, own, atoms.positions);
      return atoms;
    });
    return topology;
  }

  FileText text_;
  const InputFile& file_ = text_.file();
  std::unique_ptr<Syntax> syntax_;
  /// The index may stop at so many frames.
  std::size_t enough_ = SIZE_MAX;
  std::vector<Entry> frames_;
  /// One for each run of frames with the same cell and origin.
  std::vector<std::pair<std::optional<Cell>, std::optional<Vec3d>>> cells_;
  std::optional<std::uint64_t> fingerprint_;
};

}  // namespace

std::unique_ptr<Trajectory> open_text(InputFile file, std::string_view format,
                                      std::unique_ptr<Syntax> syntax, std::size_t needed) {
  return std::make_unique<TextTrajectory>(std::move(file), format, std::move(syntax), needed);
}

}  // namespace gofr
