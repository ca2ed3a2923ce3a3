#include "gofr/input/trajectory/frame_identity.hpp"

#include <algorithm>
#include <array>

#include "gofr/core/error.hpp"
#include "gofr/input/topology/bond_lengths.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

// An atom may be this far from itself, as a share of the largest coordinate. Text has six digits or
// so, and fewer for a cell.
constexpr double rounding = 1e-5;
constexpr double cell_rounding = 1e-4;
// XTC and GRO round each coordinate to 0.01 Å, which moves an atom by up to 0.0087 Å.
constexpr double conversion_rounding = 0.01;

double extent_of(std::span<const Vec3f> atoms) {
  float square = 0;
  for (const Vec3f& v : atoms) square = std::max(square, v.x * v.x + v.y * v.y + v.z * v.z);
  return std::sqrt(square);
}

double tolerance_of(const FrameIn& a, const FrameIn& b, const FrameInfo& info, double extent) {
  // Unwrapped coordinates grow without bound.
  if (info.cell) extent = std::min(extent, length(info.cell->lengths()));
  return rounding * extent + (a.format == b.format ? 0 : conversion_rounding);
}

bool have_one_shape(const FrameInfo& a, const FrameInfo& b) {
  if (a.atoms == 0 || a.atoms != b.atoms) return false;
  return !a.cell || !b.cell ||
         length(a.cell->lengths() - b.cell->lengths()) <= cell_rounding * length(a.cell->lengths());
}

/// A restart may wrap its atoms into the cell.
bool are_close(std::span<const Vec3f> a, std::span<const Vec3f> b, const std::optional<Cell>& cell,
               double tolerance) {
  const Lattice lattice = cell && cell->volume() > 0 ? make_lattice(*cell) : Lattice{};
  return std::ranges::equal(
      a, b, [&](Vec3f u, Vec3f v) { return short_distance(u, v, lattice) <= tolerance; });
}

std::vector<Vec3f> decoded(const FrameIn& at, std::size_t atoms) {
  std::vector<Vec3f> positions(atoms);
  at.trajectory.fetch(at.frame)(positions);
  return positions;
}

/// Returns nothing unless the format gives the atom without decoding the others.
std::optional<Vec3f> first_atom(const FrameIn& at) {
  const std::optional<PackedReader> reader = at.trajectory.fetch_packed(at.frame);
  if (!reader) return std::nullopt;
  std::vector<std::byte> bytes(reader->bytes);
  const auto packed = reader->read(bytes);
  if (const auto* plain = std::get_if<PlainFrame>(&packed)) return plain->at(bytes.data(), 0);
  const auto& bits = std::get<xtc::Frame>(packed);
  xtc::Cursor cursor = xtc::start_of(bits);
  // A group is one atom in full, and a run of ten at most.
  std::array<Vec3f, 11> group{};
  if (!xtc::decode_group(bits, bytes.data(), cursor, nullptr, group.data())) xtc::throw_damaged();
  return group.front();
}

void draw(FrameSketch& sketch, const FrameDecoder& decode) try {
  constexpr std::size_t most_samples = 8;
  std::vector<Vec3f> positions(sketch.info.atoms);
  decode(positions);
  sketch.hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(positions.data()), std::span(positions).size_bytes()});
  sketch.extent = extent_of(positions);
  // Frozen atoms tend to come first, so the samples count from the last.
  for (std::size_t i = 0; i < positions.size(); i += ceil_div(positions.size(), most_samples))
    sketch.samples.push_back(positions[positions.size() - 1 - i]);
} catch (const Error&) {
  sketch.samples.clear();
}

}  // namespace

bool same_positions(const FrameIn& a, const FrameIn& b) try {
  const FrameInfo info = a.trajectory.info(a.frame);
  if (!have_one_shape(info, b.trajectory.info(b.frame))) return false;
  // A thousand joins should not cost two thousand frames of decoding.
  const std::optional<Vec3f> one = first_atom(a);
  const std::optional<Vec3f> other = first_atom(b);
  if (info.cell && one && other &&
      !are_close({&*one, 1}, {&*other, 1}, info.cell, tolerance_of(a, b, info, INFINITY))) {
    return false;
  }
  const std::vector<Vec3f> earlier = decoded(a, info.atoms);
  return are_close(earlier, decoded(b, info.atoms), info.cell,
                   tolerance_of(a, b, info, extent_of(earlier)));
} catch (const Error&) {
  return false;
}

void add_sketches(std::span<const FrameIn> frames, std::map<std::size_t, FrameSketch>& sketches) {
  // A decoder may hold its frame's text, so only so many atoms are fetched at a time.
  constexpr std::size_t most_fetched_atoms = 2'000'000;
  for (auto at = frames.begin(); at != frames.end();) {
    std::vector<std::pair<FrameSketch*, FrameDecoder>> fetched;
    for (std::size_t atoms = 0; atoms < most_fetched_atoms && at != frames.end(); ++at) {
      const auto [entry, is_new] = sketches.try_emplace(at->frame, FrameSketch{*at});
      if (!is_new) continue;
      FrameSketch& sketch = entry->second;
      try {
        sketch.info = at->trajectory.info(at->frame);
        atoms += sketch.info.atoms;
        fetched.emplace_back(&sketch, at->trajectory.fetch(at->frame));
      } catch (const Error&) {
        continue;  // The damage is reported if the frame is counted.
      }
    }
    for_each_index(0, fetched.size(),
                   [&](std::size_t k) { draw(*fetched[k].first, fetched[k].second); });
  }
}

bool FrameSketch::is_same_as(const FrameSketch& other) const {
  if (samples.empty() || other.samples.empty() || !have_one_shape(info, other.info)) return false;
  if (hash == other.hash) return true;
  const double tolerance = tolerance_of(frame, other.frame, info, extent);
  return are_close(samples, other.samples, info.cell, tolerance) &&
         same_positions(frame, other.frame);
}

}  // namespace gofr
