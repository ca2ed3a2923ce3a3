// A frame of a LAMMPS dump is a series of items, each a line "ITEM: NAME" and its values:
//
//   UNITS, TIME, TIMESTEP, NUMBER OF ATOMS   one line each
//   BOX BOUNDS [style] [boundaries]          three lines
//   ATOMS column...                          a line for each atom
//
// With the style "xy xz yz", a line has the bounds of the box *around* the tilted cell, and a tilt.
// With "abc origin", it has a cell vector and a coordinate of the origin.

#include <functional>

#include "gofr/core/plane.hpp"
#include "gofr/input/formats/atom_table.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/topology/elements.hpp"

namespace gofr {
namespace {

/// The keywords after "ITEM:" on the next line. Throws Error if it is no item.
std::string read_item(Lines& lines) {
  constexpr std::string_view prefix = "item:";
  const std::string_view line = lines.require_filled();
  const std::string words = keywords(line);
  if (!words.starts_with(prefix)) {
    throw Error("a line that starts with ITEM: is due here, not {}", quote(line));
  }
  return std::string(trim(std::string_view(words).substr(prefix.size())));
}

struct Box {
  Cell cell;
  Vec3d origin;
};

Periodicity periodicity_of(std::span<const std::string_view> flags) {
  if (flags.empty()) return fully_periodic;  // Old dumps do not say.
  const auto is_flag = [](std::string_view flag) {
    return flag.size() == 2 && flag.find_first_not_of("pfsm") == std::string_view::npos;
  };
  if (flags.size() != 3 || !std::ranges::all_of(flags, is_flag)) {
    throw Error("BOX BOUNDS should end in three boundaries, such as pp pp ff");
  }
  return {flags[0] == "pp", flags[1] == "pp", flags[2] == "pp"};
}

Box read_box(Lines& lines) {
  const std::string item = read_item(lines);
  const bool general = item.starts_with("box bounds abc origin");
  const bool tilted = item.starts_with("box bounds xy xz yz");
  const std::size_t width = 2 + (tilted ? 1 : 0) + (general ? 2 : 0);
  const std::vector<std::string_view> words = split(item);
  const std::size_t style_words = (tilted ? 3 : 0) + (general ? 2 : 0);
  const Periodicity periodic = periodicity_of(std::span(words).subspan(2 + style_words));

  std::array<std::array<double, 4>, 3> rows{};
  for (auto& row : rows) {
    Fields fields(lines.require_filled());
    for (std::size_t k = 0; k < width; ++k) row[k] = fields.real();
    if (!fields.done()) throw Error("a line of this box has {} numbers, no more", width);
  }
  const auto& [x, y, z] = rows;
  if (general) {
    return {{{{x[0], x[1], x[2]}, {y[0], y[1], y[2]}, {z[0], z[1], z[2]}}, periodic},
            {x[3], y[3], z[3]}};
  }
  const double xy = x[2];
  const double xz = y[2];
  const double yz = z[2];
  const Vec3d low{x[0] - std::min({0.0, xy, xz, xy + xz}), y[0] - std::min(0.0, yz), z[0]};
  const Vec3d high{x[1] - std::max({0.0, xy, xz, xy + xz}), y[1] - std::max(0.0, yz), z[1]};
  const Vec3d side = high - low;
  if (std::min({side.x, side.y, side.z}) < 0) throw Error("the box ends before it begins");
  return {{{{side.x, 0, 0}, {xy, side.y, 0}, {xz, yz, side.z}}, periodic}, low};
}

/// Reads ITEM: ATOMS. Image flags are not needed, since they do not change a nearest image.
AtomTable read_columns(Lines& lines, const Box& box) {
  const std::string item = read_item(lines);
  if (!item.starts_with("atoms")) throw Error("ITEM: ATOMS is due after the box");
  const Cell& cell = box.cell;
  std::vector<std::string_view> names = split(item);
  names.erase(names.begin());
  AtomTable columns{std::vector(names.size(), Role::other), "ITEM: ATOMS"};
  const auto find = [&](std::string_view name) { return std::ranges::find(names, name); };
  const auto assign = [&](std::string_view name, Role role) {
    if (find(name) != names.end()) columns.roles[find(name) - names.begin()] = role;
  };
  assign("id", Role::id);
  assign("type", Role::type);
  assign("typelabel", Role::label);
  assign("element", Role::element);
  assign("mol", Role::molecule);
  assign("mass", Role::mass);

  // Wrapped coordinates come first, as they lose least in float32. Unwrapping a tilted cell moves
  // several Cartesian coordinates at once, so there the two kinds cannot be mixed.
  const Vec3d sides = cell.lengths();
  const bool orthogonal = cell.vectors == Cell::orthorhombic(sides.x, sides.y, sides.z).vectors;
  constexpr std::array<std::array<std::string_view, 2>, 6> choices{
      {{"", ""}, {"s", "s"}, {"u", "u"}, {"su", "su"}, {"s", "su"}, {"", "u"}}};
  for (const auto& [suffix, second_suffix] : choices) {
    const bool scaled = suffix.starts_with('s');
    if (suffix != second_suffix && !scaled && !orthogonal) continue;
    std::array<std::string, 3> chosen{"x", "y", "z"};
    for (std::string& name : chosen) {
      name += find(name + std::string(suffix)) != names.end() ? suffix : second_suffix;
    }
    const auto has = [&](const std::string& name) { return find(name) != names.end(); };
    // A run in two dimensions need not dump z, which is then 0.
    const bool is_flat =
        plane_of(cell) == Plane::xy && !has("z") && !has("zs") && !has("zu") && !has("zsu");
    if (has(chosen[0]) && has(chosen[1]) && (has(chosen[2]) || is_flat)) {
      assign(chosen[0], Role::x);
      assign(chosen[1], Role::y);
      assign(chosen[2], Role::z);
      if (scaled) columns.vectors = cell.vectors;
      columns.origin = box.origin;
      return columns;
    }
  }
  throw Error(
      "the columns are {}, with no positions; dump x y z, xs ys zs, xu yu zu or xsu ysu zsu",
      quote(item.substr(std::string_view("atoms").size())));
}

/// Without 'dump_modify element', LAMMPS calls every type C. Only masses can show that several
/// types really are.
void drop_default_elements(Topology& topology) {
  const auto is_carbon = [](const std::string& element) { return element == "C"; };
  const bool are_carbon =
      topology.masses.empty()
          ? std::ranges::adjacent_find(topology.types, std::not_equal_to()) == topology.types.end()
          : std::ranges::all_of(topology.masses, may_be_carbon);
  if (!are_carbon && std::ranges::all_of(topology.elements, is_carbon)) topology.elements.clear();
}

struct UnitStyle {
  std::string_view name;
  std::string_view length = "LAMMPS units";
  /// The ps in its unit of time, if that is known.
  std::optional<double> time;

