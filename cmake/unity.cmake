# Compiles a library's sources as one unit, since most of the time for a file goes into the
# standard headers. The files of such a library cannot use the same name for private things.
option(GOFR_UNITY "Compile each folder as one unit, which takes a fraction of the time" ON)

# Call it in the libraries' own folder, once they have all their sources and options.
function(gofr_compile_as_one)
  if(NOT GOFR_UNITY)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # This is never built. It gives editors a command for each file.
    add_library(${target}_files OBJECT EXCLUDE_FROM_ALL)
    foreach(property SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES)
      get_property(value TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${target}_files PROPERTY ${property} ${value})
    endforeach()
  endforeach()
endfunction()
