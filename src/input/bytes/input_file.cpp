#include "gofr/input/bytes/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/core/immovable.hpp"

namespace gofr {
namespace {

// Well below the limit on open files, which is 256 on macOS and often 1,024 on Linux.
constexpr int max_kept_open = 32;

constexpr std::string_view pipe_remedy =
    "a pipe cannot be read, since gofr goes through its input more than once; save it to a file "
    "first";

}  // namespace

std::string last_error() {
  return std::generic_category().message(errno);
}

void read_exactly(int descriptor, std::uint64_t offset, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t got = ::pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw Error("reading failed: " + last_error());
    if (got == 0) throw Error("the file ends too early; it was cut, or is still being written");
    offset += got;
    bytes = bytes.subspan(got);
  }
}

struct InputFile::Descriptor : Immovable {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  explicit Descriptor(const std::filesystem::path& path)
      : number(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (number < 0 && path == "-") {
      throw Error("stands for the standard input, but {}", pipe_remedy);
    }
    if (number < 0) throw Error("cannot be opened: " + last_error());
    ++alive;
  }
  ~Descriptor() {
    ::close(number);
    --alive;
  }

  [[nodiscard]] struct stat status() const {
    struct stat result{};
    if (::fstat(number, &result) != 0) throw Error("cannot be opened: " + last_error());
    return result;
  }

  const int number;
  static inline std::atomic<int> alive = 0;
};

InputFile::InputFile(std::filesystem::path path, const std::atomic<bool>* stop)
    : path_(std::move(path)), stop_(stop), kept_(std::make_shared<Descriptor>(path_)) {
  const struct stat status = kept_->status();
  if (S_ISDIR(status.st_mode)) throw Error("is a folder, not a file");
  if (!S_ISREG(status.st_mode)) throw Error("is a pipe or a device, and {}", pipe_remedy);
  if (status.st_size == 0) throw EmptyFile("is empty");
  size_ = status.st_size;
  inode_ = status.st_ino;
  if (Descriptor::alive > max_kept_open) {
    absolute_ = std::filesystem::absolute(path_);
    kept_.reset();
  }
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  check_stop();
  if (kept_) return read_exactly(kept_->number, offset, bytes);
  const Descriptor descriptor(absolute_);
  if (descriptor.status().st_ino != inode_) throw Error("was replaced while it was being read");
  read_exactly(descriptor.number, offset, bytes);
}

std::size_t InputFile::read_up_to(std::uint64_t offset, std::span<char> bytes) const {
  bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), size_ - offset));
  read(offset, std::as_writable_bytes(bytes));
  return bytes.size();
}

std::string InputFile::text(std::uint64_t offset, std::uint64_t most) const {
  std::string found(std::min(most, size_ - std::min(offset, size_)), '\0');
  read(offset, std::as_writable_bytes(std::span(found)));
  return found;
}

}  // namespace gofr
