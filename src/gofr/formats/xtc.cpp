// An XTC frame is a header, the box, and the positions as integers on a grid, packed into bits.
// Up to nine atoms are stored as plain float32.
//
// The bits hold groups. A group is one atom in full, counted from the corner of the bounding box;
// perhaps a new run length; and a run of atoms, each a small step from the one before. The first
// two atoms of a group are swapped, which makes the steps within water shorter. Three integers are
// packed as the digits of one number, whose bases are the box's sides or the range of a step.
#include <utility>

#include "gofr/formats/readers.hpp"
#include "gofr/formats/xdr_trajectory.hpp"

namespace gofr {
namespace {

constexpr std::int32_t magic = 1995;
// The same, with a 64-bit count of bytes.
constexpr std::int32_t large_magic = 2023;
constexpr std::size_t most_plain_atoms = 9;

// The range of a step whose three digits take 9 bits, 10 bits and so on: about 2^(bits / 3).
constexpr std::uint32_t fewest_step_bits = 9;
constexpr auto step_ranges = std::to_array<std::uint32_t>({
    8,       10,       12,       16,       20,      25,      32,      40,      50,      64,
    80,      101,      128,      161,      203,     256,     322,     406,     512,     645,
    812,     1024,     1290,     1625,     2048,    2580,    3250,    4096,    5060,    6501,
    8192,    10321,    13003,    16384,    20642,   26007,   32768,   41285,   52015,   65536,
    82570,   104031,   131072,   165140,   208063,  262144,  330280,  416127,  524287,  660561,
    832255,  1048576,  1321122,  1664510,  2097152, 2642245, 3329021, 4194304, 5284491, 6658042,
    8388607, 10568983, 13316085, 16777216,
});

using Point = Vec3<std::int64_t>;

[[noreturn]] void throw_damaged() {
  throw Error("the compressed positions are damaged");
}

/// Reads bits, the most significant first. The caller keeps it within the padded bytes.
class BitReader {
 public:
  explicit BitReader(const std::byte* bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t position() const { return position_; }

  /// From 1 to 56 bits.
  std::uint64_t take(std::uint32_t count) { return advance(count) >> (64 - count); }

  /// The three digits of a number of `count` bits, of which the last two have bases `y` and `z`.
  Point take_digits(std::uint32_t count, std::uint32_t y, std::uint32_t z) {
    if (count <= 32) {
      const auto number = static_cast<std::uint32_t>(take_bytewise(count));
      return {number / z / y, number / z % y, number % z};
    }
    // Up to 72 bits, so the first division is long division in two steps.
    const std::uint64_t low = take_bytewise(32);
    const std::uint64_t high = take_bytewise(count - 32);
    const std::uint64_t lower = (high % z) << 32U | low;
    const std::uint64_t rest = (high / z << 32U) + lower / z;
    return vec_cast<std::int64_t>(Vec3<std::uint64_t>{rest / y, rest % y, lower % z});
  }

 private:
  /// The next 57 bits or more, at the top of a word.
  std::uint64_t advance(std::uint32_t count) {
    const auto word = load<std::uint64_t>(bytes_ + position_ / 8, std::endian::big);
    const std::uint64_t bits = word << (position_ % 8);
    position_ += count;
    return bits;
  }

  /// A number that is stored with its lowest byte first, and any odd bits last.
  std::uint64_t take_bytewise(std::uint32_t count) {
    const std::uint64_t bits = advance(count);
    const std::uint32_t whole = count & ~7U;
    const std::uint64_t odd = (bits << whole >> 56U) >> (8 - count % 8);
    return (byte_swapped(bits) & ((std::uint64_t{1} << whole) - 1)) | odd << whole;
  }

  const std::byte* bytes_;
  std::uint64_t position_ = 0;
};

/// What stands between the box and the bits.
struct Packing {
  /// Grid points in a nanometre.
  float precision;
  Point low, high;
  std::uint32_t step_bits;
  std::uint64_t bytes;
};

struct Header {
  FrameInfo info;
  std::optional<Packing> packing;
};

Header read_fields(XdrReader& reader) {
  const auto kind = reader.take<std::int32_t>();
  if (kind != magic && kind != large_magic) {
    throw Error("no XTC header starts here, so the file is damaged");
  }
  const std::size_t atoms = checked_atom_count(reader.take<std::int32_t>());
  reader.skip(8);  // The step and the time.
  Header header{{atoms, reader.take_cell<float>()}, std::nullopt};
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

XdrFrame read_header(XdrReader& reader) {
  const auto [info, packing] = read_fields(reader);
  const std::uint64_t size =
      reader.offset() + (packing ? (packing->bytes + 3) / 4 * 4 : 3 * sizeof(float) * info.atoms);
  return {info, size, size};
}

/// Reads the atoms that are stored in full.
class FullAtoms {
 public:
  explicit FullAtoms(Point extent) : sides_(vec_cast<std::uint64_t>(extent + Point{1, 1, 1})) {
    if (std::min({extent.x, extent.y, extent.z}) < 0) throw_damaged();
    if ((sides_.x | sides_.y | sides_.z) >> 24U != 0) return;
    // The product has up to 72 bits.
    const std::uint64_t area = sides_.x * sides_.y;
    const std::uint64_t high = (area >> 32U) * sides_.z + ((area & 0xffffffffU) * sides_.z >> 32U);
    bits_ = high != 0 ? 32 + std::bit_width(high) : std::bit_width(area * sides_.z);
  }

  Point take(BitReader& bits) const {
    if (bits_ != 0) return bits.take_digits(bits_, sides_.y, sides_.z);
    const auto one = [&](std::uint64_t side) {
      return static_cast<std::int64_t>(
          bits.take(std::min<std::uint32_t>(std::bit_width(side), 32)));
    };
    return {one(sides_.x), one(sides_.y), one(sides_.z)};
  }

 private:
  Vec3<std::uint64_t> sides_;
  /// 0 if a side is so long that each coordinate is stored by itself.
  std::uint32_t bits_ = 0;
};

void unpack(const Packing& packing, const std::byte* bytes, std::span<Vec3f> positions) {
  if (!std::isfinite(packing.precision) || packing.precision < 1e-20F) throw_damaged();
  const double scale = angstroms_per_nm / packing.precision;
  const Point extent = packing.high - packing.low;
  const FullAtoms full(extent);
  // The format has no checksum, but damage soon leads out of the bounding box.
  const auto place = [&](Point p) {
    const Vec3<std::uint64_t> u = vec_cast<std::uint64_t>(p);
    const Vec3<std::uint64_t> limit = vec_cast<std::uint64_t>(extent);
    if (u.x > limit.x || u.y > limit.y || u.z > limit.z) throw_damaged();
    return vec_cast<float>(scale * vec_cast<double>(p + packing.low));
  };

  BitReader bits(bytes);
  std::uint32_t step_bits = packing.step_bits;
  std::size_t run = 0;
  for (std::size_t i = 0; i < positions.size(); i += 1 + run) {
    // A group takes under 110 bytes, which the padding covers.
    if (bits.position() > 8 * packing.bytes) throw_damaged();
    Point point = full.take(bits);
    positions[i] = place(point);
    std::uint32_t next_step_bits = step_bits;
    if (bits.take(1) != 0) {
      const std::uint64_t code = bits.take(5);
      run = code / 3;
      next_step_bits += code % 3 - 1;
    }
    if (run > 0) {
      const std::uint32_t row = step_bits - fewest_step_bits;
      if (row >= step_ranges.size() || run >= positions.size() - i) throw_damaged();
      const std::uint32_t range = step_ranges[row];
      const Point middle{range / 2, range / 2, range / 2};
      for (std::size_t k = 1; k <= run; ++k) {
        point = point + bits.take_digits(step_bits, range, range) - middle;
        positions[i + k] = place(point);
      }
      std::swap(positions[i], positions[i + 1]);
    }
    step_bits = next_step_bits;
  }
  if ((bits.position() + 7) / 8 != packing.bytes) throw_damaged();
}

void decode(std::span<const std::byte> frame, std::span<Vec3f> positions) {
  XdrReader reader(frame);
  const std::optional<Packing> packing = read_fields(reader).packing;
  if (!packing) {
    reader.take_positions<float>(positions);
    return;
  }
  const std::byte* bytes = frame.data() + reader.offset();
  reader.skip(packing->bytes + xdr_padding);
  unpack(*packing, bytes, positions);
}

}  // namespace

bool looks_like_xtc(std::span<const std::byte> head) {
  if (head.size() < 4) return false;
  const auto kind = XdrReader(head).take<std::int32_t>();
  return kind == magic || kind == large_magic;
}

std::unique_ptr<Trajectory> open_xtc(InputFile file) {
  return open_xdr(std::move(file), {"xtc", read_header, decode});
}

}  // namespace gofr
