// The forms that are known:
//
//   GROMACS   Water t= 100.00000 step= 50000                    in ps
//   CP2K      i = 10, time = 5.000, E = -1.2                    in fs; "Step 10," in a PDB
//   dumpdcd   i = 10, time = 5.000, E = -1.2, a = 9, b = 9, c = 9, alpha = 90, beta = 90, ...
//   extxyz    Lattice="..." Time=5.0                            in fs
//   LAMMPS    Atoms. Timestep: 100 Time: 0.5                    in the run's own unit
//   cpptraj   Conf 1. Box X: 10 0 0 Y: 0 10 0 Z: 0 0 10
//   i-PI      CELL(abcABC): 9 9 9 90 90 90 Step: 4 positions{angstrom} cell{atomic_unit}

#include "gofr/input/formats/title.hpp"

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/trajectory/amendments.hpp"
#include "gofr/input/trajectory/times.hpp"

namespace gofr {
namespace {

/// A line's words in lower case, without the punctuation between them.
class Words : Immovable {
 public:
  explicit Words(std::string_view line)
      : text_(blanked(lowered(line), "=:,;\"'()[]{}")), words_(split(text_)) {}

  [[nodiscard]] bool has(std::string_view key) const { return std::ranges::count(words_, key) > 0; }

  /// The word that comes `distance` after the first `key`. Empty if there is none.
  [[nodiscard]] std::string_view after(std::string_view key, std::ptrdiff_t distance = 1) const {
    const auto found = std::ranges::find(words_, key);
    return words_.end() - found > distance ? found[distance] : std::string_view();
  }

  [[nodiscard]] std::vector<double> numbers_after(std::string_view key) const {
    std::vector<double> numbers;
    auto word = std::ranges::find(words_, key);
    while (word != words_.end() && ++word != words_.end()) {
      const std::optional<double> number = to_real(*word);
      if (!number) break;
      numbers.push_back(*number);
    }
    return numbers;
  }

