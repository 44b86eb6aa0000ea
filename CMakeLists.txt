cmake_minimum_required(VERSION 3.16.3)
project(VesselTubes VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

set(ITK_NO_IO_FACTORY_REGISTER_MANAGER ON)
find_package(ITK 5.2 REQUIRED COMPONENTS ITKCommon ITKSpatialObjects)
find_package(hwy REQUIRED)
add_subdirectory(src)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
