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
  std::string incomplete;
  for (const std::filesystem::path& path : command.files) {
    results.push_back({path.string(), read_result(path)});
    if (results.back().result.complete) continue;
    incomplete += (incomplete.empty() ? "" : ", ") + path.string();
  }
  Result sum = merge(std::move(results), command.blocks);
  change_derived_options(sum, command.changes, check_spec, {});
  std::ranges::for_each(sum.remarks.warnings, warner(console));
  check_contents(outputs, sum.spec, warner(console));
  if (!sum.complete)
    warn(console, "the sum is incomplete, as frames are missing from " + incomplete);

  save(sum, outputs);
  if (outputs.empty()) print_table(sum, console.out);
  summarise(sum, command, console);
}

}  // namespace gofr::cli
