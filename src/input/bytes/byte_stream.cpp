#include "gofr/input/bytes/byte_stream.hpp"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>
#ifdef GOFR_HAS_ISAL
#include <isa-l/igzip_lib.h>
#endif

#include <new>
#include <string_view>
#include <utility>

#include "gofr/core/error.hpp"

namespace gofr {

/// Decompresses one member of a file, which may be several joined end to end.
class Codec : public Interface {
 public:
  /// Shortens both spans by what it has used, and returns whether the member has ended.
  virtual bool run(std::span<char>& in, std::span<char>& out) = 0;

 protected:
  /// The streams of zlib, ISA-L, bzip2 and xz have the same four fields, with different types.
  template <class Stream, class Step>
  static auto step_through(Stream& stream, std::span<char>& in, std::span<char>& out, Step step) {
    using Byte = std::remove_pointer_t<decltype(stream.next_out)>;
    stream.next_in = reinterpret_cast<Byte*>(in.data());
    stream.avail_in = in.size();
    stream.next_out = reinterpret_cast<Byte*>(out.data());
    stream.avail_out = out.size();
    const auto status = step();
    in = in.last(stream.avail_in);
    out = out.last(stream.avail_out);
    return status;
  }
};

namespace {

constexpr std::size_t chunk_size = 1U << 16U;

/// Past its first `free_swell` bytes, a file may grow at most `max_swell` times in decompression.
/// Trajectories grow 3 to 10 times.
constexpr std::uint64_t max_swell = 200;
constexpr std::uint64_t free_swell = 64U << 20U;

/// A file may ask for 2^30 bytes of memory. `xz -9` asks for 65 MiB, and `zstd --long` for 128.
constexpr unsigned max_memory_log = 30;
constexpr std::uint64_t max_memory = 1U << max_memory_log;

[[noreturn]] void refuse_memory(std::string_view codec) {
  throw Error("the {} data needs over {} MiB of memory; decompress it first", codec,
              max_memory >> 20U);
}

class Gzip final : public Codec {  // NOLINT(cppcoreguidelines-special-member-functions): as Codec
 public:
  Gzip() {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  bool run(std::span<char>& in, std::span<char>& out) override {
#ifdef GOFR_HAS_ISAL
    if (body_) return run_isal(in, out);
    // Z_BLOCK stops after the header. ISA-L 2.30 loses its place in one that comes in two pieces.
    const int status = step_through(stream_, in, out, [&] { return inflate(&stream_, Z_BLOCK); });
    if (constexpr int before_block = 128; (stream_.data_type & before_block) != 0) {
      body_ = std::make_unique_for_overwrite<inflate_state>();
      isal_inflate_init(body_.get());
      body_->crc_flag = ISAL_GZIP_NO_HDR_VER;
    }
#else
    const int status = step_through(stream_, in, out, [&] { return inflate(&stream_, 0); });
#endif
    if (status == Z_OK || status == Z_BUF_ERROR) return false;
    if (status != Z_STREAM_END) throw Error("the gzip data is damaged");
    return true;
  }

 private:
  z_stream stream_{};
#ifdef GOFR_HAS_ISAL
  /// ISA-L inflates twice as fast as zlib.
  bool run_isal(std::span<char>& in, std::span<char>& out) {
    const int status = step_through(*body_, in, out, [&] { return isal_inflate(body_.get()); });
    if (status != ISAL_DECOMP_OK) throw Error("the gzip data is damaged");
    return body_->block_state == ISAL_BLOCK_FINISH;
  }

  std::unique_ptr<inflate_state> body_;
#endif
};

class Bzip2 final : public Codec {  // NOLINT(cppcoreguidelines-special-member-functions): as Codec
 public:
  Bzip2() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

  bool run(std::span<char>& in, std::span<char>& out) override {
    const int status = step_through(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    if (status != BZ_OK && status != BZ_STREAM_END) throw Error("the bzip2 data is damaged");
    return status == BZ_STREAM_END;
  }

 private:
  bz_stream stream_{};
};

class Xz final : public Codec {  // NOLINT(cppcoreguidelines-special-member-functions): as Codec
 public:
  Xz() {
    if (lzma_stream_decoder(&stream_, max_memory, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~Xz() override { lzma_end(&stream_); }

  bool run(std::span<char>& in, std::span<char>& out) override {
    const lzma_ret status =
        step_through(stream_, in, out, [&] { return lzma_code(&stream_, LZMA_RUN); });
    if (status == LZMA_OK || status == LZMA_BUF_ERROR) return false;
    if (status == LZMA_MEMLIMIT_ERROR) refuse_memory("xz");
    if (status != LZMA_STREAM_END) throw Error("the xz data is damaged");
    return true;
  }

 private:
  lzma_stream stream_{};
};

class Zstd final : public Codec {
 public:
  Zstd() {
    if (!stream_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(stream_.get(), ZSTD_d_windowLogMax, max_memory_log);
  }

  bool run(std::span<char>& in, std::span<char>& out) override {
    ZSTD_inBuffer source{in.data(), in.size(), 0};
    ZSTD_outBuffer target{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_.get(), &target, &source);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      refuse_memory("zstd");
    }
    if (ZSTD_isError(status) != 0) throw Error("the zstd data is damaged");
    in = in.subspan(source.pos);
    out = out.subspan(target.pos);
    return status == 0;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

std::unique_ptr<Codec> codec_for(std::string_view magic) {
  if (magic.starts_with("\x1f\x8b")) return std::make_unique<Gzip>();
  if (magic.starts_with("BZh") && magic.ends_with("1A")) return std::make_unique<Bzip2>();
  if (magic.starts_with("\3757zXZ")) return std::make_unique<Xz>();
  // pzstd opens its files with a member that is to be skipped, which has the second mark.
  if (magic.starts_with("\x28\xb5\x2f\xfd") || magic.starts_with("\x50\x2a\x4d\x18")) {
    return std::make_unique<Zstd>();
  }
  if (magic.starts_with("PK\3\4")) {
    throw Error("is a zip archive; unpack it first, or use gzip, bzip2, xz or zstd");
  }
  return nullptr;
}

}  // namespace

ByteStream::ByteStream(InputFile file)
    : file_(std::move(file)), magic_(file_.text(0, 6)), codec_(codec_for(magic_)) {}

ByteStream::~ByteStream() = default;

std::size_t ByteStream::read(std::span<char> bytes) {
  const std::size_t got = codec_ ? decompress(bytes) : file_.read_up_to(offset_, bytes);
  offset_ += got;
  if (codec_ && offset_ > free_swell + max_swell * (file_offset_ - pending_.size())) {
    throw Error(
        "the data swells over {} times in decompression; if it is sound, decompress it first",
        max_swell);
  }
  return got;
}

std::size_t ByteStream::decompress(std::span<char> bytes) {
  std::span<char> out = bytes;
  while (!out.empty() && !cut_) {
    if (pending_.empty()) {
      pending_ = input_ = file_.text(file_offset_, chunk_size);
      file_offset_ += input_.size();
    }
    const bool at_end = pending_.empty();
    if (between_members_) {
      if (at_end) break;
      if (pending_.front() == '\0') {  // Padding, which xz and tape archives allow.
        pending_ = pending_.subspan(1);
        continue;
      }
      codec_ = codec_for(magic_);
    }
    const std::size_t room = out.size();
    between_members_ = codec_->run(pending_, out);
    cut_ = at_end && !between_members_ && out.size() == room;
  }
  return bytes.size() - out.size();
}

}  // namespace gofr
