// Reads NetCDF files in Amber's convention. A trajectory has a record for each frame, and a restart
// has one frame and no records. LAMMPS adds its own columns, such as `id` and `type`.
#include <cmath>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/amber/netcdf_header.hpp"
#include "gofr/input/formats/binary_trajectory.hpp"
#include "gofr/input/formats/id_order.hpp"
#include "gofr/input/formats/info_cache.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/topology/periodic_table.hpp"
#include "gofr/input/trajectory/amendments.hpp"
#include "gofr/input/trajectory/times.hpp"

namespace gofr {
namespace {

/// What the NetCDF library puts where nothing was written.
constexpr double unwritten = 0x1.ep122;

std::optional<double> angstroms_in(std::string_view unit) {
  if (unit.empty() || is_among(unit, "a angstrom angstroms")) return 1;
  if (is_among(unit, "nm nanometer nanometers")) return 10;
  if (is_among(unit, "bohr bohrs")) return angstroms_per_bohr;
  if (is_among(unit, "micrometer micrometers")) return 1e4;
  if (is_among(unit, "centimeter centimeters")) return 1e8;
  if (is_among(unit, "meter meters")) return 1e10;
  return std::nullopt;
}

std::optional<double> picoseconds_in(std::string_view unit) {
  if (unit.empty() || is_among(unit, "picosecond picoseconds")) return 1;
  if (is_among(unit, "femtosecond femtoseconds")) return 1e-3;
  if (is_among(unit, "nanosecond nanoseconds")) return 1e3;
  if (is_among(unit, "microsecond microseconds")) return 1e6;
  if (is_among(unit, "s second seconds")) return 1e12;
  return time_unit(unit);
}

class Netcdf final : public BinaryTrajectory {
 public:
  explicit Netcdf(InputFile input)
      : BinaryTrajectory(std::move(input), "netcdf"), header_(read_netcdf_header(file())) {
    // LAMMPS states its unit for the cell alone.
    unit_ = positions_->units.empty() && lengths_ != nullptr ? lengths_->units : positions_->units;
    if (!angstroms_in(unit_)) traits_.length_unit = unit_ == "lj" ? "σ" : unit_;
    traits_.length_factor = angstroms(*positions_);
    traits_.atoms_may_change = types_ != nullptr && types_->stride != 0;
    count_frames();
    if (header_.program == "ase") doubt_orientation("ASE");
    if (header_.program == "gpumd") doubt_orientation("GPUMD");
  }

  [[nodiscard]] std::size_t size() const override { return frames_; }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    return infos_.of(frame, [&] {
      FrameInfo info{atoms_, cell(frame), time(frame)};
      const std::optional<Vec3d> origin = info.cell ? three(origin_, frame) : std::nullopt;
      if (origin) info.origin = angstroms(*lengths_) * *origin;
      return info;
    });
  }

  // Positions that were never written are not ordinary, so a device leaves them to `decode`.
  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    const StoredArray stored = positions_->in_record(frame);
    if (fractional_ || ids_ != nullptr || stored.type.kind != Scalar::Kind::real)
      return std::nullopt;
    const std::uint64_t size = stored.type.size;
    const auto read = [=, this](std::span<std::byte> bytes) {
      file().read(stored.offset, bytes);
      return PlainFrame{.atoms = static_cast<std::int32_t>(atoms_),
                        .by_atom = 3 * size,
                        .by_axis = size,
                        .is_double = size == sizeof(double),
                        .swapped = stored.type.order != std::endian::native,
                        .scale = positions_->scale * angstroms(*positions_)};
    };
    return PackedReader{stored.count * size, read, false};
  }

 private:
  /// Null if there is no such variable. Throws Error unless a frame has `count` of its values.
  [[nodiscard]] const NetcdfVariable* find(std::string_view name, std::uint64_t count) const {
    const auto found = header_.variables.find(name);
    if (found == header_.variables.end()) return nullptr;
    const NetcdfVariable& variable = found->second;
    if (variable.values.count != count) {
      throw Error("the variable {} has {} values for a frame, where {} are due", name,
                  variable.values.count, count);
    }
    if (!std::isfinite(variable.scale) || variable.scale == 0) {
      throw Error("the scale_factor of {} is no usable number", name);
    }
    return &variable;
  }

