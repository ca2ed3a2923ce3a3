# Gets the source of a library's pinned release.
include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/releases.cmake)

set(GOFR_MIRROR "$ENV{GOFR_MIRROR}" CACHE STRING
    "The URL of a folder that holds the archives of cmake/pinned/releases.cmake, such as file:///opt/src")

# Sets <package>_source to its folder, or else <package>_trouble to the reason.
function(gofr_fetch package)
  list(POP_FRONT ${package}_release url hash)
  cmake_path(GET url FILENAME name)
  if(GOFR_MIRROR)
    set(url ${GOFR_MIRROR}/${name})
  endif()
  set(archive ${FETCHCONTENT_BASE_DIR}/${package}-${name})
  string(TOUPPER ${package} upper)
  string(TOLOWER ${package} lower)

  if(FETCHCONTENT_FULLY_DISCONNECTED AND NOT FETCHCONTENT_SOURCE_DIR_${upper}
     AND NOT EXISTS ${FETCHCONTENT_BASE_DIR}/${lower}-src)
    return()
  endif()

  # FetchContent could download it too, but would stop at the first failure, with pages of its own.
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper} AND NOT EXISTS ${archive})
    message(STATUS "Fetching ${package} from ${url}")
    file(DOWNLOAD ${url} ${archive}.part STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 20)
    list(POP_FRONT status failed reason)
    if(NOT failed)
      file(SHA256 ${archive}.part found)
      set(reason "its SHA-256 is not that of the pinned release")
    endif()
    if(failed OR NOT found STREQUAL hash)
      set(${package}_trouble "${url}: ${reason}" PARENT_SCOPE)
      return()
    endif()
    file(RENAME ${archive}.part ${archive})
  endif()

  # With no such subfolder, it only unpacks.
  FetchContent_Declare(${package} URL ${archive} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${package})
  set(${package}_source ${${lower}_SOURCE_DIR} PARENT_SCOPE)
endfunction()
