#include "segment/pruning.h"

#include "network/point_grid.h"
#include "tubes/chains.h"
#include "tubes/lines.h"

namespace vesseltubes {
namespace {

/// Sensitivities of 0 and 1 multiply and divide the threshold by this.
constexpr double kThresholdRange = 3;

using Flags = std::vector<std::uint8_t>;

/// The best choice of points to keep along one line, by dynamic programming over "kept" and "dropped".
Flags bestChoice(const std::vector<float>& gains, float cutCost) {
  const int count = static_cast<int>(gains.size());
  // How much better the best choice up to each point is with that point kept than with it dropped.
  std::vector<float> lead(count);
  for (int i = 0; i < count; ++i) {
    lead[i] = gains[i] + (i > 0 ? std::clamp(lead[i - 1], -cutCost, cutCost) : 0);
  }
  Flags kept(count);
  for (int i = count - 1; i >= 0; --i) {
    kept[i] = lead[i] + (i + 1 == count ? 0 : kept[i + 1] != 0 ? cutCost : -cutCost) > 0;
  }
  return kept;
}

std::vector<float> gainsAlong(const CentreLine& line, const TubeSegmentationOptions& options) {
  const auto threshold =
      static_cast<float>(options.keepContrast * std::pow(kThresholdRange, 1 - 2 * options.sensitivity));
  const auto cap = static_cast<float>(options.contrastCap);
  std::vector<float> gains(line.size());
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    const float halfLength = 0.5F * distance(line[i].position, line[i + 1].position);
    for (const std::size_t point : {i, i + 1}) {
      gains[point] += halfLength * (std::min(cap, line[point].contrast / std::max(threshold, 1e-6F)) - 1);
    }
  }
  return gains;
}

void addStretches(int line, const Flags& kept, int leastPoints, std::vector<Stretch>& stretches) {
  for (auto first = kept.begin(); (first = std::find(first, kept.end(), 1)) != kept.end();) {
    const auto end = std::find(first, kept.end(), 0);
    if (end - first >= leastPoints) {
      stretches.push_back(
          {line, static_cast<int>(first - kept.begin()), static_cast<int>(end - kept.begin()) - 1});
    }
    first = end;
  }
}

}  // namespace

std::vector<Stretch> pruneNetwork(const std::vector<CentreLine>& lines,
                                  const TubeSegmentationOptions& options) {
  const auto touches = findTouches(lines, 4.5F);
  const auto endCost = static_cast<float>(options.endCost);
  const int lineCount = static_cast<int>(lines.size());
  std::vector<std::vector<float>> gains;
  std::vector<Flags> kept;
  for (const CentreLine& line : lines) {
    gains.push_back(gainsAlong(line, options));
    kept.emplace_back(line.size(), 0);
  }
  // The network grows outward from the lines that stand alone. Nothing kept is ever dropped, so this ends.
  const auto choose = [&](int line, float cost, bool firstRests, bool lastRests) {
    std::vector<float> withEnds = gains[line];
    withEnds.front() -= firstRests ? 0 : cost;
    withEnds.back() -= lastRests ? 0 : cost;
    kept[line] = bestChoice(withEnds, cost);
  };
  for (int line = 0; line < lineCount; ++line) {
    choose(line, 2.0F * endCost, false, false);
    if (std::find(kept[line].begin(), kept[line].end(), 1) != kept[line].end()) {
      choose(line, endCost, false, false);
    }
  }
  std::vector<int> support(lines.size(), 0);
  for (bool grew = true; grew;) {
    grew = false;
    for (int line = 0; line < lineCount; ++line) {
      const auto rests = [&](int end) {
        return touches[line][end].line >= 0 && kept[touches[line][end].line][touches[line][end].point] != 0;
      };
      const int restingEnds = (rests(0) ? 1 : 0) + (rests(1) ? 1 : 0);
      if (restingEnds > support[line]) {
        support[line] = restingEnds;
        choose(line, endCost, rests(0), rests(1));
        grew = true;
      }
    }
  }
  std::vector<Stretch> stretches;
  for (int line = 0; line < lineCount; ++line) {
    addStretches(line, kept[line], 2, stretches);
  }
  return stretches;
}

std::vector<CentreLine> withoutDoubles(const std::vector<CentreLine>& lines) {
  constexpr float kParallelCosine = 0.85F;
  constexpr int kLeastPoints = 4;
  struct Sample {
    Vec3 tangent;
    float radius;
    int line;
  };
  std::vector<Vec3> positions;
  std::vector<Sample> samples;
  std::vector<float> area(lines.size());
  float widest = 1;
  for (int line = 0; line < static_cast<int>(lines.size()); ++line) {
    for (int point = 0; point < static_cast<int>(lines[line].size()); ++point) {
      positions.push_back(lines[line][point].position);
      samples.push_back({tangentAt(lines[line], point, 1), lines[line][point].radius, line});
      area[line] += samples.back().radius;
      widest = std::max(widest, samples.back().radius);
    }
  }
  const PointGrid grid(positions, widest);
  std::vector<Stretch> stretches;
  for (int line = 0, i = 0; line < static_cast<int>(lines.size()); ++line) {
    Flags single(lines[line].size(), 1);
    for (std::uint8_t& flag : single) {
      grid.forEachNear(positions[i], widest, [&](int j, float apart) {
        const int other = samples[j].line;
        if (std::make_pair(area[other], other) > std::make_pair(area[line], line) &&
            apart < std::max(1.0F, samples[j].radius) &&
            std::abs(dot(samples[i].tangent, samples[j].tangent)) > kParallelCosine) {
          flag = 0;
        }
      });
      ++i;
    }
    addStretches(line, single, std::min(kLeastPoints, static_cast<int>(single.size())), stretches);
  }
  std::vector<CentreLine> result;
  result.reserve(stretches.size());
  for (const Stretch& stretch : stretches) {
    result.push_back(partOf(lines[stretch.line], stretch));
  }
  return result;
}

}  // namespace vesseltubes
