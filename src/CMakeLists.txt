# The analysis program, on top of the mini-app: one library for each folder, with the libraries that it
# uses. A folder can include only what it uses, directly or not, and can use only those above it.
gofr_add_folder(threads LIBRARIES TBB::tbb)
gofr_add_folder(input/bytes USES core
  LIBRARIES ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA zstd::zstd TBB::tbb $<TARGET_NAME_IF_EXISTS:isal::isal>)
gofr_add_folder(input/topology USES bytes)
gofr_add_folder(input/trajectory USES topology decoding threads LIBRARIES TBB::tbb)
gofr_add_folder(input/formats EXCEPT chemfiles USES trajectory LIBRARIES TBB::tbb)
gofr_add_folder(input/neighbours USES decoding threads LIBRARIES hwy::hwy TBB::tbb)
gofr_add_folder(input/selection USES topology neighbours decoding)
gofr_add_folder(analysis/spec USES selection trajectory)
gofr_add_folder(analysis/results USES spec)
gofr_add_folder(analysis/report USES results)
gofr_add_folder(analysis/measures USES report gas LIBRARIES TBB::tbb)
gofr_add_folder(analysis/binding USES measures)
gofr_add_folder(analysis/runtime USES binding harness)
gofr_add_folder(output USES measures harness LIBRARIES nlohmann_json::nlohmann_json)
gofr_add_folder(job USES runtime formats output)
include(${PROJECT_SOURCE_DIR}/cmake/chemfiles.cmake)

gofr_optimise_lightly(gofr_topology gofr_spec gofr_results gofr_binding gofr_output gofr_job)

# Highway includes this file again.
set_source_files_properties(input/neighbours/octree.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
get_directory_property(libraries BUILDSYSTEM_TARGETS)
gofr_compile_as_one(${libraries})

add_subdirectory(cli)
if(SKBUILD)
  add_subdirectory(python)
else()
  add_subdirectory(api)
endif()
