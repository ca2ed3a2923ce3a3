// Reads HOOMD-blue's GSD files. A frame stores only the chunks that differ from those of frame 0,
// and frame 0 only those that differ from the defaults.
#include <unordered_map>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/binary_trajectory.hpp"
#include "gofr/input/formats/hoomd/gsd_index.hpp"
#include "gofr/input/formats/info_cache.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/topology/periodic_table.hpp"

namespace gofr {
namespace {

/// Returns the last of that name, or null.
const GsdChunk* find_chunk(std::span<const GsdChunk> chunks, std::string_view name) {
  const auto found = std::ranges::find(chunks.rbegin(), chunks.rend(), name, &GsdChunk::name);
  return found == chunks.rend() ? nullptr : &*found;
}

/// One frame, with what it takes over from frame 0.
class Snapshot {
 public:
  Snapshot(const InputFile& file, std::vector<GsdChunk> own, std::span<const GsdChunk> first)
      : file_(file), own_(std::move(own)), first_(first) {}

  [[nodiscard]] std::size_t atoms() const { return checked_atom_count(number("particles/N", 0)); }

  /// Nothing if neither this frame nor frame 0 has one, since a converted file need not count
  /// steps.
  [[nodiscard]] std::optional<std::int64_t> step() const {
    if (!array("configuration/step", 1)) return std::nullopt;
    return number("configuration/step", 0);
  }

  /// Nothing stands for the default, which has every atom at the origin.
  [[nodiscard]] std::optional<StoredArray> positions(std::size_t count) const {
    const std::optional<StoredArray> found = array("particles/position", 3 * count);
    if (!found && count > 1) throw Error("there are no positions for {} atoms", count);
    return found;
  }

  /// A box of two dimensions becomes a cell that is open along z, and 1 thick.
  [[nodiscard]] Cell cell() const {
    const std::optional<StoredArray> stored = array("configuration/box", 6);
    const std::vector<double> v =
        stored ? stored->reals(file_) : std::vector{1., 1., 1., 0., 0., 0.};
    // The three lengths, and the tilts xy, xz and yz as slopes.
    Cell found{{{v[0], 0, 0}, {v[3] * v[1], v[1], 0}, {v[4] * v[2], v[5] * v[2], v[2]}}};
    if (v[2] == 0 || number("configuration/dimensions", 3) == 2) {
      found.vectors.c = {0, 0, 1};
      found.periodic[2] = false;
    }
    return found;
  }

  [[nodiscard]] Topology topology() const {
    Topology topology{.atoms = atoms()};
    static_cast<void>(positions(topology.atoms));  // They bound the count by the file's size.
    add_types(topology);
    const std::optional<StoredArray> masses = array("particles/mass", topology.atoms);
    topology.masses = masses ? masses->reals(file_) : std::vector(topology.atoms, 1.0);
    add_bonds(topology, "bonds/N", "bonds/group");
    add_bonds(topology, "constraints/N", "constraints/group");
    // A body holds its atoms together in a molecule, though they have no bonds.
    const std::size_t bonds = topology.bonds.size();
    link_bodies(topology);
    topology.has_bonds = !topology.bonds.empty();
    complete(topology);
    topology.bonds.resize(bonds);
    topology.residues = topology.molecules;
    // Type B of a mixture of A and B is not boron.
    if (std::ranges::all_of(topology.masses, [](double mass) { return mass == 1; }) &&
        !std::ranges::all_of(topology.types, is_exact_symbol)) {
      topology.elements.clear();
      topology.guesses.clear();
    }
    return topology;
  }

  [[nodiscard]] std::uint64_t labels_hash() const {
    const std::size_t count = atoms();
    std::uint64_t hash = atom_seed(count);
    for (const std::string& name : type_names()) hash = label_hash(hash, name);
    for (const char* name : {"particles/typeid", "particles/mass"}) {
      const std::optional<StoredArray> column = array(name, count);
      hash = atom_seed(hash + (column ? std::hash<std::string>()(column->bytes(file_)) : 0));
    }
    return hash;
  }

 private:
  [[nodiscard]] const GsdChunk* chunk(std::string_view name) const {
    const GsdChunk* own = find_chunk(own_, name);
    return own != nullptr ? own : find_chunk(first_, name);
  }

  /// The frame's own chunk, or else that of frame 0 if it has the right size.
  [[nodiscard]] std::optional<StoredArray> array(std::string_view name, std::uint64_t count) const {
    const GsdChunk* found = chunk(name);
    if (found != nullptr && found->values.count == count) return found->values;
    if (find_chunk(own_, name) == nullptr) return std::nullopt;
    throw Error("the chunk {} has {} values, where {} are due", name, found->values.count, count);
  }

  [[nodiscard]] std::int64_t number(std::string_view name, std::int64_t fallback) const {
    const std::optional<StoredArray> stored = array(name, 1);
    return stored ? stored->integers(file_)[0] : fallback;
  }

