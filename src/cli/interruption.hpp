// Turns SIGINT and SIGTERM into a request to stop.
#pragma once

#include <csignal>

#include "gofr/core/immovable.hpp"

namespace gofr::cli {

/// It catches them while it lives. Another SIGINT, a second or more after the first signal, ends
/// the process at once.
class Interruption : Immovable {
 public:
  Interruption();
  ~Interruption();

  [[nodiscard]] static bool requested();

 private:
  struct sigaction usual_interrupt_{};
  struct sigaction usual_terminate_{};
};

}  // namespace gofr::cli
