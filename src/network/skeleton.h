#pragma once

#include <cstdint>
#include <vector>

#include "vesseltubes/image.h"

namespace vesseltubes {

/// A mask thinned to curves one voxel thick, with its pieces, holes and tunnels kept.
class Skeleton {
 public:
  /// An offset into the padded copy of the mask.
  using Voxel = std::int64_t;

  /// Thins the part of `mask` that lies inside `field`.
  explicit Skeleton(MaskView mask, MaskView field = {});

  /// In raster order.
  const std::vector<Voxel>& voxels() const { return voxels_; }
  Index3 indexOf(Voxel voxel) const;

  template <class Visitor>
  void forEachNeighbour(Voxel voxel, Visitor&& visit) const {
    for (const Voxel step : steps_) {
      if (step != 0 && padded_.data[voxel + step] != 0) {
        visit(voxel + step);
      }
    }
  }

  /// Takes out whole side branches, and thins the stumps that they leave.
  void erase(const std::vector<Voxel>& branches);

 private:
  void listBorder();
  bool isRemovable(Voxel voxel) const;
  void remove(Voxel voxel);
  bool peel(Voxel outward);
  void removeCorners();
  void dropRemoved();

  Mask padded_;
  /// To the 3 x 3 or 3 x 3 x 3 neighbourhood in raster order, and to the neighbours that share a face.
  std::vector<Voxel> steps_, faceSteps_;
  /// While thinning, the voxels on the border.
  std::vector<Voxel> voxels_;
};

}  // namespace vesseltubes
