// A batch that is ready to be counted, wherever its positions are.
#pragma once

#include <functional>

#include "gofr/input/decoding/batch_maker.hpp"

namespace gofr {

struct ReadyBatch {
  Batch view;
  /// Returns the same batch with its positions in the host's memory.
  std::function<Batch()> on_host;
  /// The references recount it, and any difference is a VerificationError.
  bool verify = false;
  /// This has made it, if its positions are on a device.
  BatchMaker* maker = nullptr;
};

}  // namespace gofr
