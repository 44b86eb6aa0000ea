file(GLOB filterTests CONFIGURE_DEPENDS *.cxx)
add_executable(VesselTubesFilterTests ${filterTests})
target_include_directories(VesselTubesFilterTests SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(VesselTubesFilterTests PRIVATE VesselTubesPhantoms ${sceneLibraries} ${gtest})
if(NOT MSVC)
  # The work is in the library; optimising ITK's templates would only slow the build.
  target_compile_options(VesselTubesFilterTests PRIVATE -O0 -Wall -Wextra)
endif()
add_test(NAME VesselTubesFilterTests COMMAND VesselTubesFilterTests)
# So that four threads are real ones, on a machine of any size.
set_tests_properties(VesselTubesFilterTests PROPERTIES ENVIRONMENT ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS=4)
