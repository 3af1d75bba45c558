"""Confidence intervals and McNemar's test. Each is one formula, which spares the base install scipy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist

CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Share:
    """`count` out of `total`."""

    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval, which stays honest for small samples and near 0 and 1."""
        if not self.total:
            return 0.0, 1.0
        z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
        centre = self.count + z * z / 2
        spread = z * math.sqrt(self.count * (1 - self.value) + z * z / 4)
        low, high = ((centre + side * spread) / (self.total + z * z) for side in (-1, 1))
        return (low if self.count else 0.0), (high if self.count < self.total else 1.0)


@dataclass(frozen=True, slots=True)
class McNemar:
    """The 2x2 table of two methods' outcomes on the same cases."""

    both: int
    only_first: int
    only_second: int
    neither: int

    @staticmethod
    def of(first: Sequence[bool], second: Sequence[bool]) -> "McNemar":
        pairs = list(zip(first, second, strict=True))
        return McNemar(*(pairs.count((a, b)) for a in (True, False) for b in (True, False)))

    @property
    def chi_squared(self) -> float:
        """The paper's statistic, without a continuity correction."""
        discordant = self.only_first + self.only_second
        return (self.only_first - self.only_second) ** 2 / discordant if discordant else 0.0

    @property
    def p(self) -> float:
        """The upper tail of chi-squared with one degree of freedom."""
        return math.erfc(math.sqrt(self.chi_squared / 2))

    @property
    def exact_p(self) -> float:
        """The two-sided binomial test on the cases where the methods differ."""
        discordant = self.only_first + self.only_second
        tail = sum(math.comb(discordant, i) for i in range(min(self.only_first, self.only_second) + 1))
        return min(float(Fraction(2 * tail, 2**discordant)), 1.0)
