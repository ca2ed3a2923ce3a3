// Reads DCD trajectories, as CHARMM, NAMD, VMD, LAMMPS, OpenMM and X-PLOR write them.
// A DCD is a series of Fortran records, each between two markers that give its length:
//
//   header: "CORD" and 20 integers; titles; the atom count; the free atoms, if some are fixed
//   frame:  the cell, if flagged; x; y; z; a fourth coordinate and charges, if flagged
//
// Markers have 4 or 8 bytes, in either byte order. After the first frame, only free atoms are
// stored. The header's frame count is often wrong, so the file's size is used instead.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/decoding/byte_order.hpp"
#include "gofr/input/formats/binary_trajectory.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/formats/stored_array.hpp"

namespace gofr {
namespace {

constexpr std::uint64_t control_size = 84;
constexpr std::uint64_t cell_size = 6 * sizeof(double);

struct Markers {
  std::uint64_t size;
  std::endian order;

  [[nodiscard]] std::uint64_t at(const std::byte* bytes) const {
    return size == 4 ? load<std::uint32_t>(bytes, order) : load<std::uint64_t>(bytes, order);
  }

  [[nodiscard]] std::uint64_t in(const InputFile& file, std::uint64_t offset) const {
    std::array<std::byte, 8> bytes{};
    file.read(offset, std::span(bytes).first(size));
    return at(bytes.data());
  }

  /// The bytes that a record of `length` takes.
  [[nodiscard]] std::uint64_t around(std::uint64_t length) const { return length + 2 * size; }

  /// The contents of the record at the start of `bytes`, which must have `length`.
  [[nodiscard]] const std::byte* open(const std::byte* bytes, std::uint64_t length) const {
    if (at(bytes) != length || at(bytes + size + length) != length) {
      throw Error("a record has the wrong length, so the file is damaged here");
    }
    return bytes + size;
  }
};

std::optional<Markers> find_markers(std::string_view head) {
  for (const std::uint64_t size : {4, 8}) {
    if (head.size() < size + 4) break;
    const std::string_view magic = head.substr(size, 4);
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      const Markers markers{size, order};
      if ((magic == "CORD" || magic == "VELD") &&
          markers.at(std::as_bytes(std::span(head)).data()) == control_size) {
        return markers;
      }
    }
  }
  return std::nullopt;
}

void require_sound(bool header_is_sound) {
  if (!header_is_sound) throw Error("the DCD header is damaged or cut short");
}

/// Reads the header's records in turn. Their lengths are checked against the file before use.
class RecordReader {
 public:
  RecordReader(const InputFile& file, Markers markers) : file_(file), markers_(markers) {}

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  /// Reads a record of `count` unsigned integers.
  std::vector<std::int64_t> read(std::uint64_t count) {
    require_sound(marker(offset_) == 4 * count && ends_after(4 * count));
    return integers(step_over(4 * count), count);
  }

  /// Steps over the titles, a count and that many lines, and returns the first line.
  std::string read_title() {
    constexpr std::uint64_t line = 80;
    require_sound(offset_ + markers_.size + 4 <= file_.size());
    std::uint64_t length = marker(offset_);
    // Old releases of MDAnalysis wrote three lines between markers that claim two.
    if (!ends_after(length)) length = 4 + line * integers(offset_ + markers_.size, 1)[0];
    require_sound(ends_after(length));
    return file_.text(step_over(length), std::min(length, 4 + line));
  }

 private:
  /// Returns where the record's contents start.
  std::uint64_t step_over(std::uint64_t length) {
    return std::exchange(offset_, offset_ + markers_.around(length)) + markers_.size;
  }

  [[nodiscard]] std::vector<std::int64_t> integers(std::uint64_t offset,
                                                   std::uint64_t count) const {
    return StoredArray{{Scalar::Kind::natural, 4, markers_.order}, offset, count}.integers(file_);
  }

  [[nodiscard]] bool ends_after(std::uint64_t length) const {
    return length < file_.size() && offset_ + markers_.around(length) <= file_.size() &&
           marker(offset_ + markers_.size + length) == marker(offset_);
  }

  [[nodiscard]] std::uint64_t marker(std::uint64_t offset) const {
    require_sound(offset + markers_.size <= file_.size());
    return markers_.in(file_, offset);
  }