 private:
  std::string text_;
  std::vector<std::string_view> words_;
};

std::optional<double> time_after(const Words& words, std::string_view key,
                                 std::optional<double> usual_unit) {
  // As in "time (fs) = 5".
  if (const auto unit = time_unit(words.after(key))) {
    const std::optional<double> number = to_real(words.after(key, 2));
    return number ? std::optional(*number * *unit) : std::nullopt;
  }
  const std::optional<double> number = to_real(words.after(key));
  if (!number) return to_time(words.after(key));
  const std::optional<double> stated = time_unit(words.after(key, 2));
  const std::optional<double> unit = stated ? stated : usual_unit;
  return unit ? std::optional(*number * *unit) : std::nullopt;
}

std::optional<double> length_unit(std::string_view word) {
  if (word == "angstrom" || word == "angstroms" || word == "ang") return 1;
  if (word == "atomic_unit" || word == "bohr" || word == "au") return angstroms_per_bohr;
  if (word == "nanometer" || word == "nm") return 10;
  if (word == "picometer" || word == "pm") return 0.01;
  if (word == "meter") return 1e10;
  return std::nullopt;
}

/// The unit in `key{unit}`. For i-PI, an empty one is the bohr.
std::optional<double> unit_in_braces(std::string_view line, const std::string& key) {
  const std::size_t at = line.find(key + '{');
  if (at == std::string_view::npos) return std::nullopt;
  line.remove_prefix(at + key.size() + 1);
  const std::string name = lowered(trim(line.substr(0, line.find('}'))));
  if (name.empty() || name == "automatic") return angstroms_per_bohr;
  if (name == "ase") return 1;
  if (const std::optional<double> unit = length_unit(name)) return unit;
  throw Error("the unit of {} is {}, which is no length that gofr knows", key, quote(name));
}

/// What i-PI says that the file holds: the word before the first braces that are not the cell's.
std::string ipi_quantity(std::string_view line) {
  for (const std::string_view word : split(line)) {
    const std::string_view name = word.substr(0, word.find('{'));
    const auto is_in_name = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
    if (name != word && !name.empty() && lowered(name) != "cell" &&
        std::ranges::all_of(name, is_in_name)) {
      return std::string(name);
    }
  }
  return {};
}

std::optional<StatedUnits> ipi_units(std::string_view line) {
  const std::string quantity = ipi_quantity(line);
  const bool has_positions = quantity == "positions" || quantity.starts_with("x_centroid");
  const bool is_by_ipi = contains(line, "CELL(") || contains(line, "CELL{") ||
                         contains(line, "cell{") || contains(line, "Bead:") ||
                         quantity == "velocities" || quantity.starts_with("forces");
  if (is_by_ipi && !has_positions && !quantity.empty()) {
    throw Error("the file holds i-PI's " + quantity + ", not positions; give its positions' file");
  }
  const std::optional<double> cell = unit_in_braces(line, "cell");
  if (!has_positions && !cell) return std::nullopt;
  const std::optional<double> own = has_positions ? unit_in_braces(line, quantity) : std::nullopt;
  return StatedUnits{own.value_or(angstroms_per_bohr), cell.value_or(angstroms_per_bohr)};
}

StatedCell required_cell(std::vector<double> numbers, std::size_t due) {
  if (numbers.size() < due) {
    throw Error("the cell in the comment has {} numbers, where {} are due", numbers.size(), due);
  }
  numbers.resize(due);
  return {cell_from(std::move(numbers)).value_or(Cell{})};
}

/// Six numbers might also be a box's bounds.
bool may_be_cell(std::span<const double> v) {
  constexpr double sharpest = 20;
  const auto is_angle = [](double x) { return x > sharpest && x < 180 - sharpest; };
  return v.size() == 9 || ((v.size() == 3 || v.size() == 6) && std::min({v[0], v[1], v[2]}) > 0 &&
                           std::ranges::all_of(v.subspan(3), is_angle));
}

std::optional<StatedCell> guessed_cell(const std::vector<double>& numbers, std::string_view line) {
  if (!may_be_cell(numbers)) return std::nullopt;
  return StatedCell{
      cell_from(numbers).value_or(Cell{}),
      {{Caveat::Kind::guessed_cell,
        fmt::format("the cell is taken from {}, which may mean something else", quote(line))}}};
}

std::optional<StatedCell> ipi_cell(const Words& words) {
  const std::string_view form = words.after("cell");
  const std::vector<double> h = words.numbers_after(form);
  if (form == "abcabc") return required_cell(h, 6);
  if (form == "genh") return required_cell(h, 9);
  if (form != "h" || h.size() < 9) return std::nullopt;
  // The vectors are its columns.
  return StatedCell{{{{h[0], h[3], h[6]}, {h[1], h[4], h[7]}, {h[2], h[5], h[8]}}}};
}

/// As "a = 9, b = 9, c = 9", and perhaps the three angles by their names.
std::optional<StatedCell> named_cell(const Words& words, std::string_view line) {
  std::vector<double> numbers;
  for (const std::string_view key : {"a", "b", "c", "alpha", "beta", "gamma"}) {
    const std::optional<double> number = to_real(words.after(key));
    if (!number) break;
    numbers.push_back(*number);
  }
  if (numbers.size() != 6 || !may_be_cell(numbers)) return guessed_cell(numbers, line);
  StatedCell stated = required_cell(numbers, 6);
  if (is_skewed(stated.cell)) stated.caveats.push_back(Caveat::of_orientation("the comment"));
  return stated;
}

}  // namespace

void read_clock(std::string_view line, bool gromacs_writes, FrameInfo& info) {
  const Words words(line);
  const bool of_cp2k = words.has("e") && (words.has("i") || words.has("step"));
  for (const std::string_view key : {"step", "timestep", of_cp2k ? "i" : "step"}) {
    if (const auto step = to_number<std::int64_t>(words.after(key))) info.step = step;
  }
  const bool extended = (words.has("lattice") || words.has("properties")) && !words.has("timestep");
  // T= is a temperature.
  const bool has_t = gromacs_writes && contains(line, "t=");
  std::optional<double> time =
      time_after(words, "time", of_cp2k || extended ? time_unit("fs") : std::nullopt);
  if (has_t && !time) {
    const std::size_t at = line.starts_with("t=") ? 0 : line.rfind(" t=");
    if (at != std::string_view::npos) time = time_after(Words(line.substr(at)), "t", 1);
  }
  if (!time) time = time_after(words, "t", std::nullopt);
  if (time) info.time = time;
}

std::optional<StatedUnits> stated_units(std::string_view line) {
  if (contains(line, "{")) {
    if (const std::optional<StatedUnits> units = ipi_units(line)) return units;
  }
  if (!contains(lowered(line), "unit")) return std::nullopt;
  const Words words(line);
  for (const std::string_view key : {"unit", "units", "length_unit", "length_units"}) {
    // Atomic units may be meant for an energy.
    if (words.after(key) == "au" && !key.starts_with("length")) continue;
    if (const auto unit = length_unit(words.after(key))) return StatedUnits{*unit, *unit};
  }
  return std::nullopt;
}

std::optional<StatedCell> stated_cell(std::string_view line) {
  const Words words(line);
  if (std::optional<StatedCell> stated = ipi_cell(words)) {
    if (!stated_units(line)) {
      stated->caveats.push_back(
          {Caveat::Kind::unknown_unit,
           "the comment has i-PI's cell but no unit of length, and i-PI's own is the bohr"});
    }
    return stated;
  }
  if (words.after("box") == "x") {
    std::vector<double> all;
    for (const std::string_view axis : {"x", "y", "z"}) {
      std::ranges::copy(words.numbers_after(axis), std::back_inserter(all));
    }
    if (words.has("conf") || all.size() == 9) return required_cell(all, 9);
  }
  for (const std::string_view key : {"box", "cell", "abc"}) {
    if (auto guessed = guessed_cell(words.numbers_after(key), line)) return guessed;
  }
  if (std::optional<StatedCell> named = named_cell(words, line)) return named;
  // PLUMED writes three or nine numbers alone. A step among them would have no point.
  const std::vector<double> numbers = to_reals(line);
  if (std::ranges::count(line, '.') != std::ssize(numbers)) return std::nullopt;
  std::optional<StatedCell> guessed = guessed_cell(numbers, line);
  if (guessed && numbers.size() != 6) {
    guessed->caveats.insert(
        guessed->caveats.begin(),
        {Caveat::Kind::unknown_unit,
         "the comment is a cell with no unit of length, as PLUMED writes it, and PLUMED's own is "
         "the nm"});
  }
  return guessed;
}

std::optional<StatedCell> cell_after_count(std::string_view rest) {
  if (rest.empty()) return std::nullopt;
  const std::vector<double> numbers = to_reals(rest);
  return numbers.empty() ? stated_cell(rest) : guessed_cell(numbers, rest);
}

std::optional<Cell> cell_from(std::vector<double> v) {
  if (v.size() == 9) return Cell{{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}}};
  if (v.size() == 3) v.resize(6, 90);
  if (v.size() != 6) return std::nullopt;
  return Cell::from_lengths_and_angles({v[0], v[1], v[2]}, {v[3], v[4], v[5]});
}

}  // namespace gofr
