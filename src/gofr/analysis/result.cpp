#include "gofr/analysis/result.hpp"

#include <algorithm>

#include "gofr/harness/verify.hpp"

namespace gofr {
namespace {

RdfSums zero_sums(const Result& result) {
  return {Counts(result.bins.count), Counts(result.analysis.exclude.any() ? result.bins.count : 0)};
}

/// Adds to a list such as "simd + cuda", unless it is there already.
void add_name(std::string& list, const std::string& name) {
  if (name.empty() || (" + " + list + " + ").find(" + " + name + " + ") != std::string::npos)
    return;
  list += (list.empty() ? "" : " + ") + name;
}

}  // namespace

// Kahan's summation.
void RdfSums::add_pair_density(double term) {
  const double whole = term + pair_density_rest;
  const double sum = pair_density + whole;
  pair_density_rest = whole - (sum - pair_density);
  pair_density = sum;
}

RdfSums& RdfSums::operator+=(const RdfSums& other) {
  add_counts(counts, other.counts);
  add_counts(excluded, other.excluded);
  pair_density += other.pair_density;
  ref_atoms += other.ref_atoms;
  sel_atoms += other.sel_atoms;
  shared_atoms += other.shared_atoms;
  ref_density += other.ref_density;
  sel_density += other.sel_density;
  frames += other.frames;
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

bool SourceFile::is_stage_of(const SourceFile& other) const {
  if (bytes == other.bytes) return fingerprint == other.fingerprint;
  // Replicas can share their first frame, so the landmarks must reach well past it.
  constexpr std::size_t fewest_frames = 4;
  const auto [ours, theirs] = std::ranges::mismatch(landmarks, other.landmarks);
  return std::min(frames, other.frames) >= fewest_frames && ours != landmarks.begin() &&
         (ours == landmarks.end() || theirs == other.landmarks.end());
}

void Source::note_hash(std::uint64_t hash) {
  const auto place = std::ranges::lower_bound(frame_hashes, hash);
  if (place != frame_hashes.end() && *place == hash) return;
  frame_hashes.insert(place, hash);
  if (frame_hashes.size() > kept_frame_hashes) frame_hashes.pop_back();
}

std::size_t Result::frames() const {
  std::size_t count = 0;
  for (const Block& block : blocks) count += block.frames();
  return count;
}

RdfSums Result::total(std::size_t rdf) const {
  RdfSums sums = zero_sums(*this);
  for (const Block& block : blocks) sums += block.sums[rdf];
  return sums;
}

void Result::grow_to(std::size_t count) {
  while (blocks.size() < count) blocks.push_back({{}, std::vector(rdfs.size(), zero_sums(*this))});
}

void Result::add_effort(const Result& other) {
  verified_frames += other.verified_frames;
  if (backend.empty()) kernel = other.kernel;
  add_name(backend, other.backend);
  add_name(device, other.device);
  ranks = std::max(ranks, other.ranks);
  seconds = {seconds.startup + other.seconds.startup, seconds.read + other.seconds.read,
             seconds.count + other.seconds.count, seconds.total + other.seconds.total};
}

}  // namespace gofr
