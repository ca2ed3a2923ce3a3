// The points are cut into ever smaller boxes, and each box keeps only those candidates of its
// parent that can be the nearest to some place in it. A few dozen are left for each point to try,
// however long the range is.
#include "gofr/neighbours/nearest.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>

#include "gofr/core/pair_bin.hpp"

namespace gofr {
namespace {

constexpr std::size_t lanes = 8;
using Floats = float __attribute__((vector_size(lanes * sizeof(float))));
using Ints = std::int32_t __attribute__((vector_size(lanes * sizeof(float))));
using Corner = float __attribute__((vector_size(4 * sizeof(float))));

// A box with no more points, or no more candidates, is not worth cutting.
constexpr std::size_t fewest_points = 96;
constexpr std::size_t fewest_candidates = 24;
constexpr std::size_t points_worth_threads = 50'000;

/// Wrapped into the cell, around an origin among the others.
struct Point {
  Vec3f position;
  std::int32_t index;
};

struct Box {
  Vec3f centre;
  Vec3f half;
};

GOFR_HD float square(Vec3f v) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

/// Periodic images of the others, in columns.
class Candidates {
 public:
  explicit Candidates(std::size_t room)
      : room_(room + lanes),
        columns_(std::make_unique_for_overwrite<Column>(3 * room_)),
        atoms_(std::make_unique_for_overwrite<Atoms>(room_)) {}

  GOFR_HD void add(Vec3f position, std::int32_t atom) {
    put(size_, position);
    atoms_[size_++] = atom;
  }

  /// Fills the last vector with places that are out of any range.
  GOFR_HD void close() {
    for (std::size_t k = size_; k < size_ + lanes; ++k) put(k, {INFINITY, INFINITY, INFINITY});
  }

  [[nodiscard]] GOFR_HD std::size_t size() const { return size_; }
  [[nodiscard]] GOFR_HD std::int32_t atom(std::size_t k) const { return atoms_[k]; }
  [[nodiscard]] GOFR_HD Vec3f position(std::size_t k) const {
    return {columns_[k], columns_[room_ + k], columns_[2 * room_ + k]};
  }

  /// The candidates from k on, as seen from a place.
  GOFR_HD void load(std::size_t k, Vec3f from, Floats& x, Floats& y, Floats& z) const {
    std::memcpy(&x, &columns_[k], sizeof x);
    std::memcpy(&y, &columns_[room_ + k], sizeof y);
    std::memcpy(&z, &columns_[2 * room_ + k], sizeof z);
    x -= from.x;
    y -= from.y;
    z -= from.z;
  }

 private:
  // NOLINTBEGIN(*-avoid-c-arrays): a vector would clear its memory, for each box.
  using Column = float[];
  using Atoms = std::int32_t[];
  // NOLINTEND(*-avoid-c-arrays)

  GOFR_HD void put(std::size_t k, Vec3f position) {
    columns_[k] = position.x;
    columns_[room_ + k] = position.y;
    columns_[2 * room_ + k] = position.z;
  }

