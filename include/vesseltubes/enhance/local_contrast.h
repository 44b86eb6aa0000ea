#pragma once

#include "vesseltubes/enhance/enhancer.h"

namespace vesseltubes {

/// The default method's pre-processing: contrast against a median background. Sizes are in grid units.
struct LocalContrastOptions {
  /// Whether the input's vessels are brighter than their surroundings.
  bool brightVessels = false;
  /// Radius of the background's window. It must be well above the widest vessel's radius.
  double backgroundRadius = 21;
  /// The background is this quantile of the window, counted from the vessels' side: they bias a true median.
  double backgroundQuantile = 0.53;
  /// How far contrast is taken relative to the local brightness (1), as uneven lighting asks, or not at all
  /// (0).
  double shading = 0.94;
  /// The strongest vessels fill about this share of the image. Their contrast is scaled to 1.
  double strongShare = 0.03;
  /// The step between the input's grey values: 1 for whole numbers. Contrast is not scaled up so far that the
  /// steps of a smooth slope look like vessels.
  double greyStep = 0;
  /// The detection image is clipped here on the side away from the vessels, so that a gap between two
  /// lesions does not look like one.
  double lesionClip = 0.24;
  /// Contrast is 0 this near to the mask's edge, which is often darker than the retina.
  double rimWidth = 3.3;

  template <class Visitor>
  void visit(Visitor&& v) {
    v("brightVessels", brightVessels, 0, 1);
    v("backgroundRadius", backgroundRadius, 1e-6, 1e6);
    v("backgroundQuantile", backgroundQuantile, 0.1, 0.9);
    v("shading", shading, 0, 1);
    v("strongShare", strongShare, 0, 0.5);
    v("greyStep", greyStep, 0, 1e9);
    v("lesionClip", lesionClip, 0, 1e6);
    v("rimWidth", rimWidth, 0, 1e6);
  }
};

/// Both outputs are 0 on the background and near -1 on a strong vessel.
std::unique_ptr<Enhancer> makeLocalContrastEnhancer(const ImageSource& source,
                                                    const LocalContrastOptions& options,
                                                    const Execution& execution);

}  // namespace vesseltubes
