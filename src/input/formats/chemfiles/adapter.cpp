// The only file that sees chemfiles. A chemfiles::Trajectory serves one thread at a time.

#include <chemfiles.hpp>
#include <mutex>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/readers.hpp"

namespace gofr {
namespace {

/// Returns `action()`, with chemfiles's exceptions turned into gofr's.
template <class Action>
auto translating_errors(const Action& action) {
  try {
    return action();
  } catch (const std::exception& error) {
    throw Error("chemfiles says {}", quote(error.what()));
  }
}

std::optional<Cell> cell_of(const chemfiles::UnitCell& cell) {
  // Releases differ on whether the vectors are rows or columns, so a known cell is asked.
  static const bool by_rows = chemfiles::UnitCell({2, 2, 2}, {90, 90, 60}).matrix()[1][0] > 0.5;
  if (cell.shape() == chemfiles::UnitCell::INFINITE) return std::nullopt;
  const chemfiles::Matrix3D m = by_rows ? cell.matrix() : cell.matrix().transpose();
  const auto row = [&](std::size_t k) { return Vec3d{m[k][0], m[k][1], m[k][2]}; };
  const Cell result{{row(0), row(1), row(2)}};
  if (result.vectors == Matrix3{} || result == Cell::orthorhombic(1, 1, 1)) return std::nullopt;
  return result;
}

void add_residues(const chemfiles::Topology& source, Topology& topology) {
  const chemfiles::Residue* last = nullptr;
  std::int64_t count = 0;
  for (std::size_t i = 0; i < source.size(); ++i) {
    const auto found = source.residue_for_atom(i);
    const chemfiles::Residue* residue = found ? &*found : nullptr;
    const bool is_new = residue != last || residue == nullptr;
    last = residue;
    count += is_new ? 1 : 0;
    const std::int64_t number = found ? found->id().value_or(count) : count;
    add_residue(topology, found ? found->name() : "", number, is_new);
  }
}

Topology topology_of(const chemfiles::Topology& source) {
  Topology topology{.atoms = source.size()};
  const auto is_named = [](const chemfiles::Atom& atom) { return !atom.name().empty(); };
  if (std::ranges::none_of(source, is_named)) return topology;
  for (const chemfiles::Atom& atom : source) {
    topology.names.push_back(atom.name());
    topology.types.push_back(atom.type());
    topology.elements.push_back(atom.type());
  }
  if (!source.residues().empty()) add_residues(source, topology);
  for (const chemfiles::Bond& bond : source.bonds()) {
    topology.bonds.push_back(
        {static_cast<std::int32_t>(bond[0]), static_cast<std::int32_t>(bond[1])});
  }
  return topology;
}

class Adapter final : public Trajectory {
 public:
  Adapter(const std::filesystem::path& path, std::string_view format, std::string_view plugin)
      : Trajectory({path.string(), std::string(format)}), plugin_(plugin) {
    if (format == "tng") traits_.length_factor = 10;
    const std::unique_ptr<chemfiles::Trajectory> reader = borrow();
    const std::size_t steps = translating_errors([&] { return reader->nsteps(); });
    const auto read = [&](std::size_t step) {
      return translating_errors([&] { return reader->read_step(step); });
    };
    for (std::size_t step = 0; step < steps; ++step) {
      try {
        const chemfiles::Frame frame = read(step);
        frames_.push_back({frame.size(), cell_of(frame.cell())});
      } catch (const Error& error) {
        throw Error("frame {}: {}", step, error.what());
      }
    }
    if (frames_.empty()) throw Error("holds no frame");
  }

  [[nodiscard]] std::size_t size() const override { return frames_.size(); }
  [[nodiscard]] FrameInfo info(std::size_t frame) const override { return frames_[frame]; }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> /*known*/) override {
    const std::scoped_lock lock(mutex_);
    resting_ = false;
    return [this, frame](std::span<Vec3f> positions) {
      const chemfiles::Frame source = read(frame);
      if (source.size() != positions.size())
        throw Error("the file changed while it was being read");
      std::ranges::transform(
          source.positions(), positions.begin(),
          [](const chemfiles::Vector3D& v) { return to_position({v[0], v[1], v[2]}); });
      return std::nullopt;
    };
  }

  [[nodiscard]] Topology topology() override {
    Topology topology = topology_of(read(0).topology());
    // In a TNG, chemfiles gives a name's copy for the type, which would make CA calcium.
    if (traits_.format == "tng") topology.elements.clear();
    complete(topology);
    return topology;
  }

  void rest() override {
    const std::scoped_lock lock(mutex_);
    resting_ = true;
    idle_.clear();
  }

 private:
  std::unique_ptr<chemfiles::Trajectory> borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      return translating_errors(
          [&] { return std::make_unique<chemfiles::Trajectory>(traits_.name, 'r', plugin_); });
    }
    std::unique_ptr<chemfiles::Trajectory> reader = std::move(idle_.back());
    idle_.pop_back();
    return reader;
  }

  chemfiles::Frame read(std::size_t frame) {
    std::unique_ptr<chemfiles::Trajectory> reader = borrow();
    chemfiles::Frame result = translating_errors([&] { return reader->read_step(frame); });
    const std::scoped_lock lock(mutex_);
    if (!resting_) idle_.push_back(std::move(reader));
    return result;
  }

  std::string plugin_;
  std::vector<FrameInfo> frames_;

  std::mutex mutex_;
  /// Open readers that no thread is using. None are kept while the file rests.
  std::vector<std::unique_ptr<chemfiles::Trajectory>> idle_;
  bool resting_ = true;
};

}  // namespace

std::unique_ptr<Trajectory> open_with_chemfiles(const InputFile& file, std::string_view format,
                                                std::string_view plugin) {
  // They would go to standard error, and the library prints nothing.
  chemfiles::set_warning_callback([](const std::string& /*warning*/) {});
  // Files are opened on many threads, and chemfiles does not promise that this is safe.
  static std::mutex opening;
  const std::scoped_lock lock(opening);
  return std::make_unique<Adapter>(file.path(), format, plugin);
}

}  // namespace gofr
