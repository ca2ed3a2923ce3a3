#include "gofr/formats/xdr_trajectory.hpp"

#include <utility>

namespace gofr {
namespace {

class XdrTrajectory final : public Trajectory {
 public:
  XdrTrajectory(InputFile file, const XdrFormat& format) : file_(std::move(file)), format_(format) {
    try {
      index_frames();
    } catch (const CutShort&) {
      cut_ = true;
    } catch (const Error& error) {
      throw Error(fmt::format("frame {}: {}", frames_.size(), error.what()));
    }
    if (!frames_.empty()) return;
    if (!cut_) throw Error("holds no positions, only velocities or forces");
    throw Error(
        atoms_ ? fmt::format("holds no whole frame of the {} atoms that its header claims", *atoms_)
               : "holds no whole frame; it ends in the first header");
  }

  [[nodiscard]] std::size_t size() const override { return frames_.size(); }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override { return frames_[frame].info; }

  [[nodiscard]] FrameDecoder fetch(std::size_t frame) override {
    return [this, frame](std::span<Vec3f> positions) {
      const Entry& entry = frames_[frame];
      thread_local std::vector<std::byte> bytes;
      bytes.resize(entry.bytes + xtc::padding);
      file_.read(entry.offset, std::span(bytes).first(entry.bytes));
      format_.decode(bytes, positions);
    };
  }

  [[nodiscard]] std::optional<PackedReader> fetch_packed(std::size_t frame) override {
    if (!packed_) return std::nullopt;
    const auto read = [this, frame](std::span<std::byte> bytes) {
      file_.read(frames_[frame].offset, bytes.first(frames_[frame].bytes));
      const xtc::Frame bits = format_.describe_bits(bytes);
      if (std::cmp_not_equal(bits.atoms, *atoms_)) xtc::throw_damaged();
      return bits;
    };
    return PackedReader{frames_[frame].bytes + xtc::padding, read};
  }

  [[nodiscard]] std::string where(std::size_t frame) const override {
    return fmt::format("{}, frame {}", file_.path().string(), frame);
  }

  [[nodiscard]] std::string format() const override { return std::string(format_.name); }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    if (!cut_) return {};
    return {cut_frame_warning(*this)};
  }

 private:
  struct Entry {
    std::uint64_t offset;
    std::uint64_t bytes;
    FrameInfo info;
  };

  void index_frames() {
    for (std::uint64_t offset = 0; offset < file_.size();) {
      const XdrFrame frame = header_at(offset);
      if (frame.info.atoms != atoms_.value_or(frame.info.atoms)) {
        throw Error(fmt::format("this frame has {} atoms, and the first has {}", frame.info.atoms,
                                atoms_.value_or(0)));
      }
      atoms_ = frame.info.atoms;
      packed_ = frame.is_packed;
      if (frame.size > file_.size() - offset) {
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
        std::span(bytes).first(std::min<std::uint64_t>(bytes.size(), file_.size() - offset));
    file_.read(offset, head);
    XdrReader reader(head);
    return format_.read_header(reader);
  }

  /// A damaged size looks like a cut, but would hide the frames after it. All start alike.
  void check_is_last(std::uint64_t offset) const {
    constexpr std::size_t signature = 8;
    std::vector<std::byte> rest(file_.size() - offset);
    file_.read(offset, rest);
    const std::span all(rest);
    if (!std::ranges::search(all.subspan(signature), all.first(signature)).empty()) {
      throw Error("the frame's size runs over the next frame, so the file is damaged here");
    }
  }

  InputFile file_;
  XdrFormat format_;
  std::optional<std::size_t> atoms_;
  std::vector<Entry> frames_;
  bool packed_ = false;
  bool cut_ = false;
};

}  // namespace

std::unique_ptr<Trajectory> open_xdr(InputFile file, const XdrFormat& format) {
  return std::make_unique<XdrTrajectory>(std::move(file), format);
}

}  // namespace gofr
