#include "vesseltubes/measure/scores.h"

#include <gtest/gtest.h>

#include "phantoms.h"

namespace vesseltubes {
namespace {

Mask bar(int fromX, int toX, int fromY, int toY) {
  Mask mask = Mask::filled({100, 20, 1}, 0);
  for (int y = fromY; y < toY; ++y) {
    std::fill(mask.row(y) + fromX, mask.row(y) + toX, 255);
  }
  return mask;
}

TEST(Scores, FollowFromTheCountsInsideTheField) {
  // 30 true positives, 10 false ones, 20 false negatives and 40 true ones.
  const Scores scores = scoreMask(bar(20, 60, 0, 20), bar(0, 50, 0, 5), bar(0, 100, 2, 3), {});
  EXPECT_DOUBLE_EQ(scores.sensitivity.value_or(-1), 0.6);
  EXPECT_DOUBLE_EQ(scores.specificity.value_or(-1), 0.8);
  EXPECT_DOUBLE_EQ(scores.accuracy.value_or(-1), 0.7);
  EXPECT_DOUBLE_EQ(scores.gMean.value_or(-1), std::sqrt(0.48));
  EXPECT_DOUBLE_EQ(scores.f1.value_or(-1), 2.0 / 3);
  EXPECT_DOUBLE_EQ(scores.mcc.value_or(-1), 1000 / std::sqrt(40.0 * 50 * 50 * 60));
  EXPECT_DOUBLE_EQ(scores.centreLineRecall.value_or(-1), 0.6);
  EXPECT_DOUBLE_EQ(scores.clDice.value_or(-1), 2 * 0.6 * 0.75 / 1.35);
}

TEST(Scores, ClDiceIgnoresWidth) {
  const Scores scores = scoreMask(bar(10, 90, 9, 12), bar(10, 90, 7, 14), {}, {});
  EXPECT_DOUBLE_EQ(scores.f1.value_or(-1), 0.6);
  EXPECT_DOUBLE_EQ(scores.clDice.value_or(-1), 1);
}

TEST(Scores, HaveNoValueWithoutADenominator) {
  const Mask nothing = bar(0, 0, 0, 0);
  const Scores scores = scoreMask(nothing, nothing, {}, {});
  EXPECT_FALSE(scores.sensitivity || scores.gMean || scores.f1 || scores.mcc || scores.clDice);
  EXPECT_EQ(scores.accuracy, 1);
  EXPECT_EQ(scoreMask(nothing, bar(10, 90, 7, 14), {}, {}).clDice, 0);
}

TEST(Scores, RefuseMasksOfDifferentSizes) {
  EXPECT_THROW(scoreMask(bar(0, 1, 0, 1), Mask::filled({5, 5, 1}, 0), {}, {}), std::invalid_argument);
}

}  // namespace
}  // namespace vesseltubes
