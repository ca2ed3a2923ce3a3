if(GOFR_MINIAPP)
  add_executable(gofr_tests support/main.cpp support/systems.cpp backends/conformance_test.cpp backends/properties.cpp)
  target_include_directories(gofr_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(gofr_tests PRIVATE gofr_harness gofr_options Catch2::Catch2)
  target_compile_options(gofr_tests PRIVATE -O0)
  set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  gofr_compile_as_one(gofr_tests)
  include(conformance.cmake)
  return()
endif()

# Every .cpp file in a folder here is part of one program. The tree mirrors the source tree.
file(GLOB test_sources CONFIGURE_DEPENDS */*.cpp input/*/*.cpp analysis/*/*.cpp)
add_executable(gofr_tests ${test_sources})
target_include_directories(gofr_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gofr_tests PRIVATE
  gofr_api gofr_cli gofr_tiling gofr_options Catch2::Catch2 hwy::hwy nlohmann_json::nlohmann_json
  ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA zstd::zstd)
set_source_files_properties(support/files.cpp PROPERTIES
  COMPILE_DEFINITIONS GOFR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(api/spelling_test.cpp PROPERTIES
  COMPILE_DEFINITIONS GOFR_CXX_COMPILER="${CMAKE_CXX_COMPILER}")
# The work is done in the library, and Catch2's macros are slow to optimise.
target_compile_options(gofr_tests PRIVATE -O0)
foreach(source IN LISTS test_sources)
  if(NOT source MATCHES "/support/main.cpp$" AND source MATCHES "([^/]+)/[^/]+$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()
set_target_properties(gofr_tests PROPERTIES UNITY_BUILD_MODE GROUP)
gofr_compile_as_one(gofr_tests)

# One CTest test for each tag, which is the name of a folder.
list(TRANSFORM test_sources REPLACE "^.*/([^/]+)/[^/]+$" "\\1" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders support)
foreach(folder IN LISTS folders)
  add_test(NAME ${folder} COMMAND gofr_tests "[${folder}]~[slow]")
endforeach()

include(conformance.cmake)
# These count very many frames, which takes too long under a sanitizer.
add_test(NAME statistics COMMAND gofr_tests "[slow]")
set_tests_properties(statistics PROPERTIES ${slow})
add_subdirectory(core/nvtx)
add_subdirectory(release)
if(GOFR_TSAN)
  add_subdirectory(tsan)
endif()

if(Python3_FOUND AND GOFR_BENCH)
  add_test(NAME compare
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/scripts/compare_test.py ${PROJECT_BINARY_DIR})
endif()

if(Python3_FOUND)
  foreach(name course profiling)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts/${name}_test.py)
  endforeach()
endif()

# These run the program itself, for its signals and its ranks.
function(gofr_add_process_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cli/${name}_test.py
                                $<TARGET_FILE:gofr_main> ${ARGN})
  set_tests_properties(${name} PROPERTIES ${slow})
endfunction()
if(Python3_FOUND)
  # Kokkos, and flang once it offloads, start threads that then stay idle.
  if(GOFR_MODEL MATCHES "open(mp|acc)|concurrent" AND NOT GOFR_FLANG_ARCH)
    add_test(NAME conformance.${GOFR_MODEL}.threads COMMAND Python3::Interpreter
             ${CMAKE_CURRENT_SOURCE_DIR}/cli/threads_test.py $<TARGET_FILE:gofr_main> ${GOFR_MODEL})
  endif()
  gofr_add_process_test(survival)
  if(GOFR_MPI)
    gofr_add_process_test(mpi ${MPIEXEC_EXECUTABLE})
  else()
    gofr_add_process_test(launch)
  endif()
endif()
