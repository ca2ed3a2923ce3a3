// A TRR frame is a header that lists the sizes of its blocks, then those that are not empty: box,
// virial, pressure, positions, velocities, forces. The sizes tell float32 from float64.
#include "gofr/input/formats/gromacs/xdr_trajectory.hpp"
#include "gofr/input/formats/readers.hpp"

namespace gofr {
namespace {

constexpr std::int32_t trr_magic = 1993;

/// In bytes.
struct Blocks {
  std::uint64_t real, box, virial, pressure, positions, velocities, forces;
  std::size_t atoms;
  std::optional<double> time{};
  std::int64_t step = 0;
};

[[noreturn]] void throw_damaged_trr() {
  throw Error("no sound TRR header starts here, so the file is damaged");
}

Blocks read_blocks(XdrReader& reader) {
  constexpr std::uint32_t version_length = 12;  // "GMX_trn_file"
  if (reader.take<std::int32_t>() != trr_magic) throw_damaged_trr();
  reader.skip(4);
  if (reader.take<std::uint32_t>() != version_length) throw_damaged_trr();
  reader.skip(version_length);

  std::array<std::uint64_t, 10> sizes{};
  for (std::uint64_t& size : sizes) size = reader.take<std::uint32_t>();
  if (sizes[0] + sizes[1] + sizes[5] + sizes[6] != 0) throw_damaged_trr();  // Obsolete blocks.
  Blocks blocks{0,        sizes[2], sizes[3], sizes[4],
                sizes[7], sizes[8], sizes[9], checked_atom_count(reader.take<std::int32_t>())};

  const auto fits = [&](std::uint64_t real) {
    const auto is = [](std::uint64_t size, std::uint64_t due) { return size == 0 || size == due; };
    const std::uint64_t vectors = 3 * real * blocks.atoms;
    return is(blocks.box, 9 * real) && is(blocks.virial, 9 * real) &&
           is(blocks.pressure, 9 * real) && is(blocks.positions, vectors) &&
           is(blocks.velocities, vectors) && is(blocks.forces, vectors);
  };
  blocks.real = fits(4) ? 4 : 8;
  if (!fits(blocks.real)) throw_damaged_trr();
  blocks.step = reader.take<std::int32_t>();
  reader.skip(4);  // The number of energies.
  blocks.time = blocks.real == 4 ? reader.take_time<float>() : reader.take_time<double>();
  reader.skip(blocks.real);  // λ.
  return blocks;
}

XdrFrame read_trr_header(XdrReader& reader) {
  const Blocks blocks = read_blocks(reader);
  XdrFrame frame{.info = {blocks.atoms, std::nullopt, blocks.time, blocks.step},
                 .has_positions = blocks.positions != 0};
  frame.needed = reader.offset() + blocks.box + blocks.virial + blocks.pressure + blocks.positions;
  frame.size = frame.needed + blocks.velocities + blocks.forces;
  if (blocks.box != 0) {
    frame.info.cell = blocks.real == 4 ? reader.take_cell<float>() : reader.take_cell<double>();
  }
  return frame;
}

std::variant<xtc::Frame, PlainFrame> describe_trr(std::span<const std::byte> frame) {
  XdrReader reader(frame);
  const Blocks blocks = read_blocks(reader);
  reader.skip(blocks.box + blocks.virial + blocks.pressure);
  return reader.skip_positions(blocks.atoms, blocks.real);
}

bool looks_like_trr(std::string_view head) {
  return head.size() >= 4 &&
         XdrReader(std::as_bytes(std::span(head))).take<std::int32_t>() == trr_magic;
}

std::unique_ptr<Trajectory> open_trr(const InputFile& file) {
  return open_xdr(file, {"trr", read_trr_header, describe_trr});
}

}  // namespace

const Format trr_format{.name = "trr", .has_magic = looks_like_trr, .open = open_trr};

}  // namespace gofr
