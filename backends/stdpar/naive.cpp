// The textbook parallel algorithm: for each atom, every pair, and one atomic.
#include "gofr/tiling/workspace.hpp"
#include "kernels.hpp"

namespace gofr::backends::stdpar {
namespace {

void count_rows(tiling::PairRows rows, const std::int64_t* indices, std::uint64_t* counts) {
  std::for_each_n(std::execution::par_unseq, indices, rows.size, [=](std::int64_t i) {
    const tiling::PairRows::Row row = rows.row(i);
    for (std::int32_t j = row.first; j < row.last; ++j) {
      const std::int32_t bin = pair_bin(row.atom, rows.positions[j], *row.lattice, rows.bins);
      if (bin < rows.bins.count) atomic_add(counts[bin], 1);
    }
  });
}

class Naive final : public Backend {
 public:
  explicit Naive(const Device& device) : device_(device), workspace_(device) {}

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    workspace_.count(batch, counts, [&](const tiling::PairRows& rows, std::uint64_t* histogram) {
      count_rows(rows, indices_.reserve(rows.size), histogram);
    });
  }

  [[nodiscard]] std::string device() const override { return device_.name; }
  [[nodiscard]] double rough_rate() const override { return device_.is_host ? 5e7 : 1e10; }

 private:
  Device device_;
  tiling::NaiveWorkspace<Buffer> workspace_;
  Indices indices_;
};

}  // namespace

std::unique_ptr<Backend> make_naive(const Device& device) {
  return std::make_unique<Naive>(device);
}

}  // namespace gofr::backends::stdpar
