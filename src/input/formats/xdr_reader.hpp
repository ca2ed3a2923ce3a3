// Walks through big-endian numbers, in memory or in a file.
#pragma once

#include "gofr/input/bytes/lines.hpp"
#include "gofr/input/decoding/byte_order.hpp"
#include "gofr/input/formats/binary_trajectory.hpp"

namespace gofr {

/// Throws CutShort, before it allocates, for anything that would reach past the end.
class XdrReader : Immovable {
 public:
  /// The bytes or the file must outlive it.
  explicit XdrReader(std::span<const std::byte> bytes) : size_(bytes.size()), window_(bytes) {}
  explicit XdrReader(const InputFile& file) : file_(&file), size_(file.size()) {}

  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::uint64_t left() const { return size_ - offset_; }

  /// Checks that there is room for `count` items of at least `size` bytes, and returns `count`.
  std::uint64_t room_for(std::uint64_t count, std::uint64_t size) const {
    if (count > left() / size) throw CutShort();
    return count;
  }

  void skip(std::uint64_t count, std::uint64_t size = 1) {
    offset_ += room_for(count, size) * size;
  }

  /// Steps on to a multiple of four bytes.
  void align() { skip(-offset_ % 4); }

  template <class T>
  T take() {
    return load<T>(take_bytes(sizeof(T)).data(), std::endian::big);
  }

  template <class T>
  Vec3<T> take_three() {
    return {take<T>(), take<T>(), take<T>()};
  }

  /// These take reals of `size` bytes, which is 4 or 8.
  double take_real(std::uint64_t size) { return size == 4 ? take<float>() : take<double>(); }
  Matrix3 take_matrix(std::uint64_t size) {
    const auto row = [&] { return Vec3d{take_real(size), take_real(size), take_real(size)}; };
    return {row(), row(), row()};
  }

  std::string take_text(std::uint64_t size) { return std::string(as_text(take_bytes(size))); }

 private:
  std::span<const std::byte> take_bytes(std::uint64_t size) {
    if (offset_ + room_for(size, 1) > start_ + window_.size()) move_window(size);
    offset_ += size;
    return window_.subspan(offset_ - size - start_, size);
  }

  void move_window(std::uint64_t least) {
    constexpr std::uint64_t block = 1U << 14U;
    start_ = offset_;
    buffer_.resize(std::max(least, std::min(block, left())));
    file_->read(start_, buffer_);
    window_ = buffer_;
  }

  const InputFile* file_ = nullptr;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
  /// The bytes from `start_` on: all that were given, or some of the file's in `buffer_`.
  std::span<const std::byte> window_;
  std::uint64_t start_ = 0;
  std::vector<std::byte> buffer_;
};

}  // namespace gofr
