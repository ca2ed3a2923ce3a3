# The digests are compiled in, so the program can be copied to another machine by itself.
file(READ digests.txt digests)
file(CONFIGURE OUTPUT digests.inc CONTENT "R\"(@digests@)\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS digests.txt)

add_executable(gofr_bench main.cpp runner.cpp timing.cpp)
target_include_directories(gofr_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gofr_bench PRIVATE gofr_launch gofr_options benchmark::benchmark CLI11::CLI11)
# All that is timed is in the libraries, and CLI11 is slow to optimise.
target_compile_options(gofr_bench PRIVATE -O0)
gofr_compile_as_one(gofr_bench)

add_subdirectory(techniques)
target_link_libraries(gofr_bench PRIVATE gofr_techniques)

if(GOFR_MINIAPP)
  return()
endif()

# breadth/breadth.py runs this one.
add_executable(gofr_calls_bench breadth/calls.cpp)
target_link_libraries(gofr_calls_bench PRIVATE gofr_api gofr_options)
