"""The virtual environments under `.venvs/`, each made when it is first needed."""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venvs"
UV_VERSION = "0.14.1"
PYTHON_OF_BLENDER = {"4.2": "3.11", "4.5": "3.11", "5.2": "3.13", "5.3": "3.13"}
PYTHON = (ROOT / ".python-version").read_text().strip()
"""For `core` outside Blender."""


class SetupError(Exception):
    """An environment could not be made. The message says what to do."""


def blender(version: str) -> Path:
    """The Python of an environment that has this version of Blender as the module `bpy`."""
    return _prepare(version, PYTHON_OF_BLENDER[version], ["--group", "blender-" + version.replace(".", "-")])


def core(oldest: bool = False) -> Path:
    """The Python of an environment with `planewright.core` and no bpy, on the newest or oldest Python and NumPy."""
    name, version = ("core-oldest", PYTHON_OF_BLENDER["4.2"]) if oldest else ("core", PYTHON)
    return _prepare(name, version, ["--group", "core", "--editable", "."], optional_group="mathutils")


def lint() -> Path:
    return _prepare("lint", PYTHON_OF_BLENDER[default_blender()], ["--group", "lint"])


def default_blender() -> str:
    return "5.2" if _program("5.2", "python").exists() or _find_python(PYTHON_OF_BLENDER["5.2"]) else "4.5"


def _program(environment: str, name: str) -> Path:
    return HOME / environment / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")


def _succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode == 0


def _output(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return "" if result.returncode else result.stdout.strip()


@functools.cache
def _uv() -> Path:
    uv = _program("uv", "uv")
    if not uv.exists() and not (
        _succeeds(sys.executable, "-m", "venv", HOME / "uv")
        and _succeeds(_program("uv", "python"), "-m", "pip", "install", "--quiet", f"uv=={UV_VERSION}")
    ):
        raise SetupError("Could not install uv. It takes access to PyPI and Python's venv module (python3-venv).")
    return uv


@functools.cache
def _find_python(version: str) -> str:
    """An interpreter that is installed, or else one that uv downloads; empty if there is neither."""
    find = (_uv(), "python", "find", "--system", "--no-project", version)
    if found := _output(*find):
        return found
    # pyenv's shims refuse to run a version that is installed but not selected.
    if (pyenv := shutil.which("pyenv")) and (prefix := _output(pyenv, "prefix", version)):
        return prefix
    return _output(*find) if _succeeds(_uv(), "python", "install", "--no-bin", version) else ""


def _prepare(name: str, python_version: str, packages: list[str], optional_group: str = "") -> Path:
    python, stamp = _program(name, "python"), HOME / name / "installed-from"
    recipe = repr([python_version, packages, (ROOT / "pyproject.toml").read_bytes()])
    wanted = hashlib.sha256(recipe.encode()).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python

    print(f"Setting up .venvs/{name}", file=sys.stderr, flush=True)
    base = _find_python(python_version)
    if not base or not _succeeds(_uv(), "venv", "--quiet", "--clear", "--no-project", "--python", base, HOME / name):
        raise SetupError(f"Could not make .venvs/{name}. Install Python {python_version} and try again.")
    install = (_uv(), "pip", "install", "--quiet", "--python", python)
    if not _succeeds(*install, *packages):
        raise SetupError(f"Could not install the packages of .venvs/{name}; the reason is above.")
    if optional_group and not _succeeds(*install, "--group", optional_group):
        print(f"Going on without {optional_group}; the tests that use it will be skipped.", file=sys.stderr)
    stamp.write_text(wanted)
    return python
