#include "tubes/evidence.h"

#include <limits>

#include "numerics/grid.h"
#include "numerics/quantiles.h"
#include "numerics/resample.h"
#include "numerics/vector_kernels.h"
#include "tubes/ridge_map.h"

namespace vesseltubes {
namespace {

/// The radius, in a level's voxels, of the tubes that it responds to most.
constexpr float kLevelRadius = 1.53F;
/// A level has at most one birth site in each block of this side.
constexpr int kSiteBlock = 3;
/// The local noise is the median of the ridge map, sampled at this stride, within this many samples.
constexpr int kNoiseStride = 5;
constexpr float kNoiseRadius = 5.2F, kNoiseRadiusInVolume = 2.3F;

FloatImage localNoise(FloatView ridges, MaskView mask, float floor, const Execution& execution) {
  const Index3 size = sizeForVoxels(ridges.size, {1, 1, 1}, kNoiseStride);
  const FloatImage samples(size, spacingAt(ridges.size, ridges.spacing, size));
  forEachRow(size, execution, [&](int y, int z) {
    for (int x = 0; x < size.x; ++x) {
      const Vec3 at = positionOf({x, y, z}, samples.spacing);
      const bool inside = mask.empty() || nearestVoxel(mask, at) != 0;
      samples(x, y, z) = inside ? nearestVoxel(ridges, at) : std::numeric_limits<float>::quiet_NaN();
    }
  });
  FloatImage noise =
      quantileFilter(samples, isVolume(size) ? kNoiseRadiusInVolume : kNoiseRadius, 0.434F, execution);
  for (float& value : noise) {
    value = floor + (value > 0 ? value : 0);
  }
  return noise;
}

/// The strongest voxel of each block, where it stands out from the noise and lies on a crest.
std::vector<BirthSite> findBirthSites(const RidgeMap& map, FloatView noise, FloatView smoothed,
                                      float threshold, const Execution& execution) {
  const Index3 size = map.strength.size;
  const Vec3 spacing = map.strength.spacing;
  const float voxel = meanSpacing(size, spacing);
  const std::vector<Vec3> directions = ridgeDirections(isVolume(size));
  const Index3 blockRow{size.x, kSiteBlock, kSiteBlock};
  std::vector<std::vector<BirthSite>> rows(voxelCount(blockCounts(size, blockRow)));
  parallelFor(execution, static_cast<std::int64_t>(rows.size()), [&](std::int64_t number) {
    const Region row = blockAt(number, size, blockRow);
    for (int x = 0; x < size.x; x += kSiteBlock) {
      Index3 best{x, row.start.y, row.start.z};
      float strength = 0;
      forEachVoxel({best, {std::min(kSiteBlock, size.x - x), row.size.y, row.size.z}}, [&](Index3 at) {
        if (map.strength(at.x, at.y, at.z) > strength) {
          strength = map.strength(at.x, at.y, at.z);
          best = at;
        }
      });
      const Vec3 position = positionOf(best, spacing);
      if (strength <= threshold * nearestVoxel(noise, position)) {
        continue;
      }
      const Vec3 direction = directions[map.direction(best.x, best.y, best.z)];
      const Sides sides(direction, isVolume(size));
      const bool onCrest =
          std::all_of(sides.normals.begin(), sides.normals.begin() + sides.count, [&](Vec3 normal) {
            return nearestVoxel(map.strength, position + normal * voxel) <= strength &&
                   nearestVoxel(smoothed, position + normal * (2 * voxel)) < smoothed(best.x, best.y, best.z);
          });
      if (onCrest) {
        rows[number].push_back({position, direction, kLevelRadius * voxel});
      }
    }
  });
  std::vector<BirthSite> sites;
  for (const auto& row : rows) {
    sites.insert(sites.end(), row.begin(), row.end());
  }
  return sites;
}

struct Moments {
  float sum = 0, squares = 0, count = 0;

