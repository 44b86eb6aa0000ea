#include <random>

#include "itkMetaSceneConverter.h"
#include "itkVesselTreeConversion.h"
#include "rig.h"

namespace rigs {
namespace {

using vesseltubes::VesselTree;

VesselTree randomTree(std::uint32_t seed, float depth) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> share(0, 1);
  VesselTree tree(2 + random() % 30);
  for (std::size_t i = 0; i < tree.size(); ++i) {
    tree[i].parent = static_cast<int>(random() % (i + 1)) - 1;
    tree[i].points.resize(2 + random() % 5);
    for (auto& point : tree[i].points) {
      point = {{40 * share(random), 30 * share(random), depth * share(random)},
               1 + share(random),
               5 * share(random)};
    }
  }
  return tree;
}

void expectSame(const VesselTree& actual, const VesselTree& expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    EXPECT_EQ(actual[i].parent, expected[i].parent);
    ASSERT_EQ(actual[i].points.size(), expected[i].points.size());
    for (std::size_t p = 0; p < actual[i].points.size(); ++p) {
      EXPECT_LE(distance(actual[i].points[p].position, expected[i].points[p].position), tolerance);
      EXPECT_NEAR(actual[i].points[p].radius, expected[i].points[p].radius, tolerance);
      EXPECT_NEAR(actual[i].points[p].contrast, expected[i].points[p].contrast, tolerance);
    }
  }
}

TEST(TubeConversion, AnyTreeComesBackUnderAnyGeometry) {
  const auto photograph = imageOf<Floats<2>>(retina().photograph);
  displace(*photograph);
  const itk::VesselGrid flat(*photograph), solid(*volume(), itk::VesselGrid::Spacing::Relative);
  const auto group2 = itk::GroupSpatialObject<2>::New();
  const auto group3 = itk::GroupSpatialObject<3>::New();
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    itk::VesselTreeToTubes(randomTree(seed, 0), flat, *group2);
    expectSame(itk::TubesToVesselTree(*group2, flat), randomTree(seed, 0), 1e-5);
    itk::VesselTreeToTubes(randomTree(seed, 20), solid, *group3);
    expectSame(itk::TubesToVesselTree(*group3, solid), randomTree(seed, 20), 1e-5);
  }
}

TEST(TubeConversion, ATreeSurvivesATreFile) {
  const std::string file =
      testing::TempDir() + "vesseltubes_" + std::to_string(std::random_device()()) + ".tre";
  const itk::VesselGrid grid(*volume());
  const auto converter = itk::MetaSceneConverter<3>::New();
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    const auto group = itk::GroupSpatialObject<3>::New();
    itk::VesselTreeToTubes(randomTree(seed, 20), grid, *group);
    converter->WriteMeta(group, file);
    expectSame(itk::TubesToVesselTree(*converter->ReadMeta(file), grid), randomTree(seed, 20), 1e-3);
  }
  std::remove(file.c_str());
}

struct Fork : testing::Test {
  itk::GroupSpatialObject<2>::Pointer group = itk::GroupSpatialObject<2>::New();

  Fork() {
    const VesselTree tree = {{{{{0, 0, 0}, 2}, {{10, 0, 0}, 2}, {{20, 0, 0}, 2}}, -1},
                             {{{{11, 1, 0}, 1}, {{11, 9, 0}, 1}}, 0}};
    itk::VesselTreeToTubes(tree, {}, *group);
  }

  itk::TubeSpatialObject<2>& tube(int id) const {
    return dynamic_cast<itk::TubeSpatialObject<2>&>(*group->GetObjectById(id));
  }
};

TEST_F(Fork, ABranchIsAChildOfTheTubeThatItLeaves) {
  EXPECT_TRUE(tube(0).GetRoot());
  EXPECT_FALSE(tube(1).GetRoot());
  EXPECT_EQ(tube(1).GetParent(), &tube(0));
  EXPECT_EQ(tube(1).GetParentPoint(), 1);
  EXPECT_EQ(tube(1).GetPoint(0)->GetTangentInObjectSpace()[1], 1);
  const double onBranch[] = {11.5, 6}, beside[] = {13, 6};
  EXPECT_TRUE(group->IsInsideInWorldSpace(onBranch, 2));
  EXPECT_FALSE(group->IsInsideInWorldSpace(beside, 2));
}

TEST_F(Fork, TransformsOfTheObjectsApply) {
  const auto doubling = itk::GroupSpatialObject<2>::TransformType::New();
  doubling->Scale(2.0);
  group->SetObjectToParentTransform(doubling);
  const auto last = itk::TubesToVesselTree(*group, {}).at(1).points.back();
  EXPECT_EQ(last.position.y, 18);
  EXPECT_EQ(last.radius, 2);
}

TEST_F(Fork, ATubeOfOnePointIsLeftOutButNotItsBranch) {
  tube(0).GetPoints().resize(1);
  const VesselTree tree = itk::TubesToVesselTree(*group, {});
  ASSERT_EQ(tree.size(), 1U);
  EXPECT_EQ(tree[0].parent, -1);
  EXPECT_EQ(tree[0].points[0].position.x, 11);
}

TEST_F(Fork, ANumberThatIsNotFiniteIsRefused) {
  tube(1).GetPoint(0)->SetRadiusInObjectSpace(std::nan(""));
  EXPECT_TRUE(failsWith([&] { itk::TubesToVesselTree(*group, {}); }, "tube 1"));
}

}  // namespace
}  // namespace rigs
