// Opens a job's trajectory as its options say to read it.
#pragma once

#include "gofr/job/ghost_atoms.hpp"
#include "gofr/job/parts.hpp"

namespace gofr {

struct Reading {
  /// Throws Error, naming the file, and Stopped once `stop` is set, which must outlive it.
  Reading(const Job& job, const Warn& warn, const std::atomic<bool>* stop = nullptr);

  std::unique_ptr<Trajectory> trajectory;
  /// The one that the user gave, until `read_atoms` takes it.
  std::optional<Topology> topology;
  FrameAccount account;
  GhostAtoms ghosts;
  /// Whether the job's unit changes the lengths of any file.
  bool rescaled = false;

 private:
  void open(const Job& job, const Warn& warn, const std::atomic<bool>* stop);
};

/// In a plane, a cell may lack its third vector. It then gets an open one, of length 1.
std::optional<Cell> completed(std::optional<Cell> cell, const Spec& spec);

}  // namespace gofr
