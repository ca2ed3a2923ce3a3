// The textbook OpenACC kernel: a gang for each atom, a vector lane for each pair, one atomic.
#include "device.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::backends::openacc {
namespace {

void count_rows(tiling::PairRows rows, std::uint64_t* counts) {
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

class Naive final : public Backend {
 public:
  explicit Naive(const Device& device) : device_(device), workspace_(device) {}

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    device_.select();
    workspace_.count(batch, counts, count_rows);
  }

  [[nodiscard]] std::string device() const override { return device_.name; }
  [[nodiscard]] double rough_rate() const override { return device_.is_host() ? 3e7 : 2e10; }

 private:
  Device device_;
  tiling::NaiveWorkspace<Buffer> workspace_;
};

}  // namespace

std::unique_ptr<Backend> make_naive(const Device& device) {
  return std::make_unique<Naive>(device);
}

}  // namespace gofr::backends::openacc
