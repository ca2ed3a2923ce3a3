// A GRO frame is a title, the atom count, a line for each atom, and the box, in nanometres.
//
// An atom's line has four fields of 5 columns: residue number and name, atom name and number. The
// coordinates that follow have one width, which is the distance between their decimal points.

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/gromacs/gromacs_cell.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/formats/title.hpp"
#include "gofr/input/topology/residues.hpp"

namespace gofr {
namespace {

constexpr std::size_t label_width = 5;
constexpr std::size_t first_coordinate = 4 * label_width;

/// Reads the title and the count. A title may be blank, and so may the lines between frames.
std::optional<std::size_t> read_count(Lines& lines, FrameInfo& info) {
  const std::uint64_t before = lines.place().lines;
  const std::optional<std::string_view> first = lines.next_filled();
  if (!first) return std::nullopt;
  const bool untitled = lines.place().lines > before + 1 && to_number<std::int64_t>(trim(*first));
  read_clock(*first, true, info);
  const std::string_view count = untitled ? *first : lines.require();
  if (!to_number<std::int64_t>(trim(count))) {
    throw Error("the number of atoms is due here, not {}", quote(count));
  }
  return checked_atom_count(parse_integer(trim(count)));
}

std::size_t coordinate_width(std::string_view line) {
  const std::size_t first = line.find('.', first_coordinate);
  const std::size_t second = line.find('.', std::min(first, line.size()) + 1);
  if (second == std::string_view::npos || line.find('\t') < second) {
    throw Error(
        "{} is no atom: GRO has fixed columns, without tabs, and x, y and z from column 21 on",
        quote(line));
  }
  return second - first;
}

/// GROMACS wraps its numbers at 100,000. Other programs let them push the rest to the right.
struct Excess {
  /// The columns that the residue's number has too many, and that both numbers have.
  std::size_t residue = 0;
  std::size_t both = 0;
};

Excess excess_of(std::string_view line) {
  constexpr std::size_t usual_point = first_coordinate + 4;
  constexpr std::size_t most = 6;
  if (line.size() <= usual_point || line[usual_point] == '.') return {};
  const std::size_t both = line.find('.', first_coordinate) - usual_point;
  if (both > most) return {};
  const std::size_t digits = std::max(line.find_first_not_of("0123456789"), label_width);
  const std::size_t residue = std::min(digits - label_width, both);
  const std::string_view number =
      line.substr(3 * label_width + residue, label_width + both - residue);
  if (residue < both && !std::ranges::all_of(number, is_digit)) return {};
  return {residue, both};
}

Vec3d read_position(std::string_view line, std::size_t width) {
  const std::size_t first = first_coordinate + excess_of(line).both;
  return {real_in_column(line, first, width), real_in_column(line, first + width, width),
          real_in_column(line, first + 2 * width, width)};
}

/// The diagonal, and then perhaps the other six. Numbers may touch, and then all have the decimals
/// of the last.
std::vector<double> read_box(std::string_view line) {
  const std::vector<std::string_view> words = split(line);
  std::vector<double> values;
  const auto touches = [](std::string_view word) { return std::ranges::count(word, '.') > 1; };
  if (std::ranges::any_of(words, touches)) {
    const std::size_t tail = trim(line.substr(line.rfind('.'))).size();
    for (std::size_t at = 0, point = 0; (point = line.find('.', at)) != std::string_view::npos;
         at = point + tail) {
      values.push_back(real_in_column(line, at, point + tail - at));
    }
  } else if (words.size() == 3 || words.size() == 9) {
    std::ranges::transform(words, std::back_inserter(values), parse_real);
  }
  if (values.size() != 3 && values.size() != 9) {
    throw Error("the box is due here, as 3 or 9 numbers, not {}", quote(line));
  }
  return values;
}

struct GroState {
  std::size_t box_numbers = 0;
  std::optional<std::size_t> first_atoms;
  bool sizes_differ = false;

  bool operator==(const GroState&) const = default;
};

class Gro final : public ForkingSyntax<Gro, GroState> {
 public:
  bool scan(Lines& lines, ScannedFrame& frame) override {
    const std::optional<std::size_t> atoms = read_count(lines, frame.info);
    if (!atoms) return false;
    frame.info.atoms = *atoms;
    frame.start = lines.place();
    lines.skip(*atoms);
    std::vector<double> v = read_box(lines.require_filled());
    // A triclinic box that was cut after its diagonal would pass for a whole one.
    if (lines.lacks_newline() && v.size() < seen_.box_numbers) throw CutShort();
    seen_.box_numbers = v.size();
    v.resize(9);
    frame.info.cell = gromacs_cell({{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}});
    if (!seen_.first_atoms) seen_.first_atoms = atoms;
    seen_.sizes_differ = seen_.sizes_differ || atoms != seen_.first_atoms;
    return true;
  }

  [[nodiscard]] bool may_open_frame(std::string_view line) const override {
    return contains(line, "t=");
  }

  std::uint64_t decode(Lines& lines, std::span<Vec3f> positions) const override {
    std::size_t width = 0;
    std::uint64_t hash = 0;
    for (Vec3f& position : positions) {
      const std::string_view line = lines.require();
      if (width == 0) width = coordinate_width(line);
      position = to_position(angstroms_per_nm * read_position(line, width));
      if (seen_.sizes_differ) hash = label_hash(hash + 1, line.substr(0, 3 * label_width));
    }
    return hash;
  }

  Topology describe(Lines& lines, std::size_t atoms) const override {
    Topology topology{.atoms = atoms};
    for (std::size_t i = 0; i < atoms; ++i) {
      const std::string_view line = lines.require();
      const std::size_t end = label_width + excess_of(line).residue;
      // Fortran writes stars for a number that does not fit.
      const std::string_view number = column(line, 0, end);
      const bool lacks_number = number.find_first_not_of('*') == std::string_view::npos;
      add_residue(topology, column(line, end, label_width),
                  lacks_number ? 0 : parse_integer(number));
      topology.names.emplace_back(column(line, end + label_width, label_width));
    }
    split_namesakes(topology);
    return topology;
  }

  [[nodiscard]] bool atoms_may_change() const override { return seen_.sizes_differ; }
  [[nodiscard]] double length_factor() const override { return angstroms_per_nm; }
};

bool looks_like_gro(Lines& lines) {
  FrameInfo first;
  read_count(lines, first);
  const std::string_view line = lines.require();
  read_position(line, coordinate_width(line));
  return to_number<std::int64_t>(column(line, 0, label_width)) &&
         to_number<std::int64_t>(column(line, 15, label_width));
}

}  // namespace

const Format gro_format{.name = "gro", .looks_like = looks_like_gro, .syntax = make_syntax<Gro>};

}  // namespace gofr
