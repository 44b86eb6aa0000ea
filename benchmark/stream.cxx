// Runs the enhancer or the difference filter from one MetaImage file to another, in pieces.
#include <iostream>
#include <string>

#include "itkCLAHEDifferenceEnhancerImageFilter.h"
#include "itkDifferenceImageKMeansFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkMetaImageIO.h"

namespace {

using Grey = itk::Image<std::uint8_t, 2>;

template <class Filter>
void stream(const char* input, const char* output, unsigned pieces) {
  const auto reader = itk::ImageFileReader<Grey>::New();
  reader->SetImageIO(itk::MetaImageIO::New());
  reader->SetFileName(input);
  const auto filter = Filter::New();
  filter->SetInput(reader->GetOutput());
  const auto writer = itk::ImageFileWriter<typename Filter::OutputImageType>::New();
  writer->SetImageIO(itk::MetaImageIO::New());
  writer->SetFileName(output);
  writer->SetInput(filter->GetOutput());
  writer->SetNumberOfStreamDivisions(pieces);
  writer->Update();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string stage = argc == 5 ? argv[1] : "";
  if (stage != "enhancer" && stage != "difference") {
    std::cerr << "usage: " << argv[0] << " enhancer|difference IN.mha OUT.mha PIECES\n";
    return 2;
  }
  const auto run = stage == "enhancer" ? stream<itk::CLAHEDifferenceEnhancerImageFilter<Grey>>
                                       : stream<itk::DifferenceImageKMeansFilter<Grey>>;
  run(argv[2], argv[3], std::stoi(argv[4]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
