#include "gofr/input/formats/gromacs/xdr_trajectory.hpp"

#include <utility>

#include "gofr/input/bytes/fields.hpp"

namespace gofr {
namespace {

// No frame's header and cell take more.
constexpr std::size_t max_xdr_header = 256;

/// XdrReader would check its bounds for each atom, which makes a job on a TRR a third slower.
template <class Real>
void decode_plain(const std::byte* bytes, std::span<Vec3f> positions) {
  const auto at = [&](std::size_t k) {
    return load<Real>(bytes + k * sizeof(Real), std::endian::big);
  };
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = to_position(angstroms_per_nm * Vec3d{at(3 * i), at(3 * i + 1), at(3 * i + 2)});
}

class XdrTrajectory final : public BinaryTrajectory {
 public:
  XdrTrajectory(InputFile input, std::string_view format, ReadXdrHeader read_header)
      : BinaryTrajectory(std::move(input), format), read_header_(read_header) {
    traits_.length_factor = angstroms_per_nm;
    bool cut = false;
    try {
      index_frames();
    } catch (const CutShort&) {
      cut = true;
    } catch (const Error& error) {
      if (frames_.empty()) throw Error("frame 0: {}", error.what());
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
    XdrReader reader(bytes);
    const XdrFrame found = read_header_(reader);
    if (!found.is_sound || !found.positions || found.info.atoms != atoms_ ||
        found.needed != frames_[frame].bytes)
      xtc::throw_damaged();
    return *found.positions;
  }

  void decode(std::size_t frame, std::span<Vec3f> positions) const override {
    thread_local std::vector<std::byte> bytes;
    bytes.resize(frames_[frame].bytes + xtc::padding);
    const auto found = read_frame(frame, bytes);
    if (compressed_)
      return xtc::decode(std::get<xtc::Frame>(found), bytes.data(), nullptr, positions.data());
    const auto& plain = std::get<PlainFrame>(found);
    (plain.is_double ? decode_plain<double> : decode_plain<float>)(&bytes[plain.offset], positions);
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
      if (frames_.empty()) throw Error("frame 0: {}", error.what());
      traits_.damage = where(size()) + ": " + error.what();
    }
  }

  void index_frames() {
    for (std::uint64_t offset = 0; offset < file().size();) {
      XdrFrame frame = header_at(offset);
      if (!std::isfinite(*frame.info.time)) frame.info.time.reset();
      if (frame.info.atoms != atoms_.value_or(frame.info.atoms)) {
        throw Error("this frame has {} atoms, and the first has {}", frame.info.atoms,
                    atoms_.value_or(0));
      }
      atoms_ = frame.info.atoms;
      compressed_ = frame.positions && std::holds_alternative<xtc::Frame>(*frame.positions);
      if (frame.size > file().size() - offset) {
        check_is_last(offset);
        throw CutShort();
      }
      if (frame.positions) frames_.push_back({offset, frame.needed, frame.info});
      offset += frame.size;
    }
  }

  [[nodiscard]] XdrFrame header_at(std::uint64_t offset) const {
    std::array<char, max_xdr_header> bytes{};
    XdrReader reader(std::as_bytes(std::span(bytes).first(file().read_up_to(offset, bytes))));
    return read_header_(reader);
  }

  /// A damaged size looks like a cut, but would hide the frames after it. All start alike.
  void check_is_last(std::uint64_t offset) const {
    constexpr std::size_t signature = 8;
    const std::string rest = file().text(offset);
    if (rest.find(rest.substr(0, signature), signature) != std::string::npos) {
      throw Error("the frame's size runs over the next frame, so the file is damaged here");
    }
  }

  ReadXdrHeader read_header_;
  std::optional<std::size_t> atoms_;
  std::vector<Entry> frames_;
  bool compressed_ = false;
};

}  // namespace

PlainFrame plain_positions(std::uint64_t offset, std::size_t atoms, std::uint64_t real) {
  return {offset,
          static_cast<std::int32_t>(atoms),
          3 * real,
          real,
          real == sizeof(double),
          std::endian::native != std::endian::big,
          angstroms_per_nm};
}

std::unique_ptr<Trajectory> open_xdr(InputFile file, std::string_view format,
                                     ReadXdrHeader read_header) {
  return std::make_unique<XdrTrajectory>(std::move(file), format, read_header);
}

}  // namespace gofr
