#include "grey8/clahe.h"

#include <array>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grey8/clahe.cxx"
#include <hwy/foreach_target.h>

#include "grey8/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vesseltubes::grey8::HWY_NAMESPACE {

template <class V>
HWY_INLINE V blend(V from, V to, V weight) {
  return hn::Add(from, hn::Mul(hn::Sub(to, from), weight));
}

void blendCorners(const Byte* levels, int count, const std::uint32_t* corners, const float* rightWeights,
                  float lowerWeight, float* out) {
  forVectors<float>(count, [=](auto d, int x) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> dWords;
    const hn::RebindToSigned<decltype(d)> dInts;
    const auto words = hn::GatherIndex(dWords, corners, loadInts(d, levels + x));
    const auto lowByte = [&](auto word) HWY_ATTR {
      return hn::ConvertTo(d, hn::BitCast(dInts, hn::And(word, hn::Set(dWords, 0xFF))));
    };
    const auto right = hn::LoadU(d, rightWeights + x);
    const auto upper = blend(lowByte(words), lowByte(hn::ShiftRight<8>(words)), right);
    const auto lower = blend(lowByte(hn::ShiftRight<16>(words)), lowByte(hn::ShiftRight<24>(words)), right);
    hn::StoreU(blend(upper, lower, hn::Set(d, lowerWeight)), d, out + x);
  });
}

}  // namespace vesseltubes::grey8::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vesseltubes::grey8 {

HWY_EXPORT(blendCorners);

namespace {

/// Pixels. A smaller tile has too few for a histogram.
constexpr int kLeastTileSide = 8;
/// A tile with less than this share inside the mask pools its histogram with its neighbours'.
constexpr double kLeastTileShare = 0.125;

using Mapping = std::array<Byte, kLevels>;

/// The first pixel whose centre lies in a tile.
int tileStart(int tile, int tiles, int pixels) {
  return static_cast<int>((2 * std::int64_t{tile} * pixels + tiles - 1) / (2 * tiles));
}

double total(const Histogram& histogram) {
  return static_cast<double>(std::accumulate(histogram.begin(), histogram.end(), std::int64_t{0}));
}

/// Equalises the histogram min(bin + lift, limit), where the lift hands back all that the limit cuts off.
Mapping mappingOf(const Histogram& histogram, double clipLimit) {
  Mapping mapping;
  const double pixels = total(histogram), limit = clipLimit * pixels / kLevels;
  if (pixels == 0) {
    std::iota(mapping.begin(), mapping.end(), 0);
    return mapping;
  }
  // Each round lifts the bins that are not yet full; the lift is exact once no more fill up.
  double lift = 0;
  for (std::int64_t full = -1;;) {
    const auto fullFrom = static_cast<std::int64_t>(std::ceil(limit - lift));
    std::int64_t nowFull = 0, rest = 0;
    for (const std::int64_t bin : histogram) {
      nowFull += bin >= fullFrom ? 1 : 0;
      rest += bin >= fullFrom ? 0 : bin;
    }
    if (nowFull <= full || nowFull == kLevels) {
      break;
    }
    full = nowFull;
    lift = (pixels - full * limit - rest) / (kLevels - full);
  }
  const double scale = (kLevels - 1) / pixels;
  double level = 0.5;  // rounds to the nearest
  for (int i = 0; i < kLevels; ++i) {
    level += std::min(histogram[i] + lift, limit) * scale;
    mapping[i] = static_cast<Byte>(level);
  }
  return mapping;
}

Histogram pooledHistogram(const TileHistograms& histograms, const Region& tile) {
  const Index3 tiles = histograms.tiles();
  const double enough = kLeastTileShare * voxelCount(histograms.imageSize()) / voxelCount(tiles);
  for (int reach = 0;; reach = 2 * reach + 1) {
    const Region block = grown(tile, {reach, reach, 0}, tiles);
    Histogram pooled = histograms.sum(block);
    if (total(pooled) >= enough || block.size == tiles) {
      return pooled;
    }
  }
}

}  // namespace

TileHistograms::TileHistograms(Index3 imageSize, int tilesAcross)
    : imageSize_(imageSize),
      tiles_{std::clamp(imageSize.x / kLeastTileSide, 1, tilesAcross),
             std::clamp(imageSize.y / kLeastTileSide, 1, tilesAcross), 1},
      histograms_(voxelCount(tiles_), Histogram(kLevels)) {}

