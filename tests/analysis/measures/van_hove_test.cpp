// Van Hove's function: the RDF between frames that lie a lag apart.
#include "gofr/core/pair_bin.hpp"
#include "gofr/gofr.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

/// Twelve chains of three beads and one of forty wander through a cell that breathes.
struct Wanderers {
  static constexpr int beads = 76;
  std::vector<Frame> frames = std::vector<Frame>(9);

  static int chain(int bead) { return std::min(bead / 3, 12); }
  static bool is_a(int bead) { return bead % 3 != 1; }

  Wanderers() {
    Random random(1);
    Positions now = random.gas(cube(12), beads);
    for (Frame& frame : frames) {
      frame = {Cell::orthorhombic(12, random.whole(12, 14), random.whole(12, 14)), {now}};
      for (Vec3f& bead : now) {
        bead = bead + vec_cast<float>(random.between(0, 2) * random.direction());
        bead.x = std::fmod(bead.x + 12, 12.0F);
      }
    }
    write_dcd("t.dcd", frames);
    std::vector<Atom> atoms(beads);
    std::vector<std::array<int, 2>> bonds;
    for (int i = 0; i < beads; ++i) {
      atoms[i] = {is_a(i) ? "A" : "B", chain(i) + 1};
      if (i > 0 && chain(i) == chain(i - 1)) bonds.push_back({i - 1, i});
    }
    write_psf("t.psf", atoms, bonds);
  }

  using Picks = std::function<bool(int bead, Vec3f position)>;

  struct Expected {
    Counts distinct = Counts(20);
    Counts excluded = Counts(20);
    Counts self = Counts(20);
    double pair_density = 0;
  };

  [[nodiscard]] Expected count(std::size_t lag, const Picks& ref, const Picks& sel,
                               const std::function<bool(int, int)>& excludes) const {
    Expected sums;
    const Bins bins = Bins::with_count(5, 20);
    for (std::size_t f = lag; f < frames.size(); ++f) {
      const Positions& origin = frames[f - lag].groups[0];
      const Positions& later = frames[f].groups[0];
      const Lattice lattice = make_lattice(frames[f].cell);
      for (int i = 0; i < beads; ++i) {
        for (int j = 0; j < beads; ++j) {
          if (!ref(i, origin[i]) || !sel(j, later[j])) continue;
          Counts& counts = i == j ? sums.self : excludes(i, j) ? sums.excluded : sums.distinct;
          if (&counts == &sums.distinct) sums.pair_density += 1 / frames[f].cell.volume();
          const std::int32_t bin = pair_bin(origin[i], later[j], lattice, bins);
          if (bin < bins.count) ++counts[bin];
        }
      }
    }
    return sums;
  }
};

Arguments wanderers() {
  return {"t.dcd", "-s", "t.psf", "--frame-time", "0.1", "--rmax", "5", "--bins", "20"};
}

void require_counts(const Json& rdf, const Wanderers::Expected& expected) {
  REQUIRE(rdf["counts"] == expected.distinct);
  REQUIRE(rdf["self_counts"] == expected.self);
  REQUIRE(rdf.value("excluded", Counts(20)) == expected.excluded);
  REQUIRE(rdf["pair_density"].get<double>() == near(expected.pair_density, 1e-10));
}

Arguments oxygens() {
  return salt_water() + Arguments{"--ref", "name OW", "--rmax", "6"};
}

}  // namespace

