#include "diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "gofr/core/pair_bin.hpp"

namespace gofr::backends::exercise {
namespace {

// A race shows only now and then.
constexpr int repeats = 3;
// Two pairs that are counted at once often share one of few bins, and seldom one of many.
constexpr int few_bins = 8;
constexpr int many_bins = 2000;

Counts right_counts(const Batch& batch) {
  Counts counts(batch.bins.count + 1);
  const std::span atoms = batch.atoms(0, 0);
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      ++counts[pair_bin(atoms[i], atoms[j], batch.frames[0].lattice, batch.bins)];
  }
  counts.pop_back();
  return counts;
}

std::int64_t total(const Counts& counts) {
  return static_cast<std::int64_t>(std::reduce(counts.begin(), counts.end()));
}

struct Trial {
  int atoms;
  Counts right;
  /// The first wrong answer, or else the right one.
  Counts found;
  bool varies = false;

  Trial(Backend& kernel, int size, int bins, const Cell& cell) : atoms(size) {
    const BatchBuffer batch = make_case(size, bins, cell);
    right = right_counts(batch.view());
    found = counts_of(kernel, batch.view());
    for (int k = 1; k < repeats; ++k) {
      Counts again = counts_of(kernel, batch.view());
      varies = varies || again != found;
      if (found == right) found = std::move(again);
    }
  }

  [[nodiscard]] bool fails() const { return found != right; }
  [[nodiscard]] std::int64_t lost() const { return total(right) - total(found); }
  /// Memory that was never set can hold any number.
  [[nodiscard]] bool has_too_many() const { return lost() < 0 || total(found) < 0; }
};

std::string likely_cause(Backend& kernel, const Trial& trial, int bins, const Cell& cell) {
  const char* race =
      "a race. Threads add to one bin at once, or share a variable that each should have its own "
      "of. Make the increment atomic, or give each thread a histogram of its own. Make the bin "
      "private, and put a barrier between writing and reading what threads share";
  // Two or three atoms cannot tell the causes apart.
  const Trial larger(kernel, std::max(trial.atoms, 50), bins, cell);
  const char* too_many =
      "there are too many pairs. A histogram does not start as zeros, or threads' shares overlap";
  if (trial.varies || larger.varies) {
    if (trial.has_too_many() || larger.has_too_many()) {
      return fmt::format("{}, or they share a variable. The counts change from run to run",
                         too_many);
    }
    return fmt::format("{}. The counts change from run to run", race);
  }
  if (total(larger.found) == 0) {
    return "nothing is counted. The kernel did not start, or its histogram is not copied back";
  }
  Counts without_self = larger.found;
  without_self[0] -= larger.atoms;
  Counts doubled = larger.right;
  for (std::uint64_t& count : doubled) count *= 2;
  if (larger.found == doubled || without_self == doubled) {
    return "each pair is counted from both ends. Start the inner loop after the atom itself";
  }
  if (without_self == larger.right) {
    return "each atom is paired with itself. Start the inner loop one later";
  }
  if (larger.lost() == 0) {
    return "pairs are in the wrong bins. Take each bin from bin_of, which counts from 0";
  }
  if (larger.has_too_many()) return too_many;
  const auto only_lacks = [&](int bin) {
    return larger.found[bin] == 0 && std::cmp_equal(larger.right[bin], larger.lost());
  };
  if (only_lacks(0) || only_lacks(bins - 1)) {
    return "the first or the last bin is left out. Bins run from 0 to one less than their number";
  }
  // Even if all pairs are counted at the same moment, most have one of many bins to themselves.
  if (Trial(kernel, larger.atoms, many_bins, cell).lost() * 2 < larger.lost()) {
    return fmt::format("{}. With many more bins, most of the loss goes away", race);
  }
  return "pairs are left out. Look at the loops' bounds, at the last, partly filled block, and at "
         "how much is copied";
}

std::string describe(Backend& kernel, const Trial& trial, int bins, const Cell& cell) {
  const auto [found, right] = std::ranges::mismatch(trial.found, trial.right);
  return fmt::format(
      "The smallest case that fails has {} atoms and {} bins.\n"
      "Bin {} has {} pairs, and should have {}. All the bins have {}, and should have {}.\n"
      "The likely cause: {}.",
      trial.atoms, bins, found - trial.found.begin(), *found, *right, total(trial.found),
      total(trial.right), likely_cause(kernel, trial, bins, cell));
}

}  // namespace

BatchBuffer make_case(int atoms, int bins, const Cell& cell) {
  BatchBuffer batch(Bins::with_count(cell.largest_rmax(), bins), 1, {{0, 0}});
  const std::array size{static_cast<std::size_t>(atoms)};
  batch.reset(size);
  std::mt19937 random(1);  // NOLINT(cert-msc*): a case must fail again when it is run again.
  const auto share = [&] { return 0x1p-32 * static_cast<double>(random()); };
  for (Vec3f& atom : batch.room(0)) {
    const Vec3d f{share(), share(), share()};
    atom = vec_cast<float>(f.x * cell.vectors.a + f.y * cell.vectors.b + f.z * cell.vectors.c);
  }
  batch.commit(0, cell, size);
  return batch;
}

Counts counts_of(Backend& backend, const Batch& batch) {
  Counts counts(batch.count_size());
  backend.count(batch, counts);
  return counts;
}

std::optional<std::string> find_fault(Backend& kernel) {
  const Cell cube = Cell::orthorhombic(20, 20, 20);
  const Cell skewed = Cell::from_lengths_and_angles({20, 22, 24}, {70, 80, 100});
  for (const auto& [bins, cell] : {std::pair(few_bins, cube), {many_bins, skewed}}) {
    int passed = 1;
    for (const int atoms : {2, 3, 4, 6, 10, 33, 65, 130, 259, 1027, 2500}) {
      Trial failed(kernel, atoms, bins, cell);
      if (!failed.fails()) {
        passed = atoms;
        continue;
      }
      bool varies = failed.varies;
      while (failed.atoms > passed + 1) {
        const Trial between(kernel, std::midpoint(passed, failed.atoms), bins, cell);
        varies = varies || between.varies;
        if (between.fails()) failed = between;
        if (!between.fails()) passed = between.atoms;
      }
      failed.varies = varies;
      return describe(kernel, failed, bins, cell);
    }
  }
  return std::nullopt;
}

}  // namespace gofr::backends::exercise
