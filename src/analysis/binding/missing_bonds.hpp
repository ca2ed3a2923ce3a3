// Refuses a job whose topology lacks bonds or hydrogens that matter to it, as a frame shows.
#pragma once

#include "gofr/analysis/binding/grouping.hpp"

namespace gofr {

/// A job on the atoms of one frame, which is in Å.
struct JobOnFrame {
  const Spec& spec;
  const Recipe& recipe;
  const Topology& topology;
  std::span<const Vec3f> positions;
  Cell cell;
};

/// For a job in which residues stand in for molecules. Throws Error if bonds join residues so that
/// it would have other sites or exclude other pairs.
void check_residues_are_molecules(const JobOnFrame& job);

/// For a job that excludes along bonds. Throws Error if those that the topology lacks would exclude
/// more pairs.
void check_bonds_are_listed(const JobOnFrame& job);

/// For neutron weights without stated masses. Throws Error if a carbon ends a chain with a single
/// bond, since it then carries hydrogens that the file does not list.
void check_hydrogens_are_listed(const JobOnFrame& job);

}  // namespace gofr