  bool operator==(const UnitStyle&) const = default;
};

UnitStyle unit_style(std::string_view name) {
  constexpr auto styles = std::to_array<UnitStyle>({{"real", "Å", 1e-3},
                                                    {"metal", "Å", 1},
                                                    {"lj", "σ"},
                                                    {"si", "m", 1e12},
                                                    {"cgs", "cm", 1e12},
                                                    {"electron", "bohr", 1e-3},
                                                    {"micro", "µm", 1e6},
                                                    {"nano", "nm", 1e3}});
  const auto* found = std::ranges::find(styles, name, &UnitStyle::name);
  return found == styles.end() ? UnitStyle{} : *found;
}

/// With 'atom_modify id no', LAMMPS gives every atom the id 0.
bool has_id_zero(std::string_view line, std::span<const Role> roles) {
  const std::vector<std::string_view> words = split(line);
  const std::size_t id = std::ranges::find(roles, Role::id) - roles.begin();
  return id < words.size() && words[id] == "0";
}

struct DumpState {
  UnitStyle units;
  /// The item that the last frame opened with.
  std::string opening;
  bool lacks_ids = false;

  bool operator==(const DumpState&) const = default;
};

class LammpsDump final : public ForkingSyntax<LammpsDump, DumpState> {
 public:
  bool scan(Lines& lines, ScannedFrame& frame) override {
    const std::optional<std::string_view> first = lines.next_filled();
    if (!first) return false;
    const bool is_first = seen_.opening.empty();
    seen_.opening = *first;
    lines.put_back();
    read_to_box(lines, frame.info);
    frame.start = lines.place();
    const Box box = read_box(lines);
    const AtomTable columns = read_columns(lines, box);
    frame.info.cell = box.cell;
    frame.info.origin = box.origin;
    // One atom may have the id 0 like any other, but two may not.
    const std::size_t tested = is_first && frame.info.atoms > 1 ? 2 : 0;
    std::size_t zeros = 0;
    for (std::size_t i = 0; i < tested; ++i)
      zeros += has_id_zero(lines.require(), columns.roles) ? 1 : 0;
    seen_.lacks_ids = seen_.lacks_ids || zeros == 2 || !columns.has(Role::id);
    lines.skip(frame.info.atoms - tested);
    return true;
  }

