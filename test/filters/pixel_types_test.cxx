#include "itkCLAHEDifferenceEnhancerImageFilter.h"
#include "itkConnectedTubeMPPFilter.h"
#include "itkDifferenceImageKMeansFilter.h"
#include "itkFieldOfViewImageFilter.h"
#include "itkRGBAPixel.h"
#include "itkRGBPixel.h"
#include "itkTubeKMeansSegmentationFilter.h"
#include "itkVectorImage.h"
#include "itkVesselSegmentationImageFilter.h"
#include "rig.h"

namespace rigs {
namespace {

using Shorts = itk::Image<std::uint16_t, 2>;

template <template <class, class> class TFilter, class TOutput = Bytes<2>, class TImage>
Values outputOf(const itk::SmartPointer<TImage>& image) {
  const auto filter = TFilter<TImage, TOutput>::New();
  filter->SetInput(image);
  filter->Update();
  return valuesOf(filter->GetOutput());
}

template <template <class, class> class TFilter, class TOutput = Bytes<2>>
void expectTheSameForEverySampleType() {
  const auto photograph = retina().photograph;
  const Values expected = outputOf<TFilter, TOutput>(imageOf<Floats<2>>(photograph));
  EXPECT_TRUE((outputOf<TFilter, TOutput>(imageOf<Bytes<2>>(photograph))) == expected);
  EXPECT_TRUE((outputOf<TFilter, TOutput>(imageOf<Shorts>(photograph))) == expected);
}

TEST(PixelTypes, FieldOfView) {
  expectTheSameForEverySampleType<itk::FieldOfViewImageFilter>();
}

TEST(PixelTypes, Enhancer) {
  expectTheSameForEverySampleType<itk::CLAHEDifferenceEnhancerImageFilter, Floats<2>>();
}

TEST(PixelTypes, Tubes) {
  expectTheSameForEverySampleType<itk::ConnectedTubeMPPFilter>();
}

TEST(PixelTypes, Difference) {
  expectTheSameForEverySampleType<itk::DifferenceImageKMeansFilter>();
}

TEST(PixelTypes, WholeJob) {
  expectTheSameForEverySampleType<itk::VesselSegmentationImageFilter>();
}

template <class TImage>
Values labelsAlongTheTrueVessels() {
  const Retina eye = retina();
  vesseltubes::VesselTree tree;
  for (vesseltubes::CentreLine line : phantoms::retinaLikeVessels(eye.field.size.x)) {
    for (auto& point : line) {
      point.contrast = 3;
    }
    tree.push_back({line});
  }
  const auto group = itk::GroupSpatialObject<2>::New();
  itk::VesselTreeToTubes(tree, {}, *group);
  const auto filter = itk::TubeKMeansSegmentationFilter<TImage>::New();
  filter->SetInput(imageOf<TImage>(eye.photograph));
  filter->SetMaskImage(imageOf<Bytes<2>>(eye.field));
  filter->SetTubeTree(group);
  filter->Update();
  EXPECT_GT(phantoms::dice(eye.vessels, {filter->GetOutput()->GetBufferPointer(), eye.field.size}), 0.75);
  return valuesOf(filter->GetOutput());
}

TEST(PixelTypes, TubeKMeans) {
  const Values expected = labelsAlongTheTrueVessels<Floats<2>>();
  EXPECT_TRUE(labelsAlongTheTrueVessels<Bytes<2>>() == expected);
  EXPECT_TRUE(labelsAlongTheTrueVessels<Shorts>() == expected);
}

/// Red and blue show the field but no vessel, and alpha is opaque.
template <class TImage, class TSample = std::uint8_t>
typename TImage::Pointer colourImage(unsigned int channels) {
  const Retina eye = retina();
  const auto green = imageOf<Bytes<2>>(eye.photograph);
  auto image = TImage::New();
  image->SetRegions(green->GetLargestPossibleRegion());
  image->SetNumberOfComponentsPerPixel(channels);
  image->Allocate();
  auto* samples = reinterpret_cast<TSample*>(image->GetBufferPointer());
  for (std::int64_t i = 0; i < eye.field.count(); ++i) {
    const int colour[] = {eye.field.data[i] * 220, green->GetBufferPointer()[i], eye.field.data[i] * 60, 255,
                          0};
    samples = std::copy_n(colour, channels, samples);
  }
  return image;
}

TEST(PixelTypes, EveryKindOfColourImageGivesTheSameVessels) {
  using itk::VesselSegmentationImageFilter;
  const Values expected =
      outputOf<VesselSegmentationImageFilter>(colourImage<itk::Image<itk::RGBPixel<std::uint8_t>, 2>>(3));
  const vesseltubes::Mask truth = retina().vessels;
  const std::vector<std::uint8_t> mask(expected.begin(), expected.end());
  EXPECT_GT(phantoms::dice(truth, {mask.data(), truth.size}), 0.8);
  EXPECT_TRUE(outputOf<VesselSegmentationImageFilter>(
                  colourImage<itk::Image<itk::RGBAPixel<std::uint8_t>, 2>>(4)) == expected);
  EXPECT_TRUE(outputOf<VesselSegmentationImageFilter>(colourImage<itk::VectorImage<float, 2>, float>(3)) ==
              expected);
}

TEST(PixelTypes, AStreamedStageTakesTheGreenChannel) {
  const auto colour = colourImage<itk::VectorImage<float, 2>, float>(3);
  const auto fromColour = itk::DifferenceImageKMeansFilter<itk::VectorImage<float, 2>>::New();
  const auto fromGreen = itk::DifferenceImageKMeansFilter<Floats<2>>::New();
  fromColour->SetInput(colour);
  fromGreen->SetInput(imageOf<Floats<2>>(retina().photograph));
  for (Bytes<2>* output : {fromColour->GetOutput(), fromGreen->GetOutput()}) {
    output->SetRequestedRegion(itk::ImageRegion<2>({{50, 40}}, {{60, 70}}));
    output->Update();
  }
  EXPECT_TRUE(valuesOf(fromColour->GetOutput()) == valuesOf(fromGreen->GetOutput()));
}

TEST(PixelTypes, FiveChannelsAreRefused) {
  const auto image = colourImage<itk::VectorImage<float, 2>, float>(5);
  EXPECT_TRUE(failsWith([&] { outputOf<itk::VesselSegmentationImageFilter>(image); }, "5 channels"));
}

}  // namespace
}  // namespace rigs