  void add(const float* line) {
    // In pairs, so that the additions need not wait for each other.
    static_assert(kSamplesPerLine == 8);
    const auto total = [line](auto f) {
      return ((f(line[0]) + f(line[4])) + (f(line[2]) + f(line[6]))) +
             ((f(line[1]) + f(line[5])) + (f(line[3]) + f(line[7])));
    };
    sum += total([](float value) { return value; });
    squares += total([](float value) { return value * value; });
    count += kSamplesPerLine;
  }
  float mean() const { return sum / count; }
  float variance() const { return std::max(0.0F, squares / count - mean() * mean()); }
};

}  // namespace

float bhattacharyyaContrast(float insideMean, float insideVariance, float outsideMean,
                            float outsideVariance) {
  const float step = insideMean - outsideMean;
  // The step itself bounds the result on a flawless image.
  return 0.25F * step * std::abs(step) / (insideVariance + outsideVariance + 0.01F * step * step + 1e-20F);
}

Evidence::Evidence(FloatImage depth, MaskView mask, const TubeNetworkOptions& options,
                   const Execution& execution)
    : depth_(std::move(depth)), mask_(mask), options_(options) {
  const auto across = static_cast<float>(options.ridgeAcross);
  const int levelCount =
      1 + std::max(1, static_cast<int>(std::lround(std::log2(options.maxRadius / kLevelRadius))));
  FloatImage smoothed;
  for (int level = 0; level < levelCount; ++level) {
    const bool finest = level == 0;
    // The finer level's blur and the reduction already give most of a level's smoothing.
    smoothed = finest ? resample(pixelsOf(depth_), depth_.size, execution, across)
                      : resample(pixelsOf(smoothed), sizeForVoxels(smoothed.size, {1, 1, 1}, 2), execution,
                                 0.709F * across);
    const RidgeMap map = findRidges(
        smoothed, static_cast<float>(finest ? options.ridgeAlong : options.wideRidgeAlong), execution);
    const FloatImage noise =
        localNoise(map.strength, mask,
                   static_cast<float>(finest ? options.noiseFloor : options.wideNoiseFloor), execution);
    const auto sites =
        findBirthSites(map, noise, smoothed, static_cast<float>(options.birthThreshold), execution);
    std::copy_if(sites.begin(), sites.end(), std::back_inserter(sites_),
                 [this](const BirthSite& site) { return allows(site.position); });
    levels_.push_back({map.strength, noise});
    execution.report(static_cast<float>(level + 1) / levelCount);
  }
}

bool Evidence::allows(Vec3 point) const {
  // The offset makes truncation round down just outside the image too.
  const auto nearest = [](float at) { return static_cast<int>(std::max(at, -2.0F) + 2.5F) - 2; };
  const int x = nearest(point.x), y = nearest(point.y), z = nearest(point.z);
  return depth_.contains(x, y, z) && (mask_.empty() || mask_(x, y, z) != 0);
}

float Evidence::contrastOf(const Tube& tube) const {
  // Lines along the tube: its axis, then on each side some inside it and as many in the outer band. Variances
  // need two of each.
  const int rings = options_.bhattacharyyaWeight > 0 ? 2 : 1;
  const Sides sides(tube.direction, isVolume(depth_.size));
  const Vec3 step = tube.direction * (tube.length / kSamplesPerLine);
  const SampleLine axis{tube.ends[0] + step * 0.5F, step};
  constexpr int kMostLines = 1 + 4 * Sides::kMost;
  thread_local std::array<SampleLine, kMostLines> lines;
  int lineCount = 0;
  lines[lineCount++] = axis;
  for (int side = 0; side < sides.count; ++side) {
    for (int ring = 0; ring < rings; ++ring) {
      const float inner = tube.radius * (ring + 1) / (rings + 0.5F);
      const float outer =
          tube.radius * 1.15F + static_cast<float>(options_.outerBand) * (ring + 0.5F) / rings;
      lines[lineCount++] = {axis.first + sides.normals[side] * inner, step};
      lines[lineCount++] = {axis.first + sides.normals[side] * outer, step};
    }
  }
  float samples[kMostLines][kSamplesPerLine];
  sampleLines(depth_, lines.data(), lineCount, samples[0]);
  Moments inside;
  std::array<Moments, Sides::kMost> outside;
  inside.add(samples[0]);
  for (int side = 0, line = 1; side < sides.count; ++side) {
    for (int ring = 0; ring < rings; ++ring) {
      inside.add(samples[line++]);
      outside[side].add(samples[line++]);
    }
  }

  // Each side is scored apart: pooled, a step edge would pass for a tube.
  float separation = std::numeric_limits<float>::max(), leastStep = separation;
  for (int side = 0; side < sides.count; ++side) {
    leastStep = std::min(leastStep, inside.mean() - outside[side].mean());
    separation = std::min(separation, bhattacharyyaContrast(inside.mean(), inside.variance(),
                                                            outside[side].mean(), outside[side].variance()));
  }

  const float octave =
      std::clamp(std::log2(tube.radius / kLevelRadius), 0.0F, static_cast<float>(levels_.size()) - 1.001F);
  const auto finer = static_cast<int>(octave);
  const auto profile =
      static_cast<float>(options_.stepWeight * leastStep + options_.depthWeight * inside.mean());
  float overNoise = 0;
  for (int level = finer; level <= finer + 1; ++level) {
    const float share = 1 - std::abs(octave - level);
    if (share > 0) {
      Moments ridge;
      sampleLines(levels_[level].ridges, &axis, 1, samples[0]);
      ridge.add(samples[0]);
      overNoise += share * (static_cast<float>(options_.ridgeWeight) * ridge.mean() + profile) /
                   nearestVoxel(levels_[level].noise, tube.centre);
    }
  }
  return (static_cast<float>(options_.bhattacharyyaWeight) * separation + overNoise) *
         std::pow(static_cast<float>(options_.widthGain), octave);
}

}  // namespace vesseltubes
