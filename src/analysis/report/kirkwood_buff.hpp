// The Kirkwood–Buff integral of a g that tends to 1: as it runs, and for an infinite system.
#pragma once

#include "gofr/analysis/report/closed_cell.hpp"
#include "gofr/analysis/report/subject.hpp"

namespace gofr {

/// Returns the integral of g − 1 over the sphere within each shell's upper edge.
Curve kirkwood_buff(Curve g, const Geometry& geometry);

/// Returns the integral of an infinite system. If the running one has not levelled off, the
/// estimate is empty, and `report.missing` gets the reason.
Estimate kirkwood_buff_limit(const Subject& subject, const ClosedCell& cell, Report& report);

}  // namespace gofr
