#include "phantoms.h"

#include <random>

namespace phantoms {
namespace {

using vesseltubes::kPi;

void blurAlong(FloatImage& image, int axis, float sigma) {
  const int reach = static_cast<int>(std::ceil(3 * sigma));
  std::vector<float> weights;
  float total = 0;
  for (int k = -reach; k <= reach; ++k) {
    weights.push_back(std::exp(-0.5F * k * k / (sigma * sigma)));
    total += weights.back();
  }
  const FloatImage result(image.size, image.spacing);
  for (int z = 0; z < image.size.z; ++z) {
    for (int y = 0; y < image.size.y; ++y) {
      for (int x = 0; x < image.size.x; ++x) {
        float sum = 0;
        for (int k = -reach; k <= reach; ++k) {
          Index3 at{x, y, z};
          at[axis] = std::clamp(at[axis] + k, 0, image.size[axis] - 1);
          sum += weights[k + reach] * image(at.x, at.y, at.z);
        }
        result(x, y, z) = sum / total;
      }
    }
  }
  image = result;
}

void coverPiece(const FloatImage& cover, const CentreLine& vessel, std::size_t piece) {
  const auto& a = vessel[piece];
  const auto& b = vessel[piece + 1];
  const float voxel = cover.spacing.x;
  const float reach = std::max(a.radius, b.radius) + voxel;
  Index3 low, high;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] = std::minmax({a.position[axis], b.position[axis]});
    low[axis] = std::max(0, static_cast<int>((least - reach) / cover.spacing[axis]));
    high[axis] = std::min(cover.size[axis] - 1, static_cast<int>((most + reach) / cover.spacing[axis]) + 1);
  }
  const auto pastEnd = [&](Vec3 point, Vec3 end, Vec3 inner) {
    const bool near = distance(a.position, end) < 2 * reach || distance(b.position, end) < 2 * reach;
    return near ? dot(point - end, normalized(end - inner)) : -1e9F;
  };
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const Vec3 point{x * cover.spacing.x, y * cover.spacing.y, z * cover.spacing.z};
        const float t = nearestOnSegment(point, a.position, b.position);
        const float outside = std::max(
            {distance(point, lerp(a.position, b.position, t)) - (a.radius + t * (b.radius - a.radius)),
             pastEnd(point, vessel.front().position, vessel[1].position),
             pastEnd(point, vessel.back().position, vessel[vessel.size() - 2].position)});
        cover(x, y, z) = std::max(cover(x, y, z), std::clamp(0.5F - outside / voxel, 0.0F, 1.0F));
      }
    }
  }
}

}  // namespace

CentreLine curve(const std::function<Vec3(float)>& at, float radius, int points) {
  CentreLine result;
  for (int i = 0; i < points; ++i) {
    result.push_back({at(static_cast<float>(i) / (points - 1)), radius, 1});
  }
  return result;
}

CentreLine line(Vec3 from, Vec3 to, float radius) {
  return curve([&](float t) { return lerp(from, to, t); }, radius,
               2 + static_cast<int>(distance(from, to) / 4));
}

FloatImage coverage(Index3 size, const std::vector<CentreLine>& vessels, Vec3 spacing) {
  FloatImage cover = FloatImage::filled(size, 0, spacing);
  for (const CentreLine& vessel : vessels) {
    for (std::size_t piece = 0; piece + 1 < vessel.size(); ++piece) {
      coverPiece(cover, vessel, piece);
    }
  }
  return cover;
}

Mask maskOf(const FloatImage& cover) {
  Mask mask(cover.size, cover.spacing);
  std::transform(cover.begin(), cover.end(), mask.begin(), [](float share) { return share > 0.5F; });
  return mask;
}

FloatImage photograph(const FloatImage& cover, const Look& look) {
  FloatImage image(cover.size, cover.spacing);
  std::transform(cover.begin(), cover.end(), image.begin(),
                 [&](float share) { return look.background + look.contrast * share; });
  for (int axis = 0; axis < 3; ++axis) {
    if (look.blur > 0 && image.size[axis] > 1) {
      blurAlong(image, axis, look.blur);
    }
  }
  std::mt19937 random(look.seed);
  std::normal_distribution<float> noise;
  for (float& value : image) {
    value += look.noise * noise(random);
  }
  return image;
}

std::vector<CentreLine> retinaLikeVessels(int side) {
  const auto s = static_cast<float>(side);
  const auto trunk = [s](float t) {
    return Vec3{s * (0.1F + 0.8F * t), s * (0.5F + 0.06F * std::sin(2 * kPi * t)), 0};
  };
  std::vector<CentreLine> vessels{curve(trunk, 4)};
  for (int i = 0; i < 4; ++i) {
    const Vec3 start = trunk(0.15F + 0.17F * i);
    const float up = i % 2 == 0 ? -1 : 1;
    vessels.push_back(
        curve([&](float t) { return start + Vec3{0.1F * t + 0.06F * t * t, up * 0.3F * t, 0} * s; },
              2.5F - 0.5F * i));
  }
  return vessels;
}

double dice(vesseltubes::MaskView a, vesseltubes::MaskView b) {
  std::int64_t both = 0, each = 0;
  for (std::int64_t i = 0; i < a.count(); ++i) {
    both += a.data[i] != 0 && b.data[i] != 0;
    each += (a.data[i] != 0) + (b.data[i] != 0);
  }
  return each > 0 ? 2.0 * both / each : 1.0;
}

}  // namespace phantoms
