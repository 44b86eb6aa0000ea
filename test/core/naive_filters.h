#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <functional>
#include <random>
#include <vector>

#include "vesseltubes/image.h"

// The papers' operations straight from their definitions, pixel by pixel. They share no code with the
// product.
namespace naive {

using vesseltubes::Image;
using vesseltubes::Index3;
using Bytes = Image<std::uint8_t>;
using Reals = Image<double>;

template <class T>
Image<T> imageOf(Index3 size, const std::function<double(int, int)>& at) {
  Image<T> image(size);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const double value = at(x, y);
      image(x, y) = static_cast<T>(std::is_integral_v<T> ? std::nearbyint(value) : value);
    }
  }
  return image;
}

template <class T>
std::vector<T> valuesOf(const Image<T>& image) {
  return {image.begin(), image.end()};
}

template <class T>
T clamped(const Image<T>& image, int x, int y) {
  return image(std::clamp(x, 0, image.size.x - 1), std::clamp(y, 0, image.size.y - 1));
}

/// The least value in a disk, or with `sign` -1 the greatest.
inline Bytes diskExtreme(const Bytes& image, double radius, int sign) {
  const int reach = static_cast<int>(radius);
  return imageOf<std::uint8_t>(image.size, [&](int x, int y) {
    int least = sign * image(x, y);
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx) {
        if (dx * dx + dy * dy <= radius * radius && image.contains(x + dx, y + dy)) {
          least = std::min(least, sign * image(x + dx, y + dy));
        }
      }
    }
    return sign * least;
  });
}

inline Reals gaussian(const Bytes& image, int radius, double sigma) {
  const Reals weights = imageOf<double>({radius + 1, radius + 1, 1}, [&](int dx, int dy) {
    return std::exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
  });
  return imageOf<double>(image.size, [&](int x, int y) {
    double sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        sum += weights(std::abs(dx), std::abs(dy)) * clamped(image, x + dx, y + dy);
        total += weights(std::abs(dx), std::abs(dy));
      }
    }
    return sum / total;
  });
}

/// Of an even count, the upper of the two middle values.
inline Bytes median(const Bytes& image, int side) {
  std::vector<int> window;
  return imageOf<std::uint8_t>(image.size, [&](int x, int y) {
    window.clear();
    for (int i = 0; i < side * side; ++i) {
      window.push_back(clamped(image, x + i % side - (side - 1) / 2, y + i / side - (side - 1) / 2));
    }
    std::nth_element(window.begin(), window.begin() + side * side / 2, window.end());
    return window[side * side / 2];
  });
}

inline Bytes withoutSpecks(const Bytes& mask, std::size_t speckArea) {
  Bytes result = Bytes::filled(mask.size, 0), seen = Bytes::filled(mask.size, 0);
  for (int start = 0; start < mask.count(); ++start) {
    std::vector<Index3> piece;
    const auto visit = [&](int x, int y) {
      if (mask.contains(x, y) && mask(x, y) != 0 && seen(x, y) == 0) {
        seen(x, y) = 1;
        piece.push_back({x, y, 0});
      }
    };
    visit(start % mask.size.x, start / mask.size.x);
    for (std::size_t i = 0; i < 9 * piece.size(); ++i) {
      visit(piece[i / 9].x + static_cast<int>(i % 3) - 1, piece[i / 9].y + static_cast<int>(i / 3 % 3) - 1);
    }
    for (const Index3 pixel : piece) {
      result(pixel.x, pixel.y) = piece.size() > speckArea ? 1 : 0;
    }
  }
  return result;
}

/// Clips and spreads the excess evenly, again and again, then equalises.
inline std::vector<double> clippedMapping(std::vector<double> bins, double pixels, double clipLimit) {
  const double limit = clipLimit * pixels / 256;
  for (double excess = 1; excess > 1e-9;) {
    excess = 0;
    for (double& bin : bins) {
      excess += std::max(0.0, bin - limit);
      bin = std::min(bin, limit);
    }
    for (double& bin : bins) {
      bin += excess / 256;
    }
  }
  double below = 0;
  for (double& bin : bins) {
    below += bin;
    bin = std::round(255 * below / pixels);
  }
  return bins;
}

inline Reals clahe(const Bytes& image, int tiles, double clipLimit) {
  const auto inTiles = [&](int pixel, int axis) { return (pixel + 0.5) * tiles / image.size[axis]; };
  std::vector<std::vector<double>> mappings(tiles * tiles, std::vector<double>(256));
  std::vector<double> pixels(mappings.size());
  for (int i = 0; i < image.count(); ++i) {
    const int tile = static_cast<int>(inTiles(i / image.size.x, 1)) * tiles +
                     static_cast<int>(inTiles(i % image.size.x, 0));
    ++mappings[tile][image.data[i]];
    ++pixels[tile];
  }
  for (int tile = 0; tile < tiles * tiles; ++tile) {
    mappings[tile] = clippedMapping(mappings[tile], pixels[tile], clipLimit);
  }
  const auto weight = [&](int pixel, int axis, int tile) {
    return std::max(0.0, 1 - std::abs(std::clamp(inTiles(pixel, axis) - 0.5, 0.0, tiles - 1.0) - tile));
  };
  return imageOf<double>(image.size, [&](int x, int y) {
    double sum = 0;
    for (int tile = 0; tile < tiles * tiles; ++tile) {
      sum += weight(x, 0, tile % tiles) * weight(y, 1, tile / tiles) * mappings[tile][image(x, y)];
    }
    return sum;
  });
}

/// Seeded choices for property tests.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  int between(int lowest, int highest) {
    return lowest + static_cast<int>(random_() % (highest - lowest + 1));
  }
  Index3 size(int longest) { return {between(1, longest), between(1, longest), 1}; }

  /// Noise of a random strength on slopes that wrap around, so that all levels and steep edges occur.
  Bytes image(Index3 size) {
    const int noise = 1 << between(0, 8), slopeX = between(0, 3), slopeY = between(0, 3),
              base = between(0, 255);
    return imageOf<std::uint8_t>(
        size, [&](int x, int y) { return (base + slopeX * x + slopeY * y + between(0, noise)) % 256; });
  }

  /// A disk that may leave the frame, of any non-zero value.
  Bytes mask(Index3 size) {
    const int cx = between(0, size.x), cy = between(0, size.y), radius = between(0, size.x + size.y) / 2;
    const int inside = between(1, 255);
    return imageOf<std::uint8_t>(
        size, [&](int x, int y) { return std::hypot(x - cx, y - cy) < radius ? inside : 0; });
  }

 private:
  std::mt19937 random_;
};

/// Runs a check once for each instruction set that the build has and this processor runs.
inline void onEveryTarget(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace naive
