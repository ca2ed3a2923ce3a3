// Walls, boxes, films, clusters and leaflets, against closed forms and direct sums.
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/gofr.hpp"
#include "gofr/output/writers.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

constexpr double half_turn = std::numbers::pi;

/// Writes extended XYZ. The atoms take turns at the names.
void write_frames(const std::string& path, const std::vector<Frame>& frames,
                  const Texts& names = {"Ar"}) {
  std::string text;
  for (const auto& [cell, groups] : frames) {
    text += fmt::format("{}\nLattice=\"", groups[0].size());
    for (const Vec3d v : {cell.vectors.a, cell.vectors.b, cell.vectors.c})
      text += fmt::format("{} {} {} ", v.x, v.y, v.z);
    text += "\" pbc=\"";
    for (const bool periodic : cell.periodic) text += periodic ? "T " : "F ";
    text += "\"\n";
    for (std::size_t i = 0; const Vec3f& p : groups[0])
      text += fmt::format("{} {} {} {}\n", names[i++ % names.size()], p.x, p.y, p.z);
  }
  write_file(path, text);
}

/// A gas in a changing cell. It fills `share` of the third vector, and then drifts along that.
std::vector<Frame> confined_gas(Periodicity periodic, bool skewed, double share = 1,
                                int atoms = 600, int count = 30) {
  Random random(3);
  std::vector<Frame> frames(count);
  for (Frame& frame : frames) {
    frame.cell = Cell::from_lengths_and_angles({random.between(20, 22), 24, random.between(20, 24)},
                                               skewed ? Vec3d{80, 100, 70} : Vec3d{90, 90, 90});
    frame.cell.periodic = periodic;
    const auto [a, b, c] = frame.cell.vectors;
    const double drift = share < 1 ? random.between(0, 1) : 0;
    frame.groups = {Positions(atoms)};
    for (Vec3f& p : frame.groups[0]) {
      const Vec3d at{random.between(0, 1), random.between(0, 1),
                     std::fmod(drift + random.between(0, share), 1)};
      p = vec_cast<float>(at.x * a + at.y * b + at.z * c);
    }
  }
  return frames;
}

/// Every RDF's g is 1, but for four times the noise of its counts and the noise of the atoms'
/// places.
void check_g_is_one(const Result& result, double slack = 0.01) {
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const Report report = report_of(result, i);
    const Curve g = report["g"];
    const Curve counts = report["counts"];
    for (std::size_t k = 0; k < g.size(); ++k) {
      CAPTURE(i, k, counts[k]);
      CHECK(std::abs(g[k] - 1) < slack + 4 * std::sqrt(2 / std::max(counts[k], 1.0)));
    }
  }
}

/// Returns the ideal gas's pairs in each shell, as the result divides by them.
Curve ideal_of(const Result& result, std::size_t rdf = 0) {
  Curve ideal = result.total(rdf).shell_density;
  for (std::int32_t k = 0; k < std::ssize(ideal); ++k) ideal[k] *= result.geometry().measure(k);
  return ideal;
}

std::string room_of(const Result& result, std::size_t rdf = 0) {
  return std::get<std::string>(report_of(result, rdf).find("ideal_gas")->value);
}

/// The atoms of a face-centred cubic crystal that lie within a sphere.
Positions nanoparticle() {
  Positions atoms;
  for (const Vec3f& p : cubic_lattice(9, 2.04F, {-8.16F, -8.16F, -8.16F})) {
    if (std::lround((p.x + p.y + p.z) / 2.04) % 2 == 0 && length(vec_cast<double>(p)) < 8.5)
      atoms.push_back(p);
  }
  return atoms;
}

/// Two leaflets of 150 heads, which drift through the cell's face. The first 150 are one of them.
std::vector<Frame> bilayer(int count) {
  Random random(8);
  std::vector<Frame> frames(count);
  for (Frame& frame : frames) {
    frame = {Cell::orthorhombic(60, 70, 80), {Positions(300)}};
    const double drift = random.between(0, 80);
    for (int i = 0; Vec3f & p : frame.groups[0]) {
      const double z = drift + (i++ < 150 ? 0 : 39) + random.between(0, 5) + random.between(0, 5);
      p = vec_cast<float>(Vec3d{random.between(0, 60), random.between(0, 70), std::fmod(z, 80)});
    }
  }
  return frames;
}

}  // namespace

