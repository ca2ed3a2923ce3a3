// Parses the arguments into a command. This is the one file that includes CLI11.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <sstream>

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/harness/build_info.hpp"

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

/// The whole of `text` as a decimal number. Unlike CLI11's conversion, "010" is ten, and a value
/// that does not fit is refused.
template <class T>
std::optional<T> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Adds an option whose number, of type T and at least `least`, is assigned to `target`.
template <class T, class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target,
                        const std::string& help, T least = std::numeric_limits<T>::lowest()) {
  const auto assign = [&target, name, least](const std::string& text) {
    const std::optional<T> value = to_number<T>(text);
    if (!value) {
      throw UsageError(fmt::format("{} takes a {}number of a usable size, not '{}'", name,
                                   std::is_integral_v<T> ? "whole " : "", text));
    }
    if (*value < least) throw UsageError(fmt::format("{} must be at least {}", name, least));
    target = T{*value};
  };
  return app.add_option_function<std::string>(name, assign, help)
      ->type_name(std::is_integral_v<T> ? "N" : "Å");
}

/// Adds an option that assigns one of `choices` to `target`, by its name.
template <class T, class Target>
void add_choice(CLI::App& app, const std::string& name, Target& target,
                const std::vector<std::type_identity_t<T>>& choices, std::string_view (*name_of)(T),
                const std::string& help) {
  std::string names;
  for (const T choice : choices)
    names += fmt::format("{}{}", names.empty() ? "" : "|", name_of(choice));
  const auto assign = [=, &target](const std::string& text) {
    const auto found = std::ranges::find(choices, text, name_of);
    if (found == choices.end()) {
      throw UsageError(fmt::format("{} takes {}, not '{}'", name, names, text));
    }
    target = *found;
  };
  app.add_option_function<std::string>(name, assign, help)->type_name(names);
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

void parse_devices(const std::string& text, RdfCommand& command) {
  std::vector<int>& devices = command.job.execution.devices;
  command.all_devices = text == "all";
  if (text == "host") devices = {host_device};
  if (text == "all" || text == "host") return;
  for (const std::string& item : split(text, ','))
    devices.push_back(to_number<int>(item).value_or(-1));
  if (devices.empty() || std::ranges::min(devices) < 0) {
    throw UsageError(
        fmt::format("--devices takes numbers such as 0,1, or all, or host, not '{}'", text));
  }
}

template <class Input>
void add_input_options(CLI::App& app, Input& input) {
  app.add_option("TRAJECTORY", input.files, "Trajectory files; several are read as one")
      ->required()
      ->type_name("");
  app.add_option("--format", input.format, "The trajectory's format [from its content]")
      ->type_name("NAME");
  app.add_option_function<std::string>(
         "-s,--topology", [&](const std::string& path) { input.topology = path; },
         "Names, residues, masses and bonds [the trajectory's own]")
      ->type_name("FILE");
}

void add_output_option(CLI::App& app, std::vector<std::filesystem::path>& outputs) {
  app.add_option(
         "-o,--output", outputs,
         "A .dat, .csv, .xvg, .json or .svg file; repeats [the .dat table on standard output]")
      ->allow_extra_args(false)
      ->type_name("FILE");
}

void add_selection_options(CLI::App& app, Job& job) {
  Analysis& analysis = job.analysis;
  app.option_defaults()->group("Selections");
  app.add_option("--ref", analysis.ref, "The centres, as in 'resname NA' [all]")->type_name("SEL");
  // Not a vector's option: CLI11 would split a value that stands in brackets.
  app.add_option_function<std::string>(
         "--sel", [&](const std::string& text) { analysis.sels.push_back(text); },
         "The neighbours; repeats, for one RDF each [the same as --ref]")
      ->trigger_on_parse()
      ->type_name("SEL");
  app.add_option_function<std::string>(
         "-n,--index", [&](const std::string& path) { job.index = path; },
         "GROMACS groups, for 'group NAME'")
      ->type_name("FILE.ndx");
  add_choice(app, "--partials", analysis.partials,
             {Property::name, Property::type, Property::element, Property::resname}, keyword,
             "One RDF for each pair of species within --ref");
  app.add_option_function<std::string>(
         "--exclude",
         [&](const std::string& text) { analysis.exclude = Exclusion::from_name(text); },
         "Leave out the pairs within each, or up to N bonds apart")
      ->type_name("residue|molecule|bonds:N");
  add_choice(app, "--com", analysis.com, {Unit::residue, Unit::molecule}, unit_name,
             "Count the centre of mass of the selected atoms of each");
}

void add_analysis_options(CLI::App& app, Job& job) {
  app.option_defaults()->group("Analysis");
  add_number<double>(app, "--rmax", job.rmax, "The range [the largest that every frame allows]");
  add_number<double>(app, "--bin-width", job.bin_width, "The width of a bin [0.05]");
  add_number<std::int64_t>(app, "--bins", job.bins, "The number of bins")->excludes("--bin-width");
  add_number<std::int64_t>(app, "--start", job.frames.start,
                           "The first frame, from 0; negative counts from the end");
  add_number<std::int64_t>(app, "--stop", job.frames.stop, "Stop before this frame");
  add_number<std::int64_t>(app, "--step", job.frames.step, "Take every Nth frame");
  app.add_option_function<std::string>(
         "--cell", [&](const std::string& text) { job.cell = parse_cell(text); },
         "One cell for every frame [the file's]")
      ->type_name("A B C [α β γ]");
  add_choice(app, "--norm", job.analysis.normalisation,
             {Normalisation::pairs, Normalisation::product}, normalisation_name,
             "Divide by the pairs that exist, or by N_ref N_sel, as gmx rdf does [pairs]");
  app.add_flag("--all-images", job.analysis.all_images,
               "Allow any range, counting every periodic image on the host");
  add_number<std::size_t>(app, "--blocks", job.blocks, "Blocks of frames for error bars [5]", 1);
  app.add_flag("--structure-factor", job.analysis.structure_factor, "Also give S(q)");
  app.add_flag_callback(
         "--bootcamp", [&] { job.analysis.normalisation = Normalisation::bootcamp; },
         "Write RDF.dat and Pair_entropy.dat here, by the N-Ways bootcamp's conventions")
      ->excludes("--norm");
}

void add_execution_options(CLI::App& app, RdfCommand& command) {
  Execution& execution = command.job.execution;
  app.option_defaults()->group("Execution");
  app.add_option("--backend", execution.backend,
                 "See 'gofr backends' [a GPU if the job is worth it, else simd]")
      ->type_name("NAME");
  add_choice(app, "--kernel", execution.kernel, {Kernel::naive, Kernel::tuned}, kernel_name,
             "The textbook kernel or the fast one [tuned]");
  add_number<int>(app, "--threads", execution.threads, "At most this many threads [all cores]", 1);
  app.add_option_function<std::string>(
         "--devices", [&](const std::string& text) { parse_devices(text, command); },
         "GPUs by number, or the CPU [0]")
      ->type_name("0,1|all|host");
  app.add_flag_callback(
      "--verify",
      [&] {
        if (execution.verify_frames == 0) execution.verify_frames = all_frames;
      },
      "Recount with the serial backend, and require equal counts");
  add_number<std::size_t>(app, "--verify-frames", execution.verify_frames,
                          "Verify the first N frames only", 1);
}

void declare(CLI::App& app, RdfCommand& command) {
  app.description("gofr computes the radial distribution function g(r) of a trajectory.");
  app.footer(footer);
  app.set_version_flag("--version", fmt::format("gofr {}", build_info().version));
  add_input_options(app, command.job);
  add_output_option(app, command.outputs);
  add_selection_options(app, command.job);
  add_analysis_options(app, command.job);
  add_execution_options(app, command);
  app.option_defaults()->group("Long runs");
  app.add_option_function<std::string>(
         "--resume", [&](const std::string& path) { command.resume = path; },
         "Continue an interrupted run; if -o names the file too, it need not exist yet")
      ->type_name("FILE.json");
  add_number<double>(app, "--save-every", command.save_every,
                     "The time between checkpoints to the .json output [10]", 0)
      ->type_name("SECONDS");
}

void declare(CLI::App& app, MergeCommand& command) {
  app.description("Adds up results of the same analysis: slices of a trajectory, or replicas.");
  app.footer("Example:\n  gofr merge part-*.json -o g.json -o g.svg");
  app.add_option("RESULT", command.files, "Files that -o FILE.json wrote")
      ->required()
      ->type_name("");
  add_output_option(app, command.outputs);
  add_number<std::size_t>(app, "--blocks", command.blocks,
                          "Join neighbouring error-bar blocks into this many [keep them all]", 1);
}

void declare(CLI::App& app, InfoCommand& command) {
  app.description("Shows a trajectory's atoms, frames, cell and largest r_max.");
  add_input_options(app, command);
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
  add_number<std::int32_t>(app, "--frames", command.frames, "Its length [the deck's own]", 1);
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
