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

  /** The range of a tube's half length, the paper's a: short tubes follow tight bends. Default 3 to 16
   * pixels. */
  itkVesselParameterMacro(MinimumHalfLength, double, "minHalfLength");
  itkVesselParameterMacro(MaximumHalfLength, double, "maxHalfLength");

  /** The range of its radius, the paper's b. Default 1 to 6 pixels. */
  itkVesselParameterMacro(MinimumRadius, double, "minRadius");
  itkVesselParameterMacro(MaximumRadius, double, "maxRadius");

  /** Width of the band around a tube that its inside is compared with. */
  itkVesselParameterMacro(OuterBand, double, "outerBand");

  /** A tube with less contrast costs energy: lower finds fainter vessels, and more false ones. */
  itkVesselParameterMacro(ContrastThreshold, double, "contrastThreshold");

  /** The share of a tube that may lie in another. */
  itkVesselParameterMacro(MaximumOverlap, double, "maxOverlap");

  /** The length prior: more favours long tubes. */
  itkVesselParameterMacro(LengthWeight, double, "lengthWeight");

  /** The connection prior: the cost of an end that meets no tube, and the gain of one that is joined. */
  itkVesselParameterMacro(FreeEndPenalty, double, "freeEndPenalty");
  itkVesselParameterMacro(ConnectionReward, double, "connectionReward");

  /** The annealing. More sweeps take longer and reach a lower energy. */
  itkVesselParameterMacro(StartTemperature, double, "startTemperature");
  itkVesselParameterMacro(EndTemperature, double, "endTemperature");
  itkVesselParameterMacro(NumberOfSweeps, int, "sweeps");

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
