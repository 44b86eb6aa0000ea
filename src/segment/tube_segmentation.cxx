#include "vesseltubes/segment/tube_segmentation.h"

#include "numerics/quantiles.h"
#include "numerics/resample.h"
#include "segment/kmeans_labels.h"
#include "segment/profile_fit.h"
#include "segment/pruning.h"
#include "tubes/lines.h"
#include "tubes/raster.h"
#include "vesseltubes/parameters.h"

namespace vesseltubes {
namespace {

/// Sensitivities of 0 and 1 move the walls by this much, in units.
constexpr float kWallRange = 0.8F;

/// Kept vessels, and an image that is positive on them and falls through 0 at their walls.
struct Labelled {
  std::vector<CentreLine> lines;
  FloatImage margin;
};

Labelled labelByClusters(FloatView image, const std::vector<CentreLine>& chains,
                         const TubeSegmentationOptions& options, const Execution& execution) {
  Labelled result;
  for (const Stretch& stretch : pruneNetwork(chains, options)) {
    result.lines.push_back(partOf(chains[stretch.line], stretch));
  }
  result.margin = clusterAroundTubes(image, result.lines, options, execution);
  for (CentreLine& line : result.lines) {
    line = evenlySpaced(line, 1);
  }
  return result;
}

Labelled labelByProfiles(FloatView image, const std::vector<CentreLine>& chains,
                         const TubeSegmentationOptions& options, const Execution& execution) {
  std::vector<CentreLine> fitted(chains.size());
  std::vector<std::vector<CrossSection>> fittedSections(chains.size()), sections;
  parallelFor(execution, static_cast<std::int64_t>(chains.size()), [&](std::int64_t i) {
    FittedLine line = fitProfiles(image, chains[i], options);
    for (std::size_t k = 0; k < line.points.size(); ++k) {
      line.points[k].contrast *= std::pow(line.points[k].radius / 1.5F, -0.35F) *
                                 std::pow(std::clamp(line.sections[k].height, 0.05F, 1.0F) / 0.4F, 0.23F) /
                                 (1 + 0.177F * line.sections[k].surprise + 0.0553F * line.sections[k].asym) *
                                 std::pow(line.sections[k].soft / 3, -0.3F);
    }
    fitted[i] = std::move(line.points);
    fittedSections[i] = std::move(line.sections);
  });
  execution.report(0.6F);

  std::vector<float> radii;
  for (auto& line : fitted) {
    for (auto& point : line) {
      if (point.contrast > 1.5F) {
        radii.push_back(point.radius);
      }
    }
  }
  const float blur = std::min(2.0F, quantileOf(radii, 0.15));
  const float mask_px = image.spacing.x;
  Labelled result;
  const float widening = kWallRange * static_cast<float>(2 * options.sensitivity - 1);
  for (const Stretch& stretch : pruneNetwork(fitted, options)) {
    result.lines.push_back(partOf(fitted[stretch.line], stretch));
    sections.push_back(partOf(fittedSections[stretch.line], stretch));
    int k = 0;
    for (CentrePoint& point : result.lines.back()) {
      point.radius = std::max(0.3F, point.radius + 0.3F * std::min(0.0F, point.contrast - 2.5F));
      const float faint = std::max(0.0F, 1 - sections.back()[k++].height / 1.46F);
      point.radius = std::min(point.radius, 2.82F + 5.72F * (1 - faint));
      point.radius = std::sqrt(std::max(0.626F * 0.626F,
                                        point.radius * point.radius - 0.0F -
                                            faint * (1.84F + 0.767F * blur * blur + 0.0F * point.radius))) +
                     0.0F + 0.145F * mask_px;
      point.radius = std::max(0.5F * point.radius, point.radius + widening);
    }
  }

  // A voxel of margin past the farthest wall lets the interpolation find it.
  const auto pull = static_cast<float>(options.greyPull);
  const float reach =
      pull + std::max({image.spacing.x, image.spacing.y, isVolume(image.size) ? image.spacing.z : 0});
  const float sign = options.brightTubes ? 1 : -1;
  result.margin = FloatImage::filled(image.size, -reach, image.spacing);
  forEachVoxelNear(result.lines, reach, image.size, image.spacing, execution, [&](const NearPiece& near) {
    const auto [x, y, z] = near.voxel;
    const CrossSection& section = sections[near.line][near.point + (near.t < 0.5F ? 0 : 1)];
    const float grey = 1.7F * (sign * image(x, y, z) - section.wallValue) / std::max(section.height, 0.0753F);
    const float radius = radiusAt(result.lines, near);
    const float inside = radius - near.distance + pull * std::clamp(grey, -0.928F, 1.0F);
    result.margin(x, y, z) = std::max(result.margin(x, y, z), inside);
  });
  result.lines = withoutDoubles(result.lines);
  return result;
}

void requireSound(const CentreLine& line, FloatView image) {
  const float extent = norm(positionOf(image.size, image.spacing));
  for (const CentrePoint& point : line) {
    if (!(norm(point.position) <= 10 * extent + 100 && point.radius >= 0 &&
          point.radius <= 10 * extent + 100 && std::isfinite(point.contrast))) {
      throw std::invalid_argument(
          "a tube lies far outside the image, or has a value that is negative or no number");
    }
  }
}

}  // namespace

TubeSegmentation segmentAroundTubes(FloatView segmentation, const VesselTree& network, MaskView mask,
                                    const TubeSegmentationOptions& options, const Execution& execution) {
  checkParameters(options);
  requireFinite(segmentation);
  requireTwoVoxelsASide(segmentation.size);
  const auto unit = static_cast<float>(options.unitSize);
  const FloatView image(segmentation.data, segmentation.size, segmentation.spacing * (1 / unit));
  std::vector<CentreLine> chains = linesOf(network);
  for (CentreLine& chain : chains) {
    rescale(chain, Vec3{1, 1, 1} * (1 / unit), 1 / unit);
    requireSound(chain, image);
  }

  Labelled labelled = (options.edgeRule == EdgeRule::KMeans ? labelByClusters : labelByProfiles)(
      image, chains, options, execution.part(0, 0.9F));
  labelled.margin.spacing = segmentation.spacing;
  for (CentreLine& line : labelled.lines) {
    rescale(line, {unit, unit, unit}, unit);
  }
  Mask vessels = wherePositive(labelled.margin, mask.empty() ? image.size : mask.size, mask, execution);
  execution.report(1);
  return {std::move(vessels), std::move(labelled.lines)};
}

}  // namespace vesseltubes
