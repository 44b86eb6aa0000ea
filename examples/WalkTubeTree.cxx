// Runs the whole job, and prints each vessel under the one that it leaves.
#include <cstdlib>
#include <iostream>
#include <memory>

#include "itkImageFileReader.h"
#include "itkRGBPixel.h"
#include "itkVesselSegmentationImageFilter.h"

namespace {

/// Returns the number of vessels below `parent`.
int printBranches(const itk::SpatialObject<2>& parent, std::size_t depth) {
  // The list belongs to the caller.
  const std::unique_ptr<itk::SpatialObject<2>::ChildrenListType> children(parent.GetChildren());
  int count = 0;
  for (const auto& child : *children) {
    const auto& points = dynamic_cast<const itk::TubeSpatialObject<2>&>(*child).GetPoints();
    double length = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
      length +=
          points[i].GetPositionInWorldSpace().EuclideanDistanceTo(points[i - 1].GetPositionInWorldSpace());
    }
    std::cout << std::string(2 * depth, ' ') << "vessel " << child->GetId() << ": length " << length
              << ", first radius " << points.front().GetRadiusInObjectSpace() << '\n';
    count += 1 + printBranches(*child, depth + 1);
  }
  return count;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: WalkTubeTree PHOTOGRAPH\n";
    return EXIT_FAILURE;
  }
  using Photograph = itk::Image<itk::RGBPixel<std::uint8_t>, 2>;
  const auto filter = itk::VesselSegmentationImageFilter<Photograph>::New();
  filter->SetInput(itk::ReadImage<Photograph>(argv[1]));
  filter->Update();
  const int count = printBranches(*filter->GetTubeTreeOutput(), 0);
  std::cout << count << " vessels; lengths are in the unit of the image's spacing\n";
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
