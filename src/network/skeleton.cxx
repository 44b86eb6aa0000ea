#include "network/skeleton.h"

#include <array>
#include <cstring>

namespace vesseltubes {
namespace {

constexpr std::uint8_t kInner = 1, kBorder = 2;

/// A 3 x 3 x 3 neighbourhood: bit x + 3y + 9z. In octal, each digit is a row.
using Cube = std::uint32_t;
constexpr Cube kCentre = 0'000'020'000, kFaces = 0'020'252'020, kFacesAndEdges = 0'272'757'272;
constexpr int kSliceBits = 9;

constexpr Cube alongX(Cube c) {
  return c | (c & 0'333'333'333) << 1 | (c & 0'666'666'666) >> 1;
}
constexpr Cube alongY(Cube c) {
  return c | (c & 0'077'077'077) << 3 | (c & 0'770'770'770) >> 3;
}
constexpr Cube alongZ(Cube c) {
  return c | (c & 0'000'777'777) << kSliceBits | c >> kSliceBits;
}

/// Whether all `seeds` are connected inside `within`.
template <class Grow>
constexpr bool areConnected(Cube seeds, Cube within, Grow grow) {
  Cube reached = seeds & (~seeds + 1);
  for (Cube before = 0; before != reached;) {
    before = reached;
    reached = grow(reached) & within;
  }
  return seeds != 0 && (seeds & ~reached) == 0;
}

/// The centre is no curve's end, and the topology is the same without it (Bertrand and Malandain 1994).
constexpr bool isRemovableCube(Cube cube) {
  const Cube object = cube & ~kCentre;
  return (object & (object - 1)) != 0 &&
         areConnected(object, object, [](Cube c) { return alongX(alongY(alongZ(c))); }) &&
         areConnected(~object & kFaces, ~object & kFacesAndEdges,
                      [](Cube c) { return alongX(c) | alongY(c) | alongZ(c); });
}

const auto kRemovableInSlice = [] {
  std::array<bool, 1 << kSliceBits> table{};
  for (Cube slice = 0; slice < table.size(); ++slice) {
    table[slice] = isRemovableCube(slice << kSliceBits);
  }
  return table;
}();

}  // namespace

Skeleton::Skeleton(MaskView mask, MaskView field) {
  const int padZ = isVolume(mask.size) ? 1 : 0;
  padded_ = Mask::filled({mask.size.x + 2, mask.size.y + 2, mask.size.z + 2 * padZ}, 0);
  for (int z = 0; z < mask.size.z; ++z) {
    for (int y = 0; y < mask.size.y; ++y) {
      const std::uint8_t* in = mask.row(y, z);
      std::transform(in, in + mask.size.x, field.empty() ? in : field.row(y, z),
                     padded_.row(y + 1, z + padZ) + 1,
                     [](std::uint8_t a, std::uint8_t b) { return std::min({a, b, kInner}); });
    }
  }
  const std::array<Voxel, 3> strides{1, padded_.size.x, Voxel{padded_.size.x} * padded_.size.y};
  for (int z = -padZ; z <= padZ; ++z) {
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        steps_.push_back(x + y * strides[1] + z * strides[2]);
      }
    }
  }
  const int axes = 2 + padZ;
  for (int axis = 0; axis < axes; ++axis) {
    faceSteps_.insert(faceSteps_.end(), {-strides[axis], strides[axis]});
  }
  listBorder();

  // Peeling next along the axis that has lost the least depth keeps the curves central in long voxels.
  std::array<float, 3> depth{mask.spacing.x, mask.spacing.y, mask.spacing.z};
  for (unsigned settled = 0; settled != (1U << axes) - 1;) {
    const auto axis = static_cast<int>(std::min_element(depth.begin(), depth.begin() + axes) - depth.begin());
    const bool before = peel(-strides[axis]);
    const bool after = peel(strides[axis]);
    settled = before || after ? 0 : settled | 1U << axis;
    depth[axis] += mask.spacing[axis] > 0 ? mask.spacing[axis] : 1;
  }
  std::sort(voxels_.begin(), voxels_.end());
  removeCorners();
}

