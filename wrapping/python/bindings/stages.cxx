#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "itkCLAHEDifferenceEnhancerImageFilter.h"
#include "itkConnectedTubeMPPFilter.h"
#include "itkDifferenceImageKMeansFilter.h"
#include "itkFieldOfViewImageFilter.h"
#include "itkTubeKMeansSegmentationFilter.h"
#include "itkVectorImage.h"
#include "vesseltubes/names.h"

// The stage filters, on 3-D images only: a photograph is a volume of one slice.
namespace vesseltubes::python {
namespace {

using namespace nb::literals;
using Stage = itk::VesselStageSettings::Stage;
using MaskImage = itk::Image<std::uint8_t, 3>;
using FloatVolume = itk::Image<float, 3>;
template <class Sample>
using InputImage = itk::VectorImage<Sample, 3>;

struct Request {
  const io::Picture& image;
  MaskView mask;
  const VesselTree& tubes;
  const std::optional<std::string>& preset;
  const ParameterValues& parameters;
  bool useSpacing;
  const Execution& execution;
};

struct Outputs {
  MaskImage::Pointer mask;
  std::vector<FloatVolume::Pointer> enhanced;
  VesselTree tubes;
};

/// An image around memory that it does not own. The filters only read their inputs.
template <class TImage>
typename TImage::Pointer borrow(const void* data, int channels, const io::Geometry& geometry) {
  using Sample = typename TImage::InternalPixelType;
  auto image = TImage::New();
  io::setGeometry(*image, geometry);
  image->SetNumberOfComponentsPerPixel(channels);
  image->GetPixelContainer()->SetImportPointer(static_cast<Sample*>(const_cast<void*>(data)),
                                               voxelCount(geometry.size) * channels);
  return image;
}

template <class Filter>
void update(Filter& filter, const Request& request, const Pixels& pixels) {
  const io::Geometry& geometry = request.image.geometry;
  filter.SetInput(borrow<typename Filter::InputImageType>(pixels.data, pixels.channels, geometry));
  if (!request.mask.empty()) {
    filter.SetMaskImage(borrow<MaskImage>(request.mask.data, 1, geometry));
  }
  if (request.preset) {
    filter.UsePreset(choiceNamed<Method>(*request.preset));
  }
  filter.SetUseImageSpacing(request.useSpacing);
  for (const auto& [name, value] : request.parameters) {
    filter.SetParameter(name, value);
  }
  if (request.execution.threads > 0) {
    filter.SetNumberOfWorkUnits(request.execution.threads);
  }
  filter.AddObserver(itk::ProgressEvent(),
                     [&](const itk::EventObject&) { request.execution.report(filter.GetProgress()); });
  filter.Update();
}

template <template <class, class> class Filter, class Input>
Outputs maskFrom(const Request& request) {
  const auto filter = Filter<Input, MaskImage>::New();
  update(*filter, request, request.image.pixels);
  return {filter->GetOutput(), {}, {}};
}

template <class Sample>
Outputs runImageStage(Stage stage, const Request& request) {
  if (stage == Stage::FieldOfView) {
    return maskFrom<itk::FieldOfViewImageFilter, InputImage<Sample>>(request);
  }
  if (stage == Stage::Difference) {
    return maskFrom<itk::DifferenceImageKMeansFilter, InputImage<Sample>>(request);
  }
  const auto filter = itk::CLAHEDifferenceEnhancerImageFilter<InputImage<Sample>>::New();
  update(*filter, request, request.image.pixels);
  return {nullptr, {filter->GetDetectionOutput(), filter->GetSegmentationOutput()}, {}};
}

/// The tube filters work on floats, so they are compiled for nothing else.
template <class Filter>
Outputs runTubeStage(Filter& filter, const Request& request) {
  FloatImage storage;
  update(filter, request, pixelsOf(itk::VesselBuffers::AsFloats(request.image.pixels, storage)));
  return {filter.GetOutput(),
          {},
          itk::TubesToVesselTree(*filter.GetTubeTreeOutput(), io::gridOf(request.image.geometry))};
}

Outputs runStage(Stage stage, const Request& request) {
  if (stage == Stage::Tubes) {
    return runTubeStage(*itk::ConnectedTubeMPPFilter<InputImage<float>>::New(), request);
  }
  if (stage == Stage::Segmentation) {
    const auto network = itk::NewTubeGroup(std::integral_constant<unsigned int, 3>{});
    itk::VesselTreeToTubes(request.tubes, io::gridOf(request.image.geometry), *network);
    const auto filter = itk::TubeKMeansSegmentationFilter<InputImage<float>>::New();
    filter->SetTubeTree(network);
    return runTubeStage(*filter, request);
  }
  switch (request.image.pixels.type) {
    case SampleType::UInt8:
      return runImageStage<std::uint8_t>(stage, request);
    case SampleType::UInt16:
      return runImageStage<std::uint16_t>(stage, request);
    case SampleType::Int16:
      return runImageStage<std::int16_t>(stage, request);
    default:
      return runImageStage<float>(stage, request);
  }
}

nb::tuple runFromPython(Stage stage, const io::Picture& image, const io::Picture* mask, const nb::list& tubes,
                        const std::optional<std::string>& preset, const ParameterValues& parameters,
                        bool useSpacing, unsigned threads) {
  const itk::VesselGrid grid = io::gridOf(image.geometry);
  const VesselTree network = tubesFromPython(tubes, grid);
  Outputs outputs;
  runInterruptibly(threads, [&](const Execution& execution) {
    outputs = runStage(
        stage, {image, companionMask(mask, image), network, preset, parameters, useSpacing, execution});
  });
  nb::list images;
  const auto add = [&](const auto& output) {
    images.append(voxelsOf(output->GetBufferPointer(), image.geometry.size, output));
  };
  if (outputs.mask) {
    add(outputs.mask);
  }
  std::for_each(outputs.enhanced.begin(), outputs.enhanced.end(), add);
  return nb::make_tuple(images, tubesToPython(outputs.tubes, grid));
}

ParameterValues stageDefaults(Stage stage, const std::optional<std::string>& preset) {
  itk::VesselStageSettings settings(stage);
  if (preset) {
    settings.UsePreset(choiceNamed<Method>(*preset));
  }
  return settings.Values({});
}

/// Python's type for each name of StageOptions.
nb::dict parameterTypes() {
  nb::dict types;
  StageOptions().visit([&](const std::string& name, auto& field, double /*lowest*/, double /*highest*/) {
    if constexpr (std::is_enum_v<std::remove_reference_t<decltype(field)>>) {
      types[name.c_str()] = nb::cast(0).type();
    } else {
      types[name.c_str()] = nb::cast(field).type();
    }
  });
  return types;
}

}  // namespace

void bindStages(nb::module_& module) {
  nb::enum_<Stage>(module, "Stage")
      .value("FIELD_OF_VIEW", Stage::FieldOfView)
      .value("ENHANCER", Stage::Enhancer)
      .value("TUBES", Stage::Tubes)
      .value("SEGMENTATION", Stage::Segmentation)
      .value("DIFFERENCE", Stage::Difference);
  module.attr("PARAMETER_TYPES") = parameterTypes();
  module.attr("VARIANTS") = namesOf<DifferenceVariant>();
  module.def("variant_number",
             [](const std::string& name) { return static_cast<int>(choiceNamed<DifferenceVariant>(name)); });
  module.def("stage_defaults", stageDefaults, "stage"_a, "preset"_a.none());
  module.def("run_stage", runFromPython, "stage"_a, "image"_a, "mask"_a.none(), "tubes"_a, "preset"_a.none(),
             "parameters"_a, "use_spacing"_a, "threads"_a);
}

}  // namespace vesseltubes::python
