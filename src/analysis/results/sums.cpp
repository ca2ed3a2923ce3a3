#include "gofr/analysis/results/sums.hpp"

namespace gofr {

const Frequencies& Tallies::operator[](const std::string& name) const {
  static const Frequencies none;
  const auto found = find(name);
  return found == end() ? none : found->second;
}

Tallies& Tallies::operator+=(const Tallies& other) {
  for (const auto& [name, counts] : other) (*this)[name] += counts;
  return *this;
}

bool Tallies::operator==(const Tallies& other) const {
  const auto is_in = [](const Tallies& all) {
    return [&all](const auto& one) { return all[one.first] == one.second; };
  };
  return std::ranges::all_of(*this, is_in(other)) && std::ranges::all_of(other, is_in(*this));
}

// Kahan's summation.
void RdfSums::add_pair_density(double term) {
  const double whole = term + pair_density_rest;
  const double sum = pair_density + whole;
  pair_density_rest = whole - (sum - pair_density);
  pair_density = sum;
}

void RdfSums::add_frame(std::uint64_t ref, std::uint64_t sel, std::uint64_t pairs, double volume) {
  add_pair_density(static_cast<double>(pairs) / volume);
  ref_atoms += ref;
  sel_atoms += sel;
  ref_density += static_cast<double>(ref) / volume;
  sel_density += static_cast<double>(sel) / volume;
  ++frames;
}

void RdfSums::add_shell_density(std::span<const double> more, double even, double times) {
  if (shell_density.empty()) shell_density.assign(more.size(), pair_density);
  for (std::size_t k = 0; k < shell_density.size(); ++k)
    shell_density[k] = std::max(0.0, shell_density[k] + times * (more.empty() ? even : more[k]));
}

RdfSums& RdfSums::operator+=(const RdfSums& other) {
  add_shell_density(other.shell_density, other.pair_density);
  for_each_sum([&]<class T>(const char*, T RdfSums::* sum) {
    if constexpr (std::is_same_v<T, Counts>) {
      add_counts(this->*sum, other.*sum);
    } else if constexpr (!std::is_same_v<T, std::vector<double>>) {
      this->*sum += other.*sum;
    }
  });
  return *this;
}

RdfSums& RdfSums::operator-=(const RdfSums& other) {
  add_shell_density(other.shell_density, other.pair_density, -1);
  const auto less = [](auto whole, auto part) { return whole - std::min(whole, part); };
  const auto take = [&](Counts& whole, const Counts& part) {
    for (std::size_t k = 0; k < std::min(whole.size(), part.size()); ++k)
      whole[k] = less(whole[k], part[k]);
  };
  for_each_sum([&]<class T>(const char*, T RdfSums::* sum) {
    T& own = this->*sum;
    if constexpr (std::is_arithmetic_v<T>) {
      own = less(own, other.*sum);
    } else if constexpr (std::is_same_v<T, Counts>) {
      take(own, other.*sum);
    }
  });
  for (auto& [name, own] : tallies) take(own, other.tallies[name]);
  return *this;
}

void Block::note(const FrameRun& run) {
  if (!done.empty() && done.back().source == run.source) {
    FrameRange& last = done.back().frames;
    if (last.step == run.frames.step && last[last.count] == run.frames.first) {
      last.count += run.frames.count;
      return;
    }
  }
  done.push_back(run);
}

Block& Block::operator+=(const Block& other) {
  for (const FrameRun& run : other.done) note(run);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += other.sums[i];
  return *this;
}

std::size_t Block::frames() const {
  std::size_t count = 0;
  for (const FrameRun& run : done) count += run.frames.count;
  return count;
}

void join_neighbours(std::vector<Block>& blocks, std::size_t count) {
  if (count >= blocks.size()) return;
  std::vector<Block> joined;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    if (b * count / blocks.size() == joined.size()) {
      joined.push_back(std::move(blocks[b]));
    } else {
      joined.back() += blocks[b];
    }
  }
  blocks = std::move(joined);
}

}  // namespace gofr
