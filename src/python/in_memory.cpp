// The frames of a Python object, such as an MDAnalysis universe, as a trajectory.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <mutex>

#include "bindings.hpp"
#include "gofr/input/trajectory/clocks.hpp"

namespace gofr::python {
namespace {

class PythonTrajectory final : public Trajectory {
 public:
  /// The caller holds the GIL.
  PythonTrajectory(nb::handle frames, const std::atomic<bool>* stop)
      : Trajectory({.name = nb::cast<std::string>(frames.attr("name")),
                    .format = nb::cast<std::string>(frames.attr("package")),
                    .length_factor = nb::cast<double>(frames.attr("length_factor")),
                    .atoms_may_change = nb::cast<bool>(frames.attr("atoms_may_change"))}),
        frames_(frames),
        stop_(stop),
        index_(nb::len(frames)) {}

  /// It is found when first needed, since that may mean reading the frame.
  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    const std::scoped_lock lock(mutex_);
    if (!index_[frame]) index_[frame] = in_python([&] { return read_info(frame); });
    return *index_[frame];
  }

  /// Asking for a frame's clock may mean reading the frame. So a clock that is even at some frames,
  /// the last among them, is taken to be even at all.
  [[nodiscard]] FrameClock clock(std::size_t frame) const override {
    if (!is_even_) is_even_ = has_even_clock();
    return *is_even_ ? interpolated_clock(frame) : Trajectory::clock(frame);
  }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override {
    std::unique_lock lock(mutex_);
    std::vector<Vec3f> held = in_python([&] { return read_positions("positions", frame); });
    lock.unlock();
    return [held = std::move(held),
            own = known ? columns("changed_columns", frame) : std::nullopt](std::span<Vec3f> to) {
      if (held.size() != to.size()) throw Error("its atoms changed while it was read");
      std::ranges::copy(held, to.begin());
      return own;
    };
  }

  [[nodiscard]] Topology topology() override { return columns("columns", 0).value(); }
  [[nodiscard]] std::size_t size() const override { return index_.size(); }

 private:
  template <class Read>
  std::invoke_result_t<Read> in_python(const Read& read) const {
    if (stop_ != nullptr && *stop_) throw Stopped();
    const nb::gil_scoped_acquire acquired;
    return read();
  }

  [[nodiscard]] FrameClock interpolated_clock(std::size_t frame) const {
    const FrameClock first = Trajectory::clock(0);
    const FrameClock last = Trajectory::clock(size() - 1);
    const double share = static_cast<double>(frame) / static_cast<double>(size() - 1);
    FrameClock found;
    if (first.time && last.time) found.time = std::lerp(*first.time, *last.time, share);
    if (first.step && last.step) {
      found.step = std::llround(
          std::lerp(static_cast<double>(*first.step), static_cast<double>(*last.step), share));
    }
    return found;
  }

  [[nodiscard]] bool has_even_clock() const {
    constexpr std::size_t probes = 16;
    if (size() <= 2 * probes) return false;
    for (std::size_t k = 0; k < probes; ++k) {
      const std::size_t frame = 1 + k * (size() - 2) / probes;
      const FrameClock due = interpolated_clock(frame);
      const FrameClock found = Trajectory::clock(frame);
      if (due.step != found.step || !is_same_time(due.time.value_or(0), found.time.value_or(0)))
        return false;
    }
    return true;
  }

  [[nodiscard]] FrameInfo read_info(std::size_t frame) const {
    using Info = std::tuple<std::size_t, std::optional<Cells>, Periodicity, std::optional<double>,
                            std::optional<std::int64_t>>;
    const auto [atoms, cell, periodic, time, step] = nb::cast<Info>(frames_.attr("info")(frame));
    FrameInfo info{.atoms = atoms, .time = time, .step = step};
    // As with a file's, the job judges this cell, since it may be replaced or lie in a plane.
    if (cell) info.cell = Cell{cell_at(*cell, 0, Cell::from_lengths_and_angles).vectors, periodic};
    return info;
  }

  [[nodiscard]] std::vector<Vec3f> read_positions(const char* method, std::size_t frame) const {
    using Array = nb::ndarray<const float, nb::shape<-1, 3>, nb::device::cpu>;
    const auto array = nb::cast<Array>(frames_.attr(method)(frame));
    std::vector<Vec3f> positions(array.shape(0));
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i] = {array(i, 0), array(i, 1), array(i, 2)};
    }
    return positions;
  }

  std::optional<Topology> columns(const char* method, std::size_t frame) {
    const std::scoped_lock lock(mutex_);
    return in_python([&]() -> std::optional<Topology> {
      const nb::object found = frames_.attr(method)(frame);
      if (found.is_none()) return std::nullopt;
      return topology_of(nb::cast<nb::dict>(found), [&] {
        return Configuration{read_positions("positions_of_columns", frame), read_info(frame).cell};
      });
    });
  }

  nb::handle frames_;
  const std::atomic<bool>* stop_;
  /// A reader has a place in its file, and may let go of the GIL.
  mutable std::mutex mutex_;
  mutable std::vector<std::optional<FrameInfo>> index_;
  mutable std::optional<bool> is_even_;
};

}  // namespace

InMemoryTrajectory in_memory_trajectory(nb::handle frames) {
  return [frames](const std::atomic<bool>* stop) {
    const nb::gil_scoped_acquire acquired;
    return std::make_unique<PythonTrajectory>(frames, stop);
  };
}

}  // namespace gofr::python
