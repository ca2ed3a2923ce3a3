// A PDB file is a series of records in fixed columns, each named by its first six.
//
// ATOM and HETATM are atoms. ENDMDL or END closes a frame, and so does the MODEL or CRYST1 of the
// next. A CRYST1 holds until another comes. CONECT lists bonds, though seldom all.

#include <set>
#include <unordered_map>
#include <utility>

#include "gofr/formats/readers.hpp"
#include "gofr/io/fields.hpp"

namespace gofr {
namespace {

enum class Record : std::uint8_t { atom, cell, model, end, chain_end, bonds, other };

Record record_of(std::string_view line) {
  if (line.starts_with("ATOM ")) return Record::atom;
  // Serial numbers of six digits and more run into the record's name.
  const std::string name = lowered(trim(line).substr(0, 6));
  if (name.starts_with("atom") || name == "hetatm") return Record::atom;
  if (name == "cryst1") return Record::cell;
  if (name.starts_with("model")) return Record::model;
  if (name == "endmdl" || trim(name) == "end") return Record::end;
  if (name.starts_with("ter")) return Record::chain_end;
  return name == "conect" ? Record::bonds : Record::other;
}

Vec3d read_position(std::string_view line) {
  if (is_space(line.front()) || line.substr(0, 54).find('\t') != std::string_view::npos) {
    throw Error("the line is indented or has tabs, but PDB has fixed columns");
  }
  return {real_in_column(line, 30, 8), real_in_column(line, 38, 8), real_in_column(line, 46, 8)};
}

/// Programs that keep to the columns may let numbers touch. The others put spaces between them.
std::optional<Cell> read_cell(std::string_view line) {
  const std::string_view rest = trim(line).substr(6);
  const std::vector<std::string_view> words = split(rest);
  const auto is_real = [](std::string_view word) { return to_real(word).has_value(); };
  Vec3d lengths{};
  Vec3d angles{};
  if (words.size() >= 6 && std::all_of(words.begin(), words.begin() + 6, is_real)) {
    Fields fields(rest);
    lengths = fields.vector();
    angles = fields.vector();
  } else {
    lengths = {real_in_column(line, 6, 9), real_in_column(line, 15, 9),
               real_in_column(line, 24, 9)};
    angles = {real_in_column(line, 33, 7), real_in_column(line, 40, 7),
              real_in_column(line, 47, 7)};
  }
  // What writers store when they have no cell.
  if (lengths == Vec3d{0, 0, 0} || lengths == Vec3d{1, 1, 1}) return std::nullopt;
  return Cell::from_lengths_and_angles(lengths, angles);
}

/// Past 9999, programs wrap around, count in hexadecimal or in hybrid-36, or write stars. Whatever
/// is not decimal is taken to count on from the residue before.
void read_residue(std::string_view line, bool breaks, std::string& last, Topology& topology) {
  const std::string key = fmt::format("{}{}", line.substr(21, 6), column(line, 72, 4));
  const bool is_new = breaks || key != last;
  last = key;
  const bool five_digits = is_digit(line[26]);
  const std::int64_t before = topology.residues.empty() ? 0 : topology.residue_numbers.back();
  const std::int64_t number = to_number<std::int64_t>(column(line, 22, five_digits ? 5 : 4))
                                  .value_or(before + (is_new ? 1 : 0));
  add_residue(topology, column(line, 17, 4), number, is_new);
}

/// Whether every atom that is not alone in its residue has a bond.
bool bonds_cover_residues(const Topology& topology) {
  std::vector<bool> bonded(topology.atoms);
  for (const auto& [i, j] : topology.bonds) bonded[i] = bonded[j] = true;
  for (std::size_t i = 1; i < topology.atoms; ++i) {
    if (topology.residues[i] == topology.residues[i - 1] && !(bonded[i] && bonded[i - 1])) {
      return false;
    }
  }
  return !topology.bonds.empty();
}

class Pdb final : public Syntax {
 public:
  bool scan(Lines& lines, ScannedFrame& frame) override {
    std::size_t& atoms = frame.info.atoms;
    bool begun = false;
    bool in_model = false;
    bool closed = false;
    while (!closed) {
      const Place place = lines.place();
      const std::optional<std::string_view> line = lines.next();
      if (!line) break;
      const Record record = record_of(*line);
      if (record == Record::atom) {
        if (atoms == 0) frame.start = place;
        atoms = checked_atom_count(static_cast<std::int64_t>(atoms) + 1);
        has_alternates_ = has_alternates_ || column(*line, 16, 1) == "B";
      } else if (record == Record::end) {
        lines.accept_as_whole();
        closed = atoms > 0;
      } else if (atoms > 0 &&
                 (record == Record::model || (record == Record::cell && has_cell_record_))) {
        lines.put_back();
        closed = true;
      } else if (record == Record::cell) {
        cell_ = read_cell(*line);
        has_cell_record_ = true;
      } else if (record == Record::bonds) {
        add_bonds(*line);
      }
      in_model = in_model || record == Record::model;
      begun = begun || record == Record::model || record == Record::cell;
    }
    frame.info.cell = cell_;
    if (atoms == 0 && (first_atoms_ == 0 || !(begun || lines.lacks_newline()))) return false;
    if (!closed && atoms < first_atoms_) throw CutShort();
    if (first_atoms_ == 0) {
      first_atoms_ = atoms;
      // No earlier frame tells how many atoms are due.
      may_be_cut_ = in_model && !closed;
    }
    return true;
  }

