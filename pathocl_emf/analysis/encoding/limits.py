"""The ways in which a search ends without an answer."""

import time


class Undecided(Exception):
    """The search cannot answer. The message says why, in the user's terms."""


class Unsupported(Undecided):
    """A construct has no encoding."""

    def __init__(self, construct: str) -> None:
        super().__init__(f"the solver cannot encode {construct}")


class OutOfTime(Undecided):
    def __init__(self) -> None:
        super().__init__("the time limit was reached")


class Deadline:
    """The moment by which a search must end."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def remaining(self) -> float:
        """The seconds that are left. Raises `Undecided` when there are none."""
        left = self._end - time.monotonic()
        if left <= 0:
            raise OutOfTime
        return left

    def share(self, fraction: float) -> "Deadline":
        """An earlier deadline, for a step that must leave time for others."""
        return Deadline((self._end - time.monotonic()) * fraction)
