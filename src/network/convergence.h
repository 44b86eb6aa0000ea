#pragma once

#include <vector>

#include "vesseltubes/image.h"
#include "vesseltubes/vessel_tree.h"

namespace vesseltubes {

/// How strongly wide vessels point at each place from several sides. The map's spacing is in pixels.
FloatImage vesselConvergence(const std::vector<CentreLine>& vessels, Index3 imageSize, float fieldDiameter);

}  // namespace vesseltubes
