"""Planewright as a user has it: zipped, installed and enabled in real Blender.

Import this before `bpy`. It points Blender at a scratch profile, so the developer's own is never touched.
"""

import atexit
import functools
import os
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from .package import build

REPOSITORY = "user_default"
MODULE = f"bl_ext.{REPOSITORY}.planewright"

if "bpy" in sys.modules:
    raise ImportError("Import tools.installed before bpy, which chooses its profile as it loads")

_profile = tempfile.TemporaryDirectory(prefix="planewright-", ignore_cleanup_errors=True)
atexit.register(_profile.cleanup)
os.environ["BLENDER_USER_RESOURCES"] = _profile.name


@functools.cache
def install() -> ModuleType:
    """Build, install and enable the extension, once, and return its top module."""
    import bpy

    archive = build(Path(_profile.name, "download"))
    bpy.ops.extensions.package_install_files(filepath=str(archive), repo=REPOSITORY, enable_on_install=True)
    preferences = bpy.context.preferences
    if preferences is None or MODULE not in preferences.addons:
        raise RuntimeError("Blender installed the extension but could not enable it; its traceback is above")
    return sys.modules[MODULE]
