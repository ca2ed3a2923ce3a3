// Times a backend on a deck, alone or with other ranks, and gives a time only for the right counts.
#pragma once

#include <deque>

#include "gofr/core/error.hpp"
#include "gofr/harness/communicator.hpp"
#include "gofr/harness/decks.hpp"
#include "gofr/harness/device_pool.hpp"

namespace gofr {

/// A digest stands for counts that take too long to recount for every benchmark.
struct Digest {
  std::uint64_t pairs = 0;
  std::uint64_t hash = 0;

  bool operator==(const Digest&) const = default;
};

class WrongDigest : public VerificationError {
 public:
  WrongDigest(const std::string& subject, Digest counted, Digest expected);

  Digest digest;
};

enum class Scaling : std::uint8_t {
  strong,  ///< The ranks share one deck.
  weak,    ///< Each rank counts a whole deck.
};

/// This rank's share of a deck's first frames, cut into batches as the pipeline would, in the
/// backend's memory. All ranks must make the same calls, and all then throw the same errors.
class LoadedDeck {
 public:
  LoadedDeck(const Deck& deck, std::size_t frames, const DevicePool& pool, Communicator& ranks,
             Scaling scaling = Scaling::strong);

  /// Has each worker count a tiny part, so that its kernels are loaded before any clock runs.
  void warm_up(DevicePool& pool) const;

  /// Counts the deck with all workers at once, and returns the seconds that the slowest rank's
  /// counting took. Throws WrongDigest instead if the counts do not match `expected`.
  double measure(DevicePool& pool, const Digest& expected) const;

  /// Recounts the deck with the serial backend.
  [[nodiscard]] Digest reference_digest() const;

 private:
  void load(const Deck& deck, std::size_t first, std::size_t end, Part part,
            const DevicePool& pool);

  Communicator& ranks_;
  Scaling scaling_;
  double frame_seconds_;
  std::deque<BatchBuffer> buffers_;
  std::vector<Batch> batches_;
};

}  // namespace gofr
