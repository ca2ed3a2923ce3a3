// The total structure factor, against closed forms and a direct sum over pairs.
#include "gofr/analysis/measures/total.hpp"

#include <fstream>

#include "support/results.hpp"
#include "support/shaken_lattice.hpp"

namespace gofr::test {
namespace {

using std::numbers::pi;

double sinc(double x) {
  return std::sin(x) / x;
}

/// `make` gives the atoms of a frame, which take turns at the names.
void write_xyz(const Texts& names, double side, int frames,
               const std::function<Positions()>& make) {
  std::string text;
  for (int frame = 0; frame < frames; ++frame) {
    const Positions atoms = make();
    text += fmt::format("{1}\nLattice=\"{0} 0 0 0 {0} 0 0 0 {0}\"\n", side, atoms.size());
    for (std::size_t i = 0; i < atoms.size(); ++i)
      text +=
          fmt::format("{} {} {} {}\n", names[i % names.size()], atoms[i].x, atoms[i].y, atoms[i].z);
  }
  write_file("t.xyz", text);
}

constexpr double bond = 1.605;

/// An ideal gas of rigid molecules of two atoms.
void write_dimers(const Texts& names) {
  Random random(1);
  write_xyz(names, 80, 5, [&] {
    Positions atoms;
    for (const Vec3f& atom : random.gas(cube(80), 1000)) {
      atoms.push_back(atom);
      atoms.push_back(atom + vec_cast<float>(bond * random.direction()));
    }
    return atoms;
  });
}

/// Cromer and Mann's fits, from the International Tables (1992), which gofr does not use.
double cromer_mann(const std::array<double, 9>& fit, double q) {
  double f = fit[8];
  for (std::size_t i = 0; i < 4; ++i)
    f += fit[i] * std::exp(-fit[i + 4] * std::pow(q / (4 * pi), 2));
  return f;
}

const Arguments short_range{"t.xyz", "--rmax", "3", "--bin-width", "0.01", "--qmax", "20"};

Arguments glass() {
  return {source_path("data/glass/glass.lammpstrj")};
}

std::string messages(const Arguments& arguments, int code = 0) {
  const Outcome outcome = run_gofr(arguments + Arguments{"-q", "-o", "g.json"});
  INFO(outcome.err);
  CHECK(outcome.code == code);
  return outcome.err;
}

}  // namespace

TEST_CASE("a gas of dimers scatters as Debye's formula says", "[measures]") {
  const ScratchFolder folder;
  write_dimers({"Si", "H"});
  const bool xray = GENERATE(true, false);
  const bool lorch = GENERATE(true, false);
  const Json json = result_file(
      short_range + Arguments{"--weights", xray ? "xray" : "neutron", "--isotopes", "D"} +
      (lorch ? Arguments{"--lorch"} : Arguments{}));
  const Json& total = json["total"];
  CHECK(total["weights"] == (xray ? "xray" : "neutron"));
  REQUIRE(json["q"].size() == 300);
  CHECK(json["q"].back() == 20);
  for (std::size_t j = 0; j < 300; ++j) {
    const double q = json["q"][j];
    const double si =
        xray ? cromer_mann(
                   {6.2915, 3.0353, 1.9891, 1.541, 2.4386, 32.3337, 0.6785, 81.6937, 1.1407}, q)
             : 4.1491;
    const double h = xray ? cromer_mann({0.493002, 0.322912, 0.140191, 0.04081, 10.5109, 26.1257,
                                         3.14236, 57.7997, 0.003038},
                                        q)
                          : 6.671;
    const double wave = sinc(q * bond) * (lorch ? sinc(pi * bond / 3) : 1);
    const double weight = 4 * si * h / std::pow(si + h, 2);
    CAPTURE(q);
    // The 2,200 pairs of different molecules that are in range make a noise of 0.0038 / q, times
    // the root mean square of their weights. Of 300 values, none should be off by four times that.
    const double noise = 0.0038 * 2 * (si * si + h * h) / std::pow(si + h, 2);
    REQUIRE(total["s"][j].get<double>() == Approx(1 + weight * wave).margin(4 * noise / q));
    REQUIRE(total["f"][j].get<double>() == Approx(q * weight * wave).margin(4 * noise));
    REQUIRE(json["rdfs"][1]["s_fz"][j].get<double>() == Approx(1 + 2 * wave).margin(0.022 / q));
  }
}

TEST_CASE("G(r) starts as −4πρr, and its first peak holds the weighted bond", "[measures]") {
  const ScratchFolder folder;
  const Result result = run_into("g.json", glass() + Arguments{"--weights", "neutron"});
  const Report total = derive_total(result);
  const double atom_density = 648 / std::pow(21.4, 3);
  CHECK(total["density"][0] == near(atom_density));
  CHECK(total["reduced_g"][20] == near(-4 * pi * atom_density * 1.025));
  double area = 0;
  for (int k = 0; k < 42; ++k) {
    const double r = 0.05 * (k + 0.5);
    area += (r * total["reduced_g"][k] + 4 * pi * atom_density * r * r) * 0.05;
  }
  const Report o_si = report_of(result, 1);
  const double mean = (4.1491 + 2 * 5.803) / 3;
  CHECK(area == near(2 * (2.0 / 3) * 4.1491 * 5.803 / (mean * mean) * o_si["n"][41], 0.01));
}

TEST_CASE("two shaken lattices that ignore each other have their closed form", "[measures]") {
  const ScratchFolder folder;
  Random random(2);
  write_xyz({"Li", "O", "O"}, 10, 10, [&] {
    const std::array lattices{shaken_lattice(random, 10, 0.5), shaken_lattice(random, 10, 0.6),
                              shaken_lattice(random, 10, 0.6)};
    Positions atoms;
    for (std::size_t i = 0; i < 3000; ++i) atoms.push_back(lattices[i % 3][i / 3]);
    return atoms;
  });
  const Result result = run_into("g.json", {"t.xyz", "--rmax", "3.5", "--weights", "neutron",
                                            "--isotopes", "Li=-2.0,O=6.0", "--blocks", "10"});
  const Report total = derive_total(result);
  const Curve q = wave_numbers(result.spec);
  double squares = 0;
  for (std::size_t j = 0; j < q.size(); ++j) {
    const auto hole = [&](double sigma) { return std::exp(-std::pow(q[j] * sigma, 2)); };
    const double expected = 1 - (4 * hole(0.5) + 2 * 36 * hole(0.6)) / 3 / std::pow(10.0 / 3, 2);
    REQUIRE(std::abs(total["s"][j] - expected) < 0.15);
    squares += std::pow((total["s"][j] - expected) / total["s_error"][j], 2);
  }
  // The error is neither too small nor too large.
  CHECK(squares / static_cast<double>(q.size()) == Approx(1.5).margin(1.1));
  CHECK(total["s"][0] < 0);
}

TEST_CASE("the glass's total is the direct sum over its pairs", "[measures]") {
  const ScratchFolder folder;
  std::ifstream file(glass().front());
  for (std::string line; std::getline(file, line) && !line.starts_with("ITEM: ATOMS");) {
  }
  std::vector<Vec3d> atoms(648);
  Curve lengths;
  for (Vec3d& atom : atoms) {
    std::string element;
    file >> element >> element >> atom.x >> atom.y >> atom.z;
    lengths.push_back((element == "Si" ? 4.1491 : 5.803) * 3 / (4.1491 + 2 * 5.803));
  }
  const Json json =
      result_file(glass() + Arguments{"--weights", "neutron", "--stop", "1", "--rmax", "10",
                                      "--bins", "2000", "--qmax", "25", "--lorch"});
  const std::size_t j = GENERATE(100, 190, 400, 1300);
  const double q = json["q"][j];
  double direct = 1;
  for (std::size_t a = 0; a < atoms.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const Vec3d d = atoms[a] - atoms[b];
      const double r = std::hypot(std::remainder(d.x, 21.4), std::remainder(d.y, 21.4),
                                  std::remainder(d.z, 21.4));
      if (r < 10) direct += 2 * lengths[a] * lengths[b] * sinc(q * r) * sinc(pi * r / 10) / 648;
    }
  }
  for (int k = 0; k < 10'000; ++k) {
    const double r = 0.001 * (k + 0.5);
    direct -= 4 * pi * 648 / std::pow(21.4, 3) * r * r * sinc(q * r) * sinc(pi * r / 10) * 0.001;
  }
  CHECK(json["total"]["s"][j].get<double>() == Approx(direct).margin(0.008));
}

