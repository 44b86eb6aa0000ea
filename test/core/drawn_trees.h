#pragma once

#include <cstdint>
#include <vector>

#include "phantoms.h"

// Random trees whose branchings and crossings are known, and a judge of what was found in them.
namespace phantoms {

struct DrawnCrossing {
  Vec3 position;
  /// For each of the two vessels, a point on either side.
  Vec3 sides[2][2];
};

struct DrawnTrees {
  std::vector<CentreLine> vessels;
  std::vector<Vec3> branchings;
  std::vector<DrawnCrossing> crossings;
};

/// Three curved trees, 3 to 10 pixels wide, that grow through each other in a square. Vessels cross at 25
/// degrees or more, and junctions are at least 24 pixels apart.
DrawnTrees drawnTrees(int side, std::uint32_t seed);

struct JunctionTally {
  int branchings = 0, rightBranchings = 0, crossings = 0, rightCrossings = 0, falseBranchings = 0;

  /// A branching is right if it has one branch point. A crossing is right if it has none, and each of its
  /// vessels is the same on both sides.
  void add(const DrawnTrees& truth, const vesseltubes::VesselTree& found);
  double shareRight() const {
    return static_cast<double>(rightBranchings + rightCrossings) / (branchings + crossings + falseBranchings);
  }
};

}  // namespace phantoms
