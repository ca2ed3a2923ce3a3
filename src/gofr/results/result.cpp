#include "gofr/results/result.hpp"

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

Effort& Effort::operator+=(const Effort& other) {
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
  std::size_t count = 0;
  for (const Block& block : blocks) count += block.frames();
  return count;
}

RdfSums Result::zero() const {
  const std::size_t shells = geometry().size();
  return {Counts(shells), Counts(spec.exclude.any() ? shells : 0)};
}

RdfSums Result::total(std::size_t rdf) const {
  RdfSums sums = zero();
  for (const Block& block : blocks) sums += block.sums[rdf];
  return sums;
}

void Result::check_size(std::size_t block_count) const {
  const std::size_t values = rdfs.size() * geometry().size();
  if (values <= max_values && block_count <= max_block_values / values) return;
  throw Error(compose(
      "{} RDFs of {} bins in {} blocks are too many: the limit is {} bins in all, and {} over all "
      "blocks; ask for fewer with {} or {}",
      rdfs.size(), geometry().size(), block_count, max_values, max_block_values, option("bins"),
      option("blocks")));
}

void Result::grow_to(std::size_t count) {
  while (blocks.size() < count) blocks.push_back({{}, std::vector(rdfs.size(), zero())});
}

}  // namespace gofr
