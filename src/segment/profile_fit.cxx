#include "segment/profile_fit.h"

#include "numerics/vector_kernels.h"
#include "tubes/lines.h"
#include "tubes/tube.h"

namespace vesseltubes {
namespace {

constexpr float kPointSpacing = 1.5F;
constexpr int kRaySamples = 2 * kSamplesPerLine;

using Ray = std::array<float, kRaySamples>;

int inPoints(double length) {
  return static_cast<int>(std::lround(length / kPointSpacing));
}

/// The distance between a ray's samples: it reaches well into the background.
float rayStep(float radius) {
  return (2.07F * radius + 3.02F) / (kRaySamples - 1);
}

/// A mean with triangular weights over `reach` points each way.
template <class T>
std::vector<T> smoothed(const std::vector<T>& values, int reach) {
  const int count = static_cast<int>(values.size());
  std::vector<T> result(count);
  for (int i = 0; i < count; ++i) {
    T sum{};
    float total = 0;
    for (int k = std::max(0, i - reach); k <= std::min(count - 1, i + reach); ++k) {
      const auto weight = static_cast<float>(reach + 1 - std::abs(k - i));
      sum = sum + values[k] * weight;
      total += weight;
    }
    result[i] = sum * (1 / total);
  }
  return result;
}

std::vector<float> runningMedian(const std::vector<float>& values, int reach) {
  const int count = static_cast<int>(values.size());
  std::vector<float> result(count), window;
  for (int i = -reach; i < count; ++i) {
    if (i + reach < count) {
      window.insert(std::upper_bound(window.begin(), window.end(), values[i + reach]), values[i + reach]);
    }
    if (i - reach > 0) {
      window.erase(std::lower_bound(window.begin(), window.end(), values[i - reach - 1]));
    }
    if (i >= 0) {
      result[i] = 0.5F * (window[window.size() / 2] + window[(window.size() - 1) / 2]);
    }
  }
  return result;
}

/// Rounds the line's corners. Its ends stay where they are.
void smoothPositions(CentreLine& line, int reach) {
  const CentreLine rough = line;
  const int last = static_cast<int>(line.size()) - 1;
  for (int i = 1; i < last; ++i) {
    const int each = std::min({reach, i, last - i});
    Vec3 shift;
    for (int k = -each; k <= each; ++k) {
      shift =
          shift + (rough[i + k].position - rough[i].position) * static_cast<float>(each + 1 - std::abs(k));
    }
    line[i].position = rough[i].position + shift * (1.0F / ((each + 1) * (each + 1)));
  }
}

/// How far a chain is tried past an end, and how far back it may be cut.
float endPlay(const CentrePoint& end) {
  return 2.99F + 0.5F * end.radius;
}

CentreLine extended(const CentreLine& chain) {
  CentreLine line = chain;
  line.insert(line.begin(), chain.front());
  line.push_back(chain.back());
  line.front().position = line.front().position - tangentAt(chain, 0, 1) * endPlay(chain.front());
  line.back().position =
      line.back().position + tangentAt(chain, static_cast<int>(chain.size()) - 1, 1) * endPlay(chain.back());
  return line;
}

/// The image along rays from each point of a line, out through each side.
class Rays {
 public:
  Rays(FloatView image, const CentreLine& line, float sign) {
    std::vector<SampleLine> lines;
    for (int i = 0; i < static_cast<int>(line.size()); ++i) {
      sides_.emplace_back(tangentAt(line, i, 2), isVolume(image.size),
                          i > 0 ? sides_.back().normals[0] : Vec3{});
      for (int side = 0; side < sideCount(); ++side) {
        const Vec3 step = sides_[i].normals[side] * rayStep(line[i].radius);
        lines.push_back({line[i].position, step});
        lines.push_back({line[i].position + step * kSamplesPerLine, step});
      }
    }
    samples_.resize(lines.size() * kSamplesPerLine);
    sampleLines(image, lines.data(), static_cast<int>(lines.size()), samples_.data());
    for (float& sample : samples_) {
      sample *= sign;
    }
  }