  std::uint64_t decode(Lines& lines, const FrameInfo& /*info*/,
                       std::span<Vec3f> positions) const override {
    for (std::size_t i = 0; i < positions.size();) {
      const std::string_view line = lines.require();
      if (record_of(line) == Record::atom) positions[i++] = to_position(read_position(line));
    }
    return 0;
  }

  Topology describe(Lines& lines, std::size_t atoms) const override {
    Topology topology{.atoms = atoms};
    Serials serials;
    std::string last_residue;
    bool chain_ended = false;
    while (topology.names.size() < atoms) {
      const std::string_view line = lines.require();
      const Record record = record_of(line);
      chain_ended = chain_ended || record == Record::chain_end;
      if (record != Record::atom) continue;
      read_position(line);
      if (!bonds_.empty()) {
        const auto [entry, fresh] = serials.emplace(column(line, 6, 5), topology.names.size());
        if (!fresh) entry->second = ambiguous;
      }
      topology.names.emplace_back(column(line, 12, 4));
      topology.elements.emplace_back(column(line, 76, 2));
      read_residue(line, std::exchange(chain_ended, false), last_residue, topology);
    }
    resolve_bonds(serials, topology);
    return topology;
  }

  [[nodiscard]] std::optional<std::string> warning() const override {
    std::string text;
    if (may_be_cut_) text = "the file ends inside its first MODEL, so atoms may be missing";
    if (has_alternates_) {
      text += text.empty() ? "" : "; ";
      text += "some atoms have alternate locations, and each location counts as an atom";
    }
    return text.empty() ? std::nullopt : std::optional(text);
  }

 private:
  using Serials = std::unordered_map<std::string, std::int32_t>;

  /// Stands for a serial number that several atoms have, as happens past 99,999.
  static constexpr std::int32_t ambiguous = -1;

  void add_bonds(std::string_view line) {
    const std::string atom(column(line, 6, 5));
    for (std::size_t first = 11; first < 31; first += 5) {
      const std::string other(column(line, first, 5));
      if (!other.empty() && other != atom) bonds_.insert(std::minmax(atom, other));
    }
  }

  void resolve_bonds(const Serials& serials, Topology& topology) const {
    bool all_resolved = true;
    const auto atom = [&](const std::string& serial) {
      const auto found = serials.find(serial);
      return found == serials.end() ? ambiguous : found->second;
    };
    for (const auto& [first, second] : bonds_) {
      const auto [i, j] = std::minmax({atom(first), atom(second)});
      all_resolved = all_resolved && i != ambiguous;
      if (i != ambiguous) topology.bonds.push_back({i, j});
    }
    std::ranges::sort(topology.bonds);
    topology.has_bonds = all_resolved && bonds_cover_residues(topology);
  }

  std::optional<Cell> cell_;
  bool has_cell_record_ = false;
  std::size_t first_atoms_ = 0;
  bool may_be_cut_ = false;
  bool has_alternates_ = false;
  /// Pairs of serial numbers, as they are written.
  std::set<std::pair<std::string, std::string>> bonds_;
};

}  // namespace

bool looks_like_pdb(Lines& lines) {
  if (lines.require_filled().starts_with("HEADER ")) return true;
  lines.put_back();
  for (;;) {
    const std::string_view line = lines.require();
    if (line.starts_with("CRYST1")) return true;
    if (record_of(line) == Record::atom) {
      read_position(line);
      return true;
    }
  }
}

std::unique_ptr<Syntax> pdb_syntax() {
  return std::make_unique<Pdb>();
}

}  // namespace gofr
