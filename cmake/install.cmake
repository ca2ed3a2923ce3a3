# What `cmake --install`, CPack and a Python wheel hold.

# CMake leaves folders of the source tree out of an installed file's search path.
if(GOFR_CHEMFILES)
  cmake_path(GET GOFR_CHEMFILES_LIBRARY PARENT_PATH chemfiles_folder)
  foreach(target gofr_main gofr_shared gofr_python)
    if(TARGET ${target})
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${chemfiles_folder})
    endif()
  endforeach()
endif()

# A library that was fetched is part of the binaries, so its licence goes with them.
function(gofr_install_licences destination)
  foreach(package IN LISTS GOFR_FETCHED)
    set(folder ${${package}_source})
    file(GLOB texts LIST_DIRECTORIES false ${folder}/LICENSE* ${folder}/COPYING ${folder}/COPYING.0BSD)
    install(FILES ${texts} DESTINATION ${destination}/licenses/${package})
  endforeach()
endfunction()

if(SKBUILD)
  gofr_install_licences(${SKBUILD_METADATA_DIR})
  # The command of a wheel is the program itself, so it starts as fast and treats signals alike.
  install(TARGETS gofr_main DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(TARGETS gofr_python DESTINATION gofr)
  return()
endif()

include(GNUInstallDirs)
install(TARGETS gofr_main)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
gofr_install_licences(${CMAKE_INSTALL_DOCDIR})

if(TARGET gofr_shared)
  include(CMakePackageConfigHelpers)
  set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gofr)
  install(TARGETS gofr_shared EXPORT gofr FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES include/gofr/gofr.f90 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gofr)
  install(EXPORT gofr NAMESPACE gofr:: FILE gofrTargets.cmake DESTINATION ${config_folder})
  configure_package_config_file(cmake/gofrConfig.cmake.in gofrConfig.cmake
    INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
  write_basic_package_version_file(gofrConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/gofrConfig.cmake ${PROJECT_BINARY_DIR}/gofrConfigVersion.cmake
    DESTINATION ${config_folder})
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(GOFR_DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(GOFR_DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_PACKAGE_FILE_NAME gofr-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The gofr developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The gofr program, and its library for C++, C and Fortran.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
