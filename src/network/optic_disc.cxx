#include "vesseltubes/network/optic_disc.h"

#include <stdexcept>

#include "network/convergence.h"
#include "network/disc_rim.h"

namespace vesseltubes {
namespace {

/// The places where vessels converge most are searched for a rim. They lie this many field diameters apart.
constexpr int kCandidates = 5;
constexpr float kCandidateSpacing = 0.1F;
/// A smaller field, in pixels, cannot show a disc.
constexpr float kLeastFieldDiameter = 96;
/// A disc needs some rim, and this much of convergence times the sum of its rim and kRimCredit.
constexpr float kLeastRim = 0.05F, kRimCredit = 0.1F, kLeastEvidence = 1.5F;

struct Candidate {
  Vec3 position;
  float convergence = 0;
  Rim rim;

  float evidence() const { return rim.strength > kLeastRim ? convergence * (rim.strength + kRimCredit) : 0; }
};

std::vector<Candidate> candidatesIn(const FloatImage& convergence, MaskView field, float fieldDiameter) {
  std::vector<Candidate> candidates;
  while (candidates.size() < kCandidates) {
    Candidate best;
    for (int y = 0; y < convergence.size.y; ++y) {
      for (int x = 0; x < convergence.size.x; ++x) {
        const Vec3 at{x * convergence.spacing.x, y * convergence.spacing.y, 0};
        const int column = static_cast<int>(at.x), row = static_cast<int>(at.y);
        if (convergence(x, y) > best.convergence &&
            (field.empty() || (field.contains(column, row) && field(column, row) != 0)) &&
            std::none_of(candidates.begin(), candidates.end(), [&](const Candidate& other) {
              return distance(other.position, at) < kCandidateSpacing * fieldDiameter;
            })) {
          best = {at, convergence(x, y), {}};
        }
      }
    }
    if (best.convergence == 0) {
      break;
    }
    candidates.push_back(best);
  }
  return candidates;
}

}  // namespace

std::optional<Disc> findOpticDisc(const Pixels& photograph, MaskView field,
                                  const std::vector<CentreLine>& vessels, float fieldDiameter,
                                  const Execution& execution) {
  if (!field.empty() && field.size != photograph.size) {
    throw std::invalid_argument("the field of view and the photograph differ in size");
  }
  if (isVolume(photograph.size) || !(fieldDiameter >= kLeastFieldDiameter && std::isfinite(fieldDiameter))) {
    return std::nullopt;
  }
  std::vector<Candidate> candidates =
      candidatesIn(vesselConvergence(vessels, photograph.size, fieldDiameter), field, fieldDiameter);
  parallelFor(execution, static_cast<std::int64_t>(candidates.size()), [&](std::int64_t i) {
    candidates[i].rim = bestRimNear(candidates[i].position, photograph, field, fieldDiameter);
  });
  execution.report(1);
  const auto best =
      std::max_element(candidates.begin(), candidates.end(),
                       [](const Candidate& a, const Candidate& b) { return a.evidence() < b.evidence(); });
  return best != candidates.end() && best->evidence() > kLeastEvidence ? std::optional(best->rim.disc)
                                                                       : std::nullopt;
}

}  // namespace vesseltubes
