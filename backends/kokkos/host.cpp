// The tuned kernel on a CPU: a team is one core, and a ThreadVectorRange takes each row of pairs.
#include "device.hpp"
#include "gofr/tiling/host_backend.hpp"

namespace gofr::backends::kokkos {
namespace {

struct VectorLoop {
  const Team& team;

  template <class Value>
  GOFR_INLINED void operator()(std::int32_t* out, int size, Value value) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, size),
                         [=](int j) GOFR_INLINED { out[j] = value(j); });
  }
};

struct Threads {
  template <class Work>
  static void share(const Device& device, int workers, std::int64_t size, Work work) {
    std::int64_t taken = 0;
    Kokkos::parallel_for("gofr::share", Teams(*device.space, workers, 1), [&](const Team& team) {
      for (std::int64_t i = 0; (i = Kokkos::atomic_fetch_add(&taken, std::int64_t{1})) < size;) {
        work(i, team.league_rank(), VectorLoop{team});
      }
    });
    device.space->fence();
  }
};

}  // namespace

std::unique_ptr<Backend> make_tuned_for_host(const Device& device) {
  return std::make_unique<tiling::HostBackend<Device, Threads>>(device);
}

}  // namespace gofr::backends::kokkos
