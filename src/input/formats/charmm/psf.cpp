// A PSF is a series of sections, each after a line such as "3105 !NATOM". Three matter here:
//
//   NATOM: number, segment, residue number and name, atom name, type, charge, mass, and more
//   NBOND: pairs of atom numbers, from 1
//   NUMLP: for each lone pair, a place in the list that follows, which has it and then its hosts
//
// CHARMM, X-PLOR, NAMD and VMD differ in their column widths, so fields are split at spaces.

#include <utility>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/topology/residues.hpp"

namespace gofr {
namespace {

/// Moves on to the section, and returns its count.
std::optional<std::int64_t> find_section(Lines& lines, std::string_view name) {
  while (const auto line = lines.next()) {
    const std::size_t mark = line->find('!');
    if (mark == std::string_view::npos || !lowered(line->substr(mark)).starts_with(name)) continue;
    const std::vector<std::string_view> words = split(line->substr(0, mark));
    if (words.size() == 1) return parse_integer(words[0]);
  }
  return std::nullopt;
}

/// The segment, the residue's number and name, the atom's name, and its type.
using Labels = std::array<std::string_view, 5>;

/// Where some are blank, the columns tell which. They are 4 wide, or 8 after a number of 10.
std::optional<Labels> labels_by_column(std::string_view line,
                                       std::span<const std::string_view> words) {
  const auto place = [&](std::string_view word) -> std::size_t {
    return word.data() - line.data();
  };
  std::size_t start = place(words.front()) + words.front().size() + 1;
  if (start != 9 && start != 11) return std::nullopt;
  const std::size_t width = start == 9 ? 4 : 8;
  Labels labels;
  auto word = words.begin() + 1;
  for (std::string_view& label : labels) {
    if (word != words.end() && place(*word) < start + width) label = *word++;
    start += std::max(width, label.size()) + 1;
  }
  if (word != words.end() || !std::ranges::any_of(labels[1], is_digit)) return std::nullopt;
  return labels;
}

/// `words` are those before the charge.
Labels labels_of(std::string_view line, std::span<const std::string_view> words) {
  if (words.size() == 6) return {words[1], words[2], words[3], words[4], words[5]};
  std::optional<Labels> labels = labels_by_column(line, words);
  if (words.size() == 5) {
    // A long number may touch the residue's name, as in 10000TIP3.
    const std::size_t digits = words[2].find_first_not_of("0123456789");
    if (digits >= 4 && digits < words[2].size() - 1) {
      return {words[1], words[2].substr(0, digits), words[2].substr(digits), words[3], words[4]};
    }
    if (!labels && is_digit(words[1].front()))
      labels = {"", words[1], words[2], words[3], words[4]};
  }
  if (labels) return *labels;
  throw Error("some of the atom's five labels are blank, and the columns do not tell which");
}

void read_atoms(Lines& lines, Topology& topology) {
  // A damaged count must not ask for gigabytes.
  const std::size_t room = std::min<std::size_t>(topology.atoms, 1'000'000);
  for (auto* column :
       {&topology.names, &topology.types, &topology.residue_names, &topology.segments}) {
    column->reserve(room);
  }
  std::string last_residue;
  std::vector<std::string_view> words;
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    const std::string_view line = lines.require_filled();
    words.clear();
    for (Fields fields(line); !fields.done();) words.push_back(fields.word());
    // With blank labels, the charge comes sooner. A label may be a number, but it has no point.
    std::size_t charge = 2;
    while (charge < std::min<std::size_t>(6, words.size()) && !is_decimal(words[charge])) ++charge;
    if (words.size() < charge + 2) throw Error("an atom is due here, with 8 fields or more");
    const auto [segment, residue, residue_name, name, type] =
        labels_of(line, std::span(words).first(charge));
    // The residue's number may end in an insertion code.
    const std::string_view number = residue.substr(0, residue.find_last_of("0123456789") + 1);
    const bool breaks = i == 0 || segment != topology.segments.back() || residue != last_residue;
    add_residue(topology, residue_name, parse_integer(number), breaks);
    last_residue = residue;
    topology.insertion_codes.push_back(number.size() < residue.size() ? residue.back() : ' ');
    topology.segments.emplace_back(segment);
    topology.names.emplace_back(name);
    topology.types.emplace_back(type);
    topology.masses.push_back(parse_real(words[charge + 1]));
  }
}

void read_bonds(Lines& lines, std::int64_t count, Topology& topology) {
  const auto atom = [&](Fields& fields) {
    const std::int64_t number = fields.integer();
    if (number < 1 || std::cmp_greater(number, topology.atoms)) {
      throw Error("a bond names atom {}, of {}", number, topology.atoms);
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

/// Few files have any lone pairs, and their hosts can also be guessed, so a flaw is passed over.
void read_lone_pairs(Lines& lines, Topology& topology) {
  std::optional<std::string_view> line;
  do line = lines.next();
  while (line && !(contains(*line, "!") && contains(lowered(*line), "!numlp")));
  if (!line) return;
  const std::size_t count = to_number<std::size_t>(Fields(*line).word()).value_or(0);
  std::vector<std::size_t> starts;
  std::vector<std::size_t> atoms;
  while (count > 0 && (line = lines.next()) && !contains(*line, "!")) {
    const std::vector<std::string_view> words = split(*line);
    if (starts.size() < count && words.size() > 1) {
      starts.push_back(to_number<std::size_t>(words[1]).value_or(0));
      continue;
    }
    for (const auto word : words) atoms.push_back(to_number<std::size_t>(word).value_or(0) - 1);
  }
  for (const std::size_t start : starts) {
    if (start < 1 || start >= atoms.size()) continue;
    const auto [site, host] = std::pair(atoms[start - 1], atoms[start]);
    if (std::max(site, host) >= topology.atoms) continue;
    topology.hosts.push_back({static_cast<std::int32_t>(site), static_cast<std::int32_t>(host)});
  }
}

bool looks_like_psf(Lines& lines) {
  return lowered(Fields(lines.require_filled()).word()) == "psf" && find_section(lines, "!n");
}

Topology read_psf(Lines& lines) {
  const std::optional<std::int64_t> atoms = find_section(lines, "!natom");
  if (!atoms) throw Error("the file ends without a !NATOM section");
  Topology topology{.atoms = checked_atom_count(*atoms)};
  read_atoms(lines, topology);
  if (const auto bonds = find_section(lines, "!nbond")) read_bonds(lines, *bonds, topology);
  if (std::ranges::count(topology.masses, 0.0) > 0) read_lone_pairs(lines, topology);
  split_namesakes(topology);
  return topology;
}

}  // namespace

const Format psf_format{.name = "psf", .looks_like = looks_like_psf, .read = read_psf};

}  // namespace gofr
