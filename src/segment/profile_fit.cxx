#include "segment/profile_fit.h"

#include <limits>

#include "numerics/grid.h"
#include "numerics/series.h"
#include "tubes/lines.h"

namespace vesseltubes {
namespace {

/// The distance between cross-sections, in units.
constexpr float kPointSpacing = 1.5F;
/// The first pass finds the middle, and the second measures from there.
constexpr int kPasses = 2;
/// Positions and their corrections, radii, and heights are smoothed over this many points each way.
constexpr int kPositionReach = 3;
constexpr int kRadiusReach = 2;
constexpr int kHeightReach = 6;
/// A cross-section is half trusted when its radius is off by this share of its neighbours', plus this many
/// units.
constexpr float kRadiusPlay = 0.12F;
constexpr float kRadiusPlayUnits = 0.22F;
/// Where all cross-sections are trusted less than this, the line moves less.
constexpr float kLeastTrust = 0.16F;
/// A pass leaves a radius of at least this many units, and lets it grow by at most this factor.
constexpr float kLeastRadius = 0.4F, kMostGrowth = 1.7F;
/// The wall slope over the radius of an ordinary thin vessel, where a strong one is 1 high.
constexpr float kUsualSharpness = 0.09F;
/// The height at which a cross-section can have a contrast of 1. It ends tubes that reach past their vessel.
constexpr float kLeastHeight = 0.08F;

int inPoints(double length) {
  return static_cast<int>(std::lround(length / kPointSpacing));
}

template <class Field>
std::vector<float> each(const std::vector<CrossSection>& sections, Field field) {
  std::vector<float> values(sections.size());
  std::transform(sections.begin(), sections.end(), values.begin(),
                 [field](const CrossSection& section) { return section.*field; });
  return values;
}

/// Rounds the line's corners. Its ends stay where they are.
void roundCorners(CentreLine& line) {
  const CentreLine rough = line;
  const int last = static_cast<int>(line.size()) - 1;
  for (int i = 1; i < last; ++i) {
    const int reach = std::min({kPositionReach, i, last - i});
    Vec3 shift;
    for (int k = -reach; k <= reach; ++k) {
      shift =
          shift + (rough[i + k].position - rough[i].position) * static_cast<float>(reach + 1 - std::abs(k));
    }
    line[i].position = rough[i].position + shift * (1.0F / ((reach + 1) * (reach + 1)));
  }
}

/// How far a chain is tried past an end, in units. It may be cut back as far.
float endPlay(const CentrePoint& end) {
  return 3 + 0.5F * end.radius;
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

/// One pass. Gives the trust in each point's cross-section: one much wider or narrower than its neighbours
/// has met a branch or a flaw.
std::vector<float> refit(FloatView image, FittedLine& line, const TubeSegmentationOptions& options) {
  CentreLine& points = line.points;
  const int count = static_cast<int>(points.size());
  const Rays rays(image, points, options);
  line.sections.resize(count);
  for (int i = 0; i < count; ++i) {
    line.sections[i] = rays.sectionAt(i, inPoints(options.profileReach));
  }
  const std::vector<float> radii = runningMean(
      runningMedian(each(line.sections, &CrossSection::radius), inPoints(options.radiusReach)), kRadiusReach);

  std::vector<float> trust(count);
  std::vector<Vec3> shifts(count);
  for (int i = 0; i < count; ++i) {
    const float surprise = (line.sections[i].radius - radii[i]) / (kRadiusPlay * radii[i] + kRadiusPlayUnits);
    trust[i] = 1 / (1 + surprise * surprise * surprise * surprise);
    shifts[i] = line.sections[i].toMiddle * trust[i];
  }
  shifts = runningMean(shifts, kPositionReach);
  trust = runningMean(trust, kPositionReach);
  for (int i = 0; i < count; ++i) {
    points[i].position = points[i].position + shifts[i] * (1 / std::max(trust[i], kLeastTrust));
    points[i].radius =
        std::max(kLeastRadius, std::min(radii[i], kMostGrowth * std::max(1.0F, points[i].radius)));
  }
  return trust;
}

/// A vessel has steep walls for its width, keeps its width, and is round.
void judgeContrast(FittedLine& line, const std::vector<float>& trust,
                   const TubeSegmentationOptions& options) {
  const std::vector<float> heights = runningMean(each(line.sections, &CrossSection::height), kHeightReach);
  const std::vector<float> slopes = runningMean(each(line.sections, &CrossSection::wallSlope), kHeightReach);
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    CentrePoint& point = line.points[i];
    CrossSection& section = line.sections[i];
    const float sharpness = std::max({slopes[i], 0.1F * heights[i], 0.0F}) / point.radius / kUsualSharpness;
    const auto doubt = static_cast<float>(options.unevennessWeight * (1 - trust[i]) +
                                          options.flatnessWeight * section.flatness);
    point.contrast = std::min(
        point.contrast * std::pow(sharpness, static_cast<float>(options.sharpnessPower)) / (1 + doubt),
        section.height / kLeastHeight);
    section.height = heights[i];
  }
}

/// Cuts the line's last points back to where the image along its axis has fallen by half, or has its edge.
void trimEnd(FloatView image, FittedLine& line, float sign) {
  CentreLine& points = line.points;
  const int last = static_cast<int>(points.size()) - 1;
  const int from = std::max((last + 1) / 2, last - inPoints(2.1F * endPlay(points.back())));
  const float level = line.sections[from].wallValue;
  const Vec3 farCorner = positionOf({image.size.x - 1, image.size.y - 1, image.size.z - 1}, image.spacing);
  const auto excessAt = [&](int point) {
    const SampleLine at{points[point].position, {}};
    float samples[kSamplesPerLine];
    sampleLines(image, &at, 1, samples);
    const bool inside = std::min({at.first.x, at.first.y, at.first.z, farCorner.x - at.first.x,
                                  farCorner.y - at.first.y, farCorner.z - at.first.z}) >= 0;
    return inside ? sign * samples[0] - level : -std::numeric_limits<float>::infinity();
  };
  int best = from;
  float sum = 0, bestSum = 0;
  for (int i = from + 1; i <= last; ++i) {
    sum += excessAt(i);
    if (sum > bestSum) {
      bestSum = sum;
      best = i;
    }
  }
  if (best < last) {
    const float inside = excessAt(best), outside = -excessAt(best + 1);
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
  std::vector<float> trust;
  for (int pass = 0; pass < kPasses; ++pass) {
    roundCorners(line.points);
    trust = refit(image, line, options);
  }
  judgeContrast(line, trust, options);
  for (int end = 0; end < 2; ++end) {
    trimEnd(image, line, options.brightTubes ? 1 : -1);
    std::reverse(line.points.begin(), line.points.end());
    std::reverse(line.sections.begin(), line.sections.end());
  }
  return line;
}

}  // namespace vesseltubes
