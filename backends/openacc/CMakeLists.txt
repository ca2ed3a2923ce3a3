if(CMAKE_CXX_COMPILER_ID STREQUAL "NVHPC")
  set(offload -acc=gpu,host)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC emits PTX, which the driver compiles for the GPU at hand.
  set(GOFR_OPENACC_ARCH sm_75 CACHE STRING "The oldest GPU that OpenACC kernels are to run on")
  set(offload -fopenacc -foffload=nvptx-none -foffload-options=nvptx-none=-misa=${GOFR_OPENACC_ARCH})
  # A lambda cannot be marked `routine`, and GCC 12 crashes on a call to one. So all are inlined.
  set(compile_only -O3 --param=early-inlining-insns=1000)
  # The device compiler runs at link time, and its table of kernels is not position-independent.
  set(link_only -O3 ${GOFR_FLOAT_FLAGS} -foffload-options=-lm -no-pie)
  include(CheckCXXSourceCompiles)
  string(JOIN " " CMAKE_REQUIRED_FLAGS ${offload} ${link_only})
  check_cxx_source_compiles("int main() {\n#pragma acc parallel\n{}\n}" GOFR_OPENACC_WORKS)
  if(NOT GOFR_OPENACC_WORKS)
    unset(GOFR_OPENACC_WORKS CACHE)
    message(FATAL_ERROR "This g++ cannot offload to NVIDIA GPUs. Run scripts/setup openacc.")
  endif()
else()
  message(FATAL_ERROR "The openacc backend needs g++ or nvc++ as CMAKE_CXX_COMPILER.")
endif()

gofr_add_backend(openacc ALSO_ON_HOST SCRATCH_LIMITS 49152
  SOURCES backend.cpp host.cpp naive.cpp tiled.cpp sweep.cpp tuned.cpp
  LIBRARIES TBB::tbb OPTIONS ${offload} ${compile_only})
target_link_options(gofr_backend_openacc INTERFACE ${offload} ${link_only})
if(GOFR_OPENACC_ARCH MATCHES "^sm_([0-9]+)")
  target_compile_definitions(gofr_backend_openacc PRIVATE GOFR_OLDEST_GPU=${CMAKE_MATCH_1})
endif()
