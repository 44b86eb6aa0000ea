#!/usr/bin/env python3
"""Scores every method on the labelled sets in DATA, through the command, with its default settings.

A set is a folder with images/, labels/ and fov/. Only the scoring gets the fields of view.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

COMMAND = os.environ.get("VESSELTUBES_COMMAND", str(Path(__file__).parents[1] / "build/bin/vesseltubes"))
SCORES = ("Se", "Sp", "Acc", "G", "F1", "MCC", "clDice")
VARIANTS = ("median", "mean", "gaussian", "median+mean", "median+gaussian", "mean+gaussian")
METHODS = {
    "tubes": ["--method", "tubes"],
    "tubes-paper": ["--method", "tubes-paper"],
    **{f"difference {variant}": ["--method", "difference", "--variant", variant] for variant in VARIANTS},
}
FIELD = "field of view"
WORST = "worst F1"

# The least that a method may score on a set; None stands for every set. For masks, F1 is Dice.
FLOORS: list[tuple[str, str | None, str, float]] = [
    ("tubes", "stare", "F1", 0.80),
    ("tubes", "chase", "F1", 0.76),
    ("tubes", "hrf", "F1", 0.77),
    ("tubes", None, WORST, 0.65),
    # The best published label-free methods, each set up for its set.
    ("tubes", "stare", "MCC", 0.763),
    ("tubes", "chase", "MCC", 0.680),
    ("tubes", "hrf", "MCC", 0.741),
    ("tubes-paper", "stare", "G", 0.883),
    ("tubes-paper", "stare", "Acc", 0.932),
    *((f"difference {variant}", "stare", "F1", 0.69) for variant in VARIANTS),
    (FIELD, None, "F1", 0.98),
    (FIELD, None, WORST, 0.93),
]


@dataclass
class Evaluation:
    mean: dict[str, float]
    images: dict[str, dict[str, float]]
    """Each mask's scores, by its file's name."""

    @property
    def worst(self) -> str:
        return min(self.images, key=lambda name: self.images[name]["F1"])

    def score(self, name: str) -> float:
        return self.images[self.worst]["F1"] if name == WORST else self.mean[name]


Results = dict[tuple[str, str], Evaluation]
"""By method and set."""


def vesseltubes(*arguments: str | Path) -> str:
    """Runs the command and gives its standard output. A failed input ends the script."""
    result = subprocess.run([COMMAND, *arguments], capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(result.stderr or f"{COMMAND} ended with status {result.returncode}")
    return result.stdout


def segment(images: Path, out: Path, options: Sequence[str] = ()) -> Path:
    """Writes out/masks and out/fields, and gives the first."""
    vesseltubes("segment", images, "-o", out, "--write", "masks,fields", *options)
    return out / "masks"


def evaluate(masks: Path, truth: Path, fov: Path | None = None) -> Evaluation:
    inside: list[str | Path] = ["--fov", fov] if fov else []
    result = json.loads(vesseltubes("evaluate", masks, "--truth", truth, "--json", *inside))
    return Evaluation(result["mean"], {image["name"]: image for image in result["images"]})


def find_sets(data: Path) -> list[Path]:
    return [
        s for s in sorted(data.iterdir()) if all((s / part).is_dir() for part in ("images", "labels", "fov"))
    ]


def score_set(folder: Path, methods: Sequence[str], work: Path) -> Results:
    results = {}
    for method in methods:
        masks = segment(folder / "images", work / folder.name / method, METHODS[method])
        results[method, folder.name] = evaluate(masks, folder / "labels", folder / "fov")
    results[FIELD, folder.name] = evaluate(work / folder.name / methods[0] / "fields", folder / "fov")
    return results


def table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def table(results: Results) -> str:
    """Markdown: a table of the methods, and one of the fields of view."""
    methods = [["Set", "Method", *SCORES, "Worst F1"], ["---"] * (len(SCORES) + 3)]
    fields = [["Set", "Field-of-view Dice", "Worst Dice"], ["---"] * 3]
    for (method, name), result in results.items():
        worst = f"{result.score(WORST):.4f} ({Path(result.worst).stem})"
        if method == FIELD:
            fields.append([name, f"{result.score('F1'):.4f}", worst])
        else:
            means = ["-" if result.mean[score] is None else f"{result.mean[score]:.4f}" for score in SCORES]
            methods.append([name, method, *means, worst])
    return "\n\n".join("\n".join(map(table_row, rows)) for rows in (methods, fields))


def failed_floors(results: Results, methods: Sequence[str], sets: Sequence[str]) -> list[str]:
    """A floor whose set is among `sets` but has no result fails too."""
    failures = []
    for method, floor_set, score, floor in FLOORS:
        for name in sets:
            if method not in (*methods, FIELD) or floor_set not in (None, name):
                continue
            value = results[method, name].score(score) if (method, name) in results else None
            if value is None or value < floor:
                found = "missing" if value is None else f"{value:.4f}"
                failures.append(f"{method} on {name}: {score} is {found}, and the floor is {floor}")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--check", action="store_true", help="fail where a score is below its floor")
    parser.add_argument(
        "--method", action="append", choices=METHODS, help="only this method; may be repeated"
    )
    parser.add_argument("--set", action="append", help="only the set of this name; may be repeated")
    arguments = parser.parse_args()
    folders = find_sets(arguments.data) if arguments.data.is_dir() else []
    folders = [folder for folder in folders if not arguments.set or folder.name in arguments.set]
    if not folders:
        parser.error(f"{arguments.data} holds no such set: a folder with images/, labels/ and fov/")
    methods = arguments.method or list(METHODS)

    results: Results = {}
    with tempfile.TemporaryDirectory() as work:
        for folder in folders:
            results |= score_set(folder, methods, Path(work))
    print(table(results))
    if not arguments.check:
        return 0
    with_floors = {name for _, name, _, _ in FLOORS if name}
    failures = failed_floors(
        results, methods, arguments.set or sorted(with_floors | {f.name for f in folders})
    )
    print("\n" + "\n".join(failures or ["Every floor holds."]), file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