  int sideCount() const { return sides_[0].count; }
  Vec3 normal(int point, int side) const { return sides_[point].normals[side]; }

  /// The mean of this side's rays within `reach` points.
  Ray averaged(int point, int side, int reach) const {
    const int first = std::max(0, point - reach),
              last = std::min(static_cast<int>(sides_.size()) - 1, point + reach);
    const float weight = 1.0F / (last - first + 1);
    Ray ray{};
    for (int i = first; i <= last; ++i) {
      const float* samples = &samples_[(static_cast<std::size_t>(i) * sideCount() + side) * kRaySamples];
      for (int k = 0; k < kRaySamples; ++k) {
        ray[k] += weight * samples[k];
      }
    }
    return ray;
  }

 private:
  std::vector<Sides> sides_;
  std::vector<float> samples_;
};

/// Where a ray falls through `level`, in samples. Of several places it takes the one with the most above the
/// level before it, which steps over a central reflex; what lies past the `expected` wall counts for less.
float wallAlong(const Ray& ray, float level, float expected) {
  int best = -1;
  float sum = 0, bestSum = std::numeric_limits<float>::lowest();
  for (int k = 0; k + 1 < kRaySamples; ++k) {
    const float excess = ray[k] - level;
    sum += k > expected && excess > 0   ? 0.542F * excess
           : k < expected && excess < 0 ? 0.115F * excess
                                        : excess;
    if (excess > 0 && ray[k + 1] <= level && sum > bestSum) {
      bestSum = sum;
      best = k;
    }
  }
  if (best >= 0) {
    return best + (ray[best] - level) / (ray[best] - ray[best + 1]);
  }
  // Never above the level, or never below it, as beside another vessel: then the wall is in the valley.
  const auto from = ray.begin() + static_cast<int>(expected / 2);
  return ray[0] <= level ? 0 : static_cast<float>(std::min_element(from, ray.end()) - ray.begin());
}

struct Walls {
  float radius = 0;
  Vec3 toMiddle;
  CrossSection section;
};

Walls wallsAt(const Rays& rays, int point, float radius, const TubeSegmentationOptions& options) {
  const int count = rays.sideCount(), reach = inPoints(options.profileReach);
  const float step = rayStep(radius), expected = radius / step;
  const int inner = 1 + static_cast<int>(1.07F * expected);
  std::array<Ray, Sides::kMost> profiles;
  std::array<float, Sides::kMost> tops;
  float peak = 0;
  for (int side = 0; side < count; ++side) {
    profiles[side] = rays.averaged(point, side, reach);
    tops[side] = *std::max_element(profiles[side].begin(), profiles[side].begin() + inner);
    peak += tops[side] / count;
  }
  Walls walls;
  for (int side = 0; side < count; ++side) {
    const Ray& ray = profiles[side];
    const float lowest = std::max(*std::min_element(ray.begin() + inner, ray.end()), -1.17F * std::abs(peak));
    const float base = static_cast<float>(options.localBase) * lowest;
    const float level =
        base + static_cast<float>(options.edgeLevel) * (peak + 0.0F * (tops[side] - peak) - base);
    const float wall = step * wallAlong(ray, level, expected);
    walls.radius += wall / count;
    const auto at = [&](float d) {
      const float k = std::clamp(d / step, 0.0F, kRaySamples - 1.001F);
      const int i = (int)k;
      return ray[i] + (k - i) * (ray[i + 1] - ray[i]);
    };
    const float h = 0.8F;
    walls.section.soft += (at(wall - h) - at(wall + h)) / (2 * h) / count;
    // Opposite walls give twice the offset along their axis, and there are count / 2 axes for count / 4
    // dimensions.
    walls.toMiddle = walls.toMiddle + rays.normal(point, side) * (wall * (count == 2 ? 0.5F : 2.0F / count));
    walls.section.wallValue += level / count;
    walls.section.height += (peak - base) / count;
    walls.section.asym =
        std::max(walls.section.asym, std::min(1.0F, std::abs(lowest) / std::max(peak, 0.02F)));
  }
  return walls;
}

void refit(FloatView image, FittedLine& line, const TubeSegmentationOptions& options) {
  CentreLine& points = line.points;
  const int count = static_cast<int>(points.size());
  const Rays rays(image, points, options.brightTubes ? 1 : -1);
  std::vector<Walls> walls(count);
  std::vector<float> radii(count), trust(count);
  for (int i = 0; i < count; ++i) {
    walls[i] = wallsAt(rays, i, points[i].radius, options);
    radii[i] = walls[i].radius;
  }
  radii = smoothed(runningMedian(radii, inPoints(options.radiusReach)), 2);

  // A cross-section much wider or narrower than its neighbours has met a branch or a flaw.
  std::vector<Vec3> shifts(count);
  for (int i = 0; i < count; ++i) {
    const float surprise = (walls[i].radius - radii[i]) / (0.116F * radii[i] + 0.223F);
    trust[i] = 1 / (1 + surprise * surprise * surprise * surprise);
    shifts[i] = walls[i].toMiddle * trust[i];
  }
  shifts = smoothed(shifts, 3);
  trust = smoothed(trust, 3);
  line.sections.resize(count);
  std::vector<float> heights(count);
  for (int i = 0; i < count; ++i) {
    heights[i] = walls[i].section.height;
  }
  heights = smoothed(heights, 6);
  std::vector<float> slopes(count);
  for (int i = 0; i < count; ++i) {
    slopes[i] = walls[i].section.soft;
  }
  slopes = smoothed(slopes, 6);
  for (int i = 0; i < count; ++i) {
    points[i].position = points[i].position + shifts[i] * (1 / std::max(trust[i], 0.159F));
    points[i].radius = std::clamp(radii[i], 0.4F, 1.52F * points[i].radius + 0.5F);
    line.sections[i] = walls[i].section;
    line.sections[i].height = heights[i];
    line.sections[i].soft = std::clamp(heights[i] / std::max(slopes[i], 1e-4F), 0.5F, 10.0F);
    line.sections[i].surprise = 1 - trust[i];
  }
}

/// Cuts the line's last points back to where the image along its axis has fallen by half.
void trimEnd(FloatView image, FittedLine& line, float sign) {
  CentreLine& points = line.points;
  const int last = static_cast<int>(points.size()) - 1;
  const int from = std::max((last + 1) / 2, last - inPoints(2.14F * endPlay(points.back())));
  const auto valueAt = [&](int point) {
    const SampleLine across{points[point].position, {}};
    float samples[kSamplesPerLine];
    sampleLines(image, &across, 1, samples);
    return sign * samples[0];
  };
  const float level = line.sections[from].wallValue;
  int best = from;
  float sum = 0, bestSum = 0;
  for (int i = from + 1; i <= last; ++i) {
    sum += valueAt(i) - level;
    if (sum > bestSum) {
      bestSum = sum;
      best = i;
    }
  }
  if (best < last) {
    const float inside = valueAt(best) - level, outside = level - valueAt(best + 1);
    const float t = inside > 0 && outside > 0 ? inside / (inside + outside) : 0;
    // The last piece stays at least half a step long, so that it has a direction.
    const Vec3 end = lerp(points[best].position, points[best + 1].position, t);
    points.resize(best + (t > 0.5F ? 2 : 1));
    points.back().position = end;
    line.sections.resize(points.size());
  }
}

}  // namespace

FittedLine fitProfiles(FloatView image, const CentreLine& chain, const TubeSegmentationOptions& options) {
  FittedLine line{evenlySpaced(extended(chain), kPointSpacing), {}};
  for (int pass = 0; pass < 2; ++pass) {
    smoothPositions(line.points, 3);
    refit(image, line, options);
  }
  for (int end = 0; end < 2; ++end) {
    trimEnd(image, line, options.brightTubes ? 1 : -1);
    std::reverse(line.points.begin(), line.points.end());
    std::reverse(line.sections.begin(), line.sections.end());
  }
  return line;
}

}  // namespace vesseltubes
