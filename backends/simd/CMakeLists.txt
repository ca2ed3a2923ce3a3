gofr_add_backend(simd SOURCES backend.cpp sort.cpp sweep.cpp stream.cpp naive.cpp tiled.cpp LIBRARIES hwy::hwy TBB::tbb)
# Highway compiles sweep.cpp once for each instruction set, by including it again.
target_include_directories(gofr_backend_simd PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(sweep.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
gofr_compile_as_one(gofr_backend_simd)
