#include "io/analysis.h"

#include <stdexcept>

#include "io/text.h"
#include "vesseltubes/names.h"
#include "vesseltubes/network/optic_disc.h"
#include "vesseltubes/network/tree.h"

namespace vesseltubes::io {
namespace {

/// Pixels whose sides agree to this share are square.
constexpr double kSquareTolerance = 1e-4;

/// The physical distance between a voxel and the next along an axis of the grid.
double stepAlong(const itk::VesselGrid& grid, int axis) {
  Vec3 next;
  next[axis] = grid.GetSpacing()[axis];
  return grid.ToPhysical(next).EuclideanDistanceTo(grid.ToPhysical({}));
}

/// A spacing of exactly 1 is what a format says when nobody gave it one.
bool hasTrueSpacing(const Geometry& geometry) {
  for (int axis = 0; axis < 3 && geometry.physical; ++axis) {
    if (geometry.size[axis] > 1 && geometry.spacing[axis] != 1) {
      return true;
    }
  }
  return false;
}

/// Makes a photograph's grid units equal along both axes, where its pixels are `ratio` times as high as wide.
void stretch(VesselTree& tree, MeasureInput& input, float ratio) {
  for (Vessel& vessel : tree) {
    const CentreLine line = vessel.points;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const Vec3 along =
          normalized(line[std::min(i + 1, line.size() - 1)].position - line[i > 0 ? i - 1 : 0].position);
      // Areas grow by the ratio, so widths grow by what lengths leave of it.
      vessel.points[i].radius *= ratio / std::hypot(along.x, along.y * ratio);
      vessel.points[i].position.y *= ratio;
    }
  }
  input.vessels.spacing.y = input.field.spacing.y = ratio;
  if (input.disc) {
    input.disc->centre.y *= ratio;
    input.disc->radius *= std::sqrt(ratio);
  }
}

void requireSize(const std::string& what, Index3 size, const Geometry& geometry) {
  if (const Index3 wanted = gridOf(geometry).GetSize(); size != Index3{} && size != wanted) {
    throw std::invalid_argument("its " + what + " is " + sizeText(size) + ", not " + sizeText(wanted));
  }
}

float fieldDiameterOf(MaskView field) {
  const float round = roundFieldDiameter(field);
  return round > 0 ? round : static_cast<float>(std::max(field.size.x, field.size.y));
}

/// The field of view and the disc, as given or else from the photograph.
Analysis withContext(const Geometry& geometry, const std::vector<CentreLine>& lines,
                     const MeasureContext& context, const Execution& execution) {
  requireSize("field of view", context.field.size, geometry);
  requireSize("image", context.photograph ? context.photograph->pixels.size : Index3{}, geometry);
  Analysis analysis;
  analysis.geometry = geometry;
  JobResult& result = analysis.result;
  result.field = context.field;
  result.summary.disc = context.disc;
  // It decides how a volume is projected.
  result.summary.polarity = Polarity::Bright;
  if (!context.photograph) {
    return analysis;
  }
  const Pixels& pixels = context.photograph->pixels;
  if (!geometry.physical) {
    analysis.geometry = context.photograph->geometry;
  }
  if (result.field.empty()) {
    result.field = findFieldOfView(pixels, presetOf(Method::Tubes).field, execution);
  }
  if (!result.summary.disc && !isVolume(pixels.size)) {
    result.summary.disc =
        findOpticDisc(pixels, result.field, lines, fieldDiameterOf(result.field), execution);
  }
  return analysis;
}

void finishMeasuring(Analysis& analysis, const MeasureContext& context, const Execution& execution) {
  JobResult& result = analysis.result;
  if (context.photograph && !isVolume(result.field.size)) {
    result.summary.quality = assessQuality(context.photograph->pixels, result.field, result.tree,
                                           fieldDiameterOf(result.field), execution);
  }
  if (result.tree.empty()) {
    result.summary.message = "it has no vessels";
  }
  addMeasures(analysis, context.pixelSize, execution);
}

}  // namespace

