# Finds the libraries that every build needs. System, Spack and conda copies all work.

# Each row is a CMake package, and what Debian, Fedora and conda-forge call it.
set(needed
  "TBB libtbb-dev tbb-devel tbb-devel"
  "hwy libhwy-dev highway-devel libhwy"
  "fmt libfmt-dev fmt-devel fmt"
  "nlohmann_json nlohmann-json3-dev json-devel nlohmann_json"
  "CLI11 libcli11-dev cli11-devel cli11"
  "ZLIB zlib1g-dev zlib-devel zlib"
  "BZip2 libbz2-dev bzip2-devel bzip2"
  "LibLZMA liblzma-dev xz-devel liblzma-devel")
if(SKBUILD)
  list(APPEND needed "Python python3-dev python3-devel python")
  set(Python_arguments 3.10 COMPONENTS Interpreter Development.Module)
endif()
if(GOFR_TESTS)
  list(APPEND needed "Catch2 catch2 catch-devel catch2")
  set(Catch2_switch -DGOFR_TESTS=OFF)
endif()
if(GOFR_BENCH)
  list(APPEND needed "benchmark libbenchmark-dev google-benchmark-devel benchmark")
  set(benchmark_switch -DGOFR_BENCH=OFF)
endif()

# All that is missing is named at once, so that one command mends it.
foreach(row IN LISTS needed)
  separate_arguments(names UNIX_COMMAND "${row}")
  list(POP_FRONT names package debian fedora conda)
  find_package(${package} ${${package}_arguments} QUIET)
  if(NOT ${package}_FOUND)
    foreach(column package debian fedora conda)
      string(APPEND missing_${column} " ${${column}}")
    endforeach()
    if(${package}_switch)
      string(APPEND switches "\n${${package}_switch} builds without ${package}.")
    endif()
  endif()
endforeach()
if(missing_package)
  message(FATAL_ERROR
    "gofr needs these, which were not found:${missing_package}\n"
    "Install them with one of these commands, and try again:\n"
    "  sudo apt-get install${missing_debian}\n"
    "  sudo dnf install${missing_fedora}\n"
    "  conda install -c conda-forge cxx-compiler${missing_conda}\n"
    "If they are installed elsewhere, add their prefix to CMAKE_PREFIX_PATH.${switches}")
endif()

# From 12.2 on, fmt/core.h holds fmt::format only on request.
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2)
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

# find_package for what only some builds need, with a message that says how to get it.
macro(gofr_require package debian_package)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR
      "${package} was not found. Install it (Debian and Ubuntu: sudo apt-get install "
      "${debian_package}), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endmacro()

# An nvcc before 12 has no C++20, so it counts as none.
function(gofr_nvcc_has_cxx20 result nvcc)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE text ERROR_QUIET)
  if(NOT text MATCHES "release (1[2-9]|[2-9][0-9])\\.")
    message(STATUS "${nvcc} is older than CUDA 12, and is not used")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(GOFR_NVCC nvcc VALIDATOR gofr_nvcc_has_cxx20 PATH_SUFFIXES bin
  PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda ${PROJECT_SOURCE_DIR}/build/toolchains/cuda)

# NVTX 3 is header-only. Without it, the profiling ranges compile to nothing.
cmake_path(GET GOFR_NVCC PARENT_PATH nvcc_folder)
find_path(GOFR_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h
  HINTS ${nvcc_folder}/../include ${nvcc_folder}/../targets/x86_64-linux/include)
