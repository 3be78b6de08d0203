"""Three classic sets of measurements. Each file in ``data`` credits its source."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray


def _read(name: str, kind: type) -> NDArray:
    text = (files("refprior.companion") / "data" / f"{name}.csv").read_text("utf-8")
    rows = [line for line in text.splitlines() if not line.startswith("#")]
    return np.loadtxt(rows, kind, delimiter=",")


def cavendish() -> NDArray[np.float64]:
    """Cavendish's 29 values for the density of the Earth, relative to water.

    >>> cavendish().shape, cavendish()[:3]
    ((29,), array([5.5 , 5.61, 4.88]))
    """
    return _read("cavendish", float)


def michelson() -> NDArray[np.float64]:
    """Michelson's speeds of light in km/s, less 299,000: 5 experiments of 20 runs.

    >>> michelson().shape, michelson().mean(axis=1)
    ((5, 20), array([909. , 856. , 845. , 820.5, 831.5]))
    """
    return _read("michelson", float)


def horse_kicks() -> dict[str, NDArray[np.int_]]:
    """Deaths by horse kick in each of 14 Prussian corps, yearly from 1875 to 1894.

    >>> horse_kicks()["G"][:3], int(np.sum(list(horse_kicks().values())))
    (array([0, 2, 2]), 196)
    """
    return {str(row[0]): row[1:].astype(int) for row in _read("horse_kicks", str)}
