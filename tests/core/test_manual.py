import re

import pytest

from planewright import core
from tests.manual import PAGES, ROOT, examples


@pytest.mark.parametrize("example", examples(in_blender=False))
def test_the_examples_hold(example):
    exec(example, {})  # Each asserts its own result.


def test_the_reference_names_all_of_core():
    text = (ROOT / "docs/core.md").read_text("utf-8")
    assert [name for name in core.__all__ if not re.search(rf"`{name}\b", text)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
