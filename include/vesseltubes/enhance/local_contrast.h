#pragma once

#include "vesseltubes/enhance/enhancer.h"

namespace vesseltubes {

/// The default method's pre-processing: contrast against a median background.
struct LocalContrastOptions {
  /// Whether the input's vessels are brighter than their surroundings.
  bool brightVessels = false;
  /// Half the side of the background's window, in grid units. It must be well above the widest vessel's
  /// radius.
  double backgroundRadius = 14;

  template <class Visitor>
  void visit(Visitor&& v) {
    v("brightVessels", brightVessels, 0, 1);
    v("backgroundRadius", backgroundRadius, 1e-6, 1e6);
  }
};

/// Both outputs are 0 on the background and near -1 on a strong vessel.
std::unique_ptr<Enhancer> makeLocalContrastEnhancer(const ImageSource& source,
                                                    const LocalContrastOptions& options,
                                                    const Execution& execution);

}  // namespace vesseltubes