  [[nodiscard]] bool may_open_frame(std::string_view line) const override {
    return line == seen_.opening;
  }

  std::uint64_t decode(Lines& lines, std::span<Vec3f> positions) const override {
    return read_columns(lines, read_box(lines)).decode(lines, positions);
  }

  Topology describe(Lines& lines, std::size_t atoms) const override {
    Topology topology = read_columns(lines, read_box(lines)).describe(lines, atoms);
    drop_default_elements(topology);
    if (topology.names.empty()) topology.names = topology.elements;
    if (topology.types.empty()) topology.types = topology.names;
    return topology;
  }

  [[nodiscard]] bool atoms_may_change() const override { return true; }
  [[nodiscard]] std::string length_unit() const override { return std::string(seen_.units.length); }

  [[nodiscard]] std::optional<std::string> order_caveat() const override {
    if (!seen_.lacks_ids) return std::nullopt;
    return "the dump has no id column, or only ids of 0, and LAMMPS reorders atoms as it runs, "
           "unless the dump was written with 'dump_modify sort id'";
  }

 private:
  /// Reads the items before BOX BOUNDS.
  void read_to_box(Lines& lines, FrameInfo& info) {
    std::optional<double> time;
    std::optional<std::size_t> atoms;
    for (std::string item; !(item = read_item(lines)).starts_with("box bounds");) {
      if (item == "number of atoms" && !atoms) {
        atoms = checked_atom_count(parse_integer(trim(lines.require_filled())));
      } else if (item == "units") {
        seen_.units = unit_style(keywords(lines.require_filled()));
      } else if (item == "timestep") {
        info.step = to_number<std::int64_t>(trim(lines.require_filled()));
      } else if (item == "time") {
        time = to_real(trim(lines.require_filled()));
      } else {
        throw Error("the item {} has no place here in a dump of style atom or custom", quote(item));
      }
    }
    if (!atoms) throw Error("ITEM: NUMBER OF ATOMS is due before the box");
    lines.put_back();
    info.atoms = *atoms;
    if (time && seen_.units.time) info.time = *time * *seen_.units.time;
  }
};

bool looks_like_lammps_dump(Lines& lines) {
  return !read_item(lines).empty();
}

}  // namespace

const Format lammps_dump_format{.name = "lammps-dump",
                                .extensions = "dump lammpstrj lammpsdump",
                                .looks_like = looks_like_lammps_dump,
                                .syntax = make_syntax<LammpsDump>};

}  // namespace gofr
