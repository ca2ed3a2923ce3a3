// Compares results that were made in different ways.
#pragma once

#include <utility>

#include "gofr/analysis/measures/reports.hpp"
#include "gofr/analysis/report/radial.hpp"
#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/output/reader.hpp"
#include "support/chemistry.hpp"

namespace gofr::test {

/// Runs the command line, which must succeed, into the result file `name`, and reads that.
inline Result run_into(const std::string& name, const Arguments& arguments) {
  const Outcome outcome = run_gofr(arguments + Arguments{"-o", name});
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return read_result(name);
}

/// A gas whose cell changes from frame to frame.
inline void write_gas(const std::string& path, int frames, int atoms = 40, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<Frame> all(frames);
  for (Frame& frame : all) {
    frame.cell = cube(random.between(10, 12));
    frame.groups = {random.gas(frame.cell, atoms)};
  }
  write_dcd(path, all);
}

/// Six frames of argon, with no cell. In the last, one atom has become krypton.
inline void write_late_species(const std::string& path) {
  Random random(1);
  std::string text;
  for (int frame = 0; frame < 6; ++frame) {
    text += "6\n\n";
    const char* name = frame == 5 ? "Kr" : "Ar";
    for (const Vec3f& atom : random.gas(cube(10), 6)) {
      text += fmt::format("{} {} {} {}\n", std::exchange(name, "Ar"), atom.x, atom.y, atom.z);
    }
  }
  write_file(path, text);
}

inline bool agree(const Curve& a, const Curve& b, double tolerance) {
  return std::ranges::equal(a, b, [&](double x, double y) {
    return std::abs(x - y) <= tolerance * std::max(1.0, y) || (std::isnan(x) && std::isnan(y));
  });
}

/// Returns whether `now` has all that `then` has. It may also have `excluded_pairs`.
inline bool loses_nothing(const Json& now, const Json& then) {
  return std::ranges::all_of(Json::diff(then, now), [](const Json& change) {
    const std::string path = change["path"];
    return change["op"] == "add" &&
           (path.ends_with("/excluded_pairs") || path.ends_with("/own_frames"));
  });
}

inline Estimate estimate_of(const Report& report, const std::string& name) {
  return {report[name], report[name + "_error"]};
}

inline std::optional<Shell> shell_of(const Result& result) {
  const Report report = report_of(result);
  if (report.find("first_shell") != nullptr) return std::nullopt;
  const auto of = [&](const std::string& name) { return report["first_shell." + name].at(0); };
  return Shell{of("peak_r"),    of("peak_g"),       of("minimum_r"),
               of("minimum_g"), of("coordination"), of("coordination_error")};
}

/// The same counts and the same g.
inline void check_same_sums(const Result& got, const Result& plain) {
  REQUIRE(got.rdfs == plain.rdfs);
  CHECK(got.frames() == plain.frames());
  CHECK(got.complete == plain.complete);
  for (std::size_t i = 0; i < plain.rdfs.size(); ++i) {
    const Report a = report_of(got, i);
    const Report b = report_of(plain, i);
    CHECK(got.total(i).counts == plain.total(i).counts);
    CHECK(got.total(i).excluded == plain.total(i).excluded);
    CHECK(got.total(i).shared_atoms == plain.total(i).shared_atoms);
    CHECK(got.total(i).frames == plain.total(i).frames);
    CHECK((got.total(i).tallies == plain.total(i).tallies));
    CHECK(a["n"] == b["n"]);
    CHECK(a["n_reverse"] == b["n_reverse"]);
    CHECK(agree(a["g"], b["g"], 1e-12));
    CHECK(agree(a["s"], b["s"], 1e-10));
  }
}

/// Also the same error bars, though the blocks may be finer.
inline void check_same_errors(const Result& got, const Result& plain) {
  check_same_sums(got, plain);
  for (std::size_t i = 0; i < plain.rdfs.size(); ++i)
    CHECK(agree(report_of(got, i)["g_error"], report_of(plain, i)["g_error"], 1e-12));
}

/// Also the same blocks.
inline void check_same_result(const Result& got, const Result& plain) {
  check_same_sums(got, plain);
  REQUIRE(got.blocks.size() == plain.blocks.size());
  for (std::size_t b = 0; b < plain.blocks.size(); ++b) {
    CHECK(got.blocks[b].frames() == plain.blocks[b].frames());
    CHECK(got.blocks[b].sums.back().counts == plain.blocks[b].sums.back().counts);
  }
  CHECK(agree(report_of(got, 0)["g_error"], report_of(plain, 0)["g_error"], 1e-12));
}

}  // namespace gofr::test
