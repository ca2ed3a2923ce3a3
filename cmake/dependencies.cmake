# Finds the libraries that every build needs, or else fetches them. System, Spack and conda copies all work.

# Each row is a CMake package, and what Debian, Fedora and conda-forge call it.
set(needed
  "TBB libtbb-dev tbb-devel tbb-devel"
  "hwy libhwy-dev highway-devel libhwy"
  "fmt libfmt-dev fmt-devel fmt"
  "CLI11 libcli11-dev cli11-devel cli11")
if(NOT simd IN_LIST GOFR_BACKENDS)
  list(FILTER needed EXCLUDE REGEX "^hwy ")
endif()
if(NOT GOFR_MINIAPP)
  list(APPEND needed
    "nlohmann_json nlohmann-json3-dev json-devel nlohmann_json"
    "ZLIB zlib1g-dev zlib-devel zlib"
    "BZip2 libbz2-dev bzip2-devel bzip2"
    "LibLZMA liblzma-dev xz-devel liblzma-devel"
    "zstd libzstd-dev libzstd-devel zstd")
endif()
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
# The oldest versions that will do.
set(TBB_arguments 2021.6)
set(hwy_arguments 1.0)
set(fmt_arguments 9)
# These compilers reject the way in which earlier releases check a format string.
if((CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 21) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 2026))
  set(fmt_arguments 11.2)
endif()
set(nlohmann_json_arguments 3.10)
set(CLI11_arguments 2.1)
if(SKBUILD)
  list(APPEND needed "Python python3-dev python3-devel python")
  set(Python_arguments 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
endif()
if(GOFR_TESTS)
  list(APPEND needed "Catch2 catch2 catch-devel catch2")
  set(Catch2_switch -DGOFR_TESTS=OFF)
endif()
if(GOFR_BENCH)
  list(APPEND needed "benchmark libbenchmark-dev google-benchmark-devel benchmark")
  set(benchmark_switch -DGOFR_BENCH=OFF)
endif()

set(fetch ON)
if(DEFINED ENV{GOFR_FETCH})
  set(fetch $ENV{GOFR_FETCH})
endif()
set(GOFR_FETCH ${fetch} CACHE STRING
    "ON fetches the libraries that the system lacks, OFF fetches none, and ALL fetches every one")
include(${CMAKE_CURRENT_LIST_DIR}/pinned/fetch.cmake)

# All that is missing is named at once, so that one command mends it.
set(GOFR_FETCHED "")
foreach(row IN LISTS needed)
  separate_arguments(names UNIX_COMMAND "${row}")
  list(POP_FRONT names package debian fedora conda)
  if(NOT (GOFR_FETCH STREQUAL "ALL" AND ${package}_release))
    find_package(${package} ${${package}_arguments} QUIET)
  endif()
  if(NOT ${package}_FOUND AND GOFR_FETCH AND ${package}_release)
    gofr_fetch(${package})
  endif()
  if(${package}_source)
    list(APPEND GOFR_FETCHED ${package})
  elseif(NOT ${package}_FOUND)
    foreach(column package debian fedora conda)
      string(APPEND missing_${column} " ${${column}}")
    endforeach()
    if(${package}_switch)
      string(APPEND switches "\n${${package}_switch} builds without ${package}.")
    endif()
    if(${package}_trouble)
      string(APPEND troubles "  ${${package}_trouble}\n")
    endif()
  endif()
endforeach()
if(missing_package)
  if(troubles)
    string(PREPEND troubles "These could not be fetched:\n")
    string(APPEND switches "\nWithout a network, copy those archives into a folder, and add -DGOFR_MIRROR=file://FOLDER, or export GOFR_MIRROR=file://FOLDER before the first try.")
  elseif(NOT GOFR_FETCH)
    string(APPEND switches "\n-DGOFR_FETCH=ON lets CMake fetch and build the libraries; so does export GOFR_FETCH=ON before the first try.")
  endif()
  message(FATAL_ERROR
    "gofr needs these, which are too old or were not found:${missing_package}\n${troubles}"
    "Install them with one of these commands, and try again:\n"
    "  sudo apt-get install${missing_debian}\n"
    "  sudo dnf install${missing_fedora}\n"
    "  conda install -c conda-forge cxx-compiler${missing_conda}\n"
    "If they are installed elsewhere, add their prefix to CMAKE_PREFIX_PATH.${switches}")
endif()
if(GOFR_FETCHED)
  message(STATUS "gofr builds its own copies of: ${GOFR_FETCHED}")
  enable_language(C)
  add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/pinned)
endif()

# ISA-L inflates gzip twice as fast as zlib, which stands in for it. It is never fetched, since its
# speed comes from assembly that needs nasm.
if(NOT GOFR_MINIAPP AND NOT GOFR_FETCH STREQUAL "ALL")
  find_package(isal QUIET)
endif()

# From 12.2 on, fmt/core.h holds fmt::format only on request.
if(fmt_FOUND AND fmt_VERSION VERSION_GREATER_EQUAL 12.2)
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

# NVTX 3 is header-only. Without it, the profiling ranges compile to nothing.
cmake_path(GET GOFR_NVCC PARENT_PATH nvcc_folder)
find_path(GOFR_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h
  HINTS ${nvcc_folder}/../include ${nvcc_folder}/../targets/x86_64-linux/include)
