# With GOFR_TSAN: gofr's own code under ThreadSanitizer, and the tests in which threads meet.
target_compile_options(gofr_options INTERFACE -fsanitize=thread)
target_link_options(gofr_options INTERFACE -fsanitize=thread)
# The loader would choose among a function's clones before the sanitizer has started, and crash.
target_compile_options(gofr_options INTERFACE "-Dtarget_clones(...)=")
# The preset does not optimise, since compiling takes longer than running. Pair loops need it.
foreach(backend IN LISTS GOFR_BACKENDS)
  target_compile_options(gofr_backend_${backend} PRIVATE -O1)
endforeach()

# These hide oneTBB's own headers. plain_tbb.hpp says why.
foreach(header blocked_range concurrent_queue enumerable_thread_specific info parallel_for parallel_pipeline task_arena)
  file(CONFIGURE OUTPUT include/tbb/${header}.h CONTENT "#include \"plain_tbb.hpp\"\n")
endforeach()
target_include_directories(gofr_options INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR}/include)

# All the tests would take too long, so a file is taken if it speaks of threads or of stopping them.
# The conformance suite is left out: it is about counts, and takes its time over them.
get_target_property(sources gofr_tests SOURCES)
list(FILTER sources EXCLUDE REGEX "/backends/[^/]*$")
add_executable(gofr_tsan_tests)
foreach(source IN LISTS sources)
  file(STRINGS ${source} threaded REGEX "[Cc]ancel|[Ii]nterrupt|std::(async|j?thread)")
  if(threaded OR source MATCHES "/support/[^/]*$")
    target_sources(gofr_tsan_tests PRIVATE ${source})
  endif()
endforeach()
foreach(property INCLUDE_DIRECTORIES LINK_LIBRARIES COMPILE_OPTIONS)
  get_target_property(value gofr_tests ${property})
  set_target_properties(gofr_tsan_tests PROPERTIES ${property} "${value}")
endforeach()
target_compile_definitions(gofr_tsan_tests PRIVATE GOFR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The test of memory use counts thousands of frames, which takes minutes here.
add_test(NAME tsan COMMAND gofr_tsan_tests "~*no more memory*")
set_tests_properties(tsan PROPERTIES ENVIRONMENT TSAN_OPTIONS=halt_on_error=1)