TEST_CASE("the glass's totals are dynasor's", "[measures]") {
  const ScratchFolder folder;
  const auto rows = parse_table(read_file(source_path("data/glass/dynasor.dat")));
  REQUIRE(rows.size() == 27);
  const auto [column, weights] = GENERATE(std::pair(1, "neutron"), std::pair(2, "xray"));
  const Result result = run_into("g.json", glass() + Arguments{"--weights", weights, "--stop", "2",
                                                               "--bins", "1000", "--qmax", "10"});
  const Curve s = derive_total(result)["s"];
  const Curve q = wave_numbers(result.spec);
  for (const auto& row : rows) {
    // The same mean as in that file. The number of wave vectors grows as q².
    double sum = 0;
    double all = 0;
    for (std::size_t j = 0; j < q.size(); ++j) {
      const double weight = q[j] * q[j] * std::exp(-0.5 * std::pow((q[j] - row[0]) / 0.3, 2));
      sum += weight * s[j];
      all += weight;
    }
    CHECK(sum / all == Approx(row[column]).margin(0.003));
  }
}

TEST_CASE("the total is the same with exclusions, any normalisation and finer species",
          "[measures]") {
  const ScratchFolder folder;
  const Arguments run = salt_water() + Arguments{"--weights", "neutron", "--isotopes", "H=D",
                                                 "--stop",    "3",       "--rmax",     "8"};
  const Report plain = derive_total(run_into("g.json", run));
  const auto [more, tolerance] = GENERATE(std::pair(Arguments{"--exclude", "residue"}, 1e-9),
                                          std::pair(Arguments{"--norm", "product"}, 1e-9),
                                          std::pair(Arguments{"--partials", "name"}, 5e-3));
  const Report other = derive_total(run_into("g.json", run + more));
  CHECK(agree(other["s"], plain["s"], tolerance));
  CHECK(agree(other["g"], plain["g"], tolerance));
}

