#include <array>

#include "measure/shape.h"
#include "network/curves.h"

namespace vesseltubes {
namespace {

/// Boxes are 1/2^level of the tree's extent. Larger ones are too few to count; smaller see only single lines.
constexpr int kCoarsestLevel = 3, kFinestLevel = 7;
/// Lines are walked in steps of this share of the smallest box.
constexpr float kStepShare = 0.25F;

template <class Key>
Vec3 furthestPoint(const VesselTree& tree, Key key) {
  Vec3 best;
  float most = -INFINITY;
  for (const Vessel& vessel : tree) {
    for (const CentrePoint& point : vessel.points) {
      if (const float value = key(point.position); value > most) {
        most = value;
        best = point.position;
      }
    }
  }
  return best;
}

/// A cube around the tree that turns and mirrors with it, so that the count does not depend on either.
struct Frame {
  std::array<Vec3, 3> axes;
  Vec3 corner;
  float side = 0;
};

Frame frameOf(const VesselTree& tree) {
  Vec3 centre;
  float count = 0;
  for (const Vessel& vessel : tree) {
    for (const CentrePoint& point : vessel.points) {
      centre = lerp(centre, point.position, 1 / ++count);
    }
  }
  const Vec3 first = furthestPoint(tree, [&](Vec3 p) { return distance(p, centre); });
  const Vec3 along = normalized(furthestPoint(tree, [&](Vec3 p) { return distance(p, first); }) - first);
  const auto aside = [&](Vec3 p) { return cross(along, p - first); };
  const Vec3 normal = aside(furthestPoint(tree, [&](Vec3 p) { return dot(aside(p), aside(p)); }));
  Frame frame;
  // A straight line has no second axis.
  frame.axes = {along, norm(normal) > 0 ? normalized(cross(normal, along)) : Vec3{}, {}};
  frame.axes[2] = cross(along, frame.axes[1]);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 direction = frame.axes[axis];
    frame.corner[axis] = dot(furthestPoint(tree, [&](Vec3 p) { return -dot(p, direction); }), direction);
    const float far = dot(furthestPoint(tree, [&](Vec3 p) { return dot(p, direction); }), direction);
    frame.side = std::max(frame.side, far - frame.corner[axis]);
  }
  return frame;
}

}  // namespace

std::optional<double> fractalDimension(const VesselTree& tree) {
  const Frame frame = frameOf(tree);
  if (!(frame.side > 0 && std::isfinite(frame.side))) {
    return std::nullopt;
  }
  constexpr int kBoxes = 1 << kFinestLevel;
  std::array<std::vector<bool>, kFinestLevel + 1> seen;
  std::array<double, kFinestLevel + 1> counts{};
  for (int level = kCoarsestLevel; level <= kFinestLevel; ++level) {
    seen[level].resize(std::size_t{1} << 3 * level);
  }
  const auto mark = [&](Vec3 position) {
    Index3 box;
    for (int axis = 0; axis < 3; ++axis) {
      const float share = (dot(position, frame.axes[axis]) - frame.corner[axis]) / frame.side;
      box[axis] = static_cast<int>(std::clamp(share * kBoxes, 0.0F, kBoxes - 1.0F));
    }
    for (int level = kFinestLevel; level >= kCoarsestLevel;
         --level, box = {box.x / 2, box.y / 2, box.z / 2}) {
      auto wasSeen = seen[level][(box.z << level | box.y) << level | box.x];
      if (wasSeen) {
        break;
      }
      wasSeen = true;
      ++counts[level];
    }
  };
  for (const Vessel& vessel : tree) {
    if (vessel.points.size() > 1) {
      for (const CentrePoint& point :
           resampled(vessel.points, piecesIn(lengthOf(vessel.points), kStepShare * frame.side / kBoxes))) {
        mark(point.position);
      }
    }
  }
  if (counts[kCoarsestLevel] == 0) {
    return std::nullopt;
  }

  double covariance = 0, variance = 0;
  for (int level = kCoarsestLevel; level <= kFinestLevel; ++level) {
    const double offset = level - (kCoarsestLevel + kFinestLevel) / 2.0;
    covariance += offset * std::log2(counts[level]);
    variance += offset * offset;
  }
  return covariance / variance;
}

}  // namespace vesseltubes
