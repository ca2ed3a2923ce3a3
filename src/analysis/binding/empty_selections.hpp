// Finds the selections, and the values in them, that match no atom.
#pragma once

#include <mutex>

#include "gofr/analysis/binding/grouping.hpp"
#include "gofr/input/selection/unmatched.hpp"

namespace gofr {

/// Returns one expression whose operands are the selections that the user typed.
Expression typed_selections(const Spec& spec);

/// The values in a spec's selections, such as a misspelt name, that no frame has had so far.
class UnmatchedValues {
 public:
  void start(const Spec& spec) { values_ = text_values(typed_selections(spec)); }

  /// Drops those that a frame has. Many threads may call it at once.
  void see(const Topology& topology);

  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::vector<Expression> values_;
  std::mutex mutex_;
};

/// Throws Error, saying that a selection matches no atom, and what the topology has instead.
[[noreturn]] void fail_empty(const Spec& spec, const std::string& selection,
                             const Topology& topology);

/// Throws Error for a selection that matched nothing in a whole run, and warns of an RDF without
/// pairs. `largest_sizes` has the most sites that each group could have, if that is known.
void check_selected(const Result& result, const Grouping& grouping,
                    std::span<const std::size_t> largest_sizes, const Topology& topology,
                    const Warn& warn);

}  // namespace gofr
