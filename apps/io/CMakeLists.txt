# The writers that the Slicer module shares: they need only the module and VTK.
find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel IOXML)
add_library(VesselTubesWriters STATIC table.cxx tube_model.cxx)
target_include_directories(VesselTubesWriters PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(VesselTubesWriters PUBLIC VesselTubes VTK::CommonCore VTK::CommonDataModel PRIVATE VTK::IOXML)
if(NOT VESSELTUBES_BUILD_APPS)
  return()
endif()

find_package(ITK 5.2 REQUIRED COMPONENTS ITKIOGDCM ITKIOMeta ITKIONIFTI ITKIONRRD)
find_package(nlohmann_json 3 REQUIRED)
find_package(SDL3 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GObject REQUIRED IMPORTED_TARGET gobject-2.0)
# Not through pkg-config, which would ask for the development files of all that libvips links.
find_path(VIPS_INCLUDE_DIR vips/vips.h REQUIRED)
find_library(VIPS_LIBRARY vips REQUIRED)

foreach(file report.html report.css table.js viewer.js)
  string(MAKE_C_IDENTIFIER ${file} variable)
  file(READ report/${file} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/${file})
endforeach()
configure_file(report/report_page.h.in generated/io/report_page.h @ONLY)

add_library(VesselTubesIO STATIC
  analysis.cxx batch.cxx batch_settings.cxx bitmap_codec.cxx dicom.cxx files.cxx gather.cxx inputs.cxx
  medical_codec.cxx output_folder.cxx output_names.cxx outputs.cxx overlay.cxx pairing.cxx photograph_codec.cxx
  picture.cxx read.cxx report.cxx segment_picture.cxx size_limits.cxx text.cxx tube_file.cxx)
target_include_directories(VesselTubesIO PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(VesselTubesIO SYSTEM PUBLIC ${ITK_INCLUDE_DIRS} PRIVATE ${VIPS_INCLUDE_DIR})
target_link_libraries(VesselTubesIO PUBLIC VesselTubesWriters
  PRIVATE ${ITK_LIBRARIES} gdcmCommon gdcmDSED ITKniftiio ITKznz ${VIPS_LIBRARY} PkgConfig::GObject SDL3::SDL3 nlohmann_json::nlohmann_json)
set_source_files_properties(batch_settings.cxx PROPERTIES
  COMPILE_DEFINITIONS VESSELTUBES_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  target_compile_options(VesselTubesIO PRIVATE -Wall -Wextra)
endif()
