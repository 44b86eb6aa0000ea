itk_module(VesselTubes
  DEPENDS
    ITKCommon
    ITKSpatialObjects
  TEST_DEPENDS
    ITKGoogleTest
    ITKMesh
    ITKMetaIO
  DESCRIPTION
    "Finds blood vessels in photographs and volumes, as a mask and a tree of tubes, with no training data."
  EXCLUDE_FROM_DEFAULT
)
