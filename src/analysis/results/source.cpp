#include "gofr/analysis/results/source.hpp"

#include "gofr/core/counts.hpp"
#include "gofr/input/bytes/input_file.hpp"

namespace gofr {
namespace {

// Four for each doubling of the size, and none in the header, where DCD counts its frames. Stored
// results hold them, so they must not change.
std::vector<std::uint64_t> find_landmarks(const InputFile& file) {
  constexpr std::uint64_t sample_bytes = 4096;
  std::vector<std::uint64_t> landmarks;
  Counts words(sample_bytes / sizeof(std::uint64_t));
  for (std::uint64_t k = 0;; ++k) {
    const std::uint64_t place = (4 + k % 4) * (std::uint64_t{1024} << k / 4);
    if (place + sample_bytes > file.size()) return landmarks;
    file.read(place, std::as_writable_bytes(std::span(words)));
    landmarks.push_back(hash_of(words));
  }
}

/// Goes on with `hash_of` over so many bytes of 0, each of which only multiplies it by FNV's prime.
std::uint64_t hash_with_zeros(std::uint64_t hash, std::uint64_t bytes) {
  for (std::uint64_t power = 0x100000001b3; bytes > 0; bytes /= 2, power *= power) {
    if (bytes % 2 == 1) hash *= power;
  }
  return hash;
}

}  // namespace

// Replicas can have the same start, and the same frozen atoms at their end, so the samples are
// spread through the file, and unevenly, so as not to fall on one place of each frame. Stored
// results hold the fingerprint, so it must not change.
SourceFile identify(const std::filesystem::path& path, std::size_t frames) {
  constexpr std::uint64_t last_sample = 31;
  constexpr std::uint64_t sample_bytes = 4096;
  const InputFile file(path);
  constexpr std::uint64_t all_bytes = (last_sample + 1) * sample_bytes;
  Counts words(ceil_div<std::uint64_t>(std::min(file.size(), all_bytes), sizeof(std::uint64_t)));
  const std::span<std::byte> room = std::as_writable_bytes(std::span(words));
  if (file.size() <= room.size()) {
    file.read(0, room.first(file.size()));
  } else {
    for (std::uint64_t k = 0; k <= last_sample; ++k) {
      file.read((file.size() - sample_bytes) * k * k / (last_sample * last_sample),
                room.subspan(k * sample_bytes, sample_bytes));
    }
  }
  return {path.string(), file.size(), hash_with_zeros(hash_of(words), all_bytes - room.size()),
          frames, frames > 0 ? find_landmarks(file) : std::vector<std::uint64_t>()};
}

// Stored results hold the digest, so it must not change.
SourceFile identify_whole(const std::filesystem::path& path) {
  constexpr std::size_t words_at_a_time = 1U << 16U;
  SourceFile found = identify(path);
  const InputFile file(path);
  std::uint64_t digest = 0;
  Counts words;
  for (std::uint64_t place = 0; place < file.size(); place += words.size() * sizeof digest) {
    const std::uint64_t bytes = std::min(words_at_a_time * sizeof digest, file.size() - place);
    words.assign(ceil_div(bytes, sizeof digest), 0);
    file.read(place, std::as_writable_bytes(std::span(words)).first(bytes));
    // A word at a time is eight times as fast as `hash_of`.
    for (const std::uint64_t word : words) {
      digest = (digest ^ word) * 0x9e3779b97f4a7c15;
      digest ^= digest >> 32U;
    }
  }
  found.digest = digest;
  return found;
}

bool SourceFile::is_stage_of(const SourceFile& other) const {
  if (bytes == other.bytes) return fingerprint == other.fingerprint;
  // Replicas can share their first frame, so the landmarks must reach well past it.
  constexpr std::size_t fewest_frames = 4;
  const auto [ours, theirs] = std::ranges::mismatch(landmarks, other.landmarks);
  return std::min(frames, other.frames) >= fewest_frames && ours != landmarks.begin() &&
         (ours == landmarks.end() || theirs == other.landmarks.end());
}

std::vector<SourceFile> Source::all_files() const {
  std::vector<SourceFile> all = files;
  for (const std::optional<SourceFile>& file : {topology, index, cell_file}) {
    if (file) all.push_back(*file);
  }
  return all;
}

std::vector<FramesOfFile> Source::by_file(FrameRange chosen) const {
  std::vector<FramesOfFile> found;
  std::size_t start = 0;
  for (const SourceFile& file : files) {
    const std::size_t end = start + file.frames;
    std::size_t in_file = 0;
    const auto add_kept = [&](std::size_t count) {
      if (FrameRange own = common_frames(chosen, {start, 1, count}); own.count > 0) {
        own.first = own.first - start + in_file;
        found.push_back({&file, own});
      }
      start += count;
    };
    for (const FrameRange& gap : file.left_out) {
      add_kept(gap.first - in_file);
      in_file = gap.first + gap.count;
    }
    add_kept(end - start);
  }
  return found;
}

void Source::note_hash(std::uint64_t hash) {
  const auto place = std::ranges::lower_bound(frame_hashes, hash);
  if (place != frame_hashes.end() && *place == hash) return;
  frame_hashes.insert(place, hash);
  if (frame_hashes.size() > kept_frame_hashes) frame_hashes.pop_back();
}

}  // namespace gofr
