// A PDB file is a series of records, of which ATOM and HETATM are atoms.
//
// ENDMDL or END closes a frame, and so does the MODEL or CRYST1 of the next. A CRYST1 holds until
// another comes. If the first comes after the first atoms, each is of the frame before it. CONECT
// lists bonds, though seldom all.

#include <deque>
#include <utility>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/pdb/pdb_bonds.hpp"
#include "gofr/input/formats/pdb/pdb_records.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/formats/title.hpp"
#include "gofr/input/topology/residues.hpp"

namespace gofr {
namespace {

using pdb::Atom;
using pdb::Record;
using pdb::record_of;

/// Past 9999, programs wrap around, count in hexadecimal or in hybrid-36, or write stars. Whatever
/// is not decimal is taken to count on from the residue before.
void read_residue(const Atom& atom, bool breaks, std::string& last, Topology& topology) {
  std::string_view digits = atom.residue_number();
  const std::string key = fmt::format("{}|{}|{}", atom.chain(), digits, atom.segment());
  const bool is_new = breaks || key != last;
  last = key;
  if (atom.insertion_code() != ' ') digits = trim(digits.substr(0, digits.size() - 1));
  const std::int64_t before = topology.residues.empty() ? 0 : topology.residue_numbers.back();
  const std::int64_t number = to_number<std::int64_t>(digits).value_or(before + (is_new ? 1 : 0));
  add_residue(topology, atom.residue_name(), number, is_new);
  topology.insertion_codes.push_back(atom.insertion_code());
  topology.chains.emplace_back(atom.chain());
  topology.segments.emplace_back(atom.segment());
}

/// Watches a run of atoms for frames that nothing separates: the same labels, over and over.
class Rounds {
 public:
  struct Round {
    Place start;
    FrameInfo info;
    std::uint64_t labels = 0;
    /// The sum of the positions of its first atoms, and that of their squares.
    Vec3d sum{};
    double squares = 0;
  };

  /// `clock` is that of the last title.
  void add(std::string_view line, Place place, const FrameInfo& clock) {
    const std::string_view labels = line.substr(0, 27);
    if (rounds_.empty()) first_ = labels;
    if (rounds_.empty() || (labels == first_ && !wraps_)) rounds_.push_back({place, clock});
    Round& round = rounds_.back();
    round.labels = label_hash(round.labels, labels);
    if (++round.info.atoms <= sampled_atoms) add_position(line, round);
    const std::string_view serial = column(line, 6, 5);
    wraps_ = serial == "0" || serial == "9999" || serial == "99999" || serial == "*****";
    several_residues_ = several_residues_ || column(line, 22, 4) != column(first_, 22, 4);
  }

  /// Returns how many are whole, if there are several, all alike but for a last one that may be
  /// cut. Otherwise it returns 0.
  [[nodiscard]] std::size_t repeats() const {
    if (rounds_.size() < 2) return 0;
    const std::size_t alike = std::ranges::count(rounds_, rounds_.front().labels, &Round::labels);
    const bool cut = rounds_.back().info.atoms < rounds_.front().info.atoms;
    return alike > 1 && alike + (cut ? 1 : 0) == rounds_.size() ? alike : 0;
  }

  /// Returns how many of them are whole frames. A single residue that repeats may as well be
  /// molecules that were pasted together, and so may rounds of which the last is short.
  [[nodiscard]] std::size_t frames() const {
    const std::size_t whole = repeats();
    return (several_residues_ && whole == rounds_.size()) || stay_in_place(whole) ? whole : 0;
  }

  [[nodiscard]] const std::vector<Round>& all() const { return rounds_; }

 private:
  static constexpr std::size_t sampled_atoms = 64;

  static void add_position(std::string_view line, Round& round) try {
    const Vec3d position = Atom(line).position();
    round.sum = round.sum + position;
    round.squares += dot(position, position);
  } catch (const Error&) {
    // The damage is reported if the frame is read.
    return;
  }

