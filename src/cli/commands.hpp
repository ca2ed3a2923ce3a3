// What each command does once its arguments are parsed. They throw gofr's errors.
#pragma once

#include <variant>

#include "cli.hpp"
#include "gofr/analysis/compute.hpp"

namespace gofr::cli {

struct RdfCommand {
  Job job;
  std::vector<std::filesystem::path> outputs;
  /// Use every device that the backend finds.
  bool all_devices = false;
  /// Unlike the job's, it need not exist yet.
  std::optional<std::filesystem::path> resume;
  /// Seconds between checkpoints.
  std::optional<double> save_every;
};

struct MergeCommand {
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> outputs;
  std::optional<std::size_t> blocks;
};

struct InfoCommand {
  std::vector<std::filesystem::path> files;
  std::string format;
  std::optional<std::filesystem::path> topology;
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

/// What `--devices all` stands for. An empty `backend` is the build's own.
std::vector<int> every_device(const std::string& backend);

ExitCode execute(const RdfCommand& command, const Console& console, Team& team);
void execute(const MergeCommand& command, const Console& console);
void execute(const InfoCommand& command, const Console& console);
void execute(const BackendsCommand& command, const Console& console);
void execute(const GenerateCommand& command, const Console& console);

inline void execute(const PrintCommand& command, const Console& console) {
  console.out << command.text;
}

inline void warn(const Console& console, const std::string& warning) {
  console.err << "gofr: warning: " << warning << '\n';
}

}  // namespace gofr::cli
