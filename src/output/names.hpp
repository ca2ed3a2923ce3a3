// The names that legends and the summary give a result's RDFs. Each is printable, and none of the
// labels in it has more than `most` characters.
#pragma once

#include "gofr/analysis/report/pooling.hpp"
#include "gofr/output/text.hpp"

namespace gofr {

/// Returns all the labels, as in "name NA – name OW, window 2".
std::string rdf_label(const RdfLabels& labels, std::size_t most = std::string::npos);

/// Returns "Li–S" for a partial, "ARG2 – name OW" for a site, and so on. It names no window.
std::string pair_name(const Result& result, std::size_t rdf, std::size_t most);

/// Returns "0 to 9 ps", or "frames 0 to 9".
std::string window_name(const Result& result, std::size_t window);

/// Returns an RDF's place on an axis. A window that must be brief goes by its start.
std::string place_name(const Result& result, std::size_t rdf, const std::string& axis,
                       std::size_t most, bool is_brief = false);

/// Returns what tells an RDF from the result's others: its pair, its window, or both.
std::string rdf_name(const Result& result, std::size_t rdf, std::size_t most);

/// Returns what the RDFs of the series through `rdf` have in common.
std::string series_name(const Result& result, std::size_t rdf, const std::string& axis,
                        std::size_t most);

/// Adds their numbers to the names that are alike.
Texts numbered_where_alike(Texts names);

/// Tells whether there are several RDFs that differ only in their lags. A legend then has just
/// those.
bool are_lags_of_one_pair(const Result& result);

/// Returns the names of the first `count` RDFs, no two alike.
Texts legends(const Result& result, std::size_t count, std::size_t most);

}  // namespace gofr
