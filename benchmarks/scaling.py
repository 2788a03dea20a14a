"""How time and memory grow with the mesh, and how long enabling takes. Each run has a process of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tools.installed import MODULE

import numpy as np

from . import markdown
from .blender_peers import bisect_from_object_mode, mode_change
from .suites import BISECT, BMESH_BISECT, EDIT_SLICE, OBJECT_SLICE, SUITES
from .timing import WARM_UP_FACES, time_once

_PEERS = {
    "`bisect_plane` and fill, Object Mode": (OBJECT_SLICE, BMESH_BISECT),
    "Bisect, from Object Mode": (OBJECT_SLICE, bisect_from_object_mode),
    "Bisect, Edit Mode": (EDIT_SLICE, BISECT),
}
CASES = {
    **{job.name: (job, job.ours) for job in SUITES["scaling"]()},
    "Blender alone: leaving and entering Edit Mode": (EDIT_SLICE, mode_change),
    # At ten million faces they take over 10 GB.
    **{f"peer: {name}": (job, replace(way, most_faces=3_000_000)) for name, (job, way) in _PEERS.items()},
}
ENABLE = "enable the add-on"

# Left alone, glibc reuses freed blocks of up to 32 MB and maps larger ones anew. A million faces then work in
# memory that the set-up left behind, and ten million do not. Naming its starting threshold keeps it there.
_ALLOCATORS = {"all memory fresh": {"MALLOC_MMAP_THRESHOLD_": str(128 * 1024)}, "default allocator": {}}
_PROCESS = Path("/proc/self")
_MARK = "outcome:"
# The new process inherits the profile in which the zip is installed, but starts with it disabled.
_ENABLING = f"""
import sys, time, bpy, addon_utils
assert {MODULE!r} not in sys.modules
start = time.perf_counter()
assert addon_utils.enable({MODULE!r}, default_set=True)
print({_MARK!r}, time.perf_counter() - start, flush=True)
"""


class _PeakMemory:
    """How far resident memory rises above where it began, in MB. Only Linux lets the peak be reset."""

    megabytes: float | None = None

    def __enter__(self) -> None:
        try:
            # A virtual machine hands idle memory back to its host, and pays tenfold to touch it again.
            np.ones(int(self._status("VmRSS") * 1e6 / 2), np.uint8)
            (_PROCESS / "clear_refs").write_text("5")
            self._before: float | None = self._status("VmRSS")
        except OSError:
            self._before = None

    def __exit__(self, *_: object) -> None:
        if self._before is not None:
            self.megabytes = self._status("VmHWM") - self._before

    @staticmethod
    def _status(name: str) -> float:
        return int((_PROCESS / "status").read_text().partition(f"{name}:")[2].split()[0]) * 1024 / 1e6


def report(is_chosen: Callable[[str], bool], sizes: Sequence[int], repeats: int) -> bool:
    """Print the tables, and return whether every run ended well."""
    outcomes, names = [], list(filter(is_chosen, CASES))
    for title, variables in _ALLOCATORS.items() if names else ():
        markdown.heading(f"scaling, {title}", "job", "faces:", "ms:", "growth:", "peak above the start, MB:", "growth:")
        outcomes += [_report_case(name, sizes, repeats, variables) for name in names]
    if is_chosen(ENABLE):
        runs = _in_new_processes(repeats, {}, "-c", _ENABLING)
        markdown.heading("start", "job", "ms:")
        markdown.row(ENABLE, markdown.milliseconds(min(runs)) if runs else "FAILED")
        outcomes.append(bool(runs))
    return all(outcomes)


def _report_case(name: str, sizes: Sequence[int], repeats: int, variables: dict[str, str]) -> bool:
    first: list[Any] = []
    for faces in (size for size in sizes if size <= CASES[name][1].most_faces):
        runs = _in_new_processes(repeats, variables, "-m", __name__, name, str(faces))
        if not runs:
            markdown.row(name, f"{faces:,}", "FAILED", "", "", "")
            return False
        seconds, peak = best = min(runs)
        growth = [markdown.times(now / then) if then else "" for now, then in zip(best, first or [0, 0], strict=True)]
        memory = "unknown" if peak is None else f"{peak:,.0f}"
        markdown.row(name, f"{faces:,}", markdown.milliseconds(seconds), growth[0], memory, growth[1])
        first = first or best
    return True


def _in_new_processes(count: int, variables: dict[str, str], *arguments: str) -> list[Any]:
    """What each run printed after the mark, or nothing if one fails."""
    outcomes, command = [], [sys.executable, *arguments]
    for _ in range(count):
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables, check=False)
        if _MARK not in output.stdout:
            return []
        outcomes.append(json.loads(output.stdout.partition(_MARK)[2].splitlines()[0]))
    return outcomes


def _run_case(name: str, faces: int) -> None:
    (job, way), peak = CASES[name], _PeakMemory()
    time_once(job, way, WARM_UP_FACES)
    seconds = time_once(job, way, faces, check=way is job.ours, watcher=peak)
    print(_MARK, json.dumps([seconds, peak.megabytes]), flush=True)


if __name__ == "__main__":
    _run_case(sys.argv[1], int(sys.argv[2]))
