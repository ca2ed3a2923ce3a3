#include "gofr/input/bytes/spool.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "gofr/input/bytes/input_file.hpp"

namespace gofr {
namespace {

int open_nameless_file() {
  const char* folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): gofr sets none
  std::string name = fmt::format("{}/gofr-XXXXXX", folder && *folder ? folder : "/var/tmp");
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) ::unlink(name.c_str());
  return descriptor;
}

/// A file in tmpfs counts against a job's memory.
std::uint64_t most_bytes_in(int descriptor) {
  struct statfs system{};
  if (::fstatfs(descriptor, &system) == 0 && system.f_type == TMPFS_MAGIC) return 256U << 20U;
  return std::uint64_t{16} << 30U;
}

std::uint64_t free_bytes(int descriptor) {
  struct statfs system{};
  return ::fstatfs(descriptor, &system) == 0 ? std::uint64_t{system.f_bavail} * system.f_frsize : 0;
}

}  // namespace

std::shared_ptr<Spool> Spool::shared() {
  static std::mutex mutex;
  static std::weak_ptr<Spool> last;
  static pid_t owner = 0;
  const std::scoped_lock lock(mutex);
  // A forked process would write over its parent's text.
  std::shared_ptr<Spool> spool =
      std::exchange(owner, ::getpid()) == ::getpid() ? last.lock() : nullptr;
  if (!spool) last = spool = std::make_shared<Spool>();
  return spool;
}

Spool::Spool() : descriptor_(open_nameless_file()) {
  // Writing past `ulimit -f` would end the process.
  rlimit limit{};
  if (descriptor_ < 0 || ::getrlimit(RLIMIT_FSIZE, &limit) != 0) return;
  capacity_ = std::min<std::uint64_t>(most_bytes_in(descriptor_), limit.rlim_cur);
  spared_ = free_bytes(descriptor_) / 2;
}

Spool::~Spool() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::optional<std::uint64_t> Spool::add(std::string_view text) {
  const std::uint64_t offset = size_.fetch_add(text.size());
  if (offset + text.size() > capacity_ || free_bytes(descriptor_) < spared_ + text.size())
    return std::nullopt;
  const ssize_t written =
      ::pwrite(descriptor_, text.data(), text.size(), static_cast<off_t>(offset));
  return written == std::ssize(text) ? std::optional(offset) : std::nullopt;
}

void Spool::read(std::uint64_t offset, std::span<char> bytes) const {
  read_exactly(descriptor_, offset, std::as_writable_bytes(bytes));
}

}  // namespace gofr
