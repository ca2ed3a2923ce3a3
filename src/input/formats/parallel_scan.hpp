// Finds the frames of a stretch of a plain text file on all cores.
#pragma once

#include "gofr/input/formats/text_trajectory.hpp"

namespace gofr {

struct ParallelScan {
  /// They follow each other from the start, and are just what `Syntax::scan` would find.
  std::vector<ScannedFrame> frames;
  /// The offset from which another try is worth while.
  std::uint64_t next_try = UINT64_MAX;
};

/// Scans from `start`, where a frame ends, towards `end`. Frames have about `frame_bytes`. It stops
/// before anything unusual, such as damage or a frame that changes the syntax's state, so that the
/// caller meets that in order and can word the message.
ParallelScan scan_in_parallel(FileText& text, const Syntax& syntax, Place start, std::uint64_t end,
                              std::uint64_t frame_bytes);

}  // namespace gofr
