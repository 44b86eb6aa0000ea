#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/picture.h"
#include "io/table.h"
#include "io/tube_file.h"
#include "vesseltubes/job.h"

namespace vesseltubes::io {

/// The result for one input. The masks, the tree and the disc are in the space of `gridOf(geometry)`.
struct Analysis {
  Geometry geometry;
  /// Where a given mask or tree was measured: a mask that was not given is empty, and there are no
  /// parameters.
  JobResult result;
  /// Whether the job ran, so that the summary's polarity and scale are known.
  bool segmented = false;
  /// "mm" or "px".
  std::string unit;
  /// The millimetres between a pixel and the next along x, where the unit is "mm".
  std::optional<double> pixelSize;
  Measures measures;
};

/// The whole job, through itk::VesselSegmentationImageFilter, and its measures. `field` may be empty.
/// `pixelSize`, in millimetres, replaces the geometry's. The options' radii are in the unit of the results,
/// and their disc in pixels.
Analysis segmentPicture(const Picture& picture, MaskView field, JobOptions options,
                        std::optional<double> pixelSize, const Execution& execution);

/// What may come with a mask or a tree that is to be measured.
struct MeasureContext {
  /// Gives the field of view, the optic disc and the quality.
  std::optional<Picture> photograph;
  Mask field;
  std::optional<Disc> disc;
  std::optional<double> pixelSize;
};

/// Builds the tree of a mask from any tool, and measures it.
Analysis measureMask(const Mask& vessels, const Geometry& geometry, const MeasureContext& context,
                     const Execution& execution);

/// Measures the tubes of a .tre file as they are linked. Another tool's tubes are taken to lie in the
/// photograph's physical space, where there is one.
Analysis measureTubes(const TubeFile& file, MeasureContext context, const Execution& execution);

/// The size of one grid unit in the unit of the results, along x.
double unitSizeOf(const Geometry& geometry, std::optional<double> pixelSize);

/// Fills the analysis's unit, pixel size and measures from its geometry and result.
void addMeasures(Analysis& analysis, std::optional<double> pixelSize, const Execution& execution);

/// The columns of summary.csv: "input", "status", "message", "unit", `imageColumns()`, and some more.
const std::vector<std::string>& summaryColumns();

/// `output` is the path of one of the input's outputs, which shows the name that they all have.
Row summaryRow(const std::string& input, const Analysis& analysis, const std::string& output = "");
Row failedRow(const std::string& input, const std::string& message);

}  // namespace vesseltubes::io
