// A TPR is a header, the box, the topology, the positions, and the run's parameters. The
// topology is a table of symbols, the force field, the kinds of molecule, and their numbers.
//
// The format's version rises with any change. Its generation rises with a change to the topology,
// but GROMACS has forgotten that more than once, so a newer version's counts have to bear it out.
#include "gofr/input/formats/gromacs/tpr_file.hpp"

#include <algorithm>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/gromacs/gromacs_cell.hpp"
#include "gofr/input/formats/gromacs/tpr_interactions.hpp"
#include "gofr/input/formats/xdr_reader.hpp"

namespace gofr {
namespace {

// Those of GROMACS 4.0 and 2026.
constexpr int oldest_version = 58;
constexpr int newest_version = 138;
constexpr int newest_generation = 29;

class TprReader {
 public:
  explicit TprReader(const InputFile& file) : file_(file), stream_(file) {}

  TprFile read() && {
    read_versions();
    try {
      read_contents();
    } catch (const Error& error) {
      if (version_ > newest_version) refuse("is too new for this gofr, or damaged");
      throw Error("byte {}: {}", stream_.offset(), error.what());
    }
    if (is_beta_) refuse("is in a layout that no release of GROMACS reads");
    return std::move(tpr_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(
        "was written by {}, and {}; gofr reads those of GROMACS 4.0 to 2026. For names and "
        "residues, use a GRO or PDB file from 'gmx editconf'",
        tpr_.writer, cause);
  }

  static void require(bool sound) {
    if (!sound) throw Error("the TPR is damaged here");
  }

  std::uint32_t integer() { return stream_.take<std::uint32_t>(); }
  void skip_integers(std::uint64_t count) { stream_.skip(count, 4); }
  void skip_reals(std::uint64_t count) { stream_.skip(count, real_size_); }

  /// The length of a list, whose items take at least four bytes.
  std::uint64_t length() { return stream_.room_for(integer(), 4); }

  std::uint32_t index_below(std::size_t size) {
    const std::uint32_t index = integer();
    require(index < size);
    return index;
  }

  std::uint32_t symbol() { return index_below(tpr_.symbols.size()); }

  /// The bytes that a number of one or two takes.
  [[nodiscard]] std::uint64_t small(std::uint64_t size) const { return packed_ ? size : 4; }

  std::string text() {
    constexpr std::uint32_t longest = 1U << 16U;
    skip_integers(1);  // The length plus one, or the upper half of a length of eight bytes.
    std::string found = stream_.take_text(index_below(longest));
    if (!packed_) stream_.align();
    return found;
  }

  void read_versions() {
    constexpr std::string_view start = "VERSION ";
    if (!has_at(file_.text(0, 16), 8, start)) throw Error("does not start with a TPR header");
    const std::string line = text();
    std::string release(column(line, start.size(), 40));
    std::erase_if(release, [](char c) { return c < ' ' || c > '~'; });
    real_size_ = integer();
    require(real_size_ == 4 || real_size_ == 8);
    version_ = stream_.take<std::int32_t>();
    tpr_.writer = fmt::format("GROMACS {} (TPR version {})", release, version_);
    if (version_ < oldest_version) refuse("is too old");
    if (version_ >= 77 && version_ <= 79) text();  // The branch's tag, which later moved.
    generation_ = stream_.take<std::int32_t>();
    if (generation_ > newest_generation) refuse("is too new for this gofr");
    if (version_ >= 81) text();
    kinds_ = tpr_interactions(version_);
  }

  void read_contents() {
    tpr_.atoms = checked_atom_count(stream_.take<std::int32_t>());
    const std::uint64_t thermostats = integer();
    if (version_ < 62) stream_.skip(4 + real_size_);  // The step and the time.
    if (version_ >= 79) skip_integers(1);             // The λ state.
    stream_.skip(real_size_);                         // λ itself.
    const bool has_parameters = integer() != 0;
    const bool has_topology = integer() != 0;
    const bool has_positions = integer() != 0;
    require(has_topology && has_positions);
    const bool has_velocities = integer() != 0;
    const bool has_forces = integer() != 0;
    const bool has_box = integer() != 0;
    // From GROMACS 2020 on, nothing in the body is padded.
    packed_ = version_ >= 119 && generation_ >= 27;
    if (packed_) {
      // Its betas gave four bytes to each of the body's.
      const auto body = stream_.take<std::uint64_t>();
      is_beta_ = version_ == 119 && stream_.left() == 4 * body;
      if (is_beta_) return;
    }
    const StoredArray positions{{Scalar::Kind::real, static_cast<std::uint8_t>(real_size_)},
                                0,
                                stream_.room_for(3 * tpr_.atoms, real_size_)};

    if (has_box) {
      tpr_.cell = gromacs_cell(stream_.take_matrix(real_size_));
      skip_reals(18);  // The box's shape and velocity.
    }
    skip_reals((version_ < 69 ? 2 : 1) * thermostats);
    read_topology();
    // No count would show that something new has come to lie before the positions.
    if (version_ > newest_version) return;
    skip_to_positions();
    tpr_.positions = {positions.type, stream_.offset(), positions.count};
    skip_reals(positions.count * (1 + (has_velocities ? 1 : 0) + (has_forces ? 1 : 0)));
    if (has_parameters) read_periodicity();
  }

  /// The run's parameters start with pbc, which is xyz, no, xy or screw.
  void read_periodicity() {
    constexpr std::array<Periodicity, 3> kinds{fully_periodic, {}, {true, true, false}};
    const std::uint32_t kind = index_below(kinds.size() + 1);
    if (kind == kinds.size())
      throw Error("the run has pbc = screw, whose turned images gofr cannot count");
    tpr_.periodic = kinds[kind];
    if (tpr_.cell) tpr_.cell->periodic = tpr_.periodic;
  }

  void read_topology() {
    for (std::uint64_t left = length(); left > 0; --left) tpr_.symbols.push_back(text());
    symbol();  // The system's name.
    skip_force_field();
    for (std::uint64_t left = length(); left > 0; --left) tpr_.molecules.push_back(read_molecule());

    std::uint64_t atoms = 0;
    std::uint64_t bonds = 0;
    for (std::uint64_t left = length(); left > 0; --left) {
      const TprBlock block{index_below(tpr_.molecules.size()), index_below(tpr_.atoms + 1)};
      const TprMolecule& molecule = tpr_.molecules[block.molecule];
      require(integer() == molecule.atoms.size() && (block.copies == 0 || !molecule.atoms.empty()));
      // The positions of restraints, in both states.
      for (int state = 0; state < 2; ++state) skip_reals(3 * length());
      atoms += block.copies * molecule.atoms.size();
      bonds += block.copies * (molecule.bonds.size() + molecule.sites.size());
      // The file has at least 12 bytes for each atom, and no real system has as many bonds.
      require(atoms <= tpr_.atoms && bonds <= file_.size());
      tpr_.blocks.push_back(block);
    }
    require(integer() == atoms && atoms == tpr_.atoms);
  }

  void skip_force_field() {
    skip_integers(1);  // The number of atom types.
    std::uint64_t bytes = 0;
    for (std::uint64_t left = length(); left > 0; --left) {
      const TprInteraction& kind = kinds_[index_below(kinds_.size())];
      bytes += kind.reals * real_size_ + 4 * kind.integers;
    }
    // The power of the repulsion, and the factor on 1-4 charges, come before the parameters.
    stream_.skip((version_ >= 66 ? 8 : 0) + real_size_ + bytes);
  }

  TprMolecule read_molecule() {
    TprMolecule molecule{.name = symbol()};
    molecule.atoms.resize(stream_.room_for(integer(), sizeof(TprAtom)));
    molecule.residues.resize(length());
    for (TprAtom& atom : molecule.atoms) {
      atom.mass = stream_.take_real(real_size_);
      // The charge, the B state's mass and charge, two type numbers, and the kind of particle.
      stream_.skip(3 * real_size_ + 2 * small(2) + 4);
      atom.residue = index_below(molecule.residues.size());
      atom.atomic_number = stream_.take<std::int32_t>();
    }
    for (TprAtom& atom : molecule.atoms) atom.name = symbol();
    for (TprAtom& atom : molecule.atoms) atom.type = symbol();
    skip_integers(molecule.atoms.size());  // The B state's types.
    for (std::int32_t place = 0; TprResidue & residue : molecule.residues) {
      residue = {symbol(), ++place};
      if (version_ < 63) continue;
      residue.number = stream_.take<std::int32_t>();
      if (const char code = stream_.take_text(small(1)).back(); is_letter(code))
        residue.insertion_code = code;
    }
    read_interactions(molecule.atoms.size(), molecule);
    skip_integers(length() + 1);  // Charge groups.
    const std::uint64_t exclusion_lists = length();
    skip_integers(exclusion_lists + 1 + length());
    return molecule;
  }

  /// Goes through the list of each kind of interaction. An entry is its parameters' number, and
  /// then its atoms.
  void read_interactions(std::size_t atoms, TprMolecule& molecule) {
    using enum TprInteraction::Role;
    const auto pair_of = [&](std::uint64_t i, std::uint64_t j) {
      require(std::max(i, j) < atoms);
      return AtomPair{static_cast<std::int32_t>(i), static_cast<std::int32_t>(j)};
    };
    std::vector<AtomPair>& bonds = molecule.bonds;
    for (const TprInteraction& kind : kinds_) {
      const std::uint64_t numbers = length();
      if (kind.role == none) {
        skip_integers(numbers);
        continue;
      }
      // SETTLE once named only the oxygen, which its hydrogens follow.
      const bool implied = kind.role == settle && version_ < 78;
      const std::uint64_t partners = kind.role == site     ? kind.atoms - 1
                                     : kind.role == settle ? 2
                                                           : 1;
      const std::uint64_t entry = implied ? 2 : 2 + partners;
      require(numbers % entry == 0);
      for (std::uint64_t left = numbers / entry; left > 0; --left) {
        skip_integers(1);
        const std::uint64_t first = integer();
        for (std::uint64_t k = 1; k <= partners; ++k) {
          const std::uint64_t other = implied ? first + k : integer();
          if (kind.role != site) {
            bonds.push_back(pair_of(std::min(first, other), std::max(first, other)));
          } else if (k == 1) {
            molecule.sites.push_back(pair_of(first, other));
          }
        }
      }
    }
    std::ranges::sort(bonds);
    bonds.erase(std::unique(bonds.begin(), bonds.end()), bonds.end());
  }

  void skip_to_positions() {
    // 'gmx convert-tpr' leaves the atoms that it cuts out in some of these lists.
    // Interactions between molecules can only be restraints, so they are no bonds.
    if (version_ >= 103 && stream_.take_text(small(1)).back() != 0) {
      TprMolecule between;
      read_interactions(max_atoms, between);
    }
    if (version_ < 128) {
      // Each type's atomic number, and once its radii for implicit solvent.
      const std::uint64_t reals = version_ < 60 ? 3 : version_ < 113 ? 5 : 0;
      stream_.skip(length(), 4 + reals * real_size_);
    }
    if (version_ >= 65) {
      const std::uint64_t maps = length();
      const std::uint64_t side = integer();
      if (maps != 0 && side != 0)
        stream_.skip(stream_.room_for(side * side, maps) * maps, 4 * real_size_);
    }
    // Ten kinds of group, such as thermostats: their lists, their names, and each atom's.
    constexpr int group_kinds = 10;
    constexpr int compressed_output = 7;
    for (int k = 0; k < group_kinds + 1; ++k) skip_integers(length());
    for (int k = 0; k < group_kinds; ++k) {
      const std::uint32_t members = integer();
      require(members == 0 || members >= tpr_.atoms);
      const std::string groups = stream_.take_text(members * small(1));
      // The atoms of group 0 are saved.
      for (std::size_t i = 0; k == compressed_output && members > 0 && i < tpr_.atoms; ++i) {
        if (groups[(i + 1) * small(1) - 1] == 0) tpr_.saved.push_back(static_cast<std::int32_t>(i));
      }
    }
    if (tpr_.saved.size() == tpr_.atoms) tpr_.saved = {};
    if (version_ >= 120) skip_integers(stream_.take<std::uint64_t>());  // Excluded from each other.
  }

  const InputFile& file_;
  XdrReader stream_;
  std::uint64_t real_size_ = 4;
  int version_ = 0;
  int generation_ = 0;
  bool packed_ = false;
  bool is_beta_ = false;
  std::vector<TprInteraction> kinds_;
  TprFile tpr_;
};

}  // namespace

TprFile read_tpr(const InputFile& file) {
  return TprReader(file).read();
}

}  // namespace gofr
