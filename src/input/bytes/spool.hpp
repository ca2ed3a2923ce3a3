// A temporary file that keeps decompressed text, so that it need not be decompressed again.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "gofr/core/immovable.hpp"

namespace gofr {

/// It lies in TMPDIR, or else in /var/tmp, and has no name, so it is gone however the process ends.
/// It takes at most 16 GiB, and leaves half of the free space. Any thread may use it.
class Spool : Immovable {
 public:
  /// All open files share one, since a trajectory may have more files than a process may open.
  static std::shared_ptr<Spool> shared();

  Spool();
  ~Spool();

  /// Returns where the text is kept, or nothing if there is no room for it.
  std::optional<std::uint64_t> add(std::string_view text);

  /// Throws Error if the disk fails.
  void read(std::uint64_t offset, std::span<char> bytes) const;

 private:
  int descriptor_;
  std::uint64_t capacity_ = 0;
  /// Ranks may fill one disk together, so each stops when the free space falls to this.
  std::uint64_t spared_ = 0;
  std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace gofr
