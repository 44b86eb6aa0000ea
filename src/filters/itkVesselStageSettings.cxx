#include "itkVesselStageSettings.h"

#include <cmath>
#include <set>

namespace itk {
namespace {

/// What a parameter in pixels is multiplied by to give it in the user's unit.
double UnitFactor(const std::string& name, double pixelLength) {
  // clang-format off
  static const std::set<std::string> kLengths = {
      "clahe.topHatRadius", "clahe.smoothingRadius", "clahe.smoothingSigma", "clahe.rimWidth",
      "clahe.continuation", "contrast.backgroundRadius", "contrast.rimWidth", "tubes.minHalfLength",
      "tubes.maxHalfLength", "tubes.minRadius", "tubes.maxRadius", "tubes.outerBand", "tubes.edgeClearance", "segment.expansion",
      "segment.profileReach", "segment.radiusReach", "segment.greyPull", "difference.medianRadius",
      "difference.meanRadius", "difference.gaussianRadius", "difference.gaussianSigma",
      "difference.rimWidth", "difference.cleaningWindow"};
  // clang-format on
  if (name == "difference.speckArea") {
    return pixelLength * pixelLength;
  }
  return kLengths.count(name) > 0 ? pixelLength : 1;
}

}  // namespace

std::vector<std::string> VesselStageSettings::Prefixes(const Input& input) const {
  switch (m_Stage) {
    case Stage::FieldOfView:
      return {"field."};
    case Stage::Enhancer:
      if (UsesLocalContrast(input)) {
        return {"contrast.", "clahe."};
      }
      return {"clahe.", "contrast."};
    case Stage::Tubes:
      return {"tubes."};
    case Stage::Segmentation:
      return {"segment."};
    default:
      return {"difference."};
  }
}

void VesselStageSettings::UsePreset(vesseltubes::Method method) {
  m_Presets = {vesseltubes::presetOf(method, false), vesseltubes::presetOf(method, true)};
  m_LocalContrast = m_Stage == Stage::Enhancer && method == vesseltubes::Method::Tubes;
  m_Values.clear();
}

void VesselStageSettings::Set(const std::string& name, double value) {
  Get(name, {});
  m_Values[name] = value;
}

double VesselStageSettings::Get(const std::string& name, const Input& input) const {
  const vesseltubes::ParameterValues values = Values(input);
  const auto found = values.find(name);
  if (found == values.end()) {
    itkGenericExceptionMacro("there is no parameter named " << name);
  }
  return found->second;
}

vesseltubes::ParameterValues VesselStageSettings::Values(const Input& input) const {
  vesseltubes::ParameterValues values = m_Values;
  const vesseltubes::ParameterValues preset = vesseltubes::parameterValues(m_Presets[input.isVolume ? 1 : 0]);
  for (const std::string& prefix : Prefixes(input)) {
    for (const auto& [name, value] : preset) {
      if (name.rfind(prefix, 0) == 0) {
        values.emplace(name.substr(prefix.size()), value * UnitFactor(name, input.pixelLength));
      }
    }
  }
  return values;
}

vesseltubes::StageOptions VesselStageSettings::Resolve(const Input& input) const {
  vesseltubes::StageOptions options = m_Presets[input.isVolume ? 1 : 0];
  const std::string prefix = Prefixes(input).front();
  const auto apply = [&](const std::string& name, const auto& field, double /*lowest*/, double /*highest*/) {
    const auto set = name.rfind(prefix, 0) == 0 ? m_Values.find(name.substr(prefix.size())) : m_Values.end();
    if (set != m_Values.end()) {
      const double factor = UnitFactor(name, input.pixelLength);
      const bool rounded = factor != 1 && std::is_integral_v<std::decay_t<decltype(field)>>;
      vesseltubes::setParameter(options, name,
                                rounded ? std::round(set->second / factor) : set->second / factor);
    }
  };
  try {
    options.visit(apply);
    vesseltubes::checkParameters(options);
  } catch (const std::invalid_argument& error) {
    itkGenericExceptionMacro(<< error.what() << (input.pixelLength != 1 ? " (sizes in pixels)" : ""));
  }
  return options;
}

}  // namespace itk
