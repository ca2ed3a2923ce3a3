#include "gofr/input/bytes/file_text.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

namespace gofr {
namespace {

// A block takes some milliseconds to decompress, which is long beside the start of a thread.
constexpr std::size_t text_block_size = 4U << 20U;
// Damage loses the piece that it is in.
constexpr std::size_t text_piece_size = 1U << 16U;

}  // namespace

FileText::FileText(InputFile file)
    : file_(std::move(file)), compressed_(ByteStream(file_).is_compressed()) {}

std::size_t FileText::read(std::uint64_t offset, std::span<char> bytes) {
  if (!compressed_) return file_.read_up_to(offset, bytes);
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const std::size_t got = read_some(offset + filled, bytes.subspan(filled));
    if (got == 0) {
      if (filled == 0 && block_.failure) std::rethrow_exception(block_.failure);
      cut_ = stream_->was_cut();
      break;
    }
    filled += got;
  }
  return filled;
}

void FileText::rest() {
  keeping_ = false;
  next_ = {};
  stream_.reset();
  std::string().swap(block_.text);
}

std::size_t FileText::read_some(std::uint64_t offset, std::span<char> bytes) {
  const std::size_t within = offset % text_block_size;
  if (offset < kept_) {
    const auto size =
        std::min<std::uint64_t>({bytes.size(), text_block_size - within, kept_ - offset});
    file_.check_stop();
    spool_->read(places_[offset / text_block_size] + within, bytes.first(size));
    return size;
  }
  turn_to(offset);
  if (offset >= block_.offset + block_.text.size()) return 0;
  return block_.text.copy(bytes.data(), bytes.size(), within);
}

/// Stops at the block that has `offset`, or else at the last.
void FileText::turn_to(std::uint64_t offset) {
  if (!stream_ || offset < block_.offset) {
    next_ = {};
    stream_ = std::make_unique<ByteStream>(file_);
    block_ = {};
    order_block({}, false);
  }
  while (next_.valid() && offset >= block_.offset + block_.text.size()) {
    Block before = std::exchange(block_, next_.get());
    if (block_.text.size() == text_block_size)
      order_block(std::move(before.text), tbb::this_task_arena::max_concurrency() > 1);
    if (!keeping_ || block_.offset != kept_) continue;
    if (!spool_) spool_ = Spool::shared();
    const std::optional<std::uint64_t> place = spool_->add(block_.text);
    keeping_ = place.has_value();
    if (!place) continue;
    places_.push_back(*place);
    kept_ += block_.text.size();
  }
}

/// With `ahead`, another thread decompresses the block while the caller uses the one before it.
void FileText::order_block(std::string memory, bool ahead) {
  const auto decompress = [stream = stream_.get()](std::string text) {
    Block block{stream->offset(), std::move(text)};
    std::size_t size = 0;
    try {
      for (std::size_t got = text_piece_size; got == text_piece_size && size < text_block_size;
           size += got) {
        if (block.text.size() < size + text_piece_size) block.text.resize(size + text_piece_size);
        got = stream->read(std::span(block.text).subspan(size, text_piece_size));
      }
    } catch (const Error&) {
      block.failure = std::current_exception();
    }
    block.text.resize(size);
    return block;
  };
  using enum std::launch;
  next_ = std::async(ahead ? async | deferred : deferred, decompress, std::move(memory));
}

}  // namespace gofr
