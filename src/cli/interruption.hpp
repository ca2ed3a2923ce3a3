// Turns SIGINT and SIGTERM into a request to stop.
#pragma once

#include <csignal>

namespace gofr::cli {

/// It catches them while it lives. Another SIGINT, a second or more after the first signal, ends
/// the process at once.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption(Interruption&&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  Interruption& operator=(Interruption&&) = delete;
  ~Interruption();

  [[nodiscard]] static bool requested();

 private:
  struct sigaction usual_interrupt_{};
  struct sigaction usual_terminate_{};
};

}  // namespace gofr::cli
