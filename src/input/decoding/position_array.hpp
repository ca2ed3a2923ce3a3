// A caller's array of float or double positions, by frame, atom and axis.
#pragma once

#include <cstddef>

#include "gofr/core/backend.hpp"
#include "gofr/core/vec3.hpp"

namespace gofr {

/// It does not own them.
struct PositionArray {
  const void* data = nullptr;
  bool is_double = false;
  std::size_t atoms = 0;
  /// In elements. They may be zero or negative.
  std::int64_t by_frame = 0;
  std::int64_t by_atom = 3;
  std::int64_t by_axis = 1;
  /// Whose memory it is in.
  int device = host_device;
  /// It is in the backend's `host_memory`, where the floats of all the sets follow each other frame
  /// by frame.
  bool is_pinned = false;

  /// A double past float's range becomes infinite, which a batch then refuses.
  template <class T>
  [[nodiscard]] GOFR_HD Vec3f at(std::size_t frame, std::size_t atom) const {
    const T* x = static_cast<const T*>(data) + static_cast<std::int64_t>(frame) * by_frame +
                 static_cast<std::int64_t>(atom) * by_atom;
    return vec_cast<float>(Vec3<T>{x[0], x[by_axis], x[2 * by_axis]});
  }

  [[nodiscard]] GOFR_HD Vec3f operator()(std::size_t frame, std::size_t atom) const {
    return is_double ? at<double>(frame, atom) : at<float>(frame, atom);
  }

  /// A device leaves such a frame to the host, which may find that it was never filled.
  [[nodiscard]] GOFR_HD bool starts_with_zeros(std::size_t frame) const {
    const auto is_zero = [](Vec3f p) { return p.x == 0 && p.y == 0 && p.z == 0; };
    return atoms >= 3 && is_zero((*this)(frame, 0)) && is_zero((*this)(frame, 1)) &&
           is_zero((*this)(frame, 2));
  }
};

}  // namespace gofr
