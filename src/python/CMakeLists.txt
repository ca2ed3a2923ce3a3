# The extension module gofr._core, which pip builds through scikit-build-core.
find_package(nanobind CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(gofr_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(gofr_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(gofr_python PRIVATE gofr_job gofr_options)
gofr_compile_as_one(gofr_python)
# Another module in the process may hold its own fmt or CUDA runtime.
target_link_options(gofr_python PRIVATE LINKER:--exclude-libs,ALL)
