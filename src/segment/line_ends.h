#pragma once

#include "segment/profile_fit.h"

namespace vesseltubes {

/// The distance between a fitted line's points, in units.
inline constexpr float kPointSpacing = 1.5F;

inline int inPoints(double length) {
  return static_cast<int>(std::lround(length / kPointSpacing));
}

/// The chain, a little longer at both ends, so that the fit can find where its vessel really ends.
CentreLine withSpareEnds(const CentreLine& chain);

/// Ends the line where its vessel fades or leaves the image; where the vessel has a round tip, at that tip's
/// centre.
void settleEnds(FloatView image, FittedLine& line, const TubeSegmentationOptions& options);

}  // namespace vesseltubes
