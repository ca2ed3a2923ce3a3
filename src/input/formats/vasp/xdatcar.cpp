// VASP's XDATCAR has a header: a title, a scale, three cell vectors, the elements and their counts.
// Each frame is a line "Direct configuration=" and fractional coordinates. If the cell may change,
// the header comes again before each frame. A negative scale is the cell's volume. Some versions
// write the first header twice, and long lines of elements and of counts wrap.
//
// A POSCAR or CONTCAR has "Direct" or "Cartesian", of which VASP reads only the first letter. Its
// lines may end in comments, and its positions may be followed by velocities.

#include <map>

#include "gofr/core/lists.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/topology/periodic_table.hpp"

namespace gofr {
namespace {

struct VaspHeader {
  Cell cell;
  /// For each Cartesian axis.
  Vec3d scale{};
  /// VASP 4 does not name the elements.
  std::vector<std::string> symbols;
  std::vector<std::size_t> counts;
  std::size_t atoms = 0;
};

std::string_view without_comment(std::string_view line) {
  return line.substr(0, line.find_first_of("!#"));
}

/// The words of the next line that has any besides a comment.
std::vector<std::string_view> read_words(Lines& lines) {
  std::vector<std::string_view> words;
  while (words.empty()) words = split(without_comment(lines.require()));
  return words;
}

Vec3d read_vector(std::string_view line) {
  Fields fields(line);
  const Vec3d vector = fields.vector();
  if (!fields.done() && to_real(fields.word())) throw Error("the line has more than three numbers");
  return vector;
}

/// The scale is one number, or one for each Cartesian axis.
VaspHeader read_cell(Lines& lines) {
  const std::vector<std::string_view> words = read_words(lines);
  const double first = parse_real(words[0]);
  Vec3d scale = words.size() >= 3 && to_real(words[1])
                    ? read_vector({words.front().begin(), words.back().end()})
                    : Vec3d{first, first, first};
  const auto row = [&] { return read_vector(without_comment(lines.require_filled())); };
  const Cell unscaled{{row(), row(), row()}};
  if (first < 0) scale = std::cbrt(-first / unscaled.volume()) * Vec3d{1, 1, 1};
  const auto scaled = [&](Vec3d v) { return Vec3d{scale.x * v.x, scale.y * v.y, scale.z * v.z}; };
  const auto& [a, b, c] = unscaled.vectors;
  return {{{scaled(a), scaled(b), scaled(c)}}, scale};
}

/// VASP 6 may add the potential's name and hash, as in Na_pv/6a2f546d.
std::vector<std::string> symbols_of(std::span<const std::string_view> words) {
  return transformed(
      words, [](auto word) { return std::string(word.substr(0, word.find_first_of("_/"))); });
}

/// Words after the counts are a comment.
void add_counts(std::span<const std::string_view> words, VaspHeader& header) {
  for (const std::string_view word : words) {
    if (word.data() != words[0].data() && is_letter(word[0])) return;
    header.counts.push_back(checked_atom_count(parse_integer(word)));
    header.atoms =
        checked_atom_count(static_cast<std::int64_t>(header.atoms + header.counts.back()));
  }
}

/// The words of the next line, which stays unread.
std::vector<std::string_view> peek_words(Lines& lines) {
  const std::optional<std::string_view> line = lines.next();
  if (!line) return {};
  lines.put_back();
  return split(without_comment(*line));
}

bool counts_go_on(Lines& lines) {
  const std::vector<std::string_view> words = peek_words(lines);
  return !words.empty() && std::ranges::all_of(words, [](std::string_view word) {
    return to_number<std::uint32_t>(word).has_value();
  });
}

/// Reads what follows the title.
VaspHeader read_vasp_header(Lines& lines) {
  constexpr std::size_t counts_in_a_line = 20;
  VaspHeader header = read_cell(lines);
  std::vector<std::string_view> words = read_words(lines);
  for (; is_letter(words[0][0]); words = read_words(lines)) {
    std::ranges::move(symbols_of(words), std::back_inserter(header.symbols));
  }
  add_counts(words, header);
  const auto may_wrap = [&] {
    return header.symbols.empty() ? header.counts.size() % counts_in_a_line == 0
                                  : header.counts.size() < header.symbols.size();
  };
  while (may_wrap() && counts_go_on(lines)) add_counts(read_words(lines), header);
  if (!header.symbols.empty() && header.counts.size() != header.symbols.size()) {
    throw Error("{} elements have {} counts", header.symbols.size(), header.counts.size());
  }
  return header;
}

/// A title may start with any letter, as "Direct" and "Selective" do, but only a title has the
/// scale after it.
bool scale_follows(Lines& lines) {
  const std::vector<std::string_view> words = peek_words(lines);
  return words.size() == 1 && to_real(words[0]);
}

/// Takes "Na", "NaCl" and "Na4Cl4". Empty for any other word, such as "BCC".
std::vector<std::string> symbols_in_formula(std::string_view word) {
  std::vector<std::string> symbols;
  while (!word.empty()) {
    const std::string_view symbol =
        word.substr(0, word.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1));
    if (!is_exact_symbol(symbol) || std::ranges::count(symbols, symbol) > 0) return {};
    symbols.emplace_back(symbol);
    word.remove_prefix(std::min(word.find_first_not_of("0123456789", symbol.size()), word.size()));
  }
  return symbols;
}

/// With VASP 4, it is the custom to start the title with the elements.
std::vector<std::string> symbols_in_title(std::string_view title, std::size_t count) {
  std::vector<std::string> symbols;
  for (const std::string& word : symbols_of(split(without_comment(title)))) {
    const std::vector<std::string> more = symbols_in_formula(word);
    if (more.empty()) break;
    symbols.insert(symbols.end(), more.begin(), more.end());
  }
  return symbols.size() == count ? symbols : std::vector<std::string>();
}

/// Between frames, only whole words tell such a line from a title.
bool opens_frame(const std::string& words, bool after_header) {
  return words == "direct" || words.starts_with("direct configuration") ||
         words.starts_with("cartesian configuration") ||
         (after_header && (words.find_first_of("dck") == 0 || words.starts_with("frac")));
}

bool is_vector(std::string_view line) try {
  Fields fields(line);
  fields.vector();
  return fields.done();
} catch (const Error&) {
  return false;
}

bool opens_velocities(std::string_view line) {
  const std::string words = keywords(line);
  return words == "cartesian" || words.starts_with("lattice velocities");
}

/// Steps over a CONTCAR's velocities and predictor, up to the title of any file joined to it.
void skip_velocities(Lines& lines) {
  while (const auto line = lines.next_filled()) {
    const std::string_view word = Fields(*line).word();
    if (!to_real(word) && word != "NaN" && !opens_velocities(*line)) {
      lines.put_back();
      return;
    }
  }
}

class Xdatcar final : public Syntax {
 public:
  bool scan(Lines& lines, ScannedFrame& frame) override {
    const bool is_first = header_.counts.empty();
    if (is_first) {
      const std::string title(lines.require());
      header_ = read_vasp_header(lines);
      symbols_ = header_.symbols.empty() ? symbols_in_title(title, header_.counts.size())
                                         : header_.symbols;
    }
    const std::optional<std::string> opening = read_to_atoms(lines, is_first);
    if (!opening) return false;
    const std::optional step =
        to_number<std::int64_t>(trim(opening->substr(opening->find('=') + 1)));
    frame = {{header_.atoms, header_.cell, std::nullopt, step}, lines.place()};
    const bool is_cartesian = opening->find_first_of("ck") == 0;
    const auto [x, y, z] = header_.scale;
    const Matrix3 basis = (is_cartesian ? Cell::orthorhombic(x, y, z) : header_.cell).vectors;
    if (is_first || basis != bases_.rbegin()->second) bases_[lines.place().offset] = basis;
    lines.skip(header_.atoms);
    return true;
  }

