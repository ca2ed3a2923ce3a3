// What a result says about the room that its atoms had: the whole cell, a slab, a box or leaflets.
#pragma once

#include <bitset>

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// Where the ideal gas of a frame lies, if it does not fill the cell.
enum class Room : std::uint8_t { slab_x, slab_y, slab_z, box, leaflets };

/// This tally has the number of frames for each Room.
inline constexpr const char* frames_by_room = "frames_by_room";
/// This one has the number of frames without a periodic axis, and then all their ordered pairs.
inline constexpr const char* cluster_totals = "cluster_totals";

/// It stands for `--cell none`. Nothing that is reported depends on its size.
inline constexpr Cell no_cell{{{100, 0, 0}, {0, 100, 0}, {0, 0, 100}}, {}};

/// Returns false if a run had `no_cell`, so that the result has no volume and no number density.
bool has_volume(const Result& result);

using AxisSet = std::bitset<3>;

/// Whether the ideal gas follows walls and selections. Otherwise it always fills the cell.
bool confines_gas(const Spec& spec);

/// Returns the axes along which a selection confines the ideal gas: z for 'name OW and z < 10'.
AxisSet axes_named(const Spec& spec, const Expression& selection);

/// For each of x, y and z, the most gaps that a selection can leave between its ranges. There is
/// one along z in 'z < 10 or z > 20', and none in '10 < z < 20'.
using AxisGaps = std::array<std::size_t, 3>;
AxisGaps gaps_named(const Expression& selection);

/// Returns "cell" if there are no such frames, and else their rooms, as in "slab along z".
std::string rooms_name(const Frequencies& frames);

/// Returns the frames of all the RDFs by their Room.
Frequencies rooms_of(const Result& result);

/// Returns the number of frames, in which one with two leaflets counts twice.
double layers_of(const RdfSums& sums);

/// Whether its frames have no periodic axis, as far as the first of them tell.
bool is_cluster(const Result& result);

/// Returns the reason if the sums do not hold every pair of a cluster, as Debye's sum needs.
std::optional<std::string> lack_in_cluster(const RdfSums& sums);

}  // namespace gofr
