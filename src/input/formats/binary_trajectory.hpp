// What the readers of binary files share: any frame can be read at any time, on any thread.
#pragma once

#include <string_view>
#include <utility>

#include "gofr/input/bytes/input_file.hpp"
#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

class BinaryTrajectory : public Trajectory {
 public:
  [[nodiscard]] LabelledDecoder fetch(std::size_t frame, std::optional<std::uint64_t> known) final;
  [[nodiscard]] std::uint64_t fingerprint() final { return labels_hash(0).value_or(0); }
  [[nodiscard]] Topology topology() final { return describe(0); }

 protected:
  BinaryTrajectory(InputFile file, std::string_view format)
      : Trajectory({file.path().string(), std::string(format)}), file_(std::move(file)) {}

  [[nodiscard]] const InputFile& file() const { return file_; }
  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  /// For a writer that drops the cell's orientation: adds the caveat if the first or last is
  /// skewed.
  void doubt_orientation(const std::string& writer);

  virtual void decode(std::size_t frame, std::span<Vec3f> positions) const = 0;

  /// What a frame says of its atoms, and a hash of that, if frames may differ in it.
  [[nodiscard]] virtual Topology describe(std::size_t frame) const {
    return {.atoms = info(frame).atoms};
  }
  [[nodiscard]] virtual std::optional<std::uint64_t> labels_hash(std::size_t /*frame*/) const {
    return std::nullopt;
  }

 private:
  InputFile file_;
};

[[noreturn]] void throw_no_whole_frame(std::size_t atoms);

/// Throws Error for a name so long that a copy for each atom would exhaust the memory.
std::string_view checked_name(std::string_view name);

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool has_at(std::string_view head, std::size_t offset, std::string_view text) {
  return head.size() >= offset && head.substr(offset).starts_with(text);
}

}  // namespace gofr
