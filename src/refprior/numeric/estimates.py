"""Each panel's integral and its error, from the logarithms at its nodes.

The *room* of a cut is the smallest scale on which there may be detail beside it.
"""

import numpy as np
from numpy.polynomial import polynomial

from . import panels as pn
from .inputs import Floats
from .panels import NUDGE, RULE, SHARES, Panels

SMOOTH = 1e-10  # logarithms that a polynomial fits this well are interpolated
CLOSE = 1e-3  # the relative error of a close fit to a power
POWER_LAW = np.stack([np.log(SHARES), *(SHARES**degree for degree in range(3))])
FIT = np.linalg.pinv(POWER_LAW[:, 1:])


def assess(panels: Panels, room: Floats) -> None:
    """Fill in each panel's integral and error."""
    logs = panels["logs"]
    top = np.nan_to_num(logs.max(axis=1))
    values = np.exp(logs - top[:, None])
    panels["smooth"] = RULE.roughness(logs) < SMOOTH
    panels["mass"] = np.log(values @ RULE.weights) + top
    # Beside a node that towers over its neighbours there may be a far higher peak.
    before, middle, after = logs[:, :-2], logs[:, 1:-1], logs[:, 2:]
    rise = middle - (before + after) / 2
    towers = (middle >= before) & (middle >= after) & (rise > 3) & (rise < np.inf)
    hidden = np.where(towers, middle + rise, -np.inf).max(axis=1)
    panels["error"] = np.maximum(np.log(RULE.roughness(values)) + top, hidden)
    # Detail far finer than a panel could lie between its cut and its first node.
    finest = np.minimum(room[panels["cut"]], room[panels["end"]])
    blind = (panels["near"] == 0) & (panels["far"] > finest / NUDGE / 100)
    panels["blind"] = blind
    panels["smooth"] &= ~blind


def fit_powers(panels: Panels, room: Floats) -> None:
    """Where an open panel holds a singular power of the distance, integrate that."""
    endless = panels["far"] == np.inf
    (index,) = np.nonzero(
        pn.is_open(panels) & (endless | (panels["far"] < room[panels["cut"]]))
    )
    logs = panels["logs"][index]
    logs = np.where(endless[index, None], logs[:, ::-1], logs)
    # The node at the very end is left out: rounding may have spoilt it.
    fit = logs[:, 1:] @ FIT
    misfit = logs - fit @ POWER_LAW
    power = fit[:, 0] + 1
    # In the variable distance**power the integrand is all but constant.
    logs = polynomial.polyval(SHARES[:, None] ** (1 / power), fit[:, 1:].T, False).T
    logs -= np.log(power)[:, None]
    values = np.exp(logs - logs[:, :1])
    mass = logs[:, 0] + np.log(values @ RULE.weights)
    worst = np.abs(misfit[:, 1:]).max(axis=1)
    slack = 20 * worst / power
    error = mass + np.log(slack + RULE.roughness(values))
    # Closing in made a close fit worse, by no more than rounding could: go no closer.
    rounding = (error > panels["fitted"][index]) & (
        worst * panels["far"][index] < 1e-12 * room[panels["cut"][index]]
    )
    better = (power < 0.99) & (
        rounding | (misfit[:, 0] < 1) & (error < panels["error"][index])
    )
    index = index[better]
    panels["power"][index] = np.where(endless[index], -1, 1) * power[better]
    panels["logs"][index] = np.where(
        endless[index, None], logs[better, ::-1], logs[better]
    )
    panels["doubt"][index] += mass[better] - panels["mass"][index]
    panels["mass"][index], panels["error"][index] = mass[better], error[better]
    panels["smooth"][index] = False
    panels["fitted"][index] = np.where(slack < CLOSE, error, np.inf)[better]
    final = index[rounding[better]]
    panels["doubt"][final] = np.logaddexp(panels["doubt"], panels["error"])[final]
    panels["error"][final] = -np.inf
