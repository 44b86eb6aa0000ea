"""The whole job on one image."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

from . import _core
from ._images import Array, ImageOrPath, Source, is_path, open_image, open_optional
from ._result import Result
from ._settings import Settings, core_settings, thread_count

if TYPE_CHECKING:
    import SimpleITK as sitk


def _with_size(settings: dict[str, Any], picture: _core.Picture, spacing_given: bool) -> dict[str, Any]:
    """A spacing that the caller gives is a true size, even where it is exactly 1."""
    if not spacing_given:
        return settings
    if settings.get("pixel_size") is not None:
        raise TypeError("give spacing or pixel_size, not both")
    return settings | {"pixel_size": picture.geometry.spacing[0]}


@overload
def segment(
    image: Array,
    *,
    fov: Source | None = None,
    spacing: Sequence[float] | None = None,
    threads: int = 0,
    **settings: Unpack[Settings],
) -> Result[Array]: ...
@overload
def segment(
    image: ImageOrPath,
    *,
    fov: Source | None = None,
    use_spacing: bool = False,
    threads: int = 0,
    **settings: Unpack[Settings],
) -> Result[sitk.Image]: ...
def segment(
    image: Source,
    *,
    fov: Source | None = None,
    spacing: Sequence[float] | None = None,
    use_spacing: bool = False,
    threads: int = 0,
    **settings: Unpack[Settings],
) -> Result[Any]:
    """Finds and measures the vessels of a photograph or a volume.

    Args:
        image: A SimpleITK image, a path, or an array: (rows, columns), (rows, columns, up to 4 channels)
            or (slices, rows, columns).
        fov: A mask of the field of view, in any of those forms. By default it is found from the image.
        spacing: An array's voxel size in millimetres, as (x, y) or (x, y, z).
        use_spacing: Whether a SimpleITK photograph's spacing is a true size in millimetres. A volume's is.
        threads: At most this many; 0 takes ITK's default. It never changes the result.
        method: "tubes" (default), "tubes-paper" or "difference".
        variant: The difference method's filter, such as "median" (default) or "mean+gaussian".
        polarity: Whether vessels are "dark" or "bright". Default "auto".
        sensitivity: From 0 to 1: more misses fewer vessels and marks more false ones. Default 0.5.
        seed: Of the sampler's random numbers. Default 0.
        pixel_size: Millimetres for each pixel. It replaces the image's own.
        radius: The least and greatest vessel radius, in the unit of the results.
        disc: The optic disc as (x, y, radius) in pixels. By default it is found from the image.
        parameters: Replaces parameters of the stages, such as {"tubes.sweeps": 20}.

    Raises:
        ReadError: A file cannot be used.
        ValueError: An image or a setting cannot be used.
    """
    picture = open_image(image, use_spacing, spacing)
    chosen = core_settings(_with_size(dict(settings), picture, spacing is not None))
    analysis = _core.segment(picture, open_optional(fov), chosen, thread_count(threads))
    return Result(analysis, image, picture if is_path(image) else image)


def measure(
    mask: Source,
    *,
    image: Source | None = None,
    fov: Source | None = None,
    pixel_size: float | None = None,
    spacing: Sequence[float] | None = None,
    use_spacing: bool = False,
    disc: tuple[float, float, float] | None = None,
    threads: int = 0,
) -> Result[Any]:
    """Builds the tree of a vessel mask from any tool, and measures it.

    `image` is the photograph, which gives the field of view, the optic disc and the quality. The other
    arguments are those of `segment`.
    """
    picture = open_image(mask, use_spacing, spacing)
    photograph = None if image is None else open_image(image, use_spacing)
    chosen = core_settings(_with_size({"pixel_size": pixel_size, "disc": disc}, picture, spacing is not None))
    analysis = _core.measure(picture, photograph, open_optional(fov), chosen, thread_count(threads))
    shown, opened = (mask, picture) if image is None or photograph is None else (image, photograph)
    return Result(analysis, mask, opened if is_path(shown) else shown)
