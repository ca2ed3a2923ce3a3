// Presents a GROMACS run input as a trajectory of one frame, with a full topology.
#include <numeric>
#include <ranges>

#include "gofr/core/error.hpp"
#include "gofr/input/formats/binary_trajectory.hpp"
#include "gofr/input/formats/gromacs/gromacs_cell.hpp"
#include "gofr/input/formats/gromacs/tpr_file.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/topology/elements.hpp"

namespace gofr {
namespace {

/// GROMACS keeps the residue numbers of a molecule that has several residues. It numbers the other
/// molecules on from the highest of those, unless the system is one molecule.
std::int64_t highest_kept_number(const TprFile& tpr) {
  std::int64_t highest = 0;
  for (const TprMolecule& molecule : tpr.molecules) {
    if (molecule.residues.size() < 2) continue;
    for (const TprResidue& each : molecule.residues)
      highest = std::max<std::int64_t>(highest, each.number);
  }
  return highest;
}

/// A virtual site without bonds stands where its constructing atom does. Any other light particle
/// is its own host, since GROMACS counts its bond like any other.
std::vector<AtomPair> hosts_in(const TprMolecule& molecule) {
  std::vector<std::int32_t> hosts(molecule.atoms.size());
  std::iota(hosts.begin(), hosts.end(), 0);
  for (const auto& [site, atom] : std::views::reverse(molecule.sites)) hosts[site] = atom;
  for (const auto& [a, b] : molecule.bonds) {
    hosts[a] = a;
    hosts[b] = b;
  }
  std::vector<AtomPair> pairs;
  for (std::int32_t i = 0; i < std::ssize(hosts); ++i) {
    // A site may be built from others, but only from kinds that come earlier, of which there
    // are 10.
    std::int32_t host = i;
    for (int depth = 0; depth < 10; ++depth) host = hosts[host];
    if (host != i || molecule.atoms[i].mass < heaviest_drude) pairs.push_back({i, host});
  }
  return pairs;
}

/// Segments and chains are named as MDAnalysis names them.
Topology expand(const TprFile& tpr) {
  const auto symbol = [&](std::uint32_t place) { return checked_name(tpr.symbols[place]); };
  Topology topology{
      .atoms = tpr.atoms, .has_bonds = true, .saved = tpr.saved, .periodic = tpr.periodic};
  for (auto* words : {&topology.names, &topology.types, &topology.elements, &topology.residue_names,
                      &topology.segments, &topology.chains}) {
    words->reserve(tpr.atoms);
  }
  std::int32_t molecules = 0;
  const bool is_one_molecule = tpr.blocks.size() == 1 && tpr.blocks[0].copies == 1;
  std::int64_t number = highest_kept_number(tpr);
  for (std::size_t b = 0; b < tpr.blocks.size(); ++b) {
    const TprMolecule& molecule = tpr.molecules[tpr.blocks[b].molecule];
    constexpr std::string_view protein = "Protein_chain_";
    const std::string_view name = symbol(molecule.name);
    const std::string_view chain = name.substr(name.starts_with(protein) ? protein.size() : 0);
    const std::string segment = fmt::format("seg_{}_{}", b, name);
    topology.block_sizes.push_back(tpr.blocks[b].copies * molecule.atoms.size());
    const std::vector<AtomPair> hosts =
        tpr.blocks[b].copies > 0 ? hosts_in(molecule) : std::vector<AtomPair>();
    const bool keeps_numbers = is_one_molecule || molecule.residues.size() > 1;
    for (std::uint32_t copy = 0; copy < tpr.blocks[b].copies; ++copy, ++molecules) {
      const auto first = static_cast<std::int32_t>(topology.names.size());
      if (!keeps_numbers) ++number;
      std::optional<std::uint32_t> last_residue;
      for (const TprAtom& atom : molecule.atoms) {
        topology.names.emplace_back(symbol(atom.name));
        topology.types.emplace_back(symbol(atom.type));
        topology.elements.emplace_back(symbol_with_number(atom.atomic_number));
        topology.masses.push_back(atom.mass);
        topology.segments.push_back(segment);
        topology.chains.emplace_back(chain);
        topology.molecules.push_back(molecules);
        const TprResidue& residue = molecule.residues[atom.residue];
        add_residue(topology, symbol(residue.name), keeps_numbers ? residue.number : number,
                    std::exchange(last_residue, atom.residue) != atom.residue);
        topology.insertion_codes.push_back(residue.insertion_code);
      }
      for (const auto& [i, j] : molecule.bonds) topology.bonds.push_back({first + i, first + j});
      for (const auto& [i, j] : hosts) topology.hosts.push_back({first + i, first + j});
    }
  }
  complete(topology);
  return topology;
}

class Tpr final : public BinaryTrajectory {
 public:
  explicit Tpr(InputFile input)
      : BinaryTrajectory(std::move(input), "tpr"), tpr_(read_tpr(file())) {
    traits_.length_factor = angstroms_per_nm;
  }

  [[nodiscard]] std::size_t size() const override { return 1; }

  [[nodiscard]] FrameInfo info(std::size_t /*frame*/) const override {
    return {tpr_.atoms, tpr_.cell};
  }

 private:
  void decode(std::size_t /*frame*/, std::span<Vec3f> positions) const override {
    if (!tpr_.positions) {
      throw Error(
          "{} is too new for this gofr to find the positions; the file still serves as the {} of a "
          "trajectory",
          tpr_.writer, option("topology"));
    }
    tpr_.positions->read_positions(file(), positions, angstroms_per_nm);
  }

  [[nodiscard]] Topology describe(std::size_t /*frame*/) const override { return expand(tpr_); }

  TprFile tpr_;
};

bool looks_like_tpr(std::string_view head) {
  return has_at(head, 0, {"\0\0\0", 3}) && has_at(head, 8, "VERSION");
}

}  // namespace

const Format tpr_format{.name = "tpr", .has_magic = looks_like_tpr, .open = open_binary<Tpr>};

}  // namespace gofr
