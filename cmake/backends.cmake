# Decides which backends a build holds (GOFR_BACKENDS), and defines how one is added.

set(chosen ${GOFR_BACKEND})
if(chosen STREQUAL "auto")
  set(chosen serial)
  if(GOFR_NVCC)
    set(chosen cuda)
  endif()
endif()
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/backends/${chosen}/CMakeLists.txt)
  message(FATAL_ERROR "GOFR_BACKEND is '${chosen}', but there is no backends/${chosen}/CMakeLists.txt.")
endif()
set(GOFR_BACKENDS serial simd ${chosen})
list(REMOVE_DUPLICATES GOFR_BACKENDS)
# The last is the build's own. A learner's kernel is compiled as one of its sources.
list(GET GOFR_BACKENDS -1 GOFR_MODEL)
set(GOFR_EXERCISE "" CACHE FILEPATH "The kernel of the backend 'exercise'; see scripts/exercise")
if(GOFR_EXERCISE)
  list(INSERT GOFR_BACKENDS -1 exercise)
endif()
message(STATUS "gofr backends: ${GOFR_BACKENDS}")

# Adds the library gofr_backend_<name>, whose sources define gofr::backends::<name>::entry(),
# with _ for any - in the name. KERNELS are those that it has, if not all.
# OPTIONS are compiler options, such as offload flags, for these sources alone.
# The conformance suite runs once more with --host for ALSO_ON_HOST, and once more on the tuned
# kernel for each of SCRATCH_LIMITS, in bytes of on-chip memory.
function(gofr_add_backend name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALSO_ON_HOST" "" "SOURCES;LIBRARIES;OPTIONS;SCRATCH_LIMITS;KERNELS")
  if(NOT arg_KERNELS)
    set(arg_KERNELS naive tiled tuned)
  endif()
  if(name STREQUAL GOFR_MODEL)
    list(APPEND arg_SOURCES ${GOFR_EXERCISE})
  endif()
  add_library(gofr_backend_${name} STATIC ${arg_SOURCES})
  target_compile_options(gofr_backend_${name} PRIVATE ${arg_OPTIONS})
  target_link_libraries(gofr_backend_${name} PRIVATE gofr_tiling gofr_options ${arg_LIBRARIES})
  set_target_properties(gofr_backend_${name} PROPERTIES
    GOFR_ALSO_ON_HOST ${arg_ALSO_ON_HOST} GOFR_SCRATCH_LIMITS "${arg_SCRATCH_LIMITS}"
    GOFR_KERNELS "${arg_KERNELS}")
  set_property(GLOBAL APPEND PROPERTY GOFR_BACKEND_OPTIONS ${arg_OPTIONS})
endfunction()
