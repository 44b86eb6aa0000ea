"""Each stage as a SimpleITK-style class and as a function.

An array gives arrays, and a SimpleITK image or a path gives SimpleITK images. Masks hold 0 and 1. The
declarations of Set and Get are for type checkers: StageFilter makes the methods, for every parameter.

The functions take `preset`, `use_spacing`, `threads` and any parameter as keywords, such as `min_radius=2`.
"""

from __future__ import annotations

from collections.abc import Iterable

from ._core import Stage
from ._filter import Getter, Setter, StageFilter, Value
from ._images import Image, Source
from ._settings import Variant
from ._tubes import Tube


class FieldOfViewImageFilter(StageFilter, stage=Stage.FIELD_OF_VIEW, options=["field"]):
    """Marks the part of a photograph that shows retina."""

    def Execute(self, image: Source, mask: Source | None = None) -> Image:
        return self._execute(image, mask)


class CLAHEDifferenceEnhancerImageFilter(StageFilter, stage=Stage.ENHANCER, options=["contrast", "clahe"]):
    """Evens out the background and makes vessels dark, for the two tube filters."""

    SetBrightVessels: Setter[bool]
    GetBrightVessels: Getter[bool]
    SetTopHatRadius: Setter[float]
    GetTopHatRadius: Getter[float]
    SetTiles: Setter[int]
    GetTiles: Getter[int]
    SetClipLimit: Setter[float]
    GetClipLimit: Getter[float]
    SetSmoothingSigma: Setter[float]
    GetSmoothingSigma: Getter[float]
    SetSaturatedShare: Setter[float]
    GetSaturatedShare: Getter[float]

    def Execute(self, image: Source, mask: Source | None = None) -> Image:
        """Returns the detection image, the paper's DImg."""
        return self._execute(image, mask)

    def GetSegmentationOutput(self) -> Image:
        """The paper's DImg6, from the last Execute."""
        return self._last_outputs()[0][1]


class ConnectedTubeMPPFilter(StageFilter, stage=Stage.TUBES, options=["tubes"]):
    """Fits a network of connected tubes to a detection image."""

    SetMinHalfLength: Setter[float]
    GetMinHalfLength: Getter[float]
    SetMaxHalfLength: Setter[float]
    GetMaxHalfLength: Getter[float]
    SetMinRadius: Setter[float]
    GetMinRadius: Getter[float]
    SetMaxRadius: Setter[float]
    GetMaxRadius: Getter[float]
    SetOuterBand: Setter[float]
    GetOuterBand: Getter[float]
    SetContrastThreshold: Setter[float]
    GetContrastThreshold: Getter[float]
    SetMaxOverlap: Setter[float]
    GetMaxOverlap: Getter[float]
    SetLengthWeight: Setter[float]
    GetLengthWeight: Getter[float]
    SetFreeEndPenalty: Setter[float]
    GetFreeEndPenalty: Getter[float]
    SetConnectionReward: Setter[float]
    GetConnectionReward: Getter[float]
    SetStartTemperature: Setter[float]
    GetStartTemperature: Getter[float]
    SetEndTemperature: Setter[float]
    GetEndTemperature: Getter[float]
    SetSweeps: Setter[int]
    GetSweeps: Getter[int]
    SetSeed: Setter[int]
    GetSeed: Getter[int]
    SetBrightTubes: Setter[bool]
    GetBrightTubes: Getter[bool]

    def Execute(self, detection: Source, mask: Source | None = None) -> Image:
        """Returns a mask of the drawn tubes."""
        return self._execute(detection, mask)

    def GetTubeTreeOutput(self) -> list[Tube]:
        return self._last_outputs()[1]


class TubeKMeansSegmentationFilter(StageFilter, stage=Stage.SEGMENTATION, options=["segment"]):
    """Prunes a tube network and labels the pixels around what is left."""

    SetSensitivity: Setter[float]
    GetSensitivity: Getter[float]
    SetExpansion: Setter[float]
    GetExpansion: Getter[float]
    SetGreyWeight: Setter[float]
    GetGreyWeight: Getter[float]
    SetDistanceWeight: Setter[float]
    GetDistanceWeight: Getter[float]
    SetNeighbourWeight: Setter[float]
    GetNeighbourWeight: Getter[float]
    SetVarianceScale: Setter[float]
    GetVarianceScale: Getter[float]
    SetRadiusScale: Setter[float]
    GetRadiusScale: Getter[float]
    SetMaxIterations: Setter[int]
    GetMaxIterations: Getter[int]
    SetBrightTubes: Setter[bool]
    GetBrightTubes: Getter[bool]

    def Execute(self, segmentation: Source, tubes: Iterable[Tube], mask: Source | None = None) -> Image:
        """Returns the vessel mask."""
        return self._execute(segmentation, mask, tubes)

    def GetTubeTreeOutput(self) -> list[Tube]:
        """The kept tubes, with their final radii."""
        return self._last_outputs()[1]


class DifferenceImageKMeansFilter(StageFilter, stage=Stage.DIFFERENCE, options=["difference"]):
    """Marks vessels by k-means on the difference between a photograph and its smoothed self."""

    SetVariant: Setter[Variant]
    GetVariant: Getter[Variant]
    SetBrightVessels: Setter[bool]
    GetBrightVessels: Getter[bool]
    SetVesselShare: Setter[float]
    GetVesselShare: Getter[float]
    SetClusters: Setter[int]
    GetClusters: Getter[int]
    SetBackgroundClusters: Setter[int]
    GetBackgroundClusters: Getter[int]
    SetMedianRadius: Setter[int]
    GetMedianRadius: Getter[int]
    SetMeanRadius: Setter[int]
    GetMeanRadius: Getter[int]
    SetGaussianRadius: Setter[int]
    GetGaussianRadius: Getter[int]
    SetGaussianSigma: Setter[float]
    GetGaussianSigma: Getter[float]
    SetSpeckArea: Setter[int]
    GetSpeckArea: Getter[int]

    def Execute(self, image: Source, mask: Source | None = None) -> Image:
        return self._execute(image, mask)


def field_of_view(image: Source, mask: Source | None = None, **parameters: Value) -> Image:
    """The mask of the retina."""
    return FieldOfViewImageFilter._configured(parameters).Execute(image, mask)


def enhance(image: Source, mask: Source | None = None, **parameters: Value) -> tuple[Image, Image]:
    """The detection image, for `fit_tubes`, and the segmentation image, for `segment_around_tubes`."""
    stage = CLAHEDifferenceEnhancerImageFilter._configured(parameters)
    return stage.Execute(image, mask), stage.GetSegmentationOutput()


def fit_tubes(detection: Source, mask: Source | None = None, **parameters: Value) -> tuple[Image, list[Tube]]:
    """A mask of the drawn tubes, and the tubes."""
    stage = ConnectedTubeMPPFilter._configured(parameters)
    return stage.Execute(detection, mask), stage.GetTubeTreeOutput()


def segment_around_tubes(
    segmentation: Source, tubes: Iterable[Tube], mask: Source | None = None, **parameters: Value
) -> tuple[Image, list[Tube]]:
    """The vessel mask, and the kept tubes."""
    stage = TubeKMeansSegmentationFilter._configured(parameters)
    return stage.Execute(segmentation, tubes, mask), stage.GetTubeTreeOutput()


def segment_by_difference(image: Source, mask: Source | None = None, **parameters: Value) -> Image:
    """The vessel mask of the difference-image method."""
    return DifferenceImageKMeansFilter._configured(parameters).Execute(image, mask)
