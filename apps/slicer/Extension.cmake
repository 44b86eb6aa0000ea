# Makes the project a 3D Slicer extension. The top CMakeLists.txt includes it when Slicer_DIR is set.
set(EXTENSION_CATEGORY Segmentation)
set(EXTENSION_CONTRIBUTORS "The VesselTubes project")
set(EXTENSION_DESCRIPTION "Finds and measures blood vessels in photographs and volumes, with no training data.")
set(EXTENSION_LICENSE_FILE ${PROJECT_SOURCE_DIR}/LICENSE)
set(EXTENSION_DEPENDS NA)

find_package(Slicer REQUIRED)
include(${Slicer_USE_FILE})

set(VESSELTUBES_BUILD_SLICER ON CACHE BOOL "Build the 3D Slicer module" FORCE)
set(VESSELTUBES_INSTALL_DEVELOPMENT OFF CACHE BOOL "Install the library, its headers and its CMake package")
# Slicer turns testing on, but has no GoogleTest.
set(BUILD_TESTING OFF)
# A fetched Highway is linked in, so the package needs no library from this machine.
set(CMAKE_DISABLE_FIND_PACKAGE_hwy ON)
