#pragma once

#include <cstdint>
#include <functional>

#include "vesseltubes/image.h"
#include "vesseltubes/vessel_tree.h"

// Test images with known vessels. They share no drawing code with the product.
namespace phantoms {

using vesseltubes::CentreLine;
using vesseltubes::FloatImage;
using vesseltubes::Index3;
using vesseltubes::Mask;
using vesseltubes::Vec3;

/// The curve `at(t)` for t from 0 to 1.
CentreLine curve(const std::function<Vec3(float)>& at, float radius, int points = 200);
CentreLine line(Vec3 from, Vec3 to, float radius);

/// The share of each voxel that the vessels cover. They are cut flat at their two ends.
FloatImage coverage(Index3 size, const std::vector<CentreLine>& vessels, Vec3 spacing = {1, 1, 1});

/// The voxels that are more than half covered.
Mask maskOf(const FloatImage& cover);

struct Look {
  float background = 150;
  float contrast = -50;  ///< what a vessel adds
  float blur = 0.8F;     ///< Gaussian sigma in voxels
  float noise = 2;       ///< Gaussian sigma in grey levels
  std::uint32_t seed = 1;
};

FloatImage photograph(const FloatImage& cover, const Look& look = {});

/// A few curved, branching vessels, 2 to 8 pixels wide, across a square of this side.
std::vector<CentreLine> retinaLikeVessels(int side);

double dice(vesseltubes::MaskView a, vesseltubes::MaskView b);

}  // namespace phantoms
