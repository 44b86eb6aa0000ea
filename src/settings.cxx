#include "vesseltubes/settings.h"

#include "overrides.h"

namespace vesseltubes {
namespace {

/// The default method. These values were tuned on every other subject of STARE, CHASE_DB1 and HRF.
void improveForPhotographs(StageOptions& stages) {
  TubeNetworkOptions& tubes = stages.tubes;
  tubes.maxHalfLength = 10.5;
  tubes.minHalfLength = 2.8;
  tubes.maxRadius = 7;
  tubes.outerBand = 4.4;
  tubes.edgeClearance = 5;
  tubes.ridgeAcross = 0.9;
  tubes.ridgeAlong = 6;
  tubes.noiseFloor = 0.0035;
  tubes.wideNoiseFloor = 0.0057;
  tubes.birthThreshold = 1.4;
  tubes.bhattacharyyaWeight = 0;
  tubes.ridgeWeight = 0.53;
  tubes.stepWeight = 0.095;
  tubes.depthWeight = 0.047;
  tubes.oppositeShare = 0.05;
  tubes.widthGain = 1.2;
  tubes.contrastThreshold = 1.76;
  tubes.unsaturatedShare = 0.35;
  tubes.lengthWeight = 0.03;
  tubes.freeEndPenalty = 0.06;
  tubes.connectionReward = 0.014;
  tubes.maxOverlap = 0.16;
  tubes.startTemperature = 0.04;

  TubeSegmentationOptions& segment = stages.segment;
  segment.edgeRule = EdgeRule::Profile;
  segment.keepContrast = 1.23;
  segment.endCost = 4.4;
  segment.groupCost = 27;
  segment.stoutness = 0.07;
  segment.localBase = 0.7;
  segment.peakReach = 1.1;
  segment.blurNarrowing = 1.75;
  segment.doubtNarrowing = 0.42;
  segment.wallOffset = 0.1;
  segment.sharpnessPower = 0.33;
  segment.unevennessWeight = 0.24;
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
  tubes.oppositeShare = 0.2;
  tubes.weakerHalfLimit = 1.1;
  tubes.widthGain = 0.8;
  tubes.sweeps = 12;
  tubes.birthsPerSite = 2;
  tubes.movesPerTube = 12;

  TubeSegmentationOptions& segment = stages.segment;
  segment.keepContrast = 1.45;
  segment.endCost = 5;
  segment.groupCost = 24;
  segment.stoutness = 0.4;
  segment.contrastCap = 3;
  segment.localBase = 0.17;
  segment.peakReach = 0.7;
  segment.radiusReach = 8;
  segment.blurNarrowing = segment.doubtNarrowing = segment.wallOffset = 0;
  segment.greyPull = 0.35;
  segment.greyPullPerRadius = 0.12;
  segment.sharpnessPower = 0.1;
  segment.unevennessWeight = 0;
  segment.flatnessWeight = 10;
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
  withOverrides({}, options);
}

}  // namespace vesseltubes
