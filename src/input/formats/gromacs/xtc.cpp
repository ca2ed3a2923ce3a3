// An XTC frame is a header, the box, and the positions as integers on a grid, packed into bits.
// Up to nine atoms are stored as plain float32. xtc_groups.hpp reads the bits.
#include "gofr/input/formats/gromacs/xdr_trajectory.hpp"
#include "gofr/input/formats/readers.hpp"

namespace gofr {
namespace {

constexpr std::int32_t magic = 1995;
// The same, with a 64-bit count of bytes.
constexpr std::int32_t large_magic = 2023;
constexpr std::size_t most_plain_atoms = 9;

/// Finds how many bits an atom takes where it is stored in full.
void set_full_bits(xtc::Frame& bits) {
  const auto sides = vec_cast<std::uint64_t>(bits.extent) + Vec3<std::uint64_t>{1, 1, 1};
  const auto width = [](std::uint64_t n) { return static_cast<std::uint32_t>(std::bit_width(n)); };
  if ((sides.x | sides.y | sides.z) >> 24U != 0) {
    bits.apart =
        lower_corner<std::uint32_t>({width(sides.x), width(sides.y), width(sides.z)}, {32, 32, 32});
    bits.full_bits = bits.apart.x + bits.apart.y + bits.apart.z;
    return;
  }
  // The product has up to 72 bits.
  const std::uint64_t area = sides.x * sides.y;
  const std::uint64_t high = (area >> 32U) * sides.z + ((area & 0xffffffffU) * sides.z >> 32U);
  bits.full_bits = high != 0 ? 32 + width(high) : width(area * sides.z);
}

XdrFrame read_xtc_header(XdrReader& reader) {
  const auto kind = reader.take<std::int32_t>();
  if (kind != magic && kind != large_magic) {
    throw Error("no XTC header starts here, so the file is damaged");
  }
  const std::size_t atoms = checked_atom_count(reader.take<std::int32_t>());
  const auto step = reader.take<std::int32_t>();
  const double time = reader.take<float>();
  const FrameInfo info{atoms, gromacs_cell(reader.take_matrix(sizeof(float))), time, step};
  if (reader.take<std::uint32_t>() != atoms) throw Error("the header's two atom counts differ");
  if (atoms <= most_plain_atoms) {
    const std::uint64_t size = reader.offset() + 3 * sizeof(float) * atoms;
    return {info, size, size, plain_positions(reader.offset(), atoms, sizeof(float))};
  }

  const auto precision = reader.take<float>();  // Grid points in a nanometre.
  const Vec3i low = reader.take_three<std::int32_t>();
  const xtc::Point extent =
      vec_cast<std::int64_t>(reader.take_three<std::int32_t>()) - vec_cast<std::int64_t>(low);
  const auto step_bits = reader.take<std::uint32_t>();
  const std::uint64_t bytes =
      kind == magic ? reader.take<std::uint32_t>() : reader.take<std::uint64_t>();
  // An atom takes from 2 to 102 bits.
  if (bytes < atoms / 4 || bytes > 13 * atoms) xtc::throw_damaged();
  xtc::Frame bits{reader.offset(),
                  bytes,
                  static_cast<std::int32_t>(atoms),
                  static_cast<std::int32_t>(step_bits),
                  angstroms_per_nm / precision,
                  low,
                  vec_cast<std::uint32_t>(extent)};
  set_full_bits(bits);
  const bool is_sound = std::isfinite(precision) && precision >= 1e-20F &&
                        std::min({extent.x, extent.y, extent.z}) >= 0 && step_bits <= max_atoms;
  const std::uint64_t size = reader.offset() + (bytes + 3) / 4 * 4;
  return {info, size, size, bits, is_sound};
}

bool looks_like_xtc(std::string_view head) {
  return has_magic_number(head, magic) || has_magic_number(head, large_magic);
}

std::unique_ptr<Trajectory> open_xtc(const InputFile& file) {
  return open_xdr(file, "xtc", read_xtc_header);
}

}  // namespace

const Format xtc_format{.name = "xtc", .has_magic = looks_like_xtc, .open = open_xtc};

}  // namespace gofr
