"""Finds and measures blood vessels in photographs and volumes, with no training data.

result = vesseltubes.segment("retina.jpg")
result.mask, result.tubes, result.segments, result.summary
"""

from . import _core
from ._cluster import BatchResult, segment_files
from ._images import ReadError
from ._job import measure, segment
from ._result import Result
from ._settings import Settings
from ._stages import (
    CLAHEDifferenceEnhancerImageFilter,
    ConnectedTubeMPPFilter,
    DifferenceImageKMeansFilter,
    FieldOfViewImageFilter,
    TubeKMeansSegmentationFilter,
    enhance,
    field_of_view,
    fit_tubes,
    segment_around_tubes,
    segment_by_difference,
)
from ._tubes import Tube

__version__ = _core.VERSION

__all__ = [
    "BatchResult",
    "CLAHEDifferenceEnhancerImageFilter",
    "ConnectedTubeMPPFilter",
    "DifferenceImageKMeansFilter",
    "FieldOfViewImageFilter",
    "ReadError",
    "Result",
    "Settings",
    "Tube",
    "TubeKMeansSegmentationFilter",
    "enhance",
    "field_of_view",
    "fit_tubes",
    "measure",
    "segment",
    "segment_around_tubes",
    "segment_by_difference",
    "segment_files",
]
