// A file's contents from start to end, decompressed if it is gzip, bzip2, xz or zstd.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "gofr/core/immovable.hpp"
#include "gofr/input/bytes/input_file.hpp"

namespace gofr {

class Codec;

class ByteStream : Immovable {
 public:
  /// The compression is told from the first bytes.
  explicit ByteStream(InputFile file);
  ~ByteStream();

  [[nodiscard]] bool is_compressed() const { return codec_ != nullptr; }

  /// Whether the compressed data has stopped short of its end mark.
  [[nodiscard]] bool was_cut() const { return cut_; }

  /// The number of bytes before the next one to be read.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  /// Fills `bytes`, or less at the end, and returns how many. Throws Error for damaged data.
  std::size_t read(std::span<char> bytes);

 private:
  std::size_t decompress(std::span<char> bytes);

  InputFile file_;
  /// The first bytes, which tell the compression of all its members.
  std::string magic_;
  std::unique_ptr<Codec> codec_;
  std::uint64_t offset_ = 0;
  std::string input_;
  /// The part of `input_` that is yet to be decompressed, and where it ends in the file.
  std::span<char> pending_;
  std::uint64_t file_offset_ = 0;
  bool between_members_ = false;
  bool cut_ = false;
};

}  // namespace gofr
