#pragma once

#include <cstring>

#include "naive_filters.h"
#include "vesseltubes/pixels.h"

namespace vesseltubes::streamed {

using naive::Bytes;
using naive::imageOf;

/// An image in any sample format, which hands out copies of exactly the regions asked for.
class Photo {
 public:
  /// The vessel channel is `grey` times `gain`; any others hold something else.
  template <class T>
  static Photo of(const Bytes& grey, const Mask& mask = {}, double gain = 1, int channels = 1) {
    const Image<T> samples = imageOf<T>({grey.size.x * channels, grey.size.y, 1}, [&](int x, int y) {
      return x % channels == (channels >= 3 ? 1 : 0) ? grey(x / channels, y) * gain : (7 * x + y) % 100;
    });
    Photo photo;
    photo.pixels_ = {nullptr, sampleTypeOf<T>(), channels, grey.size};
    photo.pixelBytes_ = channels * sizeof(T);
    photo.bytes_ = Bytes({grey.size.x * photo.pixelBytes_, grey.size.y, 1});
    std::memcpy(photo.bytes_.data, samples.data, photo.bytes_.count());
    photo.mask_ = mask;
    return photo;
  }

  ImageSource source(std::int64_t pieceVoxels = 0) {
    return {pixels_.size, {1, 1, 1}, [this](const Region& region) { return read(region); }, pieceVoxels};
  }

  Patch read(const Region& region) {
    largestRead = std::max(largestRead, voxelCount(region.size));
    Patch patch{pixels_, {}, region};
    patch.pixels.size = region.size;
    patch.pixels.data = cut(bytes_, region, pixelBytes_, heldBytes_);
    if (!mask_.empty()) {
      patch.mask = {cut(mask_, region, 1, heldMask_), region.size};
    }
    return patch;
  }

  Index3 size() const { return pixels_.size; }
  std::int64_t largestRead = 0;

 private:
  /// With no spare room, so that a sanitizer sees any read past the end.
  static const std::uint8_t* cut(const Bytes& from, const Region& region, int pixelBytes,
                                 std::vector<std::uint8_t>& to) {
    to = std::vector<std::uint8_t>(voxelCount(region.size) * pixelBytes);
    for (int y = 0, width = region.size.x * pixelBytes; y < region.size.y; ++y) {
      std::copy_n(&from(region.start.x * pixelBytes, region.start.y + y), width, &to[y * width]);
    }
    return to.data();
  }

  Pixels pixels_;
  int pixelBytes_ = 1;
  Bytes bytes_, mask_;
  std::vector<std::uint8_t> heldBytes_, heldMask_;
};

/// How a stage is run: the pieces of its fitting, the tiles of its output, and its threads.
struct Split {
  std::int64_t pieceVoxels = 0;
  Index3 tile{1 << 20, 1 << 20, 1};
  unsigned threads = 1;
};

/// `run` gives `planes` images of a tile, as the slices of a volume; so does this, of the whole.
template <class T>
Image<T> assemble(Index3 size, int planes, Index3 tile,
                  const std::function<void(const Region&, const Image<T>&)>& run) {
  Image<T> result({size.x, size.y, planes});
  for (int y = 0; y < size.y; y += tile.y) {
    for (int x = 0; x < size.x; x += tile.x) {
      const Region region = grown({{x, y, 0}, tile}, {}, size);
      const Image<T> part({region.size.x, region.size.y, planes});
      run(region, part);
      for (int row = 0; row < part.size.y * planes; ++row) {
        std::copy_n(part.row(row), part.size.x, &result(x, y + row % part.size.y, row / part.size.y));
      }
    }
  }
  return result;
}

}  // namespace vesseltubes::streamed
