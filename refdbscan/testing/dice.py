"""The choices that make a case. They come from a seed, or from Hypothesis."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self, TypeVar

T = TypeVar("T")

# Whole vectors of whole length: a step along one is an exact tie.
_PYTHAGOREAN = (
    *((1,), (3,), (7,), (3, 4), (5, 12), (8, 15)),
    *((1, 2, 2), (2, 3, 6), (1, 1, 1, 1), (1, 1, 1, 2, 3)),
)


@dataclass(frozen=True)
class Dice:
    """A source of choices, and the space to draw in. The first option is always the plainest."""

    below: Callable[[int], int]
    """A whole number from 0 to one less than its argument."""
    dims: int = 1
    power: float = 2
    float32: bool = False

    def between(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + self.below(high - low + 1)

    def pick(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[self.below(len(options))]

    def flip(self) -> bool:
        """Heads or tails."""
        return self.below(2) == 1

    def stream(self) -> Random:
        """Any amount of randomness for the price of one choice."""
        return Random(self.below(10**6))

    def bulk(self) -> Self:
        """Dice that roll from a stream."""
        return replace(self, below=self.stream().randrange)

    def norm(self, vector: Sequence[float]) -> float:
        """The length of a vector."""
        if self.power == 2:
            return math.hypot(*vector)
        widest = max(map(abs, vector))
        if self.power == 1 or not widest:
            return math.fsum(map(abs, vector))
        shares = math.fsum((abs(x) / widest) ** self.power for x in vector)
        return widest * math.pow(shares, 1 / self.power)

    def padded(self, vector: Sequence[float]) -> list[float]:
        """The vector, cut or filled with zeros to the number of dimensions."""
        return [*vector, *[0] * self.dims][: self.dims]

    def step(self) -> list[float]:
        """A whole vector of whole length, along an axis or across several."""
        return self.padded(self.pick([v for v in _PYTHAGOREAN if len(v) <= self.dims]))

    def direction(self) -> list[float]:
        """A vector of length 1: along an axis, along the main diagonal, or anywhere."""
        kind = self.below(3)
        if kind == 2:
            stream = self.stream()
            vector = [stream.gauss(0, 1) for _ in range(self.dims)]
        else:
            vector = self.padded([1] * (self.dims if kind else 1))
        length = self.norm(vector)
        return [x / length for x in vector]
