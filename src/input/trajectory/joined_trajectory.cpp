#include "gofr/input/trajectory/joined_trajectory.hpp"

#include <algorithm>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

using Pieces = std::span<const std::unique_ptr<Trajectory>>;

void check_atom_counts(Pieces pieces) {
  const Trajectory& first = *pieces.front();
  const std::size_t due = info_at(first, 0).atoms;
  for (const auto& piece : pieces.subspan(1)) {
    if (first.traits().atoms_may_change && piece->traits().atoms_may_change) continue;
    if (const std::size_t atoms = info_at(*piece, 0).atoms; atoms != due) {
      throw Error(fmt::format("{}: there are {} atoms, but {} has {}; these are not one trajectory",
                              piece->where(0), atoms, first.where(0), due));
    }
  }
}

/// A file that names no unit, as most dumps do, has that of the one before if its cell goes on from
/// that one's. The closest two units, Å and bohr, differ 6.7 times in volume.
void check_units(Pieces pieces) {
  for (std::size_t k = 1; k < pieces.size(); ++k) {
    const Trajectory& before = *pieces[k - 1];
    const Trajectory& piece = *pieces[k];
    if (piece.traits().length_unit == before.traits().length_unit) continue;
    const std::optional<Cell> last = before.info(before.size() - 1).cell;
    const std::optional<Cell> next = piece.info(0).cell;
    if (last && next && std::abs(std::log2(next->volume() / last->volume())) < 1) continue;
    throw Error(compose(
        "{}: lengths are in {}, but in {} at {}; if the numbers have one unit, name it with {}",
        piece.where(0), piece.traits().length_unit, before.traits().length_unit,
        before.where(before.size() - 1), option("unit")));
  }
}

class Joined final : public Trajectory {
 public:
  explicit Joined(std::vector<std::unique_ptr<Trajectory>> pieces)
      : Trajectory(pieces.front()->traits()), pieces_(std::move(pieces)) {
    for (const auto& piece : pieces_) {
      starts_.push_back(starts_.back() + piece->size());
      if (piece->traits().is_sequential) traits_.is_sequential = true;
      if (!traits_.order_caveat) traits_.order_caveat = piece->traits().order_caveat;
    }
  }

  [[nodiscard]] std::size_t size() const override { return starts_.back(); }

  [[nodiscard]] std::vector<std::size_t> file_sizes() const override {
    return transformed(pieces_, &Trajectory::size);
  }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    const auto [piece, own] = locate(frame);
    return piece->info(own);
  }

  [[nodiscard]] FrameClock clock(std::size_t frame) const override {
    const auto [piece, own] = locate(frame);
    return piece->clock(own);
  }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override {
    const auto [piece, own] = locate(frame);
    return turn_to(piece).fetch(own, known);
  }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    const auto [piece, own] = locate(frame);
    return piece->fetch_packed(own);
  }

  [[nodiscard]] Topology topology() override { return pieces_.front()->topology(); }
  [[nodiscard]] std::uint64_t fingerprint() override { return pieces_.front()->fingerprint(); }

  /// The first of each kind stands for all, since there may be thousands of files.
  [[nodiscard]] std::vector<Caveat> caveats() const override {
    std::vector<Caveat> all;
    for (const auto& piece : pieces_) {
      for (const Caveat& caveat : piece->caveats()) {
        if (std::ranges::count(all, caveat.kind, &Caveat::kind) == 0) all.push_back(caveat);
      }
    }
    return all;
  }

  void rest() override {
    for (Trajectory* piece : {current_, previous_}) {
      if (piece != nullptr) piece->rest();
    }
  }

  [[nodiscard]] std::string where(std::size_t frame) const override {
    const auto [piece, own] = locate(frame);
    return piece->where(own);
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> all;
    for (const auto& piece : pieces_) std::ranges::move(piece->warnings(), std::back_inserter(all));
    return all;
  }

 private:
  /// Lets older pieces rest, so that memory does not grow with the number of files. Two stay awake,
  /// since frames of two files are compared in turn.
  Trajectory& turn_to(Trajectory* piece) {
    if (piece == current_) return *piece;
    if (previous_ != nullptr && previous_ != piece) previous_->rest();
    previous_ = std::exchange(current_, piece);
    return *piece;
  }

  [[nodiscard]] std::pair<Trajectory*, std::size_t> locate(std::size_t frame) const {
    const auto index = std::ranges::upper_bound(starts_, frame) - starts_.begin() - 1;
    return {pieces_[index].get(), frame - starts_[index]};
  }

  std::vector<std::unique_ptr<Trajectory>> pieces_;
  std::vector<std::size_t> starts_{0};
  Trajectory* current_ = nullptr;
  Trajectory* previous_ = nullptr;
};

}  // namespace

std::unique_ptr<Trajectory> join(std::vector<std::unique_ptr<Trajectory>> pieces) {
  if (pieces.empty()) throw UsageError("no trajectory was given");
  if (pieces.size() == 1) return std::move(pieces.front());
  check_atom_counts(pieces);
  check_units(pieces);
  return std::make_unique<Joined>(std::move(pieces));
}

}  // namespace gofr
