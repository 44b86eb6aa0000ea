#include "arguments.h"

#include <itksys/CommandLineArguments.hxx>
#include <limits>
#include <locale>
#include <sstream>

#include "vesseltubes/names.h"

namespace vesseltubes::slicer {
namespace {

/// KWSys would read a word as 0.
double numberOf(const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double number = 0;
  if (!(stream >> number) || !stream.eof()) {
    throw std::invalid_argument('"' + text + "\" is not a number");
  }
  return number;
}

}  // namespace

// ITK's own parser, not the one that SlicerExecutionModel generates, so that it also builds without Slicer.
Arguments parseArguments(int argc, char** argv) {
  Arguments arguments;
  JobOptions& options = arguments.options;
  std::string method = nameOf(options.method), variant = nameOf(options.variant),
              polarity = nameOf(options.polarity);
  std::string sensitivity = std::to_string(options.sensitivity), seed = "0", minRadius = "0", maxRadius = "0";

  itksys::CommandLineArguments parser;
  parser.Initialize(argc, argv);
  parser.StoreUnusedArguments(true);
  parser.AddBooleanArgument("--xml", &arguments.describe, "");
  parser.AddBooleanArgument("--centreLines", &arguments.centreLines, "");
  const std::map<std::string, std::string*> values = {{"--mask", &arguments.mask},
                                                      {"--labelMap", &arguments.labelMap},
                                                      {"--tubeModel", &arguments.tubeModel},
                                                      {"--segmentTable", &arguments.segmentTable},
                                                      {"--summaryTable", &arguments.summaryTable},
                                                      {"--returnparameterfile", &arguments.returnFile},
                                                      {"--method", &method},
                                                      {"--variant", &variant},
                                                      {"--polarity", &polarity},
                                                      {"--sensitivity", &sensitivity},
                                                      {"--seed", &seed},
                                                      {"--minRadius", &minRadius},
                                                      {"--maxRadius", &maxRadius}};
  for (const auto& [flag, value] : values) {
    parser.AddArgument(flag.c_str(), itksys::CommandLineArguments::SPACE_ARGUMENT, value, "");
  }
  const bool parsed = parser.Parse() != 0;
  int unusedCount = 0;
  char** unused = nullptr;
  parser.GetUnusedArguments(&unusedCount, &unused);
  // The first is the program's name.
  const std::vector<std::string> positional(unused + 1, unused + unusedCount);
  parser.DeleteRemainingArguments(unusedCount, &unused);
  if (arguments.describe) {
    return arguments;
  }
  if (!parsed || positional.size() != 1 || positional[0].rfind("--", 0) == 0) {
    throw std::invalid_argument(
        "usage: SegmentVessels [--FLAG VALUE]... VOLUME.nrrd (--xml lists the flags)");
  }

  arguments.inputVolume = positional[0];
  arguments.minRadius = numberOf(minRadius);
  arguments.maxRadius = numberOf(maxRadius);
  options.method = choiceNamed<Method>(method);
  options.variant = choiceNamed<DifferenceVariant>(variant);
  options.polarity = choiceNamed<Polarity>(polarity);
  options.sensitivity = numberOf(sensitivity);
  detail::requireInRange("the seed", numberOf(seed), 0, std::numeric_limits<std::uint32_t>::max(), true);
  options.seed = static_cast<std::uint32_t>(numberOf(seed));
  return arguments;
}

}  // namespace vesseltubes::slicer
