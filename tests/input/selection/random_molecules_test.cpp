// Every mix of selections, exclusions and centres, against a loop over all pairs that shares no
// code with them but `pair_bin`.
#include <set>

#include "gofr/core/pair_bin.hpp"
#include "gofr/job/job.hpp"
#include "support/chemistry.hpp"
#include "support/subject.hpp"

namespace gofr::test {
namespace {

constexpr int residue_size = 3;

/// Unbranched chains, of which one is too large for its pairs to be listed.
struct Chains {
  std::vector<Atom> atoms;
  std::vector<int> molecules;
  std::vector<std::array<int, 2>> bonds;
  Cell cell = Cell::from_lengths_and_angles({14, 15, 16}, {80, 100, 70});
  std::vector<Frame> frames;

  Chains() {
    Random random(7);
    for (int molecule = 0; molecule < 12; ++molecule) {
      const int residues = molecule == 4 ? 40 : random.whole(1, 3);
      for (int k = 0; k < residue_size * residues; ++k) {
        const auto atom = static_cast<int>(atoms.size());
        if (k > 0) bonds.push_back({atom - 1, atom});
        // In each residue, B is the one heavy atom, so that it is the centre to the last bit.
        const bool heavy = atom % residue_size == 1;
        atoms.push_back({heavy ? "B" : std::array{"A", "C"}[random.whole(0, 1)],
                         atom / residue_size + 1, heavy ? 12.0 : 0.0});
        molecules.push_back(molecule);
      }
    }
    for (int f = 0; f < 3; ++f) {
      frames.push_back({cell, {random.gas(cell, static_cast<int>(atoms.size()), 1)}});
    }
    write_psf("t.psf", atoms, bonds);
    write_dcd("t.dcd", frames);
  }

  [[nodiscard]] bool picks(const std::string& text, int i, Vec3f p) const {
    const std::string& name = atoms[i].name;
    if (text == "all") return true;
    if (text == "name A B") return name != "C";
    const double height = cell.vectors.c.z;
    if (text == "not name A and 0 <= z < 9")
      return name != "A" && p.z - height * std::floor(p.z / height) < 9;
    if (text == "index 30:100") return i >= 30 && i <= 100;
    return text == "name " + name;
  }

  [[nodiscard]] bool excludes(const Exclusion& exclusion, int i, int j) const {
    if (!exclusion.any()) return false;
    if (exclusion.unit == Unit::residue) return atoms[i].residue == atoms[j].residue;
    return molecules[i] == molecules[j] &&
           (exclusion.unit || std::abs(place_in_chain(i) - place_in_chain(j)) <= exclusion.bonds);
  }

  /// The massless particle at each end of a chain stands where its one neighbour does.
  [[nodiscard]] int place_in_chain(int i) const {
    if (i == 0 || molecules[i - 1] != molecules[i]) return i + 1;
    return i + 1 == std::ssize(molecules) || molecules[i + 1] != molecules[i] ? i - 1 : i;
  }

  [[nodiscard]] RdfSums expected(const RdfLabels& name, const Spec& spec, const Bins& bins) const {
    RdfSums sums{Counts(bins.count + 1), Counts(bins.count + 1)};
    const auto count = static_cast<int>(atoms.size());
    for (const Frame& frame : frames) {
      const Positions& p = frame.groups[0];
      const auto is_site = [&](const std::string& text, int i) {
        return picks(text, i, p[i]) && (!spec.com || atoms[i].mass > 0);
      };
      for (int i = 0; i < count; ++i) {
        if (!is_site(name.ref, i)) continue;
        ++sums.ref_atoms;
        for (int j = 0; j < count; ++j) {
          if (i == j || !is_site(name.sel, j)) continue;
          Counts& counts = excludes(spec.exclude, i, j) ? sums.excluded : sums.counts;
          ++counts[pair_bin(p[i], p[j], make_lattice(cell), bins)];
        }
      }
    }
    sums.pair_density = static_cast<double>(total(sums.counts)) / cell.volume();
    sums.counts.pop_back();
    sums.excluded.resize(spec.exclude.any() ? bins.count : 0);
    return sums;
  }

