// What a report and its warnings say about the room that the atoms of a pair histogram had.
#pragma once

#include "gofr/analysis/report/subject.hpp"

namespace gofr {

/// Adds the name of the ideal gas's room, p(r) for a cluster, and the remedy for a film.
void add_room(const Subject& subject, Report& report);

/// Warns where g is divided by the whole cell though the atoms are known not to fill it, and of
/// leaflets that only some frames have.
void warn_of_room(const Result& result, const Warn& warn);

}  // namespace gofr
