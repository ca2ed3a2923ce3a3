// What the C++ and C interfaces have in common: options as text, and a caller's frames.
#pragma once

#include "gofr/job/rdf_state.hpp"

namespace gofr::api {

/// Sets options that are written as "plane=xy", or by their name alone if they are switches.
void set_options(Job& job, const Texts& texts);

/// Writes an option as a string literal of C, Fortran or C++ that `set_options` takes.
std::string spell_text(const std::string& name, const std::string& value);

/// Writes an option as an assignment to a variable `options` of the type RDF::Options.
std::string spell_member(const std::string& name, const std::string& value);

/// Without a step between frames, each starts where the one before it ends.
FrameSet make_set(PositionArray positions, std::size_t frames,
                  std::optional<std::int64_t> by_frame);

/// Throws UsageError if the caller gave the same array for both sets.
void check_apart(const std::vector<FrameSet>& sets);

/// Returns the result's warnings and then its notes, since a library prints no summary.
std::vector<Message> warnings_and_notes(const Result& result);

}  // namespace gofr::api
