#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

// The core works in three dimensions throughout: a photograph is a volume of one slice, with z = 0.
namespace vesseltubes {

inline constexpr float kPi = 3.14159265358979F;

/// A point or direction in grid space: the voxel index times the spacing, so voxel 0's centre is the origin.
struct Vec3 {
  float x = 0, y = 0, z = 0;

  float& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

inline Vec3 operator+(Vec3 a, Vec3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3 operator-(Vec3 a, Vec3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec3 operator-(Vec3 a) {
  return {-a.x, -a.y, -a.z};
}
inline Vec3 operator*(Vec3 a, float s) {
  return {a.x * s, a.y * s, a.z * s};
}
inline float dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float norm(Vec3 a) {
  return std::sqrt(dot(a, a));
}
inline float distance(Vec3 a, Vec3 b) {
  return norm(a - b);
}
inline Vec3 lerp(Vec3 a, Vec3 b, float t) {
  return a + (b - a) * t;
}

/// The unit vector along `a`; the x axis for a zero vector.
inline Vec3 normalized(Vec3 a) {
  const float length = norm(a);
  return length > 0 ? a * (1 / length) : Vec3{1, 0, 0};
}

/// Where between `a` (0) and `b` (1) their segment comes nearest to `point`.
inline float nearestOnSegment(Vec3 point, Vec3 a, Vec3 b) {
  const Vec3 along = b - a;
  const float squaredLength = dot(along, along);
  return squaredLength > 0 ? std::clamp(dot(point - a, along) / squaredLength, 0.0F, 1.0F) : 0.0F;
}

/// A voxel index, or a size in voxels.
struct Index3 {
  int x = 0, y = 0, z = 0;

  int& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

inline bool operator==(Index3 a, Index3 b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}
inline bool operator!=(Index3 a, Index3 b) {
  return !(a == b);
}
inline std::int64_t voxelCount(Index3 size) {
  return std::int64_t{size.x} * size.y * size.z;
}
inline bool isVolume(Index3 size) {
  return size.z > 1;
}

/// A box of voxels.
struct Region {
  Index3 start, size;

  int end(int axis) const { return start[axis] + size[axis]; }
};

inline bool operator==(const Region& a, const Region& b) {
  return a.start == b.start && a.size == b.size;
}

/// `region` with `margin` more voxels on every side, cut to an image of size `bounds`.
inline Region grown(const Region& region, Index3 margin, Index3 bounds) {
  Region result;
  for (int axis = 0; axis < 3; ++axis) {
    result.start[axis] = std::max(0, region.start[axis] - margin[axis]);
    result.size[axis] =
        std::max(0, std::min(bounds[axis], region.end(axis) + margin[axis]) - result.start[axis]);
  }
  return result;
}

}  // namespace vesseltubes
