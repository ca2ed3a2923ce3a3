cmake_minimum_required(VERSION 3.25)

file(STRINGS include/gofr/version.h version REGEX "^#define GOFR_VERSION_")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/gofr/version.h)
project(gofr VERSION ${version} LANGUAGES NONE
        DESCRIPTION "The radial distribution function, with the same exact counts on every backend")

set(GOFR_BACKEND auto CACHE STRING
    "A folder of backends/ to build beside serial and simd; auto is cuda where nvcc is found")
option(GOFR_MINIAPP "Build only the mini-app: gofr_bench with serial and that backend" OFF)
option(GOFR_PURE "Keep the portable backends to their own model, with no inline PTX" OFF)
option(GOFR_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GOFR_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GOFR_WERROR "Treat compiler warnings as errors" OFF)
option(GOFR_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GOFR_TSAN "Build the tests with ThreadSanitizer, on plain threads in place of oneTBB" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Once installed, gofr still finds dependencies that came from Spack or conda.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/compiler.cmake)
include(cmake/backends.cmake)
include(cmake/dependencies.cmake)
include(cmake/options.cmake)
include(cmake/unity.cmake)
include(cmake/folders.cmake)

# All that a backend may use.
gofr_add_folder(core LIBRARIES ${CMAKE_DL_LIBS})
gofr_add_folder(tiling USES core)
target_compile_features(gofr_core PUBLIC cxx_std_20)
target_link_libraries(gofr_core PUBLIC fmt::fmt)
if(GOFR_NVTX_INCLUDE_DIR)
  target_include_directories(gofr_core SYSTEM PRIVATE ${GOFR_NVTX_INCLUDE_DIR})
  target_compile_definitions(gofr_core PRIVATE GOFR_HAS_NVTX)
endif()
gofr_compile_as_one(gofr_core gofr_tiling)
if(NOT GOFR_MINIAPP)
  # The arithmetic that the host shares with the backends that make their own batches.
  gofr_add_folder(input/decoding USES core)
  gofr_add_folder(analysis/gas USES core)
  gofr_compile_as_one(gofr_decoding gofr_gas)
endif()

foreach(backend IN LISTS GOFR_BACKENDS)
  add_subdirectory(backends/${backend})
endforeach()
add_subdirectory(src/harness)

# The analysis program is built on top of the mini-app.
if(NOT GOFR_MINIAPP)
  add_subdirectory(src)
endif()
if(GOFR_BENCH)
  add_subdirectory(bench)
endif()
include(cmake/install.cmake)

if(GOFR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
