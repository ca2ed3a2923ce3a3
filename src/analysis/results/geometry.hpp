// The shells that a result's pairs fall into. Nothing else knows how large a shell or a cell is.
#pragma once

#include "gofr/analysis/spec/spec.hpp"

namespace gofr {

/// Shells are numbered from r = 0, as sums and curves hold them, since every running sum starts
/// there. Outputs report those from r_min on.
class Geometry {
 public:
  /// `spec` must have whole bins.
  explicit Geometry(const Spec& spec);

  /// The shells as backends count them.
  [[nodiscard]] const Bins& bins() const { return bins_; }
  [[nodiscard]] std::int32_t size() const { return bins_.count; }
  /// The shell that starts at r_min.
  [[nodiscard]] std::int32_t first() const { return first_; }

  [[nodiscard]] double width() const { return (bins_.rmax - rmin_) / (size() - first_); }
  [[nodiscard]] double edge(std::int32_t k) const { return k == size() ? bins_.rmax : radius(k); }
  [[nodiscard]] double centre(std::int32_t k) const { return radius(k + 0.5); }

  /// The volume of shell k, or of the shells from one up to another. In a plane, it is an area.
  [[nodiscard]] double measure(std::int32_t k) const { return measure(k, k + 1); }
  [[nodiscard]] double measure(std::int32_t from, std::int32_t to) const;
  [[nodiscard]] double measure(const Cell& cell) const {
    return plane_ ? area(cell, *plane_) : cell.volume();
  }
  [[nodiscard]] bool is_planar() const { return plane_.has_value(); }

  /// Of the shells that are reported.
  [[nodiscard]] std::vector<double> centres() const;
  [[nodiscard]] std::vector<double> edges() const;

  /// The part that is reported, of a value for each shell. An empty list stays empty.
  template <class T>
  [[nodiscard]] std::vector<T> reported(std::vector<T> values) const {
    if (!values.empty()) values.erase(values.begin(), values.begin() + first_);
    return values;
  }

 private:
  [[nodiscard]] double radius(double k) const {
    return std::max(0.0, rmin_ + (k - first_) * (bins_.rmax - rmin_) / (size() - first_));
  }

  std::optional<Plane> plane_;
  double rmin_;
  Bins bins_;
  std::int32_t first_;
};

}  // namespace gofr
