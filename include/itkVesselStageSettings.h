#ifndef itkVesselStageSettings_h
#define itkVesselStageSettings_h

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "itkMacro.h"
#include "vesseltubes/settings.h"

namespace itk {

/** \class VesselStageSettings
 * \brief The parameters of one stage filter: a preset in pixels, and the values that a user has set over it.
 *
 * The preset depends on whether the input is a volume, and physical sizes on its spacing, so the core's
 * options are put together only once the input is known. Errors are thrown as ExceptionObject.
 *
 * \ingroup VesselTubes
 */
class VesselStageSettings {
 public:
  enum class Stage : std::uint8_t { FieldOfView, Enhancer, Tubes, Segmentation, Difference };

  /** What the options depend on. */
  struct Input {
    bool isVolume = false;
    /** A pixel's length in the unit of the user's sizes. */
    double pixelLength = 1;
  };

  explicit VesselStageSettings(Stage stage) : m_Stage(stage) { UsePreset(vesseltubes::Method::TubesPaper); }

  /** These two drop the values that were set. */
  void UsePreset(vesseltubes::Method method);
  template <typename TOptions>
  void UseOptions(TOptions vesseltubes::StageOptions::* stage, const TOptions& options) {
    for (vesseltubes::StageOptions& preset : m_Presets) {
      preset.*stage = options;
    }
    m_LocalContrast = std::is_same_v<TOptions, vesseltubes::LocalContrastOptions>;
    m_Values.clear();
  }

  void Set(const std::string& name, double value);
  double Get(const std::string& name, const Input& input) const;

  /** Every parameter of the stage, with sizes in the user's unit. */
  vesseltubes::ParameterValues Values(const Input& input) const;

  /** The core's options, with sizes in pixels. */
  vesseltubes::StageOptions Resolve(const Input& input) const;

  /** CLAHE is for photographs only. */
  bool UsesLocalContrast(const Input& input) const { return m_LocalContrast || input.isVolume; }

  /** Whether both give the same result for this input. */
  bool Matches(const VesselStageSettings& other, const Input& input) const {
    return UsesLocalContrast(input) == other.UsesLocalContrast(input) && Values(input) == other.Values(input);
  }

 private:
  /** What the stage's names begin with in StageOptions. Only the first is in use for this input. */
  std::vector<std::string> Prefixes(const Input& input) const;

  Stage m_Stage;
  /** For a photograph and for a volume. */
  std::array<vesseltubes::StageOptions, 2> m_Presets;
  bool m_LocalContrast = false;
  vesseltubes::ParameterValues m_Values;
};

}  // namespace itk

#endif