  const InputFile& file_;
  Markers markers_;
  std::uint64_t offset_ = 0;
};

struct Header {
  Markers markers{};
  /// CHARMM's version, or 0 for X-PLOR. Most other programs say 24.
  std::int32_t version = 0;
  std::string title;
  /// In steps, and a step in ps if the header's can be believed.
  std::int64_t first_step = 0;
  std::int64_t interval = 0;
  std::optional<double> time_step;
  bool has_cell = false;
  /// Records of one number an atom, in each frame.
  std::uint64_t columns = 3;
  std::size_t atoms = 0;
  /// With fixed atoms, the indices of the others.
  std::optional<std::vector<std::int64_t>> free_atoms;
  std::uint64_t size = 0;

  [[nodiscard]] bool is_by(std::string_view program) const { return contains(title, program); }
};

/// `delta` should be in CHARMM's unit of time, but many writers put in a constant or another unit.
std::optional<double> believable_time_step(double delta, const Header& header) {
  constexpr double ps_per_akma = 0.04888821;
  const double step = delta * ps_per_akma;
  // VMD and mdtraj write 1, and MDAnalysis 1 ps unless it is told otherwise.
  const bool is_placeholder = delta == 1 || (header.interval == 1 && std::abs(step - 1) < 1e-6);
  // cpptraj always writes 1 fs. LAMMPS and CP2K use their own units.
  const bool is_foreign = header.is_by("Cpptraj") || header.is_by("LAMMPS") || header.is_by("CP2K");
  if (is_placeholder || is_foreign || header.interval <= 0 || header.first_step < 0 ||
      !(step > 1e-9 && step < 1e9)) {
    return std::nullopt;
  }
  // As float32 in that unit, 2 fs is no longer round, and times would drift from the engine's.
  const double scale = std::pow(10, 5 - std::floor(std::log10(step)));
  return std::round(step * scale) / scale;
}

Header read_header(const InputFile& file) {
  const std::optional<Markers> markers = find_markers(file.text(0, 12));
  if (!markers) throw Error("does not start with a DCD header");

  RecordReader records(file, *markers);
  const std::vector<std::int64_t> control = records.read(control_size / 4);
  if (file.text(markers->size, 4) == "VELD") throw Error("holds velocities, not positions");
  const auto field = [&](std::size_t k) { return static_cast<std::int32_t>(control[1 + k]); };

  Header header{.markers = *markers, .version = field(19)};
  if (header.version != 0) {  // X-PLOR has a float64 time step where the first flag would be.
    header.has_cell = field(10) != 0;
    header.columns += (field(11) == 1 ? 1 : 0) + (field(12) == 1 ? 1 : 0);
  }
  header.title = records.read_title();
  header.first_step = field(1);
  header.interval = field(2);
  const Scalar real{Scalar::Kind::real, static_cast<std::uint8_t>(header.version != 0 ? 4 : 8),
                    markers->order};
  const StoredArray delta{real, markers->size + 4 + 4 * 9, 1};
  header.time_step = believable_time_step(delta.reals(file)[0], header);
  header.atoms = checked_atom_count(records.read(1)[0]);
  if (const std::int32_t fixed = field(8); fixed != 0) {
    require_sound(fixed > 0 && std::cmp_less_equal(fixed, header.atoms));
    header.free_atoms = records.read(header.atoms - fixed);
    // The file counts atoms from 1.
    for (std::int64_t& atom : *header.free_atoms)
      require_sound(static_cast<std::uint64_t>(--atom) < header.atoms);
  }
  header.size = records.offset();
  return header;
}

/// The six numbers are a, γ, b, β, α, c, with the angles as cosines or in degrees, or else the
/// lower triangle of CHARMM's symmetric matrix of cell vectors. Before version 22, which cpptraj
/// still claims for a tilted cell, they are a, b, c, α, β, γ.
std::optional<Cell> decode_cell(const std::array<double, 6>& v, const Header& header) {
  const bool in_order = header.version < 22 && std::min({v[1], v[3], v[4], v[5]}) > 1;
  const Vec3d lengths = in_order ? Vec3d{v[0], v[1], v[2]} : Vec3d{v[0], v[2], v[5]};
  const Vec3d angles = in_order ? Vec3d{v[3], v[4], v[5]} : Vec3d{v[4], v[3], v[1]};
  // What writers store when they have no cell.
  if (lengths == Vec3d{0, 0, 0} || lengths == Vec3d{1, 1, 1}) return std::nullopt;

  const auto all_within = [&](double low, double high) {
    return std::min({angles.x, angles.y, angles.z}) >= low &&
           std::max({angles.x, angles.y, angles.z}) <= high;
  };
  const Matrix3 shape{{v[0], v[1], v[3]}, {v[1], v[2], v[4]}, {v[3], v[4], v[5]}};
  const bool positive_definite =
      v[0] > 0 && v[0] * v[2] > v[1] * v[1] && dot(shape.a, cross(shape.b, shape.c)) > 0;
  // cpptraj claims a late version even where it writes cosines.
  const bool may_be_shape = header.version > 25 && !(header.is_by("Cpptraj") && all_within(-1, 1));
  if (may_be_shape && positive_definite && !all_within(90, 90)) return Cell{shape};
  if (std::min({lengths.x, lengths.y, lengths.z}) >= 0) {
    if (all_within(-1, 1)) return Cell::from_lengths_and_cosines(lengths, angles);
    if (all_within(1, 180)) return Cell::from_lengths_and_angles(lengths, angles);
  }
  if (positive_definite && std::ranges::count(v, 90) == 0) return Cell{shape};
  // The record is damaged. Such a cell is refused where it is used, unless --cell replaces it.
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  return Cell::orthorhombic(unknown, unknown, unknown);
}

GOFR_FMA_CLONES void interleave(const std::byte* __restrict x, const std::byte* __restrict y,
                                const std::byte* __restrict z, std::span<Vec3f> positions) {
  for (std::size_t i = 0; i < positions.size(); ++i) {
    std::memcpy(&positions[i].x, x + 4 * i, 4);
    std::memcpy(&positions[i].y, y + 4 * i, 4);
    std::memcpy(&positions[i].z, z + 4 * i, 4);
  }
}

class Dcd final : public BinaryTrajectory {
 public:
  explicit Dcd(InputFile input)
      : BinaryTrajectory(std::move(input), "dcd"), header_(read_header(file())) {
    const std::uint64_t body = file().size() - header_.size;
    if (body < frame_size(0)) throw_no_whole_frame(header_.atoms);
    frames_ = 1 + (body - frame_size(0)) / frame_size(1);
    const std::size_t stored = frames_;
    while (frames_ > 0 && ends_in_zero(frames_ - 1)) --frames_;
    if (frames_ == 0) throw EmptyFile("frame 0: it ends in zeros, so the file is damaged");
    if (frames_ < stored) {
      traits_.damage =
          where(frames_) + ": the file ends in zeros from this frame on, so it is damaged";
    } else if (offset(frames_) != file().size()) {
      warn(cut_frame_warning(*this));
    }
    if (header_.free_atoms) {
      first_frame_.resize(header_.atoms);
      decode(0, first_frame_);
    }
    if (header_.is_by("CP2K")) doubt_orientation("CP2K");
  }