TEST_CASE("each lag has the counts of a trial of every pair", "[measures]") {
  const ScratchFolder folder;
  const Wanderers system;
  const std::vector<std::pair<std::string, Wanderers::Picks>> selections{
      {"all", [](int, Vec3f) { return true; }},
      {"name A", [](int i, Vec3f) { return Wanderers::is_a(i); }},
      {"x < 6", [](int, Vec3f p) { return p.x < 6; }}};
  const std::vector<std::pair<std::string, std::function<bool(int, int)>>> exclusions{
      {"none", [](int, int) { return false; }},
      {"residue", [](int i, int j) { return Wanderers::chain(i) == Wanderers::chain(j); }},
      {"bonds:2", [](int i, int j) {
         return Wanderers::chain(i) == Wanderers::chain(j) && std::abs(i - j) <= 2;
       }}};
  const std::array<std::size_t, 4> lags{0, 1, 3, 8};
  for (const auto& [exclude, excludes] : exclusions) {
    for (const auto& [ref, is_ref] : selections) {
      CAPTURE(exclude, ref);
      const Json rdfs =
          result_file(wanderers() + Arguments{"--lags", "0.3,0,100fs,0.8", "--ref", ref,
                                              "--exclude", exclude, "--sel", "all", "--sel",
                                              "name A", "--sel", "x < 6", "--verify"})["rdfs"];
      REQUIRE(rdfs.size() == 12);
      for (std::size_t i = 0; i < rdfs.size(); ++i) {
        CAPTURE(i);
        REQUIRE(rdfs[i]["lag"].get<double>() == near(0.1 * static_cast<double>(lags[i % 4])));
        require_counts(rdfs[i],
                       system.count(lags[i % 4], is_ref, selections[i / 4].second, excludes));
      }
    }
  }
}

TEST_CASE("lags go with partials and sites", "[measures]") {
  const ScratchFolder folder;
  const Wanderers system;
  const auto none = [](int, int) { return false; };
  const auto a = [](int i, Vec3f) { return Wanderers::is_a(i); };
  const auto b = [](int i, Vec3f) { return !Wanderers::is_a(i); };
  const Json partials =
      result_file(wanderers() + Arguments{"--lags", "0.2", "--partials", "name"})["rdfs"];
  require_counts(partials[0], system.count(2, a, a, none));
  require_counts(partials[1], system.count(2, a, b, none));
  require_counts(partials[2], system.count(2, b, b, none));
  const Json sites =
      result_file(wanderers() + Arguments{"--lags", "0.1:0.2:0.1", "--each", "residue"})["rdfs"];
  REQUIRE(sites.size() == 26);
  const auto fifth = [](int i, Vec3f) { return Wanderers::chain(i) == 4; };
  require_counts(sites[9], system.count(2, fifth, [](int, Vec3f) { return true; }, none));
}

TEST_CASE("a lag of 0 is the plain RDF", "[measures]") {
  const ScratchFolder folder;
  const Arguments job =
      salt_water() + Arguments{"--stop", "4"} +
      GENERATE(Arguments{"--ref", "water", "--com", "residue"},
               Arguments{"--partials", "element", "--exclude", "residue", "--rmax", "5"},
               Arguments{"--ref", "resname NA", "--all-images", "--rmax", "30"},
               Arguments{"--ref", "name OW", "--plane", "xy", "--rmin", "1"});
  const Json plain = result_file(job)["rdfs"];
  const Json lagged = result_file(job + Arguments{"--lags", "0,2"})["rdfs"];
  REQUIRE(lagged.size() == 2 * plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i) {
    for (const char* key : {"counts", "g", "n", "kb"}) CHECK(lagged[2 * i][key] == plain[i][key]);
  }
}

