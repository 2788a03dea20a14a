"""What a job is, and how one run of it is timed."""

import contextlib
import gc
import io
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from .stage import Setting, Stage, context, empty_scene

WARM_UP_FACES = 2_500

Check: TypeAlias = Callable[[Stage, Any], object]
"""Takes what the run returned, and gives something true if the work was done."""


class NotDoneError(Exception):
    """A run ended without doing its job."""


@dataclass(frozen=True)
class Way:
    """One way of doing a job: ours, or a peer's."""

    name: str
    run: Callable[[Stage], Any]
    prepare: Callable[[Stage], Any] | None = None
    """Not timed. Its result becomes the stage's `prepared`."""
    in_blender: bool = True
    available: bool = True
    most_faces: float = float("inf")
    """Past this it would take minutes, and is left out."""


@dataclass(frozen=True)
class Job:
    name: str
    setting: Setting
    ours: Way
    check: Check
    peers: Sequence[Way] = ()
    goal: float | None = None
    """How many times faster than the fastest peer ours should be, at a million faces."""


def time_once(
    job: Job, way: Way, faces: int, *, check: bool = False, watcher: AbstractContextManager[Any] | None = None
) -> float:
    """The seconds that one run takes on a fresh mesh, with the depsgraph update that follows it."""
    # Operators print their reports.
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        empty_scene()
        stage = Stage(job.setting, job.setting.shape_of(faces), Path(folder))
        if way.in_blender:
            stage.build_scene()
        if way.prepare:
            stage.prepared = way.prepare(stage)
        gc.collect()
        with watcher or contextlib.nullcontext():
            start = time.perf_counter()
            result = way.run(stage)
            if way.in_blender:
                context.view_layer.update()
            seconds = time.perf_counter() - start
        if isinstance(result, set) and "CANCELLED" in result:
            raise NotDoneError("the operator was cancelled")
        if check and not job.check(stage, result):
            raise NotDoneError("the result is wrong")
    return seconds
