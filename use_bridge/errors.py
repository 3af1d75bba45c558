"""What can go wrong around USE. An invalid constraint is a verdict, never one of these."""


class UseError(Exception):
    """USE could not do its job. The message says why and what to do about it."""


class UseUnavailableError(UseError):
    """USE or Java is missing, too old or does not start."""


class UseModelError(UseError):
    """USE refuses the class model itself, so no constraint can be judged against it."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column
