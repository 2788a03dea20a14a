"""Export a text file whole, or not at all."""

import os
import shutil
import tempfile
from pathlib import Path

import bpy

from .refusal import RefusalError


def export_path(filepath: str, suffixes: tuple[str, ...]) -> Path:
    """Check a path before any work is done for it."""
    if filepath.startswith("//") and not bpy.data.filepath:
        raise RefusalError("The path is relative to a .blend file that is not saved; save it, or give a full path")
    path = Path(bpy.path.abspath(filepath)).expanduser()
    if path.suffix.lower() not in suffixes:
        raise RefusalError(f'"{path.name}" has no known suffix; end the file name in {" or ".join(suffixes)}')
    return path


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    try:
        target = path.resolve()
        if not target.parent.is_dir():
            raise RefusalError(f'There is no folder "{path.parent}"; make it, or choose another')
        if target.is_file() and not os.access(target, os.W_OK):
            raise RefusalError(f'There is no permission to write "{path}"; choose another name')
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_text(text, encoding, errors="replace", newline="")
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise RefusalError(f'Could not write "{path}": {error.strerror}; choose another place') from error
