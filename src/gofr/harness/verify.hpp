// Checks counts against the serial backend's.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "gofr/core/batch.hpp"

namespace gofr {

/// counts[group pair][bin]
using Counts = std::vector<std::uint64_t>;

/// The serial backend's counts of a whole batch. The cores run it on short parts. Each part first
/// asks `proceed`, from any thread; once that says no, the counts are not whole.
Counts reference_counts(const Batch& batch, const std::function<bool()>& proceed = {});

/// Throws VerificationError, naming `subject` and the first bin that differs.
void require_equal(std::span<const std::uint64_t> counts, std::span<const std::uint64_t> reference,
                   const Bins& bins, std::string_view subject);

/// Stands for counts that take too long to recount for every benchmark.
struct Digest {
  std::uint64_t pairs = 0;
  /// 64-bit FNV-1a over the counts as little-endian bytes.
  std::uint64_t hash = 0;

  bool operator==(const Digest&) const = default;
};

Digest digest_of(std::span<const std::uint64_t> counts);

/// total[k] += counts[k]
void add_counts(std::span<std::uint64_t> total, std::span<const std::uint64_t> counts);

}  // namespace gofr