TEST_CASE("Gaussian steps give a Gaussian self part, and a gas stays at 1", "[measures]") {
  constexpr std::size_t atoms = 4000;
  std::mt19937_64 engine(1);  // NOLINT(cert-msc*): the test must repeat.
  std::normal_distribution<double> step(0, 0.5);
  std::vector<double> xyz(3 * atoms);
  for (double& x : xyz) x = std::uniform_real_distribution<double>(0, 30)(engine);
  RDF rdf(6, 30, {.frame_time = "2", .lags = "2,8"});
  for (int frame = 0; frame < 60; ++frame) {
    rdf.accumulate(xyz.data(), atoms, RDF::Cell::from_lengths(30, 30, 30));
    for (double& x : xyz) x += step(engine);
  }
  for (const auto& [lag, sigma] : {std::pair(0, 0.5), std::pair(1, 1.0)}) {
    const auto within = [width = sigma](double r) {
      const double x = r / width;
      return std::erf(x / std::numbers::sqrt2) -
             std::sqrt(2 / std::numbers::pi) * x * std::exp(-x * x / 2);
    };
    const std::vector<double> p = rdf.column("self_p", lag);
    const std::vector<double> g = rdf.column("g", lag);
    for (int k = 0; k < 30; ++k) {
      CHECK(std::abs(p[k] - (within(0.2 * (k + 1)) - within(0.2 * k)) / 0.2) < 0.02);
      if (k > 5) CHECK(g[k] == near(1, 0.03));
    }
    CHECK(rdf.column("self_p_error", lag)[4] > 0);
    CHECK(rdf.value("sel_number_density", lag) == near(atoms / 27'000.0));
  }
}

TEST_CASE("a call that is refused loses no origin", "[measures]") {
  const auto count = [](bool with_faults) {
    RDF rdf(4, 8, {.frame_time = "1", .lags = "3"});
    const auto cell = RDF::Cell::from_lengths(10, 10, 10);
    for (int frame = 0; frame < 6; ++frame) {
      const auto x = static_cast<float>(frame * frame) / 9 + 0.01F * static_cast<float>(frame);
      const std::array<float, 6> xyz{x, 0, 0, 0, 3, x};
      rdf.accumulate(xyz.data(), 2, cell);
      std::vector<float> faulty(30'000, 1);
      faulty.back() = std::nanf("");
      if (with_faults) CHECK_THROWS(rdf.accumulate(RDF::Positions(faulty.data(), 2, 5000), {cell}));
    }
    return rdf.column("self_counts");
  };
  CHECK(count(false) == std::vector<double>{0, 0, 2, 2, 2, 0, 0, 0});
  CHECK(count(true) == count(false));
}

TEST_CASE("windows, job arrays and stored files keep the lags' sums", "[measures]") {
  const ScratchFolder folder;
  const Result whole = run_into("whole.json", oxygens() + Arguments{"--lags", "0,30"});
  CHECK(whole.total(1).frames == 20);
  const Result windows =
      run_into("windows.json", oxygens() + Arguments{"--lags", "0,30", "--windows", "2"});
  CHECK(windows.total(2).frames == 0);
  CHECK(windows.total(3).counts == whole.total(1).counts);
  const Arguments turns = oxygens() + Arguments{"--lags", "0,30", "--step", "2"};
  run_into("even.json", turns);
  run_into("odd.json", turns + Arguments{"--start", "1"});
  check_same_sums(run_into("sum.json", {"merge", "odd.json", "even.json"}), whole);
  run_into("early.json", oxygens() + Arguments{"--lags", "5", "--stop", "25"});
  run_into("late.json", oxygens() + Arguments{"--lags", "5", "--start", "25"});
  CHECK_THAT(run_gofr({"merge", "early.json", "late.json"}).err, says("only its own origins"));
}

TEST_CASE("lags that have no meaning are refused with the reason", "[measures]") {
  const ScratchFolder folder;
  const auto [more, reason] = GENERATE(table<Arguments, std::string>({
      {{"--lags", "1.5"}, "1 ps apart, and a lag of 1.5 ps is no multiple"},
      {{"--lags", "3", "--step", "2"}, "2 ps apart"},
      {{"--lags", "50"}, "span 49 ps"},
      {{"--lags=-1"}, "times from 0 on"},
      {{"--lags", "5:1:1"}, "FROM:TO:STEP"},
      {{"--lags", "0:1e9:1"}, "the limit is 10000"},
      {{"--lags", "1", "--cutoff", "3"}, "--lags takes no --cutoff"},
      {{"--lags", "1", "--surface"}, "--lags takes no --surface"},
      {{"--lags", "1", "--structure-factor"}, "--lags takes no --structure-factor"},
      {{"--lags", "1", "--temperature", "300"}, "--lags takes no --temperature"},
  }));
  CHECK_THAT(run_gofr(oxygens() + more).err, says(reason));
}

TEST_CASE("lags need times that are known and even, and room for their origins", "[measures]") {
  const ScratchFolder folder;
  std::string text;
  for (const int time : {0, 1, 2, 4, 5})
    text += fmt::format("2\ntime = {0} ps\nAr 0 0 {0}\nAr 1 1 1\n", time);
  write_file("t.xyz", text);
  CHECK_THAT(run_gofr({"t.xyz", "--cell", "9", "9", "9", "--lags", "1"}).err,
             says("frame 3: it is 2 ps after"));
  write_gas("t.dcd", 3);
  CHECK_THAT(run_gofr({"t.dcd", "--lags", "1"}).err, says("--frame-time"));
  CHECK_THROWS_WITH(RDF(4, 4, {.lags = "1"}), says("options.frame_time"));
  const std::array<float, 6> xyz{0, 0, 0, 1, 1, 1};
  CHECK_THROWS_WITH(RDF(4, 4, {.frame_time = "1", .lags = "1e13"})
                        .accumulate(xyz.data(), 2, RDF::Cell::from_lengths(9, 9, 9)),
                    says("GB"));
}

TEST_CASE("unwrapped positions in a cell that breathes give the counts of wrapped ones",
          "[measures]") {
  const ScratchFolder folder;
  const int shift = GENERATE(0, -32);
  // Positions are in 64ths of the cell, so that both files hold them exactly. Each atom has a
  // partner as many cells out on the other side.
  Random random(1);
  std::vector<Frame> wrapped;
  std::vector<Frame> unwrapped;
  std::vector<Vec3d> inside(200);
  std::vector<Vec3d> images(200);
  const auto draw = [&](int low, int high) {
    return Vec3d{1.0 * random.whole(low, high), 1.0 * random.whole(low, high),
                 1.0 * random.whole(low, high)};
  };
  for (std::size_t i = 0; i < inside.size(); ++i) {
    inside[i] = draw(shift + 6, shift + 58);
    images[i] = i % 2 == 0 ? draw(-9, 9) : -1.0 * images[i - 1];
  }
  for (const double side : {16.0, 16.25, 15.75, 16.5}) {
    wrapped.push_back({cube(side), {{}}});
    unwrapped.push_back(wrapped.back());
    for (std::size_t i = 0; i < inside.size(); ++i) {
      inside[i] = inside[i] + draw(-1, 1);
      wrapped.back().groups[0].push_back(vec_cast<float>(side / 64 * inside[i]));
      unwrapped.back().groups[0].push_back(
          vec_cast<float>(side / 64 * inside[i] + side * images[i]));
    }
  }
  write_dcd("wrapped.dcd", wrapped);
  write_dcd("unwrapped.dcd", unwrapped);
  const Arguments job{"--frame-time", "1", "--lags", "0:3:1", "--rmax", "6.1", "--verify"};
  check_same_sums(run_into("a.json", job + Arguments{"unwrapped.dcd"}),
                  run_into("b.json", job + Arguments{"wrapped.dcd"}));
}

TEST_CASE("the summary bounds the median step from below where it cannot tell it", "[measures]") {
  const ScratchFolder folder;
  // Every atom takes steps of 1.25 along x.
  std::vector<Frame> frames;
  for (const float x : {0.0F, 1.25F, 2.5F, 3.75F})
    frames.push_back({cube(10), {{{x, 0, 0}, {x, 3, 0}, {x, 0, 3}}}});
  write_dcd("t.dcd", frames);
  const auto summary = [](const Arguments& more) {
    return run_gofr(Arguments{"t.dcd", "--frame-time", "1", "--lags", "1,3", "--bin-width", "0.5"} +
                    more)
        .err;
  };
  CHECK_THAT(summary({}), says("lag 1 ps: half have moved under 1.5") &&
                              says("lag 3 ps: half have moved over 3.5"));
  CHECK_THAT(summary({"--rmax", "1"}), says("lag 1 ps: half have moved over 1"));
  CHECK_THAT(summary({"--rmin", "2"}), !says("half have moved"));
}

TEST_CASE("lags name the remedies for a clock that goes back", "[measures]") {
  const ScratchFolder folder;
  std::string text;
  for (const int frame : {0, 1, 2, 3, 4, 5})
    text += fmt::format("2\ntime = {} ps\nAr 0 0 {}\nAr 1 1 1\n", frame % 3, frame);
  write_file("t.xyz", text);
  CHECK_THAT(run_gofr({"t.xyz", "--cell", "9", "9", "9", "--lags", "1"}).err,
             says("frame 3: the time goes back by 2 ps") && says("merge"));
}

TEST_CASE("merge refuses to derive what a run refuses", "[measures]") {
  const ScratchFolder folder;
  const std::string analysis = GENERATE("--lags=1", "--surface");
  run_into("g.json", salt_water() + Arguments{"--ref", "name NA", "--sel", "name OW", "--rmax", "4",
                                              "--stop", "3", analysis});
  const Outcome outcome = run_gofr({"merge", "g.json", "--structure-factor"});
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, says("takes no --structure-factor"));
}

}  // namespace gofr::test