  /// Each is a row, padded with zeros.
  [[nodiscard]] std::vector<std::string> type_names() const {
    const GsdChunk* table = chunk("particles/types");
    if (table == nullptr) return {"A"};
    const std::string bytes = table->values.bytes(file_);
    std::vector<std::string> names;
    for (std::size_t at = 0; at < bytes.size(); at += table->columns) {
      const std::string_view row = std::string_view(bytes).substr(at, table->columns);
      names.emplace_back(checked_name(row.substr(0, row.find('\0'))));
    }
    return names;
  }

  void add_types(Topology& topology) const {
    const std::vector<std::string> names = type_names();
    const std::optional<StoredArray> ids = array("particles/typeid", topology.atoms);
    topology.types.reserve(topology.atoms);
    for (const std::int64_t id :
         ids ? ids->integers(file_) : std::vector<std::int64_t>(topology.atoms)) {
      if (id < 0 || id >= std::ssize(names)) {
        throw Error("atom {} has the typeid {}, but only {} types are named",
                    topology.types.size() + 1, id, names.size());
      }
      topology.types.push_back(names[id]);
    }
    topology.names = topology.types;
  }

  void add_bonds(Topology& topology, std::string_view count, std::string_view pairs) const {
    const std::optional<StoredArray> stored =
        array(pairs, 2 * static_cast<std::uint64_t>(number(count, 0)));
    if (!stored) return;
    const std::vector<std::int64_t> ends = stored->integers(file_);
    for (std::size_t k = 0; k < ends.size(); k += 2) {
      const auto [low, high] = std::minmax(ends[k], ends[k + 1]);
      if (low < 0 || std::cmp_greater_equal(high, topology.atoms)) {
        throw Error("{} joins {} and {}, but there are only {} atoms", pairs, low, high,
                    topology.atoms);
      }
      topology.bonds.push_back({static_cast<std::int32_t>(low), static_cast<std::int32_t>(high)});
    }
  }

  void link_bodies(Topology& topology) const {
    const std::optional<StoredArray> stored = array("particles/body", topology.atoms);
    if (!stored) return;
    constexpr std::int32_t no_body = -1;
    std::unordered_map<std::int32_t, std::int32_t> first_atoms;
    std::int32_t atom = 0;
    for (const std::int64_t wide : stored->integers(file_)) {
      if (const auto body = static_cast<std::int32_t>(wide); body != no_body) {
        topology.bonds.push_back({first_atoms.try_emplace(body, atom).first->second, atom});
      }
      ++atom;
    }
  }

  const InputFile& file_;
  std::vector<GsdChunk> own_;
  std::span<const GsdChunk> first_;
};

class Gsd final : public BinaryTrajectory {
 public:
  explicit Gsd(InputFile input) : BinaryTrajectory(std::move(input), "gsd"), index_(file()) {
    if (index_.size() == 0) throw Error("holds no whole frame");
    first_ = index_.chunks(0);
    if (find_chunk(first_, "particles/N") == nullptr && !index_.recurs("particles/N")) {
      throw Error("holds no particles, only a log or a box");
    }
    if (index_.is_cut()) warn(cut_frame_warning(*this));
    traits_.length_unit = "HOOMD units";
    for (const char* name :
         {"particles/N", "particles/types", "particles/typeid", "particles/mass"})
      traits_.atoms_may_change = traits_.atoms_may_change || index_.recurs(name);
  }

  [[nodiscard]] std::size_t size() const override { return index_.size(); }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    return infos_.of(frame, [&]() -> FrameInfo {
      const Snapshot found = snapshot(frame);
      const std::size_t atoms = found.atoms();
      static_cast<void>(found.positions(atoms));
      return {atoms, found.cell(), std::nullopt, found.step()};
    });
  }

 private:
  [[nodiscard]] Snapshot snapshot(std::size_t frame) const {
    return {file(), index_.chunks(frame), first_};
  }

  void decode(std::size_t frame, std::span<Vec3f> positions) const override {
    if (const std::optional<StoredArray> stored = snapshot(frame).positions(positions.size())) {
      stored->read_positions(file(), positions, 1);
    } else {
      std::ranges::fill(positions, Vec3f{});
    }
  }

  [[nodiscard]] Topology describe(std::size_t frame) const override {
    return snapshot(frame).topology();
  }

  [[nodiscard]] std::optional<std::uint64_t> labels_hash(std::size_t frame) const override {
    return snapshot(frame).labels_hash();
  }

  GsdIndex index_;
  mutable InfoCache infos_;
  std::vector<GsdChunk> first_;
};

}  // namespace

const Format gsd_format{
    .name = "gsd",
    .has_magic = [](std::string_view head) { return head.starts_with(gsd_magic); },
    .open = open_binary<Gsd>};

}  // namespace gofr
