// Makes a VTK surface of the tube tree, and draws it over the photograph. It needs no display: in an
// application, give the same surface to a vtkPolyDataMapper.
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkImageStencil.h>
#include <vtkImageStencilData.h>
#include <vtkNew.h>
#include <vtkPNGWriter.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataToImageStencil.h>
#include <vtkTubeFilter.h>

#include <cstdlib>
#include <iostream>

#include "itkImageFileReader.h"
#include "itkRGBPixel.h"
#include "itkVesselSegmentationImageFilter.h"

namespace {

using Photograph = itk::Image<itk::RGBPixel<std::uint8_t>, 2>;

/// In pixels, with y upward, as VTK's pictures have it.
vtkSmartPointer<vtkPolyData> surfaceOf(const vesseltubes::CentreLine& line, int height) {
  vtkNew<vtkPoints> points;
  vtkNew<vtkFloatArray> radii;
  vtkNew<vtkCellArray> cells;
  cells->InsertNextCell(static_cast<int>(line.size()));
  for (const auto& point : line) {
    cells->InsertCellPoint(points->InsertNextPoint(point.position.x, height - 1 - point.position.y, 0));
    radii->InsertNextValue(point.radius);
  }
  vtkNew<vtkPolyData> centreLine;
  centreLine->SetPoints(points);
  centreLine->SetLines(cells);
  centreLine->GetPointData()->SetScalars(radii);

  vtkNew<vtkTubeFilter> tube;
  tube->SetInputData(centreLine);
  tube->SetVaryRadiusToVaryRadiusByAbsoluteScalar();
  tube->SetNumberOfSides(9);
  tube->CappingOn();
  tube->Update();
  return tube->GetOutput();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: DrawWithVTK PHOTOGRAPH DRAWING.png\n";
    return EXIT_FAILURE;
  }
  const auto photograph = itk::ReadImage<Photograph>(argv[1]);
  const auto filter = itk::VesselSegmentationImageFilter<Photograph>::New();
  filter->SetInput(photograph);
  filter->Update();
  const auto vessels = itk::TubesToVesselTree(*filter->GetTubeTreeOutput(), filter->GetGrid());

  const vesseltubes::Index3 size = filter->GetGrid().GetSize();
  vtkNew<vtkImageData> picture;
  picture->SetDimensions(size.x, size.y, 1);
  picture->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
  for (int y = 0; y < size.y; ++y) {
    std::copy_n(photograph->GetPixel({{0, y}}).GetDataPointer(), 3 * size.x,
                static_cast<std::uint8_t*>(picture->GetScalarPointer(0, size.y - 1 - y, 0)));
  }

  // One tube at a time, because a stencil leaves out where two closed surfaces overlap.
  vtkNew<vtkPolyDataToImageStencil> inside;
  inside->SetInformationInput(picture);
  vtkNew<vtkImageStencilData> covered;
  covered->SetExtent(picture->GetExtent());
  covered->AllocateExtents();
  for (const auto& vessel : vessels) {
    inside->SetInputData(surfaceOf(vessel.points, size.y));
    inside->Update();
    covered->Add(inside->GetOutput());
  }

  vtkNew<vtkImageStencil> painter;
  painter->SetInputData(picture);
  painter->SetStencilData(covered);
  painter->ReverseStencilOn();
  painter->SetBackgroundColor(0, 255, 255, 255);
  vtkNew<vtkPNGWriter> writer;
  writer->SetInputConnection(painter->GetOutputPort());
  writer->SetFileName(argv[2]);
  writer->Write();
  if (writer->GetErrorCode() != 0) {
    return EXIT_FAILURE;
  }
  std::cout << "Drew " << vessels.size() << " vessels\n";
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
