// The distribution of the angles between a centre's neighbours.
#include "gofr/core/pair_bin.hpp"
#include "gofr/gofr.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

using std::numbers::pi;

Counts angles_of(const std::vector<Frame>& frames, const std::function<bool(int)>& is_centre,
                 const std::function<bool(int centre, int other)>& is_neighbour) {
  Counts counts(180);
  for (const auto& [cell, groups] : frames) {
    const Positions& atoms = groups[0];
    const Lattice lattice = make_lattice(cell);
    for (int i = 0; i < std::ssize(atoms); ++i) {
      std::vector<Vec3d> arms;
      for (int j = 0; j < std::ssize(atoms) && is_centre(i); ++j) {
        const Vec3d arm = nearest_image(atoms[i], atoms[j], lattice);
        if (j == i || !is_neighbour(i, j) || length(arm) >= 3) continue;
        for (const Vec3d other : arms)
          ++counts[static_cast<int>(std::atan2(length(cross(arm, other)), dot(arm, other)) * 180 /
                                    pi)];
        arms.push_back(arm);
      }
    }
  }
  return counts;
}

std::vector<double> flat(const Positions& positions) {
  std::vector<double> xyz;
  for (const Vec3f p : positions) xyz.insert(xyz.end(), {p.x, p.y, p.z});
  return xyz;
}

}  // namespace

TEST_CASE("angles are those of a trial of every triple", "[measures]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> frames(4);
  for (Frame& frame : frames) {
    frame.cell = cube(random.whole(10, 12));
    frame.groups = {random.gas(frame.cell, 120, 1)};
  }
  write_dcd("t.dcd", frames);
  std::vector<Atom> atoms(120);
  for (int i = 0; i < 120; ++i) atoms[i] = {i % 3 == 0 ? "A" : "B", i / 40 + 1};
  write_psf("t.psf", atoms, {{0, 1}});
  const auto rdfs = [](const Arguments& more) {
    return result_file(
        Arguments{"t.dcd", "-s", "t.psf", "--rmax", "4", "--cutoff", "3", "--angles", "--verify"} +
        more)["rdfs"];
  };
  const auto all = [](auto...) { return true; };
  const auto a = [](int i) { return i % 3 == 0; };
  CHECK(rdfs({})[0]["angles"]["counts"] == angles_of(frames, all, all));
  CHECK(rdfs({"--ref", "name A", "--sel", "all", "--exclude", "residue"})[0]["angles"]["counts"] ==
        angles_of(frames, a, [](int i, int j) { return i / 40 != j / 40; }));
  const Json unlike = rdfs({"--partials", "name"})[1];
  CHECK(unlike["angles"]["counts"] == angles_of(frames, a, [&](int, int j) { return !a(j); }));
  CHECK(unlike["angles"]["counts_reverse"] ==
        angles_of(frames, std::not_fn(a), [&](int, int j) { return a(j); }));
  CHECK(rdfs({"--each", "residue", "--windows", "2"})[3]["angles"]["counts"] ==
        angles_of({frames[2], frames[3]}, [](int i) { return i / 40 == 1; }, all));
}

TEST_CASE("an ideal gas has the angles of a sine", "[measures]") {
  RDF rdf(4, 4, {.cutoff = 3, .angles = true, .angle_bins = 36});
  Random random(1);
  for (int frame = 0; frame < 10; ++frame)
    rdf.accumulate(flat(random.gas(cube(20), 1500)).data(), 1500,
                   RDF::Cell::from_lengths(20, 20, 20));
  const std::vector<double> p = rdf.column("angles.p");
  const std::vector<double> error = rdf.column("angles.p_error");
  CHECK(rdf.column("angle_p_error") == error);
  CHECK(rdf.column("theta") == rdf.column("angles.theta"));
  for (int k = 0; k < 36; ++k) {
    CHECK(rdf.column("angles.theta")[k] == near(5 * k + 2.5));
    const double expected = (std::cos(k * pi / 36) - std::cos((k + 1) * pi / 36)) / 2 / 5;
    CHECK(p[k] == near(expected, 0.04));
    CHECK(std::abs(p[k] - expected) < 5 * error[k]);
  }
}

TEST_CASE("a lattice's angles lie in the bins that start at them", "[measures]") {
  RDF rdf(3, 3, {.cutoff = 3, .angles = true});
  rdf.accumulate(flat(cubic_lattice(4, 2)).data(), 64, RDF::Cell::from_lengths(8, 8, 8));
  std::vector<double> expected(180);
  // Each atom has six neighbours along the axes, and twelve along the faces' diagonals.
  for (const auto& [degrees, count] :
       {std::pair(45, 24), {60, 24}, {90, 48}, {120, 24}, {135, 24}, {179, 9}})
    expected[degrees] = 64 * count;
  CHECK(rdf.column("angles.counts") == expected);
}

TEST_CASE("the angles of a glass are those of LAMMPS", "[measures]") {
  const ScratchFolder folder;
  const Json angles =
      result_file({source_path("data/glass/glass.lammpstrj"), "--partials", "element", "--cutoff",
                   "2", "--angles", "--angle-bins", "60"})["rdfs"][1]["angles"];
  const auto rows = parse_table(read_file(source_path("data/glass/angles.dat")));
  REQUIRE(rows.size() == 61);
  // LAMMPS gives the running number of angles around a centre, as a mean over the 15 frames.
  double around_silicon = 0;
  double around_oxygen = 0;
  for (std::size_t k = 0; k < 60; ++k) {
    around_oxygen += angles["counts"][k].get<double>();
    around_silicon += angles["counts_reverse"][k].get<double>();
    CHECK(around_silicon == std::round(rows[k + 1][3] * 15 * 216));
    CHECK(around_oxygen == std::round(rows[k + 1][5] * 15 * 432));
  }
}

TEST_CASE("angles merge, and are refused where they have no meaning", "[measures]") {
  const ScratchFolder folder;
  const Arguments water = salt_water() + Arguments{"--ref", "name OW", "--rmax", "4"};
  const Arguments job = water + Arguments{"--cutoff", "3.3", "--angles"};
  run_into("a.json", job + Arguments{"--stop", "20"});
  run_into("b.json", job + Arguments{"--start", "20"});
  check_same_sums(run_into("sum.json", {"merge", "a.json", "b.json"}), run_into("plain.json", job));
  CHECK_THAT(run_gofr(water + Arguments{"--angles"}).err, says("needs --cutoff"));
  CHECK_THAT(run_gofr(water + Arguments{"--angle-bins", "9"}).err, says("needs --angles"));
  CHECK_THAT(run_gofr(job + Arguments{"--surface"}).err, says("--angles takes no --surface"));
  CHECK_THAT(run_gofr(job + Arguments{"--angle-bins", "99999999"}).err, says("at most 18000"));
  const Json lonely = result_file(water + Arguments{"--cutoff", "1", "--angles"})["rdfs"][0];
  CHECK(lonely["angles"]["p"][0].is_null());
  CHECK(lonely["missing"].contains("angles.p"));
}

}  // namespace gofr::test
