"""What the add-on remembers between calls. It holds no Blender data, and goes with the file and the add-on."""

from typing import Any

_caches: list[dict[Any, Any]] = []


def cache() -> dict[Any, Any]:
    """A new dictionary that `forget` empties."""
    _caches.append({})
    return _caches[-1]


def forget() -> None:
    for each in _caches:
        each.clear()
