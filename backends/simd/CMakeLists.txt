gofr_add_backend(simd NO_SELF_TEST SOURCES backend.cpp sort.cpp sweep.cpp stream.cpp prefilter.cpp naive.cpp tiled.cpp
  LIBRARIES hwy::hwy TBB::tbb)
# Highway compiles two files once for each instruction set, by including them again.
target_include_directories(gofr_backend_simd PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(sweep.cpp prefilter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
gofr_compile_as_one(gofr_backend_simd)
