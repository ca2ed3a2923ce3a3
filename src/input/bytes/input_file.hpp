// A file that many threads read at once, by offset.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "gofr/core/error.hpp"

namespace gofr {

/// A file holds nothing, or no whole frame, as when a run died as it began.
class EmptyFile : public Error {
 public:
  using Error::Error;
};

/// Returns the cause that `errno` holds, in words.
std::string last_error();

/// Fills `bytes` from `offset` on in an open file. Throws Error if the file ends first.
void read_exactly(int descriptor, std::uint64_t offset, std::span<std::byte> bytes);

/// Reads copy from the page cache. Nothing is mapped, so resident memory does not grow with the
/// file, and a file that shrinks meanwhile gives an error instead of a signal. Only a few files
/// stay open at a time, so a trajectory may have thousands. Copies share one file.
class InputFile {
 public:
  /// Throws Error, with the cause but not the path, unless `path` is a readable, regular file that
  /// is not empty. Once `stop` is set, which must outlive it, `read` throws Stopped.
  explicit InputFile(std::filesystem::path path, const std::atomic<bool>* stop = nullptr);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// The size when it was opened.
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Fills `bytes` from `offset` on. Throws Error if the file ends first.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

  /// Fills `bytes`, or less at the end of the file, and returns how many.
  std::size_t read_up_to(std::uint64_t offset, std::span<char> bytes) const;

  /// Returns the bytes from `offset` on, but at most `most`.
  [[nodiscard]] std::string text(std::uint64_t offset, std::uint64_t most = UINT64_MAX) const;

  /// Throws Stopped if `stop` is set.
  void check_stop() const {
    if (stop_ != nullptr && *stop_) throw Stopped();
  }

 private:
  struct Descriptor;

  std::filesystem::path path_;
  const std::atomic<bool>* stop_;
  /// Null if the file is opened for each read.
  std::shared_ptr<const Descriptor> kept_;
  std::filesystem::path absolute_;
  std::uint64_t inode_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace gofr