Index3 Skeleton::indexOf(Voxel voxel) const {
  const Voxel row = voxel / padded_.size.x;
  return {static_cast<int>(voxel % padded_.size.x) - 1, static_cast<int>(row % padded_.size.y) - 1,
          isVolume(padded_.size) ? static_cast<int>(row / padded_.size.y) - 1 : 0};
}

void Skeleton::erase(const std::vector<Voxel>& branches) {
  for (const Voxel voxel : branches) {
    padded_.data[voxel] = 0;
  }
  dropRemoved();
  removeCorners();
}

void Skeleton::listBorder() {
  std::uint8_t* const end = padded_.end();
  for (std::uint8_t* at = padded_.data;
       (at = static_cast<std::uint8_t*>(std::memchr(at, kInner, end - at))) != nullptr;) {
    for (; *at != 0; ++at) {
      if (std::any_of(faceSteps_.begin(), faceSteps_.end(), [at](Voxel step) { return at[step] == 0; })) {
        *at = kBorder;
        voxels_.push_back(at - padded_.data);
      }
    }
  }
}

bool Skeleton::isRemovable(Voxel voxel) const {
  Cube cube = 0;
  for (std::size_t bit = 0; bit < steps_.size(); bit += 3) {
    const std::uint8_t* row = padded_.data + voxel + steps_[bit];
    cube |= (Cube{row[0] != 0} | Cube{row[1] != 0} << 1 | Cube{row[2] != 0} << 2) << bit;
  }
  return isVolume(padded_.size) ? isRemovableCube(cube) : kRemovableInSlice[cube];
}

void Skeleton::remove(Voxel voxel) {
  padded_.data[voxel] = 0;
  for (const Voxel step : faceSteps_) {
    if (padded_.data[voxel + step] == kInner) {
      padded_.data[voxel + step] = kBorder;
      voxels_.push_back(voxel + step);
    }
  }
}

/// Takes one layer off the side that faces `outward`. Only voxels with another behind them go, or a ribbon
/// would be eaten from its end.
bool Skeleton::peel(Voxel outward) {
  std::vector<Voxel> layer;
  for (const Voxel voxel : voxels_) {
    if (padded_.data[voxel + outward] == 0 && padded_.data[voxel - outward] != 0 && isRemovable(voxel)) {
      layer.push_back(voxel);
    }
  }
  for (const Voxel voxel : layer) {
    if (isRemovable(voxel)) {
      remove(voxel);
    }
  }
  dropRemoved();
  return !layer.empty();
}

/// Removes what peeling leaves. Voxels of one parity are never neighbours, so no pass runs along a curve.
void Skeleton::removeCorners() {
  for (bool changed = true; changed;) {
    std::array<std::vector<Voxel>, 8> byParity;
    changed = false;
    for (const Voxel voxel : voxels_) {
      if (isRemovable(voxel)) {
        const Index3 at = indexOf(voxel);
        byParity[at.x % 2 + 2 * (at.y % 2) + 4 * (at.z % 2)].push_back(voxel);
        changed = true;
      }
    }
    for (const std::vector<Voxel>& group : byParity) {
      for (const Voxel voxel : group) {
        if (isRemovable(voxel)) {
          remove(voxel);
        }
      }
    }
    dropRemoved();
  }
  if (!std::is_sorted(voxels_.begin(), voxels_.end())) {
    std::sort(voxels_.begin(), voxels_.end());
  }
}

void Skeleton::dropRemoved() {
  voxels_.erase(std::remove_if(voxels_.begin(), voxels_.end(),
                               [this](Voxel voxel) { return padded_.data[voxel] == 0; }),
                voxels_.end());
}

}  // namespace vesseltubes