  std::uint64_t decode(Lines& lines, std::span<Vec3f> positions) const override {
    const Matrix3 m = std::prev(bases_.upper_bound(lines.place().offset))->second;
    for (Vec3f& position : positions) {
      const Vec3d v = read_vector(lines.require());
      position = to_position(v.x * m.a + v.y * m.b + v.z * m.c);
    }
    return 0;
  }

  Topology describe(Lines& /*lines*/, std::size_t atoms) const override {
    Topology topology{.atoms = atoms};
    for (std::size_t k = 0; k < header_.counts.size(); ++k) {
      const bool named = !symbols_.empty();
      topology.types.insert(topology.types.end(), header_.counts[k],
                            named ? symbols_[k] : std::to_string(k + 1));
    }
    if (!symbols_.empty()) topology.names = topology.elements = topology.types;
    return topology;
  }

 private:
  /// Reads any header, and returns the keywords that open a frame. Nothing at the end of the file.
  std::optional<std::string> read_to_atoms(Lines& lines, bool after_header) {
    for (;;) {
      const std::uint64_t before = lines.place().lines;
      const auto next = after_header ? lines.require_filled() : lines.next_filled();
      if (!next) return std::nullopt;
      const std::string line(*next);
      const std::string words = keywords(without_comment(line));
      const bool after_blank = lines.place().lines > before + 1;
      if (is_contcar_ && !after_header &&
          (opens_velocities(line) || (after_blank && is_vector(line)))) {
        skip_velocities(lines);
        continue;
      }
      if (after_blank && is_vector(line)) {  // VASP 5.2 opens a frame with a blank line.
        lines.put_back();
        return "";
      }
      if (after_blank && to_real(trim(line))) {  // The title was blank.
        lines.put_back();
      } else if (!after_header || !scale_follows(lines)) {
        if (opens_frame(words, after_header)) {
          is_contcar_ = words.find("configuration") == std::string::npos;
          return words;
        }
        if (words == "selective dynamics" || (after_header && words.starts_with('s'))) continue;
        if (after_header || is_vector(line) || words == "cartesian") {
          throw Error("'Direct configuration=' is due here, not {}", quote(line));
        }
      }
      read_header_again(lines);
      after_header = true;
    }
  }

  void read_header_again(Lines& lines) {
    const VaspHeader again = read_vasp_header(lines);
    if (again.counts != header_.counts || again.symbols != header_.symbols) {
      throw Error("the elements or their counts differ from those of the first frame");
    }
    header_ = again;
  }

  VaspHeader header_;
  std::vector<std::string> symbols_;
  /// The vectors that coordinates multiply, by the offset from which they hold.
  std::map<std::uint64_t, Matrix3> bases_;
  bool is_contcar_ = false;
};

bool looks_like_xdatcar(Lines& lines) {
  lines.require();
  read_vasp_header(lines);
  return true;
}

}  // namespace

const Format xdatcar_format{.name = "xdatcar",
                            .extensions = "poscar contcar vasp",
                            .looks_like = looks_like_xdatcar,
                            .syntax = make_syntax<Xdatcar>};

}  // namespace gofr
