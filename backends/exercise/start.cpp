// Your kernel. It is right, but it runs on one core of the CPU. Make it parallel, and run
// scripts/exercise again. exercise.hpp, beside this file, says what it is given.
#include "exercise.hpp"

void count_pairs(const Vec3f* atoms, int n, const Lattice& lattice, const Bins& bins,
                 std::uint64_t* histogram) {
  for (int i = 0; i < n; ++i) {
    for (int j = i + 1; j < n; ++j) {
      const int bin = bin_of(atoms[i], atoms[j], lattice, bins);
      if (bin < bins.count) histogram[bin] += 1;
    }
  }
}
