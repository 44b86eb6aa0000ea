"""`segment` and `measure`: their results, units and settings."""

import gc
import io
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import phantoms
import PIL.Image
import pytest
import SimpleITK as sitk
import vesseltubes as vt


def assert_same_table(rows, path, ignore=()):
    ours = pd.DataFrame(rows).drop(columns=list(ignore))
    theirs = pd.read_csv(path).drop(columns=["output", *ignore], errors="ignore")
    assert list(ours) == list(theirs) and len(ours) == len(theirs) > 0
    for column in ours:
        if pd.api.types.is_string_dtype(ours[column]):
            assert list(ours[column]) == list(theirs[column].fillna("")), column
        else:
            np.testing.assert_allclose(ours[column].astype(float), theirs[column], rtol=1e-6, err_msg=column)


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({}, ""),
        ({"method": "tubes-paper", "seed": 3}, "--method tubes-paper --seed 3"),
        ({"method": "difference", "variant": "mean+gaussian"}, "--method difference --variant mean+gaussian"),
        (
            {"sensitivity": 0.8, "pixel_size": 0.01, "radius": (0.01, 0.05), "disc": (100, 120, 25)},
            "--sensitivity 0.8 --pixel-size 0.01 --radius 0.01,0.05 --disc 100,120,25",
        ),
    ],
)
def test_every_form_gives_what_the_command_gives(command, pixels, placed, png, tmp_path, settings, options):
    out = tmp_path / "out"
    command("segment", png, "-o", out, *options.split())
    expected = sitk.GetArrayFromImage(sitk.ReadImage(out / "masks/eye.png")) // 255
    assert expected.any()
    for image in [pixels, placed, png]:
        result = vt.segment(image, **settings)
        assert np.array_equal(
            result.mask if image is pixels else sitk.GetArrayFromImage(result.mask), expected
        )
        assert_same_table(result.segments, out / "segments/eye.csv")
        assert_same_table([result.summary], out / "summary.csv", ignore=[] if image is png else ["input"])


