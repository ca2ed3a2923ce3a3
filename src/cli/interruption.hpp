// Turns Ctrl-C, a hang-up and the signals of schedulers into a request to stop.
#pragma once

#include <array>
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
  static constexpr std::array signals{SIGINT, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGTERM};

  std::array<struct sigaction, signals.size()> usual_{};
};

}  // namespace gofr::cli
