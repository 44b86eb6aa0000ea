#include "network/convergence.h"

#include <array>

#include "network/curves.h"

namespace vesseltubes {
namespace {

// Lengths are in field diameters.
constexpr float kCell = 1 / 48.0F;
/// Each stretch of this length casts one vote.
constexpr float kStretch = 0.03F;
/// Vessels curve, so further from the disc than this they no longer point at it.
constexpr float kReach = 0.4F;
/// A vote's half width at its stretch, and how fast it spreads (a slope).
constexpr float kBeam = 0.03F, kSpread = 0.3F;
/// A wide vessel's radius. Wider ones count no more, lest a haemorrhage outvote them.
constexpr float kWideRadius = 0.007F;
/// Votes are summed by the direction that they come from.
constexpr int kSectors = 12;

using Votes = std::array<float, kSectors>;

/// `from` is in cells.
void vote(std::vector<Votes>& votes, Index3 size, Vec3 from, Vec3 direction, float weight) {
  const float turn = (std::atan2(direction.y, direction.x) / (2 * kPi) + 1) * kSectors;
  const int sector = static_cast<int>(turn) % kSectors;
  const float nextShare = turn - std::floor(turn);
  constexpr float kReachCells = kReach / kCell, kBeamCells = kBeam / kCell;
  const Vec3 to = from + direction * kReachCells;
  const auto range = [&](int axis) {
    const float margin = (kBeamCells + kSpread * kReachCells) * std::abs(direction[1 - axis]);
    const auto cut = [&](float value) { return static_cast<int>(std::clamp<float>(value, 0, size[axis])); };
    return std::array{cut(std::min(from[axis], to[axis]) - margin),
                      cut(std::max(from[axis], to[axis]) + margin + 1)};
  };
  const auto [left, right] = range(0);
  const auto [top, bottom] = range(1);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const float ahead = (x - from.x) * direction.x + (y - from.y) * direction.y;
      const float aside = (x - from.x) * direction.y - (y - from.y) * direction.x;
      const float beam = kBeamCells + kSpread * ahead;
      if (ahead > 0 && ahead < kReachCells && std::abs(aside) < beam) {
        const float share = weight * (1 - aside * aside / (beam * beam)) * (1 - ahead / kReachCells);
        Votes& cell = votes[std::size_t{1} * y * size.x + x];
        cell[sector] += share * (1 - nextShare);
        cell[(sector + 1) % kSectors] += share * nextShare;
      }
    }
  }
}

}  // namespace

FloatImage vesselConvergence(const std::vector<CentreLine>& vessels, Index3 imageSize, float fieldDiameter) {
  const float cell = kCell * fieldDiameter;
  const Index3 size{static_cast<int>(imageSize.x / cell) + 1, static_cast<int>(imageSize.y / cell) + 1, 1};
  std::vector<Votes> votes(voxelCount(size));
  for (const CentreLine& line : vessels) {
    const float length = lengthOf(line) / fieldDiameter;
    if (!(length > kStretch / 2)) {
      continue;
    }
    const int pieces = piecesIn(length, kStretch);
    const CentreLine points = resampled(line, pieces);
    for (int i = 0; i < pieces; ++i) {
      const CentrePoint middle = between(points[i], points[i + 1], 0.5F);
      const float width = std::min(1.0F, middle.radius / (kWideRadius * fieldDiameter));
      const Vec3 direction = normalized(points[i + 1].position - points[i].position);
      for (const Vec3 way : {direction, -direction}) {
        vote(votes, size, middle.position * (1 / cell), way, width * width * length / pieces / kStretch);
      }
    }
  }
  FloatImage map(size, {cell, cell, 1});
  std::transform(votes.begin(), votes.end(), map.begin(), [](const Votes& bySector) {
    // Roots reward many sides, and taking off the best direction silences vessels that only pass by.
    float sum = 0, best = 0;
    for (int sector = 0; sector < kSectors / 2; ++sector) {
      const float along = std::sqrt(bySector[sector]) + std::sqrt(bySector[sector + kSectors / 2]);
      sum += along;
      best = std::max(best, along);
    }
    return sum - best;
  });
  return map;
}

}  // namespace vesseltubes
