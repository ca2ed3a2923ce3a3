// The warnings and notes that a result keeps, so that they outlast the run's terminal.
#pragma once

#include <vector>

#include "gofr/core/note.hpp"

namespace gofr {

/// Neither list has a repeat.
struct Remarks {
  /// A warning is of a number that is right, but may surprise.
  std::vector<Message> warnings;
  /// A note says what a run decided by default.
  std::vector<Message> notes;

  /// Keeps a warning, or a `note`.
  void add(const Message& message);
  Remarks& operator+=(const Remarks& other);

  /// Returns a Warn that keeps all that it gets here, and passes the warnings on to `next`, which
  /// may be empty.
  [[nodiscard]] Warn recorder(Warn next);
};

/// Spells the options in remarks as files have them, which is as the command line's long flags.
std::vector<std::string> stored_texts(const std::vector<Message>& remarks);

}  // namespace gofr
