"""Build the extension's zip with Blender's own builder. Runs in a Python that has `bpy`, without importing it."""

import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

from .environments import ROOT


def build(folder: Path) -> Path:
    """Write the zip into a folder, check it as `blender --command extension validate` does, and return its path."""
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    archive = folder / f"{manifest['id']}-{manifest['version']}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    _extension_command("build", "--source-dir", ROOT, "--output-filepath", archive)
    _extension_command("validate", archive)
    return archive


def _extension_command(*arguments: str | Path) -> None:
    scripts = next(Path(sysconfig.get_path("platlib"), "bpy").glob("*/scripts"), None)
    if scripts is None:
        raise RuntimeError("This Python has no bpy; use `python3 tools/dev.py build`")
    builder = scripts / "addons_core/bl_pkg/cli/blender_ext.py"
    tags = scripts / "modules/_bpy_internal/extensions/tags.py"
    command = [sys.executable, builder, *arguments, "--valid-tags", tags]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(f"Blender's `extension {arguments[0]}` failed:\n{result.stdout}{result.stderr}")


if __name__ == "__main__":
    # Leave one zip, so that `dist/planewright-*.zip` names the current one.
    for stale in ROOT.glob("dist/planewright-*.zip"):
        stale.unlink()
    print("Built and validated", build(ROOT / "dist").relative_to(ROOT))
