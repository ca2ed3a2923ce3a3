// Holds a topology that the user gave against what a trajectory says of its own atoms.
#pragma once

#include "gofr/core/message.hpp"
#include "gofr/input/topology/topology.hpp"

namespace gofr {

/// Returns the places in `given` of a frame's atoms, if those are only some of its atoms. Throws
/// Error if the numbers of atoms differ and neither ids nor a TPR say why. `name` is that
/// of the topology's file, and may be empty.
std::optional<std::vector<std::int32_t>> places_in(const Topology& given, const Topology& own,
                                                   const std::string& name);

/// Throws Error if a later file of a trajectory labels its atoms in another order than the first
/// file, which is called `name`.
void check_same_order(const Topology& own, const Topology& first, const std::string& name);

class TopologyMatch {
 public:
  /// `first` is what the first frame says of its atoms. Throws Error if that shows them to be other
  /// atoms than the topology's, or in another order.
  TopologyMatch(Topology given, Topology first, std::string name, const Warn& warn);

  [[nodiscard]] const Topology& given() const { return given_; }

  /// Returns the topology of the first frame's atoms.
  [[nodiscard]] Topology of_first() const& { return fitted(first_); }
  [[nodiscard]] Topology of_first() &&;

  /// Returns that of a later frame, whose labels differ from the first one's. Atoms are followed by
  /// their ids, and take the frame's types. Throws Error where there are no ids to follow.
  [[nodiscard]] Topology of_later(const Topology& own) const;

 private:
  [[nodiscard]] Topology fitted(const Topology& own) const;

  Topology given_;
  Topology first_;
  std::string name_;
  /// The number that LAMMPS has for each given atom's type, if the frames have such numbers.
  std::vector<std::string> numbered_types_;
};

}  // namespace gofr
