// Selections that start with `com of`, `res_com of` or `mol_com of`.
#include "support/frames.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

/// A molecule of two residues that the cell's face cuts, and a lone atom P. Along x, the residues'
/// centres are at 19 and 22, the molecule's is at 20.5, and P is at 25.2.
Counts around_chain(const Arguments& options) {
  write_psf("t.psf", {{"A", 1}, {"B", 1}, {"A", 2}, {"B", 2}, {"P", 3}}, {{0, 1}, {1, 2}, {2, 3}});
  write_dcd("t.dcd",
            {{cube(20), {{{18.5, 1, 1}, {19.5, 1, 1}, {1.5, 1, 1}, {2.5, 1, 1}, {5.2F, 1, 1}}}}});
  const Arguments job{"t.dcd", "-s", "t.psf", "--rmax", "7", "--bins", "7"};
  return run_into("g.json", job + options).total().counts;
}

Counts around_chain(const std::string& ref, const std::string& sel, const Arguments& more = {}) {
  return around_chain(Arguments{"--ref", ref, "--sel", sel} + more);
}

}  // namespace

TEST_CASE("each side has its own centres", "[selection]") {
  const ScratchFolder folder;
  CHECK(around_chain("res_com of name A B", "name P") == Counts{0, 0, 0, 1, 0, 0, 1});
  CHECK(around_chain("name P", "mol_com of name A B") == Counts{0, 0, 0, 0, 1, 0, 0});
  CHECK(around_chain("com of name A or name B", "name P") == Counts{0, 0, 0, 0, 1, 0, 0});
  CHECK(around_chain("mol_com of name A B", "res_com of all") == Counts{0, 2, 0, 0, 1, 0, 0});
  CHECK(around_chain("com of name A B and x < 10", "name P") == Counts{0, 0, 0, 1, 0, 0, 0});
  CHECK(around_chain("mol_com of name A B", "all", {"--com", "residue"}) ==
        Counts{0, 2, 0, 0, 1, 0, 0});
  CHECK(around_chain("name P", "res_com of name A B", {"--surface"}) ==
        Counts{0, 0, 0, 1, 0, 0, 1});
}

TEST_CASE("a centre pairs with its own atoms, unless they are excluded or it is one",
          "[selection]") {
  const ScratchFolder folder;
  CHECK(around_chain("res_com of name A B", "name A") == Counts{2, 0, 1, 1, 0, 0, 0});
  CHECK(around_chain("res_com of name A B", "name A", {"--exclude", "residue"}) ==
        Counts{0, 0, 1, 1, 0, 0, 0});
  CHECK(around_chain("res_com of name A", "name A") == Counts{0, 0, 0, 2, 0, 0, 0});
  for (const char* exclusion : {"residue", "molecule", "bonds:1"}) {
    CHECK(around_chain("mol_com of name A B", "all", {"--exclude", exclusion}) ==
          Counts{0, 0, 0, 0, 1, 0, 0});
  }
}

TEST_CASE("the centre of several molecules is found wherever the cell cuts them", "[selection]") {
  const ScratchFolder folder;
  // The drop reaches past half the cell's smallest width, which is 14.1.
  const Cell cell = Cell::from_lengths_and_angles({40, 40, 40}, {60, 60, 90});
  Random random(3);
  std::vector<Frame> frames(30, {cell, {{}}});
  for (Frame& frame : frames) {
    const Vec3d middle = vec_cast<double>(random.gas(cell, 1)[0]);
    const auto add = [&](Vec3d d) {
      frame.groups[0].push_back(vec_cast<float>(nearest_image(middle + d, make_lattice(cell))));
    };
    add({0, 2.505, 0});
    while (frame.groups[0].size() < 201) {
      const Vec3d d{random.between(-16, 16), random.between(-16, 16), random.between(-16, 16)};
      if (length(d) < 16) add(d), add(-1.0 * d);
    }
  }
  write_dcd("t.dcd", frames);
  const Result result =
      run_into("g.json", {"t.dcd", "--ref", "com of index > 0", "--sel", "index 0", "--com-weights",
                          "equal", "--rmax", "3", "--bins", "300"});
  CHECK(result.total().counts[250] == 30);
}

TEST_CASE("res_com on both sides is --com, with every analysis", "[selection]") {
  const ScratchFolder folder;
  const Arguments job = salt_water() + Arguments{"--stop", "4", "--rmax", "5", "--verify"} +
                        GENERATE(Arguments{"--cutoff", "3.4", "--each", "residue"},
                                 Arguments{"--lags", "0,1"}, Arguments{"--partials", "resname"});
  const Result led = run_into("a.json", job + Arguments{"--ref", "res_com of resid 480:500"});
  const Result plain =
      run_into("b.json", job + Arguments{"--ref", "resid 480:500", "--com", "residue"});
  REQUIRE(led.rdfs.size() == plain.rdfs.size());
  for (std::size_t i = 0; i < led.rdfs.size(); ++i) {
    CHECK(led.total(i).counts == plain.total(i).counts);
    CHECK((led.total(i).tallies == plain.total(i).tallies));
    CHECK(centre_in(led.rdfs[i].sel) == Centre::residue);
    CHECK_NOTHROW(parse_selection(led.rdfs[i].sel));
  }
}

TEST_CASE("centres around atoms are the reverse of atoms around centres, at any lag of 0",
          "[selection]") {
  const ScratchFolder folder;
  const auto counts = [](const char* ref, const char* sel, const Arguments& more) {
    const Arguments job{"--ref", ref, "--sel", sel, "--exclude", "molecule", "--stop", "3"};
    return run_into("g.json", salt_water() + job + more).total().counts;
  };
  CHECK(counts("mol_com of water", "name HW*", {"--lags", "0,1"}) ==
        counts("name HW*", "res_com of water", {}));
}

TEST_CASE("a centre that has no meaning is refused", "[selection]") {
  const auto refusal = [](const Arguments& options) {
    const Outcome outcome = run_gofr(salt_water() + options);
    CHECK(outcome.code == 2);
    return outcome.err;
  };
  CHECK_THAT(refusal({"--ref", "within 3 of com of water"}), says("can only start"));
  CHECK_THAT(refusal({"--ref", "com water"}), says("expected 'of'"));
  CHECK_THAT(refusal({"--ref", "com of water", "--each", "residue"}), says("res_com of"));
  CHECK_THAT(refusal({"--ref", "res_com of water", "--each", "atom"}), says("--each residue"));
  CHECK_THAT(refusal({"--ref", "res_com of all", "--weights", "xray"}), says("atoms that scatter"));
}

}  // namespace gofr::test
