#pragma once

#include <vector>

#include "tubes/tube.h"
#include "vesseltubes/tubes/tube_network.h"

namespace vesseltubes {

/// A place on a ridge where a tube may be born.
struct BirthSite {
  Vec3 position, direction;
  float radius = 0;
};

/// What an image says about tubes. Sizes are in voxels.
class Evidence {
 public:
  /// `depth` has square or cubic voxels of size 1, and its tubes are bright. `mask` has its size, or is
  /// empty.
  Evidence(FloatImage depth, MaskView mask, const TubeNetworkOptions& options, const Execution& execution);

  /// B: how clearly the image shows this tube.
  float contrastOf(const Tube& tube) const;

  bool allows(Vec3 point) const;
  Index3 size() const { return depth_.size; }
  const std::vector<BirthSite>& birthSites() const { return sites_; }

 private:
  /// One octave of radii.
  struct Level {
    FloatImage ridges, noise;
  };

  FloatImage depth_;
  MaskView mask_;
  TubeNetworkOptions options_;
  std::vector<Level> levels_;
  std::vector<BirthSite> sites_;
};

/// The Bhattacharyya distance of two normal distributions, without its term for unequal variances alone, and
/// negative where the inside is the darker.
float bhattacharyyaContrast(float insideMean, float insideVariance, float outsideMean, float outsideVariance);

}  // namespace vesseltubes
