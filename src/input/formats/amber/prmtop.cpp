// An Amber prmtop is a series of sections: "%FLAG NAME", a Fortran "%FORMAT(10I8)", and values in
// fields of that width. A bond is three values, the first two of which are 3 × an atom's index.

#include <map>
#include <utility>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/topology/periodic_table.hpp"

namespace gofr {
namespace {

// Places in the POINTERS section.
constexpr std::size_t atom_count = 0;
constexpr std::size_t hydrogen_bond_count = 2;
constexpr std::size_t residue_count = 11;
constexpr std::size_t other_bond_count = 12;

struct Sections {
  std::map<std::string, std::vector<std::int64_t>> integers{
      {"pointers", {}},           {"atomic_number", {}},          {"residue_pointer", {}},
      {"bonds_inc_hydrogen", {}}, {"bonds_without_hydrogen", {}},
  };
  std::map<std::string, std::vector<std::string>> words{
      {"atom_name", {}}, {"amber_atom_type", {}}, {"residue_label", {}}, {"residue_chainid", {}}};
  std::vector<double> masses;

  [[nodiscard]] bool wants(const std::string& name) const {
    return name == "mass" || integers.contains(name) || words.contains(name);
  }

  void add(const std::string& name, std::string_view field) {
    if (name == "mass") {
      masses.push_back(parse_real(field));
    } else if (const auto found = integers.find(name); found != integers.end()) {
      found->second.push_back(parse_integer(field));
    } else {
      words[name].emplace_back(field);
    }
  }
};

/// The 8 of "%format(10i8)", or the 16 of "%format(5e16.8)".
std::size_t field_width(std::string_view format) {
  const std::size_t first = format.find_first_of("aief", format.find('(')) + 1;
  const std::size_t end = format.find_first_not_of("0123456789", first);
  const std::int64_t width = to_number<std::int64_t>(format.substr(first, end - first)).value_or(0);
  if (width < 1) throw Error("{} gives no width of a field", quote(format));
  return width;
}

/// The 20 of "%format(20a4)". A line that was trimmed has lost the blank names at its end.
std::size_t names_in_line(std::string_view format) {
  const std::size_t first = format.find('(') + 1;
  constexpr std::size_t most = 20;
  const std::string_view count = format.substr(first, format.find('a', first) - first);
  return std::min(to_number<std::size_t>(count).value_or(0), most);
}

Sections read_sections(Lines& lines) {
  Sections sections;
  std::string name;
  std::size_t width = 0;
  std::size_t names = 0;
  while (const auto line = lines.next()) {
    if (trim(*line).starts_with('%')) {
      const std::string words = keywords(*line);
      if (words.starts_with("%flag ")) {
        name = split(words)[1];
        width = 0;
      }
      if (words.starts_with("%format") && sections.wants(name)) {
        width = field_width(words);
        names =
            sections.words.contains(name) && width <= max_line_length ? names_in_line(words) : 0;
      }
      continue;
    }
    if (width == 0 || (trim(*line).empty() && line->size() < names * width) || line->empty())
      continue;
    if (std::ranges::any_of(*line, [](unsigned char c) { return c < ' ' || c > '~'; })) {
      throw Error("the line has tabs or more than plain ASCII, but a prmtop has fixed columns");
    }
    const std::size_t end = std::max(line->find_last_not_of(' ') + 1, names * width);
    for (std::size_t at = 0; at < end; at += width) sections.add(name, column(*line, at, width));
  }
  return sections;
}

void check_size(std::string_view section, std::size_t size, std::uint64_t due) {
  if (size == due) return;
  throw Error("the file ends with {} values in {}, where POINTERS calls for {}", size, section,
              due);
}

/// Without the blanks that fill the last line.
std::vector<std::string> take_names(Sections& sections, const std::string& section,
                                    std::size_t due) {
  std::vector<std::string> names = std::move(sections.words[section]);
  while (names.size() > due && names.back().empty()) names.pop_back();
  return names;
}

void add_residues(Sections& sections, std::size_t count, Topology& topology) {
  const std::vector<std::string> labels = take_names(sections, "residue_label", count);
  const std::vector<std::string> chains = take_names(sections, "residue_chainid", count);
  std::vector<std::int64_t>& firsts = sections.integers["residue_pointer"];
  check_size("RESIDUE_LABEL", labels.size(), count);
  check_size("RESIDUE_POINTER", firsts.size(), count);
  firsts.push_back(static_cast<std::int64_t>(topology.atoms) + 1);
  if (firsts.front() != 1 || !std::ranges::is_sorted(firsts)) {
    throw Error("RESIDUE_POINTER does not rise from 1 to within the atoms");
  }
  for (std::size_t k = 0; k < count; ++k) {
    for (std::int64_t atom = firsts[k]; atom < firsts[k + 1]; ++atom) {
      add_residue(topology, labels[k], static_cast<std::int64_t>(k) + 1);
      // Only residues that came from a PDB file are listed.
      topology.chains.push_back(k < chains.size() ? chains[k] : "");
    }
  }
}

void add_bonds(std::span<const std::int64_t> values, std::size_t count, Topology& topology) {
  check_size("a list of bonds", values.size(), 3 * count);
  const auto atom = [&](std::int64_t value) {
    if (value < 0 || value % 3 != 0 || std::cmp_greater_equal(value / 3, topology.atoms)) {
      throw Error("a bond has the value {}, which stands for no atom", value);
    }
    return static_cast<std::int32_t>(value / 3);
  };
  for (std::size_t k = 0; k < values.size(); k += 3) {
    topology.bonds.push_back({atom(values[k]), atom(values[k + 1])});
  }
}

bool looks_like_prmtop(Lines& lines) {
  const std::string first = keywords(lines.require_filled());
  return first.starts_with("%version") || first.starts_with("%flag");
}

Topology read_prmtop(Lines& lines) {
  Sections sections = read_sections(lines);
  const std::vector<std::int64_t>& pointers = sections.integers["pointers"];
  if (pointers.size() <= other_bond_count)
    throw Error("the file ends without a whole %FLAG POINTERS");
  const auto count = [&](std::size_t place) { return checked_atom_count(pointers[place]); };

  Topology topology{.atoms = count(atom_count),
                    .names = take_names(sections, "atom_name", count(atom_count)),
                    .types = take_names(sections, "amber_atom_type", count(atom_count)),
                    .masses = std::move(sections.masses),
                    .has_bonds = true};
  check_size("ATOM_NAME", topology.names.size(), topology.atoms);
  check_size("MASS", topology.masses.size(), topology.atoms);
  check_size("AMBER_ATOM_TYPE", topology.types.size(), topology.atoms);
  for (const std::int64_t number : sections.integers["atomic_number"])
    topology.elements.emplace_back(symbol_with_number(number));
  if (!topology.elements.empty())
    check_size("ATOMIC_NUMBER", topology.elements.size(), topology.atoms);
  add_residues(sections, count(residue_count), topology);
  add_bonds(sections.integers["bonds_inc_hydrogen"], count(hydrogen_bond_count), topology);
  add_bonds(sections.integers["bonds_without_hydrogen"], count(other_bond_count), topology);
  return topology;
}

}  // namespace

const Format prmtop_format{
    .name = "prmtop", .extensions = "parm7", .looks_like = looks_like_prmtop, .read = read_prmtop};

}  // namespace gofr
