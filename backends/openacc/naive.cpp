// The textbook OpenACC kernel: a gang for each atom, a vector lane for each pair, one atomic.
#include "device.hpp"

namespace gofr::backends::openacc {
namespace {

void count_rows(const Device& device, tiling::PairRows rows, std::uint64_t* counts) {
  acc_wait(device.queue);
#pragma acc parallel loop gang copyin(rows) deviceptr(counts)
  for (std::int64_t i = 0; i < rows.size; ++i) {
    const tiling::PairRows::Row row = rows.row(i);
#pragma acc loop vector
    for (std::int32_t j = row.first; j < row.last; ++j) {
      const std::int32_t bin = pair_bin(row.atom, rows.positions[j], *row.lattice, rows.bins);
      if (bin < rows.bins.count) {
#pragma acc atomic update
        counts[bin] += 1;
      }
    }
  }
}

}  // namespace

std::unique_ptr<Backend> make_naive(const Device& device) {
  return std::make_unique<tiling::NaiveBackend<Device, count_rows>>(device);
}

}  // namespace gofr::backends::openacc