  /// Of the spec's one `sel` around the centres that `is_own` takes, with its surface and cutoff.
  [[nodiscard]] RdfSums searched(const Spec& spec, const Bins& bins,
                                 const std::function<bool(int)>& is_own) const {
    RdfSums sums{Counts(bins.count + 1)};
    const Lattice lattice = make_lattice(cell);
    const Bins cutoff = Bins::with_count(*spec.cutoff, 1);
    for (const Frame& frame : frames) {
      const Positions& p = frame.groups[0];
      const auto sites = [&](const std::string& text, bool as_atoms) {
        std::vector<int> all;
        for (int i = 0; i < std::ssize(atoms); ++i) {
          if (picks(text, i, p[i]) && (as_atoms || atoms[i].mass > 0)) all.push_back(i);
        }
        return all;
      };
      std::vector<int> centres = sites(spec.ref, !spec.com || spec.surface);
      std::erase_if(centres, std::not_fn(is_own));
      if (spec.surface && centres.empty()) continue;
      Counts around(atoms.size());
      std::size_t at_surface = 0;
      for (const int j : sites(spec.sel.front(), !spec.com)) {
        std::int32_t nearest = bins.count;
        std::size_t near = 0;
        for (const int i : centres) {
          const bool is_itself = spec.com ? atoms[i].residue == atoms[j].residue : i == j;
          if (is_itself || excludes(spec.exclude, i, j)) continue;
          const std::int32_t bin = pair_bin(p[i], p[j], lattice, bins);
          nearest = std::min(nearest, bin);
          if (!spec.surface) ++sums.counts[bin];
          if (pair_bin(p[i], p[j], lattice, cutoff) == 0) ++near, ++around[i];
        }
        if (spec.surface) ++sums.counts[nearest], near = near > 0 ? 1 : 0;
        at_surface += near;
        sums.tallies["neighbours_by_centres"].add(near);
      }
      if (spec.surface) centres.clear(), sums.tallies["centres_by_neighbours"].add(at_surface);
      for (const int i : centres) sums.tallies["centres_by_neighbours"].add(around[i]);
    }
    sums.counts.pop_back();
    return sums;
  }
};

Job job_for(const Chains& chains) {
  Job job{.files = {"t.dcd"}, .topology = "t.psf", .cell = chains.cell};
  job.execution = {.backend = subject().backend,
                   .kernel = subject().options.kernel,
                   .verify_frames = all_frames};
  if (subject().options.device == host_device) job.execution.devices = {host_device};
  return job;
}

const std::string moving = "not name A and 0 <= z < 9";

}  // namespace

TEST_CASE("sites, surfaces and cutoffs give the counts of a plain loop",
          "[selection][conformance]") {
  const ScratchFolder folder;
  const Chains chains;
  Job job = job_for(chains);
  job.spec =
      GENERATE(Spec{"all", {"all"}}, Spec{"index 30:100", {"name A B"}}, Spec{moving, {"name B"}});
  job.spec.exclude = Exclusion::from_name(GENERATE("none", "molecule", "bonds:4")).value();
  job.spec.surface = GENERATE(false, true);
  const auto [each, com] = GENERATE(table<std::optional<Each>, bool>({{std::nullopt, false},
                                                                      {Each::atom, false},
                                                                      {Each::residue, true},
                                                                      {Each::molecule, false}}));
  job.spec.each = each;
  if (com) job.spec.com = Unit::residue;
  job.spec.rmax = 4;
  job.spec.bins = 12;
  job.spec.cutoff = 2.9;
  CAPTURE(job.spec.ref, job.spec.exclude.name(), job.spec.surface, each.has_value(), com);

  const auto unit_of = [&](int i) {
    if (job.spec.each == Each::molecule) return chains.molecules[i];
    if (job.spec.each == Each::residue) return chains.atoms[i].residue;
    return job.spec.each ? i : 0;
  };
  std::set<int> units;
  for (int i = 0; i < std::ssize(chains.atoms); ++i) {
    if (chains.picks(job.spec.ref, i, {}) && (!com || job.spec.surface || chains.atoms[i].mass > 0))
      units.insert(unit_of(i));
  }
  const Result result = compute(job);
  REQUIRE(result.rdfs.size() == units.size());
  for (std::size_t rdf = 0; const int unit : units) {
    CAPTURE(unit);
    const RdfSums expected = chains.searched(job.spec, result.geometry().bins(),
                                             [&](int i) { return unit_of(i) == unit; });
    const RdfSums found = result.total(rdf++);
    REQUIRE(found.counts == expected.counts);
    REQUIRE((found.tallies["centres_by_neighbours"] == expected.tallies["centres_by_neighbours"]));
    REQUIRE((found.tallies["neighbours_by_centres"] == expected.tallies["neighbours_by_centres"]));
  }
}

TEST_CASE("selections, exclusions and centres give the counts of a plain loop",
          "[selection][conformance]") {
  const ScratchFolder folder;
  const Chains chains;
  Job job = job_for(chains);
  job.spec = GENERATE(Spec{}, Spec{.partials = Property::name},
                      Spec{"name A B", {"all", "name A B", "name B", "index 30:100", "all"}},
                      Spec{moving, {moving, "name A B"}});
  job.spec.exclude =
      Exclusion::from_name(GENERATE("none", "residue", "molecule", "bonds:4")).value();
  job.spec.rmax = 6;
  job.spec.bins = 12;
  if (GENERATE(false, true)) job.spec.com = Unit::residue;
  CAPTURE(job.spec.exclude.name(), job.spec.com.has_value());

  const Result result = compute(job);
  CHECK(result.rdfs.size() ==
        (job.spec.partials ? 6 : std::max<std::size_t>(1, job.spec.sel.size())));
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    CAPTURE(result.rdfs[i].ref, result.rdfs[i].sel);
    const RdfSums expected = chains.expected(result.rdfs[i], job.spec, result.geometry().bins());
    const RdfSums found = result.total(i);
    CHECK(found.counts == expected.counts);
    CHECK(found.excluded == expected.excluded);
    CHECK(found.ref_atoms == expected.ref_atoms);
    CHECK(found.pair_density == near(expected.pair_density));
  }
}

}  // namespace gofr::test
