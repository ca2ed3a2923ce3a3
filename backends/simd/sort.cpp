#include "sort.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace gofr::backends::simd {
namespace {

using tiling::Grid;
using tiling::SortedAtom;

// One thread sorts this many atoms at a time. They take some 50 µs, and fit the L2 cache.
constexpr std::int32_t chunk_size = 8192;

GOFR_FMA_CLONES void quantise(std::span<const Vec3f> positions, AtomRange atoms,
                              tiling::Brick brick, SortedAtom* out) {
  for (std::int32_t i = 0; i < atoms.size; ++i) {
    out[i] = {tiling::quantise(positions[atoms.first + i], brick), atoms.first + i};
  }
}

std::int32_t plane_of(const SortedAtom& atom, const Grid& grid) {
  const std::int32_t z =
      grid.squeeze != nullptr ? grid.squeeze->z(atom.position.z) : atom.position.z;
  return tiling::slice_of(z, grid.per_quantum.z, grid.shape.z);
}

template <class T>
void grow(std::vector<T>& values, std::size_t size) {
  if (values.size() < size) values.resize(size);
}

}  // namespace

void SortedAtoms::reserve(const tiling::Plan& plan) {
  const std::size_t atoms = plan.positions().size();
  for (auto* field : {&x, &y, &z, &source}) grow(*field, atoms + 3 * max_lanes);
  grow(starts, plan.layers() + 1);
  grow(quantised_, atoms);
  grow(by_plane_, atoms);
}

void SortedAtoms::sort(const tiling::Plan& plan) {
  reserve(plan);
  const std::span<const Grid> grids = plan.grids();
  std::vector<std::int32_t> firsts(grids.size() + 1);
  for (std::size_t g = 0; g < grids.size(); ++g) firsts[g + 1] = firsts[g] + grids[g].atoms.size;
  starts[plan.layers()] = firsts.back();
  tbb::parallel_for(std::size_t{0}, grids.size(), [&](std::size_t g) {
    if (grids[g].atoms.size <= 2 * chunk_size) {
      sort_small(plan, grids[g], firsts[g]);
    } else {
      sort_large(plan, grids[g], firsts[g]);
    }
  });
}

void SortedAtoms::sort_small(const tiling::Plan& plan, const Grid& grid, std::int32_t first) {
  const std::span<SortedAtom> atoms = std::span(quantised_).subspan(first, grid.atoms.size);
  quantise(plan.positions(), grid.atoms, plan.frames()[grid.frame].brick, atoms.data());
  scatter(atoms, grid, grid.first_layer, grid.layers(), first);
}

// Chunks of atoms are dealt into planes, then each plane is sorted. No two threads share a counter.
void SortedAtoms::sort_large(const tiling::Plan& plan, const Grid& grid, std::int32_t first) {
  const std::int32_t planes = grid.shape.z;
  const std::int32_t size = std::max(chunk_size, planes);
  const std::int32_t chunks = ceil_div(grid.atoms.size, size);
  const auto chunk = [&](std::int32_t c) {
    return std::span(quantised_)
        .subspan(first + c * size, std::min(size, grid.atoms.size - c * size));
  };

  // The counts go by plane and then by chunk, so that a running sum gives each chunk its place in
  // each plane.
  std::vector<std::int32_t> places(static_cast<std::size_t>(planes) * chunks + 1);
  const auto place = [&](std::int32_t plane, std::int32_t c) -> std::int32_t& {
    return places[static_cast<std::size_t>(plane) * chunks + c];
  };
  tbb::parallel_for(0, chunks, [&](std::int32_t c) {
    const std::span<SortedAtom> atoms = chunk(c);
    quantise(plan.positions(),
             {grid.atoms.first + c * size, static_cast<std::int32_t>(atoms.size())},
             plan.frames()[grid.frame].brick, atoms.data());
    std::vector<std::int32_t> counts(planes);
    for (const SortedAtom& atom : atoms) ++counts[plane_of(atom, grid)];
    for (std::int32_t plane = 0; plane < planes; ++plane) place(plane, c) = counts[plane];
  });
  std::exclusive_scan(places.begin(), places.end(), places.begin(), first);

  tbb::parallel_for(0, chunks, [&](std::int32_t c) {
    std::vector<std::int32_t> next(planes);
    for (std::int32_t plane = 0; plane < planes; ++plane) next[plane] = place(plane, c);
    for (const SortedAtom& atom : chunk(c)) by_plane_[next[plane_of(atom, grid)]++] = atom;
  });

  tbb::parallel_for(0, planes, [&](std::int32_t plane) {
    const std::int32_t begin = place(plane, 0);
    scatter(std::span(by_plane_).subspan(begin, place(plane + 1, 0) - begin), grid,
            grid.column_layer(plane * grid.shape.y), grid.shape.y * grid.shape.x, begin);
  });
}

/// Sorts `atoms`, which fill `layers` layers, into the places from `first` on.
void SortedAtoms::scatter(std::span<const SortedAtom> atoms, const Grid& grid,
                          std::int32_t first_layer, std::int32_t layers, std::int32_t first) {
  std::vector<std::int32_t> keys(atoms.size());
  std::ranges::transform(atoms, keys.begin(), [grid](const SortedAtom& atom) {
    return tiling::layer_of(atom.position, grid);
  });
  const std::span<std::int32_t> own = std::span(starts).subspan(first_layer, layers);
  std::ranges::fill(own, 0);
  for (const std::int32_t key : keys) ++starts[key];
  // Each layer is filled from its end, which leaves its start behind.
  std::inclusive_scan(own.begin(), own.end(), own.begin(), std::plus{}, first);
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const std::int32_t to = --starts[keys[i]];
    x[to] = atoms[i].position.x;
    y[to] = atoms[i].position.y;
    z[to] = atoms[i].position.z;
    source[to] = atoms[i].source;
  }
}

}  // namespace gofr::backends::simd
