// Counts the angles between every two arms of each centre, on the host.
#pragma once

#include <span>

#include "gofr/input/decoding/angles.hpp"

namespace gofr {

/// Many threads may count at once.
class AngleCounter {
 public:
  explicit AngleCounter(std::size_t bins);

  [[nodiscard]] std::size_t bins() const { return upper_edges_.size(); }

  /// `arms` are the displacements from some centres to their neighbours, which it changes, and
  /// `ends` says where each centre's end.
  void add(std::span<Vec3d> arms, std::span<const std::size_t> ends,
           std::span<std::uint64_t> counts) const;

 private:
  void count(std::span<const double> cosines, std::span<std::uint64_t> counts) const;
  [[nodiscard]] std::uint32_t settle(double cosine, std::uint32_t bin) const;

  std::vector<double> upper_edges_;
  /// These are the lowest bins of equal steps of the cosine, from 1 down to −1.
  std::vector<std::uint16_t> guesses_;
  double steps_;
};

}  // namespace gofr