  /// It also finds the number of atoms, and whether the positions are fractions.
  const NetcdfVariable* find_positions() {
    for (const std::string_view name :
         {"coordinates", "unwrapped_coordinates", "scaled_coordinates"}) {
      const auto found = header_.variables.find(name);
      if (found == header_.variables.end()) continue;
      const std::vector<std::uint64_t>& shape = found->second.shape;
      if (shape.size() != 2 || shape[1] != 3) {
        throw Error(
            "the variable {} is not laid out as Amber's: (frame, atom, 3), with frame as the "
            "unlimited dimension",
            name);
      }
      atoms_ = checked_atom_count(static_cast<std::int64_t>(shape[0]));
      fractional_ = name == "scaled_coordinates";
      return find(name, 3 * atoms_);
    }
    if (header_.variables.contains("velocities") || header_.variables.contains("forces")) {
      throw Error("holds no positions, only velocities or forces");
    }
    throw Error("is a NetCDF file without the variable coordinates, so it is no Amber trajectory");
  }

  void count_frames() {
    if (positions_->stride == 0) {
      if (!positions_->values.lies_in(file())) throw_no_whole_frame(atoms_);
      frames_ = 1;
      return;
    }
    const std::uint64_t body = file().size() - std::min(file().size(), header_.records_start);
    const std::uint64_t whole = body / header_.record_size;
    // A writer that dies before it first brings the header up to date leaves 0 there.
    const std::uint64_t claimed = header_.records.value_or(0) == 0 ? whole : *header_.records;
    frames_ = std::min(claimed, whole);
    if (frames_ > 0 && is_unfinished(frames_ - 1)) --frames_;
    if (frames_ == 0) throw_no_whole_frame(atoms_);
    if (whole > claimed) {
      warn(
          fmt::format("{}: the file goes on, but its header counts no more frames, so the rest is "
                      "left out; it may not have been closed",
                      where(frames_)));
    } else if (frames_ < claimed || body % header_.record_size != 0) {
      warn(cut_frame_warning(*this));
    }
  }

  /// The library gives a record its full size as soon as any of it is written.
  [[nodiscard]] bool is_unfinished(std::size_t frame) const {
    const auto is_blank = [&](const NetcdfVariable* variable, std::size_t record) {
      if (variable == nullptr) return false;
      const auto [type, offset, count] = variable->in_record(record);
      return StoredArray{type, offset + (count - 1) * type.size, 1}.reals(file())[0] == unwritten;
    };
    const auto stops = [&](const NetcdfVariable* variable) {
      return frame > 0 && is_blank(variable, frame) && !is_blank(variable, frame - 1);
    };
    return is_blank(positions_, frame) || stops(lengths_) || stops(angles_);
  }

  [[nodiscard]] std::optional<Vec3d> three(const NetcdfVariable* variable,
                                           std::size_t frame) const {
    if (variable == nullptr) return std::nullopt;
    const std::vector<double> v = variable->in_record(frame).reals(file());
    if (v[2] == unwritten) return std::nullopt;
    return variable->scale * Vec3d{v[0], v[1], v[2]};
  }

  [[nodiscard]] double angstroms(const NetcdfVariable& variable) const {
    return angstroms_in(variable.units.empty() ? unit_ : variable.units).value_or(1);
  }

  [[nodiscard]] std::optional<Cell> cell(std::size_t frame) const {
    const std::optional<Vec3d> lengths = three(lengths_, frame);
    if (!lengths || *lengths == Vec3d{0, 0, 0}) return std::nullopt;
    Cell found = Cell::from_lengths_and_angles(angstroms(*lengths_) * *lengths,
                                               three(angles_, frame).value_or(Vec3d{90, 90, 90}));
    // The convention keeps no length for an open axis.
    found.periodic = {lengths->x != 0, lengths->y != 0, lengths->z != 0};
    return found;
  }

  [[nodiscard]] std::optional<double> time(std::size_t frame) const {
    const std::optional<double> ps = time_ == nullptr ? std::nullopt : picoseconds_in(time_->units);
    if (!ps) return std::nullopt;
    const double stored = time_->in_record(frame).reals(file())[0];
    const double scaled = stored * time_->scale * *ps;
    if (stored == unwritten || !std::isfinite(scaled)) return std::nullopt;
    return scaled;
  }

