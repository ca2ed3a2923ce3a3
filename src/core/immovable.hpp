// Bases for classes that are used where they were made.
#pragma once

namespace gofr {

struct Immovable {
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
  ~Immovable() = default;
};

/// A class that is used through a pointer to its base derives from this.
struct Interface : Immovable {
  virtual ~Interface() = default;
};

}  // namespace gofr
