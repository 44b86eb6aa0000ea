#include "vesseltubes/settings.h"

namespace vesseltubes {
namespace {

void improveForPhotographs(StageOptions& stages) {
  TubeNetworkOptions& tubes = stages.tubes;
  tubes.minHalfLength = 2.81;
  tubes.maxHalfLength = 10.4;
  tubes.minRadius = 1;
  tubes.maxRadius = 7;
  tubes.outerBand = 3.82;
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
  tubes.freeEndPenalty = 0.122;
  tubes.lengthWeight = 0.0502;
  tubes.connectionReward = 0.0138;
  tubes.maxOverlap = 0.161;
  tubes.startTemperature = 0.0386;
  tubes.sweeps = 8;

  TubeSegmentationOptions& segment = stages.segment;
  segment.edgeRule = EdgeRule::Profile;
  segment.keepContrast = 1.28;
  segment.endCost = 5.5;
  segment.greyPull = 0.607;
  segment.radiusReach = 32.4;
  segment.contrastCap = 1.81;
  segment.edgeLevel = 0.51;
  segment.localBase = 0.663;
  segment.profileReach = 3.38;
}

void adaptToVolumes(StageOptions& stages) {
  stages.contrast.backgroundRadius = 30;
  stages.contrast.shading = 0;
  stages.contrast.strongShare = 0.001;
  stages.contrast.rimWidth = 0;
  stages.tubes.maxRadius = 12;
  stages.tubes.maxHalfLength = 12;
  stages.tubes.ridgeAlong = stages.tubes.wideRidgeAlong = 2;
}

}  // namespace

StageOptions presetOf(Method method, bool forVolume) {
  StageOptions stages;
  if (method == Method::Tubes || forVolume) {
    improveForPhotographs(stages);
  } else {
    stages.tubes.noiseFloor = stages.tubes.wideNoiseFloor = 0.5;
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
