"""Many adaptive integrals at once, of positive functions given by their logarithms.

SciPy's ``quad_vec`` and ``cubature`` give all integrands the same subdivision, and
``tanhsinh`` does not subdivide. Here each integral has singular points of its own,
there may be thousands of them, and the values span thousands of orders of magnitude.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, chebyshev
from scipy import optimize

from . import panels as pn
from .estimates import assess, fit_powers
from .inputs import Floats
from .panels import PANEL, RULE, SHARES, Panels

# (row, cut, step) -> the log of the integrand at cut + step, and the log of its error.
Integrand = Callable[[Any, Floats, Floats], tuple[Floats, Any]]

ROUNDS = 60
SPARE_PANELS = 300  # allowed to an integral, beyond a few for each cut
FIRST_SPANS = 8
UNKNOWN = 1e300  # the log of an error that has no bound
DWARFED = 100  # an integral whose log is this far below the largest needs only 1%


class Integrals(NamedTuple):
    """The logs of the integrals and of their errors, and the panels that gave them."""

    log_value: Floats
    log_error: Floats
    panels: Panels
    origins: Floats  # where each panel's cut lies

    @np.errstate(all="ignore")
    def middles(self) -> Floats:
        """The point at the middle node of each panel."""
        return self.origins + self.panels["sign"] * pn.distance(self.panels, 0.5)

    def series(self) -> Floats:
        """Each panel's running integral, as a share of the whole. For one row only."""
        return (np.exp(self.panels["logs"] - self.log_value) @ RULE.to_integral).T

    @np.errstate(all="ignore")
    def cdf(self, x: float) -> float:
        """The share of the integral that lies below x."""
        series, sign = self.series(), self.panels["sign"]
        share = pn.share_below(self.panels, sign * (x - self.origins))
        part = chebyshev.chebval(2 * share - 1, series, tensor=False)
        return np.where(sign > 0, part, series.sum(axis=0) - part).sum()

    @np.errstate(all="ignore")
    def quantile(self, probability: float) -> float:
        """The point below which this share of the integral lies."""
        series, sign = self.series(), self.panels["sign"]
        order = np.lexsort((sign, sign * self.panels["near"], self.origins))
        masses = series.sum(axis=0)[order]
        place = np.argmax(masses.cumsum() >= probability)
        i, rest = order[place], probability - masses[:place].sum()
        running = Chebyshev(series[:, i], domain=[0, 1])
        # Rounding may leave the target just outside the panel.
        target = rest if sign[i] > 0 else masses[place] - rest
        target = np.clip(target, running(0), running(1))
        share = optimize.brentq(lambda x: running(x) - target, 0, 1, xtol=1e-15)
        return self.origins[i] + sign[i] * pn.distance(self.panels[i], share)


@np.errstate(all="ignore")
def integrate(
    integrand: Integrand, low: Any, high: Any, cuts: Floats, reach: Any, rtol: float
) -> Integrals:
    """Integrate over (low, high), once for each row of cuts.

    The cuts are where the integrand may peak or be singular. The reach is about how
    far it extends beyond them. The caller must look at the errors that come back.
    """
    count = len(cuts)
    low, high, reach = (np.broadcast_to(x, count) for x in (low, high, reach))
    rows, cuts, fresh = first_panels(low, high, cuts, reach)
    # The smallest scale on which the integrand may have detail beside each cut.
    gaps = np.where(np.diff(rows) == 0, np.diff(cuts), np.inf)
    room = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    room = np.minimum(room, reach[rows])
    allowed = SPARE_PANELS + 8 * np.bincount(rows, minlength=count)
    panels = inherited = fresh[:0]
    for _ in range(ROUNDS):
        evaluate(fresh, integrand, rows, cuts)
        fresh = np.concatenate([fresh, inherited], dtype=PANEL)
        assess(fresh, room)
        fit_powers(fresh, room)
        panels = judged = np.concatenate([panels, fresh], dtype=PANEL)
        row = rows[panels["cut"]]
        value, doubt = (log_sums(panels[x], row, count) for x in ("mass", "doubt"))
        dwarfed = value < value.max() - DWARFED
        errors = np.where(panels["blind"] & ~dwarfed[row], UNKNOWN, panels["error"])
        error, wanted = log_sums(errors, row, count), np.where(dwarfed, 1e-2, rtol)
        # A huge logarithm has few digits after the point.
        attainable = np.log(wanted + 4e-15 * np.abs(np.nan_to_num(value))) + value
        goal, used = np.maximum(attainable, doubt), np.bincount(row, minlength=count)
        unfinished = (error > goal) & (used < allowed)
        failing = unfinished[row] & (errors > (goal - np.log(used))[row])
        if not failing.any():
            break
        inherited = pn.halve(panels[failing & panels["smooth"]])
        fresh = pn.split(panels[failing & ~panels["smooth"]], cuts)
        panels = panels[~failing]
    return Integrals(value, np.logaddexp(error, doubt), judged, cuts[judged["cut"]])


def first_panels(
    low: Any, high: Any, cuts: Floats, reach: Any
) -> tuple[Any, Floats, Panels]:
    """The row and place of each distinct cut, and panels that cover each range."""
    cuts = np.column_stack([low, np.sort(cuts).clip(low[:, None], high[:, None]), high])
    distinct = np.isfinite(cuts) & (low < high)[:, None]
    distinct[:, 1:] &= cuts[:, 1:] > cuts[:, :-1]
    rows, columns = np.nonzero(distinct)
    first, last = np.diff(rows, prepend=-1) > 0, np.diff(rows, append=len(cuts)) > 0
    # Start from evenly ranked cuts, so that one which is often repeated is among them.
    stride = cuts.shape[1] // (FIRST_SPANS + 1) + 1
    (chosen,) = np.nonzero(first | last | (np.diff(columns // stride, append=0) > 0))
    cuts = cuts[distinct]
    parts = [pn.spans(cuts, chosen[~last[chosen]], chosen[~first[chosen]])]
    reach = np.maximum(
        reach[rows], np.repeat(cuts[last] - cuts[first], np.bincount(rows)[rows[first]])
    )
    for sign, outermost, end in (-1, first, low), (1, last, high):
        (cut,) = np.nonzero(outermost & np.isinf(end[rows]))
        parts.append(pn.new_panels(cut, cut, sign, 0, reach[cut], 1))
        parts.append(pn.new_panels(cut, cut, sign, reach[cut], np.inf, -1))
    return rows, cuts, np.concatenate(parts, dtype=PANEL)


def evaluate(panels: Panels, integrand: Integrand, rows: Any, cuts: Floats) -> None:
    """Fill in the logarithms at the nodes of each panel."""
    if not panels.size:
        return
    gap = pn.distance(panels, SHARES[:, None])
    cut = np.tile(panels["cut"], len(SHARES))
    results = integrand(rows[cut], cuts[cut], (gap * panels["sign"]).ravel())
    logs, doubts = (
        np.broadcast_to(result, gap.size).reshape(gap.shape)
        + pn.log_jacobian(panels, gap)
        for result in results
    )
    # A node can round onto a pole. Its neighbours still show that the pole is there.
    logs, doubts = np.where(logs < np.inf, (logs, doubts), -np.inf)
    panels["logs"] = logs.T
    panels["doubt"] = np.logaddexp.reduce(doubts + np.log(RULE.weights)[:, None])


def log_sums(logs: Floats, row: Any, count: int) -> Floats:
    """The log of the sum of exp(logs) over each row."""
    top = np.full(count, np.finfo(float).min)
    np.maximum.at(top, row, logs)
    return np.log(np.bincount(row, np.exp(logs - top[row]), count)) + top
