"""Coordinates, checked, from whatever holds them: lists, arrays or data frames."""

import math
from array import array
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import Any, TypeAlias

from refdbscan.exact import Number, listed, number, plain
from refdbscan.words import counted

Point: TypeAlias = tuple[Number, ...]


class Typed:
    """A column of numbers as they were typed. Each stands for its decimal value."""

    def __init__(self, texts: Sequence[str], floats: list[float]) -> None:
        self.floats = floats
        self._text = "".join(texts)
        self._starts = array("Q", accumulate(map(len, texts), initial=0))

    def __len__(self) -> int:
        return len(self.floats)

    def __getitem__(self, row: int) -> Decimal:
        return Decimal(self._text[self._starts[row] : self._starts[row + 1]])

    def __iter__(self) -> Iterator[Decimal]:
        return map(self.__getitem__, range(len(self)))


class Column:
    """One number for each point: the `exact` values, and the `floats` nearest to them."""

    exact: Sequence[Number] | Typed
    floats: list[float]

    def __init__(self, values: Sequence[Any] | Typed, place: str) -> None:
        """`place` names a value in an error, with {} for its row."""
        if isinstance(values, Typed):
            self.exact, self.floats = values, values.floats
            return
        kinds = set(map(type, values))
        if kinds == {float} and math.isfinite(sum(values)):
            self.exact = self.floats = list(values)
        elif kinds == {int} and -(2**53) <= min(values) <= max(values) <= 2**53:
            self.exact = self.floats = list(map(float, values))
        else:
            self.exact = [number(value, place.format(row)) for row, value in enumerate(values)]
            self.floats = list(map(float, self.exact))

    @property
    def rounded(self) -> bool:
        """May the floats differ from the exact values?"""
        return self.floats is not self.exact


class Points:
    """Rows of exact coordinates, stored by column. Two equal rows are two points."""

    def __init__(self, columns: Sequence[Sequence[Any] | Typed]) -> None:
        self.columns = [
            Column(values, f"row {{}}, column {axis}") for axis, values in enumerate(columns)
        ]

    def __len__(self) -> int:
        return len(self.columns[0].floats)

    def __getitem__(self, row: int) -> Point:
        return tuple([column.exact[row] for column in self.columns])


def dense(data: Any) -> Any:
    """The array inside a data frame or a sparse matrix; anything else as it is."""
    if hasattr(data, "to_numpy"):
        return data.to_numpy()
    return data.toarray() if hasattr(data, "toarray") else data


def dtypes(data: Any) -> set[str]:
    """The names of the number types in an array or a data frame, such as 'float32'."""
    if type(data) in (list, tuple) and data:  # of arrays or of their scalars, perhaps
        return dtypes(data[0])
    kinds = [data.dtype] if hasattr(data, "dtype") else getattr(data, "dtypes", ())
    return {str(kind).lower().rpartition(".")[2] for kind in kinds}


def read_points(data: Any) -> Points:
    """Points from a sequence of rows, a flat sequence of numbers, an array or a data frame."""
    if isinstance(data, Points):
        return data
    if hasattr(data, "columns") and hasattr(data, "items") and all(data.shape):
        return Points([column.tolist() for _, column in data.items()])  # each in its own type
    data = dense(data)
    if getattr(data, "ndim", None) == 2 and all(data.shape):
        return Points(data.T.tolist())
    rows = listed(data, "points")
    if not rows or not _is_row(rows[0]):
        return Points([rows])
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [listed(row, f"row {place} of the points") for place, row in enumerate(rows)]
    width = len(rows[0])
    if width == 0:
        raise ValueError("row 0 has no coordinates")
    if set(map(len, rows)) != {width}:
        place, row = next(each for each in enumerate(rows) if len(each[1]) != width)
        raise ValueError(
            f"row {place} has {counted(len(row), 'coordinate')}, but row 0 has {width}"
        )
    return Points([[row[axis] for row in rows] for axis in range(width)])


def _is_row(item: Any) -> bool:
    return hasattr(plain(item), "__iter__") and not isinstance(item, str)
