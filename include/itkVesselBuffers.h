#ifndef itkVesselBuffers_h
#define itkVesselBuffers_h

#include <cstddef>
#include <vector>

#include "itkMacro.h"
#include "vesseltubes/pixels.h"

// Hands ITK's buffers to the core, with a copy only where the layout or the sample type calls for one.
namespace itk::VesselBuffers {

/** The voxels of `wanted`, contiguous, from a buffer that holds `held`. A copy goes into `storage`. */
const void* Crop(const void* buffer, std::size_t voxelBytes, const vesseltubes::Region& held,
                 const vesseltubes::Region& wanted, std::vector<std::byte>& storage);

/** A grey image as floats. A copy goes into `storage`. Throws for colour, NaN and infinity. */
vesseltubes::FloatView AsFloats(const vesseltubes::Pixels& pixels, vesseltubes::FloatImage& storage);

}  // namespace itk::VesselBuffers

#endif
