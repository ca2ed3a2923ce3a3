# What the cuda and hip folders share. Each provides the runtime.hpp that these sources include.

set(GOFR_GPU_SOURCES backend.cu bundles.cu device.cu naive.cu prefix_sum.cu sort.cu sweep.cu tiled.cu)
list(TRANSFORM GOFR_GPU_SOURCES PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
# The mini-app reads no files and counts only pairs, so its GPU neither decodes nor searches.
if(TARGET gofr_decoding)
  set(GOFR_GPU_UNFUSED batch_maker.cu gas.cu search/boxes.cu search/masks.cu search/neighbour_search.cu)
  list(TRANSFORM GOFR_GPU_UNFUSED PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
  # Centres, probes and the ideal gas must have the host's very bits, so no product may be fused with a
  # sum. The second option lets kernels use std::array and std::span.
  set_source_files_properties(${GOFR_GPU_UNFUSED} PROPERTIES COMPILE_OPTIONS
    "$<IF:$<COMPILE_LANGUAGE:CUDA>,-fmad=false;--expt-relaxed-constexpr,-ffp-contract=off>")
  list(APPEND GOFR_GPU_SOURCES ${GOFR_GPU_UNFUSED})
  set(GOFR_GPU_LIBRARIES gofr_decoding gofr_gas)
  add_compile_definitions(GOFR_GPU_DECODES)
endif()

macro(gofr_enable_cuda)
  if(NOT GOFR_NVCC AND NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    message(FATAL_ERROR "No nvcc of CUDA 12 or later was found. Run scripts/setup cuda, or set CMAKE_CUDA_COMPILER.")
  elseif(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${GOFR_NVCC})
  endif()
  # Machine code for Ampere, Ada and Hopper. The driver compiles the PTX for Turing and for newer.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "75-virtual;80-real;90" CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  gofr_require_exact_flags(CUDA "-prec-(div|sqrt)[= ]false" "-ftz[= ]true")
  # CMake learned nvcc's flag for C++20 only in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  set_property(GLOBAL PROPERTY GOFR_BACKEND_COMPILER "nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
endmacro()

# The static runtime loads the driver on first use, so the program starts on a machine without one.
function(gofr_use_nvcc target)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -lineinfo -Xcompiler=-Wall,-Wextra,-ffp-contract=off)
  # Left to itself, fmt 9 does not compile as C++20 under nvcc.
  target_compile_definitions(${target} PRIVATE FMT_USE_CONSTEXPR=1)
  find_library(GOFR_CUDART cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
  find_package(Threads REQUIRED)
  target_link_libraries(${target} PRIVATE ${GOFR_CUDART} Threads::Threads ${CMAKE_DL_LIBS} rt)
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY None)
endfunction()
