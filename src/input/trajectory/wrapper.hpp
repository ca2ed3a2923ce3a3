// A trajectory that passes every question on to another, or to one of several in a row. A subclass
// changes the few answers that it must.
#pragma once

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

class Wrapper : public Trajectory {
 public:
  explicit Wrapper(std::unique_ptr<Trajectory> inner) : Trajectory(inner->traits()) {
    append(std::move(inner));
  }

  /// Puts the frames of `piece` after the others. The first caveat of each kind stands for all,
  /// since there may be thousands of files.
  void append(std::unique_ptr<Trajectory> piece) {
    if (piece->traits().is_sequential) traits_.is_sequential = true;
    if (!traits_.order_caveat) traits_.order_caveat = piece->traits().order_caveat;
    for (const Caveat& caveat : piece->caveats()) {
      if (std::ranges::count(caveats_, caveat.kind, &Caveat::kind) == 0) caveats_.push_back(caveat);
    }
    starts_.push_back(size_);
    size_ += piece->size();
    pieces_.push_back(std::move(piece));
  }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    return std::apply(&Trajectory::info, locate(frame));
  }

  [[nodiscard]] FrameClock clock(std::size_t frame) const override {
    return std::apply(&Trajectory::clock, locate(frame));
  }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override {
    const auto [piece, own] = locate(frame);
    return turn_to(piece).fetch(own, known);
  }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    return std::apply(&Trajectory::fetch_packed, locate(frame));
  }

  [[nodiscard]] std::string where(std::size_t frame) const override {
    return std::apply(&Trajectory::where, locate(frame));
  }

  [[nodiscard]] std::size_t size() const override { return size_; }
  [[nodiscard]] Topology topology() override { return pieces_.front()->topology(); }
  [[nodiscard]] std::uint64_t fingerprint() override { return pieces_.front()->fingerprint(); }

  [[nodiscard]] std::vector<std::size_t> file_sizes() const override {
    std::vector<std::size_t> all;
    for (const auto& piece : pieces_)
      std::ranges::copy(piece->file_sizes(), std::back_inserter(all));
    return all;
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> all;
    for (const auto& piece : pieces_) std::ranges::move(piece->warnings(), std::back_inserter(all));
    return all;
  }

  void rest() override { std::ranges::for_each(pieces_, &Trajectory::rest); }

 protected:
  /// The number that a frame has among all those inside.
  [[nodiscard]] virtual std::size_t inner_frame(std::size_t frame) const { return frame; }

 private:
  [[nodiscard]] std::pair<Trajectory*, std::size_t> locate(std::size_t frame) const {
    const std::size_t inner = inner_frame(frame);
    const auto index = std::ranges::upper_bound(starts_, inner) - starts_.begin() - 1;
    return {pieces_[index].get(), inner - starts_[index]};
  }

  /// Lets older pieces rest, so that memory does not grow with the number of files. Two stay awake,
  /// since frames of two files are compared in turn.
  Trajectory& turn_to(Trajectory* piece) {
    if (piece == current_) return *piece;
    if (previous_ != nullptr && previous_ != piece) previous_->rest();
    previous_ = std::exchange(current_, piece);
    return *piece;
  }

  std::vector<std::unique_ptr<Trajectory>> pieces_;
  std::vector<std::size_t> starts_;
  std::size_t size_ = 0;
  Trajectory* current_ = nullptr;
  Trajectory* previous_ = nullptr;
};

}  // namespace gofr
