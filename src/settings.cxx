#include "vesseltubes/settings.h"

namespace vesseltubes {
namespace {

void improveForPhotographs(StageOptions& stages) {
  TubeNetworkOptions& tubes = stages.tubes;
  tubes.minHalfLength = 3;
  tubes.maxHalfLength = 10;
  tubes.minRadius = 1;
  tubes.maxRadius = 7;
  tubes.outerBand = 3;
  tubes.ridgeAcross = 0.9;
  tubes.ridgeAlong = 5;
  tubes.wideRidgeAlong = 3;
  tubes.noiseFloor = 0.005;
  tubes.wideNoiseFloor = 0.01;
  tubes.birthThreshold = 1.5;
  tubes.bhattacharyyaWeight = 0;
  tubes.ridgeWeight = 0.6;
  tubes.stepWeight = 0.1;
  tubes.depthWeight = 0.05;
  tubes.widthGain = 1;
  tubes.contrastThreshold = 2;
  tubes.unsaturatedShare = 0.2;

  TubeSegmentationOptions& segment = stages.segment;
  segment.edgeRule = EdgeRule::Profile;
  segment.keepContrast = 1.3;
  segment.endCost = 6;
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
