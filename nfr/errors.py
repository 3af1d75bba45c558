"""The one exception of the package."""


class NfrError(ValueError):
    """Data, a template or a stored model cannot be used; the message says which and why."""
