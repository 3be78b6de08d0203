"""Many integrals over the line at once, of smooth functions with concave logarithms.

Such a function has one peak and nothing hidden in its tails. On a grid fitted to that
peak the trapezoidal rule needs far fewer values than adaptive quadrature does.
"""

from collections.abc import Callable

import numpy as np

from .inputs import Floats

NEWTON_STEPS = 6
STRETCH = 4  # beyond this many widths from the peak, the nodes thin out

# The log of each integrand at its own column of points.
Logs = Callable[[Floats], Floats]


class Grid:
    """Nodes and weights about a peak at 0 of width 1."""

    def __init__(self, end: float, size: int) -> None:
        even, step = np.linspace(-end, end, size, retstep=True)
        self.nodes = STRETCH * np.sinh(even / STRETCH)
        self.weights = np.cosh(even / STRETCH) * step
        # A grid's error is the integrand's Fourier transform at the grid's frequency.
        # These give it for steps about four times and twice as long, in any phase.
        phases = np.pi * np.outer([0.5, 0.95], np.arange(size))
        self.waves = self.weights * np.exp(1j * phases)


SKEWED, NEARLY_NORMAL = Grid(10, 65), Grid(6.5, 33)


@np.errstate(all="ignore")
def integrate_peaks(
    logs_at: Logs, guess: Floats, grid: Grid = SKEWED
) -> tuple[Floats, Floats]:
    """The log of each integral and its relative error, which may be large or NaN."""
    peak, width = find_peaks(logs_at, guess)
    logs = logs_at(peak + width * grid.nodes[:, None])
    top = logs.max(axis=0)
    values = np.exp(logs - top)
    total = grid.weights @ values
    # A concave logarithm falls beyond an end at least as fast as it fell to it.
    tails = values[[0, -1]] * 2 * grid.nodes[-1] / (top - logs[[0, -1]])
    # One more halving of the step is taken to gain no more than the last did.
    coarse, fine = np.abs(grid.waves @ values)
    error = fine * np.fmin(fine / coarse, 1) + tails.sum(axis=0)
    return np.log(total * width) + top, error / total


def find_peaks(logs_at: Logs, peak: Floats) -> tuple[Floats, Floats]:
    """Each peak's place and its standard deviation, roughly, by Newton's method."""
    width = np.full(peak.size, 0.5)
    for _ in range(NEWTON_STEPS):
        before, middle, after = logs_at(peak + np.outer([-1, 0, 1], width))
        bend = 2 * middle - before - after
        step = np.nan_to_num(width * (after - before) / (2 * bend)).clip(-1, 1)
        peak, width = peak + step, np.fmin(width / np.sqrt(bend), 1)
        if (np.abs(step) <= width).all():
            break
    return peak, width
