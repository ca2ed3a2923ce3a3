// What figures, tables and the summary make of the analyses beyond a plain g(r).
#include "gofr/output/columns.hpp"
#include "gofr/output/panels.hpp"
#include "gofr/output/ranges.hpp"
#include "gofr/output/writers.hpp"
#include "support/results.hpp"

namespace gofr::test {
namespace {

Arguments salt(const Arguments& more) {
  return salt_water() + Arguments{"--rmax", "6", "--stop", "24"} + more;
}

Texts panels_of(const std::string& svg) {
  Texts names;
  const std::string opening = "<g class=\"";
  for (auto at = svg.find(opening); at != std::string::npos; at = svg.find(opening, at)) {
    at += opening.size();
    names.push_back(svg.substr(at, svg.find('"', at) - at));
  }
  return names;
}

std::string last_comment(const std::string& table) {
  const std::size_t start = table.rfind("\n# ") + 3;
  return table.substr(start, table.find('\n', start) - start);
}

Panels lines_of(const Result& result, const std::string& name) {
  return gofr::panels_of(result, {name});
}

}  // namespace

TEST_CASE("a figure shows what was asked for", "[output]") {
  const ScratchFolder folder;
  const auto [options, panels] = GENERATE(values<std::pair<Arguments, Texts>>({
      {{}, {"g", "n"}},
      {{"--structure-factor", "--temperature", "300"}, {"g", "n", "pmf", "kb", "s"}},
      {{"--weights", "xray"}, {"g", "total_reduced_g", "s_fz", "total_s", "total_f"}},
      {{"--plot", "kb,density"}, {"kb", "density"}},
      {{"--windows", "12", "--temperature", "300"}, {"g", "pmf"}},
      {{"--windows", "12", "--weights", "xray"}, {"g", "total_reduced_g", "total_s"}},
  }));
  REQUIRE(run_gofr(salt(options) + Arguments{"--ref", "name OW", "-o", "g.svg"}).code == 0);
  const std::string svg = read_file("g.svg");
  CHECK(panels_of(svg) == panels);
  // Qt has no clipping, and paints a clip path's shape in black.
  CHECK_THAT(svg, !says("clip") && !says("nan") && !says("inf"));
}

TEST_CASE("a line is cut where it leaves its panel, and broken where it has no value", "[output]") {
  Panel panel{.height = 105, .x = {0, 680}, .y = {0, 100}, .has_legend = false};
  panel.lines = {{{0, 10, 20, 30, 40, 50}, {0, 100, NAN, 5, 205, 400}}};
  CHECK_THAT(draw_svg({.panels = {panel}}), says(R"(points="84.0,127.0 94.0,27.0 ")") &&
                                                says(R"(points="114.0,122.0 119.0,22.0 ")"));
}

TEST_CASE("a noisy rare pair does not set the axis, unless it is alone", "[output]") {
  const ScratchFolder folder;
  const Arguments fine{"--bin-width", "0.01", "--blocks", GENERATE("1", "5")};
  const Result all =
      run_into("g.json", salt(fine + Arguments{"--partials", "element", "--ref", "not name HW*"}));
  REQUIRE(all.rdfs[1].sel == "(not name HW*) and element Na");
  const double noisy = std::ranges::max(report_of(all, 1)["g"]);
  const double top = lines_of(all, "g").panels[0].y.high;
  CHECK(noisy > 2 * top);
  CHECK(top > std::ranges::max(report_of(all, 5)["g"]));
  const Result alone =
      run_into("g.json", salt(fine + Arguments{"--ref", "name CL", "--sel", "name NA"}));
  CHECK(lines_of(alone, "g").panels[0].y.high >= noisy);
}

TEST_CASE("a peak that stands out from its noise stays in the panel", "[output]") {
  const Line quiet{.y = {0, 2, 1, 1}, .noise = {0, 0, 0, 0}};
  // No point of either is firm by itself.
  const Line peak{.y = {0, 9, 12, 1}, .noise = {0, 3, 4, 1}};
  const Line spike{.y = {0, 0, 0, 30}, .noise = {0, 0, 0, 30}};
  Panel panel{.lines = {quiet, peak, spike}};
  CHECK_FALSE(fit_lines(panel));
  CHECK(panel.y.high == 12);
}

TEST_CASE("distributions that lie far apart get a panel each", "[output]") {
  const ScratchFolder folder;
  const Result result = run_into("g.json", salt({"--ref", "name NA", "--sel", "name OW", "--sel",
                                                 "name CL", "--sel", "name NA", "--cutoff", "6"}));
  const std::vector<Panel> panels = lines_of(result, "distribution").panels;
  REQUIRE(panels.size() == 2);
  CHECK(panels[0].x.low > 15);
  CHECK(panels[0].y.high < 0.3);
  CHECK(panels[1].lines.size() == 2);
}

TEST_CASE("long ticks move the panel, and long names do not widen the figure", "[output]") {
  Panel panel{.height = 100, .x = {0, 1}, .y = {-30'000, 0}};
  for (std::size_t i = 0; i < 6; ++i)
    panel.lines.push_back({.x = {0, 1}, .y = {0, 0}, .series = i, .name = std::string(60, 'a')});
  CHECK_THAT(draw_svg({.panels = {panel}}), says("<rect x=\"102\"") && says("width=\"804\""));
}

TEST_CASE("a new quantity on a new coordinate gets its columns and its panel", "[output]") {
  NamedReport one{"first", Report(Result{{.rmax = 4, .bins = 2}})};
  one.report.add({"angles.theta", "angles.theta", {"θ", "°"}}, Curve{30, 90, 150});
  one.report.add({"angles.p", "angles.theta", {"p(θ)"}}, Estimate{{1, 2, 1}, {0, 0, 0}})
      .plot.shown = Shown::always;
  Texts names;
  for (const Column& column : columns_of(one.report)) names.push_back(column.name);
  CHECK(names == Texts{"angles.theta", "angles.p", "angles.p_error"});
  const Panel panel = line_panels({&one, 1}, "angles.p").panels.at(0);
  CHECK(panel.x_label.symbol == "θ");
  CHECK(panel.x == Range{0, 180});
  CHECK(panel.lines.at(0).y == Curve{1, 2, 1});
}

TEST_CASE("the summary gives the integrals only with --structure-factor", "[output]") {
  const ScratchFolder folder;
  const Arguments run{source_path("data/argon.dcd"), "-o", "g.json"};
  CHECK_THAT(run_gofr(run).err, says("first peak") && !says("entropy") && !says("Kirkwood"));
  CHECK_THAT(run_gofr(run + Arguments{"--structure-factor"}).err,
             says("pair entropy -3.05") && says("Kirkwood–Buff integral -4"));
}

TEST_CASE("a heat map has a row for each window, or for several if there are very many",
          "[output]") {
  const ScratchFolder folder;
  // A pair that parts by a tenth in every 44 frames.
  std::vector<Frame> frames;
  frames.reserve(440);
  for (int k = 0; k < 440; ++k)
    frames.push_back(
        {cube(10), {{{0, 0, 0}, {1.05F + 0.1F * std::floor(static_cast<float>(k) / 44), 0, 0}}}});
  write_dcd("t.dcd", frames);
  const std::size_t windows = GENERATE(20, 440);
  const Result result = run_into(
      "g.json", {"t.dcd", "--rmax", "3", "--bins", "30", "--windows", std::to_string(windows)});
  const std::vector<Row> rows = lines_of(result, "g").panels.at(0).rows;
  REQUIRE(rows.size() == std::min<std::size_t>(windows, 220));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t bin = 10 + 10 * i / rows.size();
    REQUIRE(rows[i].values[bin] == near(1000 / result.geometry().measure(static_cast<int>(bin))));
  }
}

TEST_CASE("new columns come after all the old ones, and those by q have a table", "[output]") {
  const ScratchFolder folder;
  const Arguments run = salt({"--ref", "water", "--partials", "element", "--structure-factor", "-o",
                              "g.dat", "-o", "g.csv"});
  const auto heading = [] { return read_file("g.csv").substr(0, read_file("g.csv").find('\n')); };
  result_file(run);
  const std::string dat = last_comment(read_file("g.dat"));
  const std::string csv = heading();
  const Json json = result_file(
      run + Arguments{"--weights", "xray", "--temperature", "300", "-o", "g.sq", "-o", "g.gr"});
  CHECK(last_comment(read_file("g.dat")).starts_with(dat + " pmf_1 pmf_error_1 s_fz_1 "));
  CHECK(heading().starts_with(csv + ",pmf,pmf_error,s_fz,s_fz_error,total_s,"));
  CHECK(parse_table(read_file("g.dat")).back().back() == json["total"]["g_error"].back());

  CHECK(last_comment(read_file("g.sq"))
            .starts_with("q total_s total_s_error total_f total_f_error s_1 s_error_1 s_fz_1 "));
  const std::vector<double> row = parse_table(read_file("g.sq")).at(9);
  CHECK(row[0] == near(json["q"][9], 1e-11));
  CHECK(row[1] == json["total"]["s"][9]);
  CHECK(row.back() == json["rdfs"][2]["s_fz_error"][9]);
  CHECK(parse_table(read_file("g.gr")).at(50)[1] == json["total"]["reduced_g"][50]);
}

TEST_CASE("an output that cannot hold what was asked for says so", "[output]") {
  const ScratchFolder folder;
  const Arguments run = salt({"--ref", "name OW", "-q", "--lorch", "-o", "g.xvg"});
  CHECK_THAT(run_gofr(run).err, says("g.xvg has no curve but g(r): S(q) goes to an .sq file"));
  CHECK(run_gofr(run + Arguments{"-o", "g.sq"}).err.empty());
  CHECK_THAT(read_file("g.xvg"), says("# no curve but g(r) is here: S(q)"));
  const Arguments ions = salt({"--ref", "name NA", "-o", "g.xvg"});
  CHECK_THAT(run_gofr(ions + Arguments{"--lags", "1"}).err, says("the self part goes to"));
  CHECK_THAT(run_gofr(ions + Arguments{"--cutoff", "3", "--angles"}).err, says("the angles go to"));
  const auto [options, remedy] = GENERATE(values<std::pair<Arguments, std::string>>({
      {{"-o", "g.sq"}, "needs --structure-factor"},
      {{"-o", "g.gr", "--lorch"}, "needs --weights"},
      {{"-o", "g.svg", "--plot", "pmf"}, "needs --temperature"},
      {{"-o", "g.svg", "--plot", "self_p"}, "needs --lags"},
      {{"-o", "g.svg", "--plot", "angles"}, "needs --angles"},
      {{"-o", "g.svg", "--plot", "G"}, "--plot takes g, n,"},
      {{"--plot", "g"}, "needs an .svg file"},
  }));
  // Before the trajectory is even opened.
  const Outcome outcome = run_gofr(options + Arguments{"absent.xtc"});
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, says(remedy));
}

TEST_CASE("a legend names the lags of one pair, and the three species of an angle", "[output]") {
  const ScratchFolder folder;
  const auto legend = [](const Panel& panel) {
    Texts names;
    for (const Line& line : panel.lines) names.push_back(line.name);
    return panel.has_legend ? names : Texts();
  };
  const Panel lags =
      lines_of(run_into("g.json", salt({"--ref", "name OW", "--lags", "0,2"})), "g").panels.at(0);
  CHECK(lags.title == "name OW – name OW");
  CHECK(legend(lags) == Texts{"lag 0 ps", "lag 2 ps"});
  const Result glass = run_into("g.json", {source_path("data/glass/glass.lammpstrj"), "--partials",
                                           "element", "--cutoff", "2", "--angles"});
  const std::vector<Panel> panels =
      gofr::panels_of(glass, {"g", "angles", "angles_reverse"}).panels;
  CHECK(legend(panels.at(1)) == Texts{"Si–O–Si"});
  CHECK(legend(panels.at(2)) == Texts{"O–Si–O"});
}

TEST_CASE("a figure has no empty panel, and no row of zeros for a lag without origins",
          "[output]") {
  const ScratchFolder folder;
  const Arguments unlike{"--ref", "name NA", "--sel", "name OW", "-o", "g.svg"};
  for (const char* lags : {"0,1", "0:11:1"}) {
    REQUIRE(run_gofr(salt(unlike + Arguments{"--lags", lags})).code == 0);
    CHECK(std::ranges::count(panels_of(read_file("g.svg")), "self_p") == 0);
  }
  const Result early =
      run_into("g.json", salt({"--ref", "name OW", "--lags", "0:14:1", "--windows", "2"}));
  const std::vector<Row> rows = lines_of(early, "g").panels.at(0).rows;
  CHECK(rows.at(11).values.back() > 0.5);
  CHECK(std::isnan(rows.at(12).values.back()));
}

TEST_CASE("a heat map says so if values pass its colours", "[output]") {
  Panel panel{.y = {0, 2}};
  panel.rows = {{"first", {0, NAN, 2}}};
  CHECK_FALSE(passes_its_colours(panel));
  panel.rows.push_back({"second", {0, 1, 3}});
  CHECK(passes_its_colours(panel));
}

TEST_CASE("the summary of many lags has the last one of each pair", "[output]") {
  const Outcome outcome =
      run_gofr(salt({"--ref", "name NA CL", "--partials", "name", "--lags", "0:20:1"}));
  CHECK_THAT(outcome.err, says("NA–NA, lag 20 ps") && says("CL–CL, lag 20 ps") &&
                              says("and 42 more") && says("ps; CL–NA, lag"));
}

}  // namespace gofr::test
