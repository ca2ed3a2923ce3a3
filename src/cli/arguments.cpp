// Parses the arguments into a command. This is the one file that includes CLI11.

#include <CLI/CLI.hpp>
#include <map>
#include <sstream>

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/output/build_info.hpp"

namespace gofr::cli {
namespace {

using Arguments = std::vector<std::string>;

constexpr const char* footer = R"(Other commands (each takes --help):
  gofr info FILE                   atoms, frames, cell and the largest r_max
  gofr backends                    this build's backends, and the devices that each finds
  gofr generate DECK -o FILE.dcd   write a benchmark deck
  gofr merge A.json B.json ...     add up results of the same analysis

Selections:
  name, type, element, resname   take names, with wildcards: name OW HW*
  resid, index, mass, x, y, z    take numbers, ranges and comparisons: resid 1:10, z < 20
  all, water, protein, group NAME, joined with not, and, or and parentheses

Examples:
  gofr md.dcd                                  g(r) up to half the box, as a table
  gofr md.dcd --rmax 12 -o g.csv -o g.json     a shorter range, into two files
  gofr a.dcd b.dcd --start 100 --step 10       two files as one, every tenth frame
  gofr nobox.dcd --cell 30 30 30               a file that has no cell
  gofr md.dcd --backend cuda --verify          on the GPU, recounted by the reference
  gofr md.xtc -s md.gro --ref 'resname NA' --sel 'name OW' -o g.svg
  gofr md.xtc -s md.gro --partials element --exclude residue
  gofr md.xtc -o g.json --resume g.json        start, or go on after an interruption

Exit codes: 0 done, 1 bad input or a failure, 2 bad usage, 3 --verify found a difference,
4 interrupted, and the finished frames saved.)";

/// The short forms. Other options are their names, with dashes.
const std::map<std::string, std::string> short_flags{
    {"topology", "-s"}, {"index", "-n"}, {"output", "-o"}};

std::string long_flag(std::string name) {
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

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

void add_group(CLI::App& app, const std::string& title, const Options& options) {
  app.option_defaults()->group(title);
  for (const Option& option : options) add(app, option);
}

Arguments split(const std::string& text, char separator) {
  Arguments items;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, separator);) items.push_back(item);
  return items;
}

/// Joins the numbers after --cell into one argument, so that a file's name may follow them.
Arguments join_cell_numbers(const Arguments& arguments) {
  Arguments joined;
  bool in_cell = false;
  for (const std::string& argument : arguments) {
    if (in_cell && to_number<double>(argument)) {
      joined.back() += (joined.back() == "--cell" ? "=" : ",") + argument;
      continue;
    }
    in_cell = argument == "--cell" || argument.starts_with("--cell=");
    joined.push_back(argument);
  }
  return joined;
}

Cell parse_cell(const std::string& text) {
  std::vector<double> v;
  for (const std::string& item : split(text, ','))
    v.push_back(to_number<double>(item).value_or(-1));
  if (v.size() == 3) v.resize(6, 90);
  if (v.size() != 6 || !std::ranges::all_of(v, [](double x) { return x >= 0; }) ||
      std::max({v[3], v[4], v[5]}) > 180) {
    throw UsageError("--cell takes three positive lengths, and may take three angles in degrees");
  }
  return Cell::from_lengths_and_angles({v[0], v[1], v[2]}, {v[3], v[4], v[5]});
}

void add_files(CLI::App& app, Job& job) {
  app.add_option("TRAJECTORY", job.files, "Trajectory files; several are read as one")
      ->required()
      ->type_name("");
}

void add_output_option(CLI::App& app, std::vector<std::filesystem::path>& outputs) {
  app.add_option(
         "-o,--output", outputs,
         "A .dat, .csv, .xvg, .json or .svg file; repeats [the .dat table on standard output]")
      ->allow_extra_args(false)
      ->type_name("FILE");
}

void declare(CLI::App& app, RdfCommand& command) {
  app.description("gofr computes the radial distribution function g(r) of a trajectory.");
  app.footer(footer);
  app.set_version_flag("--version", fmt::format("gofr {}", build_info().version));
  Job& job = command.job;
  add_files(app, job);
  add_output_option(app, command.outputs);
  add_group(app, "Input", job.options());
  app.add_option_function<std::string>(
         "--cell", [&](const std::string& text) { job.cell = parse_cell(text); },
         "One cell for every frame [the file's]")
      ->type_name("A B C [α β γ]");
  add_group(app, "Analysis", job.spec.options());
  app.get_option("--bootcamp")->excludes("--norm");
  add_group(app, "Execution", job.execution.options());
  add_group(app, "Long runs",
            {plain_option<std::string>(
                "resume", command.resume, "FILE.json",
                "Continue an interrupted run; if -o names the file too, it need not exist yet")});
  add(app, number_option<double>("save_every", command.save_every,
                                 "The time between checkpoints to the .json output [10]", 0))
      ->type_name("SECONDS");
}

void declare(CLI::App& app, MergeCommand& command) {
  app.description("Adds up results of the same analysis: slices of a trajectory, or replicas.");
  app.footer("Example:\n  gofr merge part-*.json -o g.json -o g.svg");
  app.add_option("RESULT", command.files, "Files that -o FILE.json wrote")
      ->required()
      ->type_name("");
  add_output_option(app, command.outputs);
  add(app, number_option<std::size_t>(
               "blocks", command.blocks,
               "Join neighbouring error-bar blocks into this many [keep them all]", 1));
}

void declare(CLI::App& app, InfoCommand& command) {
  app.description("Shows a trajectory's atoms, frames, cell and largest r_max.");
  add_files(app, command.job);
  for (const char* name : {"format", "topology"})
    add(app, find_option(command.job.options(), name));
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
  try {
    app.parse(Arguments(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return PrintCommand{app.help()};
  } catch (const CLI::CallForVersion& version) {
    return PrintCommand{std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see '{} --help'", error.what(), name));
  }
  return command;
}

}  // namespace

std::string spell_flag(const std::string& name, const std::string& value) {
  const auto found = short_flags.find(name);
  if (found == short_flags.end()) return long_flag(name) + (value.empty() ? "" : " " + value);
  return found->second + (value.empty() ? "/" + long_flag(name) : " " + value);
}

Command parse(const Arguments& arguments) {
  if (!arguments.empty()) {
    const std::string& word = arguments.front();
    const Arguments rest(arguments.begin() + 1, arguments.end());
    if (word == "merge") return parse_as<MergeCommand>("gofr merge", rest);
    if (word == "info") return parse_as<InfoCommand>("gofr info", rest);
    if (word == "backends") return parse_as<BackendsCommand>("gofr backends", rest);
    if (word == "generate") return parse_as<GenerateCommand>("gofr generate", rest);
  }
  return parse_as<RdfCommand>("gofr", join_cell_numbers(arguments));
}

}  // namespace gofr::cli
