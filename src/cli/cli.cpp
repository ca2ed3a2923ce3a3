#include "cli.hpp"

#include <new>

#include "commands.hpp"
#include "gofr/core/error.hpp"

namespace gofr::cli {
namespace {

/// Only the main command is shared among ranks.
template <class Other>
ExitCode execute(const Other& command, const Console& console, Team& team) {
  team.together([&] {
    if (team.leads()) execute(command, console);
  });
  return done;
}

}  // namespace

ExitCode run(const std::vector<std::string>& arguments, const Console& console) {
  Team alone;
  return run(arguments, console, alone);
}

ExitCode run(const std::vector<std::string>& arguments, const Console& console, Team& team) {
  const auto fail = [&](ExitCode code, const char* message) {
    const bool known_to_all = team.failed_together();
    if (team.leads() || !known_to_all) console.err << "gofr: " << message << '\n';
    if (!known_to_all) team.abort(code);
    return code;
  };
  try {
    Command command;
    team.together([&] { command = parse(arguments); });
    if (!team.agree(std::to_string(command.index()))) {
      team.together([] { throw UsageError("the ranks were given different commands"); });
    }
    const ExitCode code =
        std::visit([&](const auto& some) { return execute(some, console, team); }, command);
    team.together([&] {
      if (!console.out.flush()) throw Error("standard output cannot be written");
    });
    return code;
  } catch (const UsageError& error) {
    return fail(bad_usage, error.what());
  } catch (const VerificationError& error) {
    return fail(counts_differ, error.what());
  } catch (const std::bad_alloc&) {
    return fail(failure, "out of memory; try fewer bins or fewer threads");
  } catch (const std::exception& error) {
    return fail(failure, error.what());
  }
}

}  // namespace gofr::cli