void TileHistograms::add(Plane levels, Plane inside, const Region& region, const Execution& execution) {
  parallelFor(execution, voxelCount(tiles_), [&](std::int64_t index) {
    const Index3 tile{static_cast<int>(index % tiles_.x), static_cast<int>(index / tiles_.x), 0};
    Region part{{}, {0, 0, 1}};
    for (const int axis : {0, 1}) {
      part.start[axis] = std::max(region.start[axis], tileStart(tile[axis], tiles_[axis], imageSize_[axis]));
      part.size[axis] =
          std::min(region.end(axis), tileStart(tile[axis] + 1, tiles_[axis], imageSize_[axis])) -
          part.start[axis];
    }
    if (part.size.x > 0 && part.size.y > 0) {
      countValues(levels.part(within(part, region)), inside.part(within(part, region)), histograms_[index]);
    }
  });
}

Histogram TileHistograms::sum(const Region& block) const {
  Histogram result(kLevels);
  for (int y = block.start.y; y < block.end(1); ++y) {
    for (int x = block.start.x; x < block.end(0); ++x) {
      const Histogram& tile = histograms_[y * tiles_.x + x];
      std::transform(tile.begin(), tile.end(), result.begin(), result.begin(), std::plus<>());
    }
  }
  return result;
}

Clahe::Axis::Axis(int pixels, int tiles) : span(pixels), spanEnds(tiles + 1), weight(pixels) {
  for (int i = 0; i < pixels; ++i) {
    const double place = (i + 0.5) * tiles / pixels + 0.5;
    span[i] = static_cast<int>(place);
    weight[i] = static_cast<float>(place - span[i]);
    spanEnds[span[i]] = i + 1;
  }
}

Clahe::Clahe(const TileHistograms& histograms, double clipLimit, const Execution& execution)
    : columns_(histograms.imageSize().x, histograms.tiles().x),
      rows_(histograms.imageSize().y, histograms.tiles().y) {
  const Index3 tiles = histograms.tiles();
  std::vector<Mapping> mappings(voxelCount(tiles));
  std::vector<std::int64_t> levelSums(tiles.y), counts(tiles.y);
  parallelFor(execution, tiles.y, [&](std::int64_t y) {
    for (int x = 0; x < tiles.x; ++x) {
      const Region tile{{x, static_cast<int>(y), 0}, {1, 1, 1}};
      const Mapping& mapping = mappings[y * tiles.x + x] =
          mappingOf(pooledHistogram(histograms, tile), clipLimit);
      const Histogram own = histograms.sum(tile);
      levelSums[y] = std::inner_product(own.begin(), own.end(), mapping.begin(), levelSums[y]);
      counts[y] = std::accumulate(own.begin(), own.end(), counts[y]);
    }
  });
  if (total(counts) > 0) {
    meanLevel_ = static_cast<Byte>(std::lround(total(levelSums) / total(counts)));
  }
  const auto mappingAt = [&](int x, int y) {
    return mappings[std::clamp(y, 0, tiles.y - 1) * tiles.x + std::clamp(x, 0, tiles.x - 1)];
  };
  corners_.resize(std::size_t{kLevels} * (tiles.x + 1) * (tiles.y + 1));
  std::uint32_t* words = corners_.data();
  for (int y = 0; y <= tiles.y; ++y) {
    for (int x = 0; x <= tiles.x; ++x, words += kLevels) {
      const Mapping a = mappingAt(x - 1, y - 1), b = mappingAt(x, y - 1), c = mappingAt(x - 1, y),
                    d = mappingAt(x, y);
      for (int i = 0; i < kLevels; ++i) {
        words[i] = a[i] | b[i] << 8 | c[i] << 16 | std::uint32_t{d[i]} << 24;
      }
    }
  }
}

void Clahe::mapRow(const Byte* levels, int x, int y, int count, float* out) const {
  const std::uint32_t* rowCorners = &corners_[rows_.span[y] * columns_.spanEnds.size() * kLevels];
  const auto blendSpan = HWY_DYNAMIC_POINTER(blendCorners);
  for (int from = x, to = x; from < x + count; from = to) {
    const int span = columns_.span[from];
    to = std::min(columns_.spanEnds[span], x + count);
    blendSpan(levels + (from - x), to - from, rowCorners + span * kLevels, &columns_.weight[from],
              rows_.weight[y], out + (from - x));
  }
}

}  // namespace vesseltubes::grey8
#endif
