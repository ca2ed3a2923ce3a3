// What gofr.mdanalysis.InterRDF_s counts with.
#pragma once

#include <nanobind/nanobind.h>

namespace gofr::python {

void bind_sites(nanobind::module_& module);

}  // namespace gofr::python
