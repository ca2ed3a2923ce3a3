// The bindings of a result: its curves, and its files.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <vector>

namespace gofr::python {

/// Adds the class Result, and the functions that load and merge results.
void bind_results(nanobind::module_& module);

/// A read-only NumPy array that takes over `values`.
template <class T>
nanobind::object to_array(std::vector<T> values) {
  using Values = std::vector<T>;
  auto held = std::make_unique<Values>(std::move(values));
  const nanobind::capsule owner(held.get(),
                                [](void* p) noexcept { delete static_cast<Values*>(p); });
  const Values& kept = *held.release();
  return nanobind::ndarray<nanobind::numpy, const T>(kept.data(), {kept.size()}, owner).cast();
}

/// Signed, so that differences of counts do not wrap.
inline nanobind::object to_array(const std::vector<std::uint64_t>& counts) {
  return to_array(std::vector<std::int64_t>(counts.begin(), counts.end()));
}

}  // namespace gofr::python