TEST_CASE("each window has the total of its own frames", "[measures]") {
  const ScratchFolder folder;
  const Arguments run = glass() + Arguments{"--weights", "xray", "--rmax", "6", "--rmin", "1"};
  const Json windows = result_file(run + Arguments{"--windows", "3"});
  const Json second = result_file(run + Arguments{"--start", "5", "--stop", "10"});
  const auto same = [](const Json& a, const Json& b) { return agree(a, b, 1e-10); };
  for (const char* key : {"s", "s_error", "f", "g", "reduced_g", "reduced_g_error"})
    CHECK(same(windows["total"]["windows"][1][key], second["total"][key]));
  CHECK(same(windows["rdfs"][4]["s_fz"], second["rdfs"][1]["s_fz"]));
  CHECK(same(windows["total"]["s"], result_file(run)["total"]["s"]));
  CHECK(second["total"]["g"].size() == 100);
}

TEST_CASE("lengths that cancel are divided by their mean square", "[measures]") {
  const ScratchFolder folder;
  write_dimers({"Ti", "Zr"});
  const Arguments run = short_range + Arguments{"--weights", "neutron", "--isotopes"};
  CHECK_THAT(messages(run + Arguments{"Ti=-3.0,Zr=3.0"}), says("divided by <f²>"));
  const Json json = Json::parse(read_file("g.json"));
  CHECK(json["total"]["divisor"] == "mean_square");
  CHECK(json["total"]["s"][20].get<double>() ==
        Approx(1 - sinc(bond * json["q"][20].get<double>())).margin(0.005));
  CHECK_THAT(messages(run + Arguments{"Ti=-3.0,Zr=4.0"}),
             says("nearly cancel") && says("50 times"));
  CHECK_THAT(messages(run + Arguments{"Ti=0,Zr=0"}, 1), says("no atom scatters"));
}

TEST_CASE("atoms scatter as what their names and masses say", "[measures]") {
  const ScratchFolder folder;
  const auto lengths = [] {
    Curve all;
    const Json json = Json::parse(read_file("g.json"));
    for (const Json& species : json["total"]["species"]) all.push_back(species["f"]);
    return all;
  };
  const Arguments neutron = short_range + Arguments{"--weights", "neutron"};
  write_dimers({"D", "Cl-"});
  CHECK_THAT(messages(neutron), says("mass of deuterium"));
  CHECK(agree(lengths(), {9.577, 6.671}, 1e-3));
  messages(neutron + Arguments{"--isotopes", "H=H,37Cl"});
  CHECK(agree(lengths(), {3.08, -3.739}, 3e-3));
  messages(short_range + Arguments{"--weights", "xray", "--partials", "name"});
  CHECK(agree(lengths(), {18, 1}, 1e-3));

  write_dimers({"D", "H"});
  CHECK_THAT(messages(neutron, 1), says("both H and D") && says("--partials name"));
  messages(neutron + Arguments{"--partials", "name"});
  CHECK(agree(lengths(), {6.671, -3.739}, 3e-3));

  write_dimers({"Gd", "Qq"});
  CHECK_THAT(messages(neutron, 1), says("('Qq') has no element"));
  const Arguments named = neutron + Arguments{"--partials", "name", "--isotopes"};
  CHECK_THAT(messages(named + Arguments{"Gd=6.5"}, 1), says("'Qq' is no element"));
  CHECK_THAT(messages(named + Arguments{"Qq=O"}, 1), says("length of Gd") && says("wavelength"));
  CHECK_THAT(messages(named + Arguments{"Qq=O,Gd=6.5,Li=7Li"}), says("'Li', which is none"));
  CHECK(agree(lengths(), {6.5, 5.803}, 1e-3));
}

