// The tiled Kokkos kernel: a team keeps a tile of atoms and a histogram in its scratch memory.
#include "device.hpp"
#include "gofr/tiling/tiled_backend.hpp"

namespace gofr::backends::kokkos {
namespace {

template <class T>
using Scratch = Kokkos::View<T*, Space::scratch_memory_space, Kokkos::MemoryUnmanaged>;

void count_tiles(const Device& device, TiledBatch batch, std::uint64_t* counts) {
  const int own_bins = smaller(private_bins, batch.bins.count);
  const std::size_t bytes =
      Scratch<Vec3d>::shmem_size(tile_atoms) + Scratch<std::uint32_t>::shmem_size(own_bins);
  Teams teams(*device.space, batch.size, Kokkos::AUTO);
  teams.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(bytes)));

  Kokkos::parallel_for(
      "gofr::count_tiles", teams, KOKKOS_LAMBDA(const Team& team) {
        const Scratch<Vec3d> atoms(team.team_scratch(0), +tile_atoms);
        const Scratch<std::uint32_t> histogram(team.team_scratch(0), own_bins);
        const PairTile tile = batch.tiles[team.league_rank()];
        const Lattice lattice = batch.frames[tile.frame].lattice;
        std::uint64_t* row = counts + batch.row_of(tile);
        const auto threads = [&](int first, int end) {
          return Kokkos::TeamThreadRange(team, first, end);
        };

        Kokkos::parallel_for(threads(0, own_bins), [&](int bin) { histogram(bin) = 0; });
        Kokkos::parallel_for(threads(tile.first, tile.end), [&](int i) {
          atoms(i - tile.first) = vec_cast<double>(batch.positions[i]);
        });
        team.team_barrier();

        Kokkos::parallel_for(threads(tile.first_partner, tile.end_partner), [&](int j) {
          const Vec3d partner = vec_cast<double>(batch.positions[j]);
          for (int i = 0; i < tile.atoms_for(j); ++i) {
            const int bin = widened_pair_bin(atoms(i), partner, lattice, batch.bins);
            if (bin < own_bins) {
              Kokkos::atomic_add(&histogram(bin), std::uint32_t{1});
            } else if (bin < batch.bins.count) {
              Kokkos::atomic_add(&row[bin], std::uint64_t{1});
            }
          }
        });
        team.team_barrier();

        Kokkos::parallel_for(threads(0, own_bins), [&](int bin) {
          if (histogram(bin) != 0) Kokkos::atomic_add(&row[bin], std::uint64_t{histogram(bin)});
        });
        // On a CPU, the team goes on to another tile with the same memory.
        team.team_barrier();
      });
}

}  // namespace

std::unique_ptr<Backend> make_tiled(const Device& device) {
  return std::make_unique<tiling::TiledBackend<Device, count_tiles>>(device);
}

}  // namespace gofr::backends::kokkos
