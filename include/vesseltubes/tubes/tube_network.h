#pragma once

#include <cstdint>

#include "vesseltubes/execution.h"
#include "vesseltubes/image.h"
#include "vesseltubes/vessel_tree.h"

namespace vesseltubes {

/// The marked point process. Sizes are in grid units; the defaults are the paper's.
struct TubeNetworkOptions {
  double minHalfLength = 3;   ///< a_min
  double maxHalfLength = 16;  ///< a_max
  double minRadius = 1;       ///< b_min
  double maxRadius = 6;       ///< b_max
  bool brightTubes = false;
  /// From 0 to 1: more keeps fainter tubes.
  double sensitivity = 0.5;
  std::uint32_t seed = 0;

  template <class Visitor>
  void visit(Visitor&& v) {
    v("minHalfLength", minHalfLength, 1e-6, 1e6);
    v("maxHalfLength", maxHalfLength, 1e-6, 1e6);
    v("minRadius", minRadius, 1e-6, 1e6);
    v("maxRadius", maxRadius, 1e-6, 1e6);
    v("brightTubes", brightTubes, 0, 1);
    v("sensitivity", sensitivity, 0, 1);
    v("seed", seed, 0, 4294967295.0);
  }
};

/// Fits connected tubes to an enhanced image. Each vessel is a chain of tubes, with a point at each joint.
VesselTree fitTubeNetwork(FloatView detection, MaskView mask, const TubeNetworkOptions& options,
                          const Execution& execution);

/// Sets the voxels of `mask` that lie inside a vessel to 1, and the others to 0.
void drawVessels(const VesselTree& vessels, ImageView<std::uint8_t> mask, const Execution& execution);

}  // namespace vesseltubes
