// The command line, as a function.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "gofr/harness/communicator.hpp"

namespace gofr::cli {

enum ExitCode : std::uint8_t {
  done = 0,
  failure = 1,
  bad_usage = 2,
  counts_differ = 3,
  interrupted = 4,
};

struct Console {
  /// Data.
  std::ostream& out;
  /// Progress, warnings, errors and the summary.
  std::ostream& err;
  bool err_is_terminal = false;
};

/// `arguments` are those after the program's name. Every rank calls it, and gets the same exit
/// code. Only rank 0 writes.
ExitCode run(const std::vector<std::string>& arguments, const Console& console,
             Communicator& ranks);

}  // namespace gofr::cli
