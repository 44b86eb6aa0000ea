#ifndef itkVesselStageImageFilter_h
#define itkVesselStageImageFilter_h

#include <string>
#include <vector>

#include "itkVesselImageFilterBase.h"
#include "itkVesselStageSettings.h"

/** Defines Set and Get for the parameter that the core calls `key`. */
#define itkVesselParameterMacro(name, type, key)         \
  void Set##name(type value) {                           \
    this->SetParameter(key, static_cast<double>(value)); \
  }                                                      \
  type Get##name() const {                               \
    return static_cast<type>(this->GetParameter(key));   \
  }                                                      \
  static_assert(true, "a semicolon follows")

namespace itk {

/** \class VesselStageImageFilter
 * \brief What the single stages share: parameters by name, presets, and the unit of sizes.
 *
 * The defaults are the papers'. A value out of range is reported by Update().
 *
 * \ingroup VesselTubes
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT VesselStageImageFilter : public VesselImageFilterBase<TInputImage, TOutputImage> {
 public:
  ITK_DISALLOW_COPY_AND_MOVE(VesselStageImageFilter);

  using Self = VesselStageImageFilter;
  using Superclass = VesselImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  itkTypeMacro(VesselStageImageFilter, VesselImageFilterBase);

  /** Sets all parameters to those of "tubes", "tubes-paper" or "difference", for a field of view about 650
   * pixels across or for a volume. Give all stages of a pipeline the same preset. */
  void UsePreset(const std::string& method) {
    this->UsePreset(this->template ChoiceNamed<vesseltubes::Method>(method));
  }
#ifndef ITK_WRAPPING_PARSER
  using MethodEnum = vesseltubes::Method;
  void UsePreset(MethodEnum method) {
    this->ChangeSettings([method](VesselStageSettings& settings) { settings.UsePreset(method); });
  }
#endif

  /** Any field of the stage's options, by its name. Throws for an unknown name. */
  void SetParameter(const std::string& name, double value) {
    this->ChangeSettings([&](VesselStageSettings& settings) { settings.Set(name, value); });
  }
  double GetParameter(const std::string& name) const { return m_Settings.Get(name, this->DescribeInput()); }
  std::vector<std::string> GetParameterNames() const;

  /** On: the sizes that are set and got are physical, and a volume's voxels have their true shape. Sizes that
   * were never set keep their length in pixels. Default off. */
  itkSetMacro(UseImageSpacing, bool);
  itkGetConstMacro(UseImageSpacing, bool);
  itkBooleanMacro(UseImageSpacing);

 protected:
  using Stage = VesselStageSettings::Stage;

  explicit VesselStageImageFilter(Stage stage) : m_Settings(stage) {}
  ~VesselStageImageFilter() override = default;

  template <typename TOptions>
  void UseOptions(TOptions vesseltubes::StageOptions::* stage, const TOptions& options) {
    this->ChangeSettings([&](VesselStageSettings& settings) { settings.UseOptions(stage, options); });
  }
  vesseltubes::StageOptions ResolveOptions() const { return m_Settings.Resolve(this->DescribeInput()); }
  bool UsesLocalContrast() const { return m_Settings.UsesLocalContrast(this->DescribeInput()); }

  VesselGrid MakeGrid() const override;
  void PrintSelf(std::ostream& os, Indent indent) const override;

 private:
  VesselStageSettings::Input DescribeInput() const;
  void ChangeSettings(const std::function<void(VesselStageSettings&)>& change);

  VesselStageSettings m_Settings;
  bool m_UseImageSpacing = false;
};

}  // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#include "itkVesselStageImageFilter.hxx"
#endif

#endif
