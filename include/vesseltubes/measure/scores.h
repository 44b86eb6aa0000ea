#pragma once

#include <optional>

#include "vesseltubes/execution.h"
#include "vesseltubes/image.h"

namespace vesseltubes {

/// How well a mask agrees with a true one. A score whose denominator is zero has no value.
struct Scores {
  std::optional<double> sensitivity, specificity, accuracy, gMean, f1, mcc, clDice;
  /// The share of the truth's skeleton that lies inside the result.
  std::optional<double> centreLineRecall;
};

/// Scores the voxels inside `field`, or all where it is empty. Throws std::invalid_argument for unequal
/// sizes.
Scores scoreMask(MaskView result, MaskView truth, MaskView field, const Execution& execution);

}  // namespace vesseltubes
