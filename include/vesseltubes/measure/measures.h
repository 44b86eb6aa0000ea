#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vesseltubes/execution.h"
#include "vesseltubes/image.h"
#include "vesseltubes/vessel_tree.h"

namespace vesseltubes {

/// A number, or the reason why there is none.
struct Measurement {
  std::optional<double> value;
  std::string reason;
};

/// One measurement for each name of `segmentColumns()` or `imageColumns()`, in that order.
using MeasurementRow = std::vector<Measurement>;

struct MeasureInput {
  /// Where a mask is empty (not given), what depends on it is left unmeasured.
  MaskView vessels, field;
  std::optional<Disc> disc;
  /// The size of one grid unit in the unit of the results: millimetres per pixel, or 1.
  double unitSize = 1;
};

struct Measures {
  /// A row for each vessel of the tree.
  std::vector<MeasurementRow> segments;
  MeasurementRow image;
};

/// "id", "parent", "length", "width", "arc_over_chord", ...
const std::vector<std::string>& segmentColumns();
/// "vessel_density", "total_length", "mean_width", "arc_over_chord", "fractal_dimension", ...
const std::vector<std::string>& imageColumns();

Measures measureTree(const VesselTree& tree, const MeasureInput& input, const Execution& execution);

}  // namespace vesseltubes