TEST_CASE("a confined ideal gas has g = 1", "[measures]") {
  const ScratchFolder folder;
  const bool skewed = GENERATE(false, true);
  const auto [periodic, share, options, room] = GENERATE(table<Periodicity, double, Arguments,
                                                               std::string>(
      {{{true, true, false}, 1, {}, "slab along z"},
       {{false, true, true}, 1, {"--partials", "name"}, "slab along x"},
       {{true, false, false}, 1, {}, "box"},
       {{false, false, false}, 1, {"--partials", "name"}, "box"},
       {{false, false, false}, 1, {"--ref", "index 0:2", "--sel", "all", "--each", "atom"}, "box"},
       {{false, true, true}, 1, {"--ref", "2 < z < 12"}, "box"},
       {fully_periodic, 1, {"--ref", "2 < z < 9", "--sel", "z > 6"}, "slab along z"},
       {fully_periodic, 0.4, {"--slab", "z", "--rmin", "1.3"}, "slab along z"},
       {fully_periodic, 0.4, {"--slab", "z", "--all-images"}, "slab along z"},
       {{true, true, false}, 1, {"--lags", "0,2", "--frame-time", "1"}, "slab along z"}}));
  CAPTURE(skewed, periodic, options);
  write_frames("t.xyz", confined_gas(periodic, skewed, share), {"Ar", "Ar", "Kr"});
  const Result result =
      run_into("g.json", options + Arguments{"t.xyz", "--rmax", "9", "--bins", "6"});
  CHECK(room_of(result) == room);
  check_g_is_one(result);
}

TEST_CASE("a box that two coordinates choose has g = 1, across the cell's face too",
          "[measures][slow]") {
  const ScratchFolder folder;
  // The number of atoms where two selections overlap is noisy, so this takes many frames.
  write_frames("t.xyz", confined_gas(fully_periodic, false, 1, 600, 400));
  const Result result =
      run_into("g.json", {"t.xyz", "--ref", "x < 12 and (y < 5 or y > 17)", "--sel",
                          "x < 12 and (y < 5 or y > 17)", "--sel", "z < 8", "--sel", "all",
                          "--rmax", "10", "--bins", "5"});
  check_g_is_one(result);
}

TEST_CASE("a box of several ranges along one axis has g = 1", "[measures]") {
  const ScratchFolder folder;
  const bool is_periodic = GENERATE(false, true);
  const std::string ref = GENERATE("(2 < x < 6 or 11 < x < 15) and y < 16",
                                   "x 1 to 4 8 to 10 14 to 17 and not 6 < y < 12");
  write_frames("t.xyz", confined_gas({true, is_periodic, true}, false, 1, 3000, 10));
  const Result result = run_into("g.json", {"t.xyz", "--ref", ref, "--rmax", "8", "--bins", "4"});
  CHECK(room_of(result) == "box");
  check_g_is_one(result);
}

