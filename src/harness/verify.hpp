// Checks counts against the serial backend's.
#pragma once

#include <functional>
#include <string_view>

#include "gofr/core/backend.hpp"
#include "gofr/core/counts.hpp"

namespace gofr {

/// Counts a whole batch with the serial backend, in short parts on all cores. Each part first asks
/// `proceed`, from any thread. Once that says no, the counts are not whole.
Counts reference_counts(const Batch& batch, const std::function<bool()>& proceed = {});

/// Throws VerificationError, naming `subject` and the first bin that differs.
void require_equal(std::span<const std::uint64_t> counts, std::span<const std::uint64_t> reference,
                   const Bins& bins, std::string_view subject);

/// Tries a backend on a small sample, once on each device, and throws as above. A kernel rests on
/// what its compiler makes of barriers, teams and rounding. Under a compiler that we could not try,
/// a wrong assumption would lose pairs in silence. This makes it fail at the start.
void self_test(Backend& backend, const std::string& subject);

}  // namespace gofr
