"""The checkers that a user can ask for."""

from enum import StrEnum


class CheckerKind(StrEnum):
    EMBEDDED = "embedded"
    USE = "use"
    BOTH = "both"