TEST_CASE("a slab's ideal pairs are the sum over the pairs that are counted", "[measures]") {
  const ScratchFolder folder;
  const bool is_periodic = GENERATE(false, true);
  // The pairs of small molecules are listed, and those of large ones are not.
  const int molecule = GENERATE(1, 3, 1200);
  const std::string sel = GENERATE("all", "index 0:999");
  std::vector<Frame> frames =
      confined_gas({true, true, is_periodic}, true, is_periodic ? 0.5 : 1, 1500, 1);
  Positions& atoms = frames[0].groups[0];
  std::ranges::sort(atoms, {}, &Vec3f::z);
  if (!is_periodic) atoms.back().z = 1e5;
  write_frames("t.xyz", frames, {"C"});
  std::vector<Atom> topology(atoms.size(), {"C"});
  for (int i = 0; Atom & atom : topology) atom.residue = 1 + i++ / molecule;
  write_psf("t.psf", topology);
  const Cell& cell = frames[0].cell;
  const double height = cell.widths().z;
  Curve expected(8);
  for (int i = 0; i < 1500; ++i) {
    for (int j = 0; j < (sel == "all" ? 1500 : 1000); ++j) {
      double d = double{atoms[i].z} - atoms[j].z;
      if (is_periodic) d = std::remainder(d, height);
      const auto within = [&](int r) {
        return half_turn * std::max(0.0, r * r - d * d) * height / cell.volume();
      };
      for (int k = 0; k < 8 && std::abs(d) < 8 && i / molecule != j / molecule; ++k)
        expected[k] += within(k + 1) - within(k);
    }
  }
  const Arguments job{"t.xyz", "-s",     "t.psf", "--slab", "z", "--sel",
                      sel,     "--rmax", "8",     "--bins", "8"};
  const Curve ideal =
      ideal_of(run_into("g.json", molecule == 1 ? job : job + Arguments{"--exclude", "residue"}));
  CAPTURE(is_periodic, molecule, sel);
  // Slicing moves a part of a pair into the shells that only the closest pairs can reach.
  for (int k = 0; k < 8; ++k) CHECK(ideal.at(k) == Approx(expected[k]).epsilon(2e-3).margin(1));
}

TEST_CASE("an open box's ideal pairs have their closed form", "[measures]") {
  const ScratchFolder folder;
  Random random(1);
  std::vector<Frame> frames(100, {cube(50)});
  for (Frame& frame : frames) frame.groups = {random.gas(Cell::orthorhombic(10, 14, 25), 999)};
  write_dcd("t.dcd", frames);
  const Curve ideal =
      ideal_of(run_into("g.json", {"t.dcd", "--cell", "none", "--rmax", "10", "--bins", "100"}));
  const auto [a, b, c] = Vec3d{1 / 10.0, 1 / 14.0, 1 / 25.0};
  for (int k = 0; k < 100; ++k) {
    const double r = 0.1 * k + 0.05;
    const double inside = 1 - r * (a + b + c) / 2 +
                          2 * r * r * (a * b + b * c + a * c) / (3 * half_turn) -
                          r * r * r * a * b * c / (4 * half_turn);
    const double shell = 4 * half_turn / 3 * (std::pow(r + 0.05, 3) - std::pow(r - 0.05, 3));
    CHECK(ideal[k] == Approx(100 * 999 * 998 * a * b * c * shell * inside).epsilon(3e-3));
  }
  // Past the shortest side that form ends, but the whole range holds every pair.
  const Curve whole = ideal_of(run_into("g.json", {"t.dcd", "--cell", "none", "--stop", "1"}));
  CHECK(std::reduce(whole.begin(), whole.end()) == Approx(999 * 998).epsilon(3e-3));
}

TEST_CASE("a gas of a few atoms in an open box has g = 1 wherever it has a g", "[measures]") {
  const ScratchFolder folder;
  Random random(6);
  std::vector<Frame> frames(600);
  for (Frame& frame : frames) frame = {cube(20), {random.gas(cube(20), 10)}};
  write_dcd("t.dcd", frames);
  const Result result =
      run_into("g.json", {"t.dcd", "--cell", "none", "--rmax", "36", "--bins", "9", "-o", "g.xvg"});
  const Report report = report_of(result);
  for (std::size_t k = 0; k < 7; ++k)
    CHECK(std::abs(report["g"][k] - 1) < 4 * std::sqrt(2 / report["counts"][k]));
  CHECK(std::isnan(report["g"][7]));
  CHECK_THAT(report.missing.at("g"), says("next to no pairs"));
  CHECK_THAT(read_file("g.xvg"), !says("nan") && says("next to no pairs"));
}

