# Builds as a part of VesselTubes, or by itself against an installed one.
cmake_minimum_required(VERSION 3.16.3...3.31)
project(VesselTubesExamples LANGUAGES C CXX)

if(TARGET VesselTubes)
  set(vesselTubes VesselTubes)
else()
  find_package(VesselTubes REQUIRED)
  set(vesselTubes VesselTubes::VesselTubes)
endif()

# ITK's use file registers the file formats that are named here.
set(ITK_NO_IO_FACTORY_REGISTER_MANAGER OFF)
find_package(ITK REQUIRED COMPONENTS ITKIOJPEG ITKIOMeta ITKIOPNG ITKIOTIFF)
include(${ITK_USE_FILE})
link_libraries(${vesselTubes} ${ITK_LIBRARIES})

add_executable(StreamedStages StreamedStages.cxx)
add_executable(WalkTubeTree WalkTubeTree.cxx)

set(vtkParts FiltersCore IOImage ImagingStencil)
find_package(VTK 9 QUIET COMPONENTS ${vtkParts})
if(VTK_FOUND)
  add_executable(DrawWithVTK DrawWithVTK.cxx)
  target_link_libraries(DrawWithVTK ${VTK_LIBRARIES})
endif()

if(BUILD_TESTING)
  include(Tests.cmake)
endif()
