file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cxx)
add_library(VesselTubes STATIC ${sources})
target_include_directories(VesselTubes PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(VesselTubes SYSTEM PUBLIC ${ITK_INCLUDE_DIRS})
target_link_libraries(VesselTubes PUBLIC ${ITKCommon_LIBRARIES} PRIVATE hwy::hwy)

# One target of each x86 vector width is enough; the others only lengthen the build.
target_compile_definitions(VesselTubes PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
if(NOT MSVC)
  # Without contraction, a voxel's value does not depend on where a loop's vector part ends.
  target_compile_options(VesselTubes PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra)
endif()
