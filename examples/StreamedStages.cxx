// The stages one by one, in a pipeline that the writer pulls in pieces.
#include <cstdlib>
#include <iostream>

#include "itkCLAHEDifferenceEnhancerImageFilter.h"
#include "itkConnectedTubeMPPFilter.h"
#include "itkFieldOfViewImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkRGBPixel.h"
#include "itkTubeKMeansSegmentationFilter.h"

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: StreamedStages PHOTOGRAPH MASK.mha\n";
    return EXIT_FAILURE;
  }
  using Photograph = itk::Image<itk::RGBPixel<std::uint8_t>, 2>;
  using Enhanced = itk::Image<float, 2>;
  using Mask = itk::Image<std::uint8_t, 2>;

  const auto reader = itk::ImageFileReader<Photograph>::New();
  reader->SetFileName(argv[1]);

  const auto field = itk::FieldOfViewImageFilter<Photograph>::New();
  field->SetInput(reader->GetOutput());

  // A stage's sizes fit a field of view about 650 pixels across; only the whole job scales them.
  const auto enhancer = itk::CLAHEDifferenceEnhancerImageFilter<Photograph>::New();
  enhancer->UsePreset("tubes");
  enhancer->SetInput(reader->GetOutput());
  enhancer->SetMaskImage(field->GetOutput());

  const auto tubes = itk::ConnectedTubeMPPFilter<Enhanced>::New();
  tubes->UsePreset("tubes");
  tubes->SetInput(enhancer->GetDetectionOutput());
  tubes->SetMaskImage(field->GetOutput());

  const auto labels = itk::TubeKMeansSegmentationFilter<Enhanced>::New();
  labels->UsePreset("tubes");
  labels->SetInput(enhancer->GetSegmentationOutput());
  labels->SetTubeTree(tubes->GetTubeTreeOutput());
  labels->SetMaskImage(field->GetOutput());
  labels->SetForegroundValue(255);

  const auto writer = itk::ImageFileWriter<Mask>::New();
  writer->SetInput(labels->GetOutput());
  writer->SetFileName(argv[2]);
  writer->SetNumberOfStreamDivisions(8);
  writer->Update();

  const auto* tree = labels->GetTubeTreeOutput();
  std::cout << "Wrote the mask of " << tree->GetNumberOfChildren(itk::SpatialObject<2>::MaximumDepth)
            << " vessels\n";
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
