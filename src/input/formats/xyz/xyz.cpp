// An XYZ frame is the atom count, a comment, and a line for each atom: its label, x, y and z.
//
// In extended XYZ the comment holds key=value pairs. Lattice is the three cell vectors, pbc says
// which are periodic, and Properties lists the columns, each as name:kind:width. Other programs
// have forms of their own for the comment, and ADF puts the cell after the atoms, in lines VEC1 to
// VEC3.

#include "gofr/input/formats/atom_table.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/formats/title.hpp"
#include "gofr/input/topology/periodic_table.hpp"

namespace gofr {
namespace {

constexpr std::int64_t max_columns = max_line_length / 2;

struct Comment {
  std::optional<std::string> lattice, origin, pbc, properties;
};

/// Takes a word, or whatever stands in quotes or brackets, from the front of `text`.
std::string_view take_token(std::string_view& text, std::string_view stops) {
  text = trim(text);
  const bool quoted = text.starts_with('"') || text.starts_with('\'');
  const bool bracketed = text.starts_with('[') || text.starts_with('{');
  std::size_t end = std::min(text.find_first_of(stops), text.size());
  if (quoted || bracketed) {
    int depth = 1;
    for (end = 1; end < text.size() && depth > 0; ++end) {
      const char c = text[end];
      if (c == '\\') ++end;
      if (quoted ? c == text.front() : c == ']' || c == '}') --depth;
      if (bracketed && (c == '[' || c == '{')) ++depth;
    }
  }
  const std::string_view token = text.substr(0, end);
  text = trim(text.substr(token.size()));
  return token;
}

std::string without_punctuation(std::string_view token) {
  return std::string(trim(blanked(std::string(token), "\"'[]{},")));
}

Comment parse_comment(std::string_view line) {
  Comment comment;
  while (contains(line, "=")) {
    const std::string key = lowered(without_punctuation(take_token(line, " \t=")));
    if (!line.starts_with('=')) continue;
    line.remove_prefix(1);
    const std::string value = without_punctuation(take_token(line, " \t"));
    if (key == "lattice") comment.lattice = value;
    if (key == "origin") comment.origin = value;
    if (key == "pbc") comment.pbc = lowered(value);
    if (key == "properties") comment.properties = lowered(value);
  }
  return comment;
}

Periodicity parse_pbc(std::string_view text) {
  const std::vector<std::string_view> words = split(text);
  const auto flag = [&](std::size_t axis) {
    const std::string_view word = words.size() == 3 ? words[axis] : text;
    if (word == "t" || word == "true" || word == "1") return true;
    if (word == "f" || word == "false" || word == "0") return false;
    throw Error("pbc is {}, where three of T and F are due", quote(text));
  };
  return {flag(0), flag(1), flag(2)};
}

std::optional<Cell> cell_of(const Comment& comment) {
  // A plain comment may say "lattice=fcc" or "lattice = 4.05".
  const std::size_t count = comment.lattice ? split(*comment.lattice).size() : 0;
  if (!comment.lattice || count <= 1) return std::nullopt;
  if (count != 9) throw Error("Lattice has {} numbers, where 9 are due", count);
  Fields fields(*comment.lattice);
  const Matrix3 vectors{fields.vector(), fields.vector(), fields.vector()};
  if (vectors == Matrix3{}) return std::nullopt;
  return Cell{vectors, comment.pbc ? parse_pbc(*comment.pbc) : fully_periodic};
}

/// A plain comment may use the word for something else.
std::optional<Vec3d> origin_of(const Comment& comment) {
  if (!comment.origin || !comment.lattice || to_reals(*comment.origin).size() != 3)
    return std::nullopt;
  return Fields(*comment.origin).vector();
}

std::vector<Role> roles_of(const Comment& comment) {
  if (!comment.properties) return {Role::label, Role::x, Role::y, Role::z};
  const std::string text = blanked(*comment.properties, ":");
  std::vector<Role> roles;
  for (Fields fields(text); !fields.done();) {
    const std::string_view name = fields.word();
    const std::string_view kind = fields.word();
    const std::int64_t width = fields.integer();
    if (width < 1 || width > max_columns - std::ssize(roles)) {
      throw Error("Properties gives {} the width {}", quote(name), width);
    }
    Role role = Role::other;
    if ((name == "pos" || name == "positions") && width == 3) role = Role::x;
    if ((name == "species" || name == "element") && width == 1) role = Role::label;
    if (name == "z" && kind == "i" && width == 1) role = Role::number;
    if (name == "type" && width == 1) role = Role::type;
    if ((name == "masses" || name == "mass") && width == 1) role = Role::mass;
    if (role != Role::other && std::ranges::count(roles, role) != 0) role = Role::other;
    roles.insert(roles.end(), role == Role::other ? width : 1, role);
    if (role == Role::x) roles.insert(roles.end(), {Role::y, Role::z});
  }
  if (std::ranges::count(roles, Role::x) == 0) {
    throw Error("Properties is {}, which has no pos:R:3", quote(*comment.properties));
  }
  return roles;
}

/// Whether the line is like "O 17 0.1 0.2 0.3", which would pass for an atom at x = 17.
bool looks_indexed(std::string_view line) {
  const std::vector<std::string_view> words = split(line);
  return words.size() >= 5 && to_number<std::int64_t>(words[1]).value_or(0) > 0 &&
         std::all_of(words.begin() + 2, words.begin() + 5, is_decimal);
}

/// Steps over the atoms of a plain frame, and refuses it if all of them look indexed.
void skip_plain_atoms(Lines& lines, std::size_t atoms) {
  for (std::size_t i = 0; i < atoms; ++i) {
    if (!looks_indexed(lines.require())) {
      lines.skip(atoms - i - 1);
      return;
    }
  }
  if (atoms < 2) return;
  throw Error(
      "the second column looks like an index or a type, not like x; name the columns in "
      "the comment line, as in Properties=species:S:1:id:I:1:pos:R:3");
}

/// Reads any lines "VEC1 x y z" that follow the atoms. A slab or a wire has fewer than three, and
/// so no volume.
std::optional<Cell> read_vectors(Lines& lines) {
  std::vector<Vec3d> vectors;
  while (!lines.lacks_newline()) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) break;
    Fields fields(*line);
    if (fields.done() || fields.word() != "VEC" + std::to_string(vectors.size() + 1)) {
      lines.put_back();
      break;
    }
    vectors.push_back(fields.vector());
  }
  if (vectors.size() != 3) return std::nullopt;
  return Cell{{vectors[0], vectors[1], vectors[2]}};
}

