// A TRR frame is a header that lists the sizes of its blocks, then those that are not empty: box,
// virial, pressure, positions, velocities, forces. The sizes tell float32 from float64.
#include "gofr/input/formats/gromacs/xdr_trajectory.hpp"
#include "gofr/input/formats/readers.hpp"

namespace gofr {
namespace {

constexpr std::int32_t trr_magic = 1993;

[[noreturn]] void throw_damaged_trr() {
  throw Error("no sound TRR header starts here, so the file is damaged");
}

XdrFrame read_trr_header(XdrReader& reader) {
  constexpr std::uint32_t version_length = 12;  // "GMX_trn_file"
  if (reader.take<std::int32_t>() != trr_magic) throw_damaged_trr();
  reader.skip(4);
  if (reader.take<std::uint32_t>() != version_length) throw_damaged_trr();
  reader.skip(version_length);

  std::array<std::uint64_t, 10> sizes{};
  for (std::uint64_t& size : sizes) size = reader.take<std::uint32_t>();
  if (sizes[0] + sizes[1] + sizes[5] + sizes[6] != 0) throw_damaged_trr();  // Obsolete blocks.
  const std::array matrices{sizes[2], sizes[3], sizes[4]};
  const std::array vectors{sizes[7], sizes[8], sizes[9]};
  const std::size_t atoms = checked_atom_count(reader.take<std::int32_t>());

  const auto fits = [&](std::uint64_t real) {
    const auto are = [](const auto& blocks, std::uint64_t due) {
      return std::ranges::all_of(blocks, [&](auto size) { return size == 0 || size == due; });
    };
    return are(matrices, 9 * real) && are(vectors, 3 * real * atoms);
  };
  const std::uint64_t real = fits(4) ? 4 : 8;
  if (!fits(real)) throw_damaged_trr();
  XdrFrame frame{{.atoms = atoms, .step = reader.take<std::int32_t>()}};
  reader.skip(4);  // The number of energies.
  frame.info.time = reader.take_real(real);
  reader.skip(real);  // λ.

  const auto [box, virial, pressure] = matrices;
  const auto [positions, velocities, forces] = vectors;
  const std::uint64_t start = reader.offset() + box + virial + pressure;
  frame.needed = start + positions;
  frame.size = frame.needed + velocities + forces;
  if (box != 0) frame.info.cell = gromacs_cell(reader.take_matrix(real));
  if (positions != 0) frame.positions = plain_positions(start, atoms, real);
  return frame;
}

}  // namespace

const Format trr_format{
    .name = "trr",
    .has_magic = [](std::string_view head) { return has_magic_number(head, trr_magic); },
    .open = [](const InputFile& file) { return open_xdr(file, "trr", read_trr_header); }};

}  // namespace gofr