  /// Frames fill the same space, whereas molecules lie further apart than their radius.
  [[nodiscard]] bool stay_in_place(std::size_t count) const {
    const auto atoms = static_cast<double>(std::min(rounds_.front().info.atoms, sampled_atoms));
    double shifts = 0;
    double radii = 0;
    for (std::size_t k = 1; k < count; ++k) {
      const Vec3d centre = 1 / atoms * rounds_[k].sum;
      shifts += length(centre - 1 / atoms * rounds_[k - 1].sum);
      radii += std::sqrt(std::max(0.0, rounds_[k].squares / atoms - dot(centre, centre)));
    }
    return atoms > 1 && shifts < radii / 2;
  }

  std::vector<Round> rounds_;
  std::string first_;
  bool wraps_ = false;
  bool several_residues_ = false;
};

class Pdb final : public Syntax {
 public:
  bool scan(Lines& lines, ScannedFrame& frame) override {
    if (unseparated_.empty()) {
      Rounds rounds;
      if (!scan_to_separator(lines, frame, rounds)) return false;
      if (rounds.repeats() > 0) separate(rounds, frame, lines.place());
    }
    if (!unseparated_.empty()) {
      frame = unseparated_.front();
      unseparated_.pop_front();
    }
    if (first_atoms_ == 0) first_atoms_ = frame.info.atoms;
    sizes_differ_ = sizes_differ_ || frame.info.atoms != first_atoms_;
    ++frames_;
    return true;
  }

  std::uint64_t decode(Lines& lines, std::span<Vec3f> positions) const override {
    std::uint64_t hash = 0;
    pdb::Locations locations;
    for (std::size_t i = 0; i < positions.size();) {
      const std::string_view line = lines.require();
      if (record_of(line) != Record::atom) continue;
      const Atom atom(line);
      if (locations.is_later(atom)) continue;
      positions[i] = to_position(units_.positions * atom.position());
      if (sizes_differ_) hash += label_hash(atom_seed(i), line.substr(12, 15));
      ++i;
    }
    return hash;
  }

  Topology describe(Lines& lines, std::size_t atoms) const override {
    Topology topology{.atoms = atoms};
    // Where models differ, bonds that come once for each are not known to be this one's.
    const bool bonded = !bonds_.empty() && !(sizes_differ_ && bonds_come_again_);
    std::vector<std::string> serials;
    std::string last_residue;
    bool chain_ended = false;
    pdb::Locations locations;
    while (topology.names.size() < atoms) {
      const std::string_view line = lines.require();
      const Record record = record_of(line);
      chain_ended = chain_ended || record == Record::chain_end;
      if (record != Record::atom) continue;
      const Atom atom(line);
      if (locations.is_later(atom)) continue;
      static_cast<void>(atom.position());
      if (bonded) serials.emplace_back(atom.serial());
      topology.names.emplace_back(atom.name());
      topology.elements.emplace_back(atom.element());
      read_residue(atom, std::exchange(chain_ended, false), last_residue, topology);
    }
    const bool all_placed = bonded && add_conect_bonds(bonds_, serials, topology);
    split_namesakes(topology);
    topology.has_bonds = all_placed;
    topology.bonds_in_doubt = true;
    return topology;
  }

  [[nodiscard]] bool atoms_may_change() const override { return sizes_differ_; }
  [[nodiscard]] double length_factor() const override { return units_.positions; }

  [[nodiscard]] std::vector<Caveat> caveats() const override {
    std::vector<Caveat> all;
    if (symmetry_) all.push_back(*symmetry_);
    if (of_cp2k_ && skewed_) all.push_back(Caveat::of_orientation("CP2K"));
    if (!one_cell_writer_.empty() && cell_ && cell_records_ == 1 && frames_ > 1) {
      all.push_back({Caveat::Kind::first_cell_only,
                     one_cell_writer_ + " writes only the first frame's cell to a PDB file, so "
                                        "g(r) is right only if the volume was constant"});
    }
    if (cells_follow_ && cells_differ_ && cell_records_ != frames_) {
      all.push_back({Caveat::Kind::stray_cells,
                     fmt::format("the first CRYST1 comes after the first atoms, and there are {} "
                                 "for {} frames, so it is open whose each is",
                                 cell_records_, frames_)});
    }
    return all;
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> all;
    if (may_be_cut_)
      all.emplace_back("the file ends inside its first MODEL, so atoms may be missing");
    if (has_alternates_) {
      all.emplace_back("some atoms have alternate locations, and only the first of each counts");
    }
    if (sizes_differ_) all.emplace_back("its models differ in their numbers of atoms");
    if (!repeat_warning_.empty()) all.push_back(repeat_warning_);
    return all;
  }

