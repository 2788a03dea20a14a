"""How time and memory grow with the mesh, and how long enabling takes. Each run has a process of its own."""

import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tools.installed import MODULE

from . import markdown
from .suites import BISECT, BMESH_BISECT, EDIT_SLICE, OBJECT_SLICE, SUITES
from .timing import WARM_UP_FACES, time_once

CASES = {
    **{job.name: (job, job.ours) for job in SUITES["scaling"]()},
    "peer's slice: `bisect_plane` and fill, Object Mode": (OBJECT_SLICE, BMESH_BISECT),
    "peer's slice: Bisect, Edit Mode": (EDIT_SLICE, BISECT),
}
ENABLE = "enable the add-on"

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
    """Print the table, and return whether every run ended well."""
    markdown.heading("scaling", "job", "faces:", "ms:", "growth:", "peak above the start, MB:", "growth:")
    all_ran = True
    for name in filter(is_chosen, CASES):
        first: list[Any] = []
        for faces in sizes:
            runs = _in_new_processes(repeats, "-m", __name__, name, str(faces))
            if not runs:
                markdown.row(name, f"{faces:,}", "FAILED", "", "", "")
                all_ran = False
                continue
            seconds, peak = best = min(runs)
            growth = [
                markdown.times(now / then) if then else "" for now, then in zip(best, first or [0, 0], strict=True)
            ]
            memory = "unknown" if peak is None else f"{peak:,.0f}"
            markdown.row(name, f"{faces:,}", markdown.milliseconds(seconds), growth[0], memory, growth[1])
            first = first or best
    if is_chosen(ENABLE):
        runs = _in_new_processes(repeats, "-c", _ENABLING)
        markdown.row(ENABLE, "", markdown.milliseconds(min(runs)) if runs else "FAILED", "", "", "")
        all_ran &= bool(runs)
    return all_ran


def _in_new_processes(count: int, *arguments: str) -> list[Any]:
    """What each run printed after the mark, or nothing if one fails."""
    outcomes = []
    for _ in range(count):
        output = subprocess.run([sys.executable, *arguments], stdout=subprocess.PIPE, text=True, check=False).stdout
        if _MARK not in output:
            return []
        outcomes.append(json.loads(output.partition(_MARK)[2].splitlines()[0]))
    return outcomes


def _run_case(name: str, faces: int) -> None:
    (job, way), peak = CASES[name], _PeakMemory()
    time_once(job, way, WARM_UP_FACES)
    seconds = time_once(job, way, faces, check=way is job.ours, watcher=peak)
    print(_MARK, json.dumps([seconds, peak.megabytes]), flush=True)


if __name__ == "__main__":
    _run_case(sys.argv[1], int(sys.argv[2]))
