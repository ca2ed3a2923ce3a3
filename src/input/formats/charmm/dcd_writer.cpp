#include "gofr/input/formats/charmm/dcd_writer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace gofr {
namespace {

template <class Values>
void write_record(OutputFile& file, const Values& values) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  const std::array marker{static_cast<std::uint32_t>(bytes.size())};
  file.write(std::as_bytes(std::span(marker)));
  file.write(bytes);
  file.write(std::as_bytes(std::span(marker)));
}

}  // namespace

void write_dcd_header(OutputFile& file, std::int32_t atoms, std::int32_t frames,
                      std::string_view title) {
  std::array<std::int32_t, 21> control{std::bit_cast<std::int32_t>(std::array{'C', 'O', 'R', 'D'})};
  control[1] = frames;
  control[3] = 1;                                   // Steps between frames.
  control[4] = frames;                              // Steps in all.
  control[10] = std::bit_cast<std::int32_t>(1.0F);  // The time step.
  control[11] = 1;                                  // Each frame has a cell.
  control[20] = 24;                                 // The CHARMM version.
  write_record(file, control);

  constexpr std::size_t line_length = 80;
  std::array<char, 4 + line_length> titles{};
  titles.fill(' ');
  std::ranges::copy(std::bit_cast<std::array<char, 4>>(std::int32_t{1}), titles.begin());
  std::ranges::copy(title.substr(0, line_length), titles.begin() + 4);
  write_record(file, titles);
  write_record(file, std::array{atoms});
}

void write_dcd_frame(OutputFile& file, std::span<const Vec3f> positions, const Cell& cell) {
  const auto [a, b, c] = cell.lengths();
  const Matrix3& v = cell.vectors;
  write_record(file, std::array{a, dot(v.a, v.b) / (a * b), b, dot(v.a, v.c) / (a * c),
                                dot(v.b, v.c) / (b * c), c});
  std::vector<float> column(positions.size());
  for (const auto axis : {&Vec3f::x, &Vec3f::y, &Vec3f::z}) {
    std::ranges::transform(positions, column.begin(), axis);
    write_record(file, column);
  }
}

}  // namespace gofr
