"""The forms that an image may come in, and those that are refused."""

import csv
import tracemalloc

import numpy as np
import phantoms
import pytest
import SimpleITK as sitk
import vesseltubes as vt


def unaligned(array):
    moved = np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)
    moved[...] = array
    return moved


LAYOUTS = {
    "every other": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "backwards": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "column-major": np.asfortranarray,
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "read-only": lambda array: np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_in_memory_changes_nothing(pixels, layout):
    plain = pixels.astype(np.uint16) * 200
    other = LAYOUTS[layout](plain)
    assert np.array_equal(vt.segment(other).mask, vt.segment(plain).mask)
    assert np.array_equal(other, plain)


@pytest.mark.parametrize("dtype", ["int16", "uint32", "int64", "float16", "float32", "float64", "longdouble"])
def test_any_sample_type_finds_the_vessels(pixels, result, dtype):
    assert phantoms.dice(vt.segment(pixels.astype(dtype)).mask, result.mask) > 0.95


def test_a_contiguous_array_is_not_copied(pixels):
    tracemalloc.start()
    mask = vt.segment(pixels).mask
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mask.nbytes / 2


@pytest.mark.parametrize("channels", [1, 2, 4])
def test_a_short_last_axis_holds_channels(pixels, truth, channels):
    colours = pixels if channels == 4 else pixels[..., 1:2]
    image = np.dstack([colours, np.full(truth.shape, 255, np.uint8)])[..., :channels]
    mask = vt.segment(image).mask
    assert mask.shape == truth.shape and phantoms.dice(mask, truth) > 0.8


def test_one_slice_is_a_photograph(pixels):
    green = pixels[..., 1]
    assert np.array_equal(vt.segment(green[None]).mask, vt.segment(green).mask[None])


def test_a_volume_gives_the_same_as_an_array_and_as_an_image():
    voxels, truth = phantoms.angiogram()
    found = vt.segment(voxels)
    assert phantoms.dice(found.mask, truth) > 0.8
    assert found.summary["polarity"] == "bright"
    assert np.array_equal(sitk.GetArrayFromImage(vt.segment(sitk.GetImageFromArray(voxels)).mask), found.mask)


def test_an_array_takes_its_voxel_size_in_the_order_of_an_image():
    spacing = (0.5, 0.5, 0.8)
    voxels, truth = phantoms.angiogram(spacing)
    image = sitk.GetImageFromArray(voxels)
    image.SetSpacing(spacing)
    from_image, from_array = vt.segment(image), vt.segment(voxels, spacing=spacing)
    assert phantoms.dice(from_array.mask, truth) > 0.75
    assert np.array_equal(sitk.GetArrayFromImage(from_image.mask), from_array.mask)
    assert from_image.summary == from_array.summary and from_image.summary["unit"] == "mm"


def test_a_blank_image_has_no_vessels_and_says_why():
    found = vt.segment(np.full((64, 64), 7.0))
    assert not found.mask.any() and found.tubes == [] and found.segments == []
    assert "no vessels" in found.summary["message"]


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        (np.zeros((3, 64, 64)), ValueError, "colours or slices"),
        (np.zeros((5, 64, 64, 3)), ValueError, "not one image"),
        (np.zeros(64), ValueError, "not one image"),
        (np.zeros((0, 64)), ValueError, "no pixels"),
        (np.zeros((1, 1)), ValueError, "too small"),
        (np.zeros((64, 64), complex), TypeError, "not complex128"),
        (np.full((64, 64), np.nan, np.float32), ValueError, "NaN"),
        (np.full((64, 64), np.inf), ValueError, "infinite"),
        (np.broadcast_to(np.uint8(0), (90000, 90000)), ValueError, "too large.*would need"),
        (np.broadcast_to(np.uint8(0), (64, 2**33)), ValueError, "too large"),
        ([[0] * 64] * 64, TypeError, "not a list"),
        (sitk.Image(), ValueError, "no pixels"),
        (sitk.Image([3, 64, 64], sitk.sitkUInt8), ValueError, "isVector=True"),
        (sitk.Image([64, 64], sitk.sitkVectorUInt8, 5), ValueError, "5 channels"),
        (sitk.Image([64, 64], sitk.sitkLabelUInt8), TypeError, "label map"),
        (sitk.Image([16] * 4, sitk.sitkUInt8), ValueError, "4 dimensions"),
        ("no such file.png", FileNotFoundError, "no such file.png"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_image_is_refused_with_the_cause(image, error, words):
    with pytest.raises(error, match=words):
        vt.segment(image)


def test_a_damaged_file_is_named_with_the_cause(png):
    png.write_bytes(png.read_bytes()[:5000])
    with pytest.raises(vt.ReadError, match=r"eye\.png: .*cut short"):
        vt.segment(png)


def test_a_file_name_need_not_be_unicode(png, result):
    path = png.rename(png.with_name("caf\udce9 眼.png"))
    assert np.array_equal(sitk.GetArrayFromImage(vt.segment(path).mask), result.mask)


def test_files_as_users_save_them(data):
    folder = data / "formats"
    clean = sitk.GetArrayFromImage(vt.segment(folder / "clean.png").mask)
    with open(folder / "cases.csv", encoding="utf-8") as table:
        cases = [(row["file"], row["expect"]) for row in csv.DictReader(table)]
    # Whether a changed picture is close enough is the job's matter, which the command's tests check.
    for name, expect in (case for case in cases if case[1] != "close"):
        if expect == "refuse":
            with pytest.raises(vt.ReadError, match=name):
                vt.segment(folder / name)
        else:
            mask = sitk.GetArrayFromImage(vt.segment(folder / name).mask).squeeze()
            assert np.array_equal(mask, clean) if expect == "same" else not mask.any(), name
