// A trajectory that passes every question on to another. A subclass changes the few that it must.
#pragma once

#include <memory>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

class Wrapper : public Trajectory {
 public:
  explicit Wrapper(std::unique_ptr<Trajectory> inner)
      : Trajectory(inner->traits()), inner_(std::move(inner)) {}

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    return inner_->info(inner_frame(frame));
  }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override {
    return inner_->fetch(inner_frame(frame), known);
  }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    return inner_->fetch_packed(inner_frame(frame));
  }

  [[nodiscard]] std::string where(std::size_t frame) const override {
    return inner_->where(inner_frame(frame));
  }

  [[nodiscard]] FrameClock clock(std::size_t frame) const override {
    return inner_->clock(inner_frame(frame));
  }

  [[nodiscard]] std::size_t size() const override { return inner_->size(); }
  [[nodiscard]] std::vector<std::size_t> file_sizes() const override {
    return inner_->file_sizes();
  }
  [[nodiscard]] Topology topology() override { return inner_->topology(); }
  [[nodiscard]] std::uint64_t fingerprint() override { return inner_->fingerprint(); }
  [[nodiscard]] std::vector<std::string> warnings() const override { return inner_->warnings(); }
  [[nodiscard]] std::vector<Caveat> caveats() const override { return inner_->caveats(); }
  void rest() override { inner_->rest(); }

 protected:
  /// The number that a frame has in the trajectory inside.
  [[nodiscard]] virtual std::size_t inner_frame(std::size_t frame) const { return frame; }

 private:
  std::unique_ptr<Trajectory> inner_;
};

}  // namespace gofr
