find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME VesselTubesCommandTests
  COMMAND Python3::Interpreter -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST VesselTubesCommandTests PROPERTY ENVIRONMENT
  VESSELTUBES_COMMAND=$<TARGET_FILE:vesseltubes> "VESSELTUBES_SANITIZED=${VESSELTUBES_SANITIZE}")

add_executable(VesselTubesAppTests tre_in_itk_test.cxx workers_test.cxx ${PROJECT_SOURCE_DIR}/apps/cli/workers.cxx)
target_link_libraries(VesselTubesAppTests PRIVATE VesselTubesIO ${sceneLibraries} ${gtest})
add_test(NAME VesselTubesAppTests COMMAND VesselTubesAppTests)
