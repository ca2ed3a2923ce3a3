// The backend 'exercise'. A learner's kernel takes one set of atoms in one frame, and this makes
// the rest of a backend's job out of that.
#include "backend.hpp"

#include <mutex>

#include "exercise.hpp"
#include "gofr/core/error.hpp"

namespace gofr::backends::exercise {
namespace {

std::vector<std::uint64_t> histogram_of(std::span<const Vec3f> atoms, const Lattice& lattice,
                                        const Bins& bins) {
  // A kernel that forgets the test of the range writes one past the end.
  std::vector<std::uint64_t> histogram(bins.count + 1);
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  if (atoms.size() > 1) {
    count_pairs(atoms.data(), static_cast<int>(atoms.size()), lattice, bins, histogram.data());
  }
  if (histogram.back() != 0) {
    throw Error(
        "the kernel wrote past the histogram. Bins run from 0, and a pair counts only if its bin "
        "is below their number");
  }
  histogram.pop_back();
  return histogram;
}

/// Returns the name of the model's first GPU, or nothing if it has none.
std::string model_gpu() try {
  return GOFR_MODEL::entry().offloads ? GOFR_MODEL::entry().devices().at(0) : "";
} catch (const NoDeviceError&) {
  return "";
}

class Exercise final : public Backend {
 public:
  Exercise() {
    // That starts the model's runtime. A serial kernel needs none.
    try {
      model_ = open_model(Kernel::naive);
    } catch (const NoDeviceError&) {
      model_.reset();
    }
    device_ = find_places().gpu ? model_gpu() : host_name();
  }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    for (std::size_t f = batch.part.index; f < batch.frames.size(); f += batch.part.count) {
      const auto pairs_of = [&](std::span<const Vec3f> atoms) {
        return histogram_of(atoms, batch.frames[f].lattice, batch.bins);
      };
      for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
        const auto add = [&](const std::vector<std::uint64_t>& more, std::int64_t sign) {
          for (std::size_t k = 0; k < more.size(); ++k)
            counts[p * more.size() + k] += sign * more[k];
        };
        const auto [a, b] = batch.pairs[p];
        add(pairs_of(batch.atoms(f, a)), a == b ? 1 : -1);
        if (a == b) continue;
        // The pairs between two groups are those of both together, less those of each.
        std::vector<Vec3f> both(batch.atoms(f, a).begin(), batch.atoms(f, a).end());
        both.insert(both.end(), batch.atoms(f, b).begin(), batch.atoms(f, b).end());
        add(pairs_of(both), 1);
        add(pairs_of(batch.atoms(f, b)), -1);
      }
    }
  }

  [[nodiscard]] std::string device() const override { return device_; }
  [[nodiscard]] double rough_rate() const override { return 1e9; }

 private:
  std::unique_ptr<Backend> model_;
  std::string device_;
};

}  // namespace

std::unique_ptr<Backend> open_model(Kernel kernel) {
  try {
    return GOFR_MODEL::entry().create({kernel});
  } catch (const BrokenDeviceError&) {
    throw;
  } catch (const NoDeviceError&) {
    return GOFR_MODEL::entry().create({kernel, host_device});
  }
}

std::vector<std::uint64_t> probe(int bin) {
  const std::vector<Vec3f> atoms(probed_atoms);
  const Bins bins{
      .rmax = 0.5, .count = probed_bins, .scale = 0, .offset = static_cast<double>(bin)};
  return histogram_of(atoms, make_lattice(Cell::orthorhombic(1, 1, 1)), bins);
}

Places find_places() {
  const std::vector<std::uint64_t> found = probe(0);
  // SYCL compiles one kernel for any device, so the kernel cannot tell the CPU from a GPU.
  if (found[1] > 0 && model_gpu().empty()) return {.host = true, .gpu = false};
  return {.host = found[0] > 0, .gpu = found[1] > 0};
}

BackendEntry entry() {
  return {.name = "exercise",
          .summary = "your own kernel",
          .offloads = false,
          .workers = 1,
          .devices = [] { return std::vector{Exercise().device()}; },
          .create = [](const BackendOptions&) -> std::unique_ptr<Backend> {
            return std::make_unique<Exercise>();
          }};
}

}  // namespace gofr::backends::exercise