 private:
  /// What has been met since the last frame.
  struct Progress {
    bool begun = false;
    bool in_model = false;
    bool closed = false;
    /// A CRYST1 has come after the atoms. The next record tells whose it is.
    bool cell_came = false;
    /// The last atom's serial number, and how often one was not the one before plus 1.
    std::int64_t serial = 0;
    std::size_t jumps = 0;
    pdb::Locations locations;
  };

  bool scan_to_separator(Lines& lines, ScannedFrame& frame, Rounds& rounds) {
    Progress at{.begun = std::exchange(next_begun_, false)};
    std::size_t& atoms = frame.info.atoms;
    while (!at.closed) {
      const Place place = lines.place();
      const std::optional<std::string_view> line = lines.next();
      if (!line) break;
      const Record record = record_of(*line);
      if (atoms > 0 && (record == Record::model || (record == Record::atom && at.cell_came))) {
        lines.put_back();
        at.closed = true;
      } else if (record == Record::atom) {
        const Atom atom(*line);
        if (at.locations.is_later(atom)) {
          has_alternates_ = true;
          continue;
        }
        if (atoms == 0) frame = {{0, cell_, clock_.time, clock_.step}, place};
        if (first_atoms_ == 0 || !repeat_warning_.empty()) rounds.add(*line, place, clock_);
        add_atom(atom, atoms, at);
      } else if (record == Record::end) {
        lines.accept_as_whole();
        at.closed = atoms > 0;
        if (std::exchange(at.cell_came, false)) {
          frame.info.cell = cell_;
        } else if (at.closed && (cells_follow_ || cell_records_ == 0)) {
          at.cell_came = read_trailer(lines);
        }
      } else {
        read_other(record, *line);
        at.cell_came = at.cell_came || (record == Record::cell && atoms > 0);
        at.in_model = at.in_model || record == Record::model;
        at.begun = at.begun || record == Record::model || record == Record::cell;
      }
    }
    return conclude(at, lines, frame);
  }

  bool conclude(const Progress& at, const Lines& lines, ScannedFrame& frame) {
    const std::size_t atoms = frame.info.atoms;
    if (atoms == 0 && (first_atoms_ == 0 || !(at.begun || lines.lacks_newline()))) return false;
    if (!at.closed && atoms < first_atoms_) throw CutShort();
    const bool one_apart = atoms == first_atoms_ + 1 || atoms + 1 == first_atoms_;
    if (first_atoms_ > 0 && one_apart && !sizes_differ_ && at.jumps == first_jumps_ + 1) {
      throw Error(
          "this frame has {} atoms and the first has {}, and a serial number is skipped or "
          "repeated, so a line was lost or doubled",
          atoms, first_atoms_);
    }
    if (first_atoms_ == 0) {
      first_jumps_ = at.jumps;
      cells_follow_ = at.cell_came && !frame.info.cell;
      // No earlier frame tells how many atoms are due.
      may_be_cut_ = at.in_model && !at.closed;
      if (may_be_cut_ && lines.lacks_newline()) {
        throw Error(
            "the file ends inside a line of its first MODEL, so it was cut; if it is whole, end it "
            "with ENDMDL");
      }
    }
    if (cells_follow_) frame.info.cell = cell_;
    next_begun_ = at.cell_came && !cells_follow_;
    return true;
  }

  void add_atom(const Atom& atom, std::size_t& atoms, Progress& at) {
    const std::int64_t serial = to_number<std::int64_t>(atom.serial()).value_or(0);
    at.jumps += atoms > 0 && serial != at.serial + 1 ? 1 : 0;
    at.serial = serial;
    atoms = checked_atom_count(static_cast<std::int64_t>(atoms) + 1);
    bonds_ended_ = !bonds_.empty();
    clock_ = {};
  }

