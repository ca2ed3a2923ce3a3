// gofr merge: adds up result files.

#include <algorithm>

#include "commands.hpp"
#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/results/merge.hpp"
#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/output/reader.hpp"
#include "gofr/output/writers.hpp"
#include "summary.hpp"

namespace gofr::cli {

void execute(const MergeCommand& command, const Console& console) {
  const std::vector<Output> outputs = outputs_for(command.outputs, command.plot);
  check_outputs(outputs, command.files);

  std::vector<NamedResult> results;
  results.reserve(command.files.size());
  Texts incomplete;
  for (const std::filesystem::path& path : command.files) {
    results.push_back({path.string(), read_result(path)});
    if (!results.back().result.complete) incomplete.push_back(path.string());
  }
  Result sum = merge(std::move(results), command.blocks);
  change_derived_options(sum, command.changes, check_spec, {});
  const Warn warn = warner(console);
  std::ranges::for_each(sum.remarks.warnings, warn);
  check_contents(outputs, sum.spec, warn);
  if (!sum.complete)
    warn("the sum is incomplete, as frames are missing from " + join_texts(incomplete, ", "));

  save(sum, outputs);
  if (outputs.empty()) print_table(sum, console.out);
  summarise(sum, command, console);
}

}  // namespace gofr::cli
