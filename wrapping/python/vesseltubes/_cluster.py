"""The command's batch, on a dask cluster."""

from __future__ import annotations

import errno
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from . import _core
from ._core import Status
from ._images import Path
from ._settings import Settings, core_settings, thread_count

if TYPE_CHECKING:
    from distributed import Client

_Task: TypeAlias = list[bytes]
_Outcome: TypeAlias = tuple[Status, str]


@dataclass
class BatchResult:
    """How the inputs of one call fared. Their rows are in summary.csv."""

    done: int = 0
    already_done: int = 0
    failed: list[str] = field(default_factory=list)
    """For each failed input, its name and the cause."""
    passed_over: int = 0
    """Files that are no images, are hidden, or are outputs of an earlier run."""


def _segment_file(task: _Task, output: str, keywords: dict[str, Any], threads: int) -> _Outcome:
    return _core.process_task(task, output, core_settings(keywords), threads)


def _outcomes(
    client: Client, work: partial[_Outcome], tasks: list[_Task], batch: _core.Batch
) -> Iterator[_Outcome]:
    from distributed import KilledWorker, as_completed

    def attempt(chosen: list[_Task], lost: list[_Task]) -> Iterator[_Outcome]:
        task_of = dict(zip(client.map(work, chosen, pure=False), chosen, strict=True))
        try:
            for future in as_completed(task_of, loop=client.loop):
                try:
                    yield future.result()
                except KilledWorker:
                    lost.append(task_of[future])
        finally:
            client.cancel(list(task_of))

    suspects: list[_Task] = []
    yield from attempt(tasks, suspects)
    # dask blames every task that a dying worker holds. Alone, only the file that kills workers fails again.
    guilty: list[_Task] = []
    for task in suspects:
        yield from attempt([task], guilty)
    for task in guilty:
        yield batch.record_failure(task, "every worker that took it was lost")


def segment_files(
    client: Client,
    inputs: Path | Iterable[Path],
    output: Path,
    *,
    fov: Path | None = None,
    write: Collection[str] | None = None,
    threads: int = 1,
    **settings: Unpack[Settings],
) -> BatchResult:
    """Does what `vesseltubes segment INPUTS -o OUTPUT` does, on the workers of a dask.distributed client.

    The workers need this package, and must see the inputs and the output folder under the same absolute
    paths as this process. A lost worker's files go to another. A second call picks up where the first
    stopped. A file that fails gets its row in summary.csv and raises nothing.

    Args:
        inputs: Files and folders.
        fov: A field-of-view mask for all inputs, or a folder of masks that go with them by name.
        write: Some of "masks", "overlays", "tubes", "segments", "report" (by default all) and "fields".
        threads: For each file. dask gives a worker one file for each of its own threads.
        settings: As for `segment`.
    """
    paths = [inputs] if isinstance(inputs, str | bytes | os.PathLike) else inputs
    folder = os.path.join(os.getcwd(), os.fsdecode(output))
    keywords = {**settings, "write": set(write) if isinstance(write, list | tuple | frozenset) else write}
    work = partial(_segment_file, output=folder, keywords=keywords, threads=thread_count(threads))
    with closing(_core.Batch(folder, core_settings(keywords | {"fov": fov}))) as batch:
        tasks, passed_over = batch.plan([os.fsdecode(path) for path in paths])
        if not tasks:
            raise ValueError(f"found no inputs; {passed_over} files were passed over")
        result = BatchResult(passed_over=passed_over)
        try:
            for status, message in _outcomes(client, work, tasks, batch):
                if status is Status.DISK_FULL:
                    raise OSError(errno.ENOSPC, f"{message}: make room, and the same call picks up from here")
                result.done += status is Status.DONE
                result.already_done += status is Status.ALREADY_DONE
                result.failed += [message] if status is Status.FAILED else []
            batch.clear_scratch()
        finally:
            batch.gather()
    result.failed.sort()
    return result
