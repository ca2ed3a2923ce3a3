# All but main() is a library, so that tests can run the command line with backends of their own.
add_library(gofr_cli STATIC
  arguments.cpp cli.cpp generate_command.cpp info_command.cpp
  interruption.cpp merge_command.cpp progress.cpp rdf_command.cpp sketch.cpp summary.cpp findings.cpp)
target_include_directories(gofr_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gofr_cli PUBLIC gofr_job PRIVATE gofr_options CLI11::CLI11)
gofr_optimise_lightly(gofr_cli)
gofr_compile_as_one(gofr_cli)

add_executable(gofr_main main.cpp)
set_target_properties(gofr_main PROPERTIES OUTPUT_NAME gofr)
target_link_libraries(gofr_main PRIVATE gofr_cli gofr_launch gofr_options)
