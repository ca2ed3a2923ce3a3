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

using xtc::Point;
using xtc::throw_damaged;

/// What stands between the box and the bits.
struct Packing {
  /// Grid points in a nanometre.
  float precision;
  Point low, high;
  std::uint32_t step_bits;
  std::uint64_t bytes;
};

struct XtcHeader {
  FrameInfo info;
  std::optional<Packing> packing;
};

XtcHeader read_fields(XdrReader& reader) {
  const auto kind = reader.take<std::int32_t>();
  if (kind != magic && kind != large_magic) {
    throw Error("no XTC header starts here, so the file is damaged");
  }
  const std::size_t atoms = checked_atom_count(reader.take<std::int32_t>());
  const auto step = reader.take<std::int32_t>();
  const std::optional<double> time = reader.take_time<float>();
  XtcHeader header{{atoms, reader.take_cell<float>(), time, step}, std::nullopt};
  if (reader.take<std::uint32_t>() != atoms) throw Error("the header's two atom counts differ");
  if (atoms <= most_plain_atoms) return header;

  const auto corner = [&] { return vec_cast<std::int64_t>(reader.take_three<std::int32_t>()); };
  const Packing packing{
      reader.take<float>(), corner(), corner(), reader.take<std::uint32_t>(),
      kind == magic ? reader.take<std::uint32_t>() : reader.take<std::uint64_t>()};
  // An atom takes from 2 to 102 bits.
  if (packing.bytes < atoms / 4 || packing.bytes > 13 * atoms) throw_damaged();
  header.packing = packing;
  return header;
}

XdrFrame read_xtc_header(XdrReader& reader) {
  const auto [info, packing] = read_fields(reader);
  const std::uint64_t size =
      reader.offset() + (packing ? (packing->bytes + 3) / 4 * 4 : 3 * sizeof(float) * info.atoms);
  return {info, size, size, true, packing.has_value()};
}

std::variant<xtc::Frame, PlainFrame> describe(std::span<const std::byte> bytes) {
  XdrReader reader(bytes);
  const auto [info, packing] = read_fields(reader);
  if (!packing) return reader.skip_positions(info.atoms, sizeof(float));
  const std::uint64_t offset = reader.offset();
  reader.skip(packing->bytes + xtc::padding);
  const Point extent = packing->high - packing->low;
  if (!std::isfinite(packing->precision) || packing->precision < 1e-20F ||
      std::min({extent.x, extent.y, extent.z}) < 0 || packing->step_bits > max_atoms) {
    throw_damaged();
  }
  xtc::Frame frame{offset,
                   packing->bytes,
                   static_cast<std::int32_t>(info.atoms),
                   static_cast<std::int32_t>(packing->step_bits),
                   angstroms_per_nm / packing->precision,
                   vec_cast<std::int32_t>(packing->low),
                   vec_cast<std::uint32_t>(extent)};
  const auto sides = vec_cast<std::uint64_t>(extent + Point{1, 1, 1});
  const auto width = [](std::uint64_t n) { return static_cast<std::uint32_t>(std::bit_width(n)); };
  if ((sides.x | sides.y | sides.z) >> 24U != 0) {
    frame.apart =
        lower_corner<std::uint32_t>({width(sides.x), width(sides.y), width(sides.z)}, {32, 32, 32});
    frame.full_bits = frame.apart.x + frame.apart.y + frame.apart.z;
    return frame;
  }
  // The product has up to 72 bits.
  const std::uint64_t area = sides.x * sides.y;
  const std::uint64_t high = (area >> 32U) * sides.z + ((area & 0xffffffffU) * sides.z >> 32U);
  frame.full_bits = high != 0 ? 32 + width(high) : width(area * sides.z);
  return frame;
}

bool looks_like_xtc(std::string_view head) {
  if (head.size() < 4) return false;
  const auto kind = XdrReader(std::as_bytes(std::span(head))).take<std::int32_t>();
  return kind == magic || kind == large_magic;
}

std::unique_ptr<Trajectory> open_xtc(const InputFile& file) {
  return open_xdr(file, {"xtc", read_xtc_header, describe});
}

}  // namespace

const Format xtc_format{.name = "xtc", .has_magic = looks_like_xtc, .open = open_xtc};

}  // namespace gofr