TEST_CASE("atoms that jut out of an open box add no room to it", "[measures]") {
  const ScratchFolder folder;
  // The file's molecules are whole, so its oxygens span 4% more than the cell's volume.
  const Arguments job =
      salt_water() + Arguments{"--ref", "name OW", "--rmin", "4", "--rmax", "12", "--bins", "4"};
  CHECK(agree(report_of(run_into("g.json", job + Arguments{"--cell", "none"}))["g"],
              report_of(run_into("g.json", job))["g"], 0.01));
  std::vector<Frame> frames = confined_gas({}, false, 1, 600, 5);
  for (Frame& frame : frames) frame.groups[0][0] = {300, 300, 300};
  write_frames("t.xyz", frames);
  check_g_is_one(run_into("g.json", {"t.xyz", "--rmax", "12", "--bins", "4"}));
}

TEST_CASE("a gas in a plate or a rod has g = 1 far past its thickness", "[measures][slow]") {
  const ScratchFolder folder;
  const Cell shape = GENERATE(Cell::orthorhombic(60, 60, 3), Cell::orthorhombic(3, 60, 60),
                              Cell::orthorhombic(5, 5, 150), Cell::orthorhombic(150, 5, 5));
  Random random(4);
  std::vector<Frame> frames(200);
  for (Frame& frame : frames) frame = {shape, {random.gas(shape, 1000)}};
  write_dcd("t.dcd", frames);
  check_g_is_one(run_into("g.json", {"t.dcd", "--cell", "none", "--rmax", "50", "--bins", "20"}),
                 0.005);
}

TEST_CASE("the outputs say what g is divided by", "[measures]") {
  const ScratchFolder folder;
  write_frames("walls.xyz", confined_gas({true, true, false}, false));
  const Outcome walls = run_gofr({"walls.xyz", "--bins", "5"});
  CHECK_THAT(walls.out, says("ideal gas: slab along z"));
  CHECK_THAT(walls.err, says("ideal gas: slab along z") && !says("warning"));
  const Result whole = run_into("g.json", {"walls.xyz", "--bins", "5", "--slab", "none"});
  CHECK(room_of(whole) == "cell");
  run_into("g.json", {"walls.xyz", "--bins", "5", "-o", "g.csv"});
  CHECK_THAT(read_file("g.csv"), says(",images,ideal_gas\n") && says(",\"slab along z\"\n"));
  CHECK(report_of(whole)["g"].back() < 0.85);
  CHECK(report_of(whole)["n"] == report_of(run_into("h.json", {"walls.xyz", "--bins", "5"}))["n"]);

  write_frames("film.xyz", confined_gas(fully_periodic, false, 0.5));
  CHECK_THAT(run_gofr({"film.xyz"}).err, says("--slab"));
  CHECK_THAT(run_gofr({"film.xyz", "--slab", "z"}).err, !says("--slab") && !says("warning"));
  CHECK_THAT(run_gofr(salt_water()).err, !says("--slab"));
  for (const Arguments& other :
       {Arguments{"--plane", "xy"}, Arguments{"--surface"}, Arguments{"--bootcamp"}}) {
    CHECK(run_gofr(other + Arguments{"film.xyz", "--slab", "z"}).code == 2);
    CHECK(run_gofr(other + Arguments{"film.xyz", "--cell", "none"}).code == 2);
  }
}

TEST_CASE("confined sums merge and resume, but not with an earlier release's", "[measures]") {
  const ScratchFolder folder;
  const Arguments options = GENERATE(Arguments{"--ref", "z < 30", "--rmin", "1"},
                                     Arguments{"--cell", "none"}, Arguments{"--plane", "xy"});
  CAPTURE(options);
  write_dcd("t.dcd", bilayer(10));
  const Arguments job = options + Arguments{"t.dcd", "--rmax", "20", "--bins", "10"};
  const Result plain = run_into("plain.json", job);
  run_into("a.json", job + Arguments{"--stop", "4"});
  run_into("b.json", job + Arguments{"--start", "4", "--backend", "serial"});
  check_same_sums(run_into("g.json", {"merge", "a.json", "b.json"}), plain);

  Result part = plain;
  part.blocks.resize(2);
  part.grow_to(plain.blocks.size());
  part.complete = false;
  write_file("part.json", format_json(part));
  check_same_result(run_into("g.json", job + Arguments{"--resume", "part.json"}), plain);

  part.sources[0].rules = 0;
  part.sources[0].opening.reset();
  for (Block& block : part.blocks) block.sums[0].shell_density = {}, block.sums[0].tallies = {};
  write_file("old.json", format_json(part));
  const Outcome opened = run_gofr({"merge", "old.json"});
  CHECK(opened.code == 0);
  CHECK_THAT(opened.err, says("a new run"));
  for (const Arguments& sum :
       {job + Arguments{"--resume", "old.json"}, Arguments{"merge", "old.json", "b.json"}}) {
    const Outcome refused = run_gofr(sum);
    CHECK(refused.code == 1);
    CHECK_THAT(refused.err, says("earlier release"));
  }
}

