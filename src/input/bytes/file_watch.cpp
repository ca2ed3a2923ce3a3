#include "gofr/input/bytes/file_watch.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <tuple>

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
  if (size <= samples * sample_bytes)
    return std::hash<std::string>()(file.text(header_bytes, size));
  std::string text;
  for (std::uint64_t k = 0; k < samples; ++k)
    text += file.text(header_bytes + (size - sample_bytes) * k / (samples - 1), sample_bytes);
  return std::hash<std::string>()(text);
}

std::optional<struct stat> status_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status;
}

}  // namespace

FileWatch watch_file(const std::filesystem::path& path, const std::atomic<bool>& stop) try {
  const std::optional first = status_of(path);
  if (!first) return [] {};
  return [path, first = *first, hash = hash_of_samples(InputFile(path, &stop), first->st_size)] {
    const std::optional now = status_of(path);
    if (!now || now->st_ino != first.st_ino) return;
    const auto stamp = [](const struct stat& s) {
      return std::tuple(s.st_size, s.st_mtim.tv_sec, s.st_mtim.tv_nsec);
    };
    if (stamp(*now) == stamp(first)) return;
    // Samples would miss a few frames, so only a file that has grown gets the benefit of the doubt.
    if (now->st_size > first.st_size && hash_of_samples(InputFile(path), first.st_size) == hash)
      return;
    throw Error(
        "{}: was written over while it was being read; run again once it is finished, or on a copy",
        path.string());
  };
} catch (const Error&) {
  return [] {};
}

}  // namespace gofr
