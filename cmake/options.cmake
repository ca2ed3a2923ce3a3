# The compiler options of gofr's own code, as the target gofr_options.

set(GOFR_FAST_MATH "-ffast-math|-Ofast|-funsafe-math|-fassociative-math|-freciprocal-math")
if(CMAKE_CXX_FLAGS MATCHES "${GOFR_FAST_MATH}" OR CMAKE_CUDA_FLAGS MATCHES "use_fast_math")
  message(FATAL_ERROR "gofr's counts are exact only under IEEE arithmetic: build without fast math.")
endif()

add_library(gofr_options INTERFACE)
set(gnu_like "$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang,IntelLLVM>")

# No contraction, so that results do not depend on the compiler. The other two change no value:
# they let roots and rounding be vectorised.
set(GOFR_FLOAT_FLAGS -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_compile_options(gofr_options INTERFACE
  "$<${gnu_like}:${GOFR_FLOAT_FLAGS};-Wall;-Wextra;-Wpedantic;-Wshadow;-Wnon-virtual-dtor>"
  "$<${gnu_like}:-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANG_AND_ID:CXX,NVHPC>:-Kieee>")

if(GOFR_WERROR)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

if(GOFR_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(gofr_options INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  target_compile_definitions(gofr_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(gofr_options INTERFACE ${sanitizers})
endif()

# For libraries whose loops take no share of a run's time. They then compile much faster.
function(gofr_optimise_lightly)
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
    foreach(target IN LISTS ARGN)
      target_compile_options(${target} PRIVATE "$<$<AND:$<CONFIG:Release>,${gnu_like}>:-O1>")
    endforeach()
  endif()
endfunction()