TEST_CASE("frames with and without walls add up", "[measures]") {
  RDF rdf(9, 6);
  for (int k = 0; Frame & frame : confined_gas(fully_periodic, false)) {
    const Vec3d sides = frame.cell.lengths();
    RDF::Cell cell = RDF::Cell::from_lengths(sides.x, sides.y, sides.z);
    cell.periodic[2] = k++ % 3 != 1;
    rdf.accumulate(&frame.groups[0][0].x, frame.groups[0].size(), cell);
  }
  CHECK(agree(rdf.g(), Curve(6, 1), 0.02));
}

TEST_CASE("a cluster scatters as Debye's sum over its atoms", "[measures]") {
  const ScratchFolder folder;
  const Positions atoms = nanoparticle();
  const auto n = static_cast<double>(atoms.size());
  write_frames("t.xyz", {{cube(5), {atoms}}}, {"Au", "Ag", "Au"});
  const Arguments job{"t.xyz", "--cell", "none", "--bin-width", "0.002", "--qmax", "8"};
  const Json plain = result_file(job);
  const Json weighted =
      result_file(job + Arguments{"--weights", "neutron", "--isotopes", "Au=7,Ag=-2"});
  const auto f = [](std::size_t i) { return i % 3 == 1 ? -2.0 : 7.0; };
  for (std::size_t at = 0; at < plain["q"].size(); at += 97) {
    const double q = plain["q"][at];
    double mean = 0;
    double sum = 0;
    double weighted_sum = 0;
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      mean += f(i) / n;
      for (std::size_t j = 0; j < i; ++j) {
        const double x = q * length(vec_cast<double>(atoms[i] - atoms[j]));
        sum += 2 * std::sin(x) / x;
        weighted_sum += 2 * f(i) * f(j) * std::sin(x) / x;
      }
    }
    CHECK(plain["rdfs"][0]["s"][at].get<double>() == Approx(1 + sum / n).margin(0.02));
    CHECK(weighted["total"]["s"][at].get<double>() ==
          Approx(1 + weighted_sum / (n * mean * mean)).margin(0.02));
  }
  const Curve p = plain["rdfs"][0]["p"];
  CHECK(0.002 * std::reduce(p.begin(), p.end()) == Approx(1).epsilon(1e-9));
  CHECK(plain["rdfs"][0]["sel_number_density"].is_null());
  CHECK(weighted["total"]["reduced_g"][0].is_null());

  const Outcome cut = run_gofr(job + Arguments{"--rmax", "12", "-o", "cut.json"});
  CHECK(cut.code == 1);
  CHECK_THAT(cut.err, says("Debye") && says("--rmax"));
  CHECK_FALSE(std::filesystem::exists("cut.json"));
}

TEST_CASE("the default range covers a dimer in every frame", "[measures]") {
  const ScratchFolder folder;
  write_file(
      "t.xyz",
      "2\n\nAr 0 0 0\nAr 0 0 3.125\n2\n\nAr 50 0 0\nAr 57.125 0 0\n2\n\nAr 0 1 0\nAr 3.125 1 0\n");
  const Report report =
      report_of(run_into("g.json", {"t.xyz", "--cell", "none", "--structure-factor"}));
  Curve expected = report["q"];
  for (double& q : expected)
    q = 1 + (2 * std::sin(3.125 * q) / 3.125 + std::sin(7.125 * q) / 7.125) / (3 * q);
  CHECK(agree(report["s"], expected, 1e-9));
  CHECK(report["p"][312] == Approx(2 / (3 * 0.01)));
}

