// The two files of the OpenHackathons N-Ways GPU bootcamp, whose exercise is an RDF.
#pragma once

#include "gofr/output/writers.hpp"

namespace gofr {

/// These write RDF.dat and Pair_entropy.dat, to six significant digits.
void write_bootcamp_rdf(const Result& result, Sink& sink);
void write_bootcamp_entropy(const Result& result, Sink& sink);

}  // namespace gofr
