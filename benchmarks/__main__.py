"""Time Planewright beside its peers, and print Markdown tables. A ratio above 1 means that ours is faster."""

import argparse
import contextlib
import os
import platform
import sys
from importlib.metadata import version

SIZES = {
    "main": [10_000, 1_000_000],
    "features": [10_000, 1_000_000],
    "awkward": [1_000_000],
    "scaling": [1_000_000, 10_000_000],
}
_FEWEST_FACES = 1_000


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if min(options.faces or [_FEWEST_FACES]) < _FEWEST_FACES or options.repeats < 1:
        parser.error(f"--faces must be at least {_FEWEST_FACES}, and --repeats at least 1")
    _keep_blender_off_stdout()

    from tools.installed import install

    with contextlib.redirect_stdout(sys.stderr):
        install()
    from . import comparing, scaling
    from .suites import SUITES

    def is_chosen(name: str) -> bool:
        return any(word.lower() in name.lower() for word in options.only)

    outcomes = []
    print(_conditions(options.repeats))
    for suite in SIZES if options.suite == "all" else [options.suite]:
        sizes = options.faces or SIZES[suite]
        if suite == "scaling" and not options.profile:
            if any(map(is_chosen, [*scaling.CASES, scaling.ENABLE])):
                outcomes.append(scaling.report(is_chosen, sizes, options.repeats))
        elif jobs := [job for job in SUITES[suite]() if is_chosen(job.name)]:
            outcomes += [
                comparing.profile(jobs, faces)
                if options.profile
                else comparing.compare(suite, jobs, faces, options.repeats)
                for faces in sizes
            ]
    if not outcomes:
        parser.error(f"no job of {options.suite} has {' or '.join(map(repr, options.only))} in its name")
    return 0 if all(outcomes) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tools/dev.py bench", description=__doc__)
    parser.add_argument("suite", nargs="?", default="main", choices=[*SIZES, "all"], help="default: main")
    parser.add_argument(
        "-k", "--only", nargs="+", default=[""], metavar="TEXT", help="jobs with any of these in their name"
    )
    parser.add_argument("--faces", nargs="+", type=int, metavar="N", help="mesh sizes, in place of the suite's own")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="take the best of this many; default: 3")
    parser.add_argument("--profile", action="store_true", help="print cProfile's top entries for our side of each job")
    return parser


def _keep_blender_off_stdout() -> None:
    """Blender's C code prints to the process's own output, which would break the tables."""
    sys.stdout = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _conditions(repeats: int) -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("bpy", "numpy", "trimesh", "manifold3d"))
    return f"\n{packages}; {platform.system()} {platform.machine()}, {os.cpu_count()} cores; best of {repeats}."


if __name__ == "__main__":
    sys.exit(main())
