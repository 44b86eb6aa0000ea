#pragma once

#include <optional>

#include "vesseltubes/vessel_tree.h"

namespace vesseltubes {

struct Bending {
  /// The integrals of |curvature| and of its square along the line.
  double curvature = 0, squaredCurvature = 0;
  /// Grisan's measure. It needs the sign of the curvature, so it holds only in the xy plane.
  double tortuosityDensity = 0;
};

/// The size and form of one centre line, in grid units.
struct Shape {
  double length = 0, chord = 0, width = 0;
  /// None for a line of too few points.
  std::optional<Bending> bending;
};

Shape shapeOf(const CentreLine& line);

/// In degrees: how far the child turns from the direction that the parent has where the child leaves it.
double branchingAngle(const CentreLine& parent, const CentreLine& child);

/// The box-counting dimension of the centre lines; none where they have no extent.
std::optional<double> fractalDimension(const VesselTree& tree);

}  // namespace vesseltubes
