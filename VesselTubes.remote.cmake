# Copy this file into ITK's Modules/Remote, then configure ITK with
#   -DModule_VesselTubes=ON -DModule_VesselTubes_GIT_REPOSITORY=<the URL or path of this repository>
set(Module_VesselTubes_GIT_REPOSITORY "" CACHE STRING "The git repository of VesselTubes")
mark_as_advanced(Module_VesselTubes_GIT_REPOSITORY)
if(Module_VesselTubes AND NOT Module_VesselTubes_GIT_REPOSITORY)
  message(FATAL_ERROR "Set Module_VesselTubes_GIT_REPOSITORY to the URL or path of the VesselTubes repository")
endif()

itk_fetch_module(VesselTubes
  "Finds blood vessels in photographs and volumes, as a mask and a tree of tubes, with no training data."
  MODULE_COMPLIANCE_LEVEL 2
  GIT_REPOSITORY ${Module_VesselTubes_GIT_REPOSITORY}
  GIT_TAG main
)
