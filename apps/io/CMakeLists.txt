# The writers that the Slicer module shares: they need only the module and VTK.
find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel IOXML)
add_library(VesselTubesWriters STATIC table.cxx tube_model.cxx)
target_include_directories(VesselTubesWriters PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(VesselTubesWriters PUBLIC VesselTubes VTK::CommonCore VTK::CommonDataModel PRIVATE VTK::IOXML)
