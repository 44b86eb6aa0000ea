# The extension module, from wrapping/python/bindings. Arrays of voxels have the axes (z, y, x).
import enum
import os
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Path: TypeAlias = str | bytes | os.PathLike[str]
_Cell: TypeAlias = float | str | None
_Tubes: TypeAlias = list[tuple[int, _Array]]

VERSION: str
VARIANTS: list[str]
PARAMETER_TYPES: dict[str, type]

class Geometry:
    size: list[int]
    dimension: int
    spacing: list[float]
    origin: list[float]
    axes: list[list[float]]
    physical: bool

class Picture:
    @property
    def geometry(self) -> Geometry: ...

def admit(geometry: Geometry, channels: int, sample_bytes: int, /) -> None: ...
def wrap(samples: _Array, geometry: Geometry) -> Picture: ...
def read(path: _Path, /) -> Picture: ...

class Stage(enum.Enum):
    FIELD_OF_VIEW = 0
    ENHANCER = 1
    TUBES = 2
    SEGMENTATION = 3
    DIFFERENCE = 4

def variant_number(name: str, /) -> int: ...
def stage_defaults(stage: Stage, preset: str | None) -> dict[str, float]: ...
def run_stage(
    stage: Stage,
    image: Picture,
    mask: Picture | None,
    tubes: _Tubes,
    preset: str | None,
    parameters: dict[str, float],
    use_spacing: bool,
    threads: int,
) -> tuple[list[_Array], _Tubes]: ...

class Settings:
    # Each setting has a method of its name that sets it.
    def check(self) -> None: ...

class Analysis:
    @property
    def geometry(self) -> Geometry: ...
    def vessels(self) -> _Array: ...
    def field(self) -> _Array | None: ...
    def tubes(self) -> _Tubes: ...
    def parameters(self) -> dict[str, float]: ...
    def summary(self) -> tuple[list[str], list[_Cell]]: ...
    def segments(self) -> tuple[list[str], list[list[_Cell]]]: ...
    def overlay(self, image: Picture, /) -> _Array: ...

def segment(image: Picture, field: Picture | None, settings: Settings, threads: int) -> Analysis: ...
def measure(
    mask: Picture, image: Picture | None, field: Picture | None, settings: Settings, threads: int
) -> Analysis: ...
def encode_jpeg(rgb: _Array, shrink: int, /) -> bytes: ...

class Status(enum.Enum):
    DONE = 0
    ALREADY_DONE = 1
    FAILED = 2
    DISK_FULL = 3

class Batch:
    def __init__(self, output: _Path, settings: Settings, /) -> None: ...
    def plan(self, paths: list[str], /) -> tuple[list[list[bytes]], int]: ...
    def record_failure(self, task: list[bytes], cause: str, /) -> tuple[Status, str]: ...
    def clear_scratch(self) -> None: ...
    def gather(self) -> None: ...
    def close(self) -> None: ...

def process_task(
    task: list[bytes], output: _Path, settings: Settings, threads: int, /
) -> tuple[Status, str]: ...
