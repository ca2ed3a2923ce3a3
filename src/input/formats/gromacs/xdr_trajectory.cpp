#include "gofr/input/formats/gromacs/xdr_trajectory.hpp"

#include <utility>

#include "gofr/input/formats/binary_trajectory.hpp"

namespace gofr {
namespace {

class XdrTrajectory final : public BinaryTrajectory {
 public:
  XdrTrajectory(InputFile input, const XdrFormat& format)
      : BinaryTrajectory(std::move(input), format.name), format_(format) {
    traits_.length_factor = angstroms_per_nm;
    bool cut = false;
    try {
      index_frames();
    } catch (const CutShort&) {
      cut = true;
    } catch (const Error& error) {
      if (frames_.empty()) throw Error(fmt::format("frame 0: {}", error.what()));
      end_in_damage(error.what());
    }
    if (frames_.empty()) {
      if (!cut) throw Error("holds no positions, only velocities or forces");
      if (atoms_) throw_no_whole_frame(*atoms_);
      throw EmptyFile("holds no whole frame; it ends in the first header");
    }
    if (cut) warn(cut_frame_warning(*this));
  }

  [[nodiscard]] std::size_t size() const override { return frames_.size(); }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override { return frames_[frame].info; }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    const auto read = [this, frame](std::span<std::byte> bytes) {
      return read_frame(frame, bytes);
    };
    return PackedReader{frames_[frame].bytes + xtc::padding, read, compressed_};
  }

 private:
  struct Entry {
    std::uint64_t offset;
    std::uint64_t bytes;
    FrameInfo info;
  };

  std::variant<xtc::Frame, PlainFrame> read_frame(std::size_t frame,
                                                  std::span<std::byte> bytes) const {
    file().read(frames_[frame].offset, bytes.first(frames_[frame].bytes));
    const auto found = format_.describe(bytes);
    const auto atoms = std::visit([](const auto& either) { return either.atoms; }, found);
    if (std::cmp_not_equal(atoms, *atoms_) ||
        std::holds_alternative<xtc::Frame>(found) != compressed_)
      xtc::throw_damaged();
    return found;
  }

  void decode(std::size_t frame, std::span<Vec3f> positions) const override {
    thread_local std::vector<std::byte> bytes;
    bytes.resize(frames_[frame].bytes + xtc::padding);
    const auto found = read_frame(frame, bytes);
    if (compressed_)
      return xtc::decode(std::get<xtc::Frame>(found), bytes.data(), nullptr, positions.data());
    const auto& plain = std::get<PlainFrame>(found);
    XdrReader reader(bytes);
    reader.skip(plain.offset);
    plain.is_double ? reader.take_positions<double>(positions)
                    : reader.take_positions<float>(positions);
  }

  /// The damage may have begun inside the frame before the header that shows it.
  void end_in_damage(const std::string& cause) {
    traits_.damage = where(size()) + ": " + cause;
    try {
      std::vector<Vec3f> positions(frames_.back().info.atoms);
      decode(size() - 1, positions);
      if (positions.empty() || positions.back() != Vec3f{0, 0, 0}) return;
      throw Error("the positions end in zeros, so the file is damaged here");
    } catch (const Error& error) {
      frames_.pop_back();
      if (frames_.empty()) throw Error(fmt::format("frame 0: {}", error.what()));
      traits_.damage = where(size()) + ": " + error.what();
    }
  }

  void index_frames() {
    for (std::uint64_t offset = 0; offset < file().size();) {
      const XdrFrame frame = header_at(offset);
      if (frame.info.atoms != atoms_.value_or(frame.info.atoms)) {
        throw Error(fmt::format("this frame has {} atoms, and the first has {}", frame.info.atoms,
                                atoms_.value_or(0)));
      }
      atoms_ = frame.info.atoms;
      compressed_ = frame.is_compressed;
      if (frame.size > file().size() - offset) {
        check_is_last(offset);
        throw CutShort();
      }
      if (frame.has_positions) frames_.push_back({offset, frame.needed, frame.info});
      offset += frame.size;
    }
  }

  [[nodiscard]] XdrFrame header_at(std::uint64_t offset) const {
    std::array<std::byte, max_xdr_header> bytes{};
    const auto head =
        std::span(bytes).first(std::min<std::uint64_t>(bytes.size(), file().size() - offset));
    file().read(offset, head);
    XdrReader reader(head);
    return format_.read_header(reader);
  }

  /// A damaged size looks like a cut, but would hide the frames after it. All start alike.
  void check_is_last(std::uint64_t offset) const {
    constexpr std::size_t signature = 8;
    const std::string rest = file().text(offset);
    if (rest.find(rest.substr(0, signature), signature) != std::string::npos) {
      throw Error("the frame's size runs over the next frame, so the file is damaged here");
    }
  }

  XdrFormat format_;
  std::optional<std::size_t> atoms_;
  std::vector<Entry> frames_;
  bool compressed_ = false;
};

}  // namespace

std::unique_ptr<Trajectory> open_xdr(InputFile file, const XdrFormat& format) {
  return std::make_unique<XdrTrajectory>(std::move(file), format);
}

}  // namespace gofr
