#pragma once

#include "plan.h"

// Brings the input to the sizes that a plan asks for. What comes out measures in working voxels.
namespace vesseltubes {

/// The input in grey at one size. It is the caller's own pixels where nothing has to change.
class ResizedInput {
 public:
  ResizedInput(const Pixels& image, const Mask& field, Index3 size, const Plan& plan,
               const Execution& execution);

  const ImageSource& source() const { return source_; }

 private:
  FloatImage grey_;
  Mask field_;
  ImageSource source_;
};

struct Enhanced {
  /// The detection image and the field have the working size, and the segmentation image the detail size.
  FloatImage detection, segmentation;
  Mask field;
};

Enhanced enhance(const Pixels& image, const Mask& field, const Plan& plan, Method method,
                 const Execution& execution);

}  // namespace vesseltubes
