# The source is the same for all three. Setting ACPP_TARGETS, say to cuda:sm_90, picks AdaptiveCpp.
set(sources backend.cpp naive.cpp tiled.cpp tuned.cpp)
set(offloads 1)
if(CMAKE_CXX_COMPILER_ID STREQUAL "NVHPC")
  gofr_add_backend(stdpar SOURCES ${sources} OPTIONS -stdpar=gpu)
  target_link_options(gofr_backend_stdpar INTERFACE -stdpar=gpu)
elseif(ACPP_TARGETS)
  # Left to itself, AdaptiveCpp would run some calls on the CPU, and move batches by page faults.
  set(offload --acpp-stdpar --acpp-stdpar-unconditional-offload --acpp-stdpar-prefetch-mode=always)
  # Unless a kernel is inlined whole, Clang cannot tell that its pointers are to global memory.
  list(APPEND offload -fgpu-inline-threshold=100000)
  list(JOIN offload " " ACPP_EXTRA_ARGS)
  string(APPEND ACPP_EXTRA_ARGS " -Wno-unknown-cuda-version")
  find_package(AdaptiveCpp REQUIRED)
  gofr_add_backend(stdpar SOURCES ${sources} LIBRARIES TBB::tbb)
  add_sycl_to_target(TARGET gofr_backend_stdpar SOURCES ${sources})
  set_target_properties(gofr_backend_stdpar PROPERTIES CXX_COMPILER_LAUNCHER "")
  # AdaptiveCpp puts its variants of inline functions in the originals' section groups. The linker
  # would keep the host compiler's groups instead, and calls to the variants would jump to null.
  add_custom_command(TARGET gofr_backend_stdpar POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --remove-section=.group $<TARGET_FILE:gofr_backend_stdpar>)
  if(ACPP_TARGETS MATCHES "cuda")
    # acpp would add the runtime if it linked the program. CUDAToolkit_ROOT must name its toolkit.
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(gofr_backend_stdpar PRIVATE CUDA::cudart)
  endif()
  set_property(GLOBAL APPEND PROPERTY GOFR_BACKEND_OPTIONS ${offload} --acpp-targets=${ACPP_TARGETS})
  set_property(GLOBAL PROPERTY GOFR_BACKEND_COMPILER AdaptiveCpp)
else()
  set(offloads 0)
  # With any limit on scratch memory, the CPU runs the GPU's kernel.
  gofr_add_backend(stdpar SCRATCH_LIMITS 49152 SOURCES ${sources} host.cpp LIBRARIES TBB::tbb)
endif()
target_compile_definitions(gofr_backend_stdpar PRIVATE GOFR_STDPAR_OFFLOADS=${offloads})
