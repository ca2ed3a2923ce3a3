// What XTC and TRR share: big-endian frames, each of which states its own size.
#pragma once

#include <memory>

#include "gofr/input/formats/gromacs/gromacs_cell.hpp"
#include "gofr/input/formats/xdr_reader.hpp"

namespace gofr {

/// What a frame's header says.
struct XdrFrame {
  FrameInfo info;
  /// The bytes up to the next frame, and of those, the ones up to the end of the positions.
  std::uint64_t size = 0;
  std::uint64_t needed = 0;
  /// Where the positions are and how they are stored, if the frame has any.
  std::optional<std::variant<xtc::Frame, PlainFrame>> positions;
  /// A header may give the frame's size rightly, and still not allow its positions to be decoded.
  bool is_sound = true;
};

using ReadXdrHeader = XdrFrame (*)(XdrReader& reader);

inline bool has_magic_number(std::string_view head, std::int32_t magic) {
  return head.size() >= 4 &&
         XdrReader(std::as_bytes(std::span(head))).take<std::int32_t>() == magic;
}

/// Describes vectors in nanometres from `offset` on, whose numbers have `real` bytes.
PlainFrame plain_positions(std::uint64_t offset, std::size_t atoms, std::uint64_t real);

/// Steps through the headers, to index the file. Throws Error, naming the frame, if one is damaged.
std::unique_ptr<Trajectory> open_xdr(InputFile file, std::string_view format,
                                     ReadXdrHeader read_header);

}  // namespace gofr
