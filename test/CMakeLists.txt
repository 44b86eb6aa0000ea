find_package(GTest REQUIRED)

add_library(VesselTubesPhantoms STATIC phantoms.cxx)
target_include_directories(VesselTubesPhantoms PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(VesselTubesPhantoms PUBLIC VesselTubes)

file(GLOB coreTests CONFIGURE_DEPENDS core/*.cxx)
add_executable(VesselTubesCoreTests ${coreTests})
target_include_directories(VesselTubesCoreTests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(VesselTubesCoreTests PRIVATE VesselTubesPhantoms hwy::hwy GTest::gtest_main)
add_test(NAME VesselTubesCoreTests COMMAND VesselTubesCoreTests)
