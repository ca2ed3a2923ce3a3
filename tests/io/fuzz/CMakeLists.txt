# The readers' fuzzers. They need Clang, so this is a project of its own, which scripts/fuzz builds.
cmake_minimum_required(VERSION 3.25)
project(gofr_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(source ${PROJECT_SOURCE_DIR}/../../../src)

foreach(package fmt ZLIB BZip2 LibLZMA)
  find_package(${package} REQUIRED)
endforeach()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_library(gofr STATIC ${source}/gofr/core/cell.cpp)
target_include_directories(gofr PUBLIC ${source})
target_compile_definitions(gofr PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(gofr PUBLIC -O1 -gline-tables-only ${sanitizers})
target_link_options(gofr PUBLIC ${sanitizers})
target_link_libraries(gofr PUBLIC fmt::fmt)
add_subdirectory(${source}/gofr/io io)

# "any" covers detection and decompression.
foreach(format any dcd gro lammps-data lammps-dump pdb prmtop psf trr xdatcar xtc xyz)
  add_executable(fuzz-${format} target.cpp)
  string(REPLACE any "" name ${format})
  target_compile_definitions(fuzz-${format} PRIVATE GOFR_FUZZED_FORMAT="${name}")
  target_link_libraries(fuzz-${format} PRIVATE gofr)
endforeach()
