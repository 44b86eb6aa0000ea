"""Scores, and pairing by name."""

import json
from pathlib import Path

import numpy as np
import pytest
from command import run
from samples import photograph, save, vessels


def evaluate(folder, *options, status=0):
    result = run("evaluate", folder / "masks", "--truth", folder / "truth", "--json", *options, status=status)
    return json.loads(result.stdout), result.stderr


def test_scores_are_those_of_the_counts_inside_the_field(tmp_path):
    found, truth, field = vessels(0.2), vessels(), vessels() | True
    field[:, 150:] = False
    save(tmp_path / "masks/a.png", found)
    save(tmp_path / "masks/b.png", truth)
    for name in "ab":
        save(tmp_path / f"truth/{name}.png", truth)
    scores, _ = evaluate(tmp_path, "--fov", save(tmp_path / "field.png", field))

    found, truth = found[field], truth[field]
    se, sp = found[truth].mean(), (~found[~truth]).mean()
    expected = {
        "Se": se,
        "Sp": sp,
        "Acc": (found == truth).mean(),
        "G": np.sqrt(se * sp),
        "F1": 2 * (found & truth).sum() / (found.sum() + truth.sum()),
        "MCC": np.corrcoef(found, truth)[0, 1],
    }
    for name, value in expected.items():
        assert [image[name] for image in scores["images"]] == pytest.approx([value, 1])
        assert scores["mean"][name] == pytest.approx((value + 1) / 2)
    assert scores["images"][1]["clDice"] == 1

    lines = run("evaluate", tmp_path / "masks", "--truth", tmp_path / "truth").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["image", "a.png", "b.png", "mean"]
    assert lines[0].split()[1:8] == [*expected, "clDice"]


def test_names_pair_as_the_public_sets_give_them(tmp_path):
    pairs = {
        "im0001.png": "im0001.ah.ppm",
        "01_test.png": "01_manual1.gif",
        "Image_01L.png": "Image_01L_1stHO.png",
        "01_h.png": "01_h.tif",
        "01_dr.png": "01_dr.tif",
        "p1/left.png": "p1/left.png",
        "p2/left.png": "p2/left.png",
    }
    for phase, (mask, truth) in enumerate(pairs.items()):
        save(tmp_path / "masks" / mask, vessels(phase))
        save(tmp_path / "truth" / truth, vessels(phase) * np.uint8(255))
    for other in ("im0001.vk.ppm", "01_manual2.gif", "Image_01L_2ndHO.png", "Image_01L.jpg"):
        save(tmp_path / "truth" / other, photograph())
    scores, errors = evaluate(tmp_path)
    assert {
        i["name"]: str(Path(i["truth"]).relative_to(tmp_path / "truth")) for i in scores["images"]
    } == pairs
    assert scores["mean"]["F1"] == 1 and errors == ""


def test_what_cannot_be_scored_is_named_and_the_rest_goes_on(tmp_path):
    for name in ("good", "alone", "twice", "small", "p1/left", "same", "same_seg"):
        save(tmp_path / f"masks/{name}.png", vessels())
    for name in ("good.png", "first/twice.png", "second/twice.png", "p2/left.png", "same.png"):
        save(tmp_path / "truth" / name, vessels())
    save(tmp_path / "truth/small.png", vessels()[:100])
    scores, errors = evaluate(tmp_path, status=1)
    assert [image["name"] for image in scores["images"]] == ["good.png"]
    assert {Path(path).stem for path in scores["unpaired"]} == {"alone", "twice", "left", "same", "same_seg"}
    assert [Path(path).stem for path in scores["failed"]] == ["small"]
    assert all(path in errors for path in scores["unpaired"] + scores["failed"] + scores["unused_labels"])
    assert "p2/left.png" in errors


def test_score_with_nothing_to_count_is_null(tmp_path):
    for folder in ("masks", "truth"):
        save(tmp_path / folder / "a.png", np.zeros((4, 4), bool))
    scores, _ = evaluate(tmp_path)
    assert (scores["mean"]["Se"], scores["mean"]["Sp"]) == (None, 1)


def test_labels_as_published_equal_their_conversions(data):
    for published, converted in (
        ("im0001.ah.ppm", "stare/labels"),
        ("01_h.tif", "hrf/labels"),
        ("Image_01L.gif", "chase/fov"),
    ):
        result = run(
            "evaluate",
            data / "formats/labels-as-published" / published,
            "--truth",
            data / converted,
            "--json",
        )
        assert json.loads(result.stdout)["mean"]["F1"] == 1
