// What each command does once its arguments are parsed. They throw gofr's errors.
#pragma once

#include <variant>

#include "cli.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/job/job.hpp"

namespace gofr::cli {

/// What a command does with its result.
struct OutputChoices {
  std::vector<std::filesystem::path> outputs;
  Texts plot;
  bool quiet = false;
  bool sketch = false;
};

struct RdfCommand : OutputChoices {
  Job job;
  /// Unlike the job's, it need not exist yet.
  std::optional<std::filesystem::path> resume;
  /// Seconds between checkpoints.
  std::optional<double> save_every;
};

struct MergeCommand : OutputChoices {
  std::vector<std::filesystem::path> files;
  std::optional<std::size_t> blocks;
  /// New values for options that decide only what is derived.
  std::vector<std::pair<std::string, Value>> changes;
};

struct InfoCommand {
  /// Its files, and the options that say how to read them.
  Job job;
};

struct BackendsCommand {};

struct GenerateCommand {
  std::string deck;
  std::filesystem::path output;
  std::optional<std::int32_t> frames;
};

/// The help or the version.
struct PrintCommand {
  std::string text;
};

using Command = std::variant<RdfCommand, MergeCommand, InfoCommand, BackendsCommand,
                             GenerateCommand, PrintCommand>;

/// Throws UsageError.
Command parse(const std::vector<std::string>& arguments);

/// How the command line names an option in a message.
std::string spell_flag(const std::string& name, const std::string& value);

ExitCode execute(const RdfCommand& command, const Console& console, Communicator& ranks);
void execute(const MergeCommand& command, const Console& console);
void execute(const InfoCommand& command, const Console& console);
void execute(const GenerateCommand& command, const Console& console);

inline void execute(const BackendsCommand& /*command*/, const Console& console) {
  console.out << describe_backends().spelled(spell_flag);
}

inline void execute(const PrintCommand& command, const Console& console) {
  console.out << command.text;
}

inline void tell(const Console& console, const Message& message) {
  console.err << "gofr: " << message.spelled(spell_flag) << '\n';
}

inline Warn warner(const Console& console) {
  return [&console](const Message& warning) {
    const std::optional<Message> text = text_of_note(warning);
    tell(console, text ? "note: " + *text : "warning: " + warning);
  };
}

}  // namespace gofr::cli
