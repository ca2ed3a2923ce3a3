// What XTC and TRR share: big-endian frames, each of which states its own size.
#pragma once

#include <cmath>
#include <memory>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/input_file.hpp"
#include "gofr/input/bytes/lines.hpp"
#include "gofr/input/decoding/byte_order.hpp"
#include "gofr/input/formats/gromacs/gromacs_cell.hpp"
#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// Takes numbers from the front of some bytes. Throws CutShort if they run out.
class XdrReader {
 public:
  explicit XdrReader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  void skip(std::uint64_t size) {
    if (size > bytes_.size() - offset_) throw CutShort();
    offset_ += size;
  }

  template <class T>
  T take() {
    skip(sizeof(T));
    return load<T>(&bytes_[offset_ - sizeof(T)], std::endian::big);
  }

  template <class T>
  Vec3<T> take_three() {
    return {take<T>(), take<T>(), take<T>()};
  }

  template <class Real>
  std::optional<Cell> take_cell() {
    const auto row = [&] { return vec_cast<double>(take_three<Real>()); };
    return gromacs_cell({row(), row(), row()});
  }

  template <class Real>
  std::optional<double> take_time() {
    const double time = take<Real>();
    return std::isfinite(time) ? std::optional(time) : std::nullopt;
  }

  /// Steps over plain vectors in nanometres, and returns where they are.
  PlainFrame skip_positions(std::size_t atoms, std::uint64_t real) {
    const std::uint64_t first = offset_;
    skip(3 * real * atoms);
    return {first,
            static_cast<std::int32_t>(atoms),
            3 * real,
            real,
            real == sizeof(double),
            std::endian::native != std::endian::big,
            angstroms_per_nm};
  }

  /// Takes plain vectors in nanometres.
  template <class Real>
  void take_positions(std::span<Vec3f> positions) {
    for (Vec3f& position : positions) {
      position = to_position(angstroms_per_nm * vec_cast<double>(take_three<Real>()));
    }
  }

 private:
  std::span<const std::byte> bytes_;
  std::uint64_t offset_ = 0;
};

struct XdrFrame {
  FrameInfo info;
  /// The bytes up to the next frame, and of those, the ones up to the end of the positions.
  std::uint64_t size = 0;
  std::uint64_t needed = 0;
  bool has_positions = true;
  bool is_compressed = false;
};

/// No frame's header and cell take more.
inline constexpr std::size_t max_xdr_header = 256;

struct XdrFormat {
  std::string_view name;
  XdrFrame (*read_header)(XdrReader& reader);
  /// Says where the positions of a frame are, and how they are stored.
  std::variant<xtc::Frame, PlainFrame> (*describe)(std::span<const std::byte> padded_frame);
};

/// Steps through the headers, to index the file. Throws Error, naming the frame, if one is damaged.
std::unique_ptr<Trajectory> open_xdr(InputFile file, const XdrFormat& format);

}  // namespace gofr
