// Parses the arguments into a command. This is the one file that includes CLI11.

#include <CLI/CLI.hpp>
#include <map>
#include <set>

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/job/option_table.hpp"

namespace gofr::cli {
namespace {

using Arguments = std::vector<std::string>;

constexpr const char* footer = R"(Other commands (each takes --help):
  gofr info FILE                   atoms, frames, times, cell and the largest r_max
  gofr backends                    this build's backends, and the devices that each finds
  gofr generate DECK -o FILE.dcd   write a benchmark deck
  gofr merge A.json B.json ...     add up results of the same analysis

Selections:
  name, type, element, resname   take names, with wildcards: name OW HW*
  chain, segid                   likewise
  resid, index, mass, x, y, z    take numbers, ranges and comparisons: resid 1:10, z < 20
  within 3.5 of SEL, around 3.5 SEL, same residue|molecule as SEL
  all, water, protein, backbone, nucleic, group NAME
  These are joined with not, and, or and parentheses

Examples:
  gofr md.dcd                                  g(r) up to half the box, as a table
  gofr md.dcd --rmax 12 -o g.csv -o g.json     a shorter range, into two files
  gofr a.dcd b.dcd --start 100 --step 10       two files as one, every tenth frame
  gofr md.xtc --begin 2ns --end 5ns            frames by their times
  gofr nobox.dcd --cell 30 30 30               a file that has no cell
  gofr md.dcd --backend cuda --verify          on the GPU, recounted by the reference
  gofr md.xtc -s md.gro --ref 'resname NA' --sel 'name OW' -o g.svg
  gofr md.xtc -s md.gro --partials element --exclude residue
  gofr glass.xyz --weights xray --qmax 20 --bin-width 0.02 -o glass.sq -o glass.svg
  gofr md.xtc -o g.json --resume g.json        start, or go on after an interruption

Exit codes: 0 done, 1 bad input or a failure, 2 bad usage, 3 --verify found a difference,
4 interrupted, and the finished frames saved.)";

/// The short forms. Other options are their names, with dashes.
const std::map<std::string, std::string> short_flags{
    {"topology", "-s"}, {"index", "-n"}, {"output", "-o"}};

/// The help lists these options last, since they are for those who study the program itself.
const std::set<std::string> for_teaching{"bootcamp", "kernel", "verify", "verify_frames"};

CLI::Option* add(CLI::App& app, const Option& option) {
  const auto found = short_flags.find(option.name);
  const std::string flags =
      (found == short_flags.end() ? "" : found->second + ",") + long_flag(option.name);
  if (option.form.empty())
    return app.add_flag_callback(flags, [set = option.set] { set(true); }, option.help);
  // Not a vector's option, since CLI11 would split a value that stands in brackets.
  return app.add_option_function<std::string>(flags, option.set, option.help)
      ->trigger_on_parse(option.repeats)
      ->type_name(option.form);
}

void add_group(CLI::App& app, const std::string& title, const Options& options,
               bool teaching = false) {
  app.option_defaults()->group(title);
  for (const Option& option : options) {
    if (for_teaching.contains(option.name) == teaching) add(app, option);
  }
}

/// Joins the numbers after --cell into one argument, so that a file's name may follow them, and a
/// time to the unit after it.
Arguments join_values(const Arguments& arguments) {
  Arguments joined;
  std::string flag;
  for (const std::string& argument : arguments) {
    const bool is_time = flag == "--begin" || flag == "--end" || flag == "--frame-time";
    if ((flag == "--cell" || is_time) && joined.back() == flag && !argument.starts_with("--")) {
      joined.back() += "=" + argument;
    } else if (flag == "--cell" && to_number<double>(argument)) {
      joined.back() += "," + argument;
    } else if (is_time && time_unit(argument)) {
      joined.back() += argument;
    } else {
      flag = argument.substr(0, argument.find('='));
      joined.push_back(argument);
    }
  }
  return joined;
}

/// CLI11 would take gmx's -sel for -s with the value "el".
void refuse_single_dashes(const CLI::App& app, const Arguments& arguments) {
  static const std::map<std::string, std::string> of_gmx{
      {"-b", "--begin"},       {"-e", "--end"},       {"-dt", "--step"},
      {"-bin", "--bin-width"}, {"-selrpos", "--com"}, {"-seltype", "--com"},
      {"-cn", "--output"},     {"-xy", "--plane"},    {"-cut", "--rmin"}};
  for (const std::string& argument : arguments) {
    if (argument == "--") return;
    const std::string flag = argument.substr(0, argument.find('='));
    if (flag == "-f") throw UsageError("there is no option -f; name the trajectory with no flag");
    std::string meant = of_gmx.contains(flag) ? of_gmx.at(flag) : "-" + flag;
    if (meant.size() < 4 || !meant.starts_with("--")) continue;
    if (app.get_option_no_throw(meant) == nullptr) {
      // gmx shortens names, as in -surf and -excl.
      const auto longer = app.get_options(
          [&](const CLI::Option* each) { return each->get_name().starts_with(meant); });
      if (meant.size() < 6 || longer.empty()) continue;
      meant = longer.front()->get_name();
    }
    throw UsageError("there is no option {}; use {}, and see '{} --help'", flag, meant,
                     app.get_name());
  }
}

void add_files(CLI::App& app, Job& job) {
  app.add_option("TRAJECTORY", job.files, "Trajectory files; several are read as one")
      ->required()
      ->type_name("");
}

void add_output_choices(CLI::App& app, OutputChoices& report) {
  app.add_option("-o,--output", report.outputs,
                 "A .dat, .csv, .xvg, .json or .svg file, .sq for S(q), or .gr for G(r); repeats "
                 "[the .dat table on standard output]")
      ->allow_extra_args(false)
      ->type_name("FILE");
  app.add_option("--plot", report.plot, "What an .svg file shows [what the options ask for]")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("g,n,kb");
  app.add_flag("-q,--quiet", report.quiet, "No summary and no progress; warnings stay");
  app.add_flag("--sketch", report.sketch, "Draw g(r) in text, on standard error");
}

void declare(CLI::App& app, RdfCommand& command) {
  app.description("gofr computes the radial distribution function g(r) of a trajectory.");
  app.footer(footer);
  app.set_version_flag("--version", fmt::format("gofr {}", build_info().version));
  Job& job = command.job;
  add_files(app, job);
  add_output_choices(app, command);
  add_group(app, "Analysis", job.spec.options());
  add_group(app, "Input", job.options());
  add_group(app, "Execution", job.execution.options());
  add_group(app, "Long runs",
            {plain_option<std::string>(
                "resume", command.resume, "FILE.json",
                "Continue an interrupted run; if -o names the file too, it need not exist yet")});
  add(app, number_option<double>("save_every", command.save_every,
                                 "The time between checkpoints to the .json output [10]", 0))
      ->type_name("SECONDS");
  add_group(app, "Teaching and checking", all_options(job), true);
  app.get_option("--bootcamp")->excludes("--norm");
}

void declare(CLI::App& app, MergeCommand& command) {
  app.description("Adds up results of the same analysis: slices of a trajectory, or replicas.");
  app.footer(
      "Examples:\n  gofr merge part-*.json -o g.json -o g.svg\n"
      "  gofr merge partials.json --weights neutron --isotopes H=D -o heavy.sq");
  app.add_option("RESULT", command.files, "Files that -o FILE.json wrote")
      ->required()
      ->type_name("");
  add_output_choices(app, command);
  add(app, number_option<std::size_t>(
               "blocks", command.blocks,
               "Join neighbouring error-bar blocks into this many [keep them all]", 1));
  app.option_defaults()->group("Curves to derive from the sums [those that were stored]");
  Spec unused;
  for (Option& each : unused.options()) {
    each.set = [&command, name = each.name](const Value& value) {
      command.changes.emplace_back(name, value);
    };
    if (each.derived) add(app, each);
  }
  app.add_flag_callback(
      "--no-lorch", [&command] { command.changes.emplace_back("lorch", false); },
      "Take Lorch's window off again");
}

void declare(CLI::App& app, InfoCommand& command) {
  app.description("Shows a trajectory's atoms, frames, times, cell and largest r_max.");
  add_files(app, command.job);
  for (const char* name : {"format", "topology", "frame_time", "drop_repeats", "unit", "cell"}) {
    add(app, find_option(command.job.options(), name));
  }
  add(app, find_option(command.job.spec.options(), "types"));
}

void declare(CLI::App& app, BackendsCommand& /*command*/) {
  app.description("Lists this build's backends, and the devices that each finds.");
}

void declare(CLI::App& app, GenerateCommand& command) {
  app.description("Writes a benchmark deck as a DCD trajectory.");
  app.footer("Example:\n  gofr generate short --frames 2000 -o short.dcd");
  app.add_option("DECK", command.deck, "The deck's name, such as bootcamp, short or large")
      ->required()
      ->type_name("");
  app.add_option("-o,--output", command.output, "The file")->required()->type_name("FILE.dcd");
  add(app, number_option<std::int32_t>("frames", command.frames, "Its length [the deck's own]", 1));
}

template <class Wanted>
Command parse_as(const std::string& name, const Arguments& arguments) {
  Wanted command;
  CLI::App app("", name);
  declare(app, command);
  refuse_single_dashes(app, arguments);
  try {
    app.parse(Arguments(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return PrintCommand{app.help()};
  } catch (const CLI::CallForVersion& version) {
    return PrintCommand{std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}; see '{} --help'", error.what(), name);
  }
  return command;
}

}  // namespace

std::string spell_flag(const std::string& name, const std::string& value) {
  const auto found = short_flags.find(name);
  if (found == short_flags.end()) return long_flag(name, value);
  return found->second + (value.empty() ? "/" + long_flag(name) : " " + value);
}

Command parse(const Arguments& arguments) {
  if (!arguments.empty()) {
    const std::string& word = arguments.front();
    const Arguments rest(arguments.begin() + 1, arguments.end());
    if (word == "merge") return parse_as<MergeCommand>("gofr merge", rest);
    if (word == "info") return parse_as<InfoCommand>("gofr info", join_values(rest));
    if (word == "backends") return parse_as<BackendsCommand>("gofr backends", rest);
    if (word == "generate") return parse_as<GenerateCommand>("gofr generate", rest);
  }
  return parse_as<RdfCommand>("gofr", join_values(arguments));
}

}  // namespace gofr::cli