  [[nodiscard]] std::size_t size() const override { return frames_; }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    if (!header_.has_cell) return {header_.atoms, std::nullopt, time(frame)};
    const Markers& markers = header_.markers;
    std::array<std::byte, cell_size + 16> bytes{};
    file().read(offset(frame), std::span(bytes).first(markers.around(cell_size)));
    const std::byte* record = markers.open(bytes.data(), cell_size);
    std::array<double, 6> values{};
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k] = load<double>(record + k * sizeof(double), markers.order);
    }
    return {header_.atoms, decode_cell(values, header_), time(frame)};
  }

  [[nodiscard]] FrameClock clock(std::size_t frame) const override {
    // Converters number the frames from 0 or 1, whatever their steps were.
    const bool counts_steps =
        header_.interval > 1 || (header_.interval == 1 && header_.first_step > 1);
    if (!counts_steps) return {time(frame), std::nullopt};
    return {time(frame), header_.first_step + header_.interval * static_cast<std::int64_t>(frame)};
  }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    if (header_.free_atoms) return std::nullopt;
    const auto read = [this, frame](std::span<std::byte> bytes) {
      return read_columns(frame, bytes);
    };
    return PackedReader{3 * header_.markers.around(4 * header_.atoms), read, false};
  }

 private:
  [[nodiscard]] std::optional<double> time(std::size_t frame) const {
    if (!header_.time_step) return std::nullopt;
    const double steps = static_cast<double>(header_.interval) * static_cast<double>(frame);
    return (static_cast<double>(header_.first_step) + steps) * *header_.time_step;
  }

  /// A sound frame ends in a marker, which is 0 only if no atom is stored.
  [[nodiscard]] bool ends_in_zero(std::size_t frame) const {
    const Markers& markers = header_.markers;
    return stored_atoms(frame) > 0 && markers.in(file(), offset(frame + 1) - markers.size) == 0;
  }

  /// A disk's block of zeros can lie within one axis's record, where no marker shows it. A plane of
  /// atoms at 0 is in the frame before too, or else is in a first frame, which is a lattice.
  void check_for_zero_block(std::size_t frame, std::span<const std::byte> columns) const {
    constexpr std::size_t half_block = 2048;
    static constexpr std::array<std::byte, half_block> zeros{};
    if (frame == 0 || header_.free_atoms) return;
    for (std::size_t at = 0; at + half_block <= columns.size(); at += half_block) {
      if (std::memcmp(&columns[at], zeros.data(), half_block) != 0) continue;
      std::array<std::byte, half_block> before{};
      file().read(offset(frame - 1) + cell_bytes() + at, before);
      if (std::ranges::count(before, std::byte{0}) < std::ssize(before) / 8) {
        throw Error("a long run of its coordinates is 0, as a crash or a full disk leaves a file");
      }
      // The rest of this axis is most likely flat too, and one read for each axis is enough.
      const std::size_t column = columns.size() / 3;
      at = std::max(at, ((at / column + 1) * column) / half_block * half_block);
    }
  }

  [[nodiscard]] std::uint64_t stored_atoms(std::size_t frame) const {
    return frame > 0 && header_.free_atoms ? header_.free_atoms->size() : header_.atoms;
  }

  [[nodiscard]] std::uint64_t cell_bytes() const {
    return header_.has_cell ? header_.markers.around(cell_size) : 0;
  }

  [[nodiscard]] std::uint64_t frame_size(std::size_t frame) const {
    return cell_bytes() + header_.columns * header_.markers.around(4 * stored_atoms(frame));
  }

  [[nodiscard]] std::uint64_t offset(std::size_t frame) const {
    return header_.size + (frame == 0 ? 0 : frame_size(0) + (frame - 1) * frame_size(1));
  }

  /// `bytes` must have the size of the three records of x, y and z.
  [[nodiscard]] PlainFrame read_columns(std::size_t frame, std::span<std::byte> bytes) const {
    const Markers& markers = header_.markers;
    const std::uint64_t column = bytes.size() / 3;
    file().read(offset(frame) + cell_bytes(), bytes);
    for (std::size_t k = 0; k < 3; ++k) {
      static_cast<void>(markers.open(&bytes[k * column], 4 * stored_atoms(frame)));
    }
    check_for_zero_block(frame, bytes);
    return {.offset = markers.size,
            .atoms = static_cast<std::int32_t>(stored_atoms(frame)),
            .by_atom = 4,
            .by_axis = column,
            .swapped = markers.order != std::endian::native};
  }

  void decode(std::size_t frame, std::span<Vec3f> positions) const override {
    thread_local std::vector<std::byte> bytes;
    bytes.resize(3 * header_.markers.around(4 * stored_atoms(frame)));
    const PlainFrame columns = read_columns(frame, bytes);
    const auto position = [&](std::size_t i) { return columns.at(bytes.data(), i); };
    if (frame > 0 && header_.free_atoms) {
      std::ranges::copy(first_frame_, positions.begin());
      const std::vector<std::int64_t>& free_atoms = *header_.free_atoms;
      for (std::size_t i = 0; i < free_atoms.size(); ++i) positions[free_atoms[i]] = position(i);
    } else if (!columns.swapped) {
      const std::byte* x = &bytes[columns.offset];
      interleave(x, x + columns.by_axis, x + 2 * columns.by_axis, positions);
    } else {
      for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = position(i);
    }
  }

  Header header_;
  std::size_t frames_ = 0;
  /// Where the fixed atoms are.
  std::vector<Vec3f> first_frame_;
};

}  // namespace

const Format dcd_format{
    .name = "dcd",
    .has_magic = [](std::string_view head) { return find_markers(head).has_value(); },
    .open = open_binary<Dcd>};

}  // namespace gofr
