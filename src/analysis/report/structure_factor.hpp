// S(q), as the transform of a g that tends to 1.
#pragma once

#include "gofr/analysis/report/fourier.hpp"
#include "gofr/analysis/report/report.hpp"

namespace gofr {

/// S(q) of many blocks can take seconds, so a process that is told to stop may give it up: once
/// `stopped` says yes, deriving it throws Stopped, on any thread. Null takes that back.
void stop_transforms_when(bool (*stopped)());

/// An intensity that is below 0 by less than this share of its limit at high q is as good as 0.
inline constexpr double intensity_tolerance = 0.01;

/// Returns the wave numbers of S(q). There are no more than bins, so that one table holds both.
Curve wave_numbers(const Spec& spec);

/// Adds them to a report as the coordinate q, and returns how many there are.
std::size_t add_wave_numbers(const Result& result, Report& report);

class StructureFactor {
 public:
  explicit StructureFactor(const Spec& spec);

  /// Returns the transform of g − 1, in the window if there is one, at each of `wave_numbers`.
  [[nodiscard]] Curve transform(const Curve& g) const;

  /// Returns Ashcroft and Langreth's S(q), which tends to 1 for one set and to 0 for two without
  /// overlap. The densities are those of `sums`.
  [[nodiscard]] Curve operator()(const Curve& g, const RdfSums& sums) const;

  /// Returns a g whose transform is that from this share of the range, with a window to match.
  [[nodiscard]] Curve ended(Curve g, double share) const;

  /// Adds to the error of `s` what ending the range does to it. `ended_at` gives the same curve
  /// from a g that is 1 beyond a share of the range.
  void add_error_of_range(Estimate& s, const std::function<Curve(double share)>& ended_at) const;

 private:
  /// The transform of solid spheres or discs, given the weight at each edge and at r_max.
  [[nodiscard]] Curve of_spheres(Curve steps, double last) const;
  [[nodiscard]] Curve of_discs(const Curve& steps, double last) const;

  Geometry geometry_;
  bool lorch_;
  /// How many shells are taken as one, and the edges between those.
  std::int32_t pooled_;
  Progression edges_;
  Progression q_;
  FourierSum sum_;
  /// Each shell's volume, and its factor in Lorch's window.
  Curve measures_;
  Curve window_;
  /// sin x − x cos x for x = q r_max.
  Curve outermost_;
  /// In a plane: each disc's transform, by wave number and then by radius.
  Curve discs_;
};

}  // namespace gofr
