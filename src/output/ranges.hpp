// Chooses the range that a panel shows. All that is real must fit into it, but noise need not.
#pragma once

#include "gofr/output/figure.hpp"

namespace gofr {

/// Sets `y` to hold the guides, all of the quietest line, and whatever stands out from its noise in
/// the others. Returns false if some noise is left outside.
bool fit_lines(Panel& panel);

/// Returns a range that holds the guides, and all but the most extreme values.
Range range_of_rows(const Panel& panel);

/// Tells whether a heat map has values above that range.
bool passes_its_colours(const Panel& panel);

/// Moves the lines that would flatten the quietest into a second panel, if there are any.
std::vector<Panel> split_lines(const Panel& panel);

/// Returns one panel for the distributions that can share their axes, and further panels for those
/// that would vanish there, as one around 90 waters does beside one around 0 ions.
std::vector<Panel> split_bars(const Panel& panel);

}  // namespace gofr
