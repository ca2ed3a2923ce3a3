#include "gofr/input/formats/pdb/pdb_records.hpp"

#include "gofr/core/error.hpp"

namespace gofr::pdb {
namespace {

/// By how much a number overflows the `width` columns from `first` on.
std::size_t excess_of(std::string_view line, std::size_t first, std::size_t width) {
  constexpr std::size_t widest = 9;
  const std::size_t end =
      std::min({line.find_first_not_of("0123456789", first), line.size(), first + widest});
  return std::max(end, first + width) - first - width;
}

Record named_record(std::string_view line) {
  if (line.starts_with("ATOM ")) return Record::atom;
  // Serial numbers of six digits and more run into the record's name.
  const std::string name = lowered(trim(line).substr(0, 6));
  if (name.starts_with("atom") || name == "hetatm") return Record::atom;
  if (name == "cryst1") return Record::cell;
  if (name.starts_with("model")) return Record::model;
  if (name == "endmdl" || trim(name) == "end") return Record::end;
  if (name.starts_with("ter")) return Record::chain_end;
  if (name.starts_with("title") || name == "remark") return Record::text;
  return name == "conect" ? Record::bonds : Record::other;
}

/// A line that is no known record is passed over, so characters that an editor does not show could
/// hide an atom or the end of a frame.
bool hides_record(std::string_view line) {
  const auto is_unseen = [](unsigned char c) { return c < ' ' || c > '~'; };
  line = trim(line);
  const Record record = named_record({std::ranges::find_if_not(line, is_unseen), line.end()});
  return record != Record::other && record != Record::text;
}

}  // namespace

Record record_of(std::string_view line) {
  const Record record = named_record(line);
  if (record != Record::text && line.find('\x1b') != std::string_view::npos) {
    throw Error("the line has a terminal's colour codes, but PDB has fixed columns; remove them");
  }
  if (record == Record::other && hides_record(line)) {
    throw Error("{} starts with a character that is not printable ASCII; remove it", quote(line));
  }
  return record;
}

/// Programs that keep to the columns may let numbers touch. The others put spaces between them.
std::optional<Cell> read_cell(std::string_view line) {
  const std::string_view rest = trim(line).substr(6);
  const std::vector<std::string_view> words = split(rest);
  Vec3d lengths{};
  Vec3d angles{90, 90, 90};
  // A structure from electron microscopy may leave the lengths blank.
  if (column(line, 6, 27).empty()) return std::nullopt;
  if (words.size() >= 6 && std::all_of(words.begin(), words.begin() + 6, is_real)) {
    Fields fields(rest);
    lengths = fields.vector();
    angles = fields.vector();
  } else if (words.size() == 3 && std::ranges::all_of(words, is_real)) {
    lengths = Fields(rest).vector();
  } else {
    lengths = {real_in_column(line, 6, 9), real_in_column(line, 15, 9),
               real_in_column(line, 24, 9)};
    angles = {real_in_column(line, 33, 7), real_in_column(line, 40, 7),
              real_in_column(line, 47, 7)};
  }
  if (lengths == Vec3d{0, 0, 0} || lengths == Vec3d{1, 1, 1}) return std::nullopt;
  return Cell::from_lengths_and_angles(lengths, angles);
}

std::string_view space_group(std::string_view line) {
  const std::size_t letter = line.find_first_of("PABCIFRH", line.find('1'));
  if (letter == std::string_view::npos) return {};
  constexpr std::size_t width = 11;
  return column(line, letter, width);
}

std::optional<Caveat> symmetry_caveat(std::string_view group) {
  // What follows P 1 is a space group's only if there are two more symbols, as in P 1 21 1.
  const std::string symbols = keywords(group);
  const std::size_t count = split(symbols).size();
  const bool is_p1 = symbols == "p 1" || symbols == "p1" || symbols.starts_with("p 1 1 1") ||
                     (symbols.starts_with("p 1 ") && count == 3) ||
                     (symbols.starts_with("p1 ") && count == 2);
  if (is_p1 || symbols.size() < 2) return std::nullopt;
  return Caveat{Caveat::Kind::symmetry,
                fmt::format("the space group is {}, so the atoms are only the asymmetric unit of "
                            "the cell, and gofr applies no symmetry",
                            quote(group))};
}

Atom::Atom(std::string_view line) : line_(line) {
  if (line.size() >= 54 && line[34] == '.' && line[42] == '.' && line[50] == '.') return;
  serial_excess_ = excess_of(line, 6, 5);
  // A fifth digit of the residue's number may also stand in the column of the insertion code.
  const std::size_t excess = excess_of(line, 22 + serial_excess_, 4);
  for (residue_excess_ = excess + 1; residue_excess_-- > 0;) {
    if (find_coordinates()) return;
  }
  serial_excess_ = residue_excess_ = 0;
}

/// Each has three decimals. One that is wider than eight columns has no space before it.
bool Atom::find_coordinates() {
  std::array<std::size_t, 4> bounds{30 + serial_excess_ + residue_excess_};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::size_t point = line_.find('.', bounds[k]);
    if (point == std::string_view::npos || point + 4 > line_.size()) return false;
    bounds[k + 1] = point + 4;
    const std::size_t width = bounds[k + 1] - bounds[k];
    const std::string_view number = column(line_, bounds[k], width);
    if (width < 8 || (width > 8 && number.size() < width) || !to_real(number)) return false;
  }
  bounds_ = bounds;
  return true;
}

Vec3d Atom::position() const {
  if (is_space(line_.front()) || line_.substr(0, 54).find('\t') != std::string_view::npos) {
    throw Error("the line is indented or has tabs, but PDB has fixed columns");
  }
  const auto at = [&](std::size_t k) {
    return real_in_column(line_, bounds_[k], bounds_[k + 1] - bounds_[k]);
  };
  return {at(0), at(1), at(2)};
}

bool Atom::keeps_to_columns() const {
  static_cast<void>(position());
  return std::ranges::none_of(split(line_.substr(0, bounds_[0])), is_decimal);
}

std::string_view Atom::serial() const {
  // It may also have grown to the left, into the record's name.
  std::size_t first = 6;
  while (first > 4 && first <= line_.size() && is_digit(line_[first - 1])) --first;
  return column(line_, first, 11 + serial_excess_ - first);
}

char Atom::insertion_code() const {
  const std::string_view code = label(26 + residue_excess_, 1);
  return !code.empty() && is_letter(code[0]) ? code[0] : ' ';
}

bool Locations::has_come(const Atom& atom) {
  const char mark = atom.alternate().front();
  // A name of five characters, such as C1000, runs into the mark's column.
  if (!is_letter(mark) && atom.name().size() == 4) return false;
  const std::string residue =
      fmt::format("{}|{}|{}|", atom.chain(), atom.residue_number(), atom.segment());
  // The locations of one residue may be different amino acids.
  const bool is_other_residue =
      (residue_names_.try_emplace(residue, atom.residue_name()).first->second !=
       atom.residue_name());
  const bool is_other_mark = marks_.try_emplace(residue, mark).first->second != mark;
  if (is_other_residue && is_other_mark) return true;
  return marks_.try_emplace(residue + std::string(atom.name()) + "|", mark).first->second != mark;
}

}  // namespace gofr::pdb
