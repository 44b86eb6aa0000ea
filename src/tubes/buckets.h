#pragma once

#include <numeric>
#include <vector>

#include "numerics/grid.h"

namespace vesseltubes {

/// Numbered points, sorted into the cubic cells of a grid.
class Buckets {
 public:
  /// The cells cover `corner` to `farCorner`; points outside go to the nearest.
  template <class PositionOf>
  Buckets(Vec3 corner, Vec3 farCorner, float side, std::size_t pointCount, const PositionOf& positionOf)
      : corner_(corner), perSide_(1 / side), points_(pointCount) {
    for (int axis = 0; axis < 3; ++axis) {
      counts_[axis] = 1 + static_cast<int>((farCorner[axis] - corner[axis]) * perSide_);
    }
    std::vector<std::int64_t> cells(pointCount);
    starts_.assign(voxelCount(counts_) + 1, 0);
    for (std::size_t i = 0; i < pointCount; ++i) {
      cells[i] = numberOf(cellOf(positionOf(i)));
      ++starts_[cells[i]];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t i = pointCount; i-- > 0;) {
      points_[--starts_[cells[i]]] = static_cast<int>(i);
    }
  }

  /// Buckets over just these points.
  static Buckets of(const std::vector<Vec3>& points, float side) {
    Vec3 low = points.empty() ? Vec3{} : points[0], high = low;
    for (const Vec3 point : points) {
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
    }
    return {low, high, side, points.size(), [&](std::size_t i) { return points[i]; }};
  }

  struct Range {
    const int *first, *last;
    const int* begin() const { return first; }
    const int* end() const { return last; }
    int size() const { return static_cast<int>(last - first); }
  };

  Index3 counts() const { return counts_; }
  std::int64_t numberOf(Index3 cell) const {
    return (std::int64_t{cell.z} * counts_.y + cell.y) * counts_.x + cell.x;
  }
  Range in(Index3 cell) const {
    return {points_.data() + starts_[numberOf(cell)], points_.data() + starts_[numberOf(cell) + 1]};
  }

  Index3 cellOf(Vec3 point) const {
    const auto along = [&](int axis) {
      return static_cast<int>(
          std::clamp((point[axis] - corner_[axis]) * perSide_, 0.0F, counts_[axis] - 1.0F));
    };
    return {along(0), along(1), along(2)};
  }

  /// The cell and those that touch it.
  Region around(Index3 cell) const { return grown({cell, {1, 1, 1}}, {1, 1, 1}, counts_); }

  /// Calls task(point) for at least all points within a cell's side of this position.
  template <class Task>
  void forEachNear(Vec3 position, const Task& task) const {
    forEachVoxel(around(cellOf(position)), [&](Index3 cell) {
      for (const int point : in(cell)) {
        task(point);
      }
    });
  }

 private:
  Vec3 corner_;
  float perSide_;
  Index3 counts_;
  std::vector<int> starts_, points_;
};

}  // namespace vesseltubes
