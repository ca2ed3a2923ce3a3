include(../gpu/gpu.cmake)
gofr_enable_cuda()
# A T4 gives a block 64 KB of shared memory.
gofr_add_backend(cuda SCRATCH_LIMITS 65536 SOURCES ${GOFR_GPU_SOURCES})
gofr_use_nvcc(gofr_backend_cuda)
