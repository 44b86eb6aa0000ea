#pragma once

#include <optional>

#include "vesseltubes/image.h"
#include "vesseltubes/vessel_tree.h"

namespace vesseltubes {

/// A ring in a photograph.
struct Zone {
  Vec3 centre;
  float inner = 0, outer = 0;

  bool contains(Vec3 point) const {
    const float away = std::hypot(point.x - centre.x, point.y - centre.y);
    return away >= inner && away < outer;
  }
};

/// From 2 to 3 disc radii from the disc's centre.
inline Zone zoneB(const Disc& disc) {
  return {disc.centre, 2 * disc.radius, 3 * disc.radius};
}

/// The stretches of the vessels that lie in the zone, each as a root.
VesselTree clipped(const VesselTree& tree, const Zone& zone);

struct Areas {
  /// In voxels. `vessels` counts only those in the field.
  std::int64_t vessels = 0, field = 0;
};

/// Within the zone, or the whole image without one.
Areas areasOf(MaskView vessels, MaskView field, const std::optional<Zone>& zone);

}  // namespace vesseltubes
