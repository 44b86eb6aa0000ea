#pragma once

#include <vector>

#include "vesseltubes/geometry.h"

namespace vesseltubes {

struct CentrePoint {
  Vec3 position;
  float radius = 0;
  /// How clearly the image shows the vessel here; 1 is the least that stands by itself.
  float contrast = 0;
};

/// A polyline with a radius at each of its points, of which there are at least two.
using CentreLine = std::vector<CentrePoint>;

struct Vessel {
  CentreLine points;
  /// The index of the vessel that this one leaves, always below its own; -1 for a root.
  int parent = -1;
};

/// A forest of vessels in grid space.
using VesselTree = std::vector<Vessel>;

/// The optic disc, in grid space.
struct Disc {
  Vec3 centre;
  float radius = 0;
};

inline float lengthOf(const CentreLine& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    length += distance(line[i - 1].position, line[i].position);
  }
  return static_cast<float>(length);
}

}  // namespace vesseltubes
