"""How an action says no."""


class RefusalError(Exception):
    """The action can't be done as asked. The message names the cause and the remedy, and is shown to the user."""
