// Every mix of selections, exclusions and centres, against a loop over all pairs that shares no
// code with them but `pair_bin`.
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
    if (text == "not name A and z < 9") return name != "A" && p.z < 9;
    if (text == "index 30:100") return i >= 30 && i <= 100;
    return text == "name " + name;
  }

  [[nodiscard]] bool excludes(const Exclusion& exclusion, int i, int j) const {
    if (exclusion.unit == Unit::residue) return atoms[i].residue == atoms[j].residue;
    return molecules[i] == molecules[j] && (exclusion.unit || std::abs(i - j) <= exclusion.bonds);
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
};

}  // namespace

TEST_CASE("selections, exclusions and centres give the counts of a plain loop",
          "[selection][conformance]") {
  const ScratchFolder folder;
  const Chains chains;
  Job job{.files = {"t.dcd"}, .topology = "t.psf", .cell = chains.cell};
  job.execution = {.backend = subject().backend,
                   .kernel = subject().options.kernel,
                   .verify_frames = all_frames};
  if (subject().options.device == host_device) job.execution.devices = {host_device};

  const std::string moving = "not name A and z < 9";
  job.spec = GENERATE_COPY(Spec{}, Spec{.partials = Property::name},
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
