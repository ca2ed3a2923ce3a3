// Notices a file that is written over while it is being read.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>

namespace gofr {

/// Throws Error, naming the file, if it has changed since the watch began.
using FileWatch = std::function<void()>;

/// It goes by the file's size and time, and for a file that has grown, by samples of what it held
/// at first. So appending to the file is no change. Neither is giving its name to another file,
/// which leaves an open one as it was. A file that cannot be read is not watched, since its reader
/// will say why. Throws Stopped once `stop` is set.
FileWatch watch_file(const std::filesystem::path& path, const std::atomic<bool>& stop);

}  // namespace gofr
