#ifndef itkVesselSegmentationImageFilter_hxx
#define itkVesselSegmentationImageFilter_hxx

// ITK 5.2's header test includes this file by itself.
#include "itkVesselSegmentationImageFilter.h"

#include <algorithm>

namespace itk {

template <typename TInputImage, typename TOutputImage>
VesselSegmentationImageFilter<TInputImage, TOutputImage>::VesselSegmentationImageFilter() {
  this->SetNthOutput(1, this->MakeOutput(1));
  this->AddTubeTreeOutput(2);
}

template <typename TInputImage, typename TOutputImage>
void VesselSegmentationImageFilter<TInputImage, TOutputImage>::SetParameter(const std::string& name,
                                                                            double value) {
  try {
    vesseltubes::StageOptions trial;
    vesseltubes::setParameter(trial, name, value);
  } catch (const std::invalid_argument& error) {
    itkExceptionMacro(<< error.what());
  }
  vesseltubes::ParameterValues overrides = m_Options.overrides;
  overrides[name] = value;
  this->Change(m_Options.overrides, overrides);
}

template <typename TInputImage, typename TOutputImage>
double VesselSegmentationImageFilter<TInputImage, TOutputImage>::GetParameter(const std::string& name) const {
  for (const auto* values : {&m_Options.overrides, &m_Result.summary.parameters}) {
    if (const auto found = values->find(name); found != values->end()) {
      return found->second;
    }
  }
  itkExceptionMacro("no parameter named " << name << " has been set or used");
}

template <typename TInputImage, typename TOutputImage>
void VesselSegmentationImageFilter<TInputImage, TOutputImage>::SetOptions(
    const vesseltubes::JobOptions& options) {
  const auto settings = [](const vesseltubes::JobOptions& of) {
    const vesseltubes::Disc disc = of.disc.value_or(vesseltubes::Disc{});
    return std::make_tuple(of.method, of.variant, of.polarity, of.sensitivity, of.seed, of.minRadius,
                           of.maxRadius, of.disc.has_value(), disc.centre.x, disc.centre.y, disc.centre.z,
                           disc.radius, of.overrides);
  };
  if (settings(options) != settings(m_Options)) {
    this->Modified();
  }
  m_Options = options;
  this->SetMinimumRadius(0);
  this->SetMaximumRadius(0);
  this->SetDiscRadius(0);
}

template <typename TInputImage, typename TOutputImage>
vesseltubes::JobOptions VesselSegmentationImageFilter<TInputImage, TOutputImage>::OptionsInGridSpace(
    const VesselGrid& grid) const {
  vesseltubes::JobOptions options = m_Options;
  if (m_MinimumRadius != 0 || m_MaximumRadius != 0) {
    options.minRadius = m_MinimumRadius / grid.GetUnitLength();
    options.maxRadius = m_MaximumRadius / grid.GetUnitLength();
  }
  if (m_DiscRadius != 0) {
    Point<double, 3> centre{};
    std::copy_n(m_DiscCenter.GetDataPointer(), TInputImage::ImageDimension, centre.GetDataPointer());
    options.disc = {grid.ToGrid(centre), static_cast<float>(m_DiscRadius / grid.GetUnitLength())};
  }
  return options;
}

template <typename TInputImage, typename TOutputImage>
void VesselSegmentationImageFilter<TInputImage, TOutputImage>::Compute(
    const vesseltubes::Execution& execution) {
  const VesselGrid grid = this->MakeGrid();
  m_Result = {};
  m_Result =
      m_Job.run(this->InputPixels(grid), this->MaskPixels(grid), this->OptionsInGridSpace(grid), execution);
  // The job keeps these masks, so the outputs are copies: a filter downstream may work in place.
  this->WriteMask(m_Result.vessels, this->GetOutput());
  this->WriteMask(m_Result.field, this->GetFieldOfViewOutput());
  const vesseltubes::VesselTree none;
  VesselTreeToTubes(m_GenerateTubeTree ? m_Result.tree : none, grid, *this->GetTubeTreeOutput());
}

template <typename TInputImage, typename TOutputImage>
void VesselSegmentationImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream& os,
                                                                         Indent indent) const {
  Superclass::PrintSelf(os, indent);
  os << indent << "Method: " << this->GetMethodName() << '\n';
  os << indent << "Variant: " << this->GetVariantName() << '\n';
  os << indent << "Polarity: " << this->GetPolarityName() << '\n';
  os << indent << "Sensitivity: " << m_Options.sensitivity << '\n';
  os << indent << "Seed: " << m_Options.seed << '\n';
  os << indent << "MinimumRadius: " << m_MinimumRadius << '\n';
  os << indent << "MaximumRadius: " << m_MaximumRadius << '\n';
  os << indent << "DiscCenter: " << m_DiscCenter << '\n';
  os << indent << "DiscRadius: " << m_DiscRadius << '\n';
  os << indent << "GenerateTubeTree: " << (m_GenerateTubeTree ? "On" : "Off") << '\n';
  for (const auto& [name, value] : m_Options.overrides) {
    os << indent << name << ": " << value << '\n';
  }
}

}  // namespace itk

#endif
