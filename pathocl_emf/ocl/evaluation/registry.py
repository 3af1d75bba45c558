"""How each operation of the standard library is computed, by family and name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

Function: TypeAlias = Callable[..., Any]
Variant: TypeAlias = Literal["use", "eclipse", "exact"]
_F = TypeVar("_F", bound=Function)


@dataclass(frozen=True, slots=True)
class Rules:
    """Which semantics apply. With `exact`, integers are unbounded and reals are fractions in USE too."""

    use: bool
    exact: bool

    @property
    def machine_numbers(self) -> bool:
        """Whether integers wrap at 32 bits and reals are compared with a tolerance."""
        return self.use and not self.exact


class Implementation(NamedTuple):
    """A function of the source and the arguments. Where it raises `Invalid`, USE's value is null."""

    function: Function
    # The operands that may be null, counting the source as 0. Any other null makes the call fail.
    nullable: tuple[int, ...]


_TABLE: dict[tuple[str, str, Variant | None], Implementation] = {}


def operation(
    family: str, *names: str, only: Variant | None = None, nullable: tuple[int, ...] = ()
) -> Callable[[_F], _F]:
    """Register a function under some names: for one variant of the semantics, or as the default."""

    def register(function: _F) -> _F:
        for name in names:
            _TABLE[family, name, only] = Implementation(function, nullable)
        return function

    return register


def implementation(family: str, name: str, rules: Rules) -> Implementation | None:
    """The most specific function for an operation."""
    exact = _TABLE.get((family, name, "exact")) if rules.exact else None
    return (
        exact
        or _TABLE.get((family, name, "use" if rules.use else "eclipse"))
        or _TABLE.get((family, name, None))
    )
