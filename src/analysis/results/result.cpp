#include "gofr/analysis/results/result.hpp"

#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// Adds to a list such as "simd + cuda", unless it is there already.
void add_name(std::string& list, const std::string& name) {
  if (name.empty() || (" + " + list + " + ").find(" + " + name + " + ") != std::string::npos)
    return;
  list += (list.empty() ? "" : " + ") + name;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> RdfLabels::all() const {
  std::vector<std::pair<std::string, std::string>> labels{{"ref", ref}, {"sel", sel}};
  labels.insert(labels.end(), axes.begin(), axes.end());
  return labels;
}

RunStats& RunStats::operator+=(const RunStats& other) {
  verified_frames += other.verified_frames;
  if (backend.empty()) kernel = other.kernel;
  add_name(backend, other.backend);
  add_name(device, other.device);
  ranks = std::max(ranks, other.ranks);
  seconds = {seconds.startup + other.seconds.startup, seconds.read + other.seconds.read,
             seconds.count + other.seconds.count, seconds.total + other.seconds.total};
  return *this;
}

std::size_t Result::frames() const {
  return sum_over(blocks, &Block::frames);
}

std::span<const Block> Result::blocks_in(std::size_t window) const {
  const auto start = [&](std::size_t w) { return ceil_div(w * blocks.size(), windows()); };
  return std::span(blocks).subspan(start(window), start(window + 1) - start(window));
}

std::vector<const RdfSums*> Result::samples(std::size_t rdf) const {
  const std::size_t place = rdf / windows();
  return transformed(blocks_in(rdf % windows()), [&](auto& block) { return &block.sums[place]; });
}

RdfSums Result::zero() const {
  const std::size_t shells = geometry().size();
  return {Counts(shells), Counts(spec.counts_excluded() ? shells : 0)};
}

RdfSums Result::total(std::size_t rdf) const {
  RdfSums sums = zero();
  for (const RdfSums* sample : samples(rdf)) sums += *sample;
  return sums;
}

void Result::check_size(std::size_t block_count) const {
  const std::size_t values = rdfs.size() * geometry().size();
  block_count = ceil_div(block_count, windows());
  if (values <= max_values && block_count <= max_block_values / values) return;
  throw Error(
      "{} RDFs of {} bins in {} blocks are too many: the limit is {} bins in all, and {} over all "
      "blocks; ask for fewer with {} or {}",
      rdfs.size(), geometry().size(), block_count, max_values, max_block_values, option("bins"),
      option("blocks"));
}

void Result::grow_to(std::size_t count) {
  while (blocks.size() < count) blocks.push_back(empty_block());
}

std::vector<RdfLabels> along_axis(std::span<const RdfLabels> rdfs, const std::string& axis,
                                  const Texts& labels) {
  if (rdfs.size() * labels.size() > max_values) {
    throw Error("{} RDFs in each of {} {}s are too many: the limit is {} bins in all", rdfs.size(),
                labels.size(), axis, max_values);
  }
  std::vector<RdfLabels> all;
  for (const RdfLabels& others : rdfs) {
    for (const std::string& label : labels) all.emplace_back(others).axes[axis] = label;
  }
  return all;
}

std::vector<RdfLabels> in_windows(std::span<const RdfLabels> rdfs,
                                  std::optional<std::size_t> windows) {
  if (!windows) return {rdfs.begin(), rdfs.end()};
  Texts numbers(*windows);
  for (std::size_t w = 0; w < numbers.size(); ++w) numbers[w] = std::to_string(w + 1);
  return along_axis(rdfs, window_axis, numbers);
}

}  // namespace gofr
