"""What `pip install` gives, and what `core` may depend on."""

import ast
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORE_FILES = sorted(ROOT.glob("core/**/*.py"))


def imports_of(path):
    """Each imported module's full name, also from inside functions."""
    package = ("planewright", *path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)


@pytest.mark.parametrize("path", CORE_FILES, ids=lambda path: path.name)
def test_core_keeps_blender_out(path):
    # mathutils and manifold3d are the triangulators, inside and outside Blender.
    allowed = {*sys.stdlib_module_names, "numpy", "mathutils", "manifold3d"}
    names = [name for name in imports_of(path) if not name.startswith("planewright.core.")]
    assert [name for name in names if name.partition(".")[0] not in allowed] == []


def test_the_wheel_and_the_extension_have_one_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    assert project["version"] == manifest["version"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("wheel") / "checkout"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info"))
    script = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", script], cwd=source, check=True, capture_output=True)
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_core_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == {f"planewright/{p.relative_to(ROOT).as_posix()}" for p in [ROOT / "__init__.py", *CORE_FILES]}


def test_the_wheel_imports_without_blender(wheel):
    script = (
        "import sys; sys.path.insert(0, sys.argv[1]); import planewright.core as core;"
        "assert core.__file__.startswith(sys.argv[1]);"
        "assert not {'bpy', 'bmesh', 'planewright.addon'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-I", "-c", script, str(wheel)], check=True)
