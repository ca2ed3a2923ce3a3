// Finds the chunks of a GSD file: named arrays, each of which belongs to a frame.
#pragma once

#include <set>

#include "gofr/core/immovable.hpp"
#include "gofr/input/formats/stored_array.hpp"

namespace gofr {

inline constexpr std::string_view gsd_magic = "\xdf\x65\xdf\x65\xdf\x65\xdf\x65";

struct GsdChunk {
  std::uint64_t frame = 0;
  /// It is empty if the index is damaged here.
  std::string_view name;
  StoredArray values;
  std::uint64_t columns = 1;
};

/// It keeps only where each frame's entries lie in the file's own index.
class GsdIndex : Immovable {
 public:
  /// `file` must outlive it. Throws Error if the file is damaged, or not in HOOMD-blue's schema.
  explicit GsdIndex(const InputFile& file);

  /// The whole frames, and whether the file ends inside another.
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] bool is_cut() const { return cut_; }

  [[nodiscard]] std::vector<GsdChunk> chunks(std::size_t frame) const;

  /// Whether any frame but the first has a chunk of this name.
  [[nodiscard]] bool recurs(std::string_view name) const { return recurring_.contains(name); }

 private:
  void scan(std::uint64_t allocated);
  [[nodiscard]] std::vector<GsdChunk> entries(std::uint64_t first, std::uint64_t count) const;

  const InputFile& file_;
  std::uint64_t location_ = 0;
  /// The names of all the file's chunks. They point into the list.
  std::string list_;
  std::vector<std::string_view> names_;
  std::set<std::string_view> recurring_;
  /// Each frame's first entry, and then the end of the last frame's.
  std::vector<std::uint64_t> starts_{0};
  bool cut_ = false;
};

}  // namespace gofr
