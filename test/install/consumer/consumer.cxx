// A user's program: it knows only the installed package.
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <random>

#include "itkVesselSegmentationImageFilter.h"

int main() try {
  using Image = itk::Image<float, 2>;
  constexpr int kSide = 128, kVesselRow = 60;
  const auto image = Image::New();
  image->SetRegions(Image::SizeType::Filled(kSide));
  image->Allocate();
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 1);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      image->SetPixel({{x, y}}, 150 - 50 * std::exp(-std::pow((y - kVesselRow) / 3.0, 2)) + noise(random));
    }
  }
  const auto filter = itk::VesselSegmentationImageFilter<Image>::New();
  filter->SetInput(image);
  filter->Update();
  const auto* mask = filter->GetOutput();
  const bool found = mask->GetPixel({{kSide / 2, kVesselRow}}) == 1 &&
                     mask->GetPixel({{kSide / 2, kVesselRow + 8}}) == 0 &&
                     filter->GetTubeTreeOutput()->GetNumberOfChildren() > 0;
  std::cout << (found ? "The installed module found the vessel\n"
                      : "The installed module missed the vessel\n");
  return found ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
