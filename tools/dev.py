"""Build, try, test and time Planewright. Each command sets up what it needs under .venvs/."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Started as a script, Python puts tools/ on the path, and not the folder that holds it.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tools import environments
from tools.environments import PYTHON_OF_BLENDER, ROOT, SetupError

NO_TESTS_COLLECTED = 5


def build(blenders: list[str], arguments: list[str]) -> bool:
    """write dist/planewright-*.zip and validate it"""
    return _in_blenders(blenders, "-m", "tools.package", *arguments)


def demo(blenders: list[str], arguments: list[str]) -> bool:
    """[MESH]: select, project, slice and measure in real Blender, and save a .blend"""
    paths = [str(Path(argument).resolve()) if Path(argument).exists() else argument for argument in arguments]
    return build(blenders, []) and _in_blenders(blenders, "-m", "tools.demo", *paths)


def test(blenders: list[str], arguments: list[str]) -> bool:
    """[PYTEST ARGS]: run tests/core without bpy, and tests/addon on the installed zip"""
    paths = [argument for argument in arguments if _is_within(argument, "tests/core", "tests/addon")]
    options = [argument for argument in arguments if argument not in paths]
    codes = []
    for suite in ("tests/core", "tests/addon"):
        chosen = [path for path in paths if _is_within(path, suite)] if paths else [suite]
        if not chosen:
            continue
        if suite == "tests/core":  # Blender 4.2 bundles the oldest NumPy that core supports.
            pythons = [environments.core(oldest) for oldest in sorted({version == "4.2" for version in blenders})]
        else:
            pythons = [environments.blender(version) for version in blenders]
        codes += [_run(python, "-m", "pytest", *chosen, *options) for python in pythons]
    # A filter such as -k may leave one suite empty.
    return 0 in codes and set(codes) <= ({0, NO_TESTS_COLLECTED} if options else {0})


def lint(_blenders: list[str], arguments: list[str]) -> bool:
    """[--fix]: run ruff on all code and mypy on the source"""
    python, fix = environments.lint(), "--fix" in arguments
    codes = [
        _run(python, "-m", "ruff", "check", *arguments),
        _run(python, "-m", "ruff", "format", *([] if fix else ["--check"])),
    ]
    # mypy names a package after its folder, and a checkout can have any name.
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("planewright/core", "planewright/addon", "tools", "benchmarks"):
            shutil.copytree(ROOT / Path(folder).name, Path(scratch, folder))
        shutil.copy2(ROOT / "__init__.py", Path(scratch, "planewright"))
        settings = ["--config-file", str(ROOT / "pyproject.toml"), "--cache-dir", str(ROOT / ".mypy_cache")]
        codes.append(_run(python, "-m", "mypy", *settings, ".", folder=Path(scratch)))
    return not any(codes)


def bench(blenders: list[str], arguments: list[str]) -> bool:
    """[ARGS]: time each job beside its fastest peer"""
    return _in_blenders(blenders, "-m", "benchmarks", *arguments)


def window(blenders: list[str], arguments: list[str]) -> bool:
    """[PYTEST ARGS]: run tests/window in the Blender that PLANEWRIGHT_BLENDER or the PATH gives"""
    suite = [] if any(_is_within(argument, "tests/window") for argument in arguments) else ["tests/window"]
    return build(blenders, []) and not _run(environments.core(), "-m", "pytest", *suite, *arguments)


def screenshots(blenders: list[str], arguments: list[str]) -> bool:
    """take the pictures for the docs, in that same Blender"""
    return build(blenders, []) and not _run(environments.core(), "-m", "tools.screenshots", *arguments)


def run(blenders: list[str], arguments: list[str]) -> bool:
    """SCRIPT [ARGS]: run a script from the project's root, in a Python that has bpy"""
    return _in_blenders(blenders, *arguments)


def _is_within(argument: str, *folders: str) -> bool:
    path = (ROOT / argument.partition("::")[0]).resolve()
    return any(path.is_relative_to(ROOT / folder) for folder in folders)


def _in_blenders(blenders: list[str], *arguments: str) -> bool:
    codes = [_run(environments.blender(version), *arguments) for version in blenders]
    return not any(codes)


def _run(python: Path, *arguments: str, folder: Path = ROOT) -> int:
    print(f"[{python.parents[1].name}] python", *arguments, file=sys.stderr, flush=True)
    variables = {**os.environ, "PYTHONPATH": str(folder)}
    return subprocess.run([str(python), *arguments], cwd=folder, env=variables, check=False).returncode


def main() -> int:
    commands = {each.__name__: each for each in (build, demo, test, lint, bench, window, screenshots, run)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="commands:\n" + "\n".join(f"  {name:12} {command.__doc__}" for name, command in commands.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("command", choices=commands, metavar="COMMAND")
    parser.add_argument(
        "--blender", choices=[*PYTHON_OF_BLENDER, "all"], help="default: 5.2, or 4.5 where there is no Python 3.13"
    )
    options, arguments = parser.parse_known_args()
    try:
        choice = options.blender or environments.default_blender()
        blenders = list(PYTHON_OF_BLENDER) if choice == "all" else [choice]
        return 0 if commands[options.command](blenders, arguments) else 1
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
