# The public interfaces of C++ and C. The tests link its objects, and everyone else the shared library.
add_library(gofr_api OBJECT arguments.cpp c_interface.cpp gofr.cpp quantities.cpp)
target_include_directories(gofr_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gofr_api PRIVATE gofr_job gofr_options)
gofr_optimise_lightly(gofr_api)
gofr_compile_as_one(gofr_api)

get_property(link_options TARGET gofr_backend_${GOFR_MODEL} PROPERTY INTERFACE_LINK_OPTIONS)
if("-no-pie" IN_LIST link_options)
  message(STATUS "GCC's GPU kernels cannot go into a shared library, so there is no libgofr.so")
  return()
endif()

add_library(gofr_shared SHARED $<TARGET_OBJECTS:gofr_api>)
add_library(gofr::gofr ALIAS gofr_shared)
set(headers gofr.hpp gofr.h version.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/include/gofr/)
target_sources(gofr_shared PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})
target_compile_features(gofr_shared INTERFACE cxx_std_17)
target_link_libraries(gofr_shared PRIVATE gofr_job gofr_options)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(gofr_shared PRIVATE LINKER:--version-script=${exports})
# A new member of RDF::Options keeps callers' source working, but not their binaries.
set_target_properties(gofr_shared PROPERTIES OUTPUT_NAME gofr EXPORT_NAME gofr LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
