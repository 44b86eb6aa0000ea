#include "drawn_trees.h"

#include <random>

namespace phantoms {
namespace {

using vesseltubes::CentrePoint;
using vesseltubes::kPi;
using vesseltubes::VesselTree;

// In pixels, which is also the step between points.
constexpr int kClearance = 24, kSideDistance = 18;
constexpr float kLeastGap = 5, kLeastRadius = 1.5F, kMatchDistance = 12;
constexpr float kLeastCrossingAngle = 25 * kPi / 180;

struct Bud {
  Vec3 start;
  float heading, radius;
};

float headingAt(const CentreLine& line, std::size_t i) {
  const Vec3 step = line[i].position - line[i - 1].position;
  return std::atan2(step.y, step.x);
}

std::size_t nearestPoint(const CentreLine& line, Vec3 to) {
  return std::min_element(line.begin(), line.end(),
                          [&](const CentrePoint& a, const CentrePoint& b) {
                            return dot(a.position - to, a.position - to) <
                                   dot(b.position - to, b.position - to);
                          }) -
         line.begin();
}

class Grower {
 public:
  Grower(int side, std::uint32_t seed) : side_(static_cast<float>(side)), random_(seed) {}

  DrawnTrees grow() {
    const float turn = uniform(0, 2 * kPi);
    for (int root = 0; root < 3; ++root) {
      const float angle = turn + 1.4F * root;
      const Vec3 start =
          Vec3{1, 1, 0} * (side_ / 2) - Vec3{std::cos(angle), std::sin(angle), 0} * (0.45F * side_);
      plant({{start, angle, uniform(3.5F, 5)}});
    }
    for (std::size_t parent = 0; parent < trees_.vessels.size(); ++parent) {
      const CentrePoint end = trees_.vessels[parent].back();
      const float heading = headingAt(trees_.vessels[parent], trees_.vessels[parent].size() - 1);
      for (int attempt = 0; attempt < 12 && end.radius > 1.2F * kLeastRadius; ++attempt) {
        // Murray's law, with the thinner child turning further.
        const float share = uniform(0.1F, 0.5F), hand = uniform(-1, 1) < 0 ? -1 : 1,
                    fork = uniform(0.9F, 1.6F);
        if (plant({{end.position, heading + hand * fork * share, end.radius * std::cbrt(1 - share)},
                   {end.position, heading - hand * fork * (1 - share),
                    std::max(kLeastRadius, end.radius * std::cbrt(share))}})) {
          trees_.branchings.push_back(end.position);
          break;
        }
      }
    }
    return trees_;
  }

 private:
  float uniform(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() / 4294967296.0);
  }

  CentreLine shoot(const Bud& bud) {
    const float length = uniform(50, 130), bend = uniform(-0.005F, 0.005F), wave = uniform(-0.25F, 0.25F);
    CentreLine line{{bud.start, bud.radius, 1}};
    for (int s = 0; s < length; ++s) {
      const float heading = bud.heading + bend * s + wave * std::sin(s / 16.0F);
      line.push_back({line.back().position + Vec3{std::cos(heading), std::sin(heading), 0}, bud.radius, 1});
    }
    return line;
  }

  /// Adds all the buds' vessels, or none if one does not fit.
  bool plant(const std::vector<Bud>& buds) {
    DrawnTrees grown = trees_;
    for (const Bud& bud : buds) {
      const CentreLine line = shoot(bud);
      const Vec3 end = line.back().position;
      if (std::min({end.x, end.y, side_ - end.x, side_ - end.y}) < 20 ||
          !std::all_of(grown.vessels.begin(), grown.vessels.end(),
                       [&](const CentreLine& other) { return passes(line, other, grown.crossings); })) {
        return false;
      }
      grown.vessels.push_back(line);
    }
    trees_ = grown;
    return true;
  }

  /// Whether the lines stay clear of each other or cross cleanly once, which is then recorded.
  static bool passes(const CentreLine& line, const CentreLine& other, std::vector<DrawnCrossing>& crossings) {
    const Vec3 start = line.front().position;
    if (distance(start, other.front().position) > line.size() + other.size() + kClearance) {
      return true;
    }
    const bool isKin =
        distance(start, other.front().position) == 0 || distance(start, other.back().position) == 0;
    const float touching = line[0].radius + other[0].radius + kLeastGap;
    std::vector<std::size_t> close;
    std::size_t i = 0, j = 0;
    float least = INFINITY;
    for (std::size_t k = isKin ? kClearance : 0; k < line.size(); ++k) {
      const std::size_t nearest = nearestPoint(other, line[k].position);
      const float apart = distance(line[k].position, other[nearest].position);
      if (apart < touching) {
        close.push_back(k);
      }
      if (apart < least) {
        least = apart;
        i = k;
        j = nearest;
      }
    }
    if (close.empty()) {
      return true;
    }
    const auto isInner = [](std::size_t k, const CentreLine& l) {
      return k >= kClearance && k + kClearance < l.size();
    };
    if (least > 1 || close.back() - close.front() >= close.size() || !isInner(i, line) ||
        !isInner(j, other) ||
        std::abs(std::sin(headingAt(line, i) - headingAt(other, j))) < std::sin(kLeastCrossingAngle) ||
        std::any_of(crossings.begin(), crossings.end(), [&](const DrawnCrossing& c) {
          return distance(c.position, line[i].position) < kClearance;
        })) {
      return false;
    }
    crossings.push_back({line[i].position,
                         {{line[i - kSideDistance].position, line[i + kSideDistance].position},
                          {other[j - kSideDistance].position, other[j + kSideDistance].position}}});
    return true;
  }

  float side_;
  std::mt19937 random_;
  DrawnTrees trees_;
};

int vesselAt(const VesselTree& tree, Vec3 point) {
  int best = -1;
  float least = 4;
  for (std::size_t i = 0; i < tree.size(); ++i) {
    if (const float apart = distance(tree[i].points[nearestPoint(tree[i].points, point)].position, point);
        apart < least) {
      least = apart;
      best = static_cast<int>(i);
    }
  }
  return best;
}

}  // namespace

DrawnTrees drawnTrees(int side, std::uint32_t seed) {
  return Grower(side, seed).grow();
}

void JunctionTally::add(const DrawnTrees& truth, const VesselTree& found) {
  std::vector<Vec3> points;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::any_of(found.begin(), found.end(),
                    [&](const auto& child) { return child.parent == static_cast<int>(i); })) {
      points.push_back(found[i].points.back().position);
    }
  }
  falseBranchings += static_cast<int>(points.size());
  const auto claim = [&](Vec3 junction) {
    const auto near = std::count_if(points.begin(), points.end(),
                                    [&](Vec3 p) { return distance(p, junction) < kMatchDistance; });
    falseBranchings -= static_cast<int>(near);
    return near;
  };
  for (const Vec3 branching : truth.branchings) {
    ++branchings;
    rightBranchings += claim(branching) == 1 ? 1 : 0;
  }
  for (const DrawnCrossing& crossing : truth.crossings) {
    const auto runsOn = [&](const Vec3(&sides)[2]) {
      return vesselAt(found, sides[0]) >= 0 && vesselAt(found, sides[0]) == vesselAt(found, sides[1]);
    };
    ++crossings;
    rightCrossings +=
        claim(crossing.position) == 0 && runsOn(crossing.sides[0]) && runsOn(crossing.sides[1]) ? 1 : 0;
  }
}

}  // namespace phantoms
