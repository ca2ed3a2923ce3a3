#include "gofr/input/neighbours/query.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "gofr/core/error.hpp"
#include "gofr/core/widest_vectors.hpp"
#include "gofr/input/neighbours/octree.hpp"

namespace gofr {
namespace {

using octree::Candidates;
using octree::Point;

/// Returns r_max in cell widths along each periodic axis, rounded up, and 0 along an open one.
Vec3d reach_of(const Lattice& lattice, double rmax) {
  const Matrix3& m = lattice.reciprocal;
  return rmax * (1 + 1e-6) * Vec3d{length(m.a), length(m.b), length(m.c)};
}

/// Calls `visit` with each whole shift that brings the fractional coordinates `f` within `reach`.
template <class Visit>
GOFR_HD void for_each_shift(Vec3d f, Vec3d reach, const Visit& visit) {
  const Vec3i from = vec_cast<std::int32_t>(
      Vec3d{std::ceil(-reach.x - f.x), std::ceil(-reach.y - f.y), std::ceil(-reach.z - f.z)});
  const Vec3i to = vec_cast<std::int32_t>(
      Vec3d{std::floor(reach.x - f.x), std::floor(reach.y - f.y), std::floor(reach.z - f.z)});
  for (std::int32_t k = from.z; k <= to.z; ++k) {
    for (std::int32_t j = from.y; j <= to.y; ++j) {
      for (std::int32_t i = from.x; i <= to.x; ++i) visit(vec_cast<double>(Vec3i{i, j, k}));
    }
  }
}

/// Is `nearest_image`, but for rounding, in a form that is vectorised. `f` gets its fractions.
GOFR_HD Vec3d wrapped(Vec3d d, const Lattice& lattice, Vec3d& f) {
  const auto whole = [](double x) { return x + 0x1.8p52 - 0x1.8p52; };
  const auto& [a, b, c] = lattice.vectors;
  f = lattice.reciprocal * d;
  const Vec3d cells{whole(f.x), whole(f.y), whole(f.z)};
  f = f - cells;
  return d - (cells.x * a + cells.y * b + cells.z * c);
}

void wrap(std::span<const Vec3f> points, Vec3d origin, const Lattice& lattice, Point* out) {
  with_widest_vectors([=](auto) GOFR_INLINED {
    Vec3d f;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec3d d = wrapped(vec_cast<double>(points[i]) - origin, lattice, f);
      out[i] = {vec_cast<float>(d), static_cast<std::int32_t>(i)};
    }
  });
}

/// Does as `wrap` does, and also gives each atom's image across the faces that it is near, with
/// their number for an index.
void cross_faces(std::span<const Vec3f> atoms, Vec3d origin, const Lattice& lattice, Vec3d inside,
                 Point* __restrict own, Point* __restrict out) {
  with_widest_vectors([=](auto) GOFR_INLINED {
    const auto step = [](double at, double limit) {
      return std::abs(at) >= limit ? std::copysign(1.0, -at) : 0.0;
    };
    const auto& [a, b, c] = lattice.vectors;
    Vec3d f;
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      const Vec3d d = wrapped(vec_cast<double>(atoms[i]) - origin, lattice, f);
      own[i] = {vec_cast<float>(d), static_cast<std::int32_t>(i)};
      const Vec3d s{step(f.x, inside.x), step(f.y, inside.y), step(f.z, inside.z)};
      out[i] = {vec_cast<float>(d + s.x * a + s.y * b + s.z * c),
                static_cast<std::int32_t>(s.x * s.x + s.y * s.y + s.z * s.z)};
    }
  });
}

/// Returns the images that may be in range of some place in the cell, in the order of their atoms.
GOFR_FMA_CLONES Candidates images_of(std::span<const Vec3f> atoms, Vec3d origin, Lattice lattice,
                                     double rmax) {
  constexpr double half = 0.5 + 1e-6;
  const Vec3d reach = reach_of(lattice, rmax) + Vec3d{half, half, half};
  const Vec3d inside = Vec3d{1, 1, 1} - reach;
  // In a wide cell, most atoms are near one face or none, and those two cases share one path.
  const int most_faces = std::min({inside.x, inside.y, inside.z}) > 0 ? 1 : -1;
  thread_local std::array<std::vector<Point>, 3> memory;
  std::vector<Point>& own = memory[0];
  std::vector<Point>& across = memory[1];
  std::vector<Point>& images = memory[2];
  own.resize(atoms.size());
  across.resize(atoms.size());
  cross_faces(atoms, origin, lattice, inside, own.data(), across.data());
  // There is always room for two images of each atom that is still to come.
  if (images.size() < 2 * atoms.size()) images.resize(2 * atoms.size());
  std::size_t size = 0;
  for (std::int32_t atom = 0; atom < std::ssize(atoms); ++atom) {
    if (const auto [position, faces] = across[atom]; faces <= most_faces) {
      images[size] = own[atom];
      images[size + 1] = {position, atom};
      size += 1 + faces;
      continue;
    }
    Vec3d f;
    const Vec3d d = wrapped(vec_cast<double>(atoms[atom]) - origin, lattice, f);
    for_each_shift(f, reach, [&](Vec3d shift) __attribute__((always_inline)) {
      if (images.size() < size + 2 * (atoms.size() - atom)) images.resize(2 * images.size());
      images[size++] = {vec_cast<float>(shifted(d, shift, lattice)), atom};
    });
  }
  Candidates all(size);
  for (std::size_t k = 0; k < size; ++k) {
    all.column(0)[k] = images[k].position.x;
    all.column(1)[k] = images[k].position.y;
    all.column(2)[k] = images[k].position.z;
    all.atoms()[k] = images[k].index;
  }
  all.close(size);
  return all;
}

