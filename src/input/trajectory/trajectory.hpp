// A source of frames, whatever its format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "gofr/core/cell.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/immovable.hpp"
#include "gofr/input/decoding/plain_frame.hpp"
#include "gofr/input/decoding/position_array.hpp"
#include "gofr/input/decoding/xtc_groups.hpp"
#include "gofr/input/topology/topology.hpp"
#include "gofr/input/trajectory/caveat.hpp"

namespace gofr {

/// The most atoms in a frame. A DCD record of 4-byte coordinates ends at 536 million.
inline constexpr std::size_t max_atoms = 500'000'000;

/// What is known of a frame without decoding it.
struct FrameInfo {
  std::size_t atoms = 0;
  std::optional<Cell> cell;
  /// In ps, if the file says.
  std::optional<double> time;
  /// The engine's count of time steps, if the file says.
  std::optional<std::int64_t> step;
  /// Where the cell starts, if the file says.
  std::optional<Vec3d> origin;
};

/// The time and the step, as in FrameInfo.
struct FrameClock {
  std::optional<double> time;
  std::optional<std::int64_t> step;
};

/// Writes a frame's `FrameInfo::atoms` positions, in Å. It may run on any thread while its
/// trajectory lives. Throws Error with the cause; the caller adds the file and the frame.
using FrameDecoder = std::function<void(std::span<Vec3f> positions)>;

/// A FrameDecoder that may also return the frame's own topology. `Trajectory::fetch` says when.
using LabelledDecoder = std::function<std::optional<Topology>(std::span<Vec3f> positions)>;

/// Reads a frame as the file holds it into `bytes` of memory, and says where its positions are
/// there. In all else it is like a FrameDecoder.
struct PackedReader {
  std::size_t bytes = 0;
  std::function<std::variant<xtc::Frame, PlainFrame>(std::span<std::byte>)> read;
  /// Whether `read` gives the first of the two.
  bool compressed = true;
};

/// What holds for all the frames of a trajectory. A reader fills it in as it opens its file.
struct TrajectoryTraits {
  /// Messages call it this, as in "md.dcd".
  std::string name;
  /// The name of the format, as the table of formats has it.
  std::string format = "memory";
  /// The unit of positions and cells.
  std::string length_unit = "Å";
  /// What the reader multiplies the file's own lengths by: 10 for GROMACS's formats, which hold nm.
  double length_factor = 1;
  /// Whether each frame labels its own atoms, as in LAMMPS dumps and XYZ files. Then a selection
  /// that was made on `topology()` holds only where `fetch_labelled` gives no other topology.
  bool atoms_may_change = false;
  /// Whether fetching a late frame takes a long pass over the earlier ones.
  bool is_sequential = false;
  /// Why the atoms may not be in one order in all frames, if there is a reason.
  std::optional<std::string> order_caveat;
  /// The place and the cause of damage that comes after its frames, and may hide more of them.
  std::optional<std::string> damage;
};

class Trajectory : public Interface {
 public:
  explicit Trajectory(TrajectoryTraits traits = {}) : traits_(std::move(traits)) {}

  [[nodiscard]] const TrajectoryTraits& traits() const { return traits_; }

  /// The number of whole frames.
  [[nodiscard]] virtual std::size_t size() const = 0;

  /// How many of them each of its files holds.
  [[nodiscard]] virtual std::vector<std::size_t> file_sizes() const { return {size()}; }

  /// Throws Error with the cause; the caller adds the file and the frame.
  [[nodiscard]] virtual FrameInfo info(std::size_t frame) const = 0;

  /// It is asked of every frame, chosen or not, so a format may have a cheaper way than `info`.
  [[nodiscard]] virtual FrameClock clock(std::size_t frame) const {
    const FrameInfo found = info(frame);
    return {found.time, found.step};
  }

  /// Does the part of reading a frame that must happen in order, such as decompression, and returns
  /// the rest. Called from one thread at a time, with ascending frames within a run. Given the
  /// `known` hash of some labels, the decoder returns the frame's topology if its own have another.
  [[nodiscard]] virtual LabelledDecoder fetch(std::size_t frame,
                                              std::optional<std::uint64_t> known = {}) = 0;

  /// Another way to a frame, in some binary formats. A device can decode that, and the host can
  /// pass over the compressed atoms that are not needed.
  [[nodiscard]] virtual std::optional<PackedReader> fetch_packed(std::size_t /*frame*/) {
    return std::nullopt;
  }

  /// The arrays that hold all its frames, if those are in a device's memory.
  [[nodiscard]] virtual std::span<const PositionArray> device_arrays() const { return {}; }

  /// What the trajectory says of the atoms of frame 0: for many formats, only how many there are.
  /// Called in turn with `fetch`. Throws Error with the cause.
  [[nodiscard]] virtual Topology topology() { return {.atoms = info(0).atoms}; }

  /// What its files leave open about the cell or the unit. Each starts with its file's name.
  [[nodiscard]] std::vector<Caveat> caveats() const { return caveats_; }
  void add_caveat(const Caveat& caveat) {
    caveats_.push_back({caveat.kind, traits_.name + ": " + caveat.text});
  }

  /// The decoder returns the frame's topology if its atoms differ from those of frame 0, in number,
  /// order, id, name or type. For most frames that takes no more time.
  [[nodiscard]] LabelledDecoder fetch_labelled(std::size_t frame) {
    return fetch(frame, fingerprint());
  }

  /// A hash of the labels of frame 0.
  [[nodiscard]] virtual std::uint64_t fingerprint() { return 0; }

  /// Frees what is kept from one `fetch` to the next, such as a decompressor's window.
  virtual void rest() {}

  /// Names a frame for a message, as in "md.dcd, frame 7". Frames count from 0.
  [[nodiscard]] virtual std::string where(std::size_t frame) const;

  /// What a user should know about the source, such as a cut last frame.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return warnings_; }

 protected:
  TrajectoryTraits traits_;
  std::vector<Caveat> caveats_;
  std::vector<std::string> warnings_;
};

inline Cell scaled(Cell cell, double factor) {
  Matrix3& m = cell.vectors;
  m = {factor * m.a, factor * m.b, factor * m.c};
  return cell;
}

/// Returns "1 frame" or "10 frames".
std::string count_frames(std::size_t count);

/// The warning for a file that ends inside the frame after its last whole one.
std::string cut_frame_warning(const Trajectory& trajectory);

/// Throws Error if a header claims a number of atoms that is negative or above `max_atoms`.
std::size_t checked_atom_count(std::int64_t claimed);

/// Returns `action()`, and puts the frame's name in front of the message of any Error.
template <class Action>
auto at_frame(const Trajectory& trajectory, std::size_t frame, const Action& action) try {
  return action();
} catch (const Error& error) {
  throw Error(trajectory.where(frame) + ": " + error.message());
}

/// Returns a frame's `info`. Throws Error, naming the frame.
FrameInfo info_at(const Trajectory& trajectory, std::size_t frame);

}  // namespace gofr
