"""Turn what a caller passes into floats, or say why that cannot be done."""

from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Convert to float64, which NumPy alone would also do to text and masked values."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of unequal length") from error
    rows = values if isinstance(values, list | tuple) and array.ndim > 1 else [values]
    if any(map(np.ma.is_masked, rows)):
        raise ValueError(f"{name} has masked entries: remove them first")
    if array.dtype.kind not in "biuf":
        for value in array.flat:
            if not isinstance(value, Number) or np.asarray(value).dtype.kind in "cm":
                raise ValueError(f"{name} must hold real numbers, not {value!r}")
    try:
        return array.astype(float, copy=False)
    except OverflowError as error:
        raise ValueError(f"{name} has a number too large for a float") from error


def as_points(values: ArrayLike, name: str) -> Floats:
    """Points of the real line, where an infinite one makes sense and NaN does not."""
    points = as_floats(values, name)
    if np.isnan(points).any():
        raise ValueError(f"{name} contains NaN")
    return points


def require_finite(values: Floats, name: str) -> None:
    """Refuse NaN and infinity, saying which."""
    if np.isinf(as_points(values, name)).any():
        raise ValueError(f"{name} contains an infinite value")


def as_number(value: Any, name: str) -> float:
    """One finite real number."""
    array = as_floats(value, name)
    if array.ndim or not abs(float(array)) < np.inf:
        raise ValueError(f"{name} must be one finite number, not {value!r}")
    return float(array)


def as_count(value: Any, name: str, *, least: int) -> int:
    """A whole number, which may be written as 1e6."""
    number = as_number(value, name)
    if number < least or not number.is_integer():
        raise ValueError(
            f"{name} must be a whole number, at least {least}, not {value!r}"
        )
    return int(number)


def as_level(value: Any) -> float:
    """The probability that an interval is to hold."""
    level = as_number(value, "level")
    if not 0 < level < 1:
        raise ValueError(
            f"level must lie strictly between 0 and 1, as 0.95 does, not {value!r}"
        )
    return level


def as_samples(data: ArrayLike) -> Floats:
    """Observations along the last axis. The caller checks that they are finite."""
    samples = np.atleast_1d(as_floats(data, "data"))
    if samples.size == 0:
        raise ValueError("data is empty")
    return samples
