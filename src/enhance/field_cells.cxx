#include "enhance/field_cells.h"

#include <array>
#include <limits>
#include <numeric>

#include "enhance/cell_shapes.h"

// A surround is what lies below a gap in the brightness histogram, if it also looks like one: it holds a
// corner, ends in a step, and lies around a thick field. Surrounds can nest (a black border around a scanned
// slide), so they are peeled off one by one: white ones first, then dark ones.
namespace vesseltubes::field {
namespace {

/// Thresholds that are tried, evenly spaced in the logarithm of brightness.
constexpr int kLevels = 48;
/// Added before the logarithm, as a share of the range, so that noise near black spans few levels.
constexpr float kPedestal = 0.03F;
/// The share of cells at each end of the range that may be outliers.
constexpr float kOutliers = 0.003F;
/// Levels on each side of a threshold that count as undecided.
constexpr int kUndecidedLevels = 2;
/// A threshold lies in a gap if the undecided cells form a band at most this many cells wide along its
/// contour.
constexpr float kWidestBand = 1.2F;
/// Cells: lettering is thinner than this, and so is a black vessel that reaches the rim.
constexpr int kStroke = 3, kVesselGap = 6;
/// A piece below this share of the largest is a caption, not a second field.
constexpr float kLeastPiece = 0.25F;
/// Captions and holes, as a share of the field. Above it, the bright cells are a network of tubes.
constexpr float kMostClutter = 0.25F;
/// The share of a surround that may lie between parts of the field. Dark tubes lie there wholly.
constexpr float kMostEnclosed = 0.6F;
/// Distances from the edge, in cells, of two rings on each side that are 2 cells wide.
constexpr float kNearRing = 2.5F, kFarRing = 6.5F;
/// The rise between the near rings over that between the far rings: 1 for a step, 0.33 for a ramp.
constexpr float kLeastSharpness = 0.55F;

/// The brightness of each cell, counted from black or from white.
struct Shade {
  FloatImage value;
  /// Each cell's place among the thresholds.
  Image<std::uint8_t> level;
};

float quantile(std::vector<float>& values, float share) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

std::array<int, 4> cornersOf(Index3 size) {
  return {0, size.x - 1, (size.y - 1) * size.x, size.y * size.x - 1};
}

/// The white of the sample format that the brightest value suggests: 1, 255, 511 and so on.
float whiteAbove(float brightest) {
  return brightest <= 1 ? 1 : std::max(256.0F, std::exp2(std::ceil(std::log2(brightest + 0.5F)))) - 1;
}

Shade shadeOf(FloatView brightness, float zero, float sign, float lowest, float range) {
  Shade shade{FloatImage(brightness.size), Image<std::uint8_t>(brightness.size)};
  // A table saves a logarithm for each cell.
  constexpr int kSteps = 1024;
  static const auto levels = [] {
    std::array<std::uint8_t, kSteps + 1> table{};
    for (int i = 0; i <= kSteps; ++i) {
      table[i] = static_cast<std::uint8_t>((kLevels - 1) * std::log1p(i / (kSteps * kPedestal)) /
                                           std::log1p(1 / kPedestal));
    }
    return table;
  }();
  for (int i = 0; i < brightness.count(); ++i) {
    shade.value.data[i] = sign * (brightness.data[i] - zero);
    const float share = std::clamp(sign * (brightness.data[i] - lowest) / range, 0.0F, 1.0F);
    shade.level.data[i] = levels[static_cast<int>(share * kSteps)];
  }
  return shade;
}

/// The levels, in rising order, above which the cells of `field` part most cleanly from the rest.
std::vector<int> gapsIn(const Image<std::uint8_t>& level, MaskView field) {
  std::array<int, kLevels> cells{}, contourChange{};
  const auto addPair = [&](int a, int b) {
    if (level.data[a] != level.data[b] && field.data[b] != 0) {
      ++contourChange[std::min(level.data[a], level.data[b])];
      --contourChange[std::max(level.data[a], level.data[b])];
    }
  };
  for (int y = 0, i = 0; y < level.size.y; ++y) {
    for (int x = 0; x < level.size.x; ++x, ++i) {
      if (field.data[i] != 0) {
        ++cells[level.data[i]];
        addPair(i, x > 0 ? i - 1 : i);
        addPair(i, y > 0 ? i - level.size.x : i);
      }
    }
  }
  std::array<float, kLevels> band{};
  band.fill(std::numeric_limits<float>::infinity());
  for (int at = 0, contour = 0; at + kUndecidedLevels < kLevels; ++at) {
    contour += contourChange[at];
    if (contour > 0 && at + 1 >= kUndecidedLevels) {
      const auto above = cells.begin() + at + 1;
      band[at] = std::accumulate(above - kUndecidedLevels, above + kUndecidedLevels, 0.0F) / contour;
    }
  }
  std::vector<int> gaps;
  for (int at = 0; at < kLevels; ++at) {
    constexpr int kReach = 2 * kUndecidedLevels;
    const auto narrowest = std::min_element(band.begin() + std::max(0, at - kReach),
                                            band.begin() + std::min(kLevels, at + kReach + 1));
    if (narrowest - band.begin() == at && band[at] <= kWidestBand) {
      gaps.push_back(at);
    }
  }
  return gaps;
}

/// What a smaller field would be like, and the cells that it gives up.
struct Trial {
  /// The radius in pixels of the largest disk in the field, and the field's area over that disk's.
  float thickness = 0, sprawl = 0;
  /// The field's share of the cells that were left.
  float share = 0;
  /// The mean shade just inside the edge.
  float rim = 0;
  float sharpness = 0;
  /// The median shade of the cells given up, and the distance between their first and last decile.
  float surround = 0, spread = 0;
  /// The share of the cells given up that lie between bright ones.
  float enclosed = 0;
  int corners = 0;
};

Trial trialOf(FloatView shade, MaskView before, MaskView bright, MaskView field, float pitch) {
  const FloatImage depth = edgeDistance(field);
  const Mask between = bridged(bright, 1, std::max(field.size.x, field.size.y));
  struct Ring {
    double sum = 0, count = 0;
    float meanOr(float other) const { return count > 0 ? static_cast<float>(sum / count) : other; }
  };
  Ring rings[2][2];  // outside or inside; near or far
  std::vector<float> givenUp;
  Trial trial;
  for (int i = 0; i < field.count(); ++i) {
    if (before.data[i] == 0) {
      continue;
    }
    const bool isFar = std::abs(depth.data[i] - kFarRing) < 1;
    if (isFar || std::abs(depth.data[i] - kNearRing) < 1) {
      Ring& ring = rings[field.data[i]][isFar ? 1 : 0];
      ring.sum += shade.data[i];
      ++ring.count;
    }
    if (field.data[i] != 0) {
      trial.thickness = std::max(trial.thickness, depth.data[i]);
    } else {
      givenUp.push_back(shade.data[i]);
      trial.enclosed += between.data[i];
    }
  }
  if (givenUp.empty()) {
    return {};
  }
  const auto fieldArea = static_cast<float>(area(field));
  trial.sprawl = fieldArea / (kPi * trial.thickness * trial.thickness);
  trial.thickness *= pitch;
  trial.share = fieldArea / area(before);
  trial.enclosed /= givenUp.size();
  trial.surround = quantile(givenUp, 0.5F);
  trial.spread = quantile(givenUp, 0.9F) - quantile(givenUp, 0.1F);
  trial.rim = rings[1][0].meanOr(0);
  const float justOutside = rings[0][0].meanOr(trial.surround);
  const float wholeRise = rings[1][1].meanOr(trial.rim) - rings[0][1].meanOr(justOutside);
  trial.sharpness = trial.rim > justOutside ? (trial.rim - justOutside) / std::abs(wholeRise) : 0;
  for (const int corner : cornersOf(field.size)) {
    trial.corners += 1 - field.data[corner];
  }
  return trial;
}

/// A disk of some size, or a mosaic of large ones; not a wide tube.
bool isThick(const Trial& trial) {
  constexpr float kDiskPixels = 14, kDiskSprawl = 1.8F, kMosaicPixels = 32, kMosaicSprawl = 6;
  return (trial.thickness >= kDiskPixels && trial.sprawl <= kDiskSprawl) ||
         (trial.thickness >= kMosaicPixels && trial.sprawl <= kMosaicSprawl);
}

/// Much darker than the rim (the more so around a small field, which could be the optic disc), or else flat
/// and on all sides of a large field.
bool isBlank(const Trial& trial) {
  constexpr float kSmallField = 0.15F, kLargeField = 0.35F;  // shares of the frame
  constexpr float kShadeAroundSmall = 0.25F, kShade = 0.5F;  // shares of the rim's shade
  constexpr float kFlatSpread = 0.15F;                       // share of the step at the rim
  return trial.surround <= trial.rim * (trial.share < kSmallField ? kShadeAroundSmall : kShade) ||
         (trial.corners == 4 && trial.share >= kLargeField &&
          trial.spread <= kFlatSpread * (trial.rim - trial.surround));
}

/// The part of `before` above a level, if the rest is a surround; else empty.
Mask peeled(const Shade& shade, int level, MaskView before, float pitch) {
  Mask above(before.size);
  std::transform(shade.level.begin(), shade.level.end(), before.begin(), above.begin(),
                 [level](int cell, std::uint8_t left) { return cell > level ? left : 0; });
  const auto corners = cornersOf(above.size);
  if (std::all_of(corners.begin(), corners.end(), [&](int corner) { return above.data[corner] != 0; })) {
    return {};
  }
  const Mask bright = bridged(above, 0, kStroke);
  const Mask solid = largePieces(bright, kLeastPiece);
  Mask field = withoutHoles(bridged(solid, 1, kVesselGap));
  const int clutter = area(above) + area(field) - 2 * area(solid);
  if (area(solid) == 0 || clutter > kMostClutter * area(field)) {
    return {};
  }
  const Trial trial = trialOf(shade.value, before, bright, field, pitch);
  const bool isSurround = trial.corners > 0 && trial.enclosed <= kMostEnclosed &&
                          trial.sharpness >= kLeastSharpness && isThick(trial) && isBlank(trial);
  return isSurround ? field : Mask{};
}

}  // namespace

std::vector<int> symmetricEdges(int pixels, float pitch) {
  const int count = std::max(1, static_cast<int>(pixels / pitch) - 1) | 1;
  std::vector<int> edges(count + 1);
  for (int i = 0; i <= count / 2; ++i) {
    edges[i] = static_cast<int>((std::int64_t{i} * pixels + count / 2) / count);
    edges[count - i] = pixels - edges[i];
  }
  return edges;
}

Mask fieldCells(const Cells& cells) {
  std::vector<float> values(cells.brightness.begin(), cells.brightness.end());
  const float darkest = quantile(values, kOutliers), brightest = quantile(values, 1 - kOutliers);
  const float range = brightest - darkest;
  if (!(range > 0 && std::isfinite(range))) {
    return {};
  }
  Mask field = Mask::filled(cells.brightness.size, 1);
  bool found = false;
  const auto peelAll = [&](const Shade& shade) {
    for (const int level : gapsIn(shade.level, field)) {
      if (const Mask smaller = peeled(shade, level, field, cells.pitch); !smaller.empty()) {
        field = smaller;
        found = true;
      }
    }
  };
  const auto corners = cornersOf(field.size);
  if (std::any_of(corners.begin(), corners.end(),
                  [&](int corner) { return cells.brightness.data[corner] > darkest + range / 2; })) {
    peelAll(shadeOf(cells.brightness, whiteAbove(brightest), -1, brightest, range));
  }
  peelAll(shadeOf(cells.brightness, std::min(0.0F, darkest), 1, darkest, range));
  return found ? field : Mask{};
}

}  // namespace vesseltubes::field
