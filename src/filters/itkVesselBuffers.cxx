#include "itkVesselBuffers.h"

#include <cstring>
#include <stdexcept>

namespace itk::VesselBuffers {

const void* Crop(const void* buffer, std::size_t voxelBytes, const vesseltubes::Region& held,
                 const vesseltubes::Region& wanted, std::vector<std::byte>& storage) {
  for (int axis = 0; axis < 3; ++axis) {
    if (wanted.start[axis] < held.start[axis] || wanted.end(axis) > held.end(axis)) {
      throw std::runtime_error("an input does not hold the region that was requested of it");
    }
  }
  const auto row = [&](int y, int z) {
    const std::int64_t rows = std::int64_t{z - held.start.z} * held.size.y + (y - held.start.y);
    return static_cast<const std::byte*>(buffer) +
           (rows * held.size.x + (wanted.start.x - held.start.x)) * voxelBytes;
  };
  if (wanted.size.x == held.size.x && (wanted.size.y == held.size.y || wanted.size.z == 1)) {
    return row(wanted.start.y, wanted.start.z);
  }
  const std::size_t rowBytes = wanted.size.x * voxelBytes;
  storage.resize(voxelCount(wanted.size) * voxelBytes);
  std::byte* out = storage.data();
  for (int z = wanted.start.z; z < wanted.end(2); ++z) {
    for (int y = wanted.start.y; y < wanted.end(1); ++y, out += rowBytes) {
      std::memcpy(out, row(y, z), rowBytes);
    }
  }
  return storage.data();
}

vesseltubes::FloatView AsFloats(const vesseltubes::Pixels& pixels, vesseltubes::FloatImage& storage) {
  if (pixels.channels != 1) {
    throw std::invalid_argument("the input must be an enhanced image of one channel");
  }
  // Floats too go through readRow, which checks them, but only into one row.
  const bool usable = pixels.type == vesseltubes::SampleType::Float32;
  storage = vesseltubes::FloatImage(usable ? vesseltubes::Index3{pixels.size.x, 1, 1} : pixels.size,
                                    pixels.spacing);
  for (int z = 0; z < pixels.size.z; ++z) {
    for (int y = 0; y < pixels.size.y; ++y) {
      vesseltubes::readRow(pixels, 0, {0, y, z}, pixels.size.x, usable ? storage.data : storage.row(y, z));
    }
  }
  return {usable ? static_cast<const float*>(pixels.data) : storage.data, pixels.size, pixels.spacing};
}

}  // namespace itk::VesselBuffers