TEST_CASE("a plane counts the two leaflets of a bilayer apart", "[measures]") {
  const ScratchFolder folder;
  write_dcd("t.dcd", bilayer(20));
  const Arguments extra =
      GENERATE(Arguments{"--cutoff", "25", "--structure-factor"}, Arguments{"--norm", "product"},
               Arguments{"--lags", "0,1", "--frame-time", "1"});
  const Arguments job =
      extra + Arguments{"t.dcd", "--plane", "xy", "--rmax", "20", "--bins", "5", "--verify"};
  const Result both = run_into("g.json", job);
  const Result one = run_into("g.json", job + Arguments{"--ref", "index < 150"});
  const Result other = run_into("g.json", job + Arguments{"--ref", "index >= 150"});
  const std::size_t last = both.rdfs.size() - 1;
  RdfSums pooled = one.total(last);
  pooled += other.total(last);
  CHECK(both.total(last).counts == pooled.counts);
  CHECK(both.total(last).pair_density == Approx(pooled.pair_density).epsilon(1e-12));
  for (const auto& [name, counts] : pooled.tallies) CHECK(both.total(last).tallies[name] == counts);
  CHECK(room_of(both) == "leaflets");
  CHECK(room_of(one) == "cell");
  CHECK(report_of(both)["sel_number_density"][0] == Approx(150.0 / 4200));
  check_g_is_one(both);
  CHECK_THAT(run_gofr(job).err, says("two leaflets") && !says("warning"));
}

TEST_CASE("leaflets are overlaid only where that is meant", "[measures]") {
  const ScratchFolder folder;
  std::vector<Frame> frames = bilayer(5);
  for (Frame& frame : frames)
    std::ranges::copy(Random(2).gas(frame.cell, 900), std::back_inserter(frame.groups[0]));
  write_dcd("t.dcd", frames);
  const Arguments job{"t.dcd", "--plane", "xy", "--rmax", "20", "--bins", "5"};
  const auto room = [&](const Arguments& more) { return room_of(run_into("g.json", job + more)); };
  CHECK(room({"--ref", "index < 301"}) == "leaflets");
  CHECK(room({"--ref", "index 0:1 200", "--sel", "index < 300", "--each", "atom"}) == "leaflets");
  CHECK(room({"--ref", "index < 300", "--slab", "none"}) == "cell");
  CHECK(room({"--ref", "index < 150", "--sel", "index 150:299"}) == "cell");
  CHECK(room({"--ref", "index 300:311"}) == "cell");
  CHECK(room({}) == "cell");

  // Two solutes lie one above the other.
  for (Frame& frame : frames) {
    frame.groups = {Random(2).gas(cube(20), 200)};
    for (Vec3f& atom : std::span(frame.groups[0]).first(100)) atom.z += 35;
  }
  write_dcd("t.dcd", frames);
  CHECK(room({}) == "cell");
}

TEST_CASE("the heads' gaps divide the tails too", "[measures]") {
  const ScratchFolder folder;
  std::vector<Frame> frames = bilayer(5);
  Random random(1);
  for (Frame& frame : frames) {
    Positions lipids;
    for (int i = 0; const Vec3f head : frame.groups[0]) {
      // The tails of the two leaflets nearly touch.
      const double z = frame.groups[0][0].z + random.between(0, 5) + (i++ < 150 ? 10 : 24);
      const Vec3d tail{random.between(0, 60), random.between(0, 70), z};
      lipids.insert(lipids.end(), {head, vec_cast<float>(tail)});
    }
    frame.groups = {lipids};
  }
  write_frames("t.xyz", frames, {"P", "C"});
  const Arguments job{"t.xyz",  "--plane", "xy",         "--rmax", "20",
                      "--bins", "5",       "--partials", "name"};
  const Result both = run_into("g.json", job);
  for (std::size_t i = 0; i < 3; ++i) {
    CHECK(room_of(both, i) == "leaflets");
    CHECK(report_of(both, i)["n"].back() == near(150 * half_turn * 400 / 4200, 0.05));
  }
  check_g_is_one(both);
}

}  // namespace gofr::test
