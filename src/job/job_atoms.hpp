// Finds out what a job's atoms are, from its topology and from the trajectory's own labels.
#pragma once

#include "gofr/job/job.hpp"

namespace gofr {

/// For a job that tells atoms apart. Throws Error if these files of one trajectory label them in
/// different orders, since only the first one's labels are used.
void check_order_in_files(std::span<const std::unique_ptr<Trajectory>> files);

/// Opens the axes of each frame's cell along which the topology's run was not periodic.
std::unique_ptr<Trajectory> with_periodicity_of(const Topology& topology,
                                                std::unique_ptr<Trajectory> trajectory,
                                                const Warn& warn);

/// Returns the atoms of the first frame that has any, with the job's index file. Throws Error if
/// the trajectory shows that `given` is of other atoms, or of the same in another order.
Atoms read_atoms(const Job& job, std::optional<Topology> given, Trajectory& trajectory,
                 const Warn& warn);

/// Returns as much of that as the job needs, with the job's own groups of atoms.
Atoms needed_atoms(const Job& job, std::optional<Topology> given, Trajectory& trajectory,
                   const Warn& warn);

}  // namespace gofr