TEST_CASE("impossible values and misleading options get a warning", "[measures]") {
  const ScratchFolder folder;
  const Arguments cut_short = glass() + Arguments{"--rmax", "5.4"};
  CHECK_THAT(messages(cut_short + Arguments{"--ref", "element Si", "--structure-factor"}),
             says("'element Si' with itself is -") && says("--lorch"));
  CHECK_THAT(messages(cut_short + Arguments{"--ref", "element O", "--weights", "xray"}),
             says("the total S(Q) is -") && says("cannot be below 0"));
  CHECK(messages(glass() + Arguments{"--weights", "xray", "--lorch"}).empty());
  CHECK_THAT(messages(glass() + Arguments{"--qmax", "30"}),
             says("by 17%") && says("--bin-width 0.02"));
  const Arguments reduced = cut_short + Arguments{"--unit", "lj"};
  CHECK_THAT(messages(reduced + Arguments{"--weights", "xray"}, 1), says("these are reduced"));
}

TEST_CASE("a stored result gives the curves that a run with those options does", "[measures]") {
  const ScratchFolder folder;
  const Arguments derived{"--weights", "neutron", "--isotopes",    "O=18O", "--qmax",
                          "12",        "--lorch", "--temperature", "300"};
  const Json direct = result_file(glass() + derived);
  run_into("plain.json", glass() + Arguments{"--partials", "element"});
  run_into("asked.json", Arguments{"merge", "plain.json"} + derived);
  for (const char* key : {"total", "q", "rdfs", "options", "version"})
    CHECK(Json::parse(read_file("asked.json"))[key] == direct[key]);
  const Spec again =
      run_into("again.json", {"merge", "asked.json", "--no-lorch", "--isotopes", "29Si"}).spec;
  CHECK_FALSE(again.lorch);
  CHECK(again.isotopes == "O=18O,Si=29Si");
  run_into("one.json", glass());
  CHECK_THAT(messages({"merge", "one.json", "--weights", "xray"}, 1), says("count again"));
  CHECK_THAT(messages({"merge", "one.json", "--qmax", "100"}, 2), says("resolve no q above"));
}

TEST_CASE("older sums that are weighted later say what they cannot know", "[measures]") {
  const ScratchFolder folder;
  write_dimers({"D", "O", "MW", "O"});
  Json older = result_file(short_range + Arguments{"--partials", "element"});
  older.erase("species");
  write_file("sums.json", older.dump());
  const Arguments merge{"merge", "sums.json", "--weights", "neutron"};
  CHECK_THAT(messages(merge, 1), says("light or heavy hydrogen") && says("--isotopes H=H"));
  CHECK_THAT(messages(merge + Arguments{"--isotopes", "H=D"}), says("only 1500 of the 2000"));

  run_into("a.json", glass() + Arguments{"--stop", "2", "--temperature", "300"});
  run_into("b.json", glass() + Arguments{"--start", "2", "--temperature", "400"});
  CHECK_THAT(messages({"merge", "a.json", "b.json"}, 1), says("--temperature is 300"));
}

TEST_CASE("the potential of mean force of a bound pair is its potential", "[measures]") {
  const ScratchFolder folder;
  // Boltzmann's distribution in w = RT r² / 2, with RT = 2.4943 kJ/mol at 300 K.
  Random random(3);
  std::vector<Frame> frames(20'000);
  for (Frame& frame : frames) {
    const Vec3d apart{normal(random), normal(random), normal(random)};
    frame = {cube(20), {{{0, 0, 0}, vec_cast<float>(apart)}}};
  }
  write_dcd("t.dcd", frames);
  const Json rdf = result_file({"t.dcd", "--rmax", "8", "--bins", "80", "--blocks", "200",
                                "--temperature", "300"})["rdfs"][0];
  for (std::size_t k = 8; k < 28; ++k) {
    const double r = 0.1 * (static_cast<double>(k) + 0.5);
    const double expected = 2.4943 * (r * r / 2 - std::log(8000 / std::pow(2 * pi, 1.5)));
    const double poisson = 2.4943 / std::sqrt(rdf["counts"][k].get<double>() / 2);
    REQUIRE(rdf["pmf"][k].get<double>() == Approx(expected).margin(4 * poisson));
    REQUIRE(rdf["pmf_error"][k].get<double>() == near(poisson, 0.4));
  }
  CHECK(rdf["pmf"][79].is_null());
  CHECK(rdf["pmf_error"][79].is_null());
}

}  // namespace gofr::test
