"""Segments a photograph inside a SimpleITK script: first the whole job, then stage by stage.

usage: python segment_with_simpleitk.py PHOTOGRAPH MASK
"""

import sys

import SimpleITK as sitk
import vesseltubes

# The single stages' sizes suit a field of view about this many pixels across.
WORKING_WIDTH = 700


def main(photograph: str, mask: str) -> None:
    image = sitk.ReadImage(photograph)
    result = vesseltubes.segment(image)
    sitk.WriteImage(result.mask * 255, mask)
    summary = result.summary
    print(f"{len(result.tubes)} vessels, {summary['mean_width']:.1f} {summary['unit']} wide on average")

    small = sitk.BinShrink(image, [max(1, round(image.GetWidth() / WORKING_WIDTH))] * 2)
    field = vesseltubes.FieldOfViewImageFilter().Execute(small)
    enhancer = vesseltubes.CLAHEDifferenceEnhancerImageFilter()
    detection = enhancer.Execute(small, field)
    network = vesseltubes.ConnectedTubeMPPFilter()
    network.SetSeed(1)
    network.Execute(detection, field)
    segmenter = vesseltubes.TubeKMeansSegmentationFilter()
    vessels = segmenter.Execute(enhancer.GetSegmentationOutput(), network.GetTubeTreeOutput(), field)

    pieces = sitk.ConnectedComponentImageFilter()
    pieces.Execute(vessels)
    print(f"The paper's stages give a mask of {pieces.GetObjectCount()} connected pieces")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
