// The tuned kernel's steps that have a form in NVIDIA's assembly, PTX, beside the portable one.
#pragma once

#include <type_traits>

#include "gofr/tiling/quick_binner.hpp"

namespace gofr::backends::openacc {

/// Adds atomically, and returns the earlier value.
template <class T>
GOFR_HD T fetch_add(T& counter, std::type_identity_t<T> amount) {
  T before = 0;
#pragma acc atomic capture
  {
    before = counter;
    counter += amount;
  }
  return before;
}

/// A `vector` loop should end with a barrier for the lanes, but GCC 12 leaves it out. Each worker
/// has a named one: `bar.warp.sync` may leave lanes out of step, and ptxas relies on a routine not
/// to.
GOFR_HD void wait_for_lanes() {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    asm volatile("{ .reg .b32 n; mov.u32 n, %%tid.y; add.u32 n, n, 1; bar.sync n, 32; }"
                 :
                 :
                 : "memory");
  }
#endif
}

// GCC moves a structure a word at a time, and forgets which memory a pointer is to. PTX moves an
// atom whole, and tells the pair loop that its load and its atomic are on chip.

/// Loads a `LocalAtom` or a `SortedAtom`.
template <class Atom>
GOFR_HD Atom load(const Atom& from) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    decltype(from.position.x) x, y, z;
    std::int32_t source;
    asm volatile("{ .reg .b32 s; ld.v4.b32 {%0, %1, %2, s}, [%4]; mov.b32 %3, s; }"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(source)
                 : "r"(&from));
    return {{x, y, z}, source};
  }
#endif
  return from;
}

GOFR_HD void store(tiling::LocalAtom& to, const tiling::LocalAtom& atom) {
  const auto [x, y, z] = atom.position;
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    asm volatile("{ .reg .b32 s; mov.b32 s, %4; st.v4.b32 [%0], {%1, %2, %3, s}; }"
                 :
                 : "r"(&to), "r"(x), "r"(y), "r"(z), "r"(atom.source));
    return;
  }
#endif
  to = {{x, y, z}, atom.source};
}

GOFR_HD tiling::TileTerms load_on_chip(const tiling::TileTerms& on_chip) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    float x, y, z, squared;
    asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(squared)
                 : "r"(&on_chip));
    return {{x, y, z}, squared};
  }
#endif
  return on_chip;
}

GOFR_HD void increment(std::uint32_t* on_chip) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) {
    asm volatile("red.shared.add.u32 [%0], 1;" : : "r"(on_chip));
    return;
  }
#endif
  fetch_add(*on_chip, 1);
}

/// Returns the address that `load_on_chip` and `increment` take.
template <class T>
GOFR_HD T* chip_address(T* address) {
#ifdef GOFR_ON_NVIDIA
  if (GOFR_ON_NVIDIA) asm("cvta.to.shared.u64 %0, %0;" : "+r"(address));
#endif
  return address;
}

}  // namespace gofr::backends::openacc
