#ifndef itkVesselStageImageFilter_hxx
#define itkVesselStageImageFilter_hxx

// ITK 5.2's header test includes this file by itself.
#include "itkVesselStageImageFilter.h"

namespace itk {

template <typename TInputImage, typename TOutputImage>
std::vector<std::string> VesselStageImageFilter<TInputImage, TOutputImage>::GetParameterNames() const {
  std::vector<std::string> names;
  for (const auto& parameter : m_Settings.Values(this->DescribeInput())) {
    names.push_back(parameter.first);
  }
  return names;
}

template <typename TInputImage, typename TOutputImage>
VesselGrid VesselStageImageFilter<TInputImage, TOutputImage>::MakeGrid() const {
  return VesselGrid(*this->GetInput(),
                    m_UseImageSpacing ? VesselGrid::Spacing::Relative : VesselGrid::Spacing::One);
}

template <typename TInputImage, typename TOutputImage>
VesselStageSettings::Input VesselStageImageFilter<TInputImage, TOutputImage>::DescribeInput() const {
  if (this->GetInput() == nullptr) {
    return {};
  }
  const VesselGrid grid = this->MakeGrid();
  return {grid.IsVolume(), m_UseImageSpacing ? grid.GetUnitLength() : 1};
}

template <typename TInputImage, typename TOutputImage>
void VesselStageImageFilter<TInputImage, TOutputImage>::ChangeSettings(
    const std::function<void(VesselStageSettings&)>& change) {
  const VesselStageSettings before = m_Settings;
  change(m_Settings);
  if (!m_Settings.Matches(before, this->DescribeInput())) {
    this->Modified();
  }
}

template <typename TInputImage, typename TOutputImage>
void VesselStageImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream& os, Indent indent) const {
  Superclass::PrintSelf(os, indent);
  os << indent << "UseImageSpacing: " << (m_UseImageSpacing ? "On" : "Off") << '\n';
  for (const auto& [name, value] : m_Settings.Values(this->DescribeInput())) {
    os << indent << name << ": " << value << '\n';
  }
}

}  // namespace itk

#endif
