// Takes the adapter's place in a build without chemfiles.

#include "gofr/core/error.hpp"
#include "gofr/input/formats/readers.hpp"

namespace gofr {

std::unique_ptr<Trajectory> open_with_chemfiles(const InputFile& /*file*/,
                                                std::string_view /*format*/,
                                                std::string_view plugin) {
  throw Error(
      "reading {} needs chemfiles, which this build lacks; run 'scripts/setup chemfiles', then "
      "configure with -DGOFR_CHEMFILES=ON and build again",
      plugin);
}

}  // namespace gofr
