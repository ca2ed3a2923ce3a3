// A LAMMPS data file is a title, lines such as "300 atoms", and sections, each under its name.
//
// The columns of Atoms depend on the atom style, which a comment may give: "Atoms # full". Names
// are the type labels, or else the comments that many tools put in Masses: "1 15.999 # OW".

#include <map>
#include <utility>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/id_order.hpp"
#include "gofr/input/formats/readers.hpp"

namespace gofr {
namespace {

struct Row {
  std::vector<std::string_view> words;
  std::vector<std::string_view> comment;
};

/// The next line that is more than a comment.
std::optional<Row> next_row(Lines& lines) {
  while (const auto line = lines.next()) {
    const std::size_t hash = std::min(line->find('#'), line->size());
    Row row{split(line->substr(0, hash)), split(line->substr(std::min(hash + 1, line->size())))};
    if (!row.words.empty()) return row;
  }
  return std::nullopt;
}

bool is_heading(const Row& row) {
  return is_letter(row.words[0][0]) && !to_real(row.words.back());
}

/// The row's words from `first` on, as keywords.
std::string phrase(const Row& row, std::size_t first) {
  if (first >= row.words.size()) return {};
  return keywords({row.words[first].begin(), row.words.back().end()});
}

/// What stands between an atom's id and its type: nothing, a molecule id, or that and two indices
/// into a template. A hybrid style has any molecule id in a column that the file does not tell.
enum class Style : std::uint8_t { without_molecules, with_molecules, with_template, hybrid };

std::optional<Style> named_style(std::string name) {
  // An accelerated style has the columns of the plain one.
  for (const char* suffix : {"/kk", "/gpu", "/omp", "/opt", "/intel"}) {
    name.resize(std::min(name.find(suffix), name.size()));
  }
  name.resize(name.find_last_not_of(",;:.") + 1);
  if (name == "template") return Style::with_template;
  if (name == "hybrid") return Style::hybrid;
  if (is_among(name, "angle bond full molecular amoeba bpm/sphere line tri"))
    return Style::with_molecules;
  if (is_among(
          name,
          "apip atomic body charge dielectric dipole dpd edpd electron ellipsoid mdpd meso peri "
          "rheo rheo/thermal smd sph sphere spin tdpd wavepacket")) {
    return Style::without_molecules;
  }
  return std::nullopt;
}

class DataReader {
 public:
  explicit DataReader(Lines& lines) : lines_(lines) {}

  Topology read() {
    lines_.require();
    bool in_header = true;
    while (const std::optional<Row> row = next_row(lines_)) {
      in_header = in_header && !is_heading(*row);
      if (in_header) {
        read_count(*row);
      } else if (is_heading(*row)) {
        read_section(*row);
      }
    }
    if (ids_.empty()) throw Error("the file ends without an Atoms section");
    if (std::cmp_not_equal(bonds_.size(), bond_count_)) {
      throw Error("the file ends without its {} bonds", bond_count_);
    }
    return assemble();
  }

 private:
  void read_count(const Row& row) {
    const std::string name = phrase(row, 1);
    if (name == "atoms") atom_count_ = checked_atom_count(parse_integer(row.words[0]));
    if (name == "bonds") bond_count_ = parse_integer(row.words[0]);
    if (name == "atom types") type_count_ = parse_integer(row.words[0]);
    if (name == "bond types") has_bond_types_ = parse_integer(row.words[0]) > 0;
  }

  /// The rows of other sections are passed over by `read`.
  void read_section(const Row& heading) {
    const std::string name = phrase(heading, 0);
    if (name == "atoms") read_atoms(heading.comment.empty() ? "" : lowered(heading.comment[0]));
    for (std::int64_t k = 0; name == "bonds" && k < bond_count_; ++k) {
      const Row row = require_row(4);
      bonds_.push_back({parse_integer(row.words[2]), parse_integer(row.words[3])});
    }
    for (std::int64_t k = 0; name == "atom type labels" && k < type_count_; ++k) {
      const Row row = require_row(2);
      const std::int64_t type = parse_integer(row.words[0]);
      names_[type] = row.words[1];
      labelled_types_[std::string(row.words[1])] = type;
    }
    for (std::int64_t k = 0; name == "masses" && k < type_count_; ++k) {
      const Row row = require_row(2);
      const std::int64_t type = type_of(row.words[0]);
      masses_[type] = parse_real(row.words[1]);
      if (!row.comment.empty()) names_.try_emplace(type, row.comment[0]);
    }
  }

  Row require_row(std::size_t fields) {
    std::optional<Row> row = next_row(lines_);
    if (!row) throw CutShort();
    if (row->words.size() < fields) {
      throw Error("the header counts another row here, with {} fields or more", fields);
    }
    return std::move(*row);
  }