  std::size_t room_;
  std::size_t size_ = 0;
  std::unique_ptr<Column> columns_;
  std::unique_ptr<Atoms> atoms_;
};

struct Search {
  std::span<const Vec3f> points;
  std::span<const Vec3f> others;
  Lattice lattice;
  Bins bins;
  /// No distance in float32 is further than this from that of `pair_bin`.
  float doubt;
  std::int32_t* found;
};

GOFR_FMA_CLONES void wrap(std::span<const Vec3f> points, Vec3d origin, Lattice lattice,
                          Point* out) {
  const auto whole = [](double f) { return f + 0x1.8p52 - 0x1.8p52; };
  const auto& [a, b, c] = lattice.vectors;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3d d = vec_cast<double>(points[i]) - origin;
    const Vec3d f = lattice.reciprocal * d;
    const Vec3d shift = whole(f.x) * a + whole(f.y) * b + whole(f.z) * c;
    out[i] = {vec_cast<float>(d - shift), static_cast<std::int32_t>(i)};
  }
}

/// Those that may be in range of some place in the cell.
GOFR_FMA_CLONES Candidates images_of(std::span<const Vec3f> others, Vec3d origin, const Cell& cell,
                                     double rmax) {
  const Lattice lattice = make_lattice(cell);
  const auto& [a, b, c] = lattice.vectors;
  const Vec3d widths = cell.widths();
  std::vector<Point> images;
  for (std::int32_t atom = 0; atom < std::ssize(others); ++atom) {
    const Vec3d d = nearest_image(vec_cast<double>(others[atom]) - origin, lattice);
    const Vec3d f = lattice.reciprocal * d;
    const auto reaches = [&](std::size_t axis, double gap, double width) {
      return cell.periodic[axis] && gap <= rmax / width + 1e-6 ? 1 : 0;
    };
    for (int k = -reaches(2, 0.5 - f.z, widths.z); k <= reaches(2, 0.5 + f.z, widths.z); ++k) {
      for (int j = -reaches(1, 0.5 - f.y, widths.y); j <= reaches(1, 0.5 + f.y, widths.y); ++j) {
        for (int i = -reaches(0, 0.5 - f.x, widths.x); i <= reaches(0, 0.5 + f.x, widths.x); ++i)
          images.push_back({vec_cast<float>(d + 1.0 * i * a + 1.0 * j * b + 1.0 * k * c), atom});
      }
    }
  }
  Candidates all(images.size());
  for (const Point& image : images) all.add(image.position, image.index);
  all.close();
  return all;
}

Box box_around(std::span<const Point> points) {
  Corner low = Corner{} + INFINITY;
  Corner high = -low;
  for (const Point& point : points) {
    // The fourth lane holds the index's bits, and is not used.
    const auto at = std::bit_cast<Corner>(point);
    low = at < low ? at : low;
    high = at > high ? at : high;
  }
  const Vec3f from{low[0], low[1], low[2]};
  const Vec3f to{high[0], high[1], high[2]};
  return {0.5F * (from + to), 0.5F * (to - from)};
}

GOFR_HD std::size_t nearest_to(Vec3f place, const Candidates& candidates) {
  Floats least = Floats{} + INFINITY;
  Ints starts{};
  for (std::size_t k = 0; k < candidates.size(); k += lanes) {
    Floats x, y, z;
    candidates.load(k, place, x, y, z);
    const Floats squares = x * x + y * y + z * z;
    starts = squares < least ? Ints{} + static_cast<std::int32_t>(k) : starts;
    least = squares < least ? squares : least;
  }
  std::size_t best = 0;
  for (std::size_t lane = 1; lane < lanes; ++lane) best = least[lane] < least[best] ? lane : best;
  return starts[best] + best;
}

// Let b be the candidate that is nearest to the box's centre, which is the origin here. From a
// place p, another candidate c is further than b by |p − c|² − |p − b|² = c² − b² − 2 p·(c − b).
// That is least at a corner. If it is clearly positive even there, c is the nearest to no place in
// the box.
GOFR_FMA_CLONES Candidates narrow(const Candidates& all, const Box& box, const Search& search) {
  const Vec3f b = all.position(nearest_to(box.centre, all)) - box.centre;
  const Vec3f half = box.half + Vec3f{search.doubt, search.doubt, search.doubt};
  const float reach = static_cast<float>(search.bins.rmax) + search.doubt;
  const float bound = square(b) + 8 * search.doubt * (reach + 2 * std::sqrt(square(half)));
  Candidates kept(all.size());
  for (std::size_t k = 0; k < all.size(); k += lanes) {
    std::array<Floats, 3> c{};
    all.load(k, box.centre, c[0], c[1], c[2]);
    Floats lead{};
    Floats gap{};
    const auto add_axis = [&](const Floats& at, float best, float width)
                              __attribute__((always_inline)) {
                                const Floats apart = at > best ? at - best : best - at;
                                const Floats outside = (at > 0 ? at : -at) - width;
                                lead += at * at - 2 * width * apart;
                                gap += outside > 0 ? outside * outside : Floats{};
                              };
    add_axis(c[0], b.x, half.x);
    add_axis(c[1], b.y, half.y);
    add_axis(c[2], b.z, half.z);
    const Ints flags = (lead <= bound) & (gap <= reach * reach) & Ints{1, 2, 4, 8, 16, 32, 64, 128};
    std::array<std::uint64_t, lanes / 2> words{};
    std::memcpy(words.data(), &flags, sizeof flags);
    const std::uint64_t both = words[0] | words[1] | words[2] | words[3];
    for (std::uint64_t bits = (both | both >> 32U) & 0xffU; bits != 0; bits &= bits - 1) {
      const std::size_t next = k + std::countr_zero(bits);
      kept.add(all.position(next), all.atom(next));
    }
  }
  kept.close();
  return kept;
}

/// For a point whose `distance` is too close to an edge for float32 to decide.
GOFR_HD std::int32_t exact_bin(const Point& point, float distance, const Candidates& candidates,
                               const Search& search) {
  const float reach = distance + 2 * search.doubt;
  std::int32_t bin = search.bins.count;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    const Vec3f d = candidates.position(k) - point.position;
    if (square(d) > reach * reach) continue;
    bin = smaller(bin, pair_bin(search.points[point.index], search.others[candidates.atom(k)],
                                search.lattice, search.bins));
  }
  return bin;
}

