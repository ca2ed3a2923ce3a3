#include "gofr/input/bytes/file_watch.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/input_file.hpp"

namespace gofr {
namespace {

// DCD and NetCDF count their frames within these bytes, so appending changes them.
constexpr std::uint64_t header_bytes = 96;
constexpr std::uint64_t sample_bytes = 4096;
constexpr std::uint64_t samples = 32;

/// Of all that lies between the header and `end`, or of samples from the one to the other.
std::uint64_t hash_of_samples(const InputFile& file, std::uint64_t end) {
  const std::uint64_t size = end - std::min(header_bytes, end);
  std::string text(std::min(size, samples * sample_bytes), '\0');
  const std::span<std::byte> room = std::as_writable_bytes(std::span(text));
  if (size == room.size()) {
    file.read(header_bytes, room);
  } else {
    for (std::uint64_t k = 0; k < samples; ++k) {
      file.read(header_bytes + (size - sample_bytes) * k / (samples - 1),
                room.subspan(k * sample_bytes, sample_bytes));
    }
  }
  return std::hash<std::string>()(text);
}

struct Stamp {
  std::uint64_t inode;
  std::uint64_t size;
  std::filesystem::file_time_type written;
};

std::optional<Stamp> stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  std::error_code ignored;
  return Stamp{status.st_ino, static_cast<std::uint64_t>(status.st_size),
               std::filesystem::last_write_time(path, ignored)};
}

}  // namespace

FileWatch watch_file(const std::filesystem::path& path, const std::atomic<bool>& stop) try {
  const std::optional<Stamp> first = stamp_of(path);
  if (!first) return [] {};
  return [path, first = *first, hash = hash_of_samples(InputFile(path, &stop), first->size)] {
    const std::optional<Stamp> now = stamp_of(path);
    if (!now || now->inode != first.inode) return;
    if (now->size == first.size && now->written == first.written) return;
    // Samples would miss a few frames, so only a file that has grown gets the benefit of the doubt.
    if (now->size > first.size && hash_of_samples(InputFile(path), first.size) == hash) return;
    throw Error(path.string() +
                ": was written over while it was being read; run again once it is finished, or on "
                "a copy");
  };
} catch (const Error&) {
  return [] {};
}

}  // namespace gofr
