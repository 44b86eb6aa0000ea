#pragma once

#include <functional>

#include "arguments.h"
#include "itkImage.h"
#include "itkVesselGrid.h"
#include "vesseltubes/job.h"

namespace vesseltubes::slicer {

using LabelMap = itk::Image<std::uint8_t, 3>;

struct Segmentation {
  LabelMap::Pointer labels;
  JobResult result;
  itk::VesselGrid grid;
};

/// Reads the volume and the mask, and runs the whole job.
Segmentation segment(const Arguments& arguments, const std::function<void(float)>& progress);

}  // namespace vesseltubes::slicer
