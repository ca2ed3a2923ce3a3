// The others are sorted into boxes. Most points lie in a box with none nearby, and cost one
// look-up. The rest try the 27 boxes around them in float32, until `pair_bin` confirms a neighbour.
#include "gofr/neighbours/neighbours.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "gofr/core/pair_bin.hpp"
#include "gofr/neighbours/boxes.hpp"

namespace gofr {
namespace {

constexpr std::uint32_t lanes = 8;
constexpr std::size_t chunk = 1024;

/// The nine rows of three boxes around a box, the likeliest first.
constexpr std::array<Vec3i, 9> rows{{{0, 0, 0},
                                     {0, -1, 0},
                                     {0, 1, 0},
                                     {0, 0, -1},
                                     {0, 0, 1},
                                     {0, -1, -1},
                                     {0, 1, -1},
                                     {0, -1, 1},
                                     {0, 1, 1}}};

struct Image {
  Vec3f position;
  std::int32_t atom;
  std::uint32_t slot;
};

/// The atoms, and those of their periodic images that lie in the boxes around the cell.
GOFR_FMA_CLONES std::vector<Image> images_of(std::span<const Vec3f> atoms, const Boxes& boxes) {
  std::vector<Image> images;
  images.reserve(2 * atoms.size());
  const Vec3i n = boxes.counts;
  for (std::int32_t atom = 0; atom < std::ssize(atoms); ++atom) {
    const Vec3d f = boxes.wrapped(atoms[atom]);
    const Vec3i box = boxes.box(f);
    const auto from = [](std::int32_t k, std::int32_t count) { return k == count - 1 ? -1 : 0; };
    const auto to = [](std::int32_t k) { return k == 0 ? 1 : 0; };
    for (std::int32_t c = from(box.z, n.z); c <= to(box.z); ++c) {
      for (std::int32_t b = from(box.y, n.y); b <= to(box.y); ++b) {
        for (std::int32_t a = from(box.x, n.x); a <= to(box.x); ++a) {
          const Vec3f position = boxes.position(f + vec_cast<double>(Vec3i{a, b, c}));
          const std::uint32_t slot = boxes.row_start(box + Vec3i{a * n.x + 1, b * n.y, c * n.z});
          images.push_back({position, atom, slot});
          // The first two slots stand again after the last, so that no row wraps round.
          if (slot < 2) images.push_back({position, atom, slot + boxes.mask + 1});
        }
      }
    }
  }
  return images;
}

class Table {
 public:
  Table(std::span<const Vec3f> atoms, const Boxes& boxes) : starts(boxes.mask + std::size_t{4}) {
    const std::vector<Image> images = images_of(atoms, boxes);
    for (const Image& image : images) ++starts[image.slot];
    std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
    // A vector may reach past the last image. What it finds there is tried like any other.
    for (std::vector<float>* column : {&x, &y, &z}) column->resize(images.size() + lanes);
    atom.resize(images.size() + lanes);
    for (const Image& image : images) {
      const std::uint32_t k = --starts[image.slot];
      x[k] = image.position.x;
      y[k] = image.position.y;
      z[k] = image.position.z;
      atom[k] = image.atom;
    }
    mark_company(boxes);
  }

  std::vector<std::uint32_t> starts;
  std::vector<float> x, y, z;
  std::vector<std::int32_t> atom;
  /// For the start of a box's row: whether any of the nine rows around it has an image.
  std::vector<std::uint8_t> has_company;

 private:
  void mark_company(const Boxes& boxes) {
    const std::size_t size = boxes.mask + std::size_t{1};
    has_company.resize(size);
    std::transform(starts.begin(), starts.end() - 3, starts.begin() + 3, has_company.begin(),
                   std::less{});
    std::vector<std::uint8_t> shifted(size);
    for (const std::uint32_t step : {boxes.by_y, boxes.by_z}) {
      const std::vector<std::uint8_t> before = has_company;
      for (const std::uint32_t by : {step, 0U - step}) {
        std::ranges::rotate_copy(before, before.begin() + (by & boxes.mask), shifted.begin());
        std::ranges::transform(has_company, shifted, has_company.begin(), std::bit_or{});
      }
    }
  }
};

struct Search {
  Boxes boxes;
  Table table;
  std::span<const Vec3f> others;
  Lattice lattice;
  Bins range;

  /// A bit for each of `lanes` images from `first` on that may be in range.
  [[nodiscard]] GOFR_HD std::uint32_t near(Vec3f p, std::uint32_t first) const {
    const float* x = &table.x[first];
    const float* y = &table.y[first];
    const float* z = &table.z[first];
    static constexpr std::array<std::uint32_t, lanes> bit{1, 2, 4, 8, 16, 32, 64, 128};
    std::uint32_t bits = 0;
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
    for (std::size_t k = 0; k < lanes; ++k) {
      const Vec3f d{x[k] - p.x, y[k] - p.y, z[k] - p.z};
      const bool is_near = d.x * d.x + d.y * d.y + d.z * d.z <= boxes.cutoff_squared;
      bits |= bit[k] & (0U - static_cast<std::uint32_t>(is_near));
    }
    return bits;
  }

  [[nodiscard]] GOFR_HD bool has_neighbour(Vec3f point, std::uint32_t own_row) const {
    const Vec3f p = boxes.position(boxes.wrapped(point));
    for (const Vec3i step : rows) {
      const std::uint32_t row = (own_row + boxes.row_start(step)) & boxes.mask;
      for (std::uint32_t k = table.starts[row]; k < table.starts[row + 3]; k += lanes) {
        for (std::uint32_t bits = near(p, k); bits != 0; bits &= bits - 1) {
          const Vec3f other = others[table.atom[k + std::countr_zero(bits)]];
          if (pair_bin(point, other, lattice, range) == 0) return true;
        }
      }
    }
    return false;
  }
};

GOFR_FMA_CLONES void search_chunk(const Search& search, std::span<const Vec3f> points,
                                  std::uint8_t* found) {
  const Boxes boxes = search.boxes;
  std::array<std::uint32_t, chunk> own_rows{};
  for (std::size_t i = 0; i < points.size(); ++i) {
    own_rows[i] = boxes.row_start(boxes.box(boxes.wrapped(points[i])));
  }
  const std::uint8_t* has_company = search.table.has_company.data();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (has_company[own_rows[i]] != 0 && search.has_neighbour(points[i], own_rows[i])) found[i] = 1;
  }
}

}  // namespace

std::vector<std::uint8_t> have_neighbour(std::span<const Vec3f> points,
                                         std::span<const Vec3f> others, const Cell& cell,
                                         double radius) {
  std::vector<std::uint8_t> found(points.size());
  if (points.empty() || others.empty()) return found;
  const Boxes boxes(cell, radius, 2 * others.size() + points.size() / 8);
  const Search search{boxes, Table(others, boxes), others, make_lattice(cell),
                      Bins::with_count(radius, 1)};
  // Isolated, since the caller's frame is in memory that belongs to its thread.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, ceil_div(points.size(), chunk), [&](std::size_t c) {
      const std::size_t first = c * chunk;
      search_chunk(search, points.subspan(first, std::min(chunk, points.size() - first)),
                   &found[first]);
    });
  });
  return found;
}

}  // namespace gofr
