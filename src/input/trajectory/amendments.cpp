#include "gofr/input/trajectory/amendments.hpp"

#include <algorithm>
#include <utility>

#include "gofr/input/trajectory/wrapper.hpp"

namespace gofr {
namespace {

class InUnit final : public Wrapper {
 public:
  InUnit(std::unique_ptr<Trajectory> file, LengthUnit unit) : Wrapper(std::move(file)) {
    const double factor =
        std::array{1.0, 10.0, angstroms_per_bohr, 1.0}[static_cast<std::size_t>(unit)];
    scale_ = factor / std::exchange(traits_.length_factor, factor);
    traits_.length_unit = unit == LengthUnit::reduced ? "σ" : "Å";
  }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    FrameInfo info = Wrapper::info(frame);
    if (info.origin) info.origin = scale_ * *info.origin;
    if (info.cell) info.cell = scaled(*info.cell, scale_);
    return info;
  }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override {
    if (scale_ == 1) return Wrapper::fetch(frame, known);
    return [scale = scale_, decode = Wrapper::fetch(frame, known)](std::span<Vec3f> positions) {
      std::optional<Topology> own = decode(positions);
      for (Vec3f& v : positions) v = vec_cast<float>(scale * vec_cast<double>(v));
      return own;
    };
  }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    return scale_ == 1 ? Wrapper::fetch_packed(frame) : std::nullopt;
  }

 private:
  /// For what the reader gives, which has had the format's own factor.
  double scale_;
};

class Amended final : public Wrapper {
 public:
  Amended(std::unique_ptr<Trajectory> inner, Amendment amend)
      : Wrapper(std::move(inner)), amend_(std::move(amend)) {}

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    FrameInfo info = Wrapper::info(frame);
    amend_(frame, info);
    return info;
  }

  [[nodiscard]] FrameClock clock(std::size_t frame) const override {
    const auto [time, step] = Wrapper::clock(frame);
    FrameInfo info{.time = time, .step = step};
    amend_(frame, info);
    return {info.time, info.step};
  }

 private:
  Amendment amend_;
};

class WithoutFrames final : public Wrapper {
 public:
  WithoutFrames(std::unique_ptr<Trajectory> inner, std::vector<std::size_t> frames)
      : Wrapper(std::move(inner)), sizes_(Wrapper::file_sizes()), gaps_(std::move(frames)) {
    auto gap = gaps_.begin();
    std::size_t end = 0;
    for (std::size_t& size : sizes_) {
      for (end += size; gap != gaps_.end() && *gap < end; ++gap) --size;
    }
    for (std::size_t k = 0; k < gaps_.size(); ++k) gaps_[k] -= k;
  }

  [[nodiscard]] std::size_t size() const override { return Wrapper::size() - gaps_.size(); }
  [[nodiscard]] std::vector<std::size_t> file_sizes() const override { return sizes_; }

 private:
  [[nodiscard]] std::size_t inner_frame(std::size_t frame) const override {
    return frame + (std::ranges::upper_bound(gaps_, frame) - gaps_.begin());
  }

  std::vector<std::size_t> sizes_;
  /// For each frame that is left out, how many that are kept come before it.
  std::vector<std::size_t> gaps_;
};

}  // namespace

std::unique_ptr<Trajectory> in_unit(std::unique_ptr<Trajectory> file, LengthUnit unit) {
  return std::make_unique<InUnit>(std::move(file), unit);
}

std::unique_ptr<Trajectory> amended(std::unique_ptr<Trajectory> trajectory, Amendment amend) {
  return std::make_unique<Amended>(std::move(trajectory), std::move(amend));
}

std::unique_ptr<Trajectory> with_cells(std::unique_ptr<Trajectory> trajectory,
                                       std::vector<FrameInfo> cells) {
  return amended(std::move(trajectory), [cells = std::move(cells)](std::size_t f, FrameInfo& info) {
    info.cell = cells[f].cell;
    info.origin.reset();
    if (!info.time) info.time = cells[f].time;
  });
}

std::unique_ptr<Trajectory> without_frames(std::unique_ptr<Trajectory> trajectory,
                                           std::vector<std::size_t> frames) {
  return std::make_unique<WithoutFrames>(std::move(trajectory), std::move(frames));
}

}  // namespace gofr
