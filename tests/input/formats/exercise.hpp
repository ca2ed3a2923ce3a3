// Reads all that a file offers, for the fuzzers and the mutation test.
#pragma once

#include <stdexcept>

#include "../../support/host_maker.hpp"
#include "gofr/core/error.hpp"
#include "gofr/input/formats/formats.hpp"

namespace gofr::test {

/// Throws std::logic_error unless the topology keeps the promises of its header.
inline void check_promises(const Topology& topology) {
  const auto is_atom = [&](std::int64_t i) { return i >= 0 && std::size_t(i) < topology.atoms; };
  bool sound = true;
  for (const std::size_t size :
       {topology.names.size(), topology.types.size(), topology.elements.size(),
        topology.masses.size(), topology.residue_names.size(), topology.residue_numbers.size(),
        topology.residues.size(), topology.molecules.size(), topology.segments.size(),
        topology.chains.size()}) {
    sound = sound && (size == 0 || size == topology.atoms);
  }
  for (const auto& [i, j] : topology.bonds) sound = sound && is_atom(i) && is_atom(j);
  for (const std::int32_t residue : topology.residues) sound = sound && is_atom(residue);
  for (const std::int32_t molecule : topology.molecules) sound = sound && is_atom(molecule);
  if (!sound) throw std::logic_error("a topology's columns do not fit its atoms");
}

/// Throws std::logic_error unless a device's way through a packed frame ends as the host's does.
inline void check_pieces(Trajectory& trajectory, std::size_t frame) {
  const std::optional<PackedReader> reader = trajectory.fetch_packed(frame);
  if (!reader) return;
  std::vector<std::byte> bytes(reader->bytes);
  std::vector<Vec3f> pieces(trajectory.info(frame).atoms);
  std::vector<Vec3f> whole(pieces.size());
  const bool sound = std::visit(
      [&](const auto& read) {
        return decode_in_pieces(read, bytes.data(), nullptr, pieces.data());
      },
      reader->read(bytes));
  // A device hands plain frames back for positions that only a batch refuses.
  if (!sound && !reader->compressed) return;
  try {
    trajectory.fetch(frame)(whole);
  } catch (const Error&) {
    if (!sound) return;
  }
  if (!sound || pieces != whole) throw std::logic_error("a frame in pieces differs from the whole");
}

/// Returns whether the file was read to its end. An Error is a fair answer; all else is a fault.
inline bool exercise(const std::filesystem::path& path, std::string_view format) {
  try {
    if (is_topology_alone(path, format)) {
      check_promises(read_topology(path, format));
      return true;
    }
    const auto trajectory = open_part(path, format);
    if (trajectory->traits().damage) return false;
    for (std::size_t frame = 0; frame < trajectory->size(); ++frame) {
      check_pieces(*trajectory, frame);
      std::vector<Vec3f> positions(trajectory->info(frame).atoms);
      if (const auto own = trajectory->fetch_labelled(frame)(positions)) check_promises(*own);
    }
    check_promises(trajectory->topology());
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace gofr::test