struct CountLine {
  std::int64_t atoms;
  std::optional<StatedCell> cell;
};

/// Words or a cell may follow the count. Other numbers there mark another format.
CountLine read_count_line(std::string_view line) {
  const std::string_view word = Fields(line).word();
  const std::string_view rest = trim(trim(line).substr(word.size()));
  const std::optional<std::int64_t> atoms = to_number<std::int64_t>(word);
  const std::optional<StatedCell> cell = atoms ? cell_after_count(rest) : std::nullopt;
  if (!atoms || (!cell && !rest.empty() && to_real(Fields(rest).word()))) {
    throw Error("the number of atoms is due here, not {}", quote(line));
  }
  return {*atoms, cell};
}

struct XyzState {
  double unit = 1;
  std::vector<Caveat> caveats;

  bool operator==(const XyzState&) const = default;
};

class Xyz final : public ForkingSyntax<Xyz, XyzState> {
 public:
  bool scan(Lines& lines, ScannedFrame& frame) override {
    const std::optional<std::string_view> count = lines.next_filled();
    if (!count) return false;
    const CountLine first = read_count_line(*count);
    frame = {{checked_atom_count(first.atoms), std::nullopt}, lines.place()};
    const std::string_view line = lines.require();
    const Comment comment = parse_comment(line);
    frame.info.cell = cell_of(comment);
    frame.info.origin = origin_of(comment);
    read_title(line, first.cell, frame.info);
    if (comment.properties) {
      lines.skip(frame.info.atoms);
    } else {
      skip_plain_atoms(lines, frame.info.atoms);
      if (const std::optional<Cell> cell = read_vectors(lines)) frame.info.cell = cell;
    }
    return true;
  }

  [[nodiscard]] bool may_open_frame(std::string_view line) const override {
    return to_number<std::size_t>(trim(line)).has_value();
  }

  std::uint64_t decode(Lines& lines, std::span<Vec3f> positions) const override {
    const std::string_view line = lines.require();
    const Comment comment = parse_comment(line);
    const double unit = stated_units(line).value_or(StatedUnits{}).positions;
    const AtomTable table{
        .roles = roles_of(comment), .header = comment.properties ? "Properties" : "", .unit = unit};
    return table.decode(lines, positions);
  }

  Topology describe(Lines& lines, std::size_t atoms) const override {
    const AtomTable table{roles_of(parse_comment(lines.require()))};
    Topology topology = table.describe(lines, atoms);
    if (topology.names.empty()) topology.names = topology.elements;
    if (topology.types.empty()) topology.types = topology.names;
    if (topology.elements.empty() && std::ranges::all_of(topology.names, is_exact_symbol)) {
      topology.elements = topology.names;
    }
    return topology;
  }

  [[nodiscard]] bool atoms_may_change() const override { return true; }
  [[nodiscard]] double length_factor() const override { return seen_.unit; }
  [[nodiscard]] std::vector<Caveat> caveats() const override { return seen_.caveats; }

 private:
  void read_title(std::string_view line, const std::optional<StatedCell>& before, FrameInfo& info) {
    read_clock(line, false, info);
    const std::optional<StatedUnits> units = stated_units(line);
    std::optional<StatedCell> stated = info.cell ? std::nullopt : stated_cell(line);
    if (!info.cell && before && !(stated && stated->caveats.empty())) stated = before;
    if (stated) {
      info.cell = stated->cell;
      if (seen_.caveats.empty()) seen_.caveats = stated->caveats;
    }
    if (!units) return;
    seen_.unit = units->positions;
    if (info.origin) info.origin = units->cell * *info.origin;
    if (info.cell) info.cell = scaled(*info.cell, units->cell);
  }
};

bool looks_like_xyz(Lines& lines) {
  CountLine first{};
  while ((first = read_count_line(lines.require_filled())).atoms == 0) lines.require();
  const Comment comment = parse_comment(lines.require());
  // A table of numbers is no XYZ file, though a label may be a type's number.
  bool is_table = false;
  AtomTable{roles_of(comment)}.read_atom(lines.require(), [&](Role, std::string_view label) {
    is_table = to_real(label) && (first.cell || !to_number<std::int64_t>(label));
  });
  return comment.properties || !is_table;
}

}  // namespace

const Format xyz_format{.name = "xyz",
                        .extensions = "extxyz",
                        .looks_like = looks_like_xyz,
                        .syntax = make_syntax<Xyz>};

}  // namespace gofr
