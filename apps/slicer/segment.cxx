#include "segment.h"

#include "itkImageFileReader.h"
#include "itkImageRegionIteratorWithIndex.h"
#include "itkNrrdImageIO.h"
#include "itkVectorImage.h"
#include "itkVesselSegmentationImageFilter.h"

namespace vesseltubes::slicer {
namespace {

/// Always three dimensions: a photograph read with two would lose its place in the scene.
template <class Sample>
using Volume = itk::VectorImage<Sample, 3>;

template <class Sample>
typename Volume<Sample>::Pointer read(const std::string& file) {
  const auto reader = itk::ImageFileReader<Volume<Sample>>::New();
  reader->SetImageIO(itk::NrrdImageIO::New());
  reader->SetFileName(file);
  reader->Update();
  return reader->GetOutput();
}

/// The mask on the volume's grid. A label map that Slicer exports is often cropped to what it marks.
LabelMap::Pointer readMask(const std::string& file, const itk::ImageBase<3>& volume) {
  const auto given = read<float>(file);
  auto mask = LabelMap::New();
  mask->CopyInformation(&volume);
  mask->SetRegions(volume.GetLargestPossibleRegion());
  mask->Allocate();
  bool marksAny = false;
  for (itk::ImageRegionIteratorWithIndex<LabelMap> voxel(mask, mask->GetBufferedRegion()); !voxel.IsAtEnd();
       ++voxel) {
    LabelMap::PointType point;
    LabelMap::IndexType index;
    mask->TransformIndexToPhysicalPoint(voxel.GetIndex(), point);
    const bool inside = given->TransformPhysicalPointToIndex(point, index) && given->GetPixel(index)[0] != 0;
    voxel.Set(inside ? 1 : 0);
    marksAny = marksAny || inside;
  }
  if (!marksAny) {
    throw std::invalid_argument(
        "the mask marks no voxel of the volume: it is empty, or lies elsewhere in space");
  }
  return mask;
}

template <class Sample>
Segmentation segmentAs(const Arguments& arguments, const std::function<void(float)>& progress) {
  const auto volume = read<Sample>(arguments.inputVolume);
  const auto filter = itk::VesselSegmentationImageFilter<Volume<Sample>>::New();
  filter->SetInput(volume);
  if (!arguments.mask.empty()) {
    filter->SetMaskImage(readMask(arguments.mask, *volume));
  }
  filter->SetOptions(arguments.options);
  filter->SetMinimumRadius(arguments.minRadius);
  filter->SetMaximumRadius(arguments.maxRadius);
  filter->GenerateTubeTreeOff();
  filter->AddObserver(itk::ProgressEvent(),
                      [&](const itk::EventObject&) { progress(filter->GetProgress()); });
  filter->Update();
  return {filter->GetOutput(), filter->GetResult(), filter->GetGrid()};
}

}  // namespace

Segmentation segment(const Arguments& arguments, const std::function<void(float)>& progress) {
  const auto header = itk::NrrdImageIO::New();
  header->SetFileName(arguments.inputVolume);
  header->ReadImageInformation();
  if (header->GetNumberOfDimensions() > 3) {
    throw std::invalid_argument("the volume has more than three dimensions");
  }
  // The core computes in floats, so only the most common type, which is four times smaller, is kept as it is.
  return header->GetComponentType() == itk::IOComponentEnum::UCHAR
             ? segmentAs<std::uint8_t>(arguments, progress)
             : segmentAs<float>(arguments, progress);
}

}  // namespace vesseltubes::slicer
