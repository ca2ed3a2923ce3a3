// VASP's XDATCAR has a header: a title, a scale, three cell vectors, the elements and their counts.
// Each frame is a line "Direct configuration=" and fractional coordinates. If the cell may change,
// the header comes again before each frame. A negative scale is the cell's volume.
//
// A POSCAR or CONTCAR has plain "Direct", and its positions may be followed by velocities.

#include "gofr/formats/readers.hpp"
#include "gofr/io/fields.hpp"

namespace gofr {
namespace {

struct Header {
  Cell cell;
  /// VASP 4 does not name the elements.
  std::vector<std::string> symbols;
  std::vector<std::size_t> counts;
  std::size_t atoms = 0;
};

Vec3d read_vector(std::string_view line) {
  Fields fields(line);
  const Vec3d vector = fields.vector();
  if (!fields.done() && to_real(fields.word())) throw Error("the line has more than three numbers");
  return vector;
}

/// The scale is one number, or one for each Cartesian axis.
Cell read_cell(Lines& lines) {
  const std::string scale_line(lines.require_filled());
  const std::vector<std::string_view> words = split(scale_line);
  const double first = parse_real(words[0]);
  Vec3d scale =
      words.size() >= 3 && to_real(words[1]) ? read_vector(scale_line) : Vec3d{first, first, first};
  const auto row = [&] { return read_vector(lines.require_filled()); };
  const Cell unscaled{{row(), row(), row()}};
  if (first < 0) scale = std::cbrt(-first / unscaled.volume()) * Vec3d{1, 1, 1};
  const auto scaled = [&](Vec3d v) { return Vec3d{scale.x * v.x, scale.y * v.y, scale.z * v.z}; };
  const auto& [a, b, c] = unscaled.vectors;
  return {{scaled(a), scaled(b), scaled(c)}};
}

/// Reads what follows the title.
Header read_header(Lines& lines) {
  Header header{read_cell(lines)};
  std::vector<std::string_view> words = split(lines.require_filled());
  if (is_letter(words[0][0])) {
    // VASP 6 may add the potential's name and hash, as in Na_pv/6a2f546d.
    for (const std::string_view word : words) {
      header.symbols.emplace_back(word.substr(0, word.find_first_of("_/")));
    }
    words = split(lines.require_filled());
    if (words.size() != header.symbols.size()) {
      throw Error(fmt::format("{} elements have {} counts", header.symbols.size(), words.size()));
    }
  }
  for (const std::string_view word : words) {
    header.counts.push_back(checked_atom_count(parse_integer(word)));
    header.atoms =
        checked_atom_count(static_cast<std::int64_t>(header.atoms + header.counts.back()));
  }
  return header;
}

bool opens_frame(std::string_view line) {
  const std::string words = keywords(line);
  return words == "direct" || words.starts_with("direct configuration");
}

bool is_vector(std::string_view line) {
  const std::vector<std::string_view> words = split(line);
  return words.size() == 3 && std::ranges::all_of(words, [](std::string_view word) {
           return to_real(word).has_value();
         });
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
    if (header_.counts.empty()) {
      lines.require();
      header_ = read_header(lines);
    }
    if (!read_to_atoms(lines)) return false;
    frame = {{header_.atoms, header_.cell}, lines.place()};
    lines.skip(header_.atoms);
    return true;
  }

  std::uint64_t decode(Lines& lines, const FrameInfo& info,
                       std::span<Vec3f> positions) const override {
    const Matrix3 m = info.cell.value_or(Cell{}).vectors;
    for (Vec3f& position : positions) {
      const Vec3d v = read_vector(lines.require());
      position = to_position(v.x * m.a + v.y * m.b + v.z * m.c);
    }
    return 0;
  }

  Topology describe(Lines& /*lines*/, std::size_t atoms) const override {
    Topology topology{.atoms = atoms};
    for (std::size_t k = 0; k < header_.counts.size(); ++k) {
      const bool named = !header_.symbols.empty();
      topology.types.insert(topology.types.end(), header_.counts[k],
                            named ? header_.symbols[k] : std::to_string(k + 1));
    }
    if (!header_.symbols.empty()) topology.names = topology.elements = topology.types;
    return topology;
  }

 private:
  /// Reads the line that opens a frame, and any header before it. False at the end of the file.
  bool read_to_atoms(Lines& lines) {
    for (bool after_header = false;;) {
      const std::uint64_t before = lines.place().lines;
      const auto line = after_header ? lines.require_filled() : lines.next_filled();
      if (!line) return false;
      if (opens_frame(*line)) {
        is_contcar_ = keywords(*line) == "direct";
        return true;
      }
      if (keywords(*line) == "selective dynamics") continue;
      const bool after_blank = lines.place().lines > before + 1;
      if (is_contcar_ && !after_header &&
          (opens_velocities(*line) || (after_blank && is_vector(*line)))) {
        skip_velocities(lines);
        continue;
      }
      if (after_blank && is_vector(*line)) {  // VASP 5.2 opens a frame with a blank line.
        lines.put_back();
        return true;
      }
      if (after_header || is_vector(*line) || keywords(*line) == "cartesian") {
        throw Error(fmt::format("'Direct configuration=' is due here, not {}", quote(*line)));
      }
      if (after_blank && to_real(trim(*line))) lines.put_back();  // The title was blank.
      read_header_again(lines);
      after_header = true;
    }
  }

  void read_header_again(Lines& lines) {
    const Header again = read_header(lines);
    if (again.counts != header_.counts || again.symbols != header_.symbols) {
      throw Error("the elements or their counts differ from those of the first frame");
    }
    header_.cell = again.cell;
  }

  Header header_;
  bool is_contcar_ = false;
};

}  // namespace

bool looks_like_xdatcar(Lines& lines) {
  lines.require();
  read_header(lines);
  return true;
}

std::unique_ptr<Syntax> xdatcar_syntax() {
  return std::make_unique<Xdatcar>();
}

}  // namespace gofr
