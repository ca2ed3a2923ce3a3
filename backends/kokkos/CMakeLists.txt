# Kokkos_ROOT names an installation of your own, which decides the device. The component keeps its
# compiler to this folder.
gofr_require(Kokkos libtrilinos-kokkos-dev OPTIONAL_COMPONENTS separable_compilation)
# The limits are what Kokkos gives a team on a T4 and on an MI250.
gofr_add_backend(kokkos SCRATCH_LIMITS 40936 57320
  SOURCES backend.cpp naive.cpp tiled.cpp tuned.cpp LIBRARIES Kokkos::kokkos)

if(Kokkos_INCLUDE_DIRS)
  # In Trilinos's Kokkos, which is Debian's, the target names a folder that does not exist.
  set_property(TARGET Kokkos::kokkos PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${Kokkos_INCLUDE_DIRS})
endif()

if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL|OPENMPTARGET|OPENACC")
  target_sources(gofr_backend_kokkos PRIVATE host.cpp)
endif()

if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  kokkos_compilation(TARGET gofr_backend_kokkos)
  # Left to itself, fmt 9 does not compile as C++20 under nvcc.
  target_compile_definitions(gofr_backend_kokkos PRIVATE FMT_USE_CONSTEXPR=1)
  # Its launcher must see the compiler first.
  set_target_properties(gofr_backend_kokkos PROPERTIES CXX_COMPILER_LAUNCHER "")
  # The device's flags would reach the compiler that links the program.
  set_property(TARGET Kokkos::kokkoscore PROPERTY INTERFACE_LINK_OPTIONS "")
endif()

if(Kokkos_ENABLE_CUDA AND Kokkos_ARCH MATCHES "(VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)([0-9]+)")
  target_compile_definitions(gofr_backend_kokkos PRIVATE GOFR_OLDEST_GPU=${CMAKE_MATCH_2})
endif()

string(JOIN " " description Kokkos ${Kokkos_VERSION} ${Kokkos_DEVICES} ${Kokkos_ARCH})
if(Kokkos_ENABLE_CUDA)
  string(APPEND description " on ${Kokkos_CXX_COMPILER_ID} ${Kokkos_CXX_COMPILER_VERSION}")
endif()
set_property(GLOBAL PROPERTY GOFR_BACKEND_COMPILER "${description}")
