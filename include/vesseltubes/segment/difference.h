#pragma once

#include <memory>

#include "vesseltubes/execution.h"
#include "vesseltubes/pixels.h"

namespace vesseltubes {

enum class DifferenceVariant { Median, Mean, Gaussian, MedianMean, MedianGaussian, MeanGaussian };

/// The difference-image paper. Sizes are in pixels.
struct DifferenceOptions {
  DifferenceVariant variant = DifferenceVariant::Median;
  /// Whether the input's vessels are brighter than their surroundings.
  bool brightVessels = false;
  /// The cut is the cluster boundary that marks the share of pixels nearest to this.
  double vesselShare = 0.14;

  template <class Visitor>
  void visit(Visitor&& v) {
    v("variant", variant, 0, 5);
    v("brightVessels", brightVessels, 0, 1);
    v("vesselShare", vesselShare, 0, 1);
  }
};

/// The method with its clusters fitted to the whole image; it can then give any region.
class DifferenceSegmenter {
 public:
  virtual ~DifferenceSegmenter() = default;

  /// The pixels that `run` reads for this output region.
  virtual Region inputRegion(const Region& output) const = 0;

  /// Fills `vessels`, which has the size of `output`. Any split into regions gives the same values.
  virtual void run(const Patch& input, const Region& output, ImageView<std::uint8_t> vessels,
                   const Execution& execution) const = 0;
};

std::unique_ptr<DifferenceSegmenter> makeDifferenceSegmenter(const ImageSource& source,
                                                             const DifferenceOptions& options,
                                                             const Execution& execution);

}  // namespace vesseltubes
