"""The one error that `core` raises."""


class GeometryError(ValueError):
    """The input has no geometric meaning. The message names the cause and can be shown to a user."""
