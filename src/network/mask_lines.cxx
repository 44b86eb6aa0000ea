#include "network/curves.h"
#include "network/disjoint_sets.h"
#include "network/mask_probe.h"
#include "network/skeleton.h"
#include "vesseltubes/network/tree.h"

namespace vesseltubes {
namespace {

/// A side branch of the skeleton is a bump in the wall if it is shorter than this many depths plus voxels.
constexpr float kSpurDepths = 1.5F, kSpurVoxels = 1;
/// Taking out spurs can leave new ones; after this many rounds what is left is taken for vessels.
constexpr int kPruningRounds = 3;
/// A section's direction is that between the skeleton's voxels this far before and after it.
constexpr int kTangentReach = 4;
/// Sections are taken this far toward the next voxel, where a diagonal staircase has its mean width.
constexpr float kStairPhase = 0.25F;

/// The skeleton's voxels by number, with their neighbours.
class SkeletonGraph {
 public:
  SkeletonGraph(const Skeleton& skeleton, const MaskProbe& probe) : firstLink_{0} {
    const std::vector<Skeleton::Voxel>& voxels = skeleton.voxels();
    for (const Skeleton::Voxel voxel : voxels) {
      skeleton.forEachNeighbour(voxel, [&](Skeleton::Voxel other) {
        links_.push_back(
            static_cast<int>(std::lower_bound(voxels.begin(), voxels.end(), other) - voxels.begin()));
      });
      firstLink_.push_back(static_cast<int>(links_.size()));
      positions_.push_back(probe.positionOf(skeleton.indexOf(voxel)));
    }
    centreJunctions();
  }

  int degree(int voxel) const { return firstLink_[voxel + 1] - firstLink_[voxel]; }
  Vec3 position(int voxel) const { return positions_[voxel]; }

  /// The runs of voxels from each end or junction to the next, and then the rings.
  std::vector<std::vector<int>> chains() const {
    std::vector<std::vector<int>> result;
    std::vector<bool> walked(positions_.size());
    for (const bool rings : {false, true}) {
      for (int start = 0; start < count(); ++start) {
        if (walked[start] || (degree(start) == 2) != rings) {
          continue;
        }
        walked[start] = true;
        for (int link = firstLink_[start]; link < firstLink_[start + 1]; ++link) {
          if (!walked[links_[link]] && (degree(start) < 3 || degree(links_[link]) < 3)) {
            result.push_back(walk(start, links_[link], walked));
          }
        }
      }
    }
    return result;
  }

 private:
  int count() const { return static_cast<int>(positions_.size()); }

  std::vector<int> walk(int start, int next, std::vector<bool>& walked) const {
    std::vector<int> chain{start, next};
    while (degree(chain.back()) == 2 && chain.back() != start) {
      walked[chain.back()] = true;
      const int* neighbours = &links_[firstLink_[chain.back()]];
      chain.push_back(neighbours[neighbours[0] == chain[chain.size() - 2] ? 1 : 0]);
    }
    return chain;
  }

  /// Moves each clump of junction voxels to its centre, so that its chains meet in one point.
  void centreJunctions() {
    DisjointSets clumps(positions_.size());
    for (int voxel = 0; voxel < count(); ++voxel) {
      for (int link = firstLink_[voxel]; link < firstLink_[voxel + 1]; ++link) {
        if (degree(voxel) > 2 && degree(links_[link]) > 2) {
          clumps.unite(voxel, links_[link]);
        }
      }
    }
    std::vector<float> members(positions_.size());
    for (int voxel = 0; voxel < count(); ++voxel) {
      const int first = clumps.find(voxel);
      positions_[first] = lerp(positions_[first], positions_[voxel], 1 / ++members[first]);
    }
    for (int voxel = 0; voxel < count(); ++voxel) {
      positions_[voxel] = positions_[clumps.find(voxel)];
    }
  }

  std::vector<int> firstLink_, links_;
  std::vector<Vec3> positions_;
};

std::vector<Skeleton::Voxel> spursOf(const Skeleton& skeleton, const SkeletonGraph& graph,
                                     const MaskProbe& probe) {
  std::vector<Skeleton::Voxel> spurs;
  for (std::vector<int>& chain : graph.chains()) {
    if (graph.degree(chain.front()) == 1) {
      std::reverse(chain.begin(), chain.end());
    }
    if (graph.degree(chain.front()) < 3 || graph.degree(chain.back()) != 1) {
      continue;
    }
    const Vec3 junction = graph.position(chain.front());
    const float limit = kSpurDepths * probe.depthAt(junction) + kSpurVoxels * probe.voxelSize();
    if (std::all_of(chain.begin(), chain.end(),
                    [&](int voxel) { return distance(graph.position(voxel), junction) < limit; })) {
      std::for_each(chain.begin() + 1, chain.end(),
                    [&](int voxel) { spurs.push_back(skeleton.voxels()[voxel]); });
    }
  }
  return spurs;
}

CentreLine centreLineOf(const std::vector<int>& chain, const SkeletonGraph& graph, const MaskProbe& probe) {
  const int last = static_cast<int>(chain.size()) - 1;
  const auto at = [&](int i) { return graph.position(chain[std::clamp(i, 0, last)]); };
  CentreLine line;
  for (int i = 0;;) {
    const Vec3 tangent = normalized(at(i + kTangentReach) - at(i - kTangentReach));
    const bool isJunction = (i == 0 || i == last) && graph.degree(chain[i]) > 1;
    line.push_back(isJunction ? CentrePoint{at(i), probe.depthAt(at(i)), 1}
                              : probe.sectionAt(lerp(at(i), at(i + 1), kStairPhase), tangent));
    if (i == last) {
      break;
    }
    // Wide vessels need fewer sections, which keeps the time in step with their length.
    i = std::min(last, i + std::max(1, static_cast<int>(line.back().radius / (3 * probe.voxelSize()))));
  }
  for (const int end : {chain.back(), chain.front()}) {
    if (graph.degree(end) == 1) {
      probe.fitEnd(line);
    }
    std::reverse(line.begin(), line.end());
  }
  return line;
}

}  // namespace

std::vector<CentreLine> centreLinesOfMask(MaskView vessels, const Execution& execution) {
  if (vessels.empty() || vessels.count() == 0) {
    return {};
  }
  const MaskProbe probe(vessels);
  Skeleton skeleton(vessels);
  execution.report(0.5F);
  SkeletonGraph graph(skeleton, probe);
  for (int round = 0; round < kPruningRounds; ++round) {
    const std::vector<Skeleton::Voxel> spurs = spursOf(skeleton, graph, probe);
    if (spurs.empty()) {
      break;
    }
    skeleton.erase(spurs);
    graph = SkeletonGraph(skeleton, probe);
  }
  const std::vector<std::vector<int>> chains = graph.chains();
  std::vector<CentreLine> lines(chains.size());
  parallelFor(execution, static_cast<std::int64_t>(chains.size()),
              [&](std::int64_t i) { lines[i] = centreLineOf(chains[i], graph, probe); });
  execution.report(1);
  return lines;
}

}  // namespace vesseltubes
