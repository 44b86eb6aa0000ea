#include "itkVesselTreeConversion.h"
#include "rig.h"

namespace rigs {
namespace {

class OneSlice : public testing::TestWithParam<Kind> {};

TEST_P(OneSlice, IsAPhotographAlongAnyAxis) {
  const auto photograph = retina().photograph;
  const Values expected = Rig<2>(GetParam(), imageOf<Floats<2>>(photograph)).run();
  const int width = photograph.size.x, height = photograph.size.y;
  for (const vesseltubes::Index3 size : {vesseltubes::Index3{width, height, 1}, {width, 1, height}, {1, width, height}}) {
    const auto slice = imageOf<Floats<3>>(vesseltubes::FloatView(photograph.data, size, {0.5F, 0.5F, 3}));
    EXPECT_TRUE(Rig<3>(GetParam(), slice).run(7) == expected);
  }
}

INSTANTIATE_TEST_SUITE_P(, OneSlice, testing::ValuesIn(kEveryKind), nameOf);

class Volume : public testing::TestWithParam<Kind> {};

TEST_P(Volume, TubesLieOnTheVesselInPhysicalSpace) {
  const auto image = volume();
  const double origin[] = {100, -20, 7};
  Floats<3>::DirectionType flipped;
  flipped.SetIdentity();
  flipped(0, 0) = flipped(1, 1) = -1;
  image->SetOrigin(origin);
  image->SetDirection(flipped);
  const auto physical = [](vesseltubes::Vec3 p) { return vesseltubes::Vec3{100 - p.x, -20 - p.y, 7 + p.z}; };
  const vesseltubes::Vec3 start = physical(kAxisStart), end = physical(kAxisEnd);

  Rig<3> rig(GetParam(), image, nullptr, true);
  rig.run();
  double length = 0, offAxis = 0, radius = 0, points = 0;
  for (const auto& vessel : itk::TubesToVesselTree(*rig.tubes, {})) {
    length += lengthOf(vessel.points);
    for (const auto& point : vessel.points) {
      offAxis += distance(point.position, vesseltubes::lerp(start, end, nearestOnSegment(point.position, start, end)));
      radius += point.radius;
      ++points;
    }
  }
  EXPECT_NEAR(length / distance(start, end), 1, 0.25);
  EXPECT_LT(offAxis / points, 0.6);
  EXPECT_NEAR(radius / points, kAxisRadius, 0.6);
}

INSTANTIATE_TEST_SUITE_P(, Volume, testing::Values(Kind::TubeKMeans, Kind::Whole), nameOf);

TEST(Volumes, AnySplitGivesTheSameEnhancement) {
  const auto image = volume();
  const Values whole = Rig<3>(Kind::LocalContrast, image, nullptr, true).run();
  EXPECT_TRUE(Rig<3>(Kind::LocalContrast, image, nullptr, true).run(7) == whole);
  EXPECT_TRUE(Rig<3>(Kind::LocalContrast, image, nullptr, true).run(64) == whole);
  // CLAHE is for photographs, so the paper's preset too gives this.
  EXPECT_TRUE(Rig<3>(Kind::Clahe, image, nullptr, true).run() == whole);
}

TEST(Volumes, AStageIgnoresSpacingUnlessAsked) {
  const auto image = volume();
  const Values expected = Rig<3>(Kind::Tubes, image).run();
  const double spacing[] = {1, 1, 1};
  image->SetSpacing(spacing);
  EXPECT_TRUE(Rig<3>(Kind::Tubes, image).run() == expected);
}

TEST(Volumes, TheDifferenceMethodRefusesThem) {
  EXPECT_TRUE(failsWith([] { Rig<3>(Kind::Difference, volume()).run(); }, "photograph"));
}

}  // namespace
}  // namespace rigs
