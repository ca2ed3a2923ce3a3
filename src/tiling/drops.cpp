#include "gofr/tiling/drops.hpp"

#include <algorithm>
#include <bit>
#include <random>
#include <vector>

namespace gofr::tiling {
namespace {

// With fewer atoms, trying every pair costs little more than any search.
constexpr std::size_t fewest_atoms = 1024;

// Columns that are this many reaches wide waste under half of the time, wherever the atoms are.
constexpr double narrow_column = 1.5;

// Columns are too wide when a cube of their width holds this many tiles.
constexpr double most_tiles_in_cube = 6;

using Sample = std::vector<Vec3i>;

/// Draws `size` atoms at random, since a fixed stride could keep step with the molecules or with a
/// lattice. Atoms that are a sample already are taken in turn.
GOFR_FMA_CLONES void draw(std::span<const Vec3f> atoms, bool are_sample, const Brick& brick,
                          std::size_t size, Sample& sample) {
  // NOLINTNEXTLINE(cert-msc*): the sample has to be the same each time.
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1, 0> random;
  sample.resize(are_sample ? std::min(size, atoms.size()) : size);
  for (std::size_t k = 0; k < sample.size(); ++k) {
    sample[k] = quantise(atoms[are_sample ? k : (random() >> 32U) * atoms.size() >> 32U], brick);
  }
}

/// Cuts space into cubes, and estimates how many of all the `atoms` share a typical atom's cube.
double crowding(const Sample& sample, std::size_t atoms, double side) {
  struct Cube {
    Vec3i place;
    std::int32_t atoms;
  };
  std::vector<Cube> table(std::bit_ceil(2 * sample.size()));
  const double per_quantum = 1 / std::max(side, 1.0);
  std::int64_t pairs = 0;
  for (const Vec3i atom : sample) {
    const Vec3i place = vec_cast<std::int32_t>(per_quantum * vec_cast<double>(atom));
    const auto [x, y, z] = vec_cast<std::uint64_t>(place);
    std::size_t slot = (x + (y << 20U) + (z << 40U)) * 0x9e3779b97f4a7c15 >>
                       (std::countl_zero(std::uint64_t{table.size()}) + 1);
    while (table[slot].atoms > 0 && table[slot].place != place) {
      slot = (slot + 1) & (table.size() - 1);
    }
    table[slot].place = place;
    pairs += table[slot].atoms++;
  }
  const auto size = static_cast<double>(sample.size());
  return static_cast<double>(atoms) * static_cast<double>(2 * pairs) / (size * (size - 1));
}

/// Shrinks `side` until a cube holds about one tile, or until `least`.
double side_in_drops(const Sample& sample, std::size_t atoms, std::int32_t tile_size, double side,
                     double least) {
  while (side > least) {
    const double tiles = crowding(sample, atoms, side) / tile_size;
    side /= std::cbrt(std::max(tiles, 1.0));
    if (tiles < 2) break;
  }
  return std::max(side, least);
}

std::int32_t end_of(DenseSpan span) {
  return span.low + span.length;
}

/// Returns the parts of an axis where the ascending `coordinates` are about as dense as they get.
std::vector<DenseSpan> dense_spans(std::span<const std::int32_t> coordinates, double side,
                                   double size) {
  // Steps of this many atoms vary little enough by chance to tell a drop from its vapour.
  constexpr std::size_t step = 8;
  std::vector<std::int32_t> lengths(coordinates.size() - step);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    lengths[i] = coordinates[i + step] - coordinates[i];
  }
  const auto short_one = lengths.begin() + std::ssize(lengths) / 20;
  std::ranges::nth_element(lengths, short_one);
  const double longest = std::max(10.0 * *short_one, side);
  // The outermost atoms of a drop are seldom in the sample.
  const double margin = longest / 2;

