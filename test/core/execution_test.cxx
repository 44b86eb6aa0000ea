#include "vesseltubes/execution.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

namespace vesseltubes {

TEST(ParallelFor, RunsEachTaskOnce) {
  std::vector<int> runs(1000);
  parallelBlocks({4, {}}, 1000, 7, [&](std::int64_t begin, std::int64_t end) {
    parallelFor({4, {}}, end - begin, [&](std::int64_t i) { ++runs[begin + i]; });
  });
  EXPECT_EQ(runs, std::vector<int>(1000, 1));
}

TEST(ParallelFor, RethrowsWhatATaskThrows) {
  EXPECT_THROW(parallelFor({4, {}}, 100, [](std::int64_t) { throw std::out_of_range("stop"); }),
               std::out_of_range);
}

}  // namespace vesseltubes
