#ifndef itkConnectedTubeMPPFilter_h
#define itkConnectedTubeMPPFilter_h

#include "itkVesselBuffers.h"
#include "itkVesselStageImageFilter.h"

namespace itk {

/** \class ConnectedTubeMPPFilter
 * \brief Fits a network of connected tubes to an enhanced image, as a marked point process.
 *
 * The outputs are a mask of the drawn tubes, and their tree.
 *
 * \ingroup VesselTubes
 */
template <typename TInputImage, typename TOutputImage = Image<std::uint8_t, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT ConnectedTubeMPPFilter : public VesselStageImageFilter<TInputImage, TOutputImage> {
 public:
  ITK_DISALLOW_COPY_AND_MOVE(ConnectedTubeMPPFilter);

  using Self = ConnectedTubeMPPFilter;
  using Superclass = VesselStageImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  itkNewMacro(Self);
  itkTypeMacro(ConnectedTubeMPPFilter, VesselStageImageFilter);

  using TubeTreeType = typename Superclass::TubeTreeType;

  /** Of the sampler's random numbers. Default 0. */
  itkVesselParameterMacro(Seed, std::uint32_t, "seed");

  /** Whether the tubes are brighter than their surroundings. Default off, as the enhancer makes them dark. */
  itkVesselParameterMacro(BrightTubes, bool, "brightTubes");
  itkBooleanMacro(BrightTubes);

  /** The chains of tubes in physical space. \sa VesselTreeToTubes */
  TubeTreeType* GetTubeTreeOutput() { return this->TubeTreeOutput(); }

#ifndef ITK_WRAPPING_PARSER
  /** All parameters at once, with sizes in pixels. */
  void SetOptions(const vesseltubes::TubeNetworkOptions& options) {
    this->UseOptions(&vesseltubes::StageOptions::tubes, options);
  }
  vesseltubes::TubeNetworkOptions GetOptions() const { return this->ResolveOptions().tubes; }
#endif

 protected:
  ConnectedTubeMPPFilter() : Superclass(VesselStageSettings::Stage::Tubes) { this->AddTubeTreeOutput(1); }
  ~ConnectedTubeMPPFilter() override = default;

  void Compute(const vesseltubes::Execution& execution) override {
    constexpr float fitShare = 0.95F;
    const VesselGrid grid = this->MakeGrid();
    vesseltubes::FloatImage storage;
    const vesseltubes::VesselTree network = vesseltubes::fitTubeNetwork(
        VesselBuffers::AsFloats(this->InputPixels(grid), storage), this->MaskPixels(grid),
        this->ResolveOptions().tubes, execution.part(0, fitShare));
    this->DrawMask(grid,
                   [&](auto mask) { vesseltubes::drawVessels(network, mask, execution.part(fitShare, 1)); });
    VesselTreeToTubes(network, grid, *this->GetTubeTreeOutput());
  }
};

}  // namespace itk

#endif
