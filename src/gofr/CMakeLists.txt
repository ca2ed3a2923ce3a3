# The library: one target for each folder, with the folders that it uses. A folder can include only
# what it uses, directly or not, and can use only those above it. core and tiling come first.
include(${PROJECT_SOURCE_DIR}/cmake/generated.cmake)
list(TRANSFORM GOFR_BACKENDS PREPEND gofr_backend_ OUTPUT_VARIABLE backends)

gofr_add_folder(io USES core LIBRARIES ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA)
gofr_add_folder(topology USES io)
gofr_add_folder(trajectory USES topology)
gofr_add_folder(formats USES trajectory)
gofr_add_folder(neighbours USES core LIBRARIES hwy::hwy TBB::tbb)
gofr_add_folder(selection USES topology neighbours)
gofr_add_folder(spec USES selection)
gofr_add_folder(runtime USES spec trajectory LIBRARIES ${backends})
gofr_add_folder(results USES spec trajectory)
gofr_add_folder(curves USES results)
gofr_add_folder(rdf USES runtime results)
gofr_add_folder(output USES curves LIBRARIES nlohmann_json::nlohmann_json)
gofr_add_folder(job USES rdf formats output)
gofr_add_folder(decks USES runtime)

target_link_libraries(gofr_runtime PUBLIC TBB::tbb)
target_sources(gofr_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/backends.cpp)
target_sources(gofr_output PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/chemfiles.cmake)

gofr_optimise_lightly(gofr_topology gofr_spec gofr_results gofr_rdf gofr_output gofr_job gofr_decks)

# The generated files change with the preset and the commit. Highway includes descent.cpp again.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/backends.cpp ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp
  neighbours/descent.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
get_directory_property(libraries BUILDSYSTEM_TARGETS)
gofr_compile_as_one(${libraries})