  [[nodiscard]] std::int64_t type_of(std::string_view word) const {
    const auto found = labelled_types_.find(word);
    return found != labelled_types_.end() ? found->second : parse_integer(word);
  }

  void read_atoms(const std::string& style_name) {
    if (!ids_.empty()) throw Error("this is a second Atoms section");
    std::optional<Style> style = named_style(style_name);
    // A template's bonds are in another file, and a hybrid's atoms are not known to be single.
    has_bonds_ = bond_count_ > 0 || (style != Style::with_template && style != Style::hybrid);
    for (std::size_t i = 0; i < atom_count_; ++i) {
      const Row row = require_row(5);
      if (!style) style = guessed_style(row);
      // Its 14 columns in the manual lack the molecule id that files have.
      if (style_name == "dielectric" && row.words.size() % 3 == 0) style = Style::with_molecules;
      ids_.push_back(parse_integer(row.words[0]));
      const std::size_t type_column =
          1 + (style == Style::with_molecules ? 1 : 0) + (style == Style::with_template ? 3 : 0);
      molecules_.push_back(type_column > 1 ? parse_integer(row.words[1]) : 0);
      types_.push_back(type_of(row.words[type_column]));
      if (types_.back() < 1 || types_.back() > type_count_) {
        throw Error(
            "the type is {}, but the header counts {}; if the atom style is at fault, name it as "
            "in 'Atoms # full'",
            types_.back(), type_count_);
      }
    }
  }

  /// Tells atomic, charge, molecular and full apart, each with or without image flags.
  [[nodiscard]] Style guessed_style(const Row& row) const {
    const bool has_flags = row.words.size() >= 8 && to_number<std::int64_t>(row.words.back());
    const std::size_t width = row.words.size() - (has_flags ? 3 : 0);
    const bool third_is_type = to_number<std::int64_t>(row.words[2]).value_or(0) > 0 ||
                               labelled_types_.contains(row.words[2]);
    if (width == 5 || (width == 6 && !third_is_type)) return Style::without_molecules;
    if (third_is_type && (width == 7 || (width == 6 && has_bond_types_)))
      return Style::with_molecules;
    throw Error("the columns do not tell the atom style; name it as in 'Atoms # full'");
  }

  Topology assemble() {
    const std::vector<std::uint32_t> order = order_of_ids(ids_);
    for (auto* column : {&ids_, &types_, &molecules_}) reorder(*column, order);
    Topology topology{.atoms = ids_.size(), .has_bonds = has_bonds_};
    for (const std::int64_t type : types_) {
      topology.types.push_back(std::to_string(type));
      const auto name = names_.find(type);
      if (!names_.empty()) {
        topology.names.push_back(name != names_.end() ? name->second : topology.types.back());
      }
      if (masses_.empty()) continue;
      if (!masses_.contains(type)) throw Error("Masses lacks type {}", type);
      topology.masses.push_back(masses_[type]);
    }
    const auto atom = [&](std::int64_t id) {
      const auto found = std::ranges::lower_bound(ids_, id);
      if (found == ids_.end() || *found != id) {
        throw Error("a bond above names atom {}, which Atoms lacks", id);
      }
      return static_cast<std::int32_t>(found - ids_.begin());
    };
    for (const auto& [i, j] : bonds_) topology.bonds.push_back({atom(i), atom(j)});
    set_molecule_ids(topology, std::move(molecules_));
    if (ids_.back() != 0) topology.ids = std::move(ids_);
    return topology;
  }

  Lines& lines_;
  std::size_t atom_count_ = 0;
  std::int64_t bond_count_ = 0;
  std::int64_t type_count_ = 0;
  bool has_bond_types_ = false;
  bool has_bonds_ = true;
  std::map<std::int64_t, std::string> names_;
  std::map<std::int64_t, double> masses_;
  std::map<std::string, std::int64_t, std::less<>> labelled_types_;
  std::vector<std::int64_t> ids_, types_, molecules_;
  std::vector<std::array<std::int64_t, 2>> bonds_;
};

bool looks_like_lammps_data(Lines& lines) {
  lines.require();
  for (auto row = next_row(lines); row && !is_heading(*row); row = next_row(lines)) {
    if (phrase(*row, 1) == "atoms") return to_number<std::int64_t>(row->words[0]).has_value();
  }
  return false;
}

}  // namespace

const Format lammps_data_format{.name = "lammps-data",
                                .extensions = "data lmp",
                                .looks_like = looks_like_lammps_data,
                                .read = [](Lines& lines) { return DataReader(lines).read(); }};

}  // namespace gofr
