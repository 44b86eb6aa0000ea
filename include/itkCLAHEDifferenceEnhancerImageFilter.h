#ifndef itkCLAHEDifferenceEnhancerImageFilter_h
#define itkCLAHEDifferenceEnhancerImageFilter_h

#include <memory>

#include "itkVesselStreamingImageFilter.h"

namespace itk {

/** \class CLAHEDifferenceEnhancerImageFilter
 * \brief Evens out the background and makes vessels dark, for the two tube filters.
 *
 * By default it is the connected-tube paper's pre-processing. With UsePreset(Tubes), and for a volume, it
 * measures contrast against a median background instead. Of a colour image it takes the green channel.
 *
 * \ingroup VesselTubes
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT CLAHEDifferenceEnhancerImageFilter
    : public VesselStreamingImageFilter<TInputImage, TOutputImage> {
 public:
  ITK_DISALLOW_COPY_AND_MOVE(CLAHEDifferenceEnhancerImageFilter);

  using Self = CLAHEDifferenceEnhancerImageFilter;
  using Superclass = VesselStreamingImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  itkNewMacro(Self);
  itkTypeMacro(CLAHEDifferenceEnhancerImageFilter, VesselStreamingImageFilter);

  static_assert(std::is_same_v<typename TOutputImage::PixelType, float>, "The outputs have float pixels");

  /** CLAHE's tiles along each side: more even out the contrast more locally. Default 8. */
  itkVesselParameterMacro(NumberOfTiles, int, "tiles");

  /** The most that CLAHE may multiply the contrast by; 1 turns it off. Default 3.5. */
  itkVesselParameterMacro(ClipLimit, double, "clipLimit");

  /** The Gaussian before the top-hat: half its window, and its sigma. Default 1 (3 x 3) and 0.8 pixels. */
  itkVesselParameterMacro(SmoothingRadius, double, "smoothingRadius");
  itkVesselParameterMacro(SmoothingSigma, double, "smoothingSigma");

  /** Radius of the top-hat's disk: wider vessels are not enhanced. Default 6 pixels. */
  itkVesselParameterMacro(TopHatRadius, double, "topHatRadius");

  /** The share of the top-hat's pixels that is saturated at each end of its range. Default 0.01. */
  itkVesselParameterMacro(SaturatedShare, double, "saturatedShare");

  /** Local contrast only: the radius of the background's window, well above the widest vessel's. */
  itkVesselParameterMacro(BackgroundRadius, double, "backgroundRadius");

  /** Whether the input's vessels are brighter than their surroundings. Default off. */
  itkVesselParameterMacro(BrightVessels, bool, "brightVessels");
  itkBooleanMacro(BrightVessels);

  /** The paper's DImg, for ConnectedTubeMPPFilter. It is also GetOutput(). */
  TOutputImage* GetDetectionOutput() { return this->GetOutput(0); }
  /** The paper's DImg6, for TubeKMeansSegmentationFilter. */
  TOutputImage* GetSegmentationOutput() { return this->GetOutput(1); }

#ifndef ITK_WRAPPING_PARSER
  /** All parameters at once, with sizes in pixels. The type of the options chooses the enhancement. */
  void SetOptions(const vesseltubes::ClaheDifferenceOptions& options) {
    this->UseOptions(&vesseltubes::StageOptions::clahe, options);
  }
  void SetOptions(const vesseltubes::LocalContrastOptions& options) {
    this->UseOptions(&vesseltubes::StageOptions::contrast, options);
  }
  vesseltubes::ClaheDifferenceOptions GetOptions() const { return this->ResolveOptions().clahe; }
  vesseltubes::LocalContrastOptions GetLocalContrastOptions() const {
    return this->ResolveOptions().contrast;
  }
#endif

 protected:
  CLAHEDifferenceEnhancerImageFilter() : Superclass(VesselStageSettings::Stage::Enhancer) {
    this->SetNumberOfRequiredOutputs(2);
    this->SetNthOutput(1, this->MakeOutput(1));
  }
  ~CLAHEDifferenceEnhancerImageFilter() override = default;

  void Gather(const vesseltubes::ImageSource& source, const vesseltubes::Execution& execution) override {
    const vesseltubes::StageOptions options = this->ResolveOptions();
    m_Enhancer = this->UsesLocalContrast()
                     ? vesseltubes::makeLocalContrastEnhancer(source, options.contrast, execution)
                     : vesseltubes::makeClaheDifferenceEnhancer(source, options.clahe, execution);
  }

  vesseltubes::Region InputRegion(const vesseltubes::Region& output) const override {
    return m_Enhancer->inputRegion(output);
  }

  void ComputeRegion(const vesseltubes::Patch& input, const vesseltubes::Region& output,
                     const vesseltubes::Execution& execution) override {
    const auto view = [&](TOutputImage* image) {
      return vesseltubes::ImageView<float>(image->GetBufferPointer(), output.size, input.pixels.spacing);
    };
    m_Enhancer->run(input, output, view(this->GetDetectionOutput()), view(this->GetSegmentationOutput()),
                    execution);
  }

 private:
  std::unique_ptr<vesseltubes::Enhancer> m_Enhancer;
};

}  // namespace itk

#endif