GOFR_FMA_CLONES void try_every_atom(const octree::Search& search, std::int32_t point) {
  const Vec3d reach = reach_of(search.lattice, search.bins.rmax);
  std::vector<std::int32_t> atoms;
  std::vector<std::int32_t> bins;
  for (std::int32_t atom = 0; atom < std::ssize(search.atoms); ++atom) {
    const Vec3d d = nearest_image(search.points[point], search.atoms[atom], search.lattice);
    const auto add = [&](Vec3d shift) __attribute__((always_inline)) {
      const std::int32_t bin = search.bin_of(point, atom, d, shift);
      if (bin == search.bins.count) return;
      atoms.push_back(atom);
      bins.push_back(bin);
    };
    if (search.images == Images::minimum) {
      add({});
    } else {
      for_each_shift(search.lattice.reciprocal * d, reach, add);
    }
  }
  if (atoms.empty()) return;
  if (search.visit != nullptr) return (*search.visit)(std::array{Neighbours{point, atoms, bins}});
  search.found[point] = search.wanted == octree::Wanted::nearest
                            ? std::ranges::min(bins)
                            : static_cast<std::int32_t>(atoms.size());
}

void check_images(const Cell& cell, double rmax) {
  check_range(cell, std::min(rmax, cell.largest_rmax()));
  if (const double images = images_in_range(cell, rmax); images > max_images) {
    throw Error(fmt::format(
        "r_max {:g} spans {:.3g} images of the cell, and the limit is {:.0f}; use a shorter range",
        rmax, images, max_images));
  }
}

}  // namespace

RangeCheck range_check_for(Images images) {
  return images == Images::all ? check_images : check_range;
}

double images_in_range(const Cell& cell, double rmax) {
  const Vec3d reach = reach_of(make_lattice(cell), rmax);
  return (2 * reach.x + 1) * (2 * reach.y + 1) * (2 * reach.z + 1);
}

NeighbourQuery::NeighbourQuery(Points atoms, const Cell& cell, const Bins& range,
                               QueryOptions options)
    : atoms_(atoms),
      cell_(cell),
      lattice_(make_lattice(cell)),
      range_(range),
      options_(std::move(options)) {
  if (atoms.empty() || options_.method == Method::plain) return;
  origin_ = vec_cast<double>(atoms[atoms.size() / 2]);
  images_ = std::make_shared<Candidates>(images_of(atoms, origin_, lattice_, range.rmax));
}

std::vector<std::int32_t> NeighbourQuery::count(Points points) const {
  std::vector<std::int32_t> found(points.size());
  search(points, {.wanted = octree::Wanted::number, .found = found.data()});
  return found;
}

std::vector<std::int32_t> NeighbourQuery::nearest(Points points) const {
  std::vector<std::int32_t> found(points.size(), range_.count);
  search(points, {.wanted = octree::Wanted::nearest, .found = found.data()});
  return found;
}

void NeighbourQuery::in_bunches(Points points, const Visit& visit,
                                std::optional<std::int32_t> shift) const {
  search(points, {.wanted = octree::Wanted::list, .visit = &visit, .shift = shift});
}

// The points are taken in ever longer runs, so that a caller can give up early in a crowd.
void NeighbourQuery::in_order(
    Points points,
    const std::function<bool(std::int32_t, std::span<const std::int32_t>)>& visit) const {
  for (std::size_t first = 0, size = 256; first < points.size(); first += size, size *= 16) {
    const Points some = points.subspan(first, std::min(size, points.size() - first));
    std::vector<std::vector<std::int32_t>> lists(some.size());
    each(some, [&](const Neighbours& found) {
      lists[found.point].assign(found.atoms.begin(), found.atoms.end());
    });
    for (std::size_t i = 0; i < lists.size(); ++i) {
      if (!visit(static_cast<std::int32_t>(first + i), lists[i])) return;
    }
  }
}

void NeighbourQuery::search(Points points, octree::Search search) const {
  if (points.empty() || atoms_.empty()) return;
  search.points = points;
  search.atoms = atoms_;
  search.lattice = lattice_;
  search.bins = range_;
  search.images = options_.images;
  search.stopped = &options_.stopped;
  // The work is isolated, since this memory, and often the caller's, belongs to this thread. Fresh
  // memory for each frame would cost page faults.
  thread_local std::vector<Point> memory;
  tbb::this_task_arena::isolate([&] {
    if (options_.method == Method::plain) {
      tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t point) {
        search.check_stop();
        try_every_atom(search, static_cast<std::int32_t>(point));
      });
      return;
    }
    if (memory.size() < 2 * points.size()) memory.resize(2 * points.size());
    wrap(points, origin_, lattice_, memory.data());
    // The wrapping is in float64, but from up to a million cells away.
    const Vec3d sides = cell_.lengths();
    octree::search(std::span(memory).first(points.size()), &memory[points.size()], *images_, search,
                   0x1p-28 * (sides.x + sides.y + sides.z));
  });
}

}  // namespace gofr
