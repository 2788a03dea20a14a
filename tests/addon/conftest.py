from tools.installed import install

import bpy
import pytest

install()


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


@pytest.fixture
def said(capfd):
    """Gives what the operators have reported since it was last called."""
    return lambda: capfd.readouterr().out


@pytest.fixture(params=["OBJECT", "EDIT"])
def mode(request):
    return request.param
