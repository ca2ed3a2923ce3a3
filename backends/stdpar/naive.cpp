// The textbook parallel algorithm: for each atom, every pair, and one atomic.
#include "kernels.hpp"

namespace gofr::backends::stdpar {
namespace {

void count_rows(const Device& device, tiling::PairRows rows, std::uint64_t* counts) {
  const std::int64_t* indices = device.indices->reserve(rows.size);
  std::for_each_n(std::execution::par_unseq, indices, rows.size, [=](std::int64_t i) {
    const tiling::PairRows::Row row = rows.row(i);
    with_fma([&]() GOFR_INLINED {
      for (std::int32_t j = row.first; j < row.last; ++j) {
        const std::int32_t bin = pair_bin(row.atom, rows.positions[j], *row.lattice, rows.bins);
        if (bin < rows.bins.count) atomic_add(counts[bin], 1);
      }
    });
  });
}

}  // namespace

std::unique_ptr<Backend> make_naive(const Device& device) {
  return std::make_unique<tiling::NaiveBackend<Device, count_rows>>(device);
}

}  // namespace gofr::backends::stdpar