  std::vector<DenseSpan> spans;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (coordinates[i + step] - coordinates[i] > longest) continue;
    const auto low = static_cast<std::int32_t>(std::clamp(coordinates[i] - margin, 0.0, size));
    const auto high =
        static_cast<std::int32_t>(std::clamp(coordinates[i + step] + margin, 0.0, size));
    if (spans.empty() || low > end_of(spans.back())) spans.push_back({low, 0});
    spans.back().length = high - spans.back().low;
  }
  return spans;
}

void join_nearest(std::vector<DenseSpan>& spans) {
  const auto gap_after = [&](std::size_t w) { return spans[w + 1].low - end_of(spans[w]); };
  std::size_t nearest = 0;
  for (std::size_t w = 1; w + 1 < spans.size(); ++w) {
    if (gap_after(w) < gap_after(nearest)) nearest = w;
  }
  spans[nearest].length = end_of(spans[nearest + 1]) - spans[nearest].low;
  spans.erase(spans.begin() + static_cast<std::ptrdiff_t>(nearest) + 1);
}

/// `tiles` is the number that the whole group fills, and `side` their width in a drop.
Squeeze squeeze_axis(std::vector<std::int32_t> coordinates, float size, const Brick& brick,
                     double side, double tiles) {
  std::ranges::sort(coordinates);
  std::vector<DenseSpan> spans = dense_spans(coordinates, side, size);
  while (spans.size() > Squeeze::max_spans) join_nearest(spans);

  double gaps = size;
  auto strays = std::ssize(coordinates);
  for (const DenseSpan span : spans) {
    gaps -= span.length;
    strays -= std::ranges::lower_bound(coordinates, end_of(span)) -
              std::ranges::lower_bound(coordinates, span.low);
  }
  // The gaps keep enough room that a vapour in them gets no denser than the drops.
  const double vapour_tiles = tiles * static_cast<double>(strays + 1) / std::ssize(coordinates);
  // The halo counts on a period well over twice its radius and its padding.
  const double shortest_period = 3 * (1 + 2 * brick.slack) / brick.quantum + size * 0x1p-16;
  const double room = std::max(side * std::cbrt(vapour_tiles), shortest_period);
  if (gaps < 2 * room) return {};

  Squeeze squeeze{static_cast<std::int32_t>(spans.size()), std::ilogb(gaps / room), size};
  std::ranges::copy(spans, std::begin(squeeze.spans));
  squeeze.squeezed_size = static_cast<float>(squeeze(static_cast<std::int32_t>(size)));
  return squeeze;
}

}  // namespace

std::optional<Drops> find_drops(const Batch& batch, std::size_t frame, std::int32_t group,
                                const Brick& brick, double side, std::int32_t tile_size) {
  const std::size_t atoms = batch.range(frame, group).size;
  const std::span seen = batch.on_device ? batch.sample(frame, group) : batch.atoms(frame, group);
  const double reach = 1 / brick.quantum;
  if (seen.empty() || atoms < fewest_atoms || side < narrow_column * reach) return {};

  // In an even system, tile_size / 8 pairs of this first sample share a cube, whatever its size.
  const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(atoms)));
  Sample sample;
  draw(seen, batch.on_device, brick, root / 2, sample);
  if (crowding(sample, atoms, side) < most_tiles_in_cube * tile_size) return {};

  draw(seen, batch.on_device, brick, std::max<std::size_t>(2 * root, 256), sample);
  side = side_in_drops(sample, atoms, tile_size, side, reach / 4);
  const auto along = [&](std::int32_t Vec3i::* axis, float size) {
    std::vector<std::int32_t> coordinates(sample.size());
    std::ranges::transform(sample, coordinates.begin(), axis);
    return squeeze_axis(std::move(coordinates), size, brick, side,
                        static_cast<double>(atoms) / tile_size);
  };
  return Drops{side,
               {along(&Vec3i::x, brick.size.x), along(&Vec3i::y, brick.size.y),
                along(&Vec3i::z, brick.size.z)}};
}

}  // namespace gofr::tiling