  /// The rows in the order of their ids, or nothing if they are in that order.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> order(std::size_t frame) const {
    if (ids_ == nullptr) return std::nullopt;
    const std::vector<std::int64_t> ids = ids_->in_record(frame).integers(file());
    if (std::ranges::is_sorted(ids)) return std::nullopt;
    return order_of_ids(ids);
  }

  template <class T>
  [[nodiscard]] std::vector<T> by_id(std::vector<T> column, std::size_t frame) const {
    if (const auto rows = order(frame)) reorder(column, *rows);
    return column;
  }

  void decode(std::size_t frame, std::span<Vec3f> positions) const override {
    const double scale = positions_->scale * (fractional_ ? 1 : angstroms(*positions_));
    positions_->in_record(frame).read_positions(file(), positions, scale);
    if (std::abs(positions.back().z / scale) > unwritten / 2 && std::isfinite(positions.back().z)) {
      throw Error("the positions of this frame were never written");
    }
    if (fractional_) unscale(frame, positions);
    if (const auto rows = order(frame)) {
      const std::vector<Vec3f> stored(positions.begin(), positions.end());
      std::ranges::transform(*rows, positions.begin(), [&](auto row) { return stored[row]; });
    }
  }

  void unscale(std::size_t frame, std::span<Vec3f> positions) const {
    const std::optional<Cell> box = cell(frame);
    if (!box || box->periodic != fully_periodic) {
      throw Error("scaled positions need the cell's lengths, which the file lacks; dump x y z");
    }
    const Vec3d origin = angstroms(*lengths_) * three(origin_, frame).value_or(Vec3d{});
    const Matrix3& m = box->vectors;
    for (Vec3f& position : positions) {
      const Vec3d s = vec_cast<double>(position);
      position = to_position(origin + s.x * m.a + s.y * m.b + s.z * m.c);
    }
  }

  [[nodiscard]] std::vector<std::int64_t> integers(const NetcdfVariable* variable,
                                                   std::size_t frame) const {
    if (variable == nullptr) return {};
    return by_id(variable->in_record(frame).integers(file()), frame);
  }

  [[nodiscard]] Topology describe(std::size_t frame) const override {
    Topology topology{.atoms = atoms_};
    for (const std::int64_t type : integers(types_, frame)) {
      topology.types.push_back(std::to_string(type));
      // ASE's types are atomic numbers.
      if (header_.program == "ase") topology.elements.emplace_back(symbol_with_number(type));
    }
    topology.names = topology.elements;
    if (masses_ != nullptr) topology.masses = by_id(masses_->in_record(frame).reals(file()), frame);
    set_molecule_ids(topology, integers(molecules_, frame));
    complete(topology);
    return topology;
  }

  [[nodiscard]] std::optional<std::uint64_t> labels_hash(std::size_t frame) const override {
    if (!traits_.atoms_may_change) return std::nullopt;
    const std::vector<std::int64_t> types = integers(types_, frame);
    return std::hash<std::string_view>()(as_text(std::as_bytes(std::span(types))));
  }

  NetcdfHeader header_;
  mutable InfoCache infos_;
  std::size_t atoms_ = 0;
  std::size_t frames_ = 0;
  std::string unit_;
  bool fractional_ = false;
  /// These point into the header. All but the first may be null.
  const NetcdfVariable* positions_ = find_positions();
  const NetcdfVariable* lengths_ = find("cell_lengths", 3);
  const NetcdfVariable* angles_ = find("cell_angles", 3);
  const NetcdfVariable* origin_ = find("cell_origin", 3);
  const NetcdfVariable* time_ = find("time", 1);
  const NetcdfVariable* ids_ = find("id", atoms_);
  const NetcdfVariable* types_ =
      find(header_.variables.contains("type") ? "type" : "atom_types", atoms_);
  const NetcdfVariable* masses_ = find("mass", atoms_);
  const NetcdfVariable* molecules_ = find("mol", atoms_);
};

bool looks_like_netcdf(std::string_view head) {
  const std::string_view magic = head.substr(0, 4);
  return magic == "CDF\1" || magic == "CDF\2" || magic == "CDF\5";
}

}  // namespace

const Format netcdf_format{"netcdf", "nc ncdf ncrst", looks_like_netcdf, open_binary<Netcdf>};

}  // namespace gofr
