include(../gpu/gpu.cmake)
gofr_enable_cuda()

# As cmake/unity.cmake does, which would need CMake 3.31 for CUDA. Some files have options of their own.
if(GOFR_UNITY)
  set(includes ${GOFR_GPU_SOURCES})
  list(REMOVE_ITEM includes "" ${GOFR_GPU_UNFUSED})
  list(REMOVE_ITEM GOFR_GPU_SOURCES ${includes})
  list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT unity.cu CONTENT "@includes@" @ONLY)
  list(APPEND GOFR_GPU_SOURCES ${CMAKE_CURRENT_BINARY_DIR}/unity.cu)
endif()

# A T4 gives a block 64 KB of shared memory.
gofr_add_backend(cuda NO_SELF_TEST SCRATCH_LIMITS 65536 SOURCES ${GOFR_GPU_SOURCES} LIBRARIES ${GOFR_GPU_LIBRARIES})
gofr_use_nvcc(gofr_backend_cuda)
