# What the releases did, through its public interfaces alone. README.md says how it was recorded.
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  return()
endif()

add_executable(gofr_release_program cpp/program.cpp)
set_target_properties(gofr_release_program PROPERTIES CXX_STANDARD 17)
target_link_libraries(gofr_release_program PRIVATE gofr_api gofr_options)

set(driver Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/release_test.py)
add_test(NAME release.cli COMMAND ${driver} $<TARGET_FILE:gofr_main> CommandLine)
add_test(NAME release.cpp COMMAND ${driver} $<TARGET_FILE:gofr_release_program> Cpp)
