"""What the benchmark compares, and the goals."""

from collections.abc import Iterator
from dataclasses import dataclass

from runner import Case

SMALL, LARGE, RETINA = "small.ppm", "large.jpg", "retina.jpg"
VARIANTS = ("median", "mean", "gaussian", "median+mean", "median+gaussian", "mean+gaussian")
STREAMED_PIECES = 64


@dataclass(frozen=True)
class Row:
    """`limit` and `goal` bound our time over the other's, or without another our seconds."""

    name: str
    ours: Case
    other: Case | None = None
    against: str = ""
    limit: float | None = None
    goal: float | None = None
    most_megabytes: float | None = None
    most_memory_ratio: float | None = None


def named(name: str, file: str) -> str:
    return f"{name}/{file.split('.')[0]}"


def peer_rows() -> Iterator[Row]:
    def row(name: str, case: str, peer: str, against: str, file: str, limit: float, goal: float) -> Row:
        ours, other = Case("cxx", case, file), Case("python", peer, file)
        return Row(named(f"peer/{name}", file), ours, other, against, limit, goal)

    for file, limit in ((SMALL, 1.0), (RETINA, 1.0), (LARGE, 0.25)):
        yield row("tubes", "job/tubes", "objectness", "ITK objectness", file, limit, limit / 2)
    yield row("tubes-paper", "job/tubes-paper", "frangi", "scikit-image frangi", SMALL, 1, 1 / 3)
    for file in (SMALL, LARGE):
        yield row("enhancer", "filter/enhancer/tubes-paper", "opencv-enhancer", "OpenCV", file, 1.5, 1)
        yield row("difference-job", "job/difference", "opencv-difference-job", "OpenCV", file, 1, 0.5)
        for variant in VARIANTS if file == SMALL else VARIANTS[:2]:
            name = f"difference/{variant}"
            yield row(name, f"filter/{name}", f"opencv-{name}", "OpenCV", file, 1, 0.5)
    yield row(
        "difference-itk", "filter/difference/median", "itk-difference", "ITK filters", SMALL, 0.05, 0.02
    )
    ours, other = Case("cxx", "job/tubes", "volume.mha"), Case("python", "objectness", "volume.mha")
    yield Row("peer/tubes/volume", ours, other, "ITK objectness", 1, 0.5, most_memory_ratio=1)


def way_in_rows() -> Iterator[Row]:
    yield Row("command/start", Case("command", "--version"), limit=0.1)
    yield Row("command/small", Case("command", "segment", SMALL))
    yield Row("command/large", Case("command", "segment", LARGE), most_megabytes=300)
    for folder in ("small-batch", "large-batch"):
        ours, other = Case("command", "segment", folder), Case("cxx", "read-and-segment", folder)
        yield Row(f"command/{folder}", ours, other, "decoding and segmenting", 1.5)
    for file in (SMALL, LARGE):
        ours, other = Case("python", "python", file), Case("cxx", "job-and-measures", file)
        yield Row(named("python", file), ours, other, "C++", 1.05)
    for file in ("small.nrrd", "large.nrrd"):
        yield Row(named("slicer", file), Case("slicer", "SegmentVessels", file))


def scaling_rows() -> Iterator[Row]:
    for way, name, file, speed_up in (
        ("cxx", "job/tubes", SMALL, 1.6),
        ("cxx", "job/tubes", LARGE, 1.6),
        ("command", "segment", "small-batch", 1.85),
    ):
        two, one = Case(way, name, file), Case(way, name, file, threads=1)
        yield Row(named("threads", file), two, one, "one thread", 1 / speed_up)
    ours, other = Case("cxx", "job/tubes", "tenfold.ppm"), Case("cxx", "job/tubes", LARGE)
    yield Row("size/tenfold", ours, other, "a tenth of the pixels", 12, most_memory_ratio=12)
    for stage in ("enhancer", "difference"):
        streamed, whole = (Case("stream", f"{stage}/{n}", "huge.mha") for n in (STREAMED_PIECES, 1))
        yield Row(f"stream/{stage}", streamed, whole, "in one piece", 4, most_megabytes=150)


def part_rows() -> Iterator[Row]:
    # The job runs the tube stages at about the small input's size, whatever its own input.
    for stage in ("enhancer", "network", "segmenter"):
        for method in ("tubes", "tubes-paper"):
            name = f"filter/{stage}/{method}"
            yield Row(named(name, SMALL), Case("cxx", name, SMALL))
    names = ["read", "filter/field", "filter/composite"]
    names += [f"measure/{name}" for name in ("disc", "tree", "quality", "measures", "centre-lines", "scores")]
    names += [f"write/{name}" for name in ("masks", "overlays", "tubes", "segments", "report")]
    for name in names:
        for file in (SMALL, LARGE):
            yield Row(named(name, file), Case("cxx", name, file))


def all_rows() -> list[Row]:
    return [*peer_rows(), *way_in_rows(), *scaling_rows(), *part_rows()]
