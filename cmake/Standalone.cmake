# The library and its CMake package, for an installed ITK, which lacks ITK's module macros.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
option(BUILD_TESTING "Build the tests, which need GoogleTest" OFF)
enable_testing()

add_subdirectory(src)
add_library(VesselTubes::VesselTubes ALIAS VesselTubes)

option(VESSELTUBES_INSTALL_DEVELOPMENT "Install the library, its headers and its CMake package" ON)
if(VESSELTUBES_INSTALL_DEVELOPMENT)
  include(GNUInstallDirs)
  include(CMakePackageConfigHelpers)
  set(packageDir ${CMAKE_INSTALL_LIBDIR}/cmake/VesselTubes)
  set(headerDir ${CMAKE_INSTALL_INCLUDEDIR}/VesselTubes)
  configure_package_config_file(cmake/VesselTubesConfig.cmake.in VesselTubesConfig.cmake
    INSTALL_DESTINATION ${packageDir})
  write_basic_package_version_file(VesselTubesConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(TARGETS VesselTubes EXPORT VesselTubesTargets COMPONENT Development INCLUDES DESTINATION ${headerDir})
  install(DIRECTORY include/ DESTINATION ${headerDir} COMPONENT Development)
  install(EXPORT VesselTubesTargets NAMESPACE VesselTubes:: DESTINATION ${packageDir} COMPONENT Development)
  install(FILES ${PROJECT_BINARY_DIR}/VesselTubesConfig.cmake ${PROJECT_BINARY_DIR}/VesselTubesConfigVersion.cmake
    DESTINATION ${packageDir} COMPONENT Development)
endif()
