"""Counts and lists in messages."""

_PLURALS = {"vertex": "vertices", "mesh": "meshes"}
ELEMENTS = {"POINT": "vertex", "EDGE": "edge", "FACE": "face"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"


def listed(names: list[str], most: int = 5) -> str:
    names = list(dict.fromkeys(names))
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
