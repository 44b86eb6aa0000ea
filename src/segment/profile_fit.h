#pragma once

#include "vesseltubes/segment/tube_segmentation.h"

namespace vesseltubes {

/// The image across a vessel at one point, with vessels bright.
struct CrossSection {
  /// The value at the walls, and the vessel's height above its surroundings.
  float wallValue = 0, height = 0, surprise = 0, asym = 0, soft = 0, bulge = 0;
};

struct FittedLine {
  CentreLine points;
  std::vector<CrossSection> sections;
};

/// Moves a chain of tubes to the middle between the vessel's walls, takes its radii from them, and ends it
/// where the vessel fades.
FittedLine fitProfiles(FloatView image, const CentreLine& chain, const TubeSegmentationOptions& options);

}  // namespace vesseltubes
