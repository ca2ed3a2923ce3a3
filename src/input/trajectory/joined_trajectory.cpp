#include "gofr/input/trajectory/joined_trajectory.hpp"

#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/input/trajectory/wrapper.hpp"

namespace gofr {
namespace {

using Pieces = std::span<const std::unique_ptr<Trajectory>>;

void check_atom_counts(Pieces pieces) {
  const Trajectory& first = *pieces.front();
  const std::size_t due = info_at(first, 0).atoms;
  for (const auto& piece : pieces.subspan(1)) {
    if (first.traits().atoms_may_change && piece->traits().atoms_may_change) continue;
    if (const std::size_t atoms = info_at(*piece, 0).atoms; atoms != due) {
      throw Error("{}: there are {} atoms, but {} has {}; these are not one trajectory",
                  piece->where(0), atoms, first.where(0), due);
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
    throw Error(
        "{}: lengths are in {}, but in {} at {}; if the numbers have one unit, name it with {}",
        piece.where(0), piece.traits().length_unit, before.traits().length_unit,
        before.where(before.size() - 1), option("unit"));
  }
}

}  // namespace

std::unique_ptr<Trajectory> join(std::vector<std::unique_ptr<Trajectory>> pieces) {
  if (pieces.empty()) throw UsageError("no trajectory was given");
  if (pieces.size() == 1) return std::move(pieces.front());
  check_atom_counts(pieces);
  check_units(pieces);
  auto joined = std::make_unique<Wrapper>(std::move(pieces.front()));
  for (auto& piece : std::span(pieces).subspan(1)) joined->append(std::move(piece));
  return joined;
}

}  // namespace gofr
