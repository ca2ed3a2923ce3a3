// Files that appear whole or not at all.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "gofr/core/immovable.hpp"

namespace gofr {

/// Writes to a temporary file beside the target, and renames it over the target on `commit`.
/// Without a commit, an earlier file stays as it was. Every member throws Error, naming the file.
class OutputFile : Immovable {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Makes sure that all is on the disk. This is where a full disk shows at the latest, so finish
  /// every file of a set before committing the first.
  void finish();
  void commit();

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  std::filesystem::path path_;
  /// `path_` with links followed, so that a link stays a link.
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

/// Whether two paths lead to one file, which need not exist.
bool same_place(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws Error if `path` cannot be written, or is one of `inputs` under any name.
void check_output(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);

}  // namespace gofr
