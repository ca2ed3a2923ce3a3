// A GRO frame is a title, the atom count, a line for each atom, and the box, in nanometres.
//
// An atom's line has four fields of 5 columns: residue number and name, atom name and number. The
// coordinates that follow have one width, which is the distance between their decimal points.

#include "gofr/formats/gromacs_cell.hpp"
#include "gofr/formats/readers.hpp"
#include "gofr/io/fields.hpp"

namespace gofr {
namespace {

constexpr std::size_t label_width = 5;
constexpr std::size_t first_coordinate = 4 * label_width;

/// Reads the title and the count. A title may be blank, and so may the lines between frames.
std::optional<std::size_t> read_count(Lines& lines) {
  const std::uint64_t before = lines.place().lines;
  const std::optional<std::string_view> first = lines.next_filled();
  if (!first) return std::nullopt;
  const bool untitled = lines.place().lines > before + 1 && to_number<std::int64_t>(trim(*first));
  const std::string_view count = untitled ? *first : lines.require();
  if (!to_number<std::int64_t>(trim(count))) {
    throw Error(fmt::format("the number of atoms is due here, not {}", quote(count)));
  }
  return checked_atom_count(parse_integer(trim(count)));
}

std::size_t coordinate_width(std::string_view line) {
  const std::size_t first = line.find('.', first_coordinate);
  const std::size_t second = line.find('.', std::min(first, line.size()) + 1);
  if (second == std::string_view::npos || line.find('\t') < second) {
    throw Error(fmt::format(
        "{} is no atom: GRO has fixed columns, without tabs, and x, y and z from column 21 on",
        quote(line)));
  }
  return second - first;
}

Vec3d read_position(std::string_view line, std::size_t width) {
  return {real_in_column(line, first_coordinate, width),
          real_in_column(line, first_coordinate + width, width),
          real_in_column(line, first_coordinate + 2 * width, width)};
}

/// The diagonal, and then perhaps the other six. Numbers of 10 columns may touch.
std::vector<double> read_box(std::string_view line) {
  constexpr std::size_t width = 10;
  const std::vector<std::string_view> words = split(line);
  std::vector<double> values;
  const auto touches = [](std::string_view word) { return std::ranges::count(word, '.') > 1; };
  if (std::ranges::any_of(words, touches)) {
    for (std::size_t at = 0; !column(line, at, width).empty(); at += width) {
      values.push_back(real_in_column(line, at, width));
    }
  } else if (words.size() == 3 || words.size() == 9) {
    std::ranges::transform(words, std::back_inserter(values), parse_real);
  }
  if (values.size() != 3 && values.size() != 9) {
    throw Error(fmt::format("the box is due here, as 3 or 9 numbers, not {}", quote(line)));
  }
  return values;
}

class Gro final : public Syntax {
 public:
  bool scan(Lines& lines, ScannedFrame& frame) override {
    const std::optional<std::size_t> atoms = read_count(lines);
    if (!atoms) return false;
    frame = {{*atoms, std::nullopt}, lines.place()};
    lines.skip(*atoms);
    std::vector<double> v = read_box(lines.require_filled());
    // A triclinic box that was cut after its diagonal would pass for a whole one.
    if (lines.lacks_newline() && v.size() < box_numbers_) throw CutShort();
    box_numbers_ = v.size();
    v.resize(9);
    frame.info.cell = gromacs_cell({{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}});
    return true;
  }

  std::uint64_t decode(Lines& lines, const FrameInfo& /*info*/,
                       std::span<Vec3f> positions) const override {
    std::size_t width = 0;
    for (Vec3f& position : positions) {
      const std::string_view line = lines.require();
      if (width == 0) width = coordinate_width(line);
      position = to_position(angstroms_per_nm * read_position(line, width));
    }
    return 0;
  }

  Topology describe(Lines& lines, std::size_t atoms) const override {
    Topology topology{.atoms = atoms};
    for (std::size_t i = 0; i < atoms; ++i) {
      const std::string_view line = lines.require();
      add_residue(topology, column(line, label_width, label_width),
                  parse_integer(column(line, 0, label_width)));
      topology.names.emplace_back(column(line, 2 * label_width, label_width));
    }
    return topology;
  }

 private:
  std::size_t box_numbers_ = 0;
};

}  // namespace

bool looks_like_gro(Lines& lines) {
  read_count(lines);
  const std::string_view line = lines.require();
  read_position(line, coordinate_width(line));
  return to_number<std::int64_t>(column(line, 0, label_width)) &&
         to_number<std::int64_t>(column(line, 15, label_width));
}

std::unique_ptr<Syntax> gro_syntax() {
  return std::make_unique<Gro>();
}

}  // namespace gofr
