// What the text formats share: an index of frames, cut files, compression and line numbers.
#pragma once

#include <memory>

#include "gofr/core/immovable.hpp"
#include "gofr/input/bytes/lines.hpp"
#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// A frame in the index. `Syntax::scan` fills it in as it goes.
struct ScannedFrame {
  FrameInfo info;
  /// Where the text that `Syntax::decode` needs begins.
  std::optional<Place> start;
  /// Where it ends, if the scan has gone on past that.
  std::optional<Place> end;
};

/// The rules of one text format. Its methods throw Error with the cause alone.
class Syntax : public Interface {
 public:
  /// Steps over the next frame without reading its atoms. Returns false if no frame is left, and
  /// throws CutShort if the text ends inside one.
  virtual bool scan(Lines& lines, ScannedFrame& frame) = 0;

  /// Reads as many atoms as `positions` holds. Where `atoms_may_change`, it returns a hash of their
  /// labels, and else 0. It runs on many threads at once.
  virtual std::uint64_t decode(Lines& lines, std::span<Vec3f> positions) const = 0;

  /// Reads the columns that the same text has besides positions.
  virtual Topology describe(Lines& lines, std::size_t atoms) const = 0;

  /// Returns a copy that can scan another part of the file meanwhile. It is null if a frame can
  /// change what earlier ones mean. The two methods after it serve only such copies.
  [[nodiscard]] virtual std::unique_ptr<Syntax> fork() const { return nullptr; }

  /// Guesses whether a frame begins with this line. A wrong guess only costs time.
  [[nodiscard]] virtual bool may_open_frame(std::string_view /*line*/) const { return false; }

  /// Whether the two remember the same of the frames that they have scanned.
  [[nodiscard]] virtual bool has_state_of(const Syntax& /*other*/) const { return false; }

  [[nodiscard]] virtual bool atoms_may_change() const { return false; }
  [[nodiscard]] virtual std::string length_unit() const { return "Å"; }
  [[nodiscard]] virtual std::optional<std::string> order_caveat() const { return std::nullopt; }
  [[nodiscard]] virtual double length_factor() const { return 1; }

  /// The caller puts the file's name before these, and before a topology's warnings.
  [[nodiscard]] virtual std::vector<Caveat> caveats() const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

/// A syntax whose `scan` remembers nothing but a State, and so can be forked.
template <class Self, class State>
class ForkingSyntax : public Syntax {
 public:
  [[nodiscard]] std::unique_ptr<Syntax> fork() const final {
    auto copy = std::make_unique<Self>();
    copy->seen_ = seen_;
    return copy;
  }

  [[nodiscard]] bool has_state_of(const Syntax& other) const final {
    return seen_ == static_cast<const Self&>(other).seen_;
  }

 protected:
  State seen_;
};

/// Indexes the file, or of a long one perhaps little more than the first `needed` frames. Throws
/// Error, naming the frame and the line, if it has no sound and whole frame.
std::unique_ptr<Trajectory> open_text(InputFile file, std::string_view format,
                                      std::unique_ptr<Syntax> syntax, std::size_t needed);

}  // namespace gofr
