#pragma once

#include "vesseltubes/execution.h"
#include "vesseltubes/image.h"
#include "vesseltubes/vessel_tree.h"

namespace vesseltubes {

/// Sizes are in grid units; the defaults are the paper's.
struct TubeSegmentationOptions {
  double expansion = 4;
  bool brightTubes = false;
  /// From 0 to 1: more marks more voxels, and never unmarks one.
  double sensitivity = 0.5;

  template <class Visitor>
  void visit(Visitor&& v) {
    v("expansion", expansion, 0, 1e6);
    v("brightTubes", brightTubes, 0, 1);
    v("sensitivity", sensitivity, 0, 1);
  }
};

struct TubeSegmentation {
  Mask mask;
  /// The kept vessels, with the centre lines and radii that the image gives them. `buildTree` links them.
  std::vector<CentreLine> centreLines;
};

/// Prunes the network and labels the voxels around what is left.
TubeSegmentation segmentAroundTubes(FloatView segmentation, const VesselTree& network, MaskView mask,
                                    const TubeSegmentationOptions& options, const Execution& execution);

}  // namespace vesseltubes
