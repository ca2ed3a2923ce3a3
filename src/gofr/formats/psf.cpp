// A PSF is a series of sections, each after a line such as "3105 !NATOM". Two matter here:
//
//   NATOM: number, segment, residue number and name, atom name, type, charge, mass, and more
//   NBOND: pairs of atom numbers, from 1
//
// CHARMM, X-PLOR, NAMD and VMD differ in their column widths, so fields are split at spaces.

#include <utility>

#include "gofr/formats/readers.hpp"
#include "gofr/io/fields.hpp"

namespace gofr {
namespace {

/// Moves on to the section, and returns its count.
std::optional<std::int64_t> find_section(Lines& lines, std::string_view name) {
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = split(*line);
    if (words.size() >= 2 && lowered(words[1]).starts_with(name)) return parse_integer(words[0]);
  }
  return std::nullopt;
}

void read_atoms(Lines& lines, Topology& topology) {
  // A damaged count must not ask for gigabytes.
  const std::size_t room = std::min<std::size_t>(topology.atoms, 1'000'000);
  for (auto* column : {&topology.names, &topology.types, &topology.residue_names}) {
    column->reserve(room);
  }
  std::string last_segment;
  std::string last_residue;
  std::vector<std::string_view> words;
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    words.clear();
    for (Fields fields(lines.require_filled()); !fields.done();) words.push_back(fields.word());
    // With a blank segment, the charge comes one place sooner, where the type would be.
    if (words.size() >= 7 && words[5].find('.') != std::string_view::npos && to_real(words[5])) {
      words.insert(words.begin() + 1, "");
    }
    if (words.size() < 8) throw Error("an atom is due here, with 8 fields or more");
    // The residue's number may end in an insertion code.
    const std::string_view number = words[2].substr(0, words[2].find_last_of("0123456789") + 1);
    const bool breaks = words[1] != last_segment || words[2] != last_residue;
    add_residue(topology, words[3], parse_integer(number), breaks);
    last_segment = words[1];
    last_residue = words[2];
    topology.names.emplace_back(words[4]);
    topology.types.emplace_back(words[5]);
    topology.masses.push_back(parse_real(words[7]));
  }
}

void read_bonds(Lines& lines, std::int64_t count, Topology& topology) {
  const auto atom = [&](Fields& fields) {
    const std::int64_t number = fields.integer();
    if (number < 1 || std::cmp_greater(number, topology.atoms)) {
      throw Error(fmt::format("a bond names atom {}, of {}", number, topology.atoms));
    }
    return static_cast<std::int32_t>(number - 1);
  };
  while (std::ssize(topology.bonds) < count) {
    for (Fields fields(lines.require_filled()); !fields.done();) {
      topology.bonds.push_back({atom(fields), atom(fields)});
    }
  }
  topology.has_bonds = true;
}

}  // namespace

bool looks_like_psf(Lines& lines) {
  return lowered(Fields(lines.require_filled()).word()) == "psf" && find_section(lines, "!n");
}

Topology read_psf(Lines& lines) {
  const std::optional<std::int64_t> atoms = find_section(lines, "!natom");
  if (!atoms) throw Error("the file ends without a !NATOM section");
  Topology topology{.atoms = checked_atom_count(*atoms)};
  read_atoms(lines, topology);
  if (const auto bonds = find_section(lines, "!nbond")) read_bonds(lines, *bonds, topology);
  return topology;
}

}  // namespace gofr
