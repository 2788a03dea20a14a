import json
import re

import pytest
import scenes
from scenes import ops

from tests.manual import ROOT, examples

REFERENCE = (ROOT / "docs/operators.md").read_text("utf-8")
OF_THE_VIEWPORT = (ROOT / "docs/viewport.md").read_text("utf-8")


@pytest.mark.parametrize("example", examples(in_blender=True))
def test_the_examples_hold(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})  # Each asserts its own result.


@pytest.mark.parametrize("name", dir(ops))
def test_every_operator_and_property_is_described(name):
    entry = re.search(rf"^### `{name}`$(.*?)(?=^#|\Z)", REFERENCE, re.DOTALL | re.MULTILINE)
    if entry is None:
        assert f"planewright.{name}" in OF_THE_VIEWPORT
        return
    properties = [each.identifier for each in getattr(ops, name).get_rna_type().properties if not each.is_hidden]
    assert [each for each in properties if not re.search(rf"`[^`]*\b{each}\b", entry[1])] in ([], ["rna_type"])


def test_the_sample_report_is_a_real_one():
    def rounded(text):
        return json.loads(text, parse_float=lambda number: round(float(number), 4))

    scenes.cube()
    scenes.plane((0, 0, 0.5))
    assert rounded(json.dumps(scenes.report())) == rounded(re.search(r"```json\n(.*?)```", REFERENCE, re.DOTALL)[1])
