option(GOFR_CHEMFILES "Read Amber NetCDF, TPR, TNG and CIF through chemfiles" OFF)

target_sources(gofr PRIVATE
  array_trajectory.cpp byte_stream.cpp chemfiles_formats.cpp dcd.cpp elements.cpp fields.cpp
  formats.cpp gro.cpp id_order.cpp input_file.cpp joined_trajectory.cpp lammps_data.cpp
  lammps_dump.cpp lines.cpp pdb.cpp prmtop.cpp psf.cpp text_trajectory.cpp topology.cpp
  trajectory.cpp trr.cpp xdatcar.cpp xdr_trajectory.cpp xtc.cpp xyz.cpp)
target_link_libraries(gofr PRIVATE ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA)

if(GOFR_CHEMFILES)
  # Not find_package: conda's CMake files would put conda's whole prefix on the search paths.
  set(prefix ${PROJECT_SOURCE_DIR}/build/toolchains/chemfiles)
  find_path(GOFR_CHEMFILES_INCLUDE_DIR chemfiles.hpp HINTS ${prefix}/include)
  find_library(GOFR_CHEMFILES_LIBRARY chemfiles HINTS ${prefix}/lib)
  if(NOT GOFR_CHEMFILES_INCLUDE_DIR OR NOT GOFR_CHEMFILES_LIBRARY)
    message(FATAL_ERROR "chemfiles was not found. Run scripts/setup chemfiles, or add its prefix "
                        "to CMAKE_PREFIX_PATH.")
  endif()
  target_sources(gofr PRIVATE chemfiles_adapter.cpp)
  set_source_files_properties(chemfiles_adapter.cpp TARGET_DIRECTORY gofr PROPERTIES
    COMPILE_OPTIONS "-isystem${GOFR_CHEMFILES_INCLUDE_DIR}")
  target_link_libraries(gofr PRIVATE ${GOFR_CHEMFILES_LIBRARY})
  target_compile_definitions(gofr INTERFACE GOFR_HAS_CHEMFILES)
else()
  target_sources(gofr PRIVATE chemfiles_absent.cpp)
endif()
