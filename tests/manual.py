"""The manual's pages and their Python examples."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
_EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def examples(in_blender):
    return [
        pytest.param(compile(code, page.name, "exec"), id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(_EXAMPLE.findall(page.read_text("utf-8")), 1)
        if ("import bpy" in code) == in_blender
    ]
