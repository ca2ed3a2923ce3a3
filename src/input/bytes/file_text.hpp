// A file's text by offset, whether or not the file is compressed.
#pragma once

#include <future>
#include <vector>

#include "gofr/input/bytes/byte_stream.hpp"
#include "gofr/input/bytes/spool.hpp"

namespace gofr {

/// What is decompressed before the first `rest` is kept in the spool, as far as that has room. The
/// text after it has to be decompressed again, and is best read in order.
class FileText : Immovable {
 public:
  explicit FileText(InputFile file);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] bool is_compressed() const { return compressed_; }

  /// Whether a read has met the end of compressed data that lacks its end mark.
  [[nodiscard]] bool was_cut() const { return cut_; }

  /// Whether the text before `end` needs no decompression. Many threads may then read it at once.
  [[nodiscard]] bool is_at_hand(std::uint64_t end) const { return !compressed_ || end <= kept_; }

  /// Fills `bytes`, or less at the end or before damage, and returns how many. Throws Error if the
  /// damage is at `offset`.
  std::size_t read(std::uint64_t offset, std::span<char> bytes);

  /// Frees the decompressor.
  void rest();

 private:
  struct Block {
    std::uint64_t offset = 0;
    std::string text;
    /// What the stream threw after the text.
    std::exception_ptr failure;
  };

  std::size_t read_some(std::uint64_t offset, std::span<char> bytes);
  void turn_to(std::uint64_t offset);
  void order_block(std::string memory, bool ahead);

  InputFile file_;
  bool compressed_;
  bool cut_ = false;

  bool keeping_ = true;
  std::shared_ptr<Spool> spool_;
  /// The place of each block in the spool, and the bytes in all of them.
  std::vector<std::uint64_t> places_;
  std::uint64_t kept_ = 0;

  std::unique_ptr<ByteStream> stream_;
  Block block_;
  /// It is empty after the last block. It comes last, since its thread uses the stream.
  std::future<Block> next_;
};

}  // namespace gofr
