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
  /// It is in the backend's `host_memory`, which all of that backend's devices can read.
  bool is_pinned = false;

  /// A double past float's range becomes infinite, which a batch then refuses.
  template <class T>
  [[nodiscard]] GOFR_HD Vec3f at(std::size_t frame, std::size_t atom) const {
    const T* x = static_cast<const T*>(data) + static_cast<std::int64_t>(frame) * by_frame +
                 static_cast<std::int64_t>(atom) * by_atom;
    return vec_cast<float>(Vec3<T>{x[0], x[by_axis], x[2 * by_axis]});
  }
};

}  // namespace gofr
