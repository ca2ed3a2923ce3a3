// Finds the selections, and the values in them, that match no atom.
#pragma once

#include "gofr/analysis/binding/grouping.hpp"

namespace gofr {

/// Returns one expression whose operands are the selections that the user typed.
Expression typed_selections(const Spec& spec);

/// Returns a warning for each of these values of selections, such as a misspelt name.
Texts describe_unmatched(std::span<const Expression> values);

/// Throws Error, saying that a selection matches no atom, and what the topology has instead.
[[noreturn]] void fail_empty(const Spec& spec, const std::string& selection,
                             const Topology& topology);

/// Throws Error for a selection that matched nothing in a whole run, and warns of an RDF without
/// pairs. `largest_sizes` has the most sites that each group could have, if that is known.
void check_selected(const Result& result, const Grouping& grouping,
                    std::span<const std::size_t> largest_sizes, const Topology& topology,
                    const Warn& warn);

}  // namespace gofr
