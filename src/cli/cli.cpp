#include "cli.hpp"

#include <new>

#include "commands.hpp"
#include "gofr/core/error.hpp"

namespace gofr::cli {
namespace {

/// Only the main command is shared among ranks.
template <class Other>
ExitCode execute(const Other& command, const Console& console, Communicator& ranks) {
  ranks.on_leader([&] { execute(command, console); });
  return done;
}

}  // namespace

ExitCode run(const std::vector<std::string>& arguments, const Console& console,
             Communicator& ranks) {
  const auto fail = [&](ExitCode code, const Message& message) {
    const bool known_to_all = ranks.failed_together();
    if (ranks.leads() || !known_to_all) tell(console, message);
    if (!known_to_all) ranks.abort(code);
    return code;
  };
  try {
    Command command;
    ranks.together([&] { command = parse(arguments); });
    if (!ranks.agree(std::to_string(command.index()))) {
      ranks.together([] { throw UsageError("the ranks were given different commands"); });
    }
    const ExitCode code =
        std::visit([&](const auto& some) { return execute(some, console, ranks); }, command);
    ranks.together([&] {
      if (!console.out.flush()) throw Error("standard output cannot be written");
    });
    return code;
  } catch (const UsageError& error) {
    return fail(bad_usage, error.message());
  } catch (const VerificationError& error) {
    return fail(counts_differ, error.message());
  } catch (const Error& error) {
    return fail(failure, error.message());
  } catch (const std::bad_alloc&) {
    return fail(failure, "out of memory; try fewer bins or fewer threads");
  } catch (const std::exception& error) {
    return fail(failure, error.what());
  }
}

}  // namespace gofr::cli
