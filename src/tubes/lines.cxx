#include "tubes/lines.h"

#include "numerics/grid.h"

namespace vesseltubes {

std::vector<CentreLine> linesOf(const VesselTree& tree) {
  std::vector<CentreLine> lines;
  for (const Vessel& vessel : tree) {
    if (vessel.points.size() >= 2) {
      lines.push_back(vessel.points);
    }
  }
  return lines;
}

void rescale(CentreLine& line, Vec3 factors, float radiusFactor) {
  for (CentrePoint& point : line) {
    point.position = scaled(point.position, factors);
    point.radius *= radiusFactor;
  }
}

CentreLine evenlySpaced(const CentreLine& line, float step) {
  const float length = lengthOf(line);
  const int pieces = std::max(1, static_cast<int>(std::lround(length / step)));
  CentreLine result;
  result.reserve(pieces + 1);
  std::size_t piece = 0;
  float pieceStart = 0, pieceLength = distance(line[0].position, line[1].position);
  for (int i = 0; i <= pieces; ++i) {
    const float at = length * i / pieces;
    while (at > pieceStart + pieceLength && piece + 2 < line.size()) {
      pieceStart += pieceLength;
      ++piece;
      pieceLength = distance(line[piece].position, line[piece + 1].position);
    }
    const CentrePoint &a = line[piece], &b = line[piece + 1];
    const float t = pieceLength > 0 ? std::min(1.0F, (at - pieceStart) / pieceLength) : 0;
    result.push_back({lerp(a.position, b.position, t), a.radius + t * (b.radius - a.radius),
                      a.contrast + t * (b.contrast - a.contrast)});
  }
  return result;
}

Vec3 tangentAt(const CentreLine& line, int point, int reach) {
  const int last = static_cast<int>(line.size()) - 1;
  return normalized(line[std::min(last, point + reach)].position - line[std::max(0, point - reach)].position);
}

}  // namespace vesseltubes
