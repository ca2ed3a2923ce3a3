// Each thread takes a share of the bytes, and guesses where the first frame in it opens. The guess
// is proved right if the frames of the share before it end at that very place.

#include "gofr/input/formats/parallel_scan.hpp"

#include <tbb/task_arena.h>

#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

/// The frames that open in one share. Lines count from the start of the share.
struct Share {
  std::optional<Place> opening;
  std::vector<ScannedFrame> frames;
  /// Where the next share's first frame must open. There is none if the scan gave up.
  std::optional<Place> sequel;
};

/// Unless `must_search`, a frame opens at `from`.
Share scan_share(FileText& text, const Syntax& syntax, std::uint64_t from, std::uint64_t to,
                 bool must_search) {
  const std::unique_ptr<Syntax> own = syntax.fork();
  Share share;
  try {
    Lines lines(text, {must_search ? from - 1 : from});
    if (must_search) lines.require();
    while (!share.sequel) {
      const bool opens = own->may_open_frame(lines.require_filled());
      if (!opens && must_search && !share.opening && lines.place().offset < to) continue;
      if (!opens) break;
      lines.put_back();
      if (!share.opening) share.opening = lines.place();
      if (ScannedFrame frame; lines.place().offset >= to) {
        share.sequel = lines.place();
      } else if (own->scan(lines, frame) && !lines.lacks_newline()) {
        frame.end = lines.place();
        share.frames.push_back(frame);
      }
    }
  } catch (const Error&) {
    share.sequel.reset();
  }
  return own->has_state_of(syntax) ? share : Share{};
}

}  // namespace

ParallelScan scan_in_parallel(FileText& text, const Syntax& syntax, Place start, std::uint64_t end,
                              std::uint64_t frame_bytes) {
  // A search passes over half a frame, so a share has several.
  const std::uint64_t least = std::max<std::uint64_t>(8 * frame_bytes, 1U << 16U);
  const std::uint64_t threads = tbb::this_task_arena::max_concurrency();
  const std::uint64_t count = std::min((end - start.offset) / least, 4 * threads);
  if (text.is_compressed() || threads < 2 || count < 2 || !syntax.fork()) return {};
  const std::uint64_t size = std::min((end - start.offset) / count, 8 * least);
  std::vector<Share> shares(count);
  for_each_index(0, shares.size(), [&](std::size_t k) {
    const std::uint64_t from = start.offset + k * size;
    shares[k] = scan_share(text, syntax, from, from + size, k > 0);
  });

  // Tries that fail come ever further apart, so they cost little in all.
  ParallelScan found{.next_try = 2 * (start.offset + count * size)};
  std::optional<Place> due;
  for (Share& share : shares) {
    if (!share.opening || (due && due->offset != share.opening->offset)) return found;
    const std::uint64_t lines_before = due ? due->lines - share.opening->lines : start.lines;
    for (ScannedFrame& frame : share.frames) {
      frame.start->lines += lines_before;
      frame.end->lines += lines_before;
      found.frames.push_back(frame);
    }
    if (!share.sequel) return found;
    due = {share.sequel->offset, share.sequel->lines + lines_before};
  }
  found.next_try = 0;
  return found;
}

}  // namespace gofr
