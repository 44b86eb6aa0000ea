// What every filter owes an ITK programmer.
#include <limits>
#include <sstream>

#include "itkVesselTreeConversion.h"
#include "rig.h"

namespace rigs {
namespace {

class EveryFilter : public testing::TestWithParam<Kind> {
 protected:
  Floats<2>::Pointer image = imageOf<Floats<2>>(retina().photograph);
  Bytes<2>::Pointer field = imageOf<Bytes<2>>(retina().field);

  Rig<2> rig() const { return {GetParam(), image, field}; }
};

bool varies(const Values& values) {
  return std::adjacent_find(values.begin(), values.end(), std::not_equal_to<>()) != values.end();
}

TEST_P(EveryFilter, AnySplitGivesTheSamePixels) {
  const Values whole = rig().run();
  ASSERT_TRUE(varies(whole));
  EXPECT_TRUE(rig().run(7) == whole);
  EXPECT_TRUE(rig().run(64) == whole);
}

TEST_P(EveryFilter, ThreadsDoNotChangeThePixels) {
  const auto onThreads = [&](unsigned int threads) {
    Rig<2> threaded = rig();
    for (const auto& filter : threaded.filters) {
      filter->GetMultiThreader()->SetMaximumNumberOfThreads(threads);
      filter->SetNumberOfWorkUnits(threads);
    }
    return threaded.run();
  };
  EXPECT_TRUE(onThreads(1) == onThreads(4));
}

TEST_P(EveryFilter, ASecondUpdateDoesNothing) {
  Rig<2> lazy = rig();
  const auto runs = countRuns(lazy.filter);
  lazy.filter->Update();
  lazy.filter->Update();
  lazy.run(7);
  if (lazy.tubes != nullptr) {
    lazy.tubes->Update();
  }
  EXPECT_EQ(*runs, 1);
}

TEST_P(EveryFilter, ChangedPixelsGiveAFreshResult) {
  Rig<2> reused = rig();
  const Values before = reused.run(7);
  // Upside down, and one half black.
  float* pixels = image->GetBufferPointer();
  const auto count = image->GetBufferedRegion().GetNumberOfPixels();
  std::reverse(pixels, pixels + count);
  std::fill_n(pixels, count / 2, 0.0F);
  image->Modified();
  const Values after = reused.run(7);
  EXPECT_FALSE(after == before);
  EXPECT_TRUE(after == rig().run());
}

TEST_P(EveryFilter, AChangedMaskGivesAFreshResult) {
  Rig<2> reused = rig();
  const Values before = reused.run(7);
  std::fill_n(field->GetBufferPointer(), field->GetBufferedRegion().GetNumberOfPixels() / 3, 0);
  field->Modified();
  const Values after = reused.run(7);
  EXPECT_FALSE(after == before);
  EXPECT_TRUE(after == rig().run());
}

TEST_P(EveryFilter, GeometryReachesTheOutputsAndChangesNoPixel) {
  Rig<2> plain = rig();
  const Values expected = plain.run();
  const auto movedImage = imageOf<Floats<2>>(retina().photograph);
  const auto movedField = imageOf<Bytes<2>>(retina().field);
  displace(*movedImage);
  displace(*movedField);
  Rig<2> moved(GetParam(), movedImage, movedField);
  EXPECT_TRUE(moved.run(7) == expected);
  for (const auto* output : moved.images) {
    EXPECT_EQ(output->GetLargestPossibleRegion(), movedImage->GetLargestPossibleRegion());
    EXPECT_EQ(output->GetOrigin(), movedImage->GetOrigin());
    EXPECT_EQ(output->GetSpacing(), movedImage->GetSpacing());
    EXPECT_EQ(output->GetDirection(), movedImage->GetDirection());
  }
  if (moved.tubes == nullptr) {
    return;
  }
  // Without a grid, both are read in physical space; the plain image's is its index space.
  const auto inPixels = itk::TubesToVesselTree(*plain.tubes, {});
  const auto physical = itk::TubesToVesselTree(*moved.tubes, {});
  ASSERT_FALSE(inPixels.empty());
  ASSERT_EQ(physical.size(), inPixels.size());
  const auto start = movedImage->GetLargestPossibleRegion().GetIndex();
  for (std::size_t i = 0; i < physical.size(); ++i) {
    const auto& pixel = inPixels[i].points.back();
    itk::ContinuousIndex<double, 2> index;
    index[0] = start[0] + pixel.position.x;
    index[1] = start[1] + pixel.position.y;
    itk::Point<double, 2> point;
    movedImage->TransformContinuousIndexToPhysicalPoint(index, point);
    EXPECT_NEAR(physical[i].points.back().position.x, point[0], 1e-3);
    EXPECT_NEAR(physical[i].points.back().position.y, point[1], 1e-3);
    EXPECT_NEAR(physical[i].points.back().radius, pixel.radius * movedImage->GetSpacing()[0], 1e-4);
  }
}

TEST_P(EveryFilter, AConstantImageHasNoVessels) {
  for (const float value : {0.0F, 90.0F}) {
    image->FillBuffer(value);
    Rig<2> constant(GetParam(), image);
    const Values values = constant.run(7);
    const Values first(values.begin(), values.begin() + image->GetBufferedRegion().GetNumberOfPixels());
    EXPECT_TRUE(std::all_of(values.begin(), values.end(), [](float v) { return std::isfinite(v); }));
    EXPECT_FALSE(varies(first));
    if (constant.tubes != nullptr || GetParam() == Kind::Difference) {
      EXPECT_EQ(first.front(), 0);
    }
    EXPECT_TRUE(constant.tubes == nullptr || constant.tubes->GetNumberOfChildren() == 0);
  }
}

TEST_P(EveryFilter, AnEmptyMaskLeavesNothingMarked) {
  field->FillBuffer(0);
  Rig<2> masked = rig();
  const bool givesMasks = GetParam() != Kind::Clahe && GetParam() != Kind::LocalContrast;
  for (const float value : masked.run()) {
    ASSERT_TRUE(givesMasks ? value == 0 : std::isfinite(value));
  }
}

TEST_P(EveryFilter, ProgressRisesFromZeroToOne) {
  Rig<2> watched = rig();
  std::vector<float> shares;
  watched.filter->AddObserver(itk::ProgressEvent(),
                              [&](const auto&) { shares.push_back(watched.filter->GetProgress()); });
  watched.filter->Update();
  ASSERT_GE(shares.size(), 2U);
  EXPECT_EQ(shares.front(), 0);
  EXPECT_EQ(shares.back(), 1);
  constexpr float rounding = 1e-5F;
  for (std::size_t i = 1; i < shares.size(); ++i) {
    EXPECT_GE(shares[i], shares[i - 1] - rounding);
  }
}

TEST_P(EveryFilter, AnAbortStopsItAndLeavesItUsable) {
  Rig<2> stopped = rig();
  const float from = GetParam() == Kind::FieldOfView ? 0 : 0.3F;
  const auto observer = stopped.filter->AddObserver(itk::ProgressEvent(), [&](const auto&) {
    stopped.filter->SetAbortGenerateData(stopped.filter->GetProgress() >= from);
  });
  EXPECT_THROW(stopped.filter->Update(), itk::ProcessAborted);
  stopped.filter->RemoveObserver(observer);
  EXPECT_TRUE(stopped.run() == rig().run());
}

TEST_P(EveryFilter, RefusesAMaskOfAnotherSize) {
  field = imageOf<Bytes<2>>(retina(1, {100, 150, 1}).field);
  EXPECT_TRUE(failsWith([&] { rig().run(); }, "the mask has size [100, 150]"));
}

TEST_P(EveryFilter, RefusesAMaskElsewhereInSpace) {
  const double origin[] = {5, 0};
  field->SetOrigin(origin);
  EXPECT_TRUE(failsWith([&] { rig().run(); }, "same physical space"));
}

TEST_P(EveryFilter, RefusesNaNAndRecovers) {
  const Values expected = rig().run();
  const itk::Index<2> pixel{{81, 73}};
  const float sound = image->GetPixel(pixel);
  image->SetPixel(pixel, std::numeric_limits<float>::quiet_NaN());
  Rig<2> failing = rig();
  EXPECT_TRUE(failsWith([&] { failing.run(7); }, "NaN"));
  image->SetPixel(pixel, sound);
  image->Modified();
  EXPECT_TRUE(failing.run(7) == expected);
}

TEST_P(EveryFilter, RefusesAnUnknownParameter) {
  EXPECT_TRUE(failsWith([&] { rig().setParameter("wibble", 1); }, "wibble"));
}

TEST_P(EveryFilter, PrintsItself) {
  const Rig<2> printed = rig();
  std::ostringstream text;
  printed.filter->Print(text);
  EXPECT_NE(text.str().find(GetParam() == Kind::Whole ? "Method: tubes" : "UseImageSpacing: Off"),
            std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(, EveryFilter, testing::ValuesIn(kEveryKind), nameOf);

}  // namespace
}  // namespace rigs