GOFR_FMA_CLONES void try_all(std::span<const Point> points, const Candidates& candidates,
                             const Search& search) {
  const auto scale = static_cast<float>(search.bins.scale);
  const auto offset = static_cast<float>(search.bins.offset);
  const auto bin_of = [=, count = static_cast<float>(search.bins.count)](float distance) {
    return static_cast<std::int32_t>(clamped(distance * scale + offset, 0.0F, count));
  };
  for (; !points.empty(); points = points.subspan(std::min(lanes, points.size()))) {
    Floats x{}, y{}, z{};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Vec3f p = points[smaller(lane, points.size() - 1)].position;
      x[lane] = p.x;
      y[lane] = p.y;
      z[lane] = p.z;
    }
    Floats least = Floats{} + INFINITY;
    for (std::size_t k = 0; k < candidates.size(); ++k) {
      const Vec3f c = candidates.position(k);
      const Floats squares = (x - c.x) * (x - c.x) + (y - c.y) * (y - c.y) + (z - c.z) * (z - c.z);
      least = squares < least ? squares : least;
    }
    std::array<float, lanes> distances{};
    std::array<std::int32_t, lanes> lows{};
    std::array<std::int32_t, lanes> highs{};
    std::memcpy(distances.data(), &least, sizeof least);
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      distances[lane] = std::sqrt(distances[lane]);
      lows[lane] = bin_of(distances[lane] - search.doubt);
      highs[lane] = bin_of(distances[lane] + search.doubt);
    }
    for (std::size_t lane = 0; lane < smaller(lanes, points.size()); ++lane) {
      search.found[points[lane].index] =
          lows[lane] == highs[lane] ? lows[lane]
                                    : exact_bin(points[lane], distances[lane], candidates, search);
    }
  }
}

/// Sorts the points into up to eight parts, by halving the box along its longer sides.
std::array<std::size_t, 9> cut(std::span<const Point> points, const Box& box, Point* sorted) {
  const float longest = std::max({box.half.x, box.half.y, box.half.z});
  const auto plane = [&](float centre, float half) {
    return 2 * half > longest ? centre : INFINITY;
  };
  const Vec3f at{plane(box.centre.x, box.half.x), plane(box.centre.y, box.half.y),
                 plane(box.centre.z, box.half.z)};
  const auto part = [&](const Point& point) {
    const Vec3f p = point.position;
    return (p.x > at.x ? 1U : 0U) + (p.y > at.y ? 2U : 0U) + (p.z > at.z ? 4U : 0U);
  };
  std::array<std::size_t, 9> starts{};
  for (const Point& point : points) ++starts[part(point)];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  for (const Point& point : points) sorted[--starts[part(point)]] = point;
  return starts;
}

/// `spare` has room for as many points.
void descend(std::span<Point> points, Point* spare, const Candidates& parents,
             const Search& search) {
  if (points.empty()) return;
  const Box box = box_around(points);
  const Candidates candidates = narrow(parents, box, search);
  if (candidates.size() == 0) return;
  if (points.size() <= fewest_points || candidates.size() <= fewest_candidates ||
      std::max({box.half.x, box.half.y, box.half.z}) <= search.doubt) {
    return try_all(points, candidates, search);
  }
  const std::array starts = cut(points, box, spare);
  const auto into = [&](std::size_t part) {
    descend({spare + starts[part], spare + starts[part + 1]}, points.data() + starts[part],
            candidates, search);
  };
  if (points.size() >= points_worth_threads) return tbb::parallel_for(0UL, 8UL, into);
  for (std::size_t part = 0; part < 8; ++part) into(part);
}

}  // namespace

std::vector<std::int32_t> nearest_bins(std::span<const Vec3f> points, std::span<const Vec3f> others,
                                       const Cell& cell, const Bins& bins) {
  std::vector<std::int32_t> found(points.size(), bins.count);
  if (points.empty() || others.empty()) return found;
  // Fresh memory for each frame would cost page faults.
  thread_local std::vector<Point> memory;
  memory.resize(2 * points.size());
  const std::span wrapped = std::span(memory).first(points.size());
  const Vec3d origin = vec_cast<double>(others[others.size() / 2]);
  const Lattice lattice = make_lattice(cell);
  wrap(points, origin, lattice, wrapped.data());

  // Each coordinate is rounded to float32 once, after a wrapping in float64 from up to a million
  // cells away. The first term is twice what that rounding and a distance's arithmetic can lose.
  const Box box = box_around(wrapped);
  const double extent =
      length(vec_cast<double>(box.centre)) + length(vec_cast<double>(box.half)) + 2 * bins.rmax;
  const Vec3d sides = cell.lengths();
  const auto doubt = static_cast<float>(0x1p-20 * extent + 0x1p-28 * (sides.x + sides.y + sides.z));
  const Search search{points, others, lattice, bins, doubt, found.data()};
  // Isolated, since that memory belongs to this thread.
  tbb::this_task_arena::isolate([&, spare = &memory[points.size()]] {
    descend(wrapped, spare, images_of(others, origin, cell, bins.rmax), search);
  });
  return found;
}

}  // namespace gofr
