#include "gofr/input/bytes/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/input_file.hpp"

namespace gofr {
namespace {

namespace fs = std::filesystem;

/// Unlike `canonical`, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int link = 0; link < most_links && fs::is_symlink(path, error); ++link) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

constexpr const char* open_files = "/proc/self/fd";

fs::path temporary_name(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format(".gofr-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(follow_links(path_)) {
  std::error_code error;
  const fs::file_status earlier = fs::status(target_, error);
  if (!fs::status_known(earlier)) fail(error.message());
  if (fs::exists(earlier)) {
    if (!fs::is_regular_file(earlier)) fail("it is a folder or a device");
    if (::access(target_.c_str(), W_OK) != 0) fail(last_error());
  }
  // A file without a name vanishes if the program is killed. Not every file system has them.
  if (fs::exists(open_files, error)) {
    const fs::path folder = target_.parent_path() / ".";
    descriptor_ = ::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) {
    const fs::path name = temporary_name(target_);
    descriptor_ = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail(last_error());
    temporary_ = name;
  }
  // Some file systems keep no permissions, which is no reason to lose a result.
  if (fs::exists(earlier)) ::fchmod(descriptor_, static_cast<mode_t>(earlier.permissions()));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail(last_error());
    bytes = bytes.subspan(written);
  }
}

void OutputFile::finish() {
  if (descriptor_ < 0) return;
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail(last_error());
  if (temporary_.empty()) {
    const std::string unnamed = fmt::format("{}/{}", open_files, descriptor_);
    const fs::path name = temporary_name(target_);
    if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail(last_error());
    }
    temporary_ = name;
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) fail(last_error());
}

void OutputFile::commit() {
  finish();
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail(last_error());
  temporary_.clear();
}

void OutputFile::fail(std::string_view cause) const {
  throw Error("{}: cannot be written: {}", path_.string(), cause);
}

bool same_place(const fs::path& a, const fs::path& b) {
  return fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

void check_output(const fs::path& path, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    std::error_code error;
    if (fs::equivalent(path, input, error)) {
      throw Error("{}: is also an input; choose another name for the output", path.string());
    }
  }
  const OutputFile trial(path);
}

}  // namespace gofr