Analysis measureMask(const Mask& vessels, const Geometry& geometry, const MeasureContext& context,
                     const Execution& execution) {
  if (std::count(vessels.begin(), vessels.end(), 0) < vessels.count() / 2) {
    throw std::runtime_error("more than half of it is marked: vessels must be white on black");
  }
  const std::vector<CentreLine> lines = centreLinesOfMask(vessels, execution);
  Analysis analysis = withContext(geometry, lines, context, execution);
  const Vec3 voxel = vessels.spacing;
  analysis.result.vessels = vessels;
  analysis.result.tree =
      buildTree(lines, analysis.result.summary.disc, std::max({voxel.x, voxel.y, voxel.z}), execution);
  if (isVolume(vessels.size) && analysis.result.field.empty()) {
    analysis.result.field = Mask::filled(vessels.size, 1, voxel);
  }
  finishMeasuring(analysis, context, execution);
  return analysis;
}

Analysis measureTubes(const TubeFile& file, MeasureContext context, const Execution& execution) {
  const bool onPhotograph = !file.geometry && context.photograph;
  const Geometry geometry = onPhotograph ? context.photograph->geometry : geometryFor(file);
  if (file.hasSpacing && !onPhotograph && !context.pixelSize) {
    context.pixelSize = 1;
  }
  VesselTree tree = treeInGrid(file, geometry);
  std::vector<CentreLine> lines;
  for (const Vessel& vessel : tree) {
    lines.push_back(vessel.points);
  }
  Analysis analysis = withContext(geometry, lines, context, execution);
  analysis.result.tree = std::move(tree);
  finishMeasuring(analysis, context, execution);
  return analysis;
}

double unitSizeOf(const Geometry& geometry, std::optional<double> pixelSize) {
  if (pixelSize && !(*pixelSize > 0 && std::isfinite(*pixelSize))) {
    throw std::invalid_argument("the pixel size must be a number above 0");
  }
  const itk::VesselGrid grid = gridOf(geometry);
  return pixelSize.value_or(hasTrueSpacing(geometry) ? stepAlong(grid, 0) : 1) / grid.GetSpacing().x;
}

void addMeasures(Analysis& analysis, std::optional<double> pixelSize, const Execution& execution) {
  const JobResult& result = analysis.result;
  const itk::VesselGrid grid = gridOf(analysis.geometry);
  const bool trueSpacing = hasTrueSpacing(analysis.geometry);
  analysis.pixelSize = !pixelSize && trueSpacing ? stepAlong(grid, 0) : pixelSize;
  analysis.unit = analysis.pixelSize ? "mm" : "px";

  MeasureInput input{result.vessels, result.field, result.summary.disc,
                     unitSizeOf(analysis.geometry, pixelSize)};
  const double ratio = trueSpacing && !grid.IsVolume() ? stepAlong(grid, 1) / stepAlong(grid, 0) : 1;
  VesselTree tree = result.tree;
  if (std::abs(ratio - 1) > kSquareTolerance) {
    stretch(tree, input, static_cast<float>(ratio));
  }
  analysis.measures = measureTree(tree, input, {execution.threads, {}});
}

const std::vector<std::string>& summaryColumns() {
  static const std::vector<std::string> columns = [] {
    std::vector<std::string> names{"input", "status", "message", "unit"};
    names.insert(names.end(), imageColumns().begin(), imageColumns().end());
    names.insert(names.end(),
                 {"quality", "scale", "pixel_size", "reasons", "quality_flag", "polarity", "output"});
    return names;
  }();
  return columns;
}

Row summaryRow(const std::string& input, const Analysis& analysis, const std::string& output) {
  const JobSummary& summary = analysis.result.summary;
  const bool volume = gridOf(analysis.geometry).IsVolume();
  MeasurementRow numbers = analysis.measures.image;
  numbers.push_back({summary.quality.score, volume ? "not defined in a volume" : "no photograph"});
  numbers.push_back({analysis.segmented ? std::optional(summary.scale) : std::nullopt, "not segmented here"});
  numbers.push_back({analysis.pixelSize, "not known"});

  Row row{input, "ok", summary.message, analysis.unit};
  const auto names = summaryColumns().begin() + static_cast<std::ptrdiff_t>(row.size());
  const Row cells = measurementCells(numbers, {names, summaryColumns().end()});
  row.insert(row.end(), cells.begin(), cells.end());
  row.insert(row.end(), {summary.quality.flag, analysis.segmented ? nameOf(summary.polarity) : "", output});
  return row;
}

Row failedRow(const std::string& input, const std::string& message) {
  Row row{input, "failed", message};
  row.resize(summaryColumns().size());
  return row;
}

}  // namespace vesseltubes::io
