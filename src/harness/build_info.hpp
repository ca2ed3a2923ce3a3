// What made this build, for results and benchmarks to carry.
#pragma once

#include <string_view>

namespace gofr {

struct BuildInfo {
  std::string_view version;
  /// It is "unknown" outside a git checkout.
  std::string_view commit;
  std::string_view compiler;
  std::string_view flags;
};

BuildInfo build_info();

}  // namespace gofr
