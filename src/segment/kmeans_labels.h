#pragma once

#include "vesseltubes/segment/tube_segmentation.h"

namespace vesseltubes {

/// Equations 4 and 5: the distance of a grey value from a cluster, from 0 to 1.
float greyDistance(float grey, float mean, float variance, const TubeSegmentationOptions& options);

/// Equation 6: the distance from the vessel's cluster of a voxel this far from the axis of a tube, from 0
/// to 1.
float locationDistance(float fromAxis, float radius, const TubeSegmentationOptions& options);

/// Clusters the voxels around each three connected tubes, and gives D0 - D1 for those of the middle one:
/// positive on a vessel. Each point of the chains gets the radius of the vessel that was labelled around it.
FloatImage clusterAroundTubes(FloatView image, std::vector<CentreLine>& chains,
                              const TubeSegmentationOptions& options, const Execution& execution);

}  // namespace vesseltubes
