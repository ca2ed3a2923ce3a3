#include "gofr/analysis/report/pooling.hpp"

#include "gofr/analysis/results/confinement.hpp"
#include "gofr/analysis/results/scatterers.hpp"

namespace gofr {

Series series_of(const Result& result) {
  Series longest;
  for (const auto& [axis, label] : result.rdfs.front().axes) {
    Series series{axis};
    std::map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
      const RdfLabels& labels = result.rdfs[i];
      std::string key = labels.ref + '\n' + labels.sel;
      for (const auto& [other, place] : labels.axes) {
        if (other != axis) key.append("\n").append(place);
      }
      const auto [at, is_new] = places.try_emplace(std::move(key));
      // A selection that was given twice starts over at the first label.
      if (is_new || labels.axes.at(axis) == label) {
        at->second = series.rdfs.size();
        series.rdfs.emplace_back();
      }
      series.rdfs[at->second].push_back(i);
    }
    if (longest.rdfs.empty() || series.rdfs.size() < longest.rdfs.size())
      longest = std::move(series);
  }
  return longest;
}

Result pooled(const Result& result, std::span<const std::size_t> rdfs) {
  Result pool{result.spec, result.length_unit, {Source()}, {result.rdfs[rdfs.front()]}};
  pool.sources.front().open = std::ranges::any_of(result.sources, &Source::open);
  if (!has_volume(result)) pool.sources.front().cell = no_cell;
  pool.spec.windows.reset();
  pool.spec.weights.reset();
  // A block must stay a stretch of time, so RDFs that follow each other in time fill them in turn.
  const bool in_turn = rdfs.front() % result.windows() != rdfs.back() % result.windows();
  for (std::size_t i = 0; i < rdfs.size(); ++i) {
    const std::vector<const RdfSums*> samples = result.samples(rdfs[i]);
    pool.grow_to(samples.size());
    for (std::size_t b = 0; b < samples.size(); ++b)
      pool.blocks[in_turn ? (i * samples.size() + b) / rdfs.size() : b].sums.front() += *samples[b];
  }
  return pool;
}

std::vector<Result> split_into_blocks(const Result& result) {
  std::vector<Result> parts;
  for (std::size_t w = 0; w < result.windows(); ++w) {
    Result part{result.spec, result.length_unit, result.sources, {}, {}, false, result.stats};
    part.species = result.species;
    part.spec.windows.reset();
    for (std::size_t i = w; i < result.rdfs.size(); i += result.windows())
      part.rdfs.emplace_back(result.rdfs[i]).axes.erase(window_axis);
    // What a source keeps for a merge is about all of its frames, and may be large.
    for (Source& source : part.sources) {
      source.marks = {};
      source.opening.reset();
      source.times.reset();
      source.window_times.clear();
      source.frame_hashes.clear();
    }
    for (const Block& block : result.blocks_in(w)) {
      if (!block.done.empty()) parts.emplace_back(part).blocks = {block};
    }
  }
  return parts;
}

std::optional<Result> reversed_partial(const Result& result, std::size_t rdf) {
  if (!result.spec.partials) return std::nullopt;
  Result turned = result;
  std::swap(turned.rdfs.at(rdf).ref, turned.rdfs[rdf].sel);
  for (Block& block : turned.blocks) {
    RdfSums& sums = block.sums[rdf / result.windows()];
    std::swap(sums.ref_atoms, sums.sel_atoms);
    std::swap(sums.ref_density, sums.sel_density);
    // A tally is of one direction only, so it is left out unless there is one for the other too.
    Tallies both;
    for (const char* name : {frames_by_room, cluster_totals}) both[name] = sums.tallies[name];
    both["centres_by_neighbours"] = sums.tallies["neighbours_by_centres"];
    both["neighbours_by_centres"] = sums.tallies["centres_by_neighbours"];
    for (const auto& [name, counts] : sums.tallies) {
      if (!name.ends_with("_reverse")) continue;
      const std::string forward = name.substr(0, name.rfind('_'));
      both[name] = std::as_const(sums.tallies)[forward];
      both[forward] = counts;
    }
    sums.tallies = std::move(both);
  }
  return turned;
}

std::map<std::string, double> number_densities(const Result& result) {
  // The centres of one site, or of one body, are not the whole of their selection.
  const bool has_centres = !result.spec.each && result.spec.counts_pairs();
  std::map<std::string, std::pair<double, double>> sums;
  const auto add = [&](const std::string& selection, double density, double layers) {
    sums[selection].first += density;
    sums[selection].second += layers;
  };
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    for (const RdfSums* own : result.samples(i)) {
      if (has_centres) add(result.rdfs[i].ref, own->ref_density, layers_of(*own));
      add(result.rdfs[i].sel, own->sel_density, layers_of(*own));
    }
  }
  std::map<std::string, double> means;
  for (const auto& [selection, sum] : sums)
    means[result.spec.partials ? species_in(selection) : selection] =
        has_volume(result) ? sum.first / sum.second : NAN;
  return means;
}

double mean_volume(const Result& result) {
  double atoms = 0;
  double density = 0;
  for (const Block& block : result.blocks) {
    for (const RdfSums& sums : block.sums) {
      atoms += static_cast<double>(sums.ref_atoms + sums.sel_atoms);
      density += sums.ref_density + sums.sel_density;
    }
  }
  return has_volume(result) ? atoms / density : NAN;
}

}  // namespace gofr
