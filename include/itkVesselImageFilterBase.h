#ifndef itkVesselImageFilterBase_h
#define itkVesselImageFilterBase_h

#include <cstdint>
#include <functional>
#include <vector>

#include "itkImage.h"
#include "itkImageToImageFilter.h"
#include "itkVesselTreeConversion.h"
#include "vesseltubes/execution.h"
#include "vesseltubes/names.h"
#include "vesseltubes/pixels.h"

namespace itk {

/** \class VesselImageFilterBase
 * \brief What all VesselTubes filters share: the optional mask, regions, threads, progress, abort and errors.
 *
 * By default a filter computes its whole output once, and serves every requested piece from it.
 * It uses at most NumberOfWorkUnits threads, and their number never changes its result.
 *
 * \ingroup VesselTubes
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT VesselImageFilterBase : public ImageToImageFilter<TInputImage, TOutputImage> {
 public:
  ITK_DISALLOW_COPY_AND_MOVE(VesselImageFilterBase);

  using Self = VesselImageFilterBase;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  itkTypeMacro(VesselImageFilterBase, ImageToImageFilter);

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension == 2 || ImageDimension == 3, "VesselTubes takes 2-D and 3-D images");
  static_assert(TOutputImage::ImageDimension == ImageDimension, "The output must have the input's dimension");

  using OutputPixelType = typename TOutputImage::PixelType;
  using MaskImageType = Image<std::uint8_t, ImageDimension>;
  using TubeTreeType = GroupSpatialObject<ImageDimension>;

  /** Optional. Only its non-zero pixels count. It must have the input's region and geometry. */
  itkSetInputMacro(MaskImage, MaskImageType);
  itkGetInputMacro(MaskImage, MaskImageType);

  /** The value of marked pixels in an output mask; the others are 0. Default 1. */
  itkSetMacro(ForegroundValue, OutputPixelType);
  itkGetConstMacro(ForegroundValue, OutputPixelType);

  /** ITK's own leave a filter marked as busy after an error upstream; it would then skip every update. */
  void UpdateOutputInformation() override;
  void PropagateRequestedRegion(DataObject* output) override;
  void UpdateOutputData(DataObject* output) override;

 protected:
  VesselImageFilterBase();
  ~VesselImageFilterBase() override = default;

  /** Fills the outputs, whose images are allocated. It may throw any std::exception. */
  virtual void Compute(const vesseltubes::Execution& execution) = 0;

  /** Drops whatever was kept of earlier inputs. */
  virtual void Forget() {}

  /** The input's grid, once the input's information is up to date. */
  virtual VesselGrid MakeGrid() const { return VesselGrid(*this->GetInput()); }

  /** The buffered part of the input and of the mask, without a copy. */
  vesseltubes::Pixels InputPixels(const VesselGrid& grid) const;
  vesseltubes::MaskView MaskPixels(const VesselGrid& grid) const;

  /** Writes the core's mask as 0 and ForegroundValue. It may lie in the output's own buffer. */
  void WriteMask(vesseltubes::MaskView mask, TOutputImage* output) const;

  /** The same for a mask that the core draws: straight into the output's buffer, where that holds bytes. */
  void DrawMask(const VesselGrid& grid,
                const std::function<void(vesseltubes::ImageView<std::uint8_t>)>& draw);

  /** The method, variant or polarity of this name. */
  template <typename TChoice>
  TChoice ChoiceNamed(const std::string& name) const {
    try {
      return vesseltubes::choiceNamed<TChoice>(name);
    } catch (const std::invalid_argument& error) {
      itkExceptionMacro(<< error.what());
    }
  }

  /** Makes output `index` the tube tree. Call it from the constructor. */
  void AddTubeTreeOutput(ProcessObject::DataObjectPointerArraySizeType index);
  TubeTreeType* TubeTreeOutput() {
    return static_cast<TubeTreeType*>(this->ProcessObject::GetOutput(m_TubeTreeIndex));
  }

  DataObject::Pointer MakeOutput(const ProcessObject::DataObjectIdentifierType& name) override;
  DataObject::Pointer MakeOutput(ProcessObject::DataObjectPointerArraySizeType index) override;

  void GenerateOutputInformation() override;
  void EnlargeOutputRequestedRegion(DataObject* output) override;
  void GenerateOutputRequestedRegion(DataObject* output) override;
  void GenerateData() override;
  void PrintSelf(std::ostream& os, Indent indent) const override;

 private:
  std::vector<TOutputImage*> ImageOutputs();
  std::vector<const DataObject*> ImageInputs() const { return {this->GetInput(), this->GetMaskImage()}; }
  bool InputsChanged() const;
  void ResetOnError(const std::function<void()>& step);

  OutputPixelType m_ForegroundValue{1};
  /** 0 where there is no tube tree. */
  ProcessObject::DataObjectPointerArraySizeType m_TubeTreeIndex = 0;
  /** The inputs of the last complete run, and when it ended. */
  std::vector<const DataObject*> m_KnownInputs;
  TimeStamp m_KnownInputsTime;
};

}  // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#include "itkVesselImageFilterBase.hxx"
#endif

#endif
