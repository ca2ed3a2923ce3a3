// Says why two results do not belong together.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// One thing, as each of two has it.
struct Difference {
  Message subject;
  Message first;
  Message second;
};

/// In the options that decide what is counted and how it is normalised.
std::optional<Difference> options_difference(const Result& first, const Result& second);

/// In the list of RDFs. With the same options, that is in the species of partials.
std::optional<Difference> rdfs_difference(const Result& first, const Result& second);

/// Whether the frames of two sources have the same numbers. Only the last file may have grown.
bool is_same_trajectory(const Source& a, const Source& b);

/// In the content of the trajectories' files, whatever their names, unless they are the same
/// trajectory.
std::optional<Difference> files_difference(const Source& first, const Source& second);

/// In the unit that the files were said to be in. Different trajectories may differ in it, unless
/// they have one format and it was given for only one of them.
std::optional<Difference> unit_difference(const Source& first, const Source& second);

/// In how the frames are read: the topology, the index, the cell, the unit and the repeats.
std::optional<Difference> reading_difference(const Source& first, const Source& second);

/// Text that is the same for two fresh results only if they are of the same job.
std::string spell_job(const Result& result);

/// Whether some of its frames were counted by a release that kept no account of its rules.
bool is_of_earlier_release(const Result& result);

/// Says what an earlier release did differently in making the sums, if today's cannot be added.
std::optional<std::string> earlier_rule(const Result& result);
std::optional<Difference> rules_difference(const Result& first, const Result& second);

}  // namespace gofr
