#pragma once

#include <cstddef>
#include <vector>

#include "vesseltubes/execution.h"
#include "vesseltubes/image.h"

// Both papers work on 256 grey levels. These are their image operations; each treats the pixels it is given
// as a whole image whose border repeats, so a piece is right except within the operation's reach of a cut.
namespace vesseltubes::grey8 {

using Byte = std::uint8_t;
using ByteImage = Image<Byte>;

inline constexpr int kLevels = 256;
/// Rows in a task: its temporaries stay in the cache, and a small photograph still has a task for each core.
inline constexpr int kBandRows = 32;

/// A rectangle of someone else's image.
template <class T>
struct PlaneOf {
  const T* data = nullptr;
  std::ptrdiff_t stride = 0;
  int width = 0, height = 0;

  PlaneOf() = default;
  template <class U>
  PlaneOf(const ImageView<U>& image)
      : data(image.data), stride(image.size.x), width(image.size.x), height(image.size.y) {}

  bool empty() const { return data == nullptr; }
  /// Rows past either end repeat the nearest. Null for an empty plane.
  const T* row(int y) const { return empty() ? nullptr : data + std::clamp(y, 0, height - 1) * stride; }

  PlaneOf part(const Region& region) const {
    PlaneOf result = *this;
    result.data = empty() ? nullptr : row(region.start.y) + region.start.x;
    result.width = region.size.x;
    result.height = region.size.y;
    return result;
  }
};

/// As a mask: non-zero is inside, and an empty plane is inside everywhere.
using Plane = PlaneOf<Byte>;

/// `region` counted from the start of `outer`.
inline Region within(const Region& region, const Region& outer) {
  return {{region.start.x - outer.start.x, region.start.y - outer.start.y, 0}, region.size};
}

/// Calls `task(begin, end)` for bands of rows, in parallel.
template <class Task>
void forBands(const Execution& execution, int height, const Task& task, int bandRows = kBandRows) {
  parallelBlocks(execution, height, bandRows, [&](std::int64_t begin, std::int64_t end) {
    task(static_cast<int>(begin), static_cast<int>(end));
  });
}

/// Appends the start and the end of each stretch of non-zero bytes. A null row is one stretch.
void appendStretches(const Byte* row, int width, std::vector<int>& bounds);

/// Adds the values inside the mask to a histogram that has a bin for each.
template <class T>
void countValues(PlaneOf<T> values, Plane inside, std::vector<std::int64_t>& histogram) {
  // Neighbours are often equal: counted in separate tables, they do not wait for each other.
  constexpr int kTables = 4;
  std::vector<std::uint32_t> tables(kTables * histogram.size());
  std::uint32_t* counts = tables.data();
  std::vector<int> bounds;
  for (int y = 0; y < values.height; ++y) {
    const T* row = values.row(y);
    bounds.clear();
    appendStretches(inside.row(y), values.width, bounds);
    for (std::size_t i = 0; i < bounds.size(); i += 2) {
      const T *value = row + bounds[i], *end = row + bounds[i + 1];
      for (; end - value >= kTables; value += kTables) {
        for (std::size_t table = 0; table < kTables; ++table) {
          ++counts[std::size_t{value[table]} * kTables + table];
        }
      }
      for (; value < end; ++value) {
        ++counts[std::size_t{*value} * kTables];
      }
    }
  }
  for (std::size_t bin = 0; bin < histogram.size(); ++bin, counts += kTables) {
    histogram[bin] += std::int64_t{counts[0]} + counts[1] + counts[2] + counts[3];
  }
}

}  // namespace vesseltubes::grey8
