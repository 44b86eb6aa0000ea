#include "vesseltubes/settings.h"

namespace vesseltubes {
namespace {

void improveForPhotographs(StageOptions& stages) {
  TubeNetworkOptions& tubes = stages.tubes;
  tubes.minHalfLength = 2.81;
  tubes.maxHalfLength = 10.4;
  tubes.minRadius = 1;
  tubes.maxRadius = 7;
  tubes.outerBand = 4.4;
  tubes.edgeClearance = 5;
  tubes.ridgeAcross = 0.886;
  tubes.ridgeAlong = 5.46;
  tubes.wideRidgeAlong = 3.01;
  tubes.noiseFloor = 0.00345;
  tubes.wideNoiseFloor = 0.00573;
  tubes.birthThreshold = 1.41;
  tubes.bhattacharyyaWeight = 0;
  tubes.ridgeWeight = 0.529;
  tubes.stepWeight = 0.0944;
  tubes.depthWeight = 0.0474;
  tubes.widthGain = 1.2;
  tubes.contrastThreshold = 1.76;
  tubes.unsaturatedShare = 0.35;
  tubes.freeEndPenalty = 0.06;
  tubes.lengthWeight = 0.03;
  tubes.connectionReward = 0.0138;
  tubes.maxOverlap = 0.161;
  tubes.startTemperature = 0.0386;
  tubes.sweeps = 8;

  TubeSegmentationOptions& segment = stages.segment;
  segment.edgeRule = EdgeRule::Profile;
  segment.keepContrast = 1.28;
  segment.endCost = 5.5;
  segment.groupCost = 25;
  segment.contrastCap = 1.8;
  segment.blurNarrowing = 2.2;
}

/// Leaves out what only fits a retina. Blobs and plates take the place of lesions: steps to all sides count
/// for more than the ridge maps, and a vessel must be round, and long for its width.
void adaptToVolumes(StageOptions& stages) {
  LocalContrastOptions& contrast = stages.contrast;
  contrast.backgroundRadius = 30;
  contrast.backgroundQuantile = 0.5;
  contrast.shading = 0;
  contrast.strongShare = 0.001;
  contrast.rimWidth = 0;

  TubeNetworkOptions& tubes = stages.tubes;
  tubes.maxRadius = 12;
  tubes.outerBand = 2.8;
  tubes.edgeClearance = 0;
  tubes.ridgeAlong = tubes.wideRidgeAlong = 2;
  tubes.noiseFloor = 0.008;
  tubes.wideNoiseFloor = 0.012;
  tubes.wideNoiseLimit = 1;
  tubes.ridgeWeight = 0.27;
  tubes.stepWeight = 0.6;
  tubes.depthWeight = 0;
  tubes.oppositeShare = 0.3;
  tubes.weakerHalfLimit = 1.1;
  tubes.widthGain = 0.8;
  tubes.sweeps = 12;
  tubes.birthsPerSite = 2;
  tubes.movesPerTube = 12;

  TubeSegmentationOptions& segment = stages.segment;
  segment.endCost = 4;
  segment.groupCost = 15;
  segment.stoutness = 0.4;
  segment.contrastCap = 2.5;
  segment.localBase = 0.17;
  segment.peakReach = 0.7;
  segment.radiusReach = 8;
  segment.blurNarrowing = segment.doubtNarrowing = segment.wallOffset = 0;
  segment.greyPull = 0.35;
  segment.greyPullPerRadius = 0.12;
  segment.sharpnessPower = 0.1;
  segment.unevennessWeight = 0;
  segment.flatnessWeight = 8.5;
}

}  // namespace

StageOptions presetOf(Method method, bool forVolume) {
  StageOptions stages;
  if (method == Method::Tubes || forVolume) {
    improveForPhotographs(stages);
  }
  if (forVolume) {
    adaptToVolumes(stages);
  }
  return stages;
}

void checkJobOptions(const JobOptions& options) {
  detail::requireInRange("method", detail::asNumber(options.method), 0, 2, true);
  detail::requireInRange("variant", detail::asNumber(options.variant), 0, 5, true);
  detail::requireInRange("polarity", detail::asNumber(options.polarity), 0, 2, true);
  detail::requireInRange("sensitivity", options.sensitivity, 0, 1, false);
  if (options.minRadius != 0 || options.maxRadius != 0) {
    detail::requireInRange("the greatest radius", options.maxRadius, 1e-6, 1e6, false);
    detail::requireInRange("the least radius", options.minRadius, 0, options.maxRadius, false);
  }
  if (options.disc) {
    detail::requireInRange("the disc's radius", options.disc->radius, 1e-6, 1e6, false);
    detail::requireInRange("the disc's distance from the origin", norm(options.disc->centre), 0, 1e7, false);
  }
  StageOptions stages;
  for (const auto& [name, value] : options.overrides) {
    setParameter(stages, name, value);
  }
}

}  // namespace vesseltubes
