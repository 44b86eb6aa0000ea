# Runs each example on scikit-image's photograph of a retina.
execute_process(COMMAND python -c "import importlib.util as u; print(u.find_spec('skimage').submodule_search_locations[0])"
  OUTPUT_VARIABLE skimage OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_file(VESSELTUBES_EXAMPLE_PHOTOGRAPH retina.jpg PATHS ${skimage}/data NO_DEFAULT_PATH)
if(NOT VESSELTUBES_EXAMPLE_PHOTOGRAPH)
  message(STATUS "Set VESSELTUBES_EXAMPLE_PHOTOGRAPH to a photograph of a retina to test the examples")
  return()
endif()

function(add_example_test example expected)
  if(TARGET ${example})
    add_test(NAME Example${example} COMMAND ${example} ${VESSELTUBES_EXAMPLE_PHOTOGRAPH} ${ARGN})
    set_tests_properties(Example${example} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endif()
endfunction()

set(many "[1-9][0-9]+")
add_example_test(StreamedStages "Wrote the mask of ${many} vessels" mask.mha)
add_example_test(WalkTubeTree "\n  vessel [0-9]+: length [1-9].*\n${many} vessels")
add_example_test(DrawWithVTK "Drew ${many} vessels" drawing.png)
