#include "segment/line_ends.h"

#include <limits>
#include <numeric>

#include "numerics/grid.h"
#include "tubes/lines.h"

namespace vesseltubes {
namespace {

/// A tube may reach this many units further past its vessel than `endPlay`; there the image is below this
/// share of the walls' value.
constexpr float kOvershoot = 10, kOvershootLevel = 0.7F;
/// A hook is up to this many times `endPlay` long.
constexpr float kHookLength = 1.2F;
/// Only a vessel with this contrast shows the shape of its tip.
constexpr float kClearTip = 5;

/// How far a chain is tried past an end, in units. It may be cut back as far.
float endPlay(const CentrePoint& end) {
  return 3 + 0.5F * end.radius;
}

/// The line's last end, in an image whose vessels are bright once multiplied by `sign`.
class LineEnd {
 public:
  LineEnd(FloatView image, FittedLine& line, float sign)
      : image_(image), line_(line), points_(line.points), sign_(sign) {}

  void settle() {
    const std::size_t untrimmed = points_.size();
    const int from = std::max((last() + 1) / 2, last() - inPoints(2 * endPlay(points_.back()) + kOvershoot));
    trim(from, kOvershootLevel * line_.sections[from].wallValue);
    const int steady = last() - inPoints(kHookLength * endPlay(points_.back()));
    if (steady >= 2 && 2 * steady >= last()) {
      straighten(steady, std::max(untrimmed, points_.size() + 2));
      if (trim(steady, line_.sections[steady].wallValue) && points_.back().contrast > kClearTip) {
        setBackRoundTip();
      }
    }
  }

 private:
  int last() const { return static_cast<int>(points_.size()) - 1; }

  std::array<float, kSamplesPerLine> samplesOf(const SampleLine& along) const {
    std::array<float, kSamplesPerLine> samples{};
    sampleLines(image_, &along, 1, samples.data());
    std::transform(samples.begin(), samples.end(), samples.begin(),
                   [this](float value) { return sign_ * value; });
    return samples;
  }

  float valueAt(int point) const {
    const Vec3 at = points_[point].position;
    const Vec3 room =
        positionOf({image_.size.x - 1, image_.size.y - 1, image_.size.z - 1}, image_.spacing) - at;
    const bool inside = std::min({at.x, at.y, at.z, room.x, room.y, room.z}) >= 0;
    return inside ? samplesOf({at, {}})[0] : -std::numeric_limits<float>::infinity();
  }

  /// Makes the line end a share `t` of the way from this point to the next.
  void cutAt(int point, float t) {
    // The last piece stays at least half a step long, so that it has a direction.
    const Vec3 end = lerp(points_[point].position, points_[point + 1].position, t);
    points_.resize(point + (t > 0.5F ? 2 : 1));
    points_.back().position = end;
    line_.sections.resize(points_.size());
  }

  /// Cuts the points after `from` where the image along them falls below `level` for good. False where it
  /// does not.
  bool trim(int from, float level) {
    int best = from;
    float sum = 0, bestSum = 0;
    for (int i = from + 1; i <= last(); ++i) {
      sum += valueAt(i) - level;
      if (sum > bestSum) {
        bestSum = sum;
        best = i;
      }
    }
    if (best == last()) {
      return false;
    }
    const float inside = valueAt(best) - level, outside = level - valueAt(best + 1);
    cutAt(best, inside > 0 && outside > 0 ? inside / (inside + outside) : 0);
    return true;
  }

  /// Near its end a vessel's cross-sections are cut short and pull the line into a hook. So the points after
  /// `from` are drawn anew, straight on.
  void straighten(int from, std::size_t count) {
    const Vec3 step = tangentAt(points_, from, 1) * kPointSpacing;
    points_.resize(from + 1);
    line_.sections.resize(from + 1);
    while (points_.size() < count) {
      points_.push_back({points_.back().position + step, points_.back().radius, points_.back().contrast});
      line_.sections.push_back(line_.sections.back());
    }
  }

  /// At 0.7 radii from its axis, a round tip ends 0.29 radii before it does on the axis; a flat end does not.
  void setBackRoundTip() {
    constexpr float kOffAxis = 0.7F, kShortfall = 0.29F;
    // Blur hides this many units of the radius. Between these two shares of the shortfall, the shape is in
    // doubt.
    constexpr float kBlur = 0.8F, kFlat = 0.25F, kRound = 0.8F;
    const CentrePoint tip = points_.back();
    const Vec3 direction = tangentAt(points_, last(), 2);
    const float reach = 0.7F * tip.radius + 2, step = 2 * reach / (kSamplesPerLine - 1);
    const auto lengthAt = [&](Vec3 offset) {
      const auto values = samplesOf({tip.position + offset - direction * reach, direction * step});
      const float drop = values.front() - values.back();
      return drop > 0 ? step *
                            (std::accumulate(values.begin(), values.end(), 0.0F) -
                             kSamplesPerLine * values.back()) /
                            drop
                      : 0;
    };
    const Sides sides(direction, isVolume(image_.size));
    float beside = 0;
    for (int side = 0; side < sides.count; ++side) {
      beside += lengthAt(sides.normals[side] * (kOffAxis * tip.radius)) / sides.count;
    }
    const float roundness = (lengthAt({}) - beside) / (kShortfall * std::max(kBlur, tip.radius - kBlur));
    float left = tip.radius * std::min(1.0F, (roundness - kFlat) / (kRound - kFlat));
    if (left <= 0) {
      return;
    }
    for (int point = last() - 1; point >= 1; --point) {
      const float piece = distance(points_[point].position, points_[point + 1].position);
      if (left < piece) {
        cutAt(point, 1 - left / piece);
        line_.sections.back().hasRoundTip = true;
        return;
      }
      left -= piece;
    }
  }

  FloatView image_;
  FittedLine& line_;
  CentreLine& points_;
  float sign_;
};

}  // namespace

CentreLine withSpareEnds(const CentreLine& chain) {
  CentreLine line = chain;
  line.insert(line.begin(), chain.front());
  line.push_back(chain.back());
  line.front().position = line.front().position - tangentAt(chain, 0, 1) * endPlay(chain.front());
  line.back().position =
      line.back().position + tangentAt(chain, static_cast<int>(chain.size()) - 1, 1) * endPlay(chain.back());
  return line;
}

void settleEnds(FloatView image, FittedLine& line, const TubeSegmentationOptions& options) {
  for (int end = 0; end < 2; ++end) {
    LineEnd(image, line, options.brightTubes ? 1 : -1).settle();
    std::reverse(line.points.begin(), line.points.end());
    std::reverse(line.sections.begin(), line.sections.end());
  }
}

}  // namespace vesseltubes
