"""Prints tables a row at a time, since a row can take minutes."""


def heading(title: str, *columns: str) -> None:
    """A column whose name ends in a colon is aligned right."""
    print(f"\n## {title}\n")
    row(*(column.removesuffix(":") for column in columns))
    row(*("---:" if column.endswith(":") else "---" for column in columns))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f}"


def times(ratio: float) -> str:
    return f"{ratio:,.{2 if ratio < 1 else 1}f}x"
