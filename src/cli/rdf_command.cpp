// The main command: checks the outputs, runs the job, then writes. Only rank 0 writes.
#include <algorithm>

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/input/bytes/output_file.hpp"
#include "gofr/job/checkpoints.hpp"
#include "interruption.hpp"
#include "progress.hpp"
#include "summary.hpp"

namespace gofr::cli {
namespace {

/// With no JSON output, the file that is resumed is brought up to date.
std::vector<Output> checked_outputs(const RdfCommand& command, const Console& console) {
  const Job& job = command.job;
  std::vector<Output> outputs = outputs_for(command.outputs, command.plot);
  if (job.bootcamp) {
    outputs.push_back({"RDF.dat", write_bootcamp_rdf});
    outputs.push_back({"Pair_entropy.dat", write_bootcamp_entropy});
  }
  if (command.resume && !has_output(outputs, write_json))
    outputs.push_back({*command.resume, write_json});
  if (command.save_every && !has_output(outputs, write_json)) {
    throw UsageError("--save-every needs a file to save to: add -o FILE.json");
  }
  std::vector<std::filesystem::path> inputs = job.files;
  for (const auto& path : {job.topology, job.index, job.cell_file}) {
    if (path) inputs.push_back(*path);
  }
  check_outputs(outputs, inputs);
  check_contents(outputs, job.spec, warner(console));
  return outputs;
}

/// A file that is not there yet is a first run if -o names it too, and else a slip of the hand.
std::optional<std::filesystem::path> file_to_resume(const RdfCommand& command,
                                                    const Console& console) {
  std::error_code error;
  if (!command.resume || exists(*command.resume, error) || error) return command.resume;
  const std::string name = command.resume->string();
  if (std::ranges::none_of(command.outputs, [&](auto& path) { return same_place(path, name); })) {
    throw Error(name + ": there is no such file to resume; to start it anew, add -o " + name);
  }
  console.err << "gofr: there is no " << name << " yet, so this run starts from the beginning\n";
  return std::nullopt;
}

/// `checkpoints` is empty but on rank 0.
Result run_job(const RdfCommand& command, const Console& console, Communicator& ranks,
               std::optional<Checkpoints>& checkpoints) {
  ProgressBar bar(console.err);
  JobCallbacks callbacks;
  callbacks.cancelled = Interruption::requested;
  if (checkpoints) {
    callbacks.warning = warner(console);
    callbacks.checkpoint_due = [&] { return checkpoints->due(); };
    callbacks.checkpoint = [&](const Result& result) { checkpoints->save(result); };
    callbacks.salvage = [&](const Result& result) { checkpoints->salvage(result); };
  }
  if (checkpoints && console.err_is_terminal && !command.quiet) {
    callbacks.progress = [&](double finished, std::size_t total) { bar.update(finished, total); };
  }
  return compute(command.job, callbacks, ranks);
}

Result run_and_save(RdfCommand command, const Console& console, Communicator& ranks) {
  const Interruption interruption;
  Job& job = command.job;
  std::vector<Output> outputs;
  std::optional<Checkpoints> checkpoints;
  ranks.on_leader([&] {
    outputs = checked_outputs(command, console);
    job.resume = file_to_resume(command, console);
    checkpoints.emplace(outputs, command.resume, command.save_every,
                        [&](const Message& message) { tell(console, message); });
  });
  try {
    Result result = run_job(command, console, ranks, checkpoints);
    ranks.on_leader([&] {
      if (!result.complete) return checkpoints->end_interrupted(result);
      try {
        save(result, outputs);
        if (command.outputs.empty() && !job.bootcamp) print_table(result, console.out);
      } catch (const Stopped&) {
        checkpoints->end_interrupted(result);
        result.complete = false;
        return;
      } catch (const std::exception&) {
        checkpoints->rescue(result);
        throw;
      }
      checkpoints->end_complete();
    });
    return result;
  } catch (...) {
    if (checkpoints) checkpoints->end_failed();
    throw;
  }
}

}  // namespace

ExitCode execute(const RdfCommand& command, const Console& console, Communicator& ranks) {
  const Result result = run_and_save(command, console, ranks);
  if (!result.complete) return interrupted;
  ranks.on_leader([&] { summarise(result, command, console); });
  return done;
}

}  // namespace gofr::cli