  /// Reads up to the next frame, and returns whether there was a CRYST1.
  bool read_trailer(Lines& lines) {
    while (const std::optional<std::string_view> line = lines.next()) {
      const Record record = record_of(*line);
      if (record == Record::atom || record == Record::model ||
          (lines.lacks_newline() && record != Record::cell)) {
        lines.put_back();
        break;
      }
      read_other(record, *line);
      if (record == Record::cell) return true;
    }
    return false;
  }

  void read_other(Record record, std::string_view line) {
    if (record == Record::cell) {
      const std::optional<Cell> before = std::exchange(cell_, pdb::read_cell(line));
      if (cell_) cell_ = scaled(*cell_, units_.cell);
      cells_differ_ = cells_differ_ || (cell_records_ > 0 && cell_ != before);
      skewed_ = skewed_ || (cell_ && is_skewed(*cell_));
      if (cell_ && !symmetry_) symmetry_ = pdb::symmetry_caveat(pdb::space_group(line));
      ++cell_records_;
    } else if (record == Record::bonds) {
      bonds_come_again_ = bonds_ended_;
      if (!bonds_ended_) bonds_.emplace_back(line);
    } else if (record == Record::text) {
      read_text(line);
    }
  }

  void read_text(std::string_view line) {
    const bool is_title = !line.starts_with("REMARK");
    const bool is_cp2k_step = contains(line, ", E =");
    of_cp2k_ = of_cp2k_ || is_cp2k_step || contains(line, "created by CP2K");
    if (contains(line, "CREATED WITH OPENMM")) one_cell_writer_ = "OpenMM";
    if (contains(line, "CREATED WITH MDTraj")) one_cell_writer_ = "MDTraj";
    // The numbered remarks of a deposited structure describe an experiment.
    if (is_title || is_cp2k_step || contains(line, " t=")) read_clock(line, true, clock_);
    if (is_title && contains(line, "{")) units_ = stated_units(line).value_or(units_);
  }

  void separate(const Rounds& rounds, const ScannedFrame& whole, Place end) {
    const std::vector<Rounds::Round>& all = rounds.all();
    const std::size_t frames = rounds.frames();
    const std::string_view but_cut = frames < all.size() ? ", without the last, which is cut" : "";
    repeat_warning_ =
        fmt::format("the same {} atoms come over and over, with no END or ENDMDL between them; {}",
                    all.front().info.atoms,
                    frames > 0 ? fmt::format("they are read as separate frames{}", but_cut)
                               : "they lie apart, so they are read as molecules; if they are "
                                 "frames, put END after each");
    for (std::size_t k = 0; k < frames; ++k) {
      unseparated_.push_back(
          {all[k].info, all[k].start, k + 1 < all.size() ? all[k + 1].start : end});
      unseparated_.back().info.cell = whole.info.cell;
    }
  }

  std::optional<Cell> cell_;
  /// The time and the step that titles have given since the last atom.
  FrameInfo clock_;
  StatedUnits units_;
  /// Frames that were found together, and are yet to be handed over.
  std::deque<ScannedFrame> unseparated_;
  std::string repeat_warning_;
  std::optional<Caveat> symmetry_;
  std::string one_cell_writer_;
  /// The first run of CONECT records.
  std::vector<std::string> bonds_;
  std::size_t first_atoms_ = 0;
  std::size_t first_jumps_ = 0;
  std::size_t frames_ = 0;
  std::size_t cell_records_ = 0;
  bool cells_follow_ = false;
  bool cells_differ_ = false;
  bool next_begun_ = false;
  bool bonds_ended_ = false;
  bool bonds_come_again_ = false;
  bool sizes_differ_ = false;
  bool may_be_cut_ = false;
  bool has_alternates_ = false;
  bool of_cp2k_ = false;
  bool skewed_ = false;
};

bool looks_like_pdb(Lines& lines) {
  const bool is_deposited = lines.require_filled().starts_with("HEADER ");
  lines.put_back();
  while (const std::optional<std::string_view> next = lines.next()) {
    const std::string_view line = *next;
    if (line.starts_with("CRYST1")) return true;
    if (record_of(line) == Record::atom) return Atom(line).keeps_to_columns();
  }
  return is_deposited;
}

}  // namespace

const Format pdb_format{
    .name = "pdb", .extensions = "ent", .looks_like = looks_like_pdb, .syntax = make_syntax<Pdb>};

}  // namespace gofr
