#pragma once

#include <memory>

#include "vesseltubes/execution.h"
#include "vesseltubes/pixels.h"

namespace vesseltubes {

/// An enhancement that has gathered its statistics of the whole image, and can now give any region.
class Enhancer {
 public:
  virtual ~Enhancer() = default;

  /// The voxels that `run` reads for this output region.
  virtual Region inputRegion(const Region& output) const = 0;

  /// Fills both images, which have the size of `output`. Vessels are darker than their surroundings in both,
  /// and both continue smoothly past the mask. Any split into regions gives the same values.
  virtual void run(const Patch& input, const Region& output, ImageView<float> detection,
                   ImageView<float> segmentation, const Execution& execution) const = 0;
};

}  // namespace vesseltubes
