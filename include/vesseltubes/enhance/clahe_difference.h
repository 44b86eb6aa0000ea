#pragma once

#include "vesseltubes/enhance/enhancer.h"

namespace vesseltubes {

/// The connected-tube paper's pre-processing.
struct ClaheDifferenceOptions {
  /// Whether the input's vessels are brighter than their surroundings.
  bool brightVessels = false;
  /// Radius of the top-hat's disk, in pixels: wider vessels are not enhanced.
  double topHatRadius = 6;

  template <class Visitor>
  void visit(Visitor&& v) {
    v("brightVessels", brightVessels, 0, 1);
    v("topHatRadius", topHatRadius, 1, 200);
  }
};

/// Gives DImg and DImg6, from 0 to 255, of the source's vessel channel.
std::unique_ptr<Enhancer> makeClaheDifferenceEnhancer(const ImageSource& source,
                                                      const ClaheDifferenceOptions& options,
                                                      const Execution& execution);

}  // namespace vesseltubes