def test_a_volume_gives_what_the_command_gives(command, tmp_path):
    image = sitk.GetImageFromArray(phantoms.angiogram((0.5, 0.5, 0.8))[0])
    image.SetSpacing((0.5, 0.5, 0.8))
    image.SetOrigin((3, -4, 5))
    image.SetDirection((0, 1, 0, 0, 0, -1, -1, 0, 0))
    sitk.WriteImage(image, tmp_path / "scan.nrrd")
    command("segment", tmp_path / "scan.nrrd", "-o", tmp_path / "out")
    expected = sitk.GetArrayFromImage(sitk.ReadImage(tmp_path / "out/masks/scan.nrrd")) // 255
    for result in [vt.segment(image), vt.segment(tmp_path / "scan.nrrd")]:
        assert result.mask.IsSameImageGeometryAs(image)
        assert np.array_equal(sitk.GetArrayFromImage(result.mask), expected)
        assert_same_table(result.segments, tmp_path / "out/segments/scan.csv")
        for tube in result.tubes:
            middle = tube.points[len(tube.points) // 2].tolist()
            assert result.mask[image.TransformPhysicalPointToIndex(middle)] == 1
        assert result.overlay.shape[2] == 3


def test_an_array_gives_an_array_and_tubes_in_pixels(result, truth):
    assert result.mask.dtype == np.uint8 and result.mask.max() == 1
    assert phantoms.dice(result.mask, truth) > 0.85
    x, y = np.concatenate([tube.points for tube in result.tubes]).round().astype(int).T
    assert truth[y, x].mean() > 0.8
    assert [(row["id"], row["parent"]) for row in result.segments] == [(t.id, t.parent) for t in result.tubes]
    assert pd.DataFrame(result.segments)["id"].dtype == np.int64


def test_an_image_gives_an_image_and_tubes_in_its_physical_space(placed, result):
    found = vt.segment(placed)
    assert found.mask.IsSameImageGeometryAs(placed) and found.field_of_view.IsSameImageGeometryAs(placed)
    for tube, plain in zip(found.tubes, result.tubes, strict=True):
        expected = placed.TransformContinuousIndexToPhysicalPoint(plain.points[0].tolist())
        assert tube.points[0] == pytest.approx(expected)
        assert tube.radii == pytest.approx(plain.radii * 0.02)


def test_a_photograph_is_in_pixels_unless_the_caller_says_otherwise(pixels, placed, result):
    length = result.summary["total_length"]
    for found, unit, size in [
        (vt.segment(placed), "px", 1),
        (vt.segment(sitk.JoinSeries([placed])), "px", 1),
        (vt.segment(sitk.GetImageFromArray(pixels, isVector=True), use_spacing=True), "px", 1),
        (vt.segment(placed, use_spacing=True), "mm", 0.02),
        (vt.segment(placed, pixel_size=0.005), "mm", 0.005),
        (vt.segment(pixels, spacing=(0.03, 0.03)), "mm", 0.03),
        (vt.segment(pixels, spacing=(1, 1)), "mm", 1),
    ]:
        assert found.summary["unit"] == found.segments[0]["unit"] == unit
        assert found.summary["total_length"] == pytest.approx(length * size, rel=1e-5)


def test_a_given_field_of_view_bounds_the_mask(pixels, result):
    left = result.field_of_view.astype(bool)
    left[:, 180:] = False
    found = vt.segment(pixels, fov=left)
    assert found.mask[left].any() and not found.mask[~left].any()


def test_a_notebook_shows_the_vessels_on_the_photograph(pixels, result):
    change = np.abs(result.overlay.astype(int) - pixels).max(axis=2)
    assert (change[result.mask == 1] > 20).mean() > 0.9 and np.median(change[result.mask == 0]) == 0
    shown = np.asarray(PIL.Image.open(io.BytesIO(result._repr_jpeg_())))
    assert np.abs(shown.astype(int) - result.overlay).mean() < 8


def test_the_parts_outlive_the_result_and_the_result_its_image(pixels, result):
    image = sitk.GetImageFromArray(pixels, isVector=True)
    found = vt.segment(image)
    del image
    mask, points = (part := vt.segment(pixels)).mask, part.tubes[0].points
    del part
    gc.collect()
    assert np.array_equal(found.overlay, result.overlay)
    assert np.array_equal(mask, result.mask) and np.array_equal(points, result.tubes[0].points)


def test_measure_finds_a_bars_length_and_width():
    mask = np.zeros((60, 240), bool)
    mask[27:34, 20:220] = True
    found = vt.measure(mask, pixel_size=0.5)
    (bar,) = found.segments
    assert bar["width"] == pytest.approx(3.5, abs=0.15) and bar["length"] == pytest.approx(100, rel=0.04)
    assert found.field_of_view is None
    assert found.summary["vessel_density"] is None and "vessel_density" in found.summary["reasons"]


def test_measure_gives_what_the_command_gives(command, placed, png, truth, tmp_path):
    mask = sitk.GetImageFromArray(truth.astype(np.uint8) * 255)
    (tmp_path / "masks").mkdir()
    sitk.WriteImage(mask, tmp_path / "masks/eye.png")
    command("measure", tmp_path / "masks/eye.png", "--images", png, "-o", tmp_path / "out")
    for found in [vt.measure(truth, image=placed), vt.measure(tmp_path / "masks/eye.png", image=png)]:
        assert_same_table(found.segments, tmp_path / "out/segments/eye.csv")
        assert_same_table([found.summary], tmp_path / "out/summary.csv", ignore=["input"])
        assert found.overlay.shape == (*truth.shape, 3)


def test_measure_refuses_a_photograph_and_another_size(pixels, truth):
    with pytest.raises(ValueError, match="not a mask"):
        vt.measure(pixels[100:200, 100:200] + np.arange(100, dtype=float)[:, None, None])
    with pytest.raises(ValueError, match="the image is 360 x 100, not 360 x 330"):
        vt.measure(truth, image=pixels[:100])


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"method": "frangi"}, ValueError, "method.*not one of: tubes"),
        ({"sensitivity": 2}, ValueError, "sensitivity"),
        ({"sensitivity": "high"}, TypeError, "sensitivity must be a number"),
        ({"pixel_size": 0}, ValueError, "pixel size"),
        ({"pixel_size": float("nan")}, ValueError, "pixel size"),
        ({"radius": (5, 1)}, ValueError, "radi"),
        ({"radius": 5}, TypeError, "two numbers"),
        ({"seed": -1}, TypeError, "seed must be a whole number"),
        ({"threads": -1}, ValueError, "threads"),
        ({"spacing": (1, 1, 1)}, ValueError, "spacing must be 2 numbers"),
        ({"spacing": (1, 1), "pixel_size": 2}, TypeError, "not both"),
        ({"parameters": {"tubes.colour": 1}}, ValueError, "no parameter named tubes.colour"),
        ({"sensitivty": 1}, TypeError, "no setting named sensitivty"),
        ({"fov": np.ones((20, 30), bool)}, ValueError, "field-of-view mask is 30 x 20, not 360 x 330"),
    ],
)
def test_bad_settings_are_named(pixels, settings, error, words):
    with pytest.raises(error, match=words):
        vt.segment(pixels, **settings)


def test_the_example_writes_the_mask(png, result, tmp_path):
    example = runpy.run_path(Path(__file__).parents[2] / "examples/segment_with_simpleitk.py")
    example["main"](str(png), str(tmp_path / "mask.png"))
    assert np.array_equal(sitk.GetArrayFromImage(sitk.ReadImage(tmp_path / "mask.png")), result.mask * 255)
